"""Runs code generators, and writes `NAME.c` and `NAME.driver.c` for each program. See `scripts/generate-programs`."""

import math
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import casadi
import loopy
import numpy
import onnx

import onnx_models

sys.path.append(str(Path(__file__).resolve().parent.parent / "examples/onnx"))
from last_step import last_step_model  # noqa: E402

Shape = Sequence[int]

DRIVER = """\
/* Fills the buffers, calls the program unless there is an argument, and prints a hash of the outputs. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>

typedef {element} element;
static uint64_t hash = 14695981039346656037u;

static void fill(element *data, long count, element scale) {{
  static uint32_t state = 1;
  for (long i = 0; i < count; i++) {{
    state = state * 1664525u + 1013904223u;
    data[i] = scale * ((state >> 8) / (element)8388608 - 1);
  }}
}}

/* A NaN would look the same after a wrong removal. */
static int hash_finite(const element *data, long count) {{
  int is_finite = 1;
  for (long i = 0; i < count; i++)
    is_finite &= isfinite(data[i]) != 0;
  for (long i = 0; i < count * (long)sizeof *data; i++)
    hash = (hash ^ ((const unsigned char *)data)[i]) * 1099511628211u;
  return is_finite;
}}

{declarations}

int main(int argc, char **argv) {{
  {fills}
  if (argc == 1)
    {call};
  int is_finite = {hashes};
  printf("%016llx\\n", (unsigned long long)hash);
  return !is_finite;
}}
"""


@dataclass
class Interface:
    """How to call a generated function. The driver has the buffers `b0`, `b1`, ...: the inputs, then the outputs."""

    element: str
    inputs: list[Shape]
    outputs: list[Shape]
    prototype: str
    call: str

    @classmethod
    def of_float_arrays(cls, inputs: list[Shape], outputs: list[Shape]) -> "Interface":
        buffers = [f"b{index}" for index in range(len(inputs) + len(outputs))]
        prototype = f"void model({', '.join('void *' for _ in buffers)});"
        return cls("float", inputs, outputs, prototype, f"model({', '.join(buffers)})")

    def driver(self) -> str:
        shapes = self.inputs + self.outputs
        counts = [math.prod(shape) for shape in shapes]
        # With this scale for the weights, values keep their size from layer to layer.
        scales = [1.0] + [min(1.0, math.sqrt(6 / math.prod(shape[1:]))) for shape in shapes[1:]]
        buffers = [f"static element b{index}[{count}];" for index, count in enumerate(counts)]
        return DRIVER.format(
            element=self.element,
            declarations="\n".join([self.prototype, *buffers]),
            fills="\n  ".join(f"fill(b{index}, {count}, {scales[index]});" for index, count in enumerate(counts)),
            call=self.call,
            hashes=" & ".join(f"hash_finite(b{i}, {counts[i]})" for i in range(len(self.inputs), len(shapes))),
        )


def through_emx(model: onnx.ModelProto, source: Path) -> Interface:
    def shapes(values: Sequence[onnx.ValueInfoProto]) -> list[Shape]:
        return [[dimension.dim_value for dimension in value.type.tensor_type.shape.dim] for value in values]

    saved = source.with_suffix(".onnx")
    onnx.save(model, saved)
    generator = [sys.executable, "-m", "emx_onnx_cgen", "compile", "--model-name=model", "--large-weight-threshold=0"]
    subprocess.run([*generator, saved, source], check=True, stdout=subprocess.DEVNULL)
    return Interface.of_float_arrays(shapes(model.graph.input), shapes(model.graph.output))


def padded_filter(source: Path) -> Interface:
    """Loopy: fills a padded image with zeros, copies the input into it, and filters that with a stride of 2."""
    kernel = loopy.make_kernel(
        ["{ [i, j] : 0 <= i, j < 34 }", "{ [p, q] : 0 <= p, q < 32 }", "{ [y, x, r, s] : 0 <= y, x < 16 and 0 <= r, s < 3 }"],
        """
        pad[i, j] = 0 {id=fill}
        pad[p + 1, q + 1] = image[p, q] {id=copy, dep=fill}
        out[y, x] = sum((r, s), pad[2 * y + r, 2 * x + s] * weights[r, s]) {dep=copy}
        """,
        [
            loopy.GlobalArg("image", numpy.float32, (32, 32)),
            loopy.GlobalArg("weights", numpy.float32, (3, 3)),
            loopy.GlobalArg("out", numpy.float32, (16, 16)),
            loopy.TemporaryVariable("pad", numpy.float32, (34, 34), loopy.AddressSpace.PRIVATE),
        ],
        name="model",
        target=loopy.CTarget(),
        lang_version=(2018, 2),
    )
    for loops in "i,j", "p,q", "y,x,r,s":
        kernel = loopy.prioritize_loops(kernel, loops)
    source.write_text(loopy.generate_code_v2(kernel).device_code() + "\n")
    return Interface.of_float_arrays([(32, 32), (3, 3)], [(16, 16)])


def covariance(source: Path) -> Interface:
    """CasADi: predicts the covariance of a Kalman filter, of which only the diagonal is used."""
    transition, before, noise = (casadi.MX.sym(name, 12, 12) for name in "FPQ")
    after = transition @ before @ transition.T + noise
    function = casadi.Function("model", [transition, before, noise], [casadi.diag(after)])
    generator = casadi.CodeGenerator(source.name)
    generator.add(function)
    generator.generate(f"{source.parent}/")
    prototype = (
        "int model(const double **, double **, long long *, double *, int);\n"
        f"static long long integers[{function.sz_iw() + 1}];\nstatic double work[{function.sz_w() + 1}];"
    )
    arguments = f"(const double *[{function.sz_arg()}]){{ b0, b1, b2 }}, (double *[{function.sz_res()}]){{ b3 }}"
    return Interface("double", [(12, 12)] * 3, [(12,)], prototype, f"model({arguments}, integers, work, 0)")


PROGRAMS: dict[str, Callable[[Path], Interface]] = {
    "last_step": lambda source: through_emx(last_step_model(), source),
    "class_token": lambda source: through_emx(onnx_models.class_token(), source),
    "classifier": lambda source: through_emx(onnx_models.classifier(), source),
    "pruned": lambda source: through_emx(onnx_models.pruned(), source),
    "cropped_unet": lambda source: through_emx(onnx_models.cropped_unet(), source),
    "residual": lambda source: through_emx(onnx_models.residual(), source),
    "perceptron": lambda source: through_emx(onnx_models.perceptron(), source),
    "padded_filter": padded_filter,
    "covariance": covariance,
    "zoo_alexnet": lambda source: through_emx(onnx_models.from_zoo("bvlc_alexnet"), source),
    "zoo_squeezenet": lambda source: through_emx(onnx_models.from_zoo("squeezenet"), source),
}


def main(folder: Path, pattern: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, generate in PROGRAMS.items():
        if re.search(pattern, name):
            interface = generate(folder / f"{name}.c")
            (folder / f"{name}.driver.c").write_text(interface.driver())


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
