"""Inputs that are built to be slow. Each function gives the text of one file."""

import json
import random
from collections.abc import Callable, Iterable, Sequence

Json = dict[str, object]
BIG = 2**63 - 25


def statement(instance: str, domain: str, time: str, accesses: Iterable[str], parameters: str = "n") -> Json:
    """An access is `kind element`, or `kind element = value`."""

    def access(text: str) -> Json:
        kind, rest = text.split(" ", 1)
        element, *value = rest.split(" := ")
        own: Json = {"kind": kind, "relation": f"[{parameters}] -> {{ {instance} -> {element} }}"}
        return own | ({"scoptrim": {"value": value[0]}} if value else {})

    return {
        "name": instance.split("[")[0],
        "domain": f"[{parameters}] -> {{ {instance} : {domain} }}",
        "schedule": f"[{parameters}] -> {{ {instance} -> [{time}] }}",
        "accesses": [access(text) for text in accesses],
    }


def jscop(statements: Sequence[Json], parameters: str = "n", live_out: Sequence[str] | None = None) -> str:
    ours: Json = {"version": 1} | ({} if live_out is None else {"live_out": live_out})
    return json.dumps({"context": f"[{parameters}] -> {{ : }}", "scoptrim": ours, "statements": statements})


def c(body: str, head: str = "") -> str:
    signature = "void f(int n, long m, double *restrict a, double *restrict b, double e, int k)"
    return f"{head}\n{signature}\n{{\n#pragma scop\n{body}\n#pragma endscop\n}}\n"


def overwritten(subscripts: Iterable[str], domain: str = "0 <= i < n", parameters: str = "n") -> str:
    writes = enumerate(subscripts)
    return jscop([statement(f"S{k}[i]", domain, f"{k}, i", [f"write A[{s}]"], parameters) for k, s in writes], parameters)


def tangled(seed: int, largest: int, depth: int) -> str:
    """Nests whose subscripts and bounds have random coefficients."""
    rng = random.Random(seed)
    iterators = [f"i{k}" for k in range(depth)]
    tuple_ = ", ".join(iterators)

    def form() -> str:
        return " + ".join(f"{rng.randrange(largest // 2, largest)} * {name}" for name in iterators)

    def nest(k: int) -> Json:
        accesses = [f"read A[{form()}] := v", f"write A[{form()}] := v", f"write A[floor(({form()}) / {largest - k})]"]
        return statement(f"S{k}[{tuple_}]", f"0 <= {tuple_} < n and {form()} <= {largest} * n", f"{k}, {tuple_}", accesses)

    return jscop([nest(k) for k in range(6)])


PRIMES = [p for p in range(2, 200) if all(p % q for q in range(2, p))]
NAMES = ", ".join(f"p{k}" for k in range(200))
DEEP = ", ".join(f"i{k}" for k in range(60))
FILL = "for (int i = 0; i < n; i++) a[i] = 0;\n"

