"""What the lights say."""

import itertools
import math
from types import SimpleNamespace

import pytest

from companion.devices.lights import ALIKE, AMBER, PULSE_S, Scene, ShownRoll, army_colours
from companion.play.updates import Call, Ghost, SessionUpdate, Snapshot
from companion.rules.commands import Activate, Assign, Concede, Dice, Draw, End, Melee, Move
from companion.rules.game import Game
from companion.rules.model.setup import Player
from companion.rules.notation.reading import read_game
from companion.vision.imaging.colours import WORDS
from hardware.pixels import BLUE, DARK, PIPS_S, RED
from tests.devices.games import assigned, indignity, played, skirmish, spelt


def shown(game, length=16, now_s=0):
    return Scene().showing(game.state).frame(length, now_s)


def update(before, state, *more, **named):
    return SessionUpdate(None, 0.0, before, Snapshot(SimpleNamespace(state=state)), *more, **named)


def scene_after(game, command):
    before = game.state
    played(game, command)
    return Scene().after(update(before, game.state, (game.actions[-1],), (before,)), 100)


@pytest.mark.parametrize(("initiative", "expected"), [("own", "rwww brb"), ("global", "bw brr")])
def test_the_queue_is_in_the_rules_order(initiative, expected):
    assert spelt(shown(assigned(3, 5, 1, 2, initiative=initiative))) == expected


def test_actions_count_down_and_the_slain_leave_the_queue():
    game = played(assigned(3, 5, 1, 2), Activate("a1"), Melee("a1", "b1", 1))
    assert spelt(shown(game)) == "rww brb"
    assert spelt(shown(played(game, Melee("a1", "b1", 6)))) == "rw br"
    assert spelt(shown(played(game, End()))) == "bww r"


def test_only_the_current_figure_pulses():
    game = assigned(3, 5, 1, 2)
    bright, faint = shown(game), shown(game, now_s=PULSE_S / 2)
    assert bright[0] == RED
    assert 0 < faint[0][0] < 128
    assert bright[1:] == faint[1:]


def test_secret_dice_stay_dark():
    pictures = set()
    for a1, a2 in [(1, 6), (6, 1), (3, 4)]:
        game = played(Game(skirmish()), Dice("Ann", (a1, a2)), Dice("Bo", (2, 5)))
        pictures.add(shown(played(game, Assign("a1", a1), Assign("a2", a2), Assign("b1", 2))))
    assert list(map(spelt, pictures)) == ["bbb"]


def test_the_dice_still_to_roll_are_counted():
    game = Game(skirmish())
    assert spelt(shown(game)) == "rrr rrbb"
    assert spelt(shown(played(game, Dice("Ann", (1, 2))))) == "bbb bb"


def test_without_dice_it_shows_whose_turn_it_is_and_who_is_still_to_act():
    game = Game(indignity())
    assert spelt(shown(game)) == "rrr rrr"
    assert spelt(shown(played(game, Move("a1", (-50, 100))))) == "rrr rr"
    assert spelt(shown(played(game, End()))) == "bbb b"


def test_a_long_strip_spreads_the_marks_and_a_short_one_keeps_the_first():
    game = assigned(6, 6, 1, 2)
    assert spelt(shown(game, 8)) == "rwwwwww"
    assert spelt(shown(game, 33)) == "rr " + "ww " * 6 + "   bb rr bb"
    assert all(len(shown(game, length)) == length for length in range(1, 301))


def test_a_hit_flashes_and_a_miss_does_not():
    game = played(assigned(3, 5, 1, 2), Activate("a1"))
    assert spelt(scene_after(game, Melee("a1", "b1", 1)).frame(16, 100)) == "rww brb"
    scene = scene_after(game, Melee("a1", "b1", 6))
    assert set(scene.frame(16, 100)) == {RED}
    assert spelt(scene.frame(16, 101)) == "rw br"

    rolled = Scene(scene.lights, scene.room, scene.flash, ShownRoll(6, True, 100))
    assert spelt(rolled.frame(16, 100.5)) == "w w w w w w"
    assert set(rolled.frame(16, 100.1 + PIPS_S)) == {RED}


def test_a_call_flashes_amber_three_times():
    state = Game(indignity()).state
    scene = Scene().after(update(state, state, new_calls=(Call("too_far", "a0", "Too far.", Ghost("a0"), ()),)), 0)
    amber = [set(scene.frame(8, tick / 20)) == {AMBER} for tick in range(100)]
    assert [lit for lit, _ in itertools.groupby(amber)] == [True, False] * 3


def test_a_win_flashes_and_stays_and_a_draw_shows_both_armies():
    scene = scene_after(Game(indignity()), Concede("Ann"))
    assert [set(scene.frame(8, now_s)) for now_s in (100, 100.4, 200)] == [{BLUE}, {DARK}, {BLUE}]
    assert spelt(scene_after(Game(indignity()), Draw()).frame(8, 200)) == "rbrbrbrb"


def test_any_two_papers_give_lit_and_distinct_colours():
    for papers in itertools.product([*WORDS, "", "tartan"], repeat=2):
        one, other = army_colours([Player(str(n), colour=paper) for n, paper in enumerate(papers)]).values()
        assert max(one) == max(other) == 255
        assert math.dist(one, other) >= ALIKE, papers


def test_a_player_named_for_a_colour_gets_it():
    colours = army_colours([Player("Cy"), Player("red"), Player("Blue")])
    assert [colour.index(255) for colour in colours.values()] == [1, 0, 2]


def test_every_moment_of_every_worked_game_lights_something(fixtures):
    cases = sorted((fixtures / "cases").glob("*.game"))
    assert len(cases) > 8
    for case in cases:
        game = read_game(case.read_bytes(), case.name).game
        for before, action, state in zip(game.states, game.standing[1:], game.states[1:], strict=False):
            assert Scene().after(update(before, state, (action,), (before,)), 0).frame(30, 0)[0] != DARK, case.name
