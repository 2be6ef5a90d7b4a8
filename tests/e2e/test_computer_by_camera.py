"""A whole game against the computer, refereed from composited footage, with every figure set down 15 mm off."""

import cmath
import math
from random import Random

import pytest

from calibration.fitting.fit import fit_table
from companion.computer import MARGIN_MM
from companion.journal import Journal
from companion.play.camera.headless import HeadlessReferee
from companion.rules import Player, Setup
from companion.rules import commands as do
from companion.setup.from_camera import army_of
from companion.vision.sources.pictures import read_picture
from tests.vision.stage import Stage

DEPLOYED = {"red-tiger-1": (-250, 60), "red-frog-1": (-250, -90), "blue-frog-1": (260, -20)}


@pytest.mark.slow
def test_the_computer_wins_through_sloppy_hands(fixtures, tmp_path):
    oak, rng, said = fixtures / "scenes" / "1-oak-daylight", Random(0), []
    stage = Stage(oak, "scene-1.jpg")
    stage.deploy(DEPLOYED)
    players = {
        Player("Red", 80, colour="red", computer="hard"): ("tiger", "frog"),
        Player("Blue", 88, colour="blue"): ("frog",),
    }
    table = fit_table(read_picture(oak / "sheet.jpg"), read_picture(oak / "empty.jpg"))
    setup, armies = (
        Setup("indignity", tuple(players), (), {"deploy": "2"}),
        [army_of(*each) for each in players.items()],
    )
    referee = HeadlessReferee(table, setup, armies, Journal(tmp_path), "staged")

    def film(frames):
        for frame in frames:
            referee.feed(frame)

    film(stage.hold(1.5))
    session = referee.session
    paper = {
        name: min(DEPLOYED, key=lambda each: math.dist(DEPLOYED[each], figure.at))
        for name, figure in session.state.figures.items()
    }
    seats = session.seats
    seats.say = said.append
    for _ in range(60):
        if seats.advance() is not None:
            continue
        if session.snapshot.awaits_hands and (order := session.snapshot.computer_said):
            spot = complex(*order.legs[0].ring) + cmath.rect(MARGIN_MM, rng.uniform(0, math.tau))
            slain = {paper[name]: None for name, figure in session.state.figures.items() if not figure.on_table}
            film(stage.reach({**slain, paper[order.figure]: (spot.real, spot.imag)}, seconds=1.2))
        elif not session.state.outcome:  # Blue edges forward by hand, and then ends the turn.
            x, y = stage.poses["blue-frog-1"].centre_mm
            film(stage.reach({"blue-frog-1": (x - 50, y)}, seconds=1.2))
            seats.hand_over()
        assert (session.snapshot.calls, session.question) == ((), None)
        if session.state.outcome:
            break
    assert session.state.outcome.winner == "Red"
    assert any(line.startswith("Move my tiger, ") and " towards " in line for line in said)
    assert not any(isinstance(action.command, do.Overrule | do.Undo) for action in session.game.actions)
