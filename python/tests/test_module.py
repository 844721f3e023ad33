"""Runs against an installed wheel."""

import json
import pickle
from pathlib import Path

import pytest

import scoptrim

TWICE = "void f(int *p) {\n  *p = 1;\n  *p = 2;\n}\n"
FIXTURE = (Path(__file__).parents[2] / "jscop" / "dead_keeps_border.jscop").read_text()


def test_c_gives_text_findings_and_a_verdict():
    result = scoptrim.simplify_c(TWICE)
    assert result.text == "void f(int *p) {\n  *p = 2;\n}\n"
    assert [(own.function, own.line, own.reason, own.is_whole) for own in result.findings] == [
        ("f", 2, "overwritten", True)
    ]
    assert result.verdict.kind == "proved"


def test_switches_are_heeded():
    assert scoptrim.simplify_c(TWICE, autodetect=False).text == TWICE
    assert scoptrim.simplify_c(TWICE, verify=False).verdict is None
    assert scoptrim.simplify_c(TWICE, options=["--passes", "none"]).findings == ()
    update = "void f(float *p) { *p *= 1.0f; }\n"
    assert [len(scoptrim.simplify_c(update, finite_math=is_on).findings) for is_on in (False, True)] == [0, 1]


def test_headers_are_found_beside_the_path_and_in_folders(tmp_path):
    for folder, name in [("own", "first"), ("-other dir", "second")]:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"{name}.h").write_text(f"enum {{ {name} = PLACE }};\n")
    text = '#include "first.h"\n#include <second.h>\nvoid f(int *p) { p[first] = 1; p[second - MORE] = 2; }\n'
    where = {"path": tmp_path / "own" / "f.c", "include_dirs": [tmp_path / "-other dir"]}
    assert len(scoptrim.simplify_c(text, defines={"PLACE": None, "MORE": 0}, **where).findings) == 1
    assert len(scoptrim.simplify_c(text, defines={"PLACE": None, "MORE": 1}, **where).findings) == 0


def test_text_comes_back_as_it_was_saved():
    text = "\ufeff/* é \udcff */\r\n" + TWICE.replace("\n", "\r\n")
    assert scoptrim.simplify_c(text).text == text.replace("  *p = 1;\r\n", "")


def test_jscop_is_simplified_and_proved():
    result = scoptrim.simplify_jscop(FIXTURE, exact=True)
    assert result.findings and result.findings[0].line is None and result.verdict.kind == "proved"
    assert json.loads(result.text)["statements"][0]["domain"] != json.loads(FIXTURE)["statements"][0]["domain"]
    assert scoptrim.simplify_jscop(FIXTURE, exact=True, for_polly=True).text != result.text


@pytest.mark.parametrize(
    ("simplify", "text", "path"),
    [(scoptrim.simplify_c, "void f(void) {\n  x = ;\n}\n", "my: (1).c"), (scoptrim.simplify_jscop, "{\n]", "é.jscop")],
)
def test_an_error_has_its_file_and_line(simplify, text, path):
    with pytest.raises(scoptrim.Error) as caught:
        simplify(text, path=path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line) == (path, 2)
    assert str(error).startswith(f"{path}:2:{error.column}: ")


def test_bad_options_are_errors():
    with pytest.raises(scoptrim.Error, match="--no-such"):
        scoptrim.simplify_c(TWICE, options=["--no-such"])
    with pytest.raises(scoptrim.Error, match="no-such-compiler"):
        scoptrim.simplify_c(TWICE, compiler="no-such-compiler")
    with pytest.raises(TypeError):
        scoptrim.simplify_c(TWICE, include_dirs="include")
