"""Writing the two networks as the ONNX files that cv2.dnn runs, and reading their weights back."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from companion.vision.imaging.masks import Array

OPSET = 13


class Graph:
    """A network with one input. Each step names its output, which later steps take as an input."""

    def __init__(self, input_shape: Sequence[int | str]) -> None:
        self.input = "input"
        self._shape = input_shape
        self._nodes: list[Any] = []
        self._weights: dict[str, Array] = {}

    def step(self, operator: str, *inputs: str, weights: Mapping[str, Array] = {}, **attributes: Any) -> str:
        """Add an operator. Its weights follow its other inputs."""
        self._weights |= weights
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, [*inputs, *weights], [output], **attributes))
        return output

    def save(self, output: str, path: Path) -> None:
        graph = helper.make_graph(
            self._nodes,
            path.stem,
            [helper.make_tensor_value_info(self.input, onnx.TensorProto.FLOAT, self._shape)],
            [helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, [None] * len(self._shape))],
            [numpy_helper.from_array(np.asarray(array, np.float32), name) for name, array in self._weights.items()],
        )
        onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)]), path)


def weights_in(path: Path) -> dict[str, Array]:
    return {each.name: numpy_helper.to_array(each).copy() for each in onnx.load(path).graph.initializer}


def save_dense(path: Path, mean: Array, spread: Array, layers: Sequence[tuple[Array, Array]]) -> None:
    """Dense layers with ReLU between them. Standardising the input is folded into the first."""
    (weights, bias), *others = layers
    graph = Graph([1, len(mean)])
    values = graph.input
    for number, (matrix, offset) in enumerate([(weights / spread[:, None], bias - mean / spread @ weights), *others]):
        values = graph.step("Relu", values) if number else values
        values = graph.step("Gemm", values, weights={f"layer_{number}": matrix, f"layer_{number}_bias": offset})
    graph.save(values, path)
