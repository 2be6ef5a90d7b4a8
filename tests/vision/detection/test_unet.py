import cv2
import numpy as np
import pytest
from scipy.signal import correlate

from companion.vision.detection.network import Network
from companion.vision.detection.segmentation import unet
from companion.vision.detection.segmentation.patches import Scene
from companion.vision.detection.segmentation.unet import PixelClass, segment
from companion.vision.imaging.masks import Box
from scripts.onnx_files import weights_in
from scripts.pixel_net.layers import LAYERS, forward, stride_of
from tests.vision.detection.helpers import PINE, picture, table, there


def test_the_stored_network_computes_what_its_weights_and_wiring_say():
    weights = weights_in(unet.WEIGHTS)

    def layer(name, image):
        edge, step = LAYERS[name][2] // 2, stride_of(name)
        padded = np.pad(image, [(0, 0), (edge, edge), (edge, edge)])
        summed = np.vstack([correlate(padded, kernel, "valid") for kernel in weights[name]])[:, ::step, ::step]
        return np.maximum(summed + weights[f"{name}_bias"][:, None, None], -np.inf if name == "out" else 0)

    def add_doubled(fine, coarse):
        return fine + np.array([cv2.resize(channel, None, fx=2, fy=2) for channel in coarse])

    image = np.random.default_rng(0).standard_normal((6, 16, 24), np.float32)
    assert Network(unet.WEIGHTS)(image) == pytest.approx(forward(image, layer, add_doubled), abs=1e-3)


@pytest.mark.parametrize("shape", [(1, 1), (3, 50), (37, 41)])
@pytest.mark.parametrize("mm_per_px", [0.3, 1.5, 4])
@pytest.mark.parametrize("slant", [0, 1.2])
def test_an_unchanged_patch_of_any_size_is_table(shape, mm_per_px, slant):
    bare = np.full((*shape, 3), (-0.4, 0.1, 0.2), np.float32)
    answer = segment(bare, bare, mm_per_px, slant)
    assert answer.shares[PixelClass.TABLE].shape == answer.middles.shape == shape
    assert answer.shares[PixelClass.TABLE].min() > 0.8
    assert answer.middles.max() < 0.1


def test_wads_foil_and_folds_are_told_apart_with_no_colour_given():
    image = picture(PINE)
    sorts = np.zeros(image.shape[:2], int)
    for patch in Scene(table(PINE), image).patches:
        sorts[patch.box.slices][patch.changed > 0] = np.argmax(patch.guess.shares, axis=0)[patch.changed > 0]
    right = []
    for figure in there(PINE):
        near = sorts[Box(*map(round, figure["centre_px"]), 1, 1).grown(6).slices]
        wanted = (
            PixelClass.FOLD
            if figure["kind"] != "frog"
            else PixelClass.FOIL
            if figure["army"] == "yellow"
            else PixelClass.WAD
        )
        right.append(np.bincount(near[near > 0], minlength=1).argmax() == wanted)
    assert np.mean(right) >= 0.9


@pytest.mark.parametrize(("turns", "down"), [(1, (1, 0)), (2, (0, -1)), (3, (-1, 0))])
def test_a_low_picture_that_is_turned_is_read_upright(turns, down):
    bare = np.full((48, 48, 3), (-0.4, 0.1, 0.2), np.float32)
    seen = cv2.circle(bare.copy(), (20, 22), 8, (-0.7, 0.6, 0.3), -1)
    upright, turned = (
        segment(seen, bare, unet.MM_PER_PX, 1.2),
        segment(np.rot90(seen, turns), bare, unet.MM_PER_PX, 1.2, down),
    )
    assert turned.middles == pytest.approx(np.rot90(upright.middles, turns), abs=1e-4)
    assert upright.drops[22, 20, 1] > 3
    assert turned.drops == pytest.approx(np.rot90(upright.drops[..., 1:], turns) * down, abs=1e-3)
