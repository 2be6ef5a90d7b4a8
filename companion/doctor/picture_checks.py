"""The doctor's checks of one picture: light, flicker, colour, glare, markers, detail, and room to deploy."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from calibration.arrays import Floats, size_of
from calibration.errors import CalibrationError
from calibration.fitting import view
from calibration.fitting.aim import COARSEST_MM_PER_PX, DARKEST, check_aim, mm_per_px, warnings_about
from calibration.fitting.fit import BORDERS, FEWEST_CORNERS, TRIMMED, fit_table, printed_twice
from calibration.markers.detect import find_copies, has_border
from calibration.markers.layout import CORNER_IDS, SHEET_IDS
from calibration.picture_faults import FLICKER, NO_COLOUR, flickers, lacks_colour
from calibration.table import Table
from companion.rules import Player, Setup, options
from companion.rules.setups import fitting_deploy
from companion.vision import Picture

Status = Literal["ok", "warning", "problem", "skipped"]

DIM = 100  # The grey level of the table's palest parts, which in good light is above 150.
BURNT = 250  # A pixel this bright in two channels has lost its colour.
GLARE_SHARE = 0.02  # Of the table. White figures and foil come to less.
MARKER_PAPER = 2.2  # A marker's paper, which is meant to be white, is at most this many times its width.
ADULT_FINGER_MM = 85


@dataclass(frozen=True)
class Finding:
    """The result of one check. A problem stops a game by camera, and a warning makes it worse."""

    check: str
    status: Status
    detail: str
    cure: str = ""

    @classmethod
    def of_error(cls, check: str, error: Exception | str, status: Status = "problem") -> "Finding":
        """From one of the app's lines, which give the cause and then the cure."""
        cause, stop, cure = str(error).partition(". ")
        return cls(check, status, cause + stop.strip(), cure)


def check_view(image: Picture, table: Table | None, frames: Sequence[Picture] = ()) -> Iterator[Finding]:
    """With no table, it fits one if enough markers show.

    `frames` are more pictures of the same view, in which flicker shows.
    """
    aim = check_aim(image)
    corners_px = [aim.markers_px[marker] for marker in CORNER_IDS if marker in aim.markers_px]
    misfit, changes = None, list[str]()
    try:
        if table:
            table, changes = view.check_view(table, image)
            table = table.for_size(size_of(image))
        elif aim.can_fit:
            table = fit_table(image)
    except CalibrationError as error:
        table, misfit = None, error

    area_px = table.to_px(table.field_mm) if table else np.concatenate(corners_px) if len(corners_px) > 2 else None
    yield from _light(image, area_px, aim.markers_px)
    if FLICKER in changes or flickers(frames or [image]):
        yield Finding.of_error("flicker", FLICKER, "warning")
    if lacks_colour(image):
        yield Finding.of_error("colour", NO_COLOUR)
    twice = printed_twice(find_copies(image))
    yield Finding.of_error("markers", twice) if twice else _markers(len(corners_px), table)
    if misfit:
        yield Finding.of_error("table", misfit)
    lines = [*changes, *warnings_about(table)] if table else []
    if not all(has_border(image, marker, aim.markers_px[marker]) for marker in aim.markers_px.keys() & CORNER_IDS):
        lines.append(TRIMMED)
    for line in dict.fromkeys(lines):
        if line not in (FLICKER, NO_COLOUR) and not line.startswith("One pixel"):  # Those have checks of their own.
            yield Finding.of_error("table", line, "warning")

    if table:
        yield _detail(mm_per_px(table))
        yield _room(_in_view(table))
    else:
        yield Finding("detail", "skipped", "Needs all four corner markers.")
        yield Finding("room", "skipped", "Needs all four corner markers.")


