"""What a call gives back, or raises."""

from dataclasses import dataclass, field
from typing import Any, Literal


class Error(Exception):
    """Bad input or options. `line` and `column` count from 1, and are None if the fault has no place."""

    def __init__(self, message: str, file: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message, file, line, column)
        self.message, self.file, self.line, self.column = message, file, line, column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)
        return f"{place}: {self.message}"


class DifferenceError(Error):
    """The checker found that the result differs from its input. That is a fault in scoptrim."""


@dataclass(frozen=True)
class Finding:
    """Instances of one write that went, for one reason. `line` and `function` are None for JSCoP."""

    array: str
    line: int | None
    function: str | None
    statement: str
    instances: str
    """In isl's notation."""
    is_whole: bool
    """Whether nothing of the write is left."""
    reason: str
    """A code of the JSON report, such as `overwritten`."""
    message: str


@dataclass(frozen=True)
class Note:
    """What was assumed, or what may hide more waste."""

    kind: str
    line: int | None
    message: str


@dataclass(frozen=True)
class Verdict:
    kind: Literal["proved", "tested"]
    """`tested` means that no difference was found, but there is no proof."""
    message: str


@dataclass(frozen=True)
class Result:
    text: str = field(repr=False)
    findings: tuple[Finding, ...]
    notes: tuple[Note, ...]
    verdict: Verdict | None
    """None if the result was not to be checked."""
    report: dict[str, Any] = field(repr=False)
    """All of the JSON report."""


def result_of(text: str, report: dict[str, Any]) -> Result:
    findings = [
        _finding(scop, removal)
        for scop in report["scops"]
        for removal in scop["removals"]
        if removal["kind"] == "write"
    ]
    notes = [Note(own["kind"], own["line"], own["message"]) for scop in report["scops"] for own in scop["remarks"]]
    verdict = next((Verdict(own["verdict"], own["message"]) for own in report["verdicts"]), None)
    return Result(text, tuple(findings), tuple(notes), verdict, report)


def _finding(scop: dict[str, Any], removal: dict[str, Any]) -> Finding:
    return Finding(
        array=removal["array"],
        line=removal["line"],
        function=scop["function"],
        statement=removal["statement"],
        instances=removal["instances"],
        is_whole=removal["whole"],
        reason=removal["reason"],
        message=removal["message"],
    )
