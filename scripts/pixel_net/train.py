"""Train the U-Net on renders, and write companion/vision/detection/segmentation/unet_low.onnx.

python -m scripts.pixel_net.train FOLDER STEPS    carries on from that file, unless you delete it
"""

import sys
from collections import deque
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import nn

from companion.vision.detection.segmentation.unet import WEIGHTS, PixelClass
from companion.vision.imaging.masks import Array
from scripts.onnx_files import weights_in
from scripts.pixel_net.camera import Examples
from scripts.pixel_net.layers import LAYERS, forward, save, stride_of

FRESH = 6  # Examples are slow to draw, so each batch also repeats as many earlier ones, mirrored.
REPEAT_AFTER = 100
LEARNING_RATE = 0.004
FINE_TUNING_RATE = 0.0015  # For the stored weights, which have no batch norm to steady them.
CENTRES_WEIGHT = 15.0  # The loss weight of the heat map of frogs' centres, which covers few pixels.
DROPS_WEIGHT = 2.0  # And of the drops...
USUAL_DROP_ERROR = 0.1  # ...where a larger error than this pulls no harder.


def _convolution(name: str, bias: bool) -> Any:
    before, after, side = LAYERS[name]
    return nn.Conv2d(before, after, side, stride_of(name), side // 2, bias=bias)


def _new_layer(name: str) -> Any:
    if name == "out":
        return nn.Sequential(_convolution(name, bias=True))
    return nn.Sequential(_convolution(name, bias=False), nn.BatchNorm2d(LAYERS[name][1]), nn.ReLU(inplace=True))


def _add_upsampled(fine: Any, coarse: Any) -> Any:
    return fine + nn.functional.interpolate(coarse, scale_factor=2, mode="bilinear")


def _batch(examples: Examples) -> list[Any]:
    return [np.stack(column) for column in zip(*(examples.draw() for _ in range(FRESH)), strict=True)]


def _save(layers: Any) -> None:
    weights = {}
    for name, layer in layers.eval().items():
        plain = nn.utils.fuse_conv_bn_eval(layer[0], layer[1]) if layer[0].bias is None else layer[0]
        weights[name] = plain.weight.detach().numpy()
        weights[f"{name}_bias"] = plain.bias.detach().numpy()
    save(weights)
    layers.train()


def _stored_layer(name: str, stored: dict[str, Array]) -> Any:
    """Its batch norm is folded in already, and stays so: that is quicker, and a small batch's statistics are noisy."""
    convolution = _convolution(name, bias=True)
    convolution.load_state_dict({"weight": torch.tensor(stored[name]), "bias": torch.tensor(stored[f"{name}_bias"])})
    return nn.Sequential(convolution) if name == "out" else nn.Sequential(convolution, nn.ReLU(inplace=True))


def train(examples: Examples, steps: int) -> None:
    torch.manual_seed(0)
    stored = weights_in(WEIGHTS) if WEIGHTS.exists() else None
    layers = nn.ModuleDict({name: _stored_layer(name, stored) if stored else _new_layer(name) for name in LAYERS})
    rate = FINE_TUNING_RATE if stored else LEARNING_RATE
    layers.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(layers.parameters(), rate, weight_decay=0.02)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.05)
    losses = []
    batches = deque((_batch(examples) for _ in range(REPEAT_AFTER)), maxlen=REPEAT_AFTER)
    for step in range(1, steps + 1):
        batches.append(_batch(examples))
        inputs, labels = (
            torch.from_numpy(np.ascontiguousarray(np.vstack([new, old[:, :, ::-1]]))).permute(0, 3, 1, 2)
            for new, old in zip(batches[-1], batches[0], strict=True)
        )
        out = forward(inputs, lambda name, image: layers[name](image), _add_upsampled)
        classes = -(out[:, :-2].contiguous().log_softmax(1) * labels[:, :-2]).sum(1).mean()
        centres = nn.functional.binary_cross_entropy_with_logits(out[:, -2], labels[:, -2])
        is_figure = (labels[:, PixelClass.WAD : PixelClass.OTHER].sum(1) > 0.9) * (1 + 4 * labels[:, -2])
        errors = nn.functional.smooth_l1_loss(out[:, -1], labels[:, -1], reduction="none", beta=USUAL_DROP_ERROR)
        drops = (errors * is_figure).mean()
        optimiser.zero_grad()
        (classes + CENTRES_WEIGHT * centres + DROPS_WEIGHT * drops).backward()
        nn.utils.clip_grad_norm_(layers.parameters(), 1)
        optimiser.step()
        schedule.step()
        losses.append([classes.item(), centres.item(), drops.item()])
        if step % 500 == 0 or step == steps:
            print(f"step {step}: losses {np.mean(losses[-500:], axis=0).round(4)}", flush=True)
            _save(layers)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    train(Examples(Path(sys.argv[1])), int(sys.argv[2]))
