"""The play screen while a camera referees. The footage is composited from a rendered table's stills."""

import threading

import pytest

from calibration.fitting.fit import fit_table
from companion.play import intents
from companion.play.camera.pointer import Pointing
from companion.play.camera.service import CameraService
from companion.play.updates import Question
from companion.rules.game import Game
from companion.rules.model.setup import Player
from companion.setup.camera.saved_table import save_table
from companion.setup.draft import SetupDraft, save_draft
from companion.ui.play.markings import question_marks
from companion.ui.table.marks import Halo, Phantom, Trail
from companion.ui.widgets.pictures import Picture
from companion.vision.sources.pictures import read_picture
from companion.vision.sources.recorder import Recorder
from companion.vision.types import Sighting, Tracked
from tests.ui.games import MELEE, begin, written
from tests.ui.helpers import Driver
from tests.ui.setup.helpers import choose, wait_to_tap
from tests.vision.stage import Stage

TIGER, FROG = "red-tiger-1", "blue-frog-1"


def film(folder, path):
    """Red's tiger advances. Blue's frog leaps too far, is put back, hops, and is eaten."""
    stage = Stage(folder, "scene-1.jpg")
    stage.deploy({TIGER: (-260, 0), FROG: (260, 0)})
    moves = ({TIGER: (-130, 0)}, {FROG: (40, 300)}, {FROG: (260, 0)}, {FROG: (50, 0)}, {TIGER: (-5, 0)}, {FROG: None})
    with Recorder(path) as recorder:
        for frame in stage.hold(1.5):
            recorder.write(frame)
        for move in moves:
            for frame in stage.reach(move, seconds=1.5):
                recorder.write(frame)


def test_from_launch_to_result_with_no_tap_after_the_start(fixtures, tmp_path, monkeypatch):
    oak, heard = fixtures / "scenes" / "1-oak-daylight", []
    film(oak, footage := tmp_path / "duel.mp4")
    save_table(fit_table(read_picture(oak / "sheet.jpg"), read_picture(oak / "empty.jpg")))
    draft = SetupDraft(players=[Player("Red", 80, colour="red"), Player("Blue", 88, colour="blue")])
    draft.options["deploy"] = "2"
    save_draft(draft)
    monkeypatch.setattr("companion.ui.sounds.sound", heard.append)
    with Driver(source=str(footage)) as ui:
        choose(ui, "Indignity", "With a camera")
        wait_to_tap(ui, "Start!")
        ui.wait_for("This is a recording")
        ui.wait_for(lambda: ui.app.camera.ended or ui.sees("Red wins!"))
        ui.wait_for(lambda: ui.widgets(Picture))
        assert ui.sees("Red wins!") and ui.sees("Red's tiger") and not ui.sees("Toss")
        assert heard.count("bad") == 1 and heard[-1] == "win"
        assert ui.app.journal.summary(ui.app.session.game_id).winner == "Red"
        ui.check("camera-result")


def see(ui, session, **moved):
    """Show the session a table, from another thread as the camera does. A figure moved to None has vanished."""
    places = {each.id: each.at for each in session.game.setup.figures} | moved
    figures = tuple(
        Tracked(each.id, each.player, each.kind, places[each.id], ())
        for each in session.game.setup.figures
        if places[each.id]
    )
    seen = intents.SeeFigures(Sighting(0.0, figures), source=intents.CAMERA)
    thread = threading.Thread(target=session.do, args=(seen,))
    thread.start()
    thread.join()
    ui.settle()


@pytest.fixture
def session(ui):
    session = begin(ui, written(MELEE))
    see(ui, session)
    return session


def test_a_call_shows_a_ghost_and_can_be_overruled(ui, session):
    see(ui, session, tiger=(-420, 40))
    assert ui.sees("too far")
    assert [mark.at for mark in ui.table.marks if isinstance(mark, Phantom)] == [(-120, 40)]
    ui.check("call")
    ui.tap("Allow it")
    assert session.state.figures["tiger"].at == (-420, 40) and not session.snapshot.calls


def test_after_an_undo_one_tap_accepts_the_table(ui, session):
    see(ui, session, tiger=(-220, 40))
    ui.tap("Undo")
    assert ui.sees("The table does not match")
    ui.check("ghosts")
    ui.tap("Accept the table")
    assert session.state.figures["tiger"].at == (-220, 40) and not ui.sees("does not match")


def test_a_question_is_answered_with_a_tap(ui, session):
    see(ui, session, far=None)
    ui.check("question")
    ui.tap(next(answer for answer in session.question.answers if "lain" in answer))
    assert session.state.figures["far"].state == "slain"


def test_the_figure_in_question_is_marked_until_the_answer(ui, session):
    see(ui, session, far=None)
    assert Halo("far") in ui.app.screen.table.marks
    ui.tap("Yes, only lifted")
    assert Halo("far") not in ui.app.screen.table.marks


def test_spare_paper_is_marked_where_it_lies_and_not_at_the_nearest_figure(session):
    marks = question_marks(session.state, Question("Is that spare paper?", ("Yes", "No"), "far", (10, 20)))
    assert [mark.at for mark in marks] == [(10, 20)]


def test_pointing_selects_and_a_laid_finger_is_drawn(ui, session):
    camera = CameraService("unused")
    ui.app.set_camera(camera)
    camera._pointer.pointing = Pointing((-120, 0), "tiger", ((-120, -70), (-120, 0)))
    ui.wait_for("Ada's tiger")
    assert Halo("tiger") in ui.table.marks
    assert any(isinstance(mark, Trail) and mark.points == camera.pointing.laid_mm for mark in ui.table.marks)


def test_a_fault_in_vision_shows_a_message_and_play_goes_on(ui, session, fixtures, monkeypatch):
    threads = set()

    def fail(*_):
        threads.add(threading.current_thread())
        raise ZeroDivisionError

    monkeypatch.setattr(CameraService, "_watch", fail)
    camera = CameraService(str(fixtures / "scenes" / "1-oak-daylight" / "empty.jpg"))
    camera.start()
    ui.app.set_camera(camera)
    ui.wait_for("The camera lost track")
    ui.check("camera-trouble")
    ui.drag_table((-120, 40), (-200, 40))
    assert session.state.figures["tiger"].acted and threading.main_thread() not in threads
    ui.tap("Play by touch")
    ui.wait_for(lambda: not ui.sees("lost track"))


def test_a_watched_game_is_resumed_with_its_camera(fixtures):
    oak = fixtures / "scenes" / "1-oak-daylight"
    save_table(fit_table(read_picture(oak / "sheet.jpg"), read_picture(oak / "empty.jpg")))
    with Driver(source=str(oak / "empty.jpg")) as ui:
        game = Game(written(MELEE.replace("Ada", "red").replace("Bo", "blue")))
        ui.app.journal.begin(game, "Kitchen cam")
        ui.app.go_home()
        wait_to_tap(ui, "Carry on")
        ui.tap("Play on")
        ui.wait_for(lambda: ui.app.camera.overhead())
        assert ui.app.camera.trouble is None and ui.app.session.state == game.state
