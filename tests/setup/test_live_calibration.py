"""What set-up makes of live pictures, without the screen."""

from dataclasses import replace

import numpy as np
import pytest

from companion.setup.camera.live_calibration import BareWatcher, TableFitter
from companion.setup.camera.saved_table import laid_out_again
from companion.vision import Frame
from tests.calibration.helpers import BOX, KITCHEN, error_on, fitted, picture, render

OAK = "1-oak-daylight"


def shown(looker, *names):
    """What it makes of each picture, after three seconds of it."""
    times = iter(np.arange(0, 99, 0.75))
    return [[looker.look(Frame(render(OAK, name), next(times))) for _ in range(5)][-1] for name in names]


def test_the_bare_table_is_taken_once_the_sheet_has_gone():
    with_sheet, bare = shown(BareWatcher(replace(fitted(OAK), empty=None)), "sheet.jpg", "empty.jpg")
    assert with_sheet.table is None and bare.table.empty is render(OAK, "empty.jpg")


def test_a_picture_in_which_nothing_has_moved_is_taken_only_when_asked_for():
    watcher = BareWatcher(replace(fitted(OAK), empty=None))
    assert shown(watcher, "empty.jpg")[0].table is None
    watcher.snap = True
    assert watcher.look(Frame(render(OAK, "empty.jpg"), 4)).table.empty is not None


def test_a_bare_table_with_figures_on_it_is_noticed_and_not_kept():
    watcher = BareWatcher(fitted(OAK))
    watcher.snap = True
    clearing = watcher.look(Frame(render(OAK, "scene-1.jpg"), 0))
    assert clearing.figures >= 12 and clearing.table.empty is None


def test_markers_dropped_anew_keep_the_size_at_which_they_were_printed():
    known = fitted(OAK)
    shrunk = replace(known, marker_corners_mm={marker: 0.94 * mm for marker, mm in known.marker_corners_mm.items()})
    scene = KITCHEN.without_sheet(corner_scales=(0.94,) * 4)
    table = laid_out_again(shrunk, picture(BOX, scene))
    assert error_on(table, BOX, scene) < 3
    assert (table.print_scale, table.flaws) == (1, ())


@pytest.mark.parametrize("mid_game", [False, True])
def test_the_centre_is_found_from_dropped_corners_but_never_in_mid_game(mid_game):
    fitter = TableFitter(None, fitted(OAK), True, None, mid_game)
    fitter.good_enough = True
    progress = [fitter.look(Frame(picture(BOX, KITCHEN.without_sheet()), t)) for t in (0, 1)][-1]
    assert (progress.fit is None, progress.needs_sheet) == (mid_game, mid_game)
