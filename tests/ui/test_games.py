"""The table of screens, and what set-up and the history say of a game."""

import io
import re

import pytest
from PIL import Image

from companion.rules import RULESETS
from companion.ui.games import GAME_SCREENS, step_classes
from companion.ui.history.row import GameRow
from companion.ui.play.modes.mode import Mode
from companion.ui.setup.wizard import Step
from tests.ui.games import MELEE, begin, written
from tests.ui.setup.helpers import choose


@pytest.mark.parametrize("game", RULESETS)
def test_every_screen_that_the_table_names_exists(game):
    screens = GAME_SCREENS[game]
    for route in (*screens.routes.values(), screens.camera_route):
        assert all(issubclass(step, Step) for step in step_classes(route))
    assert issubclass(screens.mode_class(), Mode)


def test_the_offered_army_says_why_it_is_small(ui):
    choose(ui, "Indignity", "Just keep score")
    ui.tap("Nobody is peeking")
    assert ui.sees("13 of 30 points") and ui.sees("quick to fold. You may add 17 points more.")


def test_a_history_row_has_the_time_and_the_last_photo_if_that_is_whole(ui, data_home):
    ids = [begin(ui, written(MELEE)).game_id for _ in range(2)]
    for game_id in ids:
        for turn, colour in ((2, "blue"), (10, "red")):
            Image.new("RGB", (300, 200), colour).save(jpeg := io.BytesIO(), "JPEG")
            ui.app.journal.add_photo(game_id, turn, jpeg.getvalue())
    (data_home / "photos" / ids[1] / "10.jpg").write_bytes(b"torn")
    ui.app.show("history")
    shot = ui.screenshot()
    whole, torn = (ui.find(f"Game {game_id}") for game_id in ids)
    assert isinstance(whole, GameRow) and re.search(r", \d\d:\d\d$", whole.lines[2]) and torn.photo is None
    red, _, blue = shot.getpixel((whole.x + 50, shot.height - whole.center_y))
    assert red > 200 > 50 > blue
