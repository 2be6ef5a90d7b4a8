"""Each game from launch to result, by touch alone."""

import math
import random

import pytest

from companion.rules import commands as do
from companion.rules import options, queries
from companion.rules.game import after, decide
from companion.rules.model.setup import Figure, Player
from companion.rules.options import TITLES
from companion.setup.armies import creatures
from companion.setup.draft import SetupDraft, save_draft
from companion.ui.play.modes.dancing import called
from tests.ui.setup.helpers import to_last_page

MOST_GOES = 200
LONGEST_DANCE = 30  # Turns. Two last dancers can circle each other for ever.


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    random.seed(4)
    monkeypatch.setattr(random, "SystemRandom", lambda: random.Random(4))


def remember_small_armies(game):
    """As if from an earlier game. Whole armies would only make the same taps take longer."""
    draft = SetupDraft(game=game, players=[Player("Red", colour="red"), Player("Blue", colour="blue")])
    for player in draft.players if game != "dizzy" else ():
        fighters = [Figure("", None, "Knight", melee=2), Figure("", None, "Archer", ranged=2)]
        draft.set_army(player, fighters if game == "skirmish" else creatures(["tiger", "flapping_crane", "frog"]))
    save_draft(draft)


def tap_any(ui, *names):
    """Tap the first of these that is on offer."""
    offered = ui.buttons()
    name = next((name for name in names if name in offered), None)
    if name:
        ui.tap(name)
    return name


def prey(state, figure):
    enemies = [each for each in state.figures.values() if each.player != figure.player and each.state == "standing"]
    return min(enemies, key=lambda each: queries.gap_mm(each, figure) if figure.at else 0)


def fight(ui, session):
    """One figure's go: strike if it can, and else close in."""
    figure = session.state.figures[queries.queue(session.state)[0]]
    began = session.state
    if options.uses_dice(began.setup):
        ui.tap("Next: ")
    else:
        ui.app.screen.pick(figure.id)
        ui.settle()
    while not session.state.outcome:
        before, target = session.state, prey(session.state, session.state.figures[figure.id])
        if not before.figures[figure.id].on_table:
            break
        tap_any(ui, "Never mind")
        ui.tap_figure(target.id)
        if not ui.sees("no roll can hit"):
            tap_any(ui, "Attack!", "Strike!", "Charge!", "Shoot!")
        if session.state is before and target.at:
            here = before.figures[figure.id].at
            share = 1 - 60 / max(60, math.dist(here, target.at))
            ui.drag_table(here, tuple(a + (b - a) * share for a, b in zip(here, target.at, strict=True)))
            tap_any(ui, "Stop short")
        if session.state is before or not session.state.actions_left:
            break
    if not session.state.outcome and (session.state.active or session.state is began):
        tap_any(ui, "End turn")


def best_throw(state):
    """The harm that the best throw does to the enemy, and that throw."""

    def harm(throw):
        hit = [(state.figures[rider.figure], rider.damage) for rider in queries.preview_throw(state, throw)[-1]]
        return sum(min(damage, tile.endurance or 0) for tile, damage in hit if tile.player != state.to_act)

    throws = [(harm(each), each) for each in queries.choices(state) if isinstance(each, do.Throw)]
    return max(throws, key=lambda pair: pair[0], default=(0, None))


def dance(ui, session, rng):
    """Make the move that sets up the best throw, and throw."""
    state = session.state
    moves = [each for each in queries.choices(state) if isinstance(each, do.Turn | do.Step)]
    move = max(moves, key=lambda each: best_throw(after(state, decide(state, each)))[0] + rng.random())
    ui.tap_figure(move.figure)
    ui.tap(called(move))
    harm, throw = best_throw(session.state)
    if harm:
        ui.tap_figure(throw.target)
        tap_any(ui, {"cw": "Clockwise", "ccw": "Anticlockwise"}[throw.spin])
        ui.press(str(min(throw.squares, 6)))
        ui.tap("Throw!")
    tap_any(ui, "End turn")
    if session.state.turn > LONGEST_DANCE and not session.state.outcome:
        for name in ("Menu", "End the game", "Stop and count"):
            ui.tap(name)


def play_out(ui):
    session, rng = ui.app.session, random.Random(2)
    for _ in range(MOST_GOES):
        if session.state.outcome:
            break
        if tap_any(ui, "Place the rest for us", "Suggest the rest"):
            continue
        if session.state.setup.game == "dizzy":
            dance(ui, session, rng)
        elif queries.queue(session.state):
            fight(ui, session)
        else:
            tap_any(ui, "End turn")
    return session.state.outcome


@pytest.mark.parametrize(
    ("game", "way"),
    [
        ("indignity", "On the screen"),
        ("skirmish", "On the screen"),
        ("dizzy", "On the screen"),
        ("dizzy-indignity", "On the screen"),
        ("indignity", "Just keep score"),
        ("skirmish", "Just keep score"),
        ("dizzy-indignity", "Just keep score"),
    ],
)
def test_from_launch_to_result_and_a_rematch(ui, game, way):
    remember_small_armies(game)
    to_last_page(ui, TITLES[game], way)
    ui.tap("Start!")
    ui.check(f"start-{game}-{way}")
    outcome = play_out(ui)
    assert outcome, ui.texts()
    assert ui.sees(f"{outcome.winner} wins!")
    first = ui.app.session
    assert ui.app.journal.summary(first.game_id).winner == outcome.winner
    ui.wait_for("Hero of the battle")
    ui.tap("Rematch")
    ui.tap("Start!")
    assert ui.app.session is not first and ui.app.session.state.outcome is None
