"""Time and memory on inputs that are built to be slow."""

from pathlib import Path

from stress_inputs import INPUTS
from timing import measure

MAX_SECONDS = 10
MAX_MEGABYTES = 1024


def all_end_promptly(tool: Path, scratch: Path) -> bool:
    failures = 0
    for name, text in INPUTS.items():
        path, log = scratch / name, scratch / "log"
        path.write_text(text())
        cost = measure(["prlimit", f"--cpu={2 * MAX_SECONDS}", tool, "simplify", path], log)
        is_good = cost.status in (0, 2, 3) and cost.seconds <= MAX_SECONDS and cost.megabytes <= MAX_MEGABYTES
        failures += not is_good
        notes = [line for line in log.read_text().splitlines() if "error" in line or "alone" in line or "total" in line]
        note = (notes or [""])[0].replace(f"{path}:", "").strip()[:80]
        figures = f"exit {cost.status:2} {cost.seconds:5.1f} s {cost.megabytes:5.0f} MB"
        print(f"  {'ok  ' if is_good else 'FAIL'} {name:32} {figures}  {note}")
    return failures == 0
