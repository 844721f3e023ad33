"""Writes a small ONNX model: two convolutions over time, of which only the last step is used.

python last_step.py MODEL.onnx
"""

import argparse

import numpy
import onnx
from onnx import TensorProto, helper, numpy_helper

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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write a small ONNX model.")
    parser.add_argument("model", help="where it goes")
    onnx.save(last_step_model(), parser.parse_args().model)