def _light(image: Picture, area_px: Floats | None, markers_px: dict[int, Floats]) -> Iterator[Finding]:
    inside = np.ones(image.shape[:2], np.uint8)
    if area_px is not None:
        cv2.fillConvexPoly(inside := np.zeros_like(inside), cv2.convexHull(area_px.astype(np.int32)), (1,))
    palest = float(np.percentile(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)[inside > 0], 99)) if inside.any() else 0
    if palest < DARKEST:
        yield Finding("light", "problem", "The picture is nearly black.", "Uncover the lens, and turn on a light.")
    elif palest < DIM:
        yield Finding("light", "warning", "It is dim, so colours are hard to tell apart.", "Add a lamp.")
    else:
        yield Finding("light", "ok", "Bright enough.")

    for corners in markers_px.values():
        paper = corners.mean(axis=0) + (corners - corners.mean(axis=0)) * MARKER_PAPER
        cv2.fillConvexPoly(inside, paper.astype(np.int32), (0,))
    if sheet := [markers_px[marker] for marker in SHEET_IDS if marker in markers_px]:
        cv2.fillConvexPoly(inside, cv2.convexHull(np.concatenate(sheet).astype(np.int32)), (0,))
    burnt = (image[inside > 0] >= BURNT).sum(axis=1) >= 2
    share = float(burnt.mean()) if burnt.size else 0.0
    if share > GLARE_SHARE:
        cure = "Move the lamp to one side, bounce it off a wall, or spread a plain cloth."
        yield Finding("glare", "warning", f"Glare hides {share:.0%} of the table.", cure)
    else:
        yield Finding("glare", "ok", "None that hides a figure.")


def _markers(seen: int, table: Table | None) -> Finding:
    if seen == len(CORNER_IDS):
        return Finding("markers", "ok", "All 4 corner markers are in view.")
    if table and table.method != "markers":
        return Finding("markers", "ok", "This table was fitted without them.")
    if not seen:
        cure = f"Print them with `companion print`, and lay one near each corner of the play area, {BORDERS}."
        return Finding("markers", "problem", "No corner marker is in view.", cure)
    status: Status = "warning" if seen >= FEWEST_CORNERS else "problem"
    cure = f"Bring the rest into view, {BORDERS}."
    return Finding("markers", status, f"Only {seen} of the 4 corner markers can be seen.", cure)


def _detail(pixel_mm: float) -> Finding:
    text = f"One pixel covers {pixel_mm:.1f} mm"
    if pixel_mm <= COARSEST_MM_PER_PX:
        return Finding("detail", "ok", f"{text}.")
    cure = "Bring the camera closer, or use a sharper one."
    return Finding("detail", "warning", f"{text}, so frogs may be missed.", cure)


def _in_view(table: Table) -> Floats:
    """The part of the field that the picture takes in."""
    width, height = table.size_px
    view_mm = table.to_mm([(0, 0), (width, 0), (width, height), (0, height)])
    field, shown = (cv2.convexHull(outline.astype(np.float32)) for outline in (table.field_mm, view_mm))
    _, shared = cv2.intersectConvexConvex(field, shown)
    return np.zeros((3, 2)) if shared is None else np.asarray(shared[:, 0], np.float64)


def _room(field_mm: Floats) -> Finding:
    players = (Player("one", ADULT_FINGER_MM), Player("other", ADULT_FINGER_MM))
    setup = Setup("indignity", players, (), field=tuple((x, y) for x, y in field_mm.tolist()))
    fingers, usual = fitting_deploy(setup), options.number(setup, "deploy")
    sides_cm = sorted(round(side / 10) for side in cv2.minAreaRect(field_mm.astype(np.float32))[1])
    size = f"The field is about {sides_cm[1]} × {sides_cm[0]} cm"
    if fingers >= usual:
        return Finding("room", "ok", f"{size}: room to deploy {usual:g} adult fingers from the centre.")
    cure = f"Raise the camera and spread the markers, or start {fingers:g} fingers out, as the app will offer."
    return Finding("room", "warning", f"{size}: too small to deploy {usual:g} adult fingers from the centre.", cure)
