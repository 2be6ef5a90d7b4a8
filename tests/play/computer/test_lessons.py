"""The guided first game."""

from random import Random

from benchmarks.players import play_out, player_at
from companion.play.computer.lessons import LEARNER, RIVAL, SETUP, lesson
from companion.rules import Action, Game
from companion.rules import commands as do


def taught():
    """The game after doing as each lesson says, and their titles."""
    game, titles = Game(SETUP), []
    while (now := lesson(game.state)).figure:
        titles.append(now.title)
        command = do.Move(now.figure, now.spot) if now.spot else do.Attack((now.figure,), now.target)
        assert isinstance(game.play(command), Action), now.title
    return game, titles


def test_each_lesson_can_be_done_as_it_says():
    game, titles = taught()
    assert [title.split(": ")[1] for title in titles] == ["Moving in fingers", "Attacking", "Retaliation", "Shielding"]
    assert game.state.figures["pouncer"].damage == 1
    assert lesson(game.state).task == "Tap End turn."


def test_a_wrong_move_is_met_with_undo():
    game = Game(SETUP)
    game.play(do.Move("scout", (-300, 120)))
    assert isinstance(game.play(do.Move("biter", (-250, 60))), Action)
    assert "Undo" in lesson(game.state).task
    game.play(do.Undo())
    assert lesson(game.state).target == "snack"


def test_a_beginner_wins_it_soon():
    for seed in range(5):
        game, _ = taught()
        game.play(do.End())
        play_out(game, {name: player_at("easy", game, seed) for name in (LEARNER, RIVAL)}, Random(seed))
        assert (game.state.outcome.winner, game.state.round <= 8) == (LEARNER, True)
