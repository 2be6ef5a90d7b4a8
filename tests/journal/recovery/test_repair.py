"""Damaged stores, and backups."""

import random
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from companion.errors import CompanionError
from companion.journal.journal import Journal
from companion.journal.records import now
from companion.journal.recovery import backups
from companion.journal.recovery.backups import list_backups, thin_out
from companion.journal.recovery.restore import read_backup, restore_backup
from companion.journal.recovery.salvage import Salvage
from companion.journal.renaming import rename_player
from companion.journal.storage.sql import PAGE_BYTES
from tests.journal.helpers import TO_THE_END, contents, logged, play


@pytest.fixture
def store(data_home):
    """A closed log of ten games with no backup. One has notes that span several pages."""
    with Journal(data_home) as journal:
        for number in range(10):
            game_id, _ = logged(journal, f"Player {number}")
        journal.set_notes(game_id, "long " * 3000)
    shutil.rmtree(data_home / "backups")
    return data_home / "games.sqlite"


def overwrite(path, at, data):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(data)


def back_up(folder):
    with Journal(folder) as journal:
        return journal.writer.back_up().path


@pytest.mark.parametrize(
    ("at", "length"), [(0, 100), (0, PAGE_BYTES), (60, 4), (68, 4), (18, 2), (PAGE_BYTES - 300, 200)]
)
def test_a_store_that_sqlite_gives_up_on_is_set_aside_and_recovered_whole(store, at, length):
    before = contents(store.parent)
    overwrite(store, at, b"\xa5" * length)
    wreck = store.read_bytes()
    with Journal(store.parent) as journal:
        assert "Games recovered: 10." in journal.trouble
        assert journal.player("Player 3").finger_mm == 80
    assert contents(store.parent) == before
    assert [path.read_bytes() for path in store.parent.glob("damaged/*/games.sqlite")] == [wreck]


