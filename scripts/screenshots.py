"""Take the pictures in docs/screens, by playing the real app off screen."""

import importlib
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from PIL.Image import Quantize

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

FOLDER = ROOT / "docs" / "screens"
COLOURS = 256  # A palette keeps the files small.

THROW = """
game dizzy
player Ada
player Bo
tile "Sir Spinsalot" Ada at b2 facing north range 3 endurance 20 catch front right caught front back
tile "Granny Whirlwind" Ada at a1 facing north range 4 endurance 16 catch front caught right left
tile "Captain Wobblebottom" Ada at a3 facing east range 2 endurance 24 catch front caught front right back
tile "Disco Llama" Bo at b3 facing south range 3 endurance 20 catch front left caught front back
tile "Baron von Barf" Bo at c2 facing north range 9 endurance 3 catch front caught front right back left
tile "Tango Mango" Bo at a4 facing east range 3 endurance 20 catch front back caught right left
start
"""


def save(ui: Any, name: str) -> None:
    ui.wait_for(lambda: not getattr(ui.app.screen, "motion", None) or ui.app.screen.motion.beat is None)
    ui.screenshot().quantize(COLOURS, method=Quantize.MAXCOVERAGE, kmeans=2, dither=0).save(
        FOLDER / f"{name}.png", optimize=True
    )
    print(FOLDER / f"{name}.png")


def by_touch(driver: Any, games: Any) -> None:
    with driver(no_camera=True) as ui:
        save(ui, "home")
        games.begin(
            ui, games.written(games.MELEE.replace("tiger at 140 150", "frog at 95 85").replace("-120 40", "-85 40"))
        )
        ui.tap_figure("tiger")
        save(ui, "reach")

        games.begin(ui, games.written(THROW))
        for tile in ("Sir Spinsalot", "Disco Llama"):
            ui.tap_figure(tile)
        ui.tap("More squares")
        ui.tap("More squares")
        save(ui, "throw")

        ui.app.change_settings(app_rolls=False)
        games.begin(ui, games.written(games.BRAWL, "damage two"))
        for die in (5, 4, 3, 2):
            ui.tap(f"Die {die}")
        for figure in ("Wizard", "Imp"):
            ui.tap_figure(figure)
        ui.tap("From afar")
        save(ui, "skirmish")


def by_camera(driver: Any) -> None:
    """The demo: at the moment that it calls the move that is too far, and at its end."""
    from companion.journal.journal import Journal
    from companion.play.demo import demo
    from companion.userdata.home import home

    with Journal(home()) as journal:
        session, camera = demo.for_a_screen(journal)
        with driver(session=session, camera=camera) as ui:
            ui.wait_for("too far")
            save(ui, "call")
            ui.wait_for(lambda: camera.ended)
            ui.wait_for("Rematch")
            ui.app.screen.refresh()  # Without the confetti.
            save(ui, "victory")


def pairing(driver: Any) -> None:
    """The code in it is for loopback, and its secret is thrown away with the data folder."""
    os.environ["COMPANION_LISTEN"] = "127.0.0.1"
    with driver(no_camera=True) as ui:
        ui.tap("Use a tablet")
        save(ui, "pairing")


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COMPANION_HOME"] = folder
        driver = importlib.import_module("tests.ui.helpers").Driver
        by_touch(driver, importlib.import_module("tests.ui.games"))
        by_camera(driver)
        pairing(driver)


if __name__ == "__main__":
    main()
