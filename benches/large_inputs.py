"""C files in the shapes that code generators give large models. Each has waste in proportion to its size."""

import random
from collections.abc import Callable, Iterable

ARRAYS = "const float *restrict x, float *restrict y"


def function(head: str, lines: Iterable[str]) -> str:
    return f"void {head}\n{{\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def padded_copy(name: str, border: int, value: str) -> str:
    fill = f"for (int i = 0; i < n + {border}; i++) y[i] = 0;"
    return function(f"{name}(int n, {ARRAYS})", [fill, f"for (int i = 0; i < n; i++) y[i + 1] = {value};"])


def product_of_inputs(index: int) -> str:
    return f"x[{index % 16}] * x[{7 * index % 16}]"


def table(count: int) -> str:
    """A table of weights, and one small kernel."""
    draw = random.Random(count)
    weights = [f"{draw.uniform(-1, 1):+.7f}f" for _ in range(count)]
    rows = ",\n".join(", ".join(weights[start : start + 8]) for start in range(0, count, 8))
    return f"static const float weights[{count}] = {{\n{rows}\n}};\n" + padded_copy("scale", 2, "x[i] * weights[i]")


def functions(count: int) -> str:
    """Many small kernels."""
    return "".join(padded_copy(f"kernel{index}", 2 + index % 5, "x[i]") for index in range(count))


def arena(count: int) -> str:
    """Loop nests that pad, copy and convolve, all in one static buffer."""

    def nest(side: int, store: str) -> str:
        return f"for (int r = 0; r < {side}; r++) for (int c = 0; c < {side}; c++) {store};"

    def image(layer: int) -> str:
        if layer in (0, count // 3):
            return f"{'y' if layer else 'x'}[32 * r + c]"
        return f"arena[{2048 + 1024 * (layer % 2)} + 32 * r + c]"

    lines = ["static float arena[4096];"]
    stencil = " + ".join(f"arena[34 * r + c + {offset}]" for offset in (1, 34, 36, 69))
    for layer in range(count // 3):
        lines.append(nest(34, "arena[34 * r + c] = 0"))
        lines.append(nest(32, f"arena[34 * r + c + 35] = {image(layer)}"))
        lines.append(nest(32, f"{image(layer + 1)} = {stencil}"))
    return function(f"network({ARRAYS})", lines)


def straight(count: int) -> str:
    """Assignments to the elements of a work vector, without a loop. Some are never read."""
    draw, slots = random.Random(count), count // 10
    lines = [f"float work[{slots}];", *(f"work[{slot}] = {product_of_inputs(slot)};" for slot in range(slots))]
    for step in range(slots, count):
        target, left, right = draw.choices(range(slots), k=3)
        if step % 10 == 0:
            lines.append(f"y[{target}] = work[{left}];")
        else:
            lines.append(f"work[{target}] = work[{left}] {draw.choice('+-*')} work[{right}];")
    return function(f"evaluate({ARRAYS})", lines)


def jacobian(count: int) -> str:
    """A zero fill, and then a store to each of its elements but eight."""
    size = count + 8
    zeros = set(random.Random(count).sample(range(size), 8))
    stores = [f"y[{index}] = {product_of_inputs(index)};" for index in range(size) if index not in zeros]
    return function(f"jacobian({ARRAYS})", [f"for (int i = 0; i < {size}; i++) y[i] = 0;", *stores])


def scalars(count: int) -> str:
    """A new constant for each operation, without a loop. Some are never read."""
    draw, lines = random.Random(count), [f"const float t{index} = x[{index}];" for index in range(16)]
    for index in range(16, count):
        left, right = draw.choices(range(max(0, index - 50), index), k=2)
        lines.append(f"const float t{index} = t{left} {draw.choice('+-*')} t{right};")
        if index % 10 == 0:
            lines.append(f"y[{index // 10}] = t{index};")
    return function(f"evaluate({ARRAYS})", lines)


def state(count: int) -> str:
    """Assignments to a static vector. The next call reads scattered elements of it before it writes them."""
    draw, slots = random.Random(count), count // 3
    lines = [f"static float work[{slots}];"]
    for step in range(count):
        target, source = (min(step // 3 + draw.randrange(16), slots - 1) for _ in range(2))
        if step % 10 == 0:
            lines.append(f"y[{step // 10}] = work[{source}];")
        else:
            lines.append(f"work[{target}] = work[{source}] * x[{step % 16}];")
    return function(f"advance({ARRAYS})", lines)


def layers(count: int) -> str:
    """A function and a static buffer for each layer, and one function that calls them all."""
    buffers = ["x", *(f"buffer{index}" for index in range(1, count)), "y"]
    body = ["for (int i = 0; i < 64; i++) y[i] = 0;", "for (int i = 0; i < 62; i++) y[i + 1] = x[i] + x[i + 2];"]
    declarations = "".join(f"static float {name}[64];\n" for name in buffers[1:-1])
    callees = "".join("static " + function(f"layer{index}({ARRAYS})", body) for index in range(count))
    calls = [f"layer{index}({buffers[index]}, {buffers[index + 1]});" for index in range(count)]
    return declarations + callees + function(f"network({ARRAYS})", calls)


def intrinsics() -> str:
    """A small kernel behind the longest of the compiler's headers."""
    return "#include <immintrin.h>\n" + padded_copy("pad", 2, "x[i]")


#: Each shape whose time must grow linearly, with its full size.
GROWING: list[tuple[Callable[[int], str], int]] = [
    (functions, 10_000),
    (arena, 3_000),
    (straight, 20_000),
    (jacobian, 20_000),
    (scalars, 20_000),
    (state, 20_000),
    (layers, 2_000),
]
