"""The guided game and the demo, in the real window. Neither leaves anything in the log."""

import random
from functools import partial

import pytest

from companion.play.computer.lessons import LEARNER, RING_MM
from companion.play.computer.seats import ComputerSeats
from companion.play.demo import demo
from companion.ui.table.marks import Ring, Tag

pytestmark = pytest.mark.slow

LEADS_AWAY = ("Menu", "Mute", "Unmute")


@pytest.fixture
def learning(ui, monkeypatch):
    monkeypatch.setattr(ComputerSeats, "pace", 0)
    ui.tap("Learn to play")
    ui.wait_for("1 of 4")
    return ui


def rest(ui):
    ui.app.session.wait()
    ui.settle()


def do_as_told(ui, rng):
    """One touch, going only by the words and the marks on the screen."""
    ui.app.screen.motion.play([])
    ui.app.screen.update()
    rest(ui)
    figure = next((mark.at for mark in ui.table.marks if isinstance(mark, Tag) and mark.text == "this one"), None)
    ring = next((mark.at for mark in ui.table.marks if isinstance(mark, Ring) and mark.radius_mm == RING_MM), None)
    if "Do it" in ui.buttons():
        ui.tap("Do it")
    elif (headline := ui.texts()[0]) in ("Tap Attack!", "Tap End turn."):
        ui.tap(headline.removeprefix("Tap ").rstrip("."))
    elif "to the ring" in headline:
        ui.drag(ui.table.where(figure), ui.table.to_px([each + rng.uniform(-0.6, 0.6) * RING_MM for each in ring]))
    else:
        assert figure, ui.texts()
        ui.tap_figure(figure)
    rest(ui)


def stray(ui, rng):
    """A tap or a drag on the table, or a tap on a button."""
    table, dice = ui.table, rng.random()
    anywhere = rng.uniform(table.x, table.right), rng.uniform(table.y, table.top)
    figure, other = (table.where(name) for name in rng.sample(sorted(table.scene.spots), 2))
    if dice < 0.4:
        ui.tap_at(*rng.choice((figure, figure, anywhere)))
    elif dice < 0.7:
        ui.drag(rng.choice((figure, figure, anywhere)), rng.choice((other, anywhere)))
    else:
        ui.tap(rng.choice([name for name in ui.buttons() if name not in LEADS_AWAY]))
    rest(ui)


def is_taught(ui):
    return ui.app.session.state.turn == 1


@pytest.mark.parametrize("seed", range(3))
def test_doing_as_the_screen_says_gets_through_every_lesson_whatever_else_is_touched(learning, seed):
    ui, rng = learning, random.Random(seed)
    while is_taught(ui):
        for _ in range(6):
            if is_taught(ui):
                stray(ui, rng)
        played = len(ui.app.session.game.standing)
        for touches in range(4):
            if not is_taught(ui) or len(ui.app.session.game.standing) > played:
                break
            assert touches < 3, ui.texts()
            do_as_told(ui, rng)
    figures = ui.app.session.game.states[5].figures
    assert [name for name, each in figures.items() if not each.on_table] == ["snack", "pecker"]
    ui.wait_for("Now win!")


def test_the_guided_game_is_won_by_following_its_hints_and_leaves_nothing_behind(learning):
    ui, rng = learning, random.Random(0)
    for touch in range(9):
        if touch in (0, 3, 7, 8):
            ui.check(f"lesson-{touch}")
        do_as_told(ui, rng)
    while not ui.app.session.state.outcome:
        ui.wait_for(lambda: ui.app.screen.state.outcome or ui.app.screen.state.to_act == LEARNER)
        if not ui.app.screen.state.outcome:
            ui.tap("Hint")
            do_as_told(ui, rng)
    ui.wait_for(f"{LEARNER} wins")
    ui.wait_for(lambda: "New game" in ui.buttons())
    ui.tap("New game")
    assert (ui.app.session, ui.app.journal.games(), ui.app.journal.players()) == (None, [], [])


def test_the_demo_reaches_its_victory_page_and_leaves_nothing_behind(ui, monkeypatch):
    monkeypatch.setattr(demo, "for_a_screen", partial(demo.for_a_screen, paced=False))
    ui.tap("Watch a demo")
    ui.wait_for(lambda: ui.app.camera.ended)
    assert ui.app.session.state.outcome.winner == "Red"
    ui.wait_for(lambda: "New game" in ui.buttons())
    ui.check("demo-victory")
    ui.tap("Home")
    assert (ui.app.camera, ui.app.journal.games(), ui.app.journal.players()) == (None, [], [])
