"""Playing the computer on the screen, and hints."""

import pytest

from calibration.fitting.fit import fit_table
from companion.play import intents
from companion.play.computer.seats import ComputerSeats
from companion.rules import Player
from companion.rules import commands as do
from companion.setup.camera.saved_table import save_table
from companion.setup.draft import SetupDraft, save_draft
from companion.ui.table.marks import Phantom, Ring
from companion.vision.sources.pictures import read_picture
from companion.vision.sources.recorder import Recorder
from tests.ui.games import MELEE, begin, written
from tests.ui.helpers import Driver
from tests.ui.setup.helpers import accept_armies, choose
from tests.vision.stage import Stage

AGAINST_HARD = MELEE.replace("finger 84 half 46", "finger 84 half 46 autoplay hard")


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(ComputerSeats, "pace", 0)


@pytest.fixture
def stepped(monkeypatch):
    """The computer moves only when the test calls `advance`."""
    monkeypatch.setattr(ComputerSeats, "start", lambda _: None)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["Indignity", "Dice Skirmish", "Dizzy Dancing"])
def test_setting_up_against_the_computer(ui, quick, game):
    ui.tap("New game")
    ui.tap(game)
    ui.tap("Play the computer")
    if game == "Indignity":
        ui.check("computer-levels")
    ui.tap("Count Crease: hard")
    if game == "Indignity":
        ui.check("computer-seat")
    ui.tap("Next")
    if ui.sees("How will you play?"):
        assert "Just keep score" not in ui.buttons()
        ui.tap("On the screen")
    if ui.sees("How do you win?"):
        ui.tap("Next")
    if ui.sees("Fingers, please"):
        ui.tap("Child")
        ui.tap("Next")
    assert "Nobody is peeking" not in ui.buttons()
    accept_armies(ui)
    ui.tap("Start!")
    session = ui.app.session
    person, computer = session.state.setup.players
    assert (computer.name, computer.computer, computer.finger_mm) == ("Count Crease", "hard", person.finger_mm)
    while not any(step.source == "computer" for step in ui.app.journal.record(session.game_id).steps):
        if "Hint" in ui.buttons():
            ui.tap("Hint")
        if "Do it" in ui.buttons():
            ui.tap("Do it")
        ui.settle()
    assert [profile.name for profile in ui.app.journal.players()] == [person.name]


@pytest.mark.slow
def test_its_turn_is_shown_and_an_undo_stops_it(ui, stepped, spoken):
    begin(ui, written(AGAINST_HARD))
    seats = ui.app.session.seats
    ui.tap("End turn")
    assert not {"End turn", "Hint"} & set(ui.buttons())
    seats.advance()
    ui.wait_for("Bo: “My ")
    ui.check("computer-turn")
    seats.advance()
    ui.settle()
    ui.tap("Undo")
    ui.wait_for("Bo waits for you.")
    ui.check("computer-paused")
    ui.tap("Back to my turn")
    assert (ui.app.session.state.to_act, ui.app.session.snapshot.can_undo) == ("Ada", False)


@pytest.mark.slow
def test_on_a_real_table_it_shows_a_ring(ui, stepped):
    begin(ui, written(AGAINST_HARD))
    seats = ui.app.session.seats
    session = ui.app.session
    session.do(intents.Equip(camera=True, die=False))
    ui.tap("End turn")
    seats.advance()
    assert session.snapshot.awaits_hands, "a camera that has seen nothing cannot have seen the move made"
    ui.wait_for("Move ")
    assert any(
        isinstance(mark, Ring) and mark.at == session.snapshot.computer_said.legs[0].ring for mark in ui.table.marks
    )
    ui.check("computer-ring")
    order = session.snapshot.computer_said
    ui.tap("Done")
    seats.advance()
    assert session.snapshot.computer_said != order


@pytest.mark.slow
def test_a_hint_is_one_tap_and_is_noted(ui):
    begin(ui, written(MELEE))
    session = ui.app.session
    ui.tap("Hint")
    ui.wait_for(lambda: "Do it" in ui.buttons())
    ui.check("hint")
    assert ui.app.journal.summary(session.game_id).notes == "Hints for Ada, by turn: 1"
    ui.tap("Do it")
    assert isinstance(session.game.standing[-1].command, do.Attack)
    assert "Do it" not in ui.buttons()


@pytest.mark.slow
def test_its_games_have_a_tab_of_their_own(ui, stepped):
    begin(ui, written(AGAINST_HARD))
    ui.app.session.play(do.Concede("Bo"))
    ui.app.go_home()
    ui.tap("History")
    ui.tap("Scores")
    assert ui.sees("Nobody has finished a game yet.")
    ui.tap("Computer")
    assert ui.sees("1 – 0")
    ui.check("computer-statistics")


@pytest.mark.slow
def test_under_a_camera_it_shows_its_army_and_where_it_wants_it(fixtures, tmp_path):
    oak = fixtures / "scenes" / "1-oak-daylight"
    stage = Stage(oak, "scene-1.jpg")
    stage.deploy({"red-tiger-1": (-260, 0)})
    with Recorder(footage := tmp_path / "waiting.mp4") as recorder:
        for frame in stage.hold(2):
            recorder.write(frame)
    save_table(fit_table(read_picture(oak / "sheet.jpg"), read_picture(oak / "empty.jpg")))
    draft = SetupDraft(players=[Player("Red", 80, colour="red"), Player("Pip", colour="blue", computer="easy")])
    draft.options["deploy"] = "3"
    save_draft(draft)
    with Driver(source=str(footage)) as ui:
        choose(ui, "Indignity", "With a camera")
        ui.wait_for("Pip would like 1 ")
        assert {mark.figure.player for mark in ui.table.marks if isinstance(mark, Phantom)} == {"Pip"}
        ui.check("computer-confirm")
