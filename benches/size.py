"""Files of the size of real models, each against its target."""

import os
import re
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import large_inputs
from timing import Command, cheapest, geometric_mean

WEIGHTS = 3_800_000
STORES_TO_VERIFY = 2_000


@dataclass
class Run:
    report: str
    #: Of scoptrim alone, without the compiler that it starts.
    megabytes: float

    def is_complete(self) -> bool:
        return "budget" not in self.report and "left alone" not in self.report

    def writes_changed(self) -> int:
        totals = "".join(re.findall(r"^total: .*? removed or cut", self.report, re.MULTILINE))
        return sum(map(int, re.findall(r"(\d+) (?:array |scalar )?write", totals)))


@dataclass
class Bench:
    tool: Path
    scratch: Path
    repeats: int
    has_missed: bool = False

    def file(self, name: str, text: str) -> Path:
        path = self.scratch / f"{name}.c"
        path.write_text(text)
        return path

    def simplify(self, path: Path, *flags: str, jobs: int = 1) -> Command:
        return [self.tool, "simplify", "--autodetect", "-j", str(jobs), path, "-o", self.scratch / "result.c", *flags]

    def watch(self, command: Command) -> Run:
        """The system only keeps the peak of a process together with its children, so this asks while it runs."""
        log, kilobytes = self.scratch / "report", 0
        with log.open("w") as errors, subprocess.Popen(command, stderr=errors) as child:
            while child.poll() is None:
                peaks = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text())
                kilobytes = max([kilobytes, *map(int, peaks)])
                time.sleep(0.005)
        return Run(log.read_text(), kilobytes / 1024)

    def judge(self, figures: str, is_met: bool) -> None:
        print(f"  {'ok    ' if is_met else 'MISSED'} {figures}")
        self.has_missed |= not is_met


def against_syntax_check(bench: Bench, name: str, text: str) -> None:
    path = bench.file(name, text)
    own, gcc = cheapest([bench.simplify(path), ["gcc", "-fsyntax-only", path]], bench.repeats)
    run, ratio = bench.watch(bench.simplify(path)), own.seconds / gcc.seconds
    bench.judge(f"{name}: {own.seconds:.2f} s, {ratio:.2f} of gcc -fsyntax-only", ratio <= 2 and run.writes_changed() == 1)
    if (megabytes := len(text) / 2**20) > 1:
        multiple = run.megabytes / megabytes
        bench.judge(f"{name}: {run.megabytes:.0f} MB, {multiple:.1f} times the file's {megabytes:.0f} MB", multiple <= 10)


def growth(bench: Bench, shape: Callable[[int], str], count: int) -> None:
    commands = [bench.simplify(bench.file(f"{shape.__name__}{size}", shape(size))) for size in (count // 10, count)]
    small, large = cheapest(commands, bench.repeats)
    small_run, run = map(bench.watch, commands)
    factor = large.seconds / small.seconds
    bench.judge(
        f"{shape.__name__} {count:,}: {large.seconds:.1f} s, {run.megabytes:.0f} MB, {run.writes_changed():,} writes changed;"
        f" from a tenth: time x{factor:.1f}, memory x{run.megabytes / small_run.megabytes:.1f}",
        factor <= 14 and run.is_complete() and run.writes_changed() > 0,
    )


def checker(bench: Bench, shape: Callable[[int], str]) -> None:
    path = bench.file(shape.__name__, shape(STORES_TO_VERIFY))
    plain, checked = cheapest([bench.simplify(path), bench.simplify(path, "--verify")], bench.repeats)
    is_proved, factor = ": proved:" in bench.watch(bench.simplify(path, "--verify")).report, checked.seconds / plain.seconds
    verdict = "proved" if is_proved else "not proved"
    bench.judge(f"{shape.__name__} {STORES_TO_VERIFY:,}, --verify: {verdict}, time x{factor:.1f}", is_proved and factor <= 3)


def threads(bench: Bench) -> None:
    path = bench.file("functions", large_inputs.functions(1_000))
    one, two = cheapest([bench.simplify(path), bench.simplify(path, jobs=2)], bench.repeats)
    speed_up = one.wall_seconds / two.wall_seconds
    bench.judge(f"functions 1,000: {speed_up:.2f} times as fast with -j 2", speed_up > 1)


def networks(bench: Bench, paths: Sequence[Path]) -> None:
    ratios = []
    for path in paths:
        own, gcc = cheapest([bench.simplify(path), ["gcc", "-O3", "-c", path, "-o", os.devnull]], bench.repeats)
        run = bench.watch(bench.simplify(path))
        ratios.append(own.seconds / gcc.seconds)
        figures = f"{path.name}: {own.seconds:.1f} s, {ratios[-1]:.2f} of gcc -O3 -c, {run.megabytes:.0f} MB"
        bench.judge(figures, run.megabytes < 1000 and run.is_complete())
    mean = geometric_mean(ratios)
    bench.judge(f"networks: {mean:.2f} of gcc -O3 -c (geometric mean)", mean <= 0.25)


def all_meet_their_targets(bench: Bench, network_files: Sequence[Path]) -> bool:
    against_syntax_check(bench, "table", large_inputs.table(WEIGHTS))
    against_syntax_check(bench, "intrinsics", large_inputs.intrinsics())
    for shape, count in large_inputs.GROWING:
        growth(bench, shape, count)
    for shape in (large_inputs.straight, large_inputs.jacobian):
        checker(bench, shape)
    threads(bench)
    if network_files:
        networks(bench, network_files)
    return not bench.has_missed