def test_with_a_backup_no_ruined_page_loses_anything(store, tmp_path):
    before = contents(store.parent)
    back_up(store.parent)
    for page in range(store.stat().st_size // PAGE_BYTES):
        folder = shutil.copytree(store.parent, tmp_path / f"page {page}")
        overwrite(folder / store.name, page * PAGE_BYTES, random.Random(page).randbytes(PAGE_BYTES))
        assert contents(folder) == before


def test_with_a_backup_stray_bytes_lose_nothing(store, tmp_path):
    before, chance = contents(store.parent), random.Random(5)
    back_up(store.parent)
    pages, sound = store.stat().st_size // PAGE_BYTES, store.read_bytes()
    in_the_index = [at for at in range(PAGE_BYTES, 3 * PAGE_BYTES) if sound.startswith(min(before).encode(), at)][-1]
    for at in (18, in_the_index, *(chance.randrange(pages) * PAGE_BYTES + chance.randrange(20) for _ in range(15))):
        folder = shutil.copytree(store.parent, tmp_path / f"byte {at}", dirs_exist_ok=True)
        overwrite(folder / store.name, at, b"z")
        with Journal(folder) as journal:
            journal.set_notes(min(before), before[min(before)].summary.notes)
            journal.writer.back_up()
        assert contents(folder) == before


def test_without_a_backup_a_cut_off_store_keeps_what_can_be_read(store):
    before = contents(store.parent)
    store.write_bytes(store.read_bytes()[: store.stat().st_size * 6 // 10])
    after = contents(store.parent)
    assert 3 <= sum(record == before.get(game_id) for game_id, record in after.items()) < 10
    for record in after.values():
        assert record.steps == before[record.summary.split_from or record.summary.id].steps[: len(record.steps)]


def test_a_changed_digit_is_noticed_and_the_result_outlives_the_moves(store):
    before = contents(store.parent)
    overwrite(store, store.read_bytes().rindex(b"-140"), b"-150")
    with Journal(store.parent) as journal:
        journal.writer.back_up()
        assert "1 only in part" in journal.trouble
        results = {each.id: each.winner for each in journal.games() if each.finished}
        assert results == {game_id: record.summary.winner for game_id, record in before.items()}
        assert [each.actions for each in journal.games("unfinished")] == [1]
    assert b"-150" not in list_backups(store.parent)[0].path.read_bytes()


def test_moves_that_are_only_in_the_write_ahead_file_are_recovered(journal, tmp_path):
    game_id, game = logged(journal, commands=TO_THE_END[:4])
    for name, ruin in (("empty", b""), ("junk", b"junk" * 2000)):
        crashed = tmp_path / name
        crashed.mkdir()
        shutil.copy(journal.folder / "games.sqlite-wal", crashed)
        (crashed / "games.sqlite").write_bytes(ruin)
        assert [step.action for step in contents(crashed)[game_id].steps] == game.actions


@pytest.mark.parametrize("ruin", [lambda path: path.unlink(), lambda path: path.write_bytes(b"")])
def test_a_vanished_store_comes_back_from_its_backup(store, ruin):
    before = contents(store.parent)
    back_up(store.parent)
    ruin(store)
    assert contents(store.parent) == before


def test_a_repair_brings_back_nothing_that_was_removed_on_purpose(store):
    back_up(store.parent)
    with Journal(store.parent) as journal:
        journal.delete(journal.games()[0].id)
        rename_player(journal, "Bob", "Robert")
    before = contents(store.parent)
    for _ in range(2):
        overwrite(store, 0, bytes(100))
        assert contents(store.parent) == before
    with Journal(store.parent) as journal:
        assert journal.player("Bob") is None


def test_a_repair_that_is_cut_short_is_finished_next_time(store, monkeypatch):
    before = contents(store.parent)
    overwrite(store, 0, bytes(100))

    def full(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Salvage, "merge_into", full)
        Journal(store.parent).close()
    assert contents(store.parent) == before


@pytest.mark.skipif("sys.platform == 'win32'", reason="Windows moves no file that another copy has open")
def test_a_copy_whose_store_is_set_aside_under_it_writes_to_the_new_one(journal):
    game_id, game = logged(journal, commands=TO_THE_END[:2])
    with Journal(journal.folder) as other:
        other.writer.database.suspect = True
        assert len(other.games()) == 1
    play(journal, game_id, game, *TO_THE_END[2:])
    assert [step.action for step in contents(journal.folder)[game_id].steps] == game.actions


def test_a_backup_is_made_when_a_game_ends(data_home):
    with Journal(data_home) as journal:
        logged(journal, commands=TO_THE_END[:2])
    assert list_backups(data_home) == []
    with Journal(data_home) as journal:
        game_id, _ = logged(journal)
    (backup,) = list_backups(data_home)
    assert read_backup(journal, backup.path).summaries[game_id].winner == "Ann"


def test_restoring_undoes_a_delete_and_a_rename_and_keeps_later_games(store):
    before, backup = contents(store.parent), back_up(store.parent)
    with Journal(store.parent) as journal:
        journal.delete(journal.games()[0].id)
        rename_player(journal, "Player 1", "Player 2")
        later, _ = logged(journal)
        assert restore_backup(journal, read_backup(journal, backup)) == {"added": 1, "restored": 1, "unchanged": 8}
        assert contents(store.parent) == {**before, later: journal.record(later)}
        assert journal.player("Player 1")


def test_what_is_not_a_backup_is_refused(store, tmp_path):
    newer = back_up(store.parent)
    with closing(sqlite3.connect(newer)) as connection:
        connection.execute("PRAGMA user_version = 3")
    (tmp_path / "junk").write_bytes(random.Random(0).randbytes(50_000))
    with Journal(store.parent) as journal:
        for path, why in (
            (newer, "newer"),
            (tmp_path / "junk", "no games"),
            (tmp_path, "no backup"),
            (store, "itself"),
        ):
            with pytest.raises(CompanionError, match=why):
                read_backup(journal, path)


def test_old_backups_are_thinned_to_one_a_week(journal, monkeypatch):
    start = now() - timedelta(days=60)
    for day in range(60):
        monkeypatch.setattr(backups, "now", lambda day=day: start + timedelta(days=day))
        journal.writer.back_up()
        thin_out(journal.folder)
    days = [(backup.made - start).days for backup in list_backups(journal.folder)]
    assert days[:3] == [59, 58, 57]
    assert len(days) <= 7
    assert 32 <= days[-1] <= 38


def test_a_backup_never_takes_the_last_of_the_disk(data_home, monkeypatch):
    monkeypatch.setattr(backups, "SPARE_BYTES", 2**60)
    with Journal(data_home) as journal:
        logged(journal)
    assert (list_backups(data_home), journal.all_saved) == ([], True)
    assert "No backup was made" in journal.trouble
