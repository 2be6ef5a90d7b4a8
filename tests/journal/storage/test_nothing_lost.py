"""Crashes, other copies of the app, and disks that will not take a write."""

import os
import random
import sqlite3
import time
from contextlib import closing

import pytest

from companion.errors import CompanionError
from companion.journal.exchange.exporting import export_games
from companion.journal.journal import Journal
from companion.journal.storage import database
from companion.journal.storage import writer as writer
from companion.journal.storage.database import Database
from companion.rules.commands import End, Move
from tests.journal.helpers import TO_THE_END, contents, logged, play, write_games, write_until_killed

KILLS = 200
KILLS_A_LOG = 20
PATIENCE_S = 120


def test_every_confirmed_action_survives_200_kills(tmp_path, processes):
    chance, kills_mid_game = random.Random(7), 0
    for kill in range(KILLS):
        folder = tmp_path / str(kill // KILLS_A_LOG)
        inbox, outbox = processes.Pipe(duplex=False)
        writer = processes.Process(target=write_until_killed, args=(folder, outbox))
        writer.start()
        outbox.close()
        if kill % 5:  # The others fall while the store is being made, or opened after the last kill.
            assert inbox.poll(PATIENCE_S)
        time.sleep(chance.uniform(0, 0.015))
        assert writer.is_alive()
        writer.kill()
        writer.join()
        confirmed = []
        with pytest.raises((EOFError, OSError)):
            while True:
                confirmed.append(inbox.recv())
        with Journal(folder) as journal:
            assert journal.trouble is None
            assert len(journal.games()) <= 1
            if confirmed:
                kills_mid_game += 1
                game_id, count, _ = confirmed[-1]
                assert {trouble for *_, trouble in confirmed} == {None}
                assert len(journal.load(game_id).actions) in (count, count + 1)
    assert kills_mid_game >= KILLS * 0.8


def test_copies_that_start_together_keep_all_their_games(data_home, processes):
    copies = [processes.Process(target=write_games, args=(data_home, name, 8)) for name in "ABC"]
    for copy in copies:
        copy.start()
    for copy in copies:
        copy.join()
    assert [copy.exitcode for copy in copies] == [0, 0, 0]
    assert sorted(record.summary.winner for record in contents(data_home).values()) == sorted("ABC" * 8)


def test_two_copies_that_continue_one_game_each_keep_their_own_ending(journal):
    game_id, ours = logged(journal, commands=TO_THE_END[:2])
    with Journal(journal.folder) as other:
        theirs = other.load(game_id)
        play(other, game_id, theirs, Move("crane", (100, 0)))
        play(journal, game_id, ours, TO_THE_END[2])
        play(other, game_id, theirs, End())
        play(journal, game_id, ours, *TO_THE_END[3:])
        assert other.trouble is None
    split = journal.summary(journal.stored_id(game_id))
    assert "another copy" in journal.trouble
    assert (split.split_from, split.winner, len(journal.games())) == (game_id, "Ann", 2)
    assert (journal.replay(game_id).actions, journal.replay(split.id).actions) == (theirs.actions, ours.actions)


def test_another_copys_notes_and_deleting_do_not_harm_a_game_in_play(journal):
    game_id, game = logged(journal, commands=TO_THE_END[:1])
    with Journal(journal.folder) as other:
        other.set_notes(game_id, "tense")
        play(journal, game_id, game, TO_THE_END[1])
        assert other.summary(game_id).notes == "tense"
        other.delete(game_id)
        play(journal, game_id, game, *TO_THE_END[2:])
        assert other.replay(game_id).actions == game.actions


@pytest.fixture
def disk(journal, monkeypatch):
    """Fills or frees the disk. A page limit makes SQLite itself report a full one."""
    connect = Database._connect

    def cramped(self, way):
        connection = connect(self, way)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    def set_full(full):
        with journal.writer.lock:
            monkeypatch.setattr(Database, "_connect", cramped if full else connect)
            journal.writer.database.close()

    return set_full


def test_play_goes_on_with_a_full_disk_and_is_saved_when_there_is_room(journal, disk):
    old, _ = logged(journal)
    game_id, game = logged(journal, commands=())
    disk(True)
    play(journal, game_id, game, *[End()] * 60)
    new, new_game = logged(journal, "Cy")
    journal.set_notes(old, "written in the dark")
    assert "disk is full" in journal.trouble
    assert not journal.all_saved
    assert [each.id for each in journal.games()] == [new, game_id, old]
    assert [each.id for each in journal.games("dark")] == [old]
    assert (journal.unfinished().id, journal.player("Cy").finger_mm) == (game_id, 80)
    assert journal.load(game_id).actions == game.actions
    assert new.encode() in export_games(journal, "json")
    with pytest.raises(CompanionError, match="disk is full"):
        journal.delete(old)
    disk(False)
    play(journal, game_id, game, End())
    saved = contents(journal.folder)
    assert journal.trouble is None
    assert [step.action for step in saved[game_id].steps] == game.actions
    assert [step.action for step in saved[new].steps] == new_game.actions
    assert (len(saved), saved[old].summary.notes) == (3, "written in the dark")


def test_saving_is_tried_again_with_no_further_move(journal, disk, monkeypatch):
    monkeypatch.setattr(writer, "RETRY_SECONDS", 0.01)
    disk(True)
    game_id, game = logged(journal, commands=[End()] * 60)
    assert not journal.all_saved
    disk(False)
    deadline = time.monotonic() + PATIENCE_S
    while not journal.all_saved and time.monotonic() < deadline:
        time.sleep(0.01)
    assert len(contents(journal.folder)[game_id].steps) == len(game.actions)


def test_a_folder_that_cannot_be_made_is_saved_to_once_it_can(tmp_path):
    (tmp_path / "in the way").touch()
    with Journal(tmp_path / "in the way" / "log") as journal:
        game_id, game = logged(journal)
        assert "not being saved" in journal.trouble
        assert journal.replay(game_id).actions == game.actions
        (tmp_path / "in the way").unlink()
    assert list(contents(journal.folder)) == [game_id]


@pytest.fixture
def read_only(data_home, monkeypatch):
    """Locks or unlocks the folder. Permissions bind neither root nor Windows, so there SQLite is told not to write."""
    connect = Database._connect

    def lock(locked):
        if os.name == "posix" and os.geteuid():
            for path in (*data_home.glob("games.*"), data_home):
                path.chmod(0o555 if locked else 0o755)
        else:
            monkeypatch.setattr(Database, "_connect", lambda self, way: connect(self, "mode=ro" if locked else way))

    yield lock
    lock(False)


def test_a_read_only_log_is_still_shown_and_played_on(data_home, read_only):
    with Journal(data_home) as journal:
        old, _ = logged(journal, commands=TO_THE_END[:2])
    read_only(True)
    with Journal(data_home) as journal:
        play(journal, old, journal.load(old), *TO_THE_END[2:])
        assert "read-only" in journal.trouble
        assert journal.summary(old).winner == "Ann"
        read_only(False)
    assert contents(data_home)[old].summary.winner == "Ann"
    assert not (data_home / "damaged").exists()


def test_a_store_held_by_another_copy_is_waited_for_in_memory(data_home, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.01)
    with Journal(data_home) as journal, closing(sqlite3.connect(data_home / "games.sqlite")) as holder:
        holder.execute("BEGIN IMMEDIATE")
        game_id, _ = logged(journal)
        assert "another copy" in journal.trouble
    assert contents(data_home)[game_id].summary.winner == "Ann"


def test_a_newer_store_is_refused_untouched(data_home):
    with Journal(data_home) as journal:
        logged(journal)
    with closing(sqlite3.connect(data_home / "games.sqlite")) as newer:
        newer.execute("PRAGMA user_version = 3")
    before = {path: path.read_bytes() for path in data_home.rglob("*") if path.is_file()}
    with pytest.raises(CompanionError, match="newer version"):
        Journal(data_home)
    assert {path: path.read_bytes() for path in data_home.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize("mistake", ["SELECT nothing FROM games", "SELEKT 1", "INSERT INTO facts VALUES (1, 1, NULL)"])
def test_a_mistake_in_sql_leaves_a_healthy_store_where_it_is(journal, mistake):
    game_id, _ = logged(journal)
    with pytest.raises(CompanionError, match=r"mistake.*unharmed"):
        journal.writer.write(lambda tables: tables.connection.execute(mistake))
    assert not (journal.folder / "damaged").exists()
    assert (journal.trouble, list(contents(journal.folder))) == (None, [game_id])


def test_a_store_that_cannot_be_opened_is_not_passed_off_as_empty(tmp_path):
    (tmp_path / "in the way").touch()
    with Journal(tmp_path / "in the way" / "log") as journal:
        assert (journal.games(), "in the way" in journal.trouble) == ([], True)
        for read in (lambda: journal.summary("a" * 12), lambda: journal.writer.read(lambda tables: tables.players())):
            with pytest.raises(CompanionError, match="in the way"):
                read()
