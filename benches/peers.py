"""scoptrim beside Polly's passes and gcc, and its results beside their inputs."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from timing import cheapest, geometric_mean

CANONICALIZE = (
    "-passes=function(mem2reg,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop(loop-rotate),instcombine<no-verify-fixpoint>,loop(indvars))"
)
POLLY = ["opt-22", "-polly-process-unprofitable", "-polly-use-llvm-names", "-disable-output"]
COMPILERS = {"gcc": ["gcc"], "clang": ["clang-22"], "Polly": ["clang-22", "-mllvm", "-polly"]}


@dataclass
class Bench:
    tool: Path
    scratch: Path
    flags: Sequence[str]
    repeats: int
    #: A pattern for the functions whose SCoPs count.
    functions: str


def against_polly(bench: Bench, kernels: Sequence[Path]) -> None:
    """One scoptrim process for each kernel's SCoPs, against what Simplify and DCE add to building them."""
    ours, theirs = 0.0, 0.0
    for index, kernel in enumerate(kernels):
        folder = bench.scratch / f"polly{index}"
        folder.mkdir()
        raw, module = folder / "raw.ll", folder / "in.ll"
        frontend = ["clang-22", "-w", "-O2", "-fno-discard-value-names", "-Xclang", "-disable-llvm-passes"]
        subprocess.run([*frontend, *bench.flags, "-S", "-emit-llvm", kernel, "-o", raw], check=True)
        subprocess.run(["opt-22", CANONICALIZE, "-S", raw, "-o", module], check=True)
        polly = [*POLLY, f"-polly-only-func={bench.functions}", module]
        subprocess.run([*polly, "-passes=polly-custom<prepare;export-jscop>"], cwd=folder, check=True, capture_output=True)
        scops = sorted(folder.glob("*.jscop"))
        if scops:
            built, simplified, own = cheapest(
                [
                    [*polly, "-passes=polly-custom<prepare;scops>"],
                    [*polly, "-passes=polly-custom<prepare;scops;simplify;dce>"],
                    [bench.tool, "simplify", "-j", "1", *scops, "-o", f"{folder}/out/"],
                ],
                bench.repeats,
            )
            ours, theirs = ours + own.seconds, theirs + simplified.seconds - built.seconds
    print(f"  SCoPs: scoptrim {ours:.2f} s, Polly's Simplify and DCE {theirs:.2f} s, ratio {ours / theirs:.2f}")


def against_gcc(bench: Bench, kernels: Sequence[Path]) -> None:
    def ratio(kernel: Path) -> float:
        commands = [[bench.tool, "simplify", kernel], ["gcc", "-O3", "-c", kernel, "-o", os.devnull]]
        own, compiled = cheapest([[*command, *bench.flags] for command in commands], bench.repeats)
        return own.seconds / compiled.seconds

    print(f"  C: scoptrim takes {geometric_mean(map(ratio, kernels)):.2f} of gcc -O3 -c (geometric mean)")


def emitted_code(bench: Bench, kernels: Sequence[Path]) -> None:
    """For the kernels whose folder has a `table.tsv` with the arguments to time them at."""
    speed_ups: dict[str, list[float]] = {name: [] for name in COMPILERS}
    for kernel in kernels:
        arguments = timing_arguments(kernel)
        if arguments:
            result = bench.scratch / "result.c"
            subprocess.run([bench.tool, "simplify", kernel, *bench.flags, "--report", "none", "-o", result], check=True)
            for name, compiler in COMPILERS.items():
                flags = ["-w", "-O3", "-ffp-contract=off", *bench.flags, "-I", str(kernel.parent)]
                before, after = (milliseconds(bench, [*compiler, *flags], source, arguments) for source in (kernel, result))
                speed_ups[name].append(before / after)
    for name, values in speed_ups.items():
        if values:
            print(f"  results under {name}: {geometric_mean(values):.2f} times as fast, the slowest {min(values):.2f}")


def timing_arguments(kernel: Path) -> list[str]:
    table = kernel.with_name("table.tsv")
    head, *rows = [line.split("\t") for line in table.read_text().splitlines()] if table.exists() else [[]]
    own = next((dict(zip(head, row)) for row in rows if row[0] == kernel.stem), {})
    return [own["bench_size"], own["bench_repeats"]] if own and own.get("kind") != "trap" else []


def milliseconds(bench: Bench, compiler: Sequence[str], source: Path, arguments: Sequence[str]) -> float:
    program = bench.scratch / "program"
    subprocess.run([*compiler, source, "-lm", "-o", program], check=True)
    environment = os.environ | {"KERNEL_TIME": "1"}
    runs = (subprocess.run([program, *arguments], env=environment, capture_output=True, text=True) for _ in range(2))
    return min(float(re.findall(r"([\d.]+) ms", run.stderr)[0]) for run in runs)
