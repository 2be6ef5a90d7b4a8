"""Set-up by camera, for a game with real dice."""

import pytest

from companion.rules import Figure
from tests.ui.helpers import Driver
from tests.ui.setup.test_camera import remember, to_the_table


@pytest.mark.slow
def test_dice_too_small_to_read_are_warned_of_once_the_players_choose_to_roll(phone, oak, oak_table):
    remember(phone, oak_table, [Figure("", None, "Grunt")] * 8, "skirmish")
    phone.show(oak / "scene-1.jpg")
    with Driver() as ui:
        to_the_table(ui, "Dice Skirmish")
        ui.wait_for("Who rolls the dice?")
        assert not ui.sees("Dice are small")
        ui.tap("We do")
        assert ui.sees("Bring the camera closer")
