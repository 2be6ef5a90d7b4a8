"""A bug report replays the game that was played: its taps, its pauses and its dice."""

import json
import zipfile
from typing import get_args

import cv2
import numpy as np
import pytest

from calibration.fitting.fit import fit_table
from companion.errors import CompanionError
from companion.journal import Journal
from companion.play import intents
from companion.play.camera import bug_report
from companion.play.camera.bug_report import Draft, read_report
from companion.play.camera.evidence import KeptFrame
from companion.play.camera.replay import Replay, ReportFootage
from companion.play.session import Session
from companion.rules import commands as do
from companion.vision import read_picture
from companion.vision.types import SeenTile
from tests.kit.helpers import board_picture
from tests.play.camera.helpers import FROG, Watched, duel
from tests.play.referee.test_dizzy_by_camera import DANCE
from tests.play.referee.test_indignity_by_camera import NEAR

CRANES = "red-crane-1", "blue-crane-2"
BLANK = cv2.imencode(".jpg", np.zeros((64, 64, 3), np.uint8))[1].tobytes()
STORED_INTENTS = """
AcceptTable Allow Answer CameraLeft CancelRoll CarryOn Correct CorrectDie CorrectRoll Deal EndGo Equip No OrderDone
Play PlayAgain Roll RollForUs TakeBack TypeDie WhoRolls Yes
"""


@pytest.fixture
def replayed(tmp_path):
    """Plays a report, and gives the replay with all that it reported."""
    with Journal(tmp_path / "scratch") as journal:

        def play(report, look_again=False):
            replay = Replay(report, journal, look_again)
            with ReportFootage(report, "wrong.zip") as footage:
                return replay, list(filter(None, map(replay.feed, footage)))

        yield play


def blind_report(session, path, from_entry):
    """With blank pictures, which begin when the tape was this long."""
    frames = [KeptFrame(t, BLANK, taken, None, True, True) for t, taken in ((0, from_entry), (9, len(session.tape)))]
    path.write_bytes(Draft(session, frames).to_bytes())
    return read_report(path)


@pytest.mark.parametrize("from_entry", range(1, 6))
def test_an_end_that_was_tapped_once_is_played_once_though_the_record_healed(start, tmp_path, replayed, from_entry):
    table = start(NEAR).hands().hands(frog=None)
    table.session.do(intents.EndGo(version=table.session.snapshot.version))
    table.session.do(intents.EndGo(version=0))  # Dropped, as meant for the turn before.
    table.hands(frog=(-150, -300))
    replay, _ = replayed(blind_report(table.session, tmp_path / "wrong.zip", from_entry))
    assert (table.played, replay.session.game.actions) == (["end"], table.session.game.actions)
    assert replay.is_as_saved


def test_the_apps_dice_fall_as_they_fell_in_a_game_that_was_resumed(start, tmp_path, replayed):
    first = start("figure a red crane at 0 0\nfigure b blue crane at 600 0", "dizzy-indignity").session
    with Journal(tmp_path / "log") as journal:
        session = Session.resume(journal.begin(first.game), journal)
        while session.state.round < 6:
            undealt = [each for each in session.state.figures.values() if each.die is None]
            rolls = {
                each.command.player: each.command.values[0]
                for each in session.game.standing
                if isinstance(each.command, do.Dice)
            }
            for figure in undealt:
                session.play(do.Assign(figure.id, rolls[figure.player]))
            assert session.do(intents.EndGo()).events
        replay, _ = replayed(blind_report(session, tmp_path / "wrong.zip", 1))
    assert replay.session.game.actions == session.game.actions


