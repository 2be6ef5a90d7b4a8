"""A rough table from the corner markers in one picture: good enough to tell a frog from a crab, not to referee."""

from calibration.arrays import size_of
from calibration.fitting.field import all_four, field_around
from calibration.fitting.rough import rough_camera
from calibration.markers.detect import find_markers
from calibration.markers.layout import CORNER_IDS
from calibration.table import Table
from companion.vision.imaging.masks import Picture

ROUGH_ERROR_MM = 30.0


def approximate_table(image: Picture) -> Table | None:
    """None unless three corner markers show."""
    markers = find_markers(image, CORNER_IDS)
    if len(markers) < 3:
        return None
    camera = rough_camera(size_of(image), markers)
    corners_mm = {marker: camera.to_mm(corners) for marker, corners in markers.items()}
    return Table(camera, ROUGH_ERROR_MM, field_around(all_four(list(corners_mm.values()))), corners_mm)
