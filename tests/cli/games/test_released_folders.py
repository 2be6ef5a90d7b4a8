"""Whole data folders, as each release wrote them. `printed.json` in each is what that release said of its own log."""

import json
import zipfile

import pytest

from companion import journal as log
from companion.devices.settings import DEVICES_FILE
from companion.setup.camera.saved_table import load_table
from companion.setup.draft import DRAFT_FILE
from companion.userdata.content_files import load_content
from companion.userdata.settings import load_settings
from tests.cli.games.test_games import games


def holds(new, old):
    """Whether today's output has all of the old, with or without more keys."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("release", [1, 2])
def test_it_opens_whole(fixtures, data_home, tmp_path, release):
    with zipfile.ZipFile(fixtures / "formats" / f"data-folder-{release}.zip") as folder:
        folder.extractall(data_home)
    printed = json.loads((data_home / "printed.json").read_bytes())
    for game in printed["list"]:
        game.pop("date", None)  # A refereed game's depends on the time zone.
    for command, old in printed.items():
        assert holds(games(command), old), command
    for game in printed["list"]:
        for ending in ("json", "csv", "html", "pdf"):
            games("export", game["id"], "--out", tmp_path / f"game.{ending}")
    assert games("restore", "--yes")[0]["unchanged"] == len(printed["list"]) == 5
    with log.Journal(data_home) as journal:
        photos = [game.by_hand for game in journal.games() if log.thumbnail(journal, game, (8, 8))]
        assert photos == [False, True][:release]  # Only the second let a player add their own.
    assert (load_settings().text_size, DEVICES_FILE.load().length) == ("large", 44)
    assert (DRAFT_FILE.load().game, DRAFT_FILE.load().players[0].name) == ("skirmish", "Zoë")
    assert load_content().armies["Hoppers"] == ("frog", "frog", "crane") and load_table()
