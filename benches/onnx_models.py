"""The ONNX models of the benchmark on generator output.

The small ones were written for this project. They show what scoptrim can and cannot do, not how common waste is.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy
import onnx
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper


class Graph:
    """A model with one input, `x`. Each method returns the name of the tensor that it adds."""

    def __init__(self, *input_shape: int) -> None:
        self.input_shape = input_shape
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self.random = numpy.random.default_rng(0)

    def constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(numpy.asarray(value), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def weights(self, *shape: int, is_pruned: bool = False) -> str:
        values = self.random.normal(scale=0.2, size=shape).astype(numpy.float32)
        if is_pruned:
            values[self.random.permutation(shape[0])[: shape[0] // 2]] = 0
        return self.constant(values)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        self.nodes.append(helper.make_node(operator, inputs, [f"t{len(self.nodes)}"], **attributes))
        return str(self.nodes[-1].output[0])

    def convolution(self, image: str, channels: tuple[int, int], is_pruned: bool = False, **attributes: Any) -> str:
        """3 x 3, from `channels[0]` to `channels[1]`, with a ReLU."""
        weights = self.weights(channels[1], channels[0], 3, 3, is_pruned=is_pruned)
        return self.node("Relu", self.node("Conv", image, weights, **attributes))

    def dense(self, rows: str, inputs: int, outputs: int) -> str:
        return self.node("MatMul", rows, self.weights(inputs, outputs))

    def slice(self, tensor: str, start: int, end: int, axes: Sequence[int]) -> str:
        return self.node("Slice", tensor, *map(self.constant, ([start] * len(axes), [end] * len(axes), axes)))

    def model(self, output: str, *output_shape: int) -> ModelProto:
        inputs = [helper.make_tensor_value_info("x", TensorProto.FLOAT, self.input_shape)]
        outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, output_shape)]
        graph = helper.make_graph(self.nodes, "model", inputs, outputs, self.constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)])


SAME = [1, 1, 1, 1]


def class_token() -> ModelProto:
    """A block of self-attention over 16 tokens. The classifier reads only the first."""
    graph = Graph(16, 32)
    query, key, value = (graph.dense("x", 32, 32) for _ in range(3))
    scores = graph.node("Softmax", graph.node("MatMul", query, graph.node("Transpose", key)))
    attended = graph.node("Add", "x", graph.node("MatMul", scores, value))
    block = graph.node("Add", attended, graph.dense(graph.node("Relu", graph.dense(attended, 32, 64)), 64, 32))
    return graph.model(graph.dense(graph.slice(block, 0, 1, [0]), 32, 4), 1, 4)


def classifier() -> ModelProto:
    """Two convolutions with pooling. The second pool gets 11 x 11 values, and skips the last row and column."""
    graph = Graph(1, 1, 28, 28)
    image = "x"
    for channels in (1, 8), (8, 16):
        image = graph.node("MaxPool", graph.convolution(image, channels), kernel_shape=[2, 2], strides=[2, 2])
    return graph.model(graph.dense(graph.node("Flatten", image), 16 * 5 * 5, 10), 1, 10)


def pruned() -> ModelProto:
    """Two convolutions. In each, half of the output channels have only zeros for weights."""
    graph = Graph(1, 8, 16, 16)
    first = graph.convolution("x", (8, 16), is_pruned=True, pads=SAME)
    return graph.model(graph.convolution(first, (16, 16), is_pruned=True, pads=SAME), 1, 16, 16, 16)


def cropped_unet() -> ModelProto:
    """One level of a U-Net, of whose result only the centre is used. The waste lies behind Concat and Resize."""
    graph = Graph(1, 4, 16, 16)
    skip = graph.convolution("x", (4, 8), pads=SAME)
    low = graph.convolution(skip, (8, 8), pads=SAME, strides=[2, 2])
    high = graph.node("Resize", low, "", graph.constant(numpy.array([1, 1, 2, 2], numpy.float32)))
    joined = graph.node("Concat", skip, high, axis=1)
    return graph.model(graph.slice(joined, 4, 12, [2, 3]), 1, 16, 8, 8)


def residual() -> ModelProto:
    """A residual block, without waste."""
    graph = Graph(1, 8, 16, 16)
    branch = graph.convolution(graph.convolution("x", (8, 8), pads=SAME), (8, 8), pads=SAME)
    return graph.model(graph.node("Add", "x", branch), 1, 8, 16, 16)


def perceptron() -> ModelProto:
    """Two dense layers, without waste."""
    graph = Graph(1, 64)
    return graph.model(graph.dense(graph.node("Relu", graph.dense("x", 64, 32)), 32, 10), 1, 10)


def from_zoo(name: str) -> ModelProto:
    """A network of the ONNX model zoo, as the `onnx` package holds it for its tests.

    There each large weight is a fill with one number, which would hide a wrong result. Here it becomes an input.
    """
    model = onnx.load(Path(onnx.__file__).parent / "backend/test/data/light" / f"light_{name}.onnx")
    graph = model.graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    inputs = [value for value in graph.input if value.name not in constants]
    nodes = []
    for node in graph.node:
        if node.op_type == "ConstantOfShape":
            shape = numpy_helper.to_array(constants.pop(node.input[0])).tolist()
            inputs.append(helper.make_tensor_value_info(node.output[0], TensorProto.FLOAT, shape))
        else:
            nodes.append(node)
    graph = helper.make_graph(nodes, name, inputs, graph.output, list(constants.values()))
    return helper.make_model(graph, opset_imports=model.opset_import)