INPUTS: dict[str, Callable[[], str]] = {
    "union_of_products.jscop": lambda: overwritten(["i"], " and ".join(f"(i % {p} = 0 or i > {p})" for p in PRIMES)),
    "union_of_holes.jscop": lambda: overwritten(["i"] * 8, "0 <= i < n and " + " and ".join(f"i != {3 * k}" for k in range(9))),
    "prime_strides.jscop": lambda: overwritten(["i"] + [f"{p}i" for p in PRIMES]),
    "parameter_subscripts.jscop": lambda: overwritten([f"p{k}" for k in range(200)], "i = 0", NAMES),
    "parameter_offsets.jscop": lambda: overwritten([f"i + p{k}" for k in range(200)], "0 <= i < 9", NAMES),
    "squares.jscop": lambda: jscop(
        [statement(f"S{k}[]", "true", f"{k}", ["read e[] := v", "write e[] := mul(v, v)"]) for k in range(500)]
    ),
    "large_strides.jscop": lambda: overwritten([f"{BIG - 2 * k}i + {k}" for k in range(30)]),
    "large_divisors.jscop": lambda: overwritten([f"floor(({BIG - k}i + n) / {BIG // 3 + k})" for k in range(30)]),
    **{
        f"tangled_{bits}_bits_{depth}_deep.jscop": lambda bits=bits, depth=depth: tangled(bits, 2**bits - 1, depth)
        for bits in (4, 16, 63, 1000)
        for depth in (2, 4)
    },
    "deep_nest.jscop": lambda: jscop(
        [statement(f"S{k}[{DEEP}]", f"0 <= {DEEP} < n", f"{k}, {DEEP}", ["read A[i0, i59]", "write A[i1, i58]"]) for k in range(4)]
    ),
    "many_accesses.jscop": lambda: jscop([statement("S[i]", "0 <= i < n", "i", [f"write A[i + {k}]" for k in range(5000)])]),
    "many_statements.jscop": lambda: overwritten(f"i + {k}" for k in range(4000)),
    "too_many_statements.jscop": lambda: overwritten("i" for _ in range(200_000)),
    "one_time.jscop": lambda: jscop([statement(f"S{k}[i]", "0 <= i < n", f"i + {k}", ["write A[i]"]) for k in range(2000)]),
    "uneven_schedules.jscop": lambda: jscop(
        [statement(f"S{k}[i]", "0 <= i < n", f"i + {k}" + ", 1" * (k % 2), ["write A[i]"]) for k in range(2000)]
    ),
    "squares.c": lambda: c("e = e * e;\n" * 500 + "a[0] = 1; a[0] = e;"),
    "integer_squares.c": lambda: c("k = n;\n" + "k = k * k;\n" * 500 + "a[k] = 1; a[k] = 2;"),
    "constant_squares.c": lambda: c(
        "int e0 = 3;\n" + "".join(f"int e{k + 1} = e{k} * e{k};\n" for k in range(500)) + "a[e500] = 1; a[e500] = 2;"
    ),
    "constant_doubling.c": lambda: c(
        "a[e500] = 1; a[e500] = 2;", "enum { e0 = 0, " + "".join(f"e{k + 1} = e{k} + e{k}, " for k in range(500)) + "};"
    ),
    "formula_doubling.c": lambda: c(
        "a[g60(n)] = 1; a[g60(n)] = 2;",
        "static int g0(int x) { return x; }\n"
        + "".join(f"static int g{k + 1}(int x) {{ return {' + '.join([f'g{k}(x)'] * 12)}; }}\n" for k in range(60)),
    ),
    "macro_doubling.c": lambda: c(
        "a[0] = M40;", "#define M0 1\n" + "".join(f"#define M{k + 1} M{k} + M{k}\n" for k in range(40))
    ),
    "large_strides.c": lambda: c(
        "".join(f"for (long i = 0; i < m; i++) a[{BIG - 2 * k}L * i / {BIG // 3 + k}L] = b[i];\n" for k in range(20))
    ),
    "prime_strides.c": lambda: c(FILL + "".join(f"for (int i = 0; i < n; i += {p}) a[i] = b[i];\n" for p in PRIMES)),
    "union_of_products.c": lambda: c(
        FILL + f"for (int i = 0; i < n; i++) if ({' && '.join(f'(i % {p} || i > m + {p})' for p in PRIMES)}) a[i] = 1;"
    ),
    "nested_minima.c": lambda: c(
        FILL + f"for (int i = 0; i < {''.join(f'MIN(n / {p}, ' for p in PRIMES[:12])}m{')' * 12}; i++) a[i] = 1;",
        "#define MIN(x, y) ((x) < (y) ? (x) : (y))",
    ),
    "deep_nest.c": lambda: c("".join(f"for (int i{k} = 0; i{k} < n; i{k}++)\n" for k in range(60)) + "a[i0 + i59] = 1;"),
    "too_deep_nest.c": lambda: c("".join(f"for (int i{k} = 0; i{k} < n; i{k}++)\n" for k in range(3000)) + "a[0] = 1;"),
    "long_sum.c": lambda: c("a[0] = 0; a[0] = " + " + ".join(f"b[{k}]" for k in range(20_000)) + ";"),
    "long_else_chain.c": lambda: c(FILL + " else ".join(f"if (n == {k}) a[{k}] = 1;" for k in range(3000))),
    "long_literal.c": lambda: c(f"a[0] = 0; a[0] = 0.{'3' * 5_000_000};"),
    "many_statements.c": lambda: c("".join(f"a[{k % 1000}] = b[{k}];\n" for k in range(4000))),
    "too_many_statements.c": lambda: c("a[0] = b[0];\n" * 100_001),
    "many_regions.c": lambda: "#ifndef N\n#define N 100\n#endif\n"
    + "".join(c(FILL * 2 + "b[N] = 1;").replace("void f", f"void f{k}") for k in range(1000)),
}
