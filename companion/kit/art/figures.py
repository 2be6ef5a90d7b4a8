"""How a figure of a game looks, on the screen and in the report."""

from companion.kit.art.creatures import creature
from companion.kit.art.fighters import Weapon, fighter
from companion.kit.art.shapes import Drawing
from companion.primitives import Rgb
from companion.rules import Figure, Setup, number_of, options


def soldier(figure: Figure, colour: Rgb, seat: int, number: int) -> Drawing:
    """A fighter, armed for what it does best. Number 0 is one that has no place in an army yet."""
    if not number:
        return creature("figure", figure.damage, colour)
    plain: Weapon = "wand" if figure.abilities else "spear"
    weapon: Weapon = "bow" if figure.ranged > figure.melee else "sword" if figure.melee else plain
    return fighter(number, seat, weapon, colour, figure.damage)


def draw_figure(setup: Setup, figure: Figure, colour: Rgb) -> Drawing:
    """A creature or a fighter, crumpled by its damage."""
    if options.uses_fingers(setup):
        return creature(figure.kind, figure.damage, colour)
    seat = next((seat for seat, player in enumerate(setup.players) if player.name == figure.player), 0)
    return soldier(figure, colour, seat, number_of(setup, figure))
