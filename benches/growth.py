"""How time and memory grow with the statements of a region, and with the files of a run."""

import json
import subprocess
from pathlib import Path

from scaling_inputs import SHAPES
from timing import cheapest, measure


def with_statements(tool: Path, scratch: Path, repeats: int) -> None:
    for name, text in SHAPES.items():
        paths = [scratch / f"{count}_{name}" for count in (100, 1000)]
        for path in paths:
            path.write_text(text(int(path.name.split("_")[0])))
        small, large = cheapest([[tool, "simplify", "--exact", path] for path in paths], repeats)
        report = subprocess.run([tool, "simplify", "--exact", "--check", "--report", "json", paths[1]], capture_output=True)
        narrowed = json.loads(report.stderr)["scops"][0]["totals"]["writes_narrowed"]
        print(
            f"  {name:15} 1,000 statements: {large.seconds:.1f} s, {large.megabytes:.0f} MB, {narrowed} of 500 fills cut;"
            f" from 100: time x{large.seconds / small.seconds:.1f}, memory x{large.megabytes / small.megabytes:.1f}"
        )


def with_files(tool: Path, scratch: Path, fixtures: Path) -> None:
    samples = sorted(fixtures.glob("*.jscop"))
    for count in (100, 1000):
        (scratch / str(count)).mkdir()
        for index in range(count):
            (scratch / str(count) / f"{index}.jscop").write_bytes(samples[index % len(samples)].read_bytes())

    def run(count: int, jobs: int) -> tuple[float, float]:
        command = [tool, "simplify", scratch / str(count), "-j", str(jobs), "-o", scratch / "out"]
        cost = measure(command)
        return cost.wall_seconds, cost.megabytes

    # The runs take turns, so that a slow spell of the machine hits each kind.
    rounds = [(run(1000, 1), run(1000, 2), run(100, 2)) for _ in range(7)]
    (one, _), (two, megabytes), (_, for_few) = map(min, zip(*rounds))
    print(f"  1,000 files: {one:.2f} s with -j 1, {one / two:.2f} times as fast with -j 2")
    print(f"  memory with -j 2: {megabytes:.0f} MB, and {for_few:.0f} MB for 100 files")
