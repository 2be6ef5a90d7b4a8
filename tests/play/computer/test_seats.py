"""The computer's seat in a session: on the screen, and through somebody's hands under a staged camera."""

import cmath
import math
import threading
from random import Random

import pytest

from companion.computer import MARGIN_MM, plan
from companion.journal import Journal, statistics
from companion.play import intents
from companion.play.computer.hints import hint_for, may_hint
from companion.play.computer.moves import computer_to_act
from companion.play.recorder import unwrap
from companion.rules import Action, decide, queries
from companion.rules import commands as do
from companion.rules import events as ev
from tests.play.helpers import Table, show_card

SEATS = "player red finger 80 half 40\nplayer blue finger 80 half 40 autoplay {}\n"
ARMIES = """field -600 -400 600 -400 600 400 -600 400
figure t red tiger at -400 0
figure c red crane at -400 140
figure f red frog at -400 -120
figure bt blue tiger at 400 0
figure bc blue crane at 400 -140
figure bf blue frog at 400 120
figure bg blue frog at 480 200"""
FIGHTERS = """game skirmish\nplayer red\nplayer blue autoplay hard\nfield -300 -200 300 -200 300 200 -300 200
figure a red at -90 0 range 0\nfigure b red at -90 90 range 0\nfigure x blue at 60 0 range 0\nfigure y blue at 60 90"""
DANCERS = """game dizzy\nplayer red\nplayer blue autoplay fair
tile a red at a1 facing north range 2 endurance 5 marker 1 catch front caught front back left right
tile x blue at c4 facing south range 3 endurance 9 marker 2 catch front left caught back"""


def indignity(level="hard", game="indignity"):
    return f"game {game}\n{SEATS.format(level)}{ARMIES}"


def run(seats):
    while seats.advance() is not None:
        pass


def sloppily(at, rng):
    spot = complex(*at) + cmath.rect(MARGIN_MM * 0.98, rng.uniform(0, math.tau))
    return spot.real, spot.imag


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "seed"),
    [(indignity(), 0), (indignity("easy"), 1), (indignity("fair", "dizzy-indignity"), 2), (FIGHTERS, 3)],
)
def test_a_whole_game_by_camera_with_sloppy_hands(tmp_path, text, seed):
    table, rng, said = Table(tmp_path, text).hands(), Random(seed), []
    session = table.session
    seats = session.seats
    seats.say = said.append
    seats._seed = seed

    def obey():
        """Set every figure down where the record has it, 15 mm off, and take the slain away."""
        for name, figure in session.state.figures.items():
            if table.lying[name] and not figure.on_table:
                table.hands(**{name: None})
            elif figure.on_table and asked.get(name, figure.at) != figure.at:
                table.hands(**{name: sloppily(figure.at, rng)})
        assert not session.snapshot.calls

    for _ in range(2000):
        if session.state.outcome:
            break
        asked, before = {name: figure.at for name, figure in session.state.figures.items()}, len(session.game.actions)
        if computer_to_act(session.state):
            seats.advance()
        else:
            session.play(next(plan(session.game.states, "red", "easy", by_hand=True)).command)
        played = session.game.actions[before:]
        if any(isinstance(event, ev.Moved | ev.Dizzied | ev.Fell) for action in played for event in action.events):
            version = len(session.game.actions)
            obey()
            read = {type(unwrap(action.command)) for action in session.game.actions[version:]}
            assert read <= {do.Place, do.Adjust}, "carrying out an order was taken for a new move"
    assert session.state.outcome
    assert not any(isinstance(event, ev.Overruled) for action in session.game.actions for event in action.events)
    assert any(line.startswith("Move my") and " towards " in line for line in said)
    assert session.state.outcome.winner == "blue" or "hard" not in text


def ordered(tmp_path, armies):
    """A table on which the computer has given its first order, and all that it says."""
    table, said = Table(tmp_path, f"game indignity\n{SEATS.format('hard')}{armies}").hands(), []
    table.session.seats.say = said.append
    table.session.play(do.End())
    run(table.session.seats)
    return table, said, table.session.snapshot.computer_said


