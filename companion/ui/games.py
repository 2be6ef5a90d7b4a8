"""The table of screens: how each game is offered, set up, drawn and played."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from companion.kit.art import shapes
from companion.kit.art.creatures import creature
from companion.kit.art.figures import soldier
from companion.kit.art.portraits import portrait
from companion.kit.art.shapes import Drawing
from companion.primitives import Rgb
from companion.rules import Figure, GameName

# Set-up steps. They are named, not imported, so that a screen loads only what it shows.
_PICK, _AIM, _BARE = "camera.cameras:PickStep", "camera.aiming:AimStep", "camera.clearing:BareStep"
_BOARD, _MEASURE = "camera.board:BoardStep", "camera.measuring:MeasureStep"
_FINGERS, _ARMY = "players.fingers:FingersStep", "players.armies:ArmyStep"
_ROSTER, _TEAM = "players.rosters:RosterStep", "players.teams:TeamStep"
_CONFIRM, _TOUCH = "camera.deployment:ConfirmStep", "ready:TouchStep"
_READY, _DANCING = "ready:ReadyStep", "ready:DancingStep"


@dataclass(frozen=True)
class GameScreens:
    pitch: str  # One line for the page that offers the games.
    mascot: tuple[str, int, Rgb]  # The kind, damage and colour of the figure beside it.
    champions: tuple[str, ...]  # The kind that stands for each seat.
    drawing: Callable[[Figure, Rgb, int, int], Drawing]  # Of a figure, given its colour, its seat and its number.
    routes: dict[str, tuple[str, ...]]  # For each way of playing, the steps that follow the choice of it.
    mode: str  # What a touch means while figures act, under companion.ui.play.modes.
    camera_route: tuple[str, ...] = (_PICK, _AIM, _BARE)  # The steps that bring in a camera in mid-game.

    def mode_class(self) -> Any:
        return pkgutil.resolve_name(f"companion.ui.play.modes.{self.mode}")


def step_classes(names: tuple[str, ...]) -> list[Any]:
    """The set-up steps of a route."""
    return [pkgutil.resolve_name(f"companion.ui.setup.{name}") for name in names]


def _creature(figure: Figure, colour: Rgb, *_: int) -> Drawing:
    return creature(figure.kind, figure.damage, colour)


def _dancer(figure: Figure, *_: object) -> Drawing:
    return _portrait(figure.kind or figure.id, figure.player is None)


_portrait = lru_cache(maxsize=128)(portrait)


def _paper_game(pitch: str, mascot: tuple[str, int, Rgb]) -> GameScreens:
    routes = {
        "camera": (_PICK, _AIM, _MEASURE, _BARE, _ARMY, _CONFIRM),
        "touch": (_FINGERS, _ARMY, _TOUCH),
        "tracker": (_ARMY, _READY),
    }
    champions = ("crane", "tiger", "giant_crab", "frog")
    return GameScreens(pitch, mascot, champions, _creature, routes, "indignity:Indignities")


GAME_SCREENS: dict[GameName, GameScreens] = {
    "indignity": _paper_game(
        "Paper beasts crumple each other, measured in fingers. Start here.", ("crane", 0, shapes.RED)
    ),
    "skirmish": GameScreens(
        "Any toy soldiers. Quick or strong: the dice make you choose.",
        mascot=("figure", 0, shapes.BLUE),
        champions=("figure",),
        drawing=soldier,
        routes={
            "camera": (_PICK, _AIM, _BARE, _ROSTER, _CONFIRM),
            "touch": (_ROSTER, _TOUCH),
            "tracker": (_ROSTER, _READY),
        },
        mode="skirmish:Skirmishing",
    ),
    "dizzy": GameScreens(
        "Spin your friends round the dance floor until they faint.",
        mascot=("Granny Whirlwind", 0, shapes.GREY),
        champions=("Granny Whirlwind", "Disco Llama", "Tango Mango", "Sir Spinsalot"),
        drawing=_dancer,
        routes={"camera": (_PICK, _BOARD, _TEAM, _DANCING), "touch": (_TEAM, _DANCING)},
        mode="dancing:Dancing",
        camera_route=(_PICK, _BOARD),
    ),
    "dizzy-indignity": _paper_game(
        "Paper beasts again, with dice, and now they throw each other.", ("tiger", 1, shapes.ORANGE)
    ),
}


def sketch(game: GameName, kind: str, damage: int, colour: Rgb) -> Drawing:
    """A figure of a game that has not been set up."""
    return GAME_SCREENS[game].drawing(Figure("", "anybody", kind, damage=damage), colour, 0, 0)
