"""Editing a game that was logged afterwards, forgetting a player, and dates that stay put."""

import io
import time
from datetime import UTC, date, datetime

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from companion.errors import CompanionError
from companion.journal import (
    carried_over,
    day,
    edit_game,
    export_game,
    export_games,
    file_name,
    forget_player,
    import_file,
    log_game,
    photo_of,
    read_backup,
    restore_backup,
    series_between,
    set_photo,
)
from companion.journal.journal import Journal, record_of
from companion.journal.records import GameRecord, PlayerProfile, Summary, new_id, now
from companion.journal.storage import rows
from companion.kit.art.figures import draw_figure
from tests.journal.helpers import duel, logged

MARCH = date(2024, 3, 31)


@pytest.fixture
def move_to(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("Windows cannot change a process's time zone")

    def move(hours_east):
        monkeypatch.setenv("TZ", f"XXX{-hours_east:+d}")
        time.tzset()

    yield move
    monkeypatch.undo()
    time.tzset()


def result_of(journal):
    (game,) = journal.games()
    return game.players, game.winner, game.scores, game.local_start.date()


@pytest.mark.parametrize(("here", "there"), [(14, -11), (-11, 14), (0, 13), (0, -12), (9, -8)])
@pytest.mark.parametrize("is_today", [False, True])
def test_a_typed_date_is_the_same_in_every_time_zone(journal, elsewhere, tmp_path, move_to, here, there, is_today):
    move_to(here)
    typed = date.today() if is_today else MARCH
    game_id = log_game(journal, "dizzy", ["Ann", "Bob"], "Ann", day=typed)
    (tmp_path / "all.json").write_bytes(export_games(journal, "json"))
    move_to(there)
    import_file(elsewhere, tmp_path / "all.json")
    edit_game(journal, game_id, "dizzy", ["Ann", "Bob"], "Bob", (), typed)
    for log in (journal, elsewhere):
        (game,) = log.games(typed.isoformat())
        assert day(game.local_start) == f"{typed.day} {typed:%b %Y}"
        assert file_name(game, "csv").startswith(typed.isoformat())
        assert f",{typed} " in export_games(log, "csv").decode()
        assert day(game.local_start) in export_game(log, game_id, "html", draw_figure).decode()


def test_an_older_apps_game_keeps_its_evening_through_an_edit(journal, move_to):
    move_to(-8)
    evening = datetime(2024, 4, 1, 3, 20, 5, 17, UTC)
    old = Summary(new_id(), "dizzy", ("Ann", "Bob"), evening, evening, "afterwards", finished=True)
    journal.add(GameRecord(old))
    assert old.local_start.date() == MARCH
    edit_game(journal, old.id, "dizzy", old.players, "Bob", (), MARCH)
    assert (journal.summary(old.id).started, result_of(journal)[3]) == (evening, MARCH)


@pytest.mark.parametrize(
    ("players", "winner", "scores"),
    [
        (["Ann", "Bob", "Cy"], "Ann", [9, 4, 1]),
        (["cy", "anne", "bob"], "anne", [1, 9, 4]),
        (["Bob", "Cy"], None, [4, 1]),
        (["Di", "Anne", "Bob", "Cy"], "Anne", [0, 9, 4, 1]),
    ],
)
def test_the_result_follows_the_players(journal, players, winner, scores):
    game_id = log_game(journal, "indignity", ["Anne", "Bob", "Cy"], "Anne", [9, 4, 1])
    assert carried_over(journal.summary(game_id), players) == (winner, scores)


def test_the_later_edit_wins_an_import_and_a_restore_undoes_it(journal, elsewhere, tmp_path):
    game_id = log_game(journal, "indignity", ["Anne", "Bob"], "Anne", [9, 4], MARCH, "close")
    before, backup = result_of(journal), journal.writer.back_up()
    (tmp_path / "before.json").write_bytes(export_games(journal, "json"))
    edit_game(journal, game_id, "indignity", ["Ann", "Bob"], "Bob", [4, 9], date(2024, 1, 2))
    forget_player(journal, "anne")
    (tmp_path / "after.json").write_bytes(export_games(journal, "json"))
    for log, files in ((journal, ["before"]), (elsewhere, ["before", "after", "before"])):
        for name in files:
            import_file(log, tmp_path / f"{name}.json")
        assert result_of(log) == (("Ann", "Bob"), "Bob", (4, 9), date(2024, 1, 2))
        assert (log.summary(game_id).notes, series_between(log, ["Bob", "Ann"]).points["Bob"]) == ("close", 9)
    assert journal.player("Anne") is None
    restore_backup(journal, read_backup(journal, backup.path))
    assert result_of(journal) == before


def test_a_refereed_game_cannot_be_edited_and_its_players_cannot_be_forgotten(journal):
    game_id, _ = logged(journal)
    with pytest.raises(CompanionError, match="refereed move by move"):
        edit_game(journal, game_id, "indignity", ["Ann", "Bob"], "Bob", (), MARCH)
    with pytest.raises(CompanionError, match="Ann is in 1 game"):
        forget_player(journal, "ANN")
    with pytest.raises(CompanionError, match="Did you mean 'Bob'"):
        forget_player(journal, "Bbo")
    assert (journal.summary(game_id).winner, len(journal.players())) == ("Ann", 2)


def test_a_photo_is_shrunk_reported_exported_and_removed(journal, elsewhere, tmp_path):
    game_id = log_game(journal, "dizzy", ["Ann", "Bob"], None)
    set_photo(journal, game_id, np.full((1500, 2000, 3), (0, 0, 250), np.uint8))
    photo = Image.open(io.BytesIO(photo_of(journal, game_id)))
    assert photo.size == (1024, 768)
    assert photo.getpixel((9, 9)) == pytest.approx((250, 0, 0), abs=4)
    assert b"data:image/jpeg" in export_game(journal, game_id, "html", draw_figure)
    (tmp_path / "all.json").write_bytes(export_games(journal, "json"))
    import_file(elsewhere, tmp_path / "all.json")
    assert photo_of(elsewhere, game_id) == photo_of(journal, game_id)
    set_photo(journal, game_id, None)
    assert photo_of(journal, game_id) is None


@pytest.mark.parametrize("path", ["/home/private/a.game", r"C:\Users\private\a.game", "../private/a.game"])
def test_no_export_names_a_folder(journal, path):
    record = record_of(duel(), "")
    game_id = journal.add(replace(record, summary=replace(record.summary, source=path)))  # As older apps stored it.
    assert b'"source":"a.game"' in export_games(journal, "json")
    for form in ("json", "game", "csv", "html"):
        assert b"private" not in export_game(journal, game_id, form, draw_figure)


def test_an_older_log_with_both_apostrophes_has_one_player(data_home):
    with Journal(data_home) as old:
        game_id = log_game(old, "indignity", ["O’Neil", "Bo"], "Bo", [0, 5], notes="Bo’s day")
        old.remember_finger("O’Neil", 70)

        def file_as_the_older_app_did(tables):
            run = tables.connection.execute
            run("UPDATE facts SET key = 'o’neil' WHERE key = ?", ("o'neil",))
            run("UPDATE games SET party = ?", ("bo\no’neil",))
            twin = rows.encode_with_crc(rows.PlayerRow(PlayerProfile("O'Neil", now())))
            run("INSERT INTO facts VALUES ('player', ?, ?)", ("o'neil", twin))

        old.writer.write(file_as_the_older_app_did)
    with Journal(data_home) as journal:
        assert (len(journal.players()), journal.player("o'neil").finger_mm) == (2, 70)
        assert series_between(journal, ["O'Neil", "Bo"]).points["Bo"] == 5
        assert [game.id for game in journal.games("o'neil bo's")] == [game_id]
