"""One thread owns the game: stale commands, faults, and a store that is busy."""

import sqlite3
import threading
from contextlib import closing

import pytest

from companion.journal.storage.database import Database
from companion.play import intents
from companion.play.camera.service import CameraService
from companion.rules import Action, Refusal
from companion.rules.commands import End, Move
from companion.userdata.log import MAX_BYTES, OLD_LOGS, log_path, start_log
from tests.hardware.helpers import wait_for

DUEL = "figure r red frog at 0 0 radius 12\nfigure b blue frog at 600 0 radius 12"


@pytest.fixture
def table(start):
    """Red has moved, under a clock that stands still."""
    table = start(DUEL).hands().hands(r=(100, 0))
    table.session.clock = lambda: 0.0
    return table


def test_an_end_meant_for_a_turn_that_the_camera_has_passed_skips_nobody(table):
    shown = table.session.snapshot
    table.hands(b=(500, 0))
    table.session.clock = lambda: 60.0
    assert isinstance(table.session.do(intents.EndGo(version=shown.version)), Refusal)
    assert table.to_act == "blue"


def test_nor_does_one_that_was_on_its_way_as_the_screen_changed(table):
    session = table.session
    table.hands(b=(500, 0))
    assert "over already" in session.do(intents.EndGo(version=session.snapshot.version)).why
    session.clock = lambda: 2.0
    session.do(intents.EndGo(version=session.snapshot.version))
    assert table.to_act == "red"


def test_a_late_end_counts_within_its_turn_but_a_late_undo_does_not(table):
    shown = table.session.snapshot
    table.hands(r=(150, 0))
    assert isinstance(table.session.do(intents.TakeBack(version=shown.version)), Refusal)
    assert isinstance(table.session.do(intents.EndGo(version=shown.version)), Action)
    assert table["r"].at == (150, 0)


def test_a_snapshot_stays_as_it_was(table):
    shown = table.session.snapshot
    before = (shown.version, shown.state, list(shown.game.standing))
    table.session.play(End())
    assert (shown.version, shown.state, shown.game.standing) == before
    assert table.session.snapshot.version > shown.version


def test_every_input_is_played_on_one_thread(table):
    threads = set()
    table.session.listen(lambda _: threads.add(threading.current_thread()))
    other = threading.Thread(target=table.session.play, args=(End(),))
    other.start()
    other.join()
    table.hands(b=(500, 0))
    assert len(threads) == 1
    assert not threads & {other, threading.current_thread()}


def test_a_listener_that_raises_is_logged_and_the_others_still_hear(table):
    start_log()
    heard = []
    table.session.listen(lambda _: 1 / 0)
    table.session.listen(heard.append)
    assert isinstance(table.session.play(End()), Action)
    assert len(heard) == 1
    assert "ZeroDivisionError" in log_path().read_text()


def test_a_listener_can_post_a_command(table):
    posted = []
    table.session.listen(lambda _: posted or posted.append(table.session.send(intents.Play((Move("b", (500, 0)),)))))
    table.session.play(End())
    assert isinstance(posted[0].result(), Action)


def test_a_move_does_not_wait_for_a_busy_store(table, data_home, monkeypatch):
    waits_ms, run = [], Database._run

    def spy(self, work, writing):
        try:
            return run(self, work, writing)
        finally:
            waits_ms.append(self._tables.connection.execute("PRAGMA busy_timeout").fetchone()[0])

    with closing(sqlite3.connect(data_home / "games.sqlite")) as holder, monkeypatch.context() as patch:
        holder.execute("BEGIN IMMEDIATE")
        patch.setattr(Database, "_run", spy)
        for _ in range(5):
            table.session.play(End())
        assert (sum(waits_ms), "another copy" in table.journal.trouble) == (100, True)
    wait_for(lambda: table.journal.all_saved)


def test_a_fault_on_the_cameras_thread_leaves_its_traceback(fixtures, monkeypatch):
    start_log()
    monkeypatch.setattr(CameraService, "_watch", lambda *_: {}["oops"])
    camera = CameraService(str(fixtures / "scenes/1-oak-daylight/empty.jpg"))
    camera.start()
    wait_for(lambda: camera.trouble)
    camera.stop()
    assert str(log_path()) in camera.trouble
    assert "Traceback" in log_path().read_text() and "oops" in log_path().read_text()


def test_the_log_rotates_and_takes_a_threads_last_error(data_home, monkeypatch):
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    start_log()
    for _ in range(OLD_LOGS + 3):
        thread = threading.Thread(target=lambda: {}["x" * (MAX_BYTES * 2 // 3)])
        thread.start()
        thread.join()
    sizes = [path.stat().st_size for path in data_home.glob("companion.log*")]
    assert (len(sizes), max(sizes) < MAX_BYTES) == (OLD_LOGS + 1, True)
