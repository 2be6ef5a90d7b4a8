"""The mirror and the pairing dialogs, with a plain client in the browser's place."""

import numpy as np
import pytest

from companion.remote import inputs
from companion.ui import stage
from companion.ui.remote.mirror import LINGER_FRAMES, MOST_PIXELS, drawing_size
from companion.ui.widgets.files import FileChooser
from tests.qr import read_qr
from tests.remote.client import Client
from tests.ui.games import BRAWL, MELEE, begin, written
from tests.ui.helpers import Driver, Window, dialogs

SIZE = 1024, 640


def paint(ui):
    for _ in range(LINGER_FRAMES + 1):
        ui.frame()
    ui.paint()


def sit(ui, client, size=SIZE):
    client.join()
    client.send({"type": "size", "width": size[0], "height": size[1], "density": 1})
    ui.wait_for(lambda: stage.tablet and stage.size_px() == size)
    look(ui, client)


def look(ui, client):
    """Give the client the picture of what is on show, so that its next inputs are meant for that."""
    paint(ui)
    client.catch_up()


def touches(ui, name, *phases, picture=SIZE):
    x, y = ui.find(name).center
    return [
        {"type": "touch", "phase": phase, "finger": 1, "x": x, "y": SIZE[1] - y, "picture": picture} for phase in phases
    ]


@pytest.fixture
def tablet(ui):
    ui.tap("Use a tablet")
    with Client(dialogs()[0].address, "tablet") as client:
        sit(ui, client)
        assert not dialogs()
        yield client


def scanned(ui):
    return read_qr(np.asarray(ui.screenshot().convert("L")))


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ((1180, 820, 2), (2360, 1640)),
        ((390, 844, 1), (600, 1298)),
        ((1366, 1024, 2), (2732, 2048)),
        ((1, 20_000, 9), None),
    ],
)
def test_the_drawing_has_the_tablets_pixels_within_bounds(page, expected):
    (width, height), _ = drawing_size(inputs.Size(*page))
    assert (width, height) == (expected or (600, 4096)) and width * height <= MOST_PIXELS


@pytest.mark.slow
def test_the_button_starts_sharing_and_its_codes_can_be_scanned(ui):
    assert ui.app.mirror is None
    ui.check("pair-tablet", ui.app.pair_tablet)
    ui.tap("Close")
    ui.tap("Use a tablet")
    lease = ui.app.mirror.lease
    assert scanned(ui) == lease.address("screen")
    ui.tap("Only to watch")
    before = lease.address("watch")
    assert scanned(ui) == before
    with Client(before) as watcher:
        watcher.join(new=False)
        paint(ui)
        assert dialogs() and watcher.catch_up() is None, "a watcher could scan the players' code"
        watcher.join()
        ui.wait_for(lambda: not dialogs())
        look(ui, watcher)
        assert watcher.image
    ui.tap("Use a tablet")
    ui.tap("Nothing happens?")
    assert ui.sees("guest network")
    ui.check("pair-help")
    ui.tap("Forget all devices")
    ui.tap("Forget them")
    assert lease.address("watch") != before
    ui.tap("Use a tablet")
    ui.tap("Stop sharing")
    assert ui.app.mirror is None and ui.flaws() == [] and np.asarray(ui.screenshot()).std() > 20


def test_a_tap_counts_only_on_a_picture_of_what_is_on_show(ui, tablet):
    tablet.send(*touches(ui, "Rules", "down", "cancel", "up"), *touches(ui, "Rules", "down", "up", picture=(640, 1024)))
    paint(ui), paint(ui)
    assert ui.sees("New game")
    ui.app.show("settings")
    paint(ui)
    tablet.send(*touches(ui, "Huge", "down", "up"), {"type": "key", "name": "escape"})
    paint(ui), look(ui, tablet)
    assert ui.app.settings.text_size == "normal" and ui.sees("Text size")
    tablet.send(*touches(ui, "Huge", "down", "up"))
    ui.wait_for(lambda: ui.app.settings.text_size == "huge")


def test_taps_on_one_picture_of_a_game_end_one_turn(ui, tablet):
    begin(ui, written(MELEE))
    look(ui, tablet)
    turn = ui.app.session.state.turn
    for _ in range(3):
        tablet.send(*touches(ui, "End turn", "down", "up"))
        ui.wait_for(lambda: ui.app.screen.snapshot.state.turn > turn)
        paint(ui)
    assert ui.app.session.state.turn == turn + 1


