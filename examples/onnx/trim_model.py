"""Takes an ONNX model through emx-onnx-cgen and scoptrim, and runs both programs.

    pip install emx-onnx-cgen
    python trim_model.py OUTPUT_FOLDER [MODEL.onnx]

Without a model it makes one: two convolutions over time, of which only the last step is used.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import numpy
import onnx
from onnx import TensorProto, helper, numpy_helper

import scoptrim

CHANNELS, STEPS, TAPS = 8, 64, 3


def last_step_model() -> onnx.ModelProto:
    random = numpy.random.default_rng(0)
    constants = {
        "w1": random.normal(size=(CHANNELS, CHANNELS, TAPS)).astype(numpy.float32),
        "w2": random.normal(size=(CHANNELS, CHANNELS, TAPS)).astype(numpy.float32),
        "start": numpy.array([STEPS - 1]),
        "end": numpy.array([STEPS]),
        "axis": numpy.array([2]),
    }
    nodes = [
        helper.make_node("Conv", ["signal", "w1"], ["first"], pads=[TAPS - 1, 0]),
        helper.make_node("Relu", ["first"], ["active"]),
        helper.make_node("Conv", ["active", "w2"], ["second"], pads=[TAPS - 1, 0]),
        helper.make_node("Slice", ["second", "start", "end", "axis"], ["last"]),
    ]
    graph = helper.make_graph(
        nodes,
        "last_step",
        [helper.make_tensor_value_info("signal", TensorProto.FLOAT, [1, CHANNELS, STEPS])],
        [helper.make_tensor_value_info("last", TensorProto.FLOAT, [1, CHANNELS, 1])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)])


def output_of(source: Path, testbench: Path) -> bytes:
    program = source.with_suffix(".run").absolute()
    subprocess.run(["cc", "-O2", source, testbench, "-lm", "-o", program], check=True)
    return subprocess.run([program], cwd=source.parent, capture_output=True, check=True).stdout


def main() -> int:
    parser = argparse.ArgumentParser(description="Generate C for an ONNX model, and simplify it.")
    parser.add_argument("folder", type=Path, help="where the C files go")
    parser.add_argument("model", type=Path, nargs="?")
    arguments = parser.parse_args()
    folder: Path = arguments.folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    model: Path = arguments.model or folder / "last_step.onnx"
    if arguments.model is None:
        onnx.save(last_step_model(), model)

    generated, trimmed, testbench = folder / "model.c", folder / "model.trimmed.c", folder / "testbench.c"
    generator = [sys.executable, "-m", "emx_onnx_cgen", "compile"]
    subprocess.run([*generator, model, generated, "--testbench-file", testbench], check=True, stdout=subprocess.DEVNULL)

    result = scoptrim.simplify_c(generated.read_text(encoding="utf-8"), path=generated)
    trimmed.write_text(result.text, encoding="utf-8")
    for finding in result.findings:
        print(f"{generated.name}:{finding.line}: {finding.function}: `{finding.array}` loses stores: {finding.reason}")
    if result.verdict:
        print(result.verdict.message)

    is_same = output_of(generated, testbench) == output_of(trimmed, testbench)
    print("both programs print the same" if is_same else "the programs differ")
    return 0 if is_same else 1


if __name__ == "__main__":
    sys.exit(main())
