"""Simplifies and checks each C program or JSCoP file of a folder. `scripts/check-suite` builds scoptrim and runs this."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

RUN_SECONDS = 1
EMIT_LLVM = "clang-22 -w -O2 -ffp-contract=off -fno-math-errno -Xclang -disable-llvm-passes -S -emit-llvm".split()


class Outcome(Enum):
    REFUSED = "refused"
    UNCHANGED = "unchanged"
    PROVED = "changed and proved"
    NOT_PROVED = "changed without a proof"
    REJECTED = "rejected by the checker"
    CRASHED = "made scoptrim fail"
    SAME = "ran with the same output"
    NOT_RUN = "could not be run as they were"
    DIFFERENT = "ran with another output"


BY_STATUS = {0: Outcome.PROVED, 1: Outcome.REJECTED, 2: Outcome.REFUSED, 3: Outcome.NOT_PROVED}
FAILURES = {Outcome.REJECTED, Outcome.CRASHED, Outcome.DIFFERENT}


@dataclass
class Suite:
    tool: Path
    scratch: Path
    options: list[str]
    flags: list[str]
    link: list[Path]
    #: Whether scoptrim gets a C program's LLVM IR, and not its text.
    through_llvm: bool

    def check(self, path: Path) -> list[Outcome]:
        """What became of the file and, for a C program that changed, of running it."""
        is_program = path.suffix == ".c"
        if is_program and self.through_llvm:
            module = self.scratch / "input.ll"
            if subprocess.run([*EMIT_LLVM, *self.flags, path, "-o", module], capture_output=True).returncode != 0:
                return [Outcome.REFUSED]
            path = module
        is_c = path.suffix == ".c"
        result = self.scratch / f"result{path.suffix}"
        simplify: list[str | Path] = [self.tool, "simplify", path, *self.options]
        simplify += ["--autodetect", *self.flags] if is_c else []
        # Unchanged JSCoP and IR are printed anew, so only `--check` tells whether they changed.
        if not is_c and subprocess.run([*simplify, "--check"], capture_output=True).returncode == 0:
            return [Outcome.UNCHANGED]
        status = subprocess.run([*simplify, "--verify", "-o", result], capture_output=True).returncode
        outcome = BY_STATUS.get(status, Outcome.CRASHED)
        if not is_program or outcome not in (Outcome.PROVED, Outcome.NOT_PROVED):
            return [outcome]
        if result.read_bytes() == path.read_bytes():
            return [Outcome.UNCHANGED]
        before = self.output(path, path.parent)
        if before is None:
            return [outcome, Outcome.NOT_RUN]
        # A program that only just ends in time must not count as different.
        after = self.output(result, path.parent, 10 * RUN_SECONDS)
        return [outcome, Outcome.SAME if after == before else Outcome.DIFFERENT]

    def output(self, source: Path, folder: Path, seconds: int = RUN_SECONDS) -> tuple[bytes, bytes] | None:
        """What the program prints, if it builds and succeeds in time."""
        program = self.scratch / "program"
        name = "clang-22" if self.through_llvm else os.environ.get("CC", "cc")
        compiler = [*shlex.split(name), "-w", "-O0", "-ffp-contract=off", *self.flags]
        try:
            build: list[str | Path] = [*compiler, "-iquote", folder, source, *self.link, "-lm", "-o", program]
            subprocess.run(build, capture_output=True, check=True)
            done = subprocess.run(
                [program], cwd=self.scratch, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=seconds
            )
        except subprocess.SubprocessError:
            return None
        return done.stdout, done.stderr


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/check-suite")
    parser.add_argument("paths", nargs="+", type=Path, help="C programs and JSCoP files, or folders of them")
    parser.add_argument("--tool", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--options", type=shlex.split, default=[], help="for scoptrim, as in --options=--exact")
    parser.add_argument("--flags", type=shlex.split, default=[], help="-I and -D flags for the programs")
    parser.add_argument("--link", type=Path, action="append", default=[], help="a source to build into each program")
    parser.add_argument("--through-llvm", action="store_true", help="simplify each program's IR from clang 22")
    arguments = parser.parse_args()
    found = [file for path in arguments.paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    # A name such as `NAME.orig.c` or `NAME.driver.c` is not a program of its own.
    files = [file for file in found if file.suffix == ".jscop" or (file.suffix == ".c" and "." not in file.stem)]
    if not files or not all(file.is_file() for file in files):
        parser.error("a path does not exist, or none has a C program or JSCoP file")

    counts: Counter[Outcome] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        suite = Suite(
            arguments.tool, Path(scratch), arguments.options, arguments.flags, arguments.link, arguments.through_llvm
        )
        for file in files:
            for outcome in suite.check(file):
                counts[outcome] += 1
                if outcome in FAILURES:
                    print(f"FAILED: {file}: {outcome.value}", flush=True)
    print(f"{len(files)} files: " + ", ".join(f"{counts[each]} {each.value}" for each in Outcome if counts[each]))
    return int(counts[Outcome.REFUSED] == len(files) or any(counts[outcome] for outcome in FAILURES))


if __name__ == "__main__":
    sys.exit(main())
