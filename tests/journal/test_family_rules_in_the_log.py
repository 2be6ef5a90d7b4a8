"""Missions, counts, handicaps and guesses, in the log and in its files."""

import csv
import io

import pytest

from companion import journal as log
from companion.rules.commands import Concede, Redo, Undo
from companion.rules.notation.reading import read_game
from tests.journal.helpers import TO_THE_END, duel, logged, play

POND = b"""game indignity
option mission pond
option rounds 2
option wounds gentle
player Ann finger 80
player Bo finger 90 points 35
figure t Ann tiger at 0 0
figure f Bo frog at 120 0
figure c Bo crane at 600 0
start anywhere
"""
PLAY = b"attack t f\nend\nend\nend\nend\n"


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.fixture
def pond(journal):
    """Played into the log step by step, as a live game is."""
    game = read_game(POND, "pond").game
    game_id = journal.begin(game)
    play(journal, game_id, game, *(action.command for action in read_game(POND + PLAY, "pond").game.actions[1:]))
    return journal.summary(game_id)


def test_they_are_told_searched_and_tabled(journal, pond):
    rules = "Hold the pond. 2 rounds. 5 extra points for Bo. Gentle wounds"
    assert f"{rules}. Held the pond: Ann 2, Bo 0. Points lost: Ann 0, Bo 1." in log.details(pond)
    logged(journal)
    assert journal.games("pond") == [pond]
    table = rows(log.export_games(journal, "csv", "pond"))
    assert [(row["rounds held"], row["points lost"]) for row in table] == [("2", "0"), ("0", "1")]
    assert table[0]["family rules"] == rules.replace(".", ";")


@pytest.mark.parametrize("form", ["json", "game"])
def test_they_go_out_and_come_back(journal, elsewhere, pond, tmp_path, form):
    (tmp_path / "file").write_bytes(log.export_game(journal, pond.id, form, None))
    log.import_file(elsewhere, tmp_path / "file")
    (there,) = elsewhere.games()
    assert (there.family, there.counts, there.winner) == (pond.family, ((2, 0), (0, 1)), "Ann")


def test_the_csv_names_whoever_gave_up(journal):
    game_id, _ = logged(journal, commands=[Concede("Bob")])
    assert rows(log.export_game(journal, game_id, "csv", None))[-1]["player"] == "Bob"


def test_a_result_that_rests_on_a_guess_says_so_while_it_stands(journal):
    game = duel()
    game_id = journal.begin(game)
    play(journal, game_id, game, *TO_THE_END[:-1])
    journal.append(game_id, game.play(TO_THE_END[-1]), game.state, "guess")
    results = [log.result(journal.summary(game_id))]
    for commands in ([Undo(), Redo()], [Undo(), TO_THE_END[-1]]):
        play(journal, game_id, game, *commands)
        results.append(log.result(journal.summary(game_id)))
    assert results == ["Ann probably won", "Ann probably won", "Ann won"]
