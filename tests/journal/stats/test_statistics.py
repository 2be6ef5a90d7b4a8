"""Series and totals, against sums done by hand."""

import pytest

from companion.journal.manual_entry import log_game
from companion.journal.stats.series import every_series, series_between, start_afresh
from companion.journal.stats.totals import Rivalry, Tally, statistics
from companion.journal.storage.sql import Tables
from companion.rules.commands import Adjust, Concede, Correct, Draw, End, Move, Redo, Undo
from companion.rules.game import Game
from tests.journal.helpers import TO_THE_END, logged, play


def test_points_tally_between_the_same_players_however_they_sit(journal):
    logged(journal)
    log_game(journal, "indignity", ["bob", "ann"], "bob", [12, 2.5])
    log_game(journal, "indignity", ["Ann", "Bob", "Cy"], "Ann", [9, 0, 0])
    log_game(journal, "dizzy", ["Ann", "Bob"], "Ann")
    logged(journal, commands=TO_THE_END[:2])
    ours = series_between(journal, ["Ann", "Bob"])
    assert (ours.points, ours.wins, ours.scored("Ann")) == ({"Ann": 8.5, "Bob": 12}, {"Ann": 1, "Bob": 1}, [6, 2.5])
    assert [len(each.games) for each in every_series(journal)] == [2, 1]


def test_a_new_series_starts_from_nothing(journal):
    logged(journal)
    start_afresh(journal, ["Bob", "Ann"])
    assert every_series(journal) == []
    logged(journal, "Bob", "Ann")
    assert series_between(journal, ["Ann", "Bob"]).points == {"Ann": 0, "Bob": 6}


def test_totals(journal):
    logged(journal)
    logged(journal, commands=(Draw(),))
    logged(journal, commands=TO_THE_END[:2])
    log_game(journal, "skirmish", ["Cy", "Bob", "Ann"], "Bob")
    totals = statistics(journal)
    ann, bob, cy = totals.players
    assert totals.games == 3
    assert ann == Tally("Ann", 3, 1, 1, 1, 2, 1, ann.fingers_travelled)
    assert ann.fingers_travelled == pytest.approx(2 + (219.3 - 80) / 80, abs=0.1)
    assert (bob, cy) == (Tally("Bob", 3, 1, 1, 1, 1, 2, 1.0), Tally("Cy", 1, lost=1))
    assert totals.head_to_head[0] == Rivalry(("Ann", "Bob"), [1, 1], 3)
    assert [(each.name, each.played, each.won, each.indignities_dealt) for each in totals.creatures] == [
        ("frog", 2, 1, 0),
        ("tiger", 2, 1, 2),
        ("crane", 2, 0, 1),
    ]
    assert statistics(journal) == totals
    assert statistics(journal, "skirmish").players[0] == Tally("Bob", 1, 1)


def test_an_adjusted_move_counts_once_and_an_undone_one_never(journal):
    moves = (Move("tiger", (-220, 0)), Adjust("tiger", (-180, 0)), Move("frog", (-300, 380)), Undo(), End())
    game_id, game = logged(journal, commands=(*moves, Concede("Bob")))
    assert statistics(journal).players[0].fingers_travelled == 1.5
    play(journal, game_id, game, Undo(), End(), Move("frog", (-300, 380)), Concede("Bob"))
    assert statistics(journal).players[0].fingers_travelled == 2.5


def test_totals_are_stored_with_the_game_and_counted_again_if_lost(journal):
    game_id, _ = logged(journal)
    journal.set_notes(game_id, "a rout")
    stored, totals = journal.writer.read(Tables.army_stats), statistics(journal)
    assert [(each.kind, each.dealt) for each in stored[game_id]] == [("tiger", 2), ("frog", 0), ("crane", 1)]
    for lost in (None, b"\xff["):
        journal.writer.write(lambda tables, lost=lost: tables.connection.execute("UPDATE games SET deeds = ?", (lost,)))
        assert statistics(journal) == totals
        assert journal.writer.read(Tables.army_stats) == stored


def test_redone_moves_and_corrected_kinds_are_counted(journal):
    commands = (Move("frog", (-300, 380)), Undo(), Redo(), Correct("frog", kind="crane"), End(), Undo(), Draw())
    _, game = logged(journal, commands=commands)
    assert Game.in_force(game.actions) == game.standing
    assert {each.name: each.fingers_travelled for each in statistics(journal).creatures} == {"crane": 1, "tiger": 0}
