"""How a player and their figures look. An army has a shape as well as a colour."""

from functools import lru_cache

from companion.errors import CompanionError
from companion.kit.art import shapes
from companion.kit.art.shapes import INK, Drawing, Shape, arc, finished, points, shade
from companion.primitives import Rgb
from companion.rules import Figure, Setup, number_of
from companion.ui import theme
from companion.ui.games import GAME_SCREENS
from companion.vision import colour_rgb

SEAT_COLOURS = (shapes.RED, shapes.BLUE, shapes.GREEN, shapes.YELLOW, shapes.PURPLE, shapes.ORANGE)
_EMBLEMS = (
    arc(50, 50, 46, 46, 0, 360)[:-1],
    points("7,7 93,7 93,93 7,93"),
    points("50,1 99,50 50,99 1,50"),
    points("3,92 97,92 97,60 50,2 3,60"),
    points("26,7 74,7 98,50 74,93 26,93 2,50"),
    points("50,98 66,76 94,74 82,50 94,26 66,24 50,2 34,24 6,26 18,50 6,74 34,76"),
)


def seat_of(setup: Setup, player: str | None) -> int:
    return next((seat for seat, each in enumerate(setup.players) if each.name == player), 0)


@lru_cache(maxsize=64)
def seat_colour(seat: int, *hints: str) -> Rgb:
    """The first hint that names a colour, or else the seat's own."""
    for hint in hints:
        try:
            return colour_rgb(hint)
        except CompanionError:
            continue
    return SEAT_COLOURS[seat % len(SEAT_COLOURS)]


def colour_of(setup: Setup, player: str | None) -> Rgb:
    if player is None:
        return shapes.GREY
    seat = seat_of(setup, player)
    return seat_colour(seat, setup.players[seat].colour, player)


def wash_of(setup: Setup, player: str | None) -> theme.Colour:
    """An army's colour, pale enough to write on."""
    return theme.mixed(theme.rgb(*colour_of(setup, player)), theme.CARD, 0.66)


@lru_cache(maxsize=64)
def emblem(seat: int, colour: Rgb, hollow: bool = False) -> Drawing:
    """A seat's shape: solid, or hollow for a figure to stand in."""
    outline = _EMBLEMS[seat % len(_EMBLEMS)]
    if hollow:
        return finished([Shape(outline, shade(colour, 0.82), shade(colour, -0.3), 5)])
    return finished([Shape(outline, colour, INK, 6)])


def emblem_of(setup: Setup, player: str | None, hollow: bool = False) -> Drawing:
    return emblem(seat_of(setup, player), colour_of(setup, player), hollow)


def drawing_of(setup: Setup, figure: Figure) -> Drawing:
    """A creature, crumpled by its damage; a Dice Skirmish soldier; or a character's portrait."""
    seat, number = seat_of(setup, figure.player), number_of(setup, figure)
    return GAME_SCREENS[setup.game].drawing(figure, colour_of(setup, figure.player), seat, number)
