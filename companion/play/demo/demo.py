"""The bundled recording of a whole short game, and what its players would have told the app before they began."""

from pathlib import Path

from calibration.fitting.fit import fit_table
from companion.journal import Journal
from companion.play.camera.headless import HeadlessReferee
from companion.play.camera.service import CameraService
from companion.play.intents import CAMERA, CameraLeft
from companion.play.session import Session
from companion.rules import Player, Setup
from companion.setup.from_camera import army_of
from companion.vision import open_source, read_picture

FOLDER = Path(__file__).parent / "recording"
FOOTAGE = str(FOLDER / "game.mp4")
_ROSTERS = {
    Player("Blue", 78, colour="blue"): ("crane", "frog", "frog"),
    Player("Red", 84, colour="red"): ("tiger", "frog", "frog"),
}
_SETUP = Setup("indignity", tuple(_ROSTERS), (), options={"deploy": "4"})


def referee(journal: Journal) -> HeadlessReferee:
    """A referee for the recording's frames."""
    armies = [army_of(player, roster) for player, roster in _ROSTERS.items()]
    table = fit_table(read_picture(FOLDER / "sheet.jpg"), read_picture(FOLDER / "empty.jpg"))
    return HeadlessReferee(table, _SETUP, armies, journal, "demo")


def for_a_screen(journal: Journal, paced: bool = True) -> tuple[Session, CameraService]:
    """The game as the recording's first frames show it, and a camera that will play the recording to it."""
    headless = referee(journal)
    with open_source(FOOTAGE) as source:
        for frame in source:
            if headless.feed(frame):
                break
    headless.finish()
    assert headless.session
    session, camera = headless.session, CameraService(FOOTAGE, headless.table, paced)
    session.do(CameraLeft(source=CAMERA))
    camera.start()
    return session, camera
