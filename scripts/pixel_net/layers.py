"""The U-Net's layers, for both training and saving."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from companion.vision.detection.segmentation.unet import WEIGHTS, PixelClass
from companion.vision.imaging.masks import Array
from scripts.onnx_files import Graph

# Channels in, channels out, and the kernel's side.
LAYERS = {
    "in": (6, 16, 3),
    "half_down": (16, 24, 3),
    "half_first": (24, 24, 3),
    "quarter_down": (24, 40, 3),
    "quarter_first": (40, 40, 3),
    "eighth_down": (40, 56, 3),
    "eighth_first": (56, 56, 3),
    "eighth_again": (56, 56, 3),
    "quarter_up": (56, 40, 1),
    "quarter_again": (40, 40, 3),
    "half_up": (40, 24, 1),
    "half_again": (24, 24, 3),
    "fine_up": (24, 16, 1),
    "fine": (16, 16, 1),
    "out": (16, len(PixelClass) + 2, 3),  # Then the middles of wads, and the drop to each figure's foot.
}


def stride_of(name: str) -> int:
    return 2 if name.endswith("down") else 1


def forward(image: Any, layer: Callable[[str, Any], Any], add_upsampled: Callable[[Any, Any], Any]) -> Any:
    """The forward pass. `add_upsampled` is a skip connection: its first argument, plus the second upsampled by 2."""
    fine = layer("in", image)
    half = layer("half_first", layer("half_down", fine))
    quarter = layer("quarter_first", layer("quarter_down", half))
    eighth = layer("eighth_again", layer("eighth_first", layer("eighth_down", quarter)))
    quarter = layer("quarter_again", add_upsampled(quarter, layer("quarter_up", eighth)))
    half = layer("half_again", add_upsampled(half, layer("half_up", quarter)))
    return layer("out", layer("fine", add_upsampled(fine, layer("fine_up", half))))


def save(weights: Mapping[str, Array]) -> None:
    """Write the network, given each layer's kernel (out, in, down, across) as NAME and its bias as NAME_bias."""
    graph = Graph([1, LAYERS["in"][0], "rows", "columns"])

    def layer(name: str, image: str) -> str:
        side, own = LAYERS[name][2], {key: weights[key] for key in (name, f"{name}_bias")}
        shape = {"kernel_shape": [side] * 2, "pads": [side // 2] * 4, "strides": [stride_of(name)] * 2}
        summed = graph.step("Conv", image, weights=own, **shape)
        return summed if name == "out" else graph.step("Relu", summed)

    def add_upsampled(fine: str, coarse: str) -> str:
        doubled = graph.step(
            "Resize",
            coarse,
            "",
            weights={"doubling": np.array([1, 1, 2, 2])},
            mode="linear",
            coordinate_transformation_mode="half_pixel",
        )
        return graph.step("Add", fine, doubled)

    graph.save(forward(graph.input, layer, add_upsampled), WEIGHTS)
