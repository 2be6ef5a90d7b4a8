"""What must hold in every game, on seeded games that are played at random and peppered with wild commands."""

from random import Random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.players import careless, play_out
from benchmarks.setups import any_setup
from companion.computer.mind import BLOWS
from companion.rules import commands as do
from companion.rules import queries
from companion.rules.errors import RulesError
from companion.rules.game import Game
from companion.rules.model.setup import Terrain
from companion.rules.model.verdicts import Action, Refusal
from companion.rules.notation.reading import play_file, read_game
from companion.rules.notation.writing import write_game
from companion.rules.options import TITLES
from companion.rules.text import narration

every_game = pytest.mark.parametrize("name", TITLES)
seeds = given(seed=st.integers(0, 10**6))
few = settings(max_examples=6)


def wild(state, rng):
    """Any command at all, about this game's figures."""
    one, other = rng.choice(list(state.figures)), rng.choice(list(state.figures))
    x, y = state.figures[one].at or (0, 0)
    at, player = (x + rng.uniform(-150, 150), y + rng.uniform(-150, 150)), rng.choice(state.setup.players).name
    outline, n = rng.choice([(), ((-20, -9), (25.5, 0), (-9, 30))]), rng.randint(0, 7)
    command = rng.choice([
        do.Move(one, at, outline), do.Adjust(one, at, outline), do.Place(one, at, outline), do.Retreat(one),
        do.MoveGroup((do.Move(one, at), do.Move(other, at))), do.Attack((one,), other, rng.choice([None, at]), n),
        do.Attack((one, rng.choice(list(state.figures))), other), do.Dice(player, (n,)), do.Assign(one, n),
        do.Activate(one), do.Melee(one, other, n, "left arm"), do.Shoot(one, other, n, range=1),
        do.Use(one, "teleport", at), do.Lay(one, "b2", "east"), do.Turn(one, "left"), do.Step(one, "right", "after"),
        do.Throw(one, other, "ccw", n), do.End(), do.Undo(), do.Redo(), do.Build(Terrain("rough", at, 30)),
        do.Correct(one, damage=n), do.Correct(one, endurance=n), do.Correct(one, kind="crane"),
        do.Correct(one, state=rng.choice(["standing", "slain", "fainted", "retreated"])),
        do.Concede(player) if n == 0 else do.Stop() if n == 1 else do.End(),
        do.Redraw(((-900, -900), (900, -900), (0, 1500))),
    ])  # fmt: skip
    if isinstance(command, do.Undo | do.Redo):
        return command
    return rng.choice([command, command, do.Seen(command), do.Overrule(command), do.Overrule(do.Seen(command, 2.5))])


def rough_game(name, seed, each_step=lambda game, rng: None):
    rng = Random(seed)
    game = Game(any_setup(name, rng))
    for _ in range(15):
        play_out(game, careless, rng, most=len(game.actions) + 3)
        for _ in range(4):
            each_step(game, rng)
            game.play(wild(game.state, rng))
    return game


def frozen(game):
    return msgspec.json.encode([game.state, game.actions])


@every_game
@few
@seeds
def test_a_refusal_changes_nothing(name, seed):
    def check(game, rng):
        before = frozen(game)
        verdict = game.decide(command := wild(game.state, rng))
        if isinstance(verdict, Refusal):
            assert game.play(command) == verdict and verdict.why.endswith((".", "?"))
        assert frozen(game) == before

    rough_game(name, seed, check)


@every_game
@few
@seeds
def test_undo_restores_the_state_exactly(name, seed):
    def check(game, rng):
        before, command = msgspec.json.encode(game.state), wild(game.state, rng)
        if not isinstance(command, do.Undo | do.Redo) and getattr(game.play(command), "events", ()):
            later = game.state
            game.play(do.Undo())
            assert msgspec.json.encode(game.state) == before
            game.play(do.Redo())
            assert game.state == later

    rough_game(name, seed, check)


@every_game
@few
@seeds
def test_folding_the_stored_events_gives_the_same_state(name, seed):
    game = rough_game(name, seed)
    stored = msgspec.json.decode(msgspec.json.encode(game.actions), type=list[Action])
    assert Game.replay(Action(do.End(), action.events) for action in stored).states == game.states


@every_game
@few
@seeds
def test_a_game_exported_as_notation_and_read_back_is_the_same_game(name, seed):
    game = rough_game(name, seed)
    played = read_game(write_game(game).encode(), "exported.game")
    assert played.refused == []
    assert played.game.actions == game.actions


@every_game
@settings(max_examples=3)
@seeds
def test_a_listed_choice_is_never_refused_and_there_is_always_something_to_do(name, seed):
    def check(game, rng):
        if rng.random() < 0.3:
            listed = queries.choices(game.state)
            assert listed or game.state.outcome or queries.dice_due(game.state)
            for command in listed:
                rolled = (
                    msgspec.structs.replace(command, roll=rng.randint(1, 6)) if isinstance(command, BLOWS) else command
                )
                assert isinstance(game.decide(rolled), Action)

    rough_game(name, seed, check)


@every_game
@settings(max_examples=3)
@seeds
def test_every_state_can_be_shown_and_every_action_told(name, seed):
    game, rng = rough_game(name, seed), Random(seed)
    for before, action in zip(game.states, game.standing[1:], strict=False):
        assert all(line[-1] in ".!" for line in [*narration.tell(before, action), *narration.orders(before, action)])
        assert narration.prompt(before)
        assert set(queries.queue(before)) <= set(before.figures)
        if rng.random() < 0.2:
            assert all(
                len(area.outline) >= 3 for area in queries.reach(before, rng.choice(list(before.figures))).region
            )


@every_game
@few
@seeds
def test_self_play_ends(name, seed):
    assert play_out(Game(any_setup(name, Random(seed))), careless, Random(seed)).state.outcome


@every_game
@few
@seeds
def test_a_mangled_file_is_refused_line_by_line_and_never_crashes(name, seed):
    rng = Random(seed)
    lines = [line.split() for line in write_game(rough_game(name, seed % 3)).splitlines()]
    odd = [*{word: 0 for line in lines for word in line}, "nan", "-1", "0", "1e999", '"', ",", "999999", '""', "٣"]
    for line in rng.sample(lines[1:], len(lines) // 8):
        at = rng.randrange(len(line))
        line[at : at + rng.randint(0, 2)] = rng.choices(odd, k=rng.randint(0, 2))
    try:
        refused = play_file("\n".join(map(" ".join, lines)).encode(), "mangled.game").refused
    except RulesError as error:
        refused = [(0, str(error))]
    assert refused and all("\n" not in why for _, why in refused)
