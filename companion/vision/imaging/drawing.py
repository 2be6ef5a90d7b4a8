"""What was seen, drawn over the picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.vision.detection.shapes.classifier import FROG
from companion.vision.imaging.colours import colour_rgb
from companion.vision.imaging.masks import Mask, Picture
from companion.vision.types import Army, Detection

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def drawn(image: Picture, figures: Sequence[Detection], armies: Sequence[Army], cover: Mask) -> Picture:
    """Each figure outlined, with a dot or a label in its army's colour, and whatever is no figure hatched."""
    out = image.copy()
    unit = max(1.0, max(image.shape[:2]) / 1500)
    line = round(unit)
    rows, columns = np.nonzero(cover)
    stripe = (rows + columns) // (4 * line) % 2
    out[rows, columns] = out[rows, columns] // 2 + (stripe * 127).astype(np.uint8)[:, None]
    colours = {army.name: colour_rgb(army.colour)[::-1] for army in armies}
    for figure in figures:
        outline = [np.round(figure.outline_px).astype(np.int32)]
        cv2.polylines(out, outline, True, BLACK, 3 * line, cv2.LINE_AA)
        cv2.polylines(out, outline, True, WHITE, line, cv2.LINE_AA)
        centre = round(figure.centre_px[0]), round(figure.centre_px[1])
        cv2.circle(out, centre, 4 * line, WHITE, cv2.FILLED, cv2.LINE_AA)
        cv2.circle(out, centre, 3 * line, colours[figure.army], cv2.FILLED, cv2.LINE_AA)
    for figure in figures:
        if figure.kind != FROG:  # Labels would hide a heap of frogs.
            _label(out, figure, colours[figure.army], unit)
    return out


def _label(out: Picture, figure: Detection, colour: tuple[int, ...], unit: float) -> None:
    text, size = figure.kind.replace("_", " "), 0.42 * unit
    (width, height), below = cv2.getTextSize(text, _FONT, size, round(unit))
    x = int(np.clip(figure.centre_px[0] - width / 2, 2, max(out.shape[1] - width - 2, 2)))
    y = int(max(min(y for _, y in figure.outline_px) - below - 3, height + 3))
    cv2.rectangle(out, (x - 3, y - height - 3), (x + width + 3, y + below), colour, cv2.FILLED)
    ink = BLACK if np.dot(colour, (0.11, 0.59, 0.3)) > 140 else WHITE
    cv2.putText(out, text, (x, y), _FONT, size, ink, round(unit), cv2.LINE_AA)
