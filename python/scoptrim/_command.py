"""Runs the `scoptrim` command that was installed with this module."""

import json
import os
import re
import subprocess
import tempfile
from functools import cache
from importlib import metadata
from pathlib import Path

from ._results import DifferenceError, Error, Result, result_of

DONE, DIFFERS, BAD_INPUT, NOT_PROVED = range(4)
# Bytes that are no UTF-8 pass through as they do in `os.fsdecode`.
ENCODING = ("utf-8", "surrogateescape")


@cache
def program() -> Path:
    """The path is not searched: it may lack this environment, or hold another version."""
    recorded = [Path(file.locate()) for file in metadata.files("scoptrim") or [] if file.name == "scoptrim"]
    # `pip install --target` moves the command, and does not record it.
    for path in [*recorded, Path(__file__).parents[1] / "bin" / "scoptrim"]:
        if path.is_file():
            return path
    raise FileNotFoundError("the scoptrim command is missing: install the package again")


def run(text: str, path: str, options: list[str], compiler: str | None) -> Result:
    environment = None if compiler is None else {**os.environ, "CC": compiler}
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        own = [f"--stdin-name={path}", "--report=json", f"--report-file={report}"]
        command = [str(program()), "simplify", "-", *own, *options]
        done = subprocess.run(command, input=text.encode(*ENCODING), capture_output=True, env=environment, check=False)
        if done.returncode not in (DONE, NOT_PROVED):
            raise _failure(done.returncode, done.stderr.decode(errors="replace"), path)
        return result_of(done.stdout.decode(*ENCODING), json.loads(report.read_bytes()))


def _failure(status: int, messages: str, path: str) -> Error:
    if status not in (DIFFERS, BAD_INPUT) or not messages.startswith("error: "):
        return Error(f"scoptrim ended with status {status}: {messages.strip()}", path)
    kind = DifferenceError if status == DIFFERS else Error
    message = messages.removeprefix("error: ").rstrip()
    if located := re.match(rf"{re.escape(path)}:(\d+):(\d+): ", message):
        return kind(message[located.end() :], path, int(located[1]), int(located[2]))
    return kind(message.removeprefix(f"{path}: "), path)
