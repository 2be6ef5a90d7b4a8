"""Fit the networks that read dice to drawn scenes, and write them to companion/vision/dice. Needs torch and onnx.

python -m scripts.dice_net.train draw FOLDER SCENES      add scenes to FOLDER
python -m scripts.dice_net.train spotter FOLDER STEPS    each carries on from its stored file, unless you delete that
python -m scripts.dice_net.train reader FOLDER STEPS     after the spotter, whose mistakes it learns to refuse
"""

import itertools
import math
import pickle
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import cv2
import numpy as np
import onnx
import torch
from torch import nn
from torch.nn import functional

from companion.vision.dice import networks
from companion.vision.dice.networks import CELL_PX, CLASSES, NO_DIE, SPOTTED_PX, SPOTTED_RANGE, turned
from companion.vision.imaging.masks import Array, Picture
from scripts.dice_net.cubes import between, chance, random
from scripts.dice_net.scenes import Scene, scene

TILE_PX = 80
ANY_WAY_UP = math.radians(33)  # Up to this slant, side faces may show in any direction.
ELSEWHERE = 0.55  # A crop centred this many sides from every top face holds no die.
OTHER_SIZE = 1.9  # Nor does one that is this many times too wide or too narrow for the die in it.
BATCH = 64  # Crops that the reader is shown in a step...
LURES = 20  # ...of which so many are lures.
SEARCH_EVERY = 500  # In steps: how often the lures are searched for those that fool the reader...
SEARCHED = 6000  # ...and how many are tried, which takes a tenth of the time.
KEPT = 6000  # Only the latest so many finds are shown, since the older have been learnt.

T = TypeVar("T")
Lure = tuple[Scene, Array, float]  # Its middle and side.
Example = tuple[Picture, list[float]]  # A crop, with its class, the offset to the die and the die's size.


