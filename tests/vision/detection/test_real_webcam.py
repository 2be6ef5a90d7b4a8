"""Near-black toys under a real webcam: chess pieces, with the kit's markers pasted round the board."""

import math

import cv2
import numpy as np
import pytest

from calibration.fitting.fit import fit_table
from calibration.markers.layout import CORNER_IDS, CORNER_MARKER_MM
from companion.vision.detection.finder import Finder
from companion.vision.detection.teaching import Mark
from companion.vision.types import Army

pytestmark = pytest.mark.slow

PX_PER_MM = 0.92  # If a square of the board is 50 mm.
BORDER_PX = 140
FRAME = 20  # The exposure has settled, and no hand is in yet.
# Model-labelled: the middles of the dark pieces in that frame.
DARK_PX = [(x, y) for x in (160, 207) for y in (30, 74, 121, 170, 212, 260, 306, 352)]
PALE = Army("pale", "beige")
SHEET = {10: (-75, 105), 11: (75, 105), 12: (75, -105), 13: (-75, -105)}


def paste(image, marker, centre_px, side_mm, white):
    side, margin = round(side_mm * PX_PER_MM), round(side_mm * 0.15)
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    square = cv2.resize(dictionary.generateImageMarker(marker, 600), (side, side), interpolation=cv2.INTER_AREA)
    square = np.pad(square, margin, constant_values=255)[..., None] / 255 * white * 0.9 + white * 0.1
    x, y = (round(along - len(square) / 2) for along in centre_px)
    image[y : y + len(square), x : x + len(square)] = square


def frame_of(path):
    video = cv2.VideoCapture(str(path))
    image = [video.read()[1] for _ in range(FRAME + 1)][-1]
    white = np.percentile(image[40:340, 240:400].reshape(-1, 3), 85, axis=0)  # The pale squares, in this exposure.
    image = cv2.copyMakeBorder(image, *[BORDER_PX] * 4, cv2.BORDER_CONSTANT, value=(40, 70, 100))
    for marker, corner in zip(CORNER_IDS, [(150, 70), (770, 70), (770, 690), (150, 690)], strict=True):
        paste(image, marker, corner, CORNER_MARKER_MM, white)
    return image, white


@pytest.fixture(scope="module")
def chess(shared):
    (empty, white), (board, _) = (
        frame_of(shared / "photos" / f"chess_{name}.avi") for name in ("empty_board", "scholars_mate")
    )
    sheet = empty.copy()
    for marker, (x, y) in SHEET.items():
        paste(sheet, marker, (460 + x * PX_PER_MM, 380 - y * PX_PER_MM), 40, white)
    return fit_table(sheet, empty), board


def dark_pieces_among(figures):
    found = [np.subtract(figure.centre_px, BORDER_PX) for figure in figures if figure.army == "black"]
    return sum(any(math.dist(at, place) < 20 for at in found) for place in DARK_PX), len(found)


@pytest.mark.parametrize(("roster", "baseline"), [((), 15), (("figure",) * 16, 13)])
def test_the_word_black_finds_near_black_pieces(chess, roster, baseline):
    """Shadows on the floor and between the pale pieces are as black, and take some of a roster's places."""
    table, board = chess
    right, reported = dark_pieces_among(Finder([Army("black", "black", roster=roster), PALE], table).find(board))
    assert right >= baseline and reported - right <= 4


def test_once_confirmed_they_are_found(chess):
    table, board = chess
    finder = Finder([Army("black", "black", roster=("figure",) * 16), PALE], table)
    assert finder.learn(board, [Mark("black", "figure", (x + BORDER_PX, y + BORDER_PX)) for x, y in DARK_PX]) == []
    right, reported = dark_pieces_among(finder.find(board))
    assert right >= 15 and reported == 16
