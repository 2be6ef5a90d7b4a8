"""Clips as phones and camcorders write them. FFmpeg made each of fixtures/clips from papers.png there."""

import random
from contextlib import suppress

import numpy as np
import pytest

from companion.errors import CompanionError
from companion.vision.sources.source import still


@pytest.mark.parametrize(
    ("name", "is_hdr"), [("hdr10.mp4", True), ("hlg.mp4", True), ("narrow-pixels.mp4", False), ("vp9.webm", False)]
)
def test_a_clip_shows_what_was_filmed_and_hdr_is_named(fixtures, name, is_hdr):
    said = []
    filmed, read = still(str(fixtures / "clips/papers.png")), still(str(fixtures / "clips" / name), said.append)
    assert read.shape == filmed.shape
    assert np.abs(read.astype(int) - filmed)[16::32, 16::32].max() <= 14
    assert ["turn HDR video off" in line for line in said] == [True] * is_hdr


@pytest.mark.parametrize("name", ["bt601.mp4", "bt709.mp4", "bt709-full-range.mp4", "untagged.mp4"])
def test_hues_are_kept_whichever_matrix_a_clip_names(fixtures, name):
    filmed, read = (still(str(fixtures / "clips" / each))[16::32, 16::32] for each in ("papers.png", name))
    assert np.abs(read.astype(int) - filmed).max() <= 5


def test_a_codec_that_cannot_be_played_is_named_with_the_cure(fixtures, capfd):
    with pytest.raises(CompanionError, match=r"is AV1 video .* H\.264"):
        still(str(fixtures / "clips/av1.mp4"))
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("name", ["hdr10.mp4", "narrow-pixels.mp4", "vp9.webm"])
def test_a_damaged_clip_gives_a_picture_or_one_line(fixtures, tmp_path, name):
    whole, chance, read = (fixtures / "clips" / name).read_bytes(), random.Random(0), 0
    for _ in range(25):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        (tmp_path / name).write_bytes(data)
        with suppress(CompanionError):
            read += still(str(tmp_path / name)).ndim == 3
    assert read > 5
