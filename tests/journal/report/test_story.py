"""What the report and the victory page tell of a game."""

import numpy as np
from msgspec.structs import replace

from companion.journal import chapters, export_game, hero_of, keep_portraits, keepsake_of, turn_on_the_table
from companion.kit.art.figures import draw_figure
from companion.rules import Figure, Game, Player, Refusal, Setup
from companion.rules import commands as do


def duel():
    figures = (
        Figure("tiger", "Ann", "tiger", at=(0, 0)),
        *(Figure(f"frog{n}", "Ann", "frog", at=(-300, 100 * n)) for n in range(3)),
        Figure("crane", "Bo", "crane", at=(150, 0)),
        Figure("wad", "Bo", "frog", at=(-300, -200)),
    )
    return Game(Setup("indignity", (Player("Ann", 80), Player("Bo", 90)), figures, anywhere=True))


def after_a_call(game, command, figure):
    game.commit(replace(game.decide(command), calls=(Refusal("Too far!", figure=figure),)))


def test_a_photo_belongs_to_the_turn_that_last_changed_the_table():
    game = duel()
    assert turn_on_the_table(game) == 0
    game.play(do.Move("tiger", (0, 100)))
    game.play(do.End())
    assert (game.state.turn, turn_on_the_table(game)) == (2, 1)
    game.play(do.Move("crane", (200, 0)))
    assert turn_on_the_table(game) == 2


def test_a_call_is_told_before_the_move_that_put_it_right():
    game = duel()
    game.play(do.Move("frog0", (-350, 0)))
    game.play(do.Move("frog1", (-350, 100)))
    after_a_call(game, do.Move("frog2", (-380, 200)), "frog2")
    assert chapters(game)[1].lines[2:] == ["The referee calls: Too far!", "Ann's frog moves a finger."]


def test_an_overruled_call_is_told_once():
    game = duel()
    after_a_call(game, do.Overrule(do.Move("tiger", (0, 400))), "tiger")
    (line,) = chapters(game)[1].lines
    assert line.count("too far") == line.count("allow it anyway") == 1


def test_the_hero_is_of_the_winning_side_and_what_was_undone_does_not_count():
    game = duel()
    assert hero_of(game) is None
    for command in (do.Attack(("tiger",), "crane"), do.Undo(), do.Attack(("frog0",), "wad"), do.End()):
        game.play(command)
    game.play(do.Attack(("crane",), "tiger"))
    game.play(do.Concede("Bo"))
    hero = hero_of(game)
    assert (hero.figure.id, hero.deeds) == ("frog0", "Beat 1 enemy and dealt 1 indignity.")


def comeback():
    """Bo takes a frog, and Ann takes the lead and then the game. Turns 1 and 3 are only moves."""
    game = duel()
    turns = (do.Move("frog1", (-350, 100)), do.Attack(("wad",), "frog0"), do.Move("frog2", (-350, 200)), None)
    for command in turns:
        assert command is None or not isinstance(game.play(command), Refusal)
        game.play(do.End())
    for command in (do.Attack(("tiger",), "crane"), do.End(), do.Concede("Bo")):
        assert not isinstance(game.play(command), Refusal)
    return game


def test_the_turning_points_and_the_medals(journal):
    kept = keepsake_of(journal, journal.begin(comeback()))
    points = [(point.turn, point.title) for point in kept.turning_points]
    assert points == [(2, "The first hit"), (5, "Ann takes the lead"), (6, "How it ended")]
    assert [side.medal.title for side in kept.sides] == ["Comeback Star", "Quick Starter"]


def test_the_report_folds_plain_moves_away_and_shows_the_portraits(journal):
    game_id = journal.begin(comeback())
    keep_portraits(journal, game_id, {"crane": np.zeros((64, 64, 3), np.uint8)})
    story, ledger = export_game(journal, game_id, "html", draw_figure).decode().split("<details>")
    assert ("frog moves" in story, ledger.count("frog moves"), "tiger attacks" in story) == (False, 2, True)
    assert story.count("data:image/jpeg") == 1 and "Quick Starter" in story