def _layers(*shapes: tuple[int, int, int, int]) -> list[Any]:
    """Convolutions, each given as channels in, channels out, the kernel's side and the stride."""
    return [
        layer
        for before, after, side, stride in shapes
        for layer in (
            nn.Conv2d(before, after, side, stride, side // 2, bias=False),
            nn.BatchNorm2d(after),
            nn.ReLU(True),
        )
    ]


def spotter() -> Any:
    body = _layers((3, 16, 3, 2), (16, 24, 3, 2), (24, 24, 3, 1), (24, 24, 3, 1), (24, 24, 3, 1))
    return nn.Sequential(*body, nn.Conv2d(24, 4, 1))


def reader() -> Any:
    body = _layers((3, 16, 5, 2), (16, 24, 3, 1), (24, 48, 3, 2), (48, 48, 3, 1), (48, 64, 3, 2))
    head = [nn.Conv2d(64, 96, 4, bias=False), nn.BatchNorm2d(96), nn.ReLU(True), nn.Conv2d(96, CLASSES + 3, 1)]
    return nn.Sequential(*body, *head)


def _pose(shot: Scene) -> Array:
    """A random turn, mirroring and stretch, from an example's axes to the scene's."""
    angle = between(0, math.tau) if shot.slant < ANY_WAY_UP and chance(0.6) else random.normal(0, 0.2)
    squared_up = math.cos(shot.slant) if chance(0.5) else 1.0  # As a calibrated table allows.
    stretch = math.exp(random.normal(0, 0.06))
    mirror = 1 if chance(0.5) else -1
    return np.asarray(np.diag([1, squared_up]) @ turned(angle) @ np.diag([stretch * mirror, 1 / stretch]))


def _recoloured(picture: Picture) -> Picture:
    return np.ascontiguousarray(picture[..., random.permutation(3)])


def _tile(shot: Scene) -> tuple[Array, Array]:
    """The spotter's input, and for each cell: heat, offsets, size, whether those count, and whether the heat does."""
    zoom = SPOTTED_PX / shot.side_px * (SPOTTED_RANGE ** between(-1, 1) if chance(0.9) else between(2, 4))
    size = round(len(shot.picture) * zoom)
    small = cv2.resize(shot.picture, (size, size), interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    zoom, axes = size / len(shot.picture), np.linalg.inv(_pose(shot))
    shift = TILE_PX / 2 - axes @ (size / 2 + between(-1, 1, 2) * max(size - TILE_PX, 8) / 2)
    tile = cv2.warpAffine(small, np.column_stack([axes, shift]), (TILE_PX,) * 2, borderMode=cv2.BORDER_CONSTANT)
    cells = TILE_PX // CELL_PX
    wanted = np.zeros((6, cells, cells), np.float32)
    wanted[5] = 1
    centres = (((shot.dice[:, :2] + 0.5) * zoom - 0.5) @ axes.T + shift) / CELL_PX
    rows, columns = np.mgrid[:cells, :cells]
    for (x, y), side in zip(centres, shot.dice[:, 2] * zoom, strict=True):
        if -1 < x < cells and -1 < y < cells and side < 2.6 * SPOTTED_PX:
            apart = (columns - x) ** 2 + (rows - y) ** 2
            near = apart < 1.3
            wanted[0] = np.maximum(wanted[0], np.exp(-((apart / 0.8) ** 2)))
            wanted[1, near], wanted[2, near] = (x - columns)[near], (y - rows)[near]
            wanted[3, near], wanted[4, near] = math.log(side / SPOTTED_PX), 1
            wanted[5, near] = side < 1.8 * SPOTTED_PX
    return networks.levelled(_recoloured(np.asarray(tile, np.uint8))), wanted


def _spotter_loss(net: Any, scenes: list[Scene]) -> Any:
    tiles = [_tile(shot) for shot in _some(scenes, 12)]
    given, wanted = (torch.from_numpy(np.stack(column)) for column in zip(*tiles, strict=True))
    out = net(given.contiguous(memory_format=torch.channels_last))
    heat = functional.binary_cross_entropy_with_logits(out[:, 0], wanted[:, 0], wanted[:, 5])
    misses = (out[:, 1:] - wanted[:, 1:4]).abs() * torch.tensor([1, 1, 3])[:, None, None]
    return torch.stack([8 * heat, 0.3 * (misses * wanted[:, 4:5]).sum() / (wanted[:, 4].sum() + 1)])


def _is_no_die(shot: Scene, at: Array, side: float) -> bool:
    apart = np.hypot(*((shot.dice[:, :2] - at) / [1, math.cos(shot.slant)]).T) / shot.dice[:, 2]
    return bool(np.all((apart > ELSEWHERE) | (np.abs(np.log(side / shot.dice[:, 2])) > math.log(OTHER_SIZE))))


class Lures:
    """Places with no die that pass for one. Few fool the reader, so it is shown those far more often than the rest."""

    def __init__(self, scenes: list[Scene]) -> None:
        self._spotted = [lure for lure in _spotted(scenes) if _is_no_die(*lure)]
        self._fooling: list[Lure] = []
        self._batches = itertools.count()

    def batch(self, net: Any, count: int) -> list[Lure]:
        if next(self._batches) % SEARCH_EVERY == SEARCH_EVERY // 10:
            net.eval()
            for _ in range(SEARCHED // BATCH):
                self._fooling += _fooling(net, _some(self._spotted, BATCH))
            del self._fooling[:-KEPT]
            net.train()
        return _some(self._fooling or self._spotted, count // 2) + _some(self._spotted, count - count // 2)


def _some(things: list[T], count: int) -> list[T]:
    return [things[index] for index in random.integers(len(things), size=count)]


def _spotted(scenes: list[Scene]) -> Iterator[Lure]:
    """Where the spotter sees a die, at the dice's own scale and at others."""
    net = cv2.dnn.readNetFromONNX(str(networks.SPOTTER))
    for shot in scenes:
        for zoom in SPOTTED_PX / shot.side_px * np.array([between(0.5, 0.8), between(0.8, 1.2), between(1.2, 1.8)]):
            small = cv2.resize(shot.picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
            net.setInput(networks.levelled(np.asarray(small, np.uint8))[None])
            for x, y, side, _ in networks.peaks(net.forward()[0], 0.12) / zoom:
                yield shot, np.array([x, y]), side


def _fooling(net: Any, lures: list[Lure]) -> Iterator[Lure]:
    """Those that the reader takes for dice, both where they are and where it would centre them, as it does in use."""
    with torch.no_grad():
        out = _answers(net, np.stack([networks.crop(shot.picture, at, np.eye(2) * side) for shot, at, side in lures]))
    fooled = (out[:, :CLASSES].softmax(1)[:, NO_DIE] < 0.85).tolist()
    for (shot, at, side), fit in itertools.compress(zip(lures, out[:, CLASSES:].numpy(), strict=True), fooled):
        yield shot, at, side
        if _is_no_die(*(centred := (shot, at + fit[:2] * side, side * math.exp(fit[2])))):
            yield centred


def _refused(shot: Scene, at: Array, side: float) -> Example:
    axes = _pose(shot) * side * math.exp(random.normal(0, 0.07))
    return networks.crop(shot.picture, at + random.normal(0, 0.03 * side, 2), axes), [NO_DIE, 0, 0, 0]


def _example(shot: Scene) -> Example:
    x, y, side, value = shot.dice[random.integers(len(shot.dice))].tolist()
    if chance(0.08):  # A side face, the gap between two dice, one pip, or a die lost in the crop.
        at = np.array([x, y]) + random.normal(0, 0.5 * side, 2)
        wrong = side * (math.exp(random.normal(0, 0.2)) if chance(0.6) else random.choice([0.3, 0.42, 2.4]))
        if _is_no_die(shot, at, wrong):
            return _refused(shot, at, wrong)
    rough = 1.0 if chance(0.5) else 0.45
    offset, size = np.clip(random.normal(0, 0.12 * rough, 2), -0.3, 0.3), random.normal(0, 0.19 * rough)
    axes = _pose(shot) * side / math.exp(size)
    return networks.crop(shot.picture, np.array([x, y]) - axes @ offset, axes), [value, *offset, size]


def _roughened(crops: Picture) -> Picture:
    """Bent, mottled, sharpened and grainy, so that the reader does not lean on how clean drawn dice are."""
    count, side = crops.shape[:2]

    def noise(size: int, most: float) -> Array:
        coarse = random.standard_normal((count * side // size, side // size), np.float32)
        fine = cv2.resize(coarse, (side, count * side), interpolation=cv2.INTER_CUBIC)
        return np.asarray(fine * amounts(most))

    def amounts(most: float) -> Array:
        return np.repeat(random.random(count, np.float32) ** 2 * np.float32(most), side)[:, None]

    rows, columns = np.mgrid[: count * side, :side].astype(np.float32)
    rows = np.clip(rows + noise(8, 0.6), rows // side * side, rows // side * side + side - 1)
    strip = crops.reshape(-1, side, 3).astype(np.float32)
    light = cv2.remap(strip, columns + noise(8, 0.6), rows, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    light = light * np.exp(noise(8, 0.08) + noise(2, 0.06) + amounts(0.15))[..., None] + noise(1, 7)[..., None]
    light += (light - cv2.blur(light, (3, 3))) * amounts(1.2)[..., None]
    return np.asarray(np.clip(light, 0, 255).astype(np.uint8).reshape(crops.shape))


def _answers(net: Any, crops: Picture) -> Any:
    given = torch.from_numpy(networks.standardised(_recoloured(crops)))
    return net(given.contiguous(memory_format=torch.channels_last))[:, :, 0, 0]


def _reader_loss(net: Any, scenes: list[Scene], lures: Lures) -> Any:
    examples = [_refused(*lure) for lure in lures.batch(net, LURES)]
    crops, answers = zip(*examples, *map(_example, _some(scenes, BATCH - LURES)), strict=True)
    out, wanted = _answers(net, _roughened(np.stack(crops))), torch.tensor(answers).float()
    misses = (out[:, CLASSES:] - wanted[:, 1:]).abs().sum(1) * (wanted[:, 0] != NO_DIE)
    return torch.stack([functional.cross_entropy(out[:, :CLASSES], wanted[:, 0].long()), 2 * misses.mean()])


def _resume(net: Any, stored: Path, losses_of: Callable[[Any], Any]) -> None:
    """The file has each normalisation folded into its convolution, so those are set to undo themselves on a batch."""
    graph = onnx.load(stored).graph
    values = {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer}
    layers = [[values[name] for name in node.input[1:]] for node in graph.node if node.op_type == "Conv"]
    given = []
    hook = net.register_forward_pre_hook(lambda _, inputs: given.append(inputs[0]))
    with torch.no_grad():
        for _ in range(8):
            losses_of(net)
        hook.remove()
        seen = torch.cat(given)
        for number, (weight, bias) in enumerate(layers[:-1]):
            convolution, norm = net[3 * number : 3 * number + 2]
            convolution.weight.copy_(weight)
            seen = convolution(seen)
            norm.weight.copy_((seen.var((0, 2, 3)) + norm.eps).sqrt())
            norm.bias.copy_(seen.mean((0, 2, 3)) + bias)
            seen = (seen + bias[:, None, None]).relu()
        net[-1].weight.copy_(layers[-1][0])
        net[-1].bias.copy_(layers[-1][1])


def fit(net: Any, losses_of: Callable[[Any], Any], steps: int, out: Path) -> None:
    rate = 0.006
    if out.exists():
        _resume(net, out, losses_of)
        rate /= 3
    net.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(net.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.1)
    history = []
    for step in range(1, steps + 1):
        losses = losses_of(net)
        optimiser.zero_grad()
        losses.sum().backward()
        optimiser.step()
        schedule.step()
        history.append(losses.tolist())
        if step % 250 == 0:
            print(f"step {step}: {np.mean(history[-250:], axis=0).round(3)}, {time.process_time():.0f} s", flush=True)
    sizes = {"in": {0: "pictures", 2: "height", 3: "width"}}
    example = (torch.zeros(1, 3, networks.CROP_PX, networks.CROP_PX),)
    torch.onnx.export(net.eval(), example, out, input_names=["in"], dynamic_axes=sizes, opset_version=13, dynamo=False)


def main(job: str, folder: Path, count: int) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    folder.mkdir(parents=True, exist_ok=True)
    seed = len(list(folder.iterdir()))  # So that a second run draws other scenes and examples.
    random.bit_generator.state = np.random.default_rng([seed, count]).bit_generator.state
    torch.manual_seed(seed)
    if job == "draw":
        (folder / f"{seed}.scenes").write_bytes(
            pickle.dumps([scene(with_dice=number % 2 == 0) for number in range(count)])
        )
        return
    scenes = [shot for path in sorted(folder.glob("*.scenes")) for shot in pickle.loads(path.read_bytes())]
    if job == "spotter":
        fit(spotter(), lambda net: _spotter_loss(net, scenes), count, networks.SPOTTER)
    else:
        lures, scenes = Lures(scenes), [shot for shot in scenes if len(shot.dice)]
        fit(reader(), lambda net: _reader_loss(net, scenes, lures), count, networks.READER)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
