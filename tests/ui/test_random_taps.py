"""A toddler gets hold of the tablet."""

import os
import random

import pytest

from companion.rules.options import TITLES
from companion.ui.play.screen import PlayScreen
from companion.ui.widgets.buttons import Tappable
from tests.ui.games import BRAWL, DANCE, MELEE, ODD_NAMES, begin, fresh, written
from tests.ui.helpers import LANDSCAPE, PORTRAIT, Window

TAPS = 5000
TAPS_A_GAME = 250
KEYS = ("escape", "enter", "tab", "spacebar", "n", "e", "r", "l", "left", "up", "3")


def setups():
    return [
        None,
        written(MELEE),
        written(MELEE, "dice on", "throws on"),
        written(MELEE, "turns figure", "throws on"),
        written(BRAWL, "damage locations", "assignment alternate"),
        written(DANCE),
        fresh("dizzy", ODD_NAMES, placed=False),
        fresh("skirmish", ODD_NAMES, placed=False),
        fresh("dizzy-indignity", positions="off"),
        fresh("skirmish", positions="off", damage="two"),
    ]


@pytest.fixture
def playpen(tmp_path, monkeypatch):
    """Keeps the taps away from this computer's files, browser, cameras and serial ports."""
    (folder := tmp_path / "documents").mkdir()
    monkeypatch.setattr("companion.ui.widgets.files.documents", lambda: folder)
    monkeypatch.setattr("companion.ui.widgets.files.FileChooser._finish", lambda chooser, _: chooser.close())
    monkeypatch.setattr("webbrowser.open", lambda _: True)
    monkeypatch.setattr("companion.devices.devices.Devices.free_ports", lambda _: [])
    monkeypatch.setattr("companion.play.camera.service.CameraService._run", lambda _: None)
    monkeypatch.setattr("companion.ui.setup.camera.cameras.cameras", list)


def poke(ui, rng):
    """One tap: on a button, on a figure, or anywhere at all."""
    tables = [view for view in ui.widgets() if getattr(view, "scene", None) and view.scene.spots]
    buttons = [each for each in ui.widgets(Tappable) if not each.disabled and Window.height > each.center_y > 0]
    anywhere, dice = (rng.uniform(0, Window.width), rng.uniform(0, Window.height)), rng.random()
    if dice < 0.35 and tables:
        at = tables[0].where(rng.choice(list(tables[0].scene.spots)))
    else:
        at = rng.choice(buttons).center if dice < 0.8 and buttons else anywhere
    ui.tap_at(*at)
    if rng.random() < 0.04:
        ui.drag(at, anywhere, (rng.uniform(0, Window.width), rng.uniform(0, Window.height)))
    elif rng.random() < 0.06:
        ui.press(rng.choice(KEYS))


def test_five_thousand_random_taps_crash_nothing(playpen, ui, monkeypatch):
    seed = int(os.environ.get("TAP_SEED", 1))
    rng, games, faults, played = random.Random(seed), setups(), [], set()
    random.seed(seed)
    monkeypatch.setattr(random, "SystemRandom", lambda: random.Random(seed))
    monkeypatch.setattr("companion.ui.shell.explain", lambda error: faults.append(error) or "")
    for tap in range(TAPS):
        if tap % TAPS_A_GAME == 0:
            ui.resize(*rng.choice((LANDSCAPE, PORTRAIT)))
            ui.app.change_settings(app_rolls=rng.random() < 0.6)
            setup = games[tap // TAPS_A_GAME % len(games)]
            begin(ui, setup, seed) if setup else ui.app.go_home()
            ui.paint()
        poke(ui, rng)
        if (session := ui.app.session) and session.snapshot.can_undo:
            played.add(session.state.setup.game)
        if setup and rng.random() < 0.2 and not isinstance(ui.app.screen, PlayScreen) and ui.app.session:
            ui.app.play(ui.app.session)
            ui.settle()
        assert ui.texts(), f"a blank screen after tap {tap}"
    assert not faults
    assert played == set(TITLES)
