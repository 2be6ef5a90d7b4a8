"""One page of the PDF, drawn on in millimetres from its middle, so that A4 and Letter carry the same print."""

import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

import cv2
import numpy as np
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from calibration.markers.layout import MARKER_CELLS
from companion.kit.art.picture import Picture, box, dashes
from companion.kit.art.shapes import INK, RED, WHITE, Point, Shape, oval, placed, shade
from companion.kit.pdf.fonts import draw_outlines, runs, text_width, wrap
from companion.primitives import Rgb

# What every printer can reach on both papers: 10 mm in from A4's sides, and half an inch from Letter's ends.
LEFT, RIGHT, BOTTOM, TOP = -95.0, 95.0, -127.0, 127.0
WIDTH = RIGHT - LEFT
FAINT: Rgb = shade(INK, 0.4)
LEADING = 1.28  # From one line of type to the next, in type sizes.
CUT_LINE_MM = 0.2

Align = Literal["left", "centre", "right"]
_SHIFT = {"left": 0.0, "centre": 0.5, "right": 1.0}


class Sheet:
    """Wraps a ReportLab canvas that is already scaled to millimetres. Type sizes are millimetres too."""

    def __init__(self, canvas: Any) -> None:
        self._canvas = canvas
        canvas.setLineJoin(1)
        canvas.setLineCap(1)

    @contextmanager
    def at(self, x: float, y: float, turn_deg: float = 0) -> Iterator[None]:
        """Draw about another origin."""
        self._canvas.saveState()
        self._canvas.translate(x, y)
        self._canvas.rotate(turn_deg)
        yield
        self._canvas.restoreState()

    def draw(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            path = self._canvas.beginPath()
            path.moveTo(*shape.points[0])
            for point in shape.points[1:]:
                path.lineTo(*point)
            if shape.fill:
                path.close()
                self._canvas.setFillColorRGB(*(value / 255 for value in shape.fill))
            if shape.stroke:
                self._canvas.setStrokeColorRGB(*(value / 255 for value in shape.stroke))
                self._canvas.setLineWidth(shape.width)
            self._canvas.drawPath(path, stroke=bool(shape.stroke), fill=bool(shape.fill))

    def rule(self, start: Point, end: Point, width: float = CUT_LINE_MM, colour: Rgb = INK) -> None:
        self.draw([Shape((start, end), None, colour, width)])

    def cut_out(self, x: float, y: float, width: float, height: float) -> None:
        """A rectangle to cut along. In the kit, solid lines are cut and dashes are folded."""
        self.draw([box(x, y, width, height, None, FAINT, CUT_LINE_MM)])

    def fold_line(self, start: Point, end: Point) -> None:
        self.draw(dashes(start, end, 1.5, CUT_LINE_MM, FAINT))

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        align: Align = "left",
        *,
        bold: bool = False,
        colour: Rgb = INK,
        within: float = WIDTH,
    ) -> None:
        """One line, set smaller if it would be wider than `within`."""
        size *= within / max(within, text_width(text, size, bold))
        x -= _SHIFT[align] * text_width(text, size, bold)
        self._canvas.setFillColorRGB(*(value / 255 for value in colour))
        for run in runs(text, bold):
            if run.glyphs:
                draw_outlines(self._canvas, run, x, y, size)
            else:
                self._canvas.setFont(run.font, size)
                self._canvas.drawString(x, y, run.text)
            x += run.width * size

    def paragraph(
        self,
        text: str,
        x: float,
        top: float,
        size: float,
        width: float,
        align: Align = "left",
        *,
        bold: bool = False,
        colour: Rgb = INK,
    ) -> float:
        """Draw wrapped text down from `top`. Gives the y at which the next paragraph may start."""
        for line in wrap(text, size, width, bold):
            self.text(line, x, top - size, size, align, bold=bold, colour=colour, within=width)
            top -= size * LEADING
        return top

    def fitted(self, text: str, x: float, y: float, size: float, room: Point, *, bold: bool = False) -> None:
        """Text of any length, centred on (x, y), as large as the room's width and height allow."""
        size *= room[0] / max([room[0], *(text_width(word, size, bold) for word in text.split())])
        while len(lines := wrap(text, size, room[0], bold)) * size * LEADING > room[1]:
            size *= 0.95
        self.paragraph(text, x, y + (len(lines) * LEADING - 0.1) * size / 2, size, room[0], "centre", bold=bold)

    def heading(self, title: str, line: str) -> float:
        """Draw the page's title and a line under it. Gives the y at which its body may start."""
        self.text(title, LEFT, TOP - 7.5, 8.5, bold=True)
        self.rule((LEFT + 0.4, TOP - 11), (RIGHT - 0.4, TOP - 11), 0.7, RED)
        return self.paragraph(line, LEFT, TOP - 12.5, 3.5, WIDTH) - 2

    def step_number(self, number: int, x: float, y: float, radius: float) -> None:
        """A number in a red disc, centred on (x, y)."""
        self.draw([oval(x, y, radius, radius, RED, None)])
        self.text(str(number), x, y - radius * 0.45, radius * 1.25, "centre", bold=True, colour=WHITE)

    def picture(self, picture: Picture, x: float, y: float, scale: float) -> None:
        """Draw a picture with its bottom left corner at (x, y)."""
        self.draw(placed(picture.shapes, x, y, scale))
        for label in picture.labels:
            at_x, at_y = x + label.x * scale, y + label.y * scale
            self.text(label.text, at_x, at_y, label.size * scale, "centre", bold=label.bold, colour=label.colour)

    def photo(self, jpeg: bytes, x: float, y: float, width: float, height: float) -> None:
        """Draw a whole photo, as large as fits in the middle of a box whose bottom left corner is (x, y)."""
        self._canvas.drawImage(ImageReader(io.BytesIO(jpeg)), x, y, width, height, preserveAspectRatio=True)

    def marker(self, dictionary: str, marker_id: int, centre: Point, side_mm: float) -> None:
        """Draw an ArUco marker. Its black cells are one path, so that no seam shows between them."""
        codes = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, dictionary))
        cell = side_mm / MARKER_CELLS
        path = self._canvas.beginPath()
        for row, column in np.argwhere(codes.generateImageMarker(marker_id, MARKER_CELLS) == 0).tolist():
            path.rect(centre[0] - side_mm / 2 + column * cell, centre[1] + side_mm / 2 - (row + 1) * cell, cell, cell)
        self._canvas.setFillGray(0)
        self._canvas.drawPath(path, stroke=False, fill=True, fillMode=1)


Page = Callable[[Sheet], None]


def one_page(title: str, size_mm: tuple[float, float], page: Page) -> bytes:
    """A PDF of a single page."""
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(size_mm[0] * mm, size_mm[1] * mm), invariant=True, lang="en")
    canvas.setTitle(title)
    canvas.setAuthor("Indignity Companion")
    canvas.translate(size_mm[0] / 2 * mm, size_mm[1] / 2 * mm)
    canvas.scale(mm, mm)
    page(Sheet(canvas))
    canvas.save()
    return file.getvalue()