def short_of(leg, mm, aside_mm=0):
    ahead = cmath.rect(1, cmath.phase(complex(*leg.ring) - complex(*leg.start)))
    spot = complex(*leg.ring) - ahead * complex(mm, aside_mm)
    return round(spot.real), round(spot.imag)


ONE_EACH = "field -600 -400 600 -400 600 400 -600 400\nfigure t red tiger at -500 0\nfigure c blue crane at 500 0"


def test_an_order_says_which_figure_how_far_and_which_way(tmp_path):
    assert ordered(tmp_path, ONE_EACH)[1] == ["Move my crane, 2 fingers towards your tiger."]


@pytest.mark.parametrize(("short_mm", "aside_mm"), [(0, 0), (30, 0), (15, 30), (45, -50)])
def test_any_near_and_legal_spot_is_accepted(tmp_path, short_mm, aside_mm):
    table, said, order = ordered(tmp_path, ONE_EACH)
    table.hands(c=(spot := short_of(order.legs[0], short_mm, aside_mm)))
    assert (table.session.snapshot.awaits_hands, table.ghosts, table.calls, len(said)) == (False, [], [], 1)
    assert math.dist(table["c"].at, spot) < 1


@pytest.mark.parametrize(("short_mm", "way"), [(100, "towards your tiger"), (-60, "away from your tiger")])
def test_a_miss_is_told_which_way_to_go(tmp_path, short_mm, way):
    table, said, order = ordered(tmp_path, ONE_EACH)
    table.hands(c=short_of(order.legs[0], short_mm)).hands()
    assert table.session.snapshot.awaits_hands
    assert len(said) == 2 and said[1].startswith("Not quite. Move my crane ") and said[1].endswith(f"{way}.")
    table.hands(c=short_of(order.legs[0], 5))
    assert (table.session.snapshot.awaits_hands, table.calls, table.to_act) == (False, [], "blue")


def test_frogs_go_as_a_group(tmp_path):
    frogs = "".join(f"\nfigure f{n} blue frog at 520 {40 * n - 40}" for n in range(3))
    table, said, order = ordered(tmp_path, ONE_EACH.rpartition("\n")[0] + frogs)
    assert said == ["Move my 3 frogs, 2 and a half fingers towards your tiger."]
    for leg in order.legs:
        assert table.session.snapshot.awaits_hands
        table.hands(**{leg.figure: short_of(leg, 35)})
    assert (table.session.snapshot.awaits_hands, table.ghosts, len(said)) == (False, [], 1)


def test_the_players_may_vouch_for_a_move_that_the_camera_missed(tmp_path):
    table = Table(tmp_path, indignity()).hands()
    seats = table.session.seats
    table.session.play(do.End())
    run(seats)
    first = table.session.snapshot.computer_said
    table.session.do(intents.CarryOn())
    run(seats)
    assert table.session.snapshot.computer_said.figure not in (first.figure, None)


def test_a_dance_through_hands(tmp_path):
    table = Table(tmp_path, DANCERS).board()
    seats = table.session.seats
    while not table.session.state.outcome:
        if table.session.snapshot.computer_said and table.session.snapshot.computer_said.needs_hands:
            version = table.session.snapshot.version
            run(seats)
            assert table.session.snapshot.version == version
            table.board(**{ghost.figure: f"{ghost.square} {ghost.facing}" for ghost in table.session.snapshot.ghosts})
        elif table.to_act == "red":
            table.session.play(do.End())
        run(seats)
    assert table.session.state.outcome.winner == "blue"


def test_a_spent_turn_on_a_real_table_is_handed_over(tmp_path):
    table = Table(tmp_path, indignity()).hands()
    seats = table.session.seats
    table.hands(t=(-300, 0)).hands(c=(-300, 140))
    seats.hand_over()
    assert table.to_act == "red"
    table.hands(f=(-300, -120))
    seats.hand_over()
    assert table.to_act == "blue"


