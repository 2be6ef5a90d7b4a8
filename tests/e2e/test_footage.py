"""From a recording to a logged game, through the real pipeline."""

import json
import math
import sys
import threading
import time

import cv2
import pytest

from calibration.fitting.fit import fit_table
from calibration.table import Table
from companion.journal.journal import Journal
from companion.play.camera.feeds import FigureFeed
from companion.play.camera.pointer import Pointer
from companion.play.camera.service import CameraService
from companion.play.session import Session
from companion.rules.model.setup import Figure, Player, Setup
from companion.setup.from_camera import army_of
from companion.vision import Finder
from companion.vision.sources.frames import Frame
from tests.vision.phone import Phone

PATIENCE_S = 300  # Only a hang takes this long.


def lines_of(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def until(is_so):
    deadline = time.monotonic() + PATIENCE_S
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module")
def oak(tmp_path_factory, fixtures):
    folder, path = fixtures / "scenes/1-oak-daylight", tmp_path_factory.mktemp("oak") / "oak.table"
    fit_table(cv2.imread(str(folder / "sheet.jpg")), cv2.imread(str(folder / "empty.jpg"))).save(path)
    return folder, path


def test_watch_calls_the_one_move_that_is_too_far_and_logs_the_game(companion, fixtures, tmp_path, data_home):
    pine, table = fixtures / "scenes/3-pine-lamp", tmp_path / "pine.table"
    states = json.loads((pine / "truth.json").read_text())["game"]["states"]
    companion("calibrate", "table", pine / "sheet.jpg", "--empty", pine / "empty.jpg", "--out", table)
    lines = lines_of(
        companion(
            *("watch", pine / "game.mp4", "--table", table, "--armies", "orange,yellow", "--fingers", "80,88"),
            *("--roster", "orange=frog,frog,frog,crane,tiger,flapping_crane", "--foil", "yellow", "--json"),
            *("--roster", "yellow=frog,frog,frog,crane,tiger,giant_crab"),
        )
    )
    [foul] = [state for state in states if state["too_far"]]
    [(t, call)] = [(line["t"], call) for line in lines for call in line["calls"]]
    assert (call["call"], call["figure"]) == ("too_far", "yellow-crane-1")
    assert t <= foul["from_s"] + 0.5
    assert (lines[-1]["open_calls"], len(lines[-1]["figures"])) == ([], 11)
    [logged] = lines_of(companion("games", "list", "--json"))
    assert (logged["id"], logged["players"]) == (lines[-1]["game"], ["orange", "yellow"])
    with Journal(data_home) as journal:
        state = journal.replay(logged["id"]).state
    hurt = {(figure.player, figure.kind, figure.state) for figure in state.figures.values() if figure.damage}
    assert (hurt, state.turn) == ({("orange", "frog", "slain"), ("yellow", "tiger", "standing")}, 7)


def test_with_no_roster_the_game_starts_at_the_first_move(companion, oak):
    armies = ("--armies", "Ann=blue,Bo=red", "--fingers", "80/41,88")
    done = companion("watch", oak[0] / "game.mp4", "--table", oak[1], *armies)
    assert "Ann has 6 and Bo has 6" in done.stdout
    assert done.stdout.count("CALL") == done.stdout.count("too far for Bo's crane") == 1


def test_a_single_picture_is_a_deployment(companion, oak):
    folder, table = oak
    done = companion("watch", folder / "scene-1.jpg", "--table", table, "--armies", "red,blue", "--fingers", "80,88")
    assert (done.returncode, "It is in the log as" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("source", "words", "cause"),
    [
        ("missing.mp4", (), "missing.mp4"),
        ("truth.json", (), "not a picture or a video"),
        ("empty.jpg", (), "No red figure"),
        ("scene-1.jpg", ("--fingers", "80"), "one length for each"),
        ("scene-1.jpg", ("--fingers", "80,nan"), "nan"),
        ("scene-1.jpg", ("--armies", "red", "--fingers", "80"), "2 to 4 armies"),
        ("scene-1.jpg", ("--option", "sheilding=off"), "shielding"),
        ("scene-1.jpg", ("--option", "positions=off"), "needs taps"),
        ("scene-1.jpg", ("--option", "deploy=3", "--option", "Deploy=4"), "deploy twice"),
        ("scene-1.jpg", ("--game", "skrimish"), "skirmish"),
        ("scene-1.jpg", ("--game", "skirmish", "--roster", "red=frog"), "plain fighters"),
        ("scene-1.jpg", ("--game", "dizzy", "--roster", "red=Nobody"), "No dancer"),
        ("scene-1.jpg", ("--game", "dizzy"), "board is out of sight"),
    ],
)
def test_bad_input_gets_one_line_and_logs_nothing(companion, oak, data_home, source, words, cause):
    folder, table = oak
    usual = {"--armies": "red,blue", "--fingers": "80,88"}
    usual = [word for pair in usual.items() if pair[0] not in words for word in pair]
    done = companion("watch", folder / source, "--table", table, *usual, *words)
    *troubles, line = done.stderr.splitlines()
    assert len(troubles) == ("--game" in words and "out of sight" in cause)
    assert (done.returncode, cause in line) == (1, True)
    with Journal(data_home) as journal:
        assert journal.games() == []


def test_an_army_of_the_table_s_own_colour_gets_a_warning(companion, oak):
    folder, table = oak
    armies = ("--armies", "red,Bob=#a88462", "--fingers", "80,88")
    done = companion("watch", folder / "scene-1.jpg", "--table", table, *armies)
    assert "The table looks too like the paper of Bob" in done.stderr


def test_the_demo_plays_in_the_terminal_where_there_is_no_display(companion, monkeypatch, data_home):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    done = companion("demo", *([] if sys.platform == "linux" else ["--terminal"]))
    for words in ("too far for Red's tiger", "call on Red's tiger is cleared", "Toss", "rumple", "Red wins"):
        assert words in done.stdout
    with Journal(data_home) as journal:
        assert (journal.games(), journal.players()) == ([], [])


def test_the_camera_thread_holds_a_recording_for_deployment_and_then_referees_it(oak, data_home):
    players = (Player("Ann", 80, colour="blue"), Player("Bo", 88, colour="red"))
    camera, threads, calls = CameraService(str(oak[0] / "game.mp4"), Table.load(oak[1]), paced=False), set(), []
    camera.start()
    until(lambda: camera.frame)
    found = Finder([army_of(player) for player in players], camera.table).find(camera.frame.image)
    figures = tuple(Figure(f"{f.army}-{f.kind}-{n}", f.army, f.kind, f.centre_mm) for n, f in enumerate(found))
    with Journal(data_home) as journal:
        session = Session.start(Setup("indignity", players, figures, anywhere=True), journal)
        session.listen(lambda update: (threads.add(threading.current_thread().name), calls.extend(update.new_calls)))
        camera.follow(session)
        until(lambda: camera.ended)
        assert (camera.trouble, threads, camera.overhead()[0].ndim) == (None, {"game_0"}, 3)
        camera.stop()
    assert ([call.figure.rpartition("-")[0] for call in calls], session.state.turn) == (["Bo-crane"], 7)
    assert len(list((data_home / "photos").rglob("*.jpg"))) == 8


def test_a_live_table_that_is_still_is_decoded_only_now_and_then(oak, data_home, monkeypatch):
    looks, feed, phone = [], FigureFeed.feed, Phone()
    monkeypatch.setattr(FigureFeed, "feed", lambda self, frame: looks.append(frame.look) or feed(self, frame))
    phone.picture = (oak[0] / "empty.jpg").read_bytes
    players = (Player("Ann", 80, colour="blue"), Player("Bo", 88, colour="red"))
    figures = (Figure("a", "Ann", "frog", (-200, 0)), Figure("b", "Bo", "frog", (200, 0)))
    camera = CameraService(f"{phone.url}/video", Table.load(oak[1]))
    with Journal(data_home) as journal:
        camera.follow(Session.start(Setup("indignity", players, figures, anywhere=True), journal))
        camera.start()
        until(lambda: len(looks) > 20 and looks[-1] - looks[-2] >= 3)
        camera.stop()
    phone.stop()
    assert len(set(looks)) == len(looks)


def test_a_camera_that_will_not_open_says_why_and_keeps_trying(tmp_path, oak):
    camera = CameraService(str(tmp_path / "late.jpg"))
    camera.start()
    until(lambda: camera.trouble)
    assert "late.jpg" in camera.trouble
    (tmp_path / "late.jpg").write_bytes((oak[0] / "sheet.jpg").read_bytes())
    until(lambda: camera.frame)
    camera.stop()
    assert camera.trouble is None


def test_a_finger_laid_on_the_table_is_given_at_the_players_measured_length(oak, data_home):
    folder, table = oak[0], Table.load(oak[1])
    bare, hand = (cv2.imread(str(folder / name)) for name in ("sheet.jpg", "hand-2.jpg"))
    tip_px = json.loads((folder / "truth.json").read_text())["hands"]["hand-2.jpg"]["tip_px"]
    players = (Player("red", 71), Player("blue", 88))
    figures = tuple(
        Figure(player.name, player.name, "frog", (x, 0)) for player, x in zip(players, (-500, 500), strict=True)
    )
    with Journal(data_home) as journal:
        session = Session.start(Setup("indignity", players, figures, anywhere=True), journal)
        feed, pointer, laid = FigureFeed(session, table), Pointer(), []
        for second, picture in enumerate((bare, hand, bare)):
            for look in range(20):
                frame = Frame(picture, 2 * second + look / 10)
                feed.feed(frame)
                pointer.feed(frame, table, feed.watcher.resting_px, session.state)
                pointer.close()
            laid.append(pointer.pointing and pointer.pointing.laid_mm)
    assert (laid[0], laid[2], math.dist(*laid[1])) == (None, None, pytest.approx(71))
    assert math.dist(laid[1][1], table.to_mm([tip_px])[0]) < 8
