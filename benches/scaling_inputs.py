"""Regions of any number of statements. In each, every second statement is waste, whole or in part."""

from collections.abc import Callable

from stress_inputs import jscop, statement


def pipeline_jscop(count: int) -> str:
    """Each stage fills its array, then computes the interior from the stage before."""
    statements = []
    for k in range(count // 2):
        statements += [
            statement(f"Fill{k}[i, j]", "0 <= i, j < n", f"{2 * k}, i, j", [f"write A{k + 1}[i, j] := 0.0"]),
            statement(
                f"Stage{k}[i, j]",
                "0 < i, j < n - 1",
                f"{2 * k + 1}, i, j",
                [f"read A{k}[i - 1, j] := x", f"read A{k}[i, j + 1] := y", f"write A{k + 1}[i, j] := add(x, y)"],
            ),
        ]
    return jscop(statements)


def slices_jscop(count: int) -> str:
    """Each slice of one array is filled, then copied into."""
    statements = []
    for k in range(count // 2):
        statements += [
            statement(f"Fill{k}[i]", "0 <= i < n", f"{k}, i", [f"write A[{k}n + i] := 0.0"]),
            statement(f"Copy{k}[i]", "0 < i < n", f"{count + k}, i", ["read B[i] := x", f"write A[{k}n + i] := x"]),
        ]
    return jscop(statements)


def pipeline_c(count: int) -> str:
    arrays = "".join(f", float a{k}[restrict n][n]" for k in range(count // 2 + 1))
    stages = "".join(
        f"  for (int i = 0; i < n; i++)\n    for (int j = 0; j < n; j++)\n      a{k + 1}[i][j] = 0;\n"
        f"  for (int i = 1; i < n - 1; i++)\n    for (int j = 1; j < n - 1; j++)\n"
        f"      a{k + 1}[i][j] = a{k}[i - 1][j] + a{k}[i][j + 1];\n"
        for k in range(count // 2)
    )
    return f"void f(int n{arrays})\n{{\n#pragma scop\n{stages}#pragma endscop\n}}\n"


def slices_c(count: int) -> str:
    fills = "".join(f"  for (int i = 0; i < n; i++)\n    a[{k} * n + i] = 0;\n" for k in range(count // 2))
    copies = "".join(f"  for (int i = 1; i < n; i++)\n    a[{k} * n + i] = b[i];\n" for k in range(count // 2))
    return f"void f(int n, float *restrict a, float *restrict b)\n{{\n#pragma scop\n{fills}{copies}#pragma endscop\n}}\n"


SHAPES: dict[str, Callable[[int], str]] = {
    "pipeline.jscop": pipeline_jscop,
    "slices.jscop": slices_jscop,
    "pipeline.c": pipeline_c,
    "slices.c": slices_c,
}
