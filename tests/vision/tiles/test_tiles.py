"""The tile reader, on pictures made from the printed kit."""

import cv2
import numpy as np
import pytest

from companion.errors import CompanionError
from companion.vision.tiles.board import FACINGS, read_board
from companion.vision.types import SeenTile
from tests.kit.helpers import SKIN, board_from_above, board_picture, photograph, printed, rasterise, scattered

DANCE = (
    SeenTile(0, "a1", "north"),
    SeenTile(5, "b2", "east"),
    SeenTile(99, "b3", "south"),
    SeenTile(7, "c4", "west"),
    SeenTile(None, "c1", "east"),
)


def assert_read(picture, tiles, columns=3, rows=4):
    seen = read_board(picture, columns, rows)
    assert (set(seen.tiles), seen.hidden, seen.crooked) == (set(tiles), set(), set())


@pytest.mark.parametrize(
    "camera",
    [
        {"slant_deg": 0, "turn_deg": 0},
        {"slant_deg": 50, "turn_deg": 185, "blur_px": 1.2, "noise": 6},
        {"slant_deg": 45, "turn_deg": 80, "mm_per_px": 0.9, "blur_px": 1.0, "noise": 5},
        {"slant_deg": 30, "turn_deg": 300, "mm_per_px": 1.2, "blur_px": 0.9, "noise": 5},
    ],
    ids=["overhead", "low-and-from-the-north", "whole-table-view", "far-away"],
)
@pytest.mark.parametrize("count", [6, 10])
def test_square_facing_and_face_are_read(camera, count):
    tiles = scattered(count, seed=camera["turn_deg"] + count)
    assert_read(board_picture(tiles, **camera), tiles)


def test_face_down_tiles_give_square_and_facing_only():
    tiles = {SeenTile(None, f"b{row}", facing) for row, facing in enumerate(FACINGS, 1)}
    assert_read(board_picture(tiles), tiles)


def test_an_empty_board_is_not_a_missing_board():
    assert_read(board_picture([]), [])
    assert read_board(np.full((480, 640, 3), 128, np.uint8), 3, 4) is None


def test_the_tables_own_markers_are_not_a_board():
    assert read_board(rasterise(printed(only=["markers"]), 2), 3, 4) is None


def test_one_empty_square_in_a_corner_locates_the_whole_board():
    tiles = {tile for tile in scattered(12, seed=3) if tile.square != "a1"}
    assert_read(board_picture(tiles, slant_deg=40), tiles)


def test_squares_under_a_hand_are_hidden_and_not_empty():
    seen = read_board(board_picture(DANCE, hand_over=["b2", "a3"]), 3, 4)
    assert seen.hidden == {"b2", "a3"}
    assert set(seen.tiles) == {tile for tile in DANCE if tile.square != "b2"}


def test_squares_out_of_the_picture_are_hidden():
    picture = board_picture(DANCE, slant_deg=0, turn_deg=0)
    seen = read_board(picture[:460], 3, 4)
    assert seen.hidden == {"a1", "b1", "c1"}
    assert {tile.square for tile in seen.tiles} == {"b2", "b3", "c4"}


@pytest.mark.parametrize("nudge", [(0, 0, 40), (-24, 0, 0)], ids=["askew", "half-off"])
def test_a_badly_laid_tile_is_pointed_out(nudge):
    seen = read_board(board_picture(DANCE, nudged={"b2": nudge}), 3, 4)
    assert seen.crooked == {"b2"}
    assert set(seen.tiles) == set(DANCE)


def test_ordinary_sloppiness_is_not():
    assert_read(board_picture(DANCE, nudged={"b2": (-10, -8, 20)}), DANCE)


def test_a_marker_is_read_with_its_edge_under_the_next_tile():
    tiles = [SeenTile(8, "a2", "north"), SeenTile(2, "b2", "north")]
    assert_read(board_picture(tiles, nudged={"a2": (4, 0, 0), "b2": (-6, 0, 0)}), tiles)


@pytest.mark.parametrize("seed", range(6))
def test_fingers_across_the_tiles_never_make_a_wrong_one(seed):
    tiles = scattered(8, seed)
    top = board_from_above(tiles, seed=seed)
    chance = np.random.default_rng(seed)
    for start in chance.integers((210, 210), (750, 930), (7, 2)):
        skin = (SKIN, (40, 55, 85))[seed % 2]
        cv2.line(top, start.tolist(), (start + chance.integers(-120, 120, 2)).tolist(), skin, 45)
    seen = read_board(photograph(top, seed=seed), 3, 4)
    assert seen.hidden
    assert set(seen.tiles) == {tile for tile in tiles if tile.square not in seen.hidden}


def test_a_spare_tile_beside_the_board_is_ignored():
    assert_read(board_picture([*DANCE, SeenTile(3, "d2", "north")]), DANCE)


def test_two_copies_of_one_dancer_are_both_read():
    twins = [SeenTile(2, "a1", "north"), SeenTile(2, "c3", "west")]
    assert_read(board_picture(twins), twins)


def test_a_larger_board_taped_from_four_sheets():
    tiles = scattered(14, seed=1, columns=6, rows=6)
    assert_read(board_picture(tiles, 6, 6, mm_per_px=0.7), tiles, 6, 6)


def test_a_black_and_white_print_is_read():
    grey = cv2.cvtColor(cv2.cvtColor(board_from_above(DANCE), cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    assert_read(photograph(grey), DANCE)


def test_a_kit_shrunk_by_the_printer_is_read():
    assert_read(photograph(cv2.resize(board_from_above(DANCE), None, fx=0.88, fy=0.88)), DANCE)


@pytest.mark.parametrize("blur_px", [1.8, 2.4, 3.0])
def test_a_picture_too_soft_to_read_hides_tiles_and_invents_none(blur_px):
    seen = read_board(board_picture(DANCE, mm_per_px=0.9, blur_px=blur_px, noise=6), 3, 4)
    if blur_px < 2:
        assert seen is not None
    if seen:
        assert set(seen.tiles) <= set(DANCE)
        assert all(tile in seen.tiles or tile.square in seen.hidden for tile in DANCE)


def test_the_boards_corners_are_given():
    seen = read_board(board_from_above([]), 3, 4)
    assert np.allclose(seen.corners_px, [(210, 210), (750, 210), (750, 930), (210, 930)], atol=2)


def test_a_board_too_large_to_print_is_refused():
    with pytest.raises(CompanionError, match="up to 9x9"):
        read_board(board_picture([]), 10, 4)


def test_a_mirrored_camera_reads_the_same_board():
    picture = board_picture(DANCE)
    assert_read(cv2.flip(picture, 1), DANCE)
    (x, y), (mirrored_x, mirrored_y) = (
        read_board(each, 3, 4).corners_px[0] for each in (picture, cv2.flip(picture, 1))
    )
    assert (mirrored_x, mirrored_y) == pytest.approx((picture.shape[1] - 1 - x, y))
