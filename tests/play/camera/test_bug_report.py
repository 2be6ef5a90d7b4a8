"""Replaying a bug report of a game with real dice."""

import json

import pytest

from calibration.fitting.fit import fit_table
from companion.journal import Journal
from companion.play import intents
from companion.play.camera.bug_report import Replay, ReportFootage, write_report
from companion.play.camera.evidence import KeptFrame
from companion.play.dice.referee import LyingDie
from companion.vision import read_picture

CRANES = "red-crane-1", "blue-crane-2"


@pytest.mark.slow
def test_a_replay_reads_the_dice_and_deals_them_when_the_players_did(start, fixtures, tmp_path):
    truth = json.loads((fixtures / "dice/truth.json").read_text())
    figures = [each for each in truth["figures"] if each["id"] in CRANES]
    dice = {die["figure"]: die for die in truth["dice"] if die["figure"] in CRANES}
    faces = {name: die["value"] for name, die in dice.items()}
    lines = ["figure {id} {army} crane at {centre_mm[0]} {centre_mm[1]}".format(**each) for each in figures]
    session = start("\n".join(lines), "dizzy-indignity", app_rolls=False).hands().session
    session.observe_dice([LyingDie(tuple(die["centre_mm"]), die["value"]) for die in dice.values()])
    jpeg = (fixtures / "dice/scene.jpg").read_bytes()
    frames = [KeptFrame(0.0, jpeg, len(session.game.actions), settled=True)]
    assert dict(session.snapshot.laid_dice) == faces
    session.do(intents.Deal(faces))
    frames.append(KeptFrame(2.0, jpeg, len(session.game.actions), settled=False))
    table = fit_table(read_picture(fixtures / "dice/sheet.jpg"), read_picture(fixtures / "dice/empty.jpg"))
    (tmp_path / "wrong.zip").write_bytes(write_report(session, table, frames))

    with ReportFootage(tmp_path / "wrong.zip") as footage, Journal(tmp_path / "scratch") as journal:
        replay, laid = Replay(footage, journal), []
        for frame in footage:
            replay.feed(frame)
            laid.append(dict(replay.session.snapshot.laid_dice or {}))
    assert faces in laid
    assert {name: figure.die for name, figure in replay.session.state.figures.items()} == faces