@pytest.mark.slow
def test_a_tap_a_long_think_and_a_call_come_out_the_same_both_ways(start, stage, oak_table, tmp_path, replayed):
    watched = duel(start, stage, oak_table, (-260, 0), (260, 0))
    watched.session.do(intents.EndGo())
    watched.see(stage.hold(10))
    watched.see(stage.reach({FROG: (40, 300)}, 1.5))
    [evidence] = watched.footage.evidence.values()
    blue = [np.argwhere(each[..., 0].astype(int) - each[..., 2] > 30).mean(axis=0) for each in evidence.pictures()]
    assert (blue[0] - blue[1] > 150).all()  # The frog went up and to the left.

    report = watched.report(tmp_path / "wrong.zip")
    for look_again in (False, True):
        replay, reports = replayed(report, look_again)
        updates = [update for each in reports for update in each.updates]
        sightings = [update.intent.sighting for update in updates if isinstance(update.intent, intents.SeeFigures)]
        assert [(call.call, call.figure) for update in updates for call in update.new_calls] == [("too_far", FROG)]
        assert (replay.is_as_saved, replay.session.state.to_act) == (True, "blue")
        assert not any(each.after_gap for each in sightings)


@pytest.mark.slow
def test_real_dice_are_read_again_and_dealt_when_the_players_did(start, fixtures, tmp_path, replayed):
    truth = json.loads((fixtures / "dice/truth.json").read_text())
    figures = [each for each in truth["figures"] if each["id"] in CRANES]
    faces = {die["figure"]: die["value"] for die in truth["dice"] if die["figure"] in CRANES}
    lines = ["figure {id} {army} crane at {centre_mm[0]} {centre_mm[1]}".format(**each) for each in figures]
    table = fit_table(read_picture(fixtures / "dice/sheet.jpg"), read_picture(fixtures / "dice/empty.jpg"))
    watched = Watched(start("\n".join(lines), "dizzy-indignity", app_rolls=False).session, table)
    watched.hold(read_picture(fixtures / "dice/scene.jpg"))
    watched.session.do(intents.Deal())
    report = watched.report(tmp_path / "wrong.zip")
    for look_again in (False, True):
        assert {name: each.die for name, each in replayed(report, look_again)[0].session.state.figures.items()} == faces


@pytest.mark.slow
def test_a_game_of_tiles_has_a_report_too(start, tmp_path, replayed):
    watched = Watched(start(DANCE, "dizzy").session)
    for square in ("a4", "b4"):
        tiles = SeenTile(1, "b2", "north"), SeenTile(2, "b3", "north"), SeenTile(3, square, "east")
        watched.hold(board_picture(tiles))
    report = watched.report(tmp_path / "wrong.zip")
    assert [replayed(report, again)[0].session.state.figures["C"].square for again in (False, True)] == ["b4", "b4"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["bug-report-1.zip", "bug-report-2.zip"])
def test_the_frozen_samples_replay_and_log_nothing(companion, fixtures, data_home, name):
    done = companion("watch", fixtures / "formats" / name, "--json")
    assert [call["call"] for line in done.stdout.splitlines() for call in json.loads(line)["calls"]] == ["too_far"]
    assert "does not end" not in done.stderr
    with Journal(data_home) as journal:
        assert journal.games() == []


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("report.json", lambda _: b"\0" * 2_000_000, "more than the 1 MB"),
        ("report.json", lambda data: data.replace(b'"version":2', b'"version":3', 1), "newer version"),
        ("report.json", lambda data: data.replace(b'"actions_before":1', b'"actions_before":99'), "damaged"),
        ("report.json", lambda _: b"{}", "not a bug report"),
        ("tape.msgpack", lambda data: data[:-9], "damaged"),
        ("frames/0000.jpg", lambda _: b"", "damaged"),
    ],
)
def test_a_report_that_is_damaged_or_too_large_is_refused(start, tmp_path, monkeypatch, name, change, cause):
    monkeypatch.setattr(bug_report, "MOST_MB", 1)
    blind_report(start(NEAR).hands().session, tmp_path / "good.zip", 1)
    with zipfile.ZipFile(tmp_path / "good.zip") as good, zipfile.ZipFile(tmp_path / "bad.zip", "w", 8) as bad:
        for each in good.namelist():
            bad.writestr(each, change(good.read(each)) if each == name else good.read(each))
    with pytest.raises(CompanionError, match=cause):
        read_report(tmp_path / "bad.zip")


def test_the_names_under_which_intents_are_stored_are_only_added_to():
    assert {each.__struct_config__.tag for each in get_args(intents.Request)} >= set(STORED_INTENTS.split())