def test_drawn_in_software_a_dense_tablet_gets_a_draft_and_then_the_sharp_picture(ui, tablet, monkeypatch):
    monkeypatch.setattr(ui.app.mirror._offscreen, "in_software", True)
    monkeypatch.setattr("companion.ui.remote.mirror.DRAFT_S", 1e9)
    monkeypatch.setattr("companion.ui.remote.mirror.LIFTED_DRAFT_S", 1e9)
    tablet.send({"type": "size", "width": SIZE[0] / 2, "height": SIZE[1] / 2, "density": 2})
    ui.wait_for(lambda: stage.density() == 2)
    look(ui, tablet)
    tablet.send(*touches(ui, "Settings", "down", "up"))
    ui.wait_for("Text size")
    ui.paint()
    assert tablet.catch_up() and tablet.sharp != tablet.version
    draft = np.asarray(tablet.image, int)
    ui.app.mirror._drafting_until_s = 1e-9
    paint(ui)
    assert tablet.catch_up() and tablet.sharp == tablet.version
    assert 0 < np.abs(np.asarray(tablet.image, int) - draft).mean() < 10


def test_an_idle_screen_makes_no_new_picture_even_with_a_cursor(ui, tablet):
    from companion.ui.widgets.entry import ask_text

    typed = []
    ask_text("Name", "", typed.append, longest=5)
    look(ui, tablet)
    [box] = tablet.join()["boxes"]
    tablet.send({"type": "typed", "box": box["id"], "text": "Zoë\nabc", "stamp": "1"})
    tablet.send({"type": "key", "name": "v", "modifiers": ["ctrl"]})
    paint(ui), paint(ui)
    assert tablet.catch_up()
    paint(ui)
    assert tablet.catch_up() == [] and not ui.find("Name").cursor_blink
    tablet.send({"type": "key", "name": "enter"})
    ui.wait_for(lambda: typed == ["Zoë a"])


def test_the_tablet_cannot_see_the_disk_and_the_computer_can_take_the_screen_back(ui, tablet):
    ui.app.show("print")
    ui.app.screen._wanted = {part: part == "cards" for part in ui.app.screen._wanted}
    look(ui, tablet)
    tablet.send(*touches(ui, "Make the PDF", "down", "up"))
    ui.wait_for(lambda: ui.app.mirror.lease.link._downloads)
    assert tablet.join()["downloads"] == {"1": "indignity-kit.pdf"} and not dialogs()
    assert tablet.ask("GET", "/screen/download", name="1")[1].startswith(b"%PDF")
    assert list(stage.tablet.outbox.iterdir()) == []
    FileChooser("Import", pytest.fail).open()
    assert ui.sees("cannot look through the computer's files") and not isinstance(dialogs()[0], FileChooser)

    paint(ui)
    assert np.asarray(ui.screenshot())[100:400].std() > 10, "the window shows the tablet's picture"
    ui.press("escape")
    assert dialogs(), "the computer's keys are off while the tablet plays"
    ui.tap_at(5, 5)
    assert (stage.tablet, tuple(ui.app.size)) == (None, tuple(Window.size))
    assert tablet.send(*touches(ui, "OK", "down", "up")) == 409
    FileChooser("Import", pytest.fail).open()
    paint(ui)
    assert isinstance(dialogs()[0], FileChooser) and tablet.catch_up() is None
    tablet.ask("POST", "/screen/seat")
    ui.frame(), ui.paint()
    assert tablet.catch_up() is None and not any(isinstance(each, FileChooser) for each in dialogs())


def test_secret_dice_are_kept_from_watchers_and_from_the_next_to_sit(ui, tablet):
    begin(ui, written(BRAWL, "assignment secret"))
    with Client(ui.app.mirror.lease.address("screen"), "other") as other:
        other.join()
        paint(ui)
        assert other.catch_up() and tablet.catch_up()
        tablet.send(*touches(ui, "Show my dice", "down", "up"))
        ui.wait_for("Still to give")
        ui.paint()
        assert other.catch_up() is None and tablet.catch_up()
        tablet.hang_up()
        ui.wait_for(lambda: other.politely("POST", "/screen/seat")[0] == 200)
        assert other.catch_up() is None
        paint(ui)
        assert other.catch_up() and not ui.sees("Still to give")


def test_the_voice_waits_for_the_tablet_to_finish(ui, tablet):
    speaker = ui.app.voice.speaker
    speaker.start("<b>Zoë</b> " + "to move. " * 500)
    assert speaker.busy and tablet.event_with(number="1")["say"].startswith("b Zoë")
    tablet.send({"type": "spoken", "number": 1})
    ui.wait_for(lambda: not speaker.busy)


@pytest.mark.slow
def test_set_up_shows_the_phones_code_until_its_pictures_come(fixtures):
    sheet = (fixtures / "scenes/1-oak-daylight/sheet.jpg").read_bytes()
    with Driver() as ui:
        ui.tap("Camera")
        ui.tap("Use a phone")
        ui.wait_for("Use a phone as the camera")
        with Client(scanned(ui)) as phone:
            ui.check("pair-phone")
            phone.post_picture(sheet, new="true")
            ui.wait_for(lambda: b"All four corners" in phone.post_picture(sheet)[1] and not dialogs())
            ui.wait_for(lambda: phone.post_picture(sheet) and "Use this camera" in ui.buttons())
            ui.tap("Use this camera")
            assert ui.app.settings.camera == "browser"
            ui.wait_for(lambda: phone.post_picture(sheet, battery=9) and ui.sees("battery is down to 9 %"))
