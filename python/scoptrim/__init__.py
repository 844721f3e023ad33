"""Removes the useless writes of C or JSCoP text, iteration by iteration, and says why each could go."""

from collections.abc import Iterable, Mapping
from os import PathLike, fspath

from ._command import run
from ._results import DifferenceError, Error, Finding, Note, Result, Verdict

__all__ = ["DifferenceError", "Error", "Finding", "Note", "Result", "Verdict", "simplify_c", "simplify_jscop"]


def simplify_c(
    text: str,
    *,
    path: str | PathLike[str] = "input.c",
    include_dirs: Iterable[str | PathLike[str]] = (),
    defines: Mapping[str, str | int | None] | None = None,
    compiler: str | None = None,
    autodetect: bool = True,
    exact: bool = False,
    finite_math: bool = False,
    verify: bool = True,
    options: Iterable[str] = (),
) -> Result:
    """Simplifies a C file, and gives a drop-in replacement.

    `path` is what messages call it, and where `#include "..."` starts. It need not exist. `compiler` takes the place of
    the environment's `CC`. `options` are further ones of `scoptrim simplify`, such as `--assume-no-alias`.

    Raises `Error` for bad input, and `DifferenceError` if the checker rejects the result.
    """
    words = ["--emit=c", *_switches(autodetect=autodetect, exact=exact, finite_math=finite_math, verify=verify)]
    words += [f"-I={folder}" for folder in _words(include_dirs)]
    words += [f"-D={name}" if value is None else f"-D={name}={value}" for name, value in (defines or {}).items()]
    return run(text, fspath(path), [*words, *_words(options)], compiler)


def simplify_jscop(
    text: str,
    *,
    path: str | PathLike[str] = "input.jscop",
    for_polly: bool = False,
    exact: bool = False,
    finite_math: bool = False,
    verify: bool = True,
    options: Iterable[str] = (),
) -> Result:
    """Simplifies a JSCoP file. With `for_polly`, the result is one for Polly's importer.

    The other arguments and the exceptions are those of `simplify_c`.
    """
    words = ["--emit=polly" if for_polly else "--emit=jscop"]
    words += _switches(exact=exact, finite_math=finite_math, verify=verify)
    return run(text, fspath(path), [*words, *_words(options)], None)


def _switches(**states: bool) -> list[str]:
    return ["--" + name.replace("_", "-") for name, is_on in states.items() if is_on]


def _words(given: Iterable[str | PathLike[str]]) -> list[str]:
    if isinstance(given, str):
        raise TypeError(f"expected a list, such as [{given!r}]")
    return [fspath(item) for item in given]