def test_an_undo_stops_it_until_it_is_told_to_carry_on(tmp_path):
    session = Table(tmp_path, indignity()).session
    seats = session.seats
    session.play(do.End())
    seats.advance()
    move = session.game.standing[-1]
    session.play(do.Undo())
    run(seats)
    assert (session.snapshot.computer_paused, len(session.game.standing)) == (True, 2)
    session.do(intents.CarryOn())
    seats.advance()
    assert session.game.standing[-1] == move


def test_a_move_that_an_undo_overtook_is_dropped(tmp_path, monkeypatch):
    def plan_and_be_overtaken(*arguments):
        step = next(plan(*arguments))
        session.play(do.Undo())
        yield step

    session = Table(tmp_path, indignity()).session
    session.play(do.End())
    monkeypatch.setattr("companion.play.computer.seats.plan", plan_and_be_overtaken)
    seats = session.seats
    seats.advance()
    assert [type(action.command) for action in session.game.actions[1:]] == [do.End, do.Undo]


def test_it_plays_on_its_own_thread(tmp_path):
    session, over = (
        Table(tmp_path, indignity().replace("half 40\n", "half 40 autoplay easy\n", 1)).session,
        threading.Event(),
    )
    session.listen(lambda update: update.state.outcome and over.set())
    seats = session.seats
    seats.pace = 0
    seats.start()
    assert over.wait(300)
    seats.stop()


def test_it_rolls_its_own_dice_when_people_roll_real_ones(tmp_path):
    session = Table(tmp_path, FIGHTERS, app_rolls=False).session
    assert (list(queries.dice_due(session.state)), session.snapshot.can_undo) == (["red"], False)
    session.play(do.Dice("red", (1, 2)))
    run(session.seats)
    assert [bool(figure.die) for figure in session.state.figures.values()] == [False, False, True, True]


def test_its_games_are_counted_apart_and_it_is_no_returning_player(tmp_path):
    for text in (indignity(), indignity().replace("autoplay hard", "").replace("blue", "green")):
        table = Table(tmp_path, text)
        table.session.play(do.Concede("red"))
    totals = statistics(table.journal)
    assert {tally.name: tally.played for tally in totals.players} == {"red": 1, "green": 1}
    assert {tally.name: tally.won for tally in totals.against_computer.players} == {"red": 0, "blue": 1}
    assert {profile.name for profile in table.journal.players()} == {"red", "green"}


def test_a_hint_is_a_legal_move_with_a_reason_and_is_noted(tmp_path):
    table = Table(tmp_path, indignity())
    session = table.session
    hint = hint_for(session.snapshot)
    assert hint.text.startswith("Move your")
    assert hint.reason
    assert isinstance(decide(session.state, hint.commands[0]), Action)
    table.journal.set_notes(session.game_id, "At Gran's.")
    for turn in (1, 1, 3):
        table.journal.note_hint(session.game_id, "red", turn)
    session.play(do.End())
    assert table.journal.summary(session.game_id).notes == "At Gran's.\nHints for red, by turn: 1, 3"
    assert not may_hint(session.state)


def test_its_tiles_are_laid_by_hand_and_recorded_by_the_camera(tmp_path):
    table = Table(tmp_path, DANCERS.replace("at a1 facing north", "").replace("at c4 facing south", ""))
    table.session.do(intents.Equip(camera=True, die=False))
    seats = table.session.seats
    run(seats)
    lay = table.session.snapshot.computer_said.command
    assert (table["x"].square, "face down" in table.session.snapshot.computer_said.text) == (None, True)
    table.board(backs=("x",), x=f"{lay.square} {lay.facing}")
    run(seats)
    assert (table["x"].square, table.session.snapshot.computer_said, table.to_act) == (lay.square, None, "red")


def test_the_end_card_does_not_cut_its_turn_short(tmp_path):
    table = Table(tmp_path, indignity())
    for _ in range(2):
        show_card(table.session, "end")
    assert table.to_act == "blue"


def test_the_demos_players_do_not_return(tmp_path):
    journal = Table(tmp_path / "one", indignity()).journal
    game = journal.replay(journal.games()[0].id)
    with Journal(tmp_path / "two") as other:
        other.begin(game, "demo")
        assert (len(other.games()), other.players()) == (1, [])
