"""CPU time and memory of whole commands."""

import math
import os
import subprocess
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str | Path]


@dataclass
class Cost:
    status: int
    #: User and system time, children included.
    seconds: float
    wall_seconds: float
    megabytes: float


def measure(command: Command, log: Path = Path(os.devnull)) -> Cost:
    with log.open("w") as errors:
        start = time.monotonic()
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
    seconds = usage.ru_utime + usage.ru_stime
    return Cost(os.waitstatus_to_exitcode(status), seconds, time.monotonic() - start, usage.ru_maxrss / 1024)


def cheapest(commands: Sequence[Command], repeats: int) -> list[Cost]:
    """The least time of each command. They take turns, so that a busy moment hits them alike."""
    rounds = [[measure(command) for command in commands] for _ in range(repeats)]
    for command, cost in zip(commands, rounds[0]):
        if cost.status != 0:
            raise SystemExit(f"exit status {cost.status}: {' '.join(map(str, command))}")
    return [min(costs, key=lambda cost: cost.seconds) for costs in zip(*rounds)]


def geometric_mean(values: Iterable[float]) -> float:
    logarithms = [math.log(value) for value in values]
    return math.exp(sum(logarithms) / len(logarithms))
