"""A recorded game in the real window, from the first move to the victory page with no tap."""

import zipfile

import pytest

from companion.play.camera.service import CameraService
from companion.play.session import Session
from companion.rules import Figure, Player, Setup
from companion.rules.events import Overruled
from companion.vision import Recorder
from companion.voice.script import MOST_WORDS
from companion.voice.voice import Voice
from tests.ui.helpers import Driver, Picture
from tests.vision.printed_cards import with_card
from tests.vision.stage import Stage

pytestmark = pytest.mark.slow

TIGER, FROG, SPARE = "red-tiger-1", "blue-frog-1", "blue-frog-2"
PLACES = {TIGER: (-260, 0), FROG: (260, 0), SPARE: (450, 200)}


@pytest.fixture
def stage(fixtures):
    stage = Stage(fixtures / "scenes/1-oak-daylight", "scene-1.jpg")
    stage.deploy(PLACES)
    return stage


def show(stage, name):
    stage.dressing = lambda image: with_card(image, name, (700, 780), 1.6)
    yield from stage.wait(1.0)
    stage.dressing = None
    yield from stage.wait(2.0)


def play(ui, table, path, *parts):
    """Film the parts, and start a game that watches the film."""
    with Recorder(path) as recorder:
        for part in parts:
            for frame in part:
                recorder.write(frame)
    players = Player("Ann", 80, colour="red"), Player("Bo", 88, colour="blue")
    figures = tuple(
        Figure(name, "Ann" if "red" in name else "Bo", name.split("-")[1], at) for name, at in PLACES.items()
    )
    camera = CameraService(str(path), table, paced=False)
    camera.start()
    ui.app.set_camera(camera)
    ui.app.play(Session.start(Setup("indignity", players, figures, anywhere=True), ui.app.journal))
    return ui.app.session


def test_a_question_is_answered_and_a_call_overruled_by_cards(stage, oak_table, tmp_path, monkeypatch, spoken):
    chimes, told, queue = [], [], Voice.queue

    def overhear(voice, lines, snapshot=None):
        """The film runs faster than speech, so the voice will drop some of these as stale."""
        told.append(" ".join(line.text for line in lines))
        queue(voice, lines, snapshot)

    monkeypatch.setattr(Voice, "queue", overhear)
    monkeypatch.setattr("companion.ui.sounds.sound", chimes.append)
    with Driver(no_camera=True) as ui:
        session = play(
            ui, oak_table, tmp_path / "game.mp4",
            stage.hold(1.5),
            stage.reach({TIGER: (-40, 0)}, 1.5), show(stage, "yes"),  # Too far, and allowed.
            show(stage, "end"),
            stage.reach({SPARE: None}, 3.0), show(stage, "no"),  # Was it only lifted?
            stage.reach({FROG: (130, 0)}, 1.5),
            stage.reach({TIGER: (75, 0)}, 1.5),
        )  # fmt: skip
        ui.wait_for(lambda: ui.app.camera.ended)
        assert session.state.outcome, (session.state.figures, told)
        ui.wait_for("Rematch")
        assert ui.sees("Ann wins!") and "card" in chimes
        assert [type(event) for action in session.game.standing for event in action.events].count(Overruled) == 1
        ui.wait_for(lambda: "Ann wins" in spoken[-1])
        said = " ".join(told)
        assert all(words in said for words in ("of a finger too far", "Allowed.", "?", "the blue frog")), said
        assert max(len(each.split()) for each in told) <= MOST_WORDS


def test_a_call_shows_its_evidence_and_one_tap_keeps_the_footage(stage, oak_table, tmp_path, monkeypatch):
    monkeypatch.setattr("companion.ui.widgets.files.documents", lambda: tmp_path)
    with Driver(no_camera=True) as ui:
        play(ui, oak_table, tmp_path / "game.mp4", stage.hold(1.5), stage.reach({TIGER: (-50, 0)}, 1.5))
        ui.wait_for(lambda: ui.app.camera.ended and ui.sees("too far"))
        ui.check("call-with-camera")
        assert not list(tmp_path.rglob("*.zip"))
        ui.tap("Look")
        assert len(ui.widgets(Picture)) == 2
        ui.check("evidence")
        ui.tap("That was wrong")
        ui.tap("save a bug report")
        ui.tap("Save here")
        [report] = tmp_path.glob("wrong-call-*.zip")
        assert {"report.json", "kitchen.table", "frames/0003.jpg"} <= set(zipfile.ZipFile(report).namelist())
