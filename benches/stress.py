#!/usr/bin/env python3
"""Runs `simplify` on inputs that are built to be slow, and prints CPU time and peak memory.

Usage: benches/stress.py SCOPTRIM [--verify] [PART_OF_NAME...]
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from stress_inputs import INPUTS

MAX_SECONDS = 10
MAX_MEGABYTES = 1024


def measure(command: list[str], log: Path) -> tuple[int, float, float]:
    """The exit status, CPU seconds and megabytes of a command and its children."""

    def limit() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS + 5, MAX_SECONDS + 5))

    with log.open("w") as errors:
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, preexec_fn=limit)
        _, status, usage = os.wait4(child.pid, 0)
    return os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(tool: str, *words: str) -> int:
    flags, parts = [word for word in words if word.startswith("-")], [word for word in words if word[0] != "-"]
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for name, text in INPUTS.items():
            if parts and not any(part in name for part in parts):
                continue
            path, log = Path(folder, name), Path(folder, "log")
            path.write_text(text())
            status, seconds, megabytes = measure([tool, "simplify", str(path), *flags], log)
            is_good = status in (0, 2, 3) and seconds <= MAX_SECONDS and megabytes <= MAX_MEGABYTES
            failures += not is_good
            notes = [line for line in log.read_text().splitlines() if "error" in line or "alone" in line or "total" in line]
            note = (notes or [""])[0].replace(f"{path}:", "").strip()[:90]
            print(f"{'ok  ' if is_good else 'FAIL'} {name:36} exit {status:2} {seconds:5.1f} s {megabytes:5.0f} MB  {note}", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
