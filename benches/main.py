"""The benchmarks. `scripts/bench` builds scoptrim and runs this."""

import argparse
import shlex
import sys
import tempfile
from pathlib import Path

import generated
import growth
import peers
import size
import stress

PROJECT = Path(__file__).resolve().parent.parent
PARTS = ["polly", "gcc", "code", "statements", "files", "size", "generated", "stress"]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("folders", nargs="*", type=Path, help="C kernels to use besides the project's own")
    parser.add_argument("--tool", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--only", type=lambda text: text.split(","), default=PARTS[:-2], help=f"any of {','.join(PARTS)}")
    parser.add_argument("--flags", type=shlex.split, default=[], help="-I and -D flags for the kernels")
    parser.add_argument("--functions", default="kernel", help="a pattern for the functions that Polly looks at")
    parser.add_argument("--networks", type=Path, help="a folder of generated C files, for the part `size`")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    tool = arguments.tool.resolve()
    sys.stdout.reconfigure(line_buffering=True)
    for folder in [PROJECT / "tests/kernels", *arguments.folders]:
        sources = sorted(folder.resolve().rglob("*.c"))
        kernels = [path for path in sources if "." not in path.stem and b"#pragma scop" in path.read_bytes()]
        # PolyBench keeps a template there.
        kernels = [path for path in kernels if path.parent.name != "utilities"]
        parts = {"polly": peers.against_polly, "gcc": peers.against_gcc, "code": peers.emitted_code}
        if kernels and parts.keys() & arguments.only:
            print(f"{folder}: {len(kernels)} kernels")
        for name in filter(arguments.only.__contains__, parts if kernels else []):
            with tempfile.TemporaryDirectory() as scratch:
                parts[name](peers.Bench(tool, Path(scratch), arguments.flags, arguments.repeats, arguments.functions), kernels)
    with tempfile.TemporaryDirectory() as scratch:
        if "statements" in arguments.only:
            print("Statements of one region")
            growth.with_statements(tool, Path(scratch), arguments.repeats)
        if "files" in arguments.only:
            print("Files of one run")
            growth.with_files(tool, Path(scratch), PROJECT / "jscop")
        if "generated" in arguments.only:
            generated.measure_all(tool, Path(scratch))
        meets_targets = True
        if "stress" in arguments.only:
            print("Stress inputs")
            meets_targets &= stress.all_end_promptly(tool, Path(scratch))
        # It comes last, since a child's peak memory starts at that of this process, which the large inputs raise.
        if "size" in arguments.only:
            print("Large inputs")
            networks = sorted(arguments.networks.glob("*.c")) if arguments.networks else []
            meets_targets &= size.all_meet_their_targets(size.Bench(tool, Path(scratch), arguments.repeats), networks)
    return int(not meets_targets)


if __name__ == "__main__":
    sys.exit(main())
