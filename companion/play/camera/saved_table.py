"""The table that the app was last shown, and knowing it again."""

from pathlib import Path

import numpy as np

from calibration.arrays import size_of
from calibration.errors import CalibrationError
from calibration.fitting.fit import FEWEST_CORNERS
from calibration.fitting.view import IN_PLACE_PX
from calibration.markers.detect import find_markers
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
