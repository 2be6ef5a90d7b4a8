"""The table that the app was last shown, and knowing it again."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from calibration.arrays import signed_area, size_of
from calibration.errors import CalibrationError
from calibration.fitting.fit import FEWEST_CORNERS, fit_table
from calibration.fitting.view import IN_PLACE_PX
from calibration.markers.detect import find_markers
from calibration.markers.layout import CORNER_MARKER_MM
from calibration.table import VERSION, Table
from companion.userdata.home import home
from companion.userdata.versioned import read_unless_newer
from companion.vision import Anchor, BumpTracker, Picture, small


def table_path() -> Path:
    return home() / "table.json"


def load_table() -> Table | None:
    """The remembered table, if there is one. Raises CalibrationError if its file cannot be used."""
    return Table.load(table_path()) if table_path().exists() else None


def save_table(table: Table) -> None:
    """Remember a table. A newer release's file is left as it is."""
    read_unless_newer(table_path(), VERSION)
    table.save(table_path())


def laid_out_again(known: Table, image: Picture) -> Table:
    """A new fit from the same four corner markers, dropped anew. Their printed size is known from before."""
    sides_mm = [math.sqrt(abs(signed_area(corners))) for corners in known.marker_corners_mm.values()]
    return replace(fit_table(image, usual=float(np.mean(sides_mm)) / CORNER_MARKER_MM), print_scale=known.print_scale)


def recognise(table: Table, image: Picture) -> Table | None:
    """The table as this picture shows it, even with figures on it and after a bump. None if it is another table."""
    bumps, picture = BumpTracker(table), small(image)
    try:
        bumps.resize(size_of(image))
    except CalibrationError:
        return None
    if bumps.check(image, picture):
        return None
    table = bumps.table
    if not table.marker_corners_mm:
        return table if table.empty is not None and Anchor(small(table.empty)).search(picture) else None
    found = find_markers(image, table.marker_corners_mm)
    misses_px = [np.abs(table.to_px(table.marker_corners_mm[each]) - found[each]).max() for each in found]
    return table if sum(miss < IN_PLACE_PX for miss in misses_px) >= max(FEWEST_CORNERS, len(found) - 1) else None
