"""Instructions and code size of generator output, before and after scoptrim. The outputs must be equal."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from timing import geometric_mean

GENERATE = Path(__file__).resolve().parent.parent / "scripts/generate-programs"
COMPILERS = ["gcc -O2", "gcc -O3", "clang-22 -O3"]
PROVED, NOT_PROVED = 0, 3


@dataclass
class Build:
    """A program under one compiler."""

    program: Path
    output: str
    code_bytes: int


def run(*command: str | Path, **environment: str) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    if done.returncode != 0:
        raise SystemExit(f"exit status {done.returncode}: {' '.join(map(str, command))}\n{done.stderr}")
    return done


def build(source: Path, driver: Path, compiler: str) -> Build:
    code, program = source.with_suffix(".o"), source.with_suffix(".run")
    run(*compiler.split(), "-w", "-ffp-contract=off", "-c", source, "-o", code)
    run("gcc", "-static", driver, code, "-lm", "-o", program)
    sections = re.findall(r"^\.text\S* +(\d+)", run("size", "-A", code).stdout, re.MULTILINE)
    # With junk in fresh memory, the loss of a needed zero shows.
    return Build(program, run(program, MALLOC_PERTURB_="165").stdout, sum(map(int, sections)))


def instructions(*command: str | Path) -> int:
    log = run("valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={os.devnull}", *command).stderr
    return int(re.findall(r"I +refs: +([\d,]+)", log)[0].replace(",", ""))


def measure(tool: Path, source: Path, *options: str) -> list[float]:
    """Prints a line for `source`. Returns its result's instructions under each compiler, as ratios to its own."""
    label, result = " ".join([source.stem, *options]), source.with_suffix(".trimmed.c")
    command: list[str | Path] = [tool, "simplify", source, "--autodetect", "--verify", *options, "-o", result]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode not in (PROVED, NOT_PROVED):
        raise SystemExit(f"{label}: exit status {done.returncode}\n{done.stderr}")
    if result.read_bytes() == source.read_bytes():
        print(f"  {label:22} unchanged")
        return [1.0] * len(COMPILERS)

    driver = source.with_suffix(".driver.o")
    run("gcc", "-O2", "-c", driver.with_suffix(".c"), "-o", driver)
    ratios, sizes = [], []
    for compiler in COMPILERS:
        before, after = build(source, driver, compiler), build(result, driver, compiler)
        if before.output != after.output:
            raise SystemExit(f"{label}: the result prints something else under {compiler}")
        of_driver = instructions(before.program, "--no-call")
        ratios.append((instructions(after.program) - of_driver) / (instructions(before.program) - of_driver))
        sizes.append(after.code_bytes / before.code_bytes)
    verdict = "proved" if done.returncode == PROVED else "not proved"
    print(f"  {label:22} {verdict}, same output; instructions {' '.join(f'{r:.2f}' for r in ratios)}; size {sizes[0]:.2f}")
    return ratios


def measure_all(tool: Path, scratch: Path) -> None:
    subprocess.run([GENERATE, scratch], check=True)
    sources = sorted(path for path in scratch.glob("*.c") if "." not in path.stem)
    zoo = [source for source in sources if source.stem.startswith("zoo_")]
    print(f"Generator output, for models of this project, under {', '.join(COMPILERS)}")
    ratios = [ratio for source in sources if source not in zoo for ratio in measure(tool, source)]
    print(f"  instructions: {geometric_mean(ratios):.2f} (geometric mean), at most {max(ratios):.2f}")
    measure(tool, scratch / "pruned.c", "--finite-math")
    print("The same for networks of the ONNX model zoo")
    for source in zoo:
        measure(tool, source)
