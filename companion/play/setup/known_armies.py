"""What the camera learnt of each player's army, kept for a restart and for the rematch."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace

import msgspec

from companion.errors import CompanionError
from companion.play.setup.placement import armies_of, seen_as
from companion.rules import Figure, Setup
from companion.rules.spelling import key
from companion.userdata.versioned import VersionedFile
from companion.vision import MODEL, Army, KnownFigure, Look, check_look

VERSION = 1
MOST_ARMIES = 24  # Each takes about 15 kB. Those that have not played for longest are forgotten.


class KnownArmy(msgspec.Struct, frozen=True):
    player: str  # As `key` spells the name.
    colour: str
    figures: tuple[KnownFigure, ...]

    def is_for(self, army: Army) -> bool:
        """A player's toy soldiers are kept apart from their folded army of the same colour."""
        models = any(figure.kind == MODEL for figure in self.figures)
        return (self.player, self.colour, models) == (key(army.name), army.colour, MODEL in army.roster)


class KnownArmies(msgspec.Struct):
    version: int = VERSION
    armies: list[KnownArmy] = []  # The latest first.


def _check(stored: KnownArmies) -> None:
    for army in stored.armies:
        for figure in army.figures:
            if figure.look:
                check_look(figure.look)


ARMIES_FILE = VersionedFile("known-armies.json", KnownArmies, VERSION, "Deploy under the camera again.", _check)


def _stored() -> list[KnownArmy]:
    """The camera can start from the colour words alone, so a file that cannot be read stops no game."""
    try:
        return ARMIES_FILE.load().armies
    except CompanionError as error:
        logging.getLogger(__name__).warning("%s", error)
        return []


def known_armies(setup: Setup, looks: Sequence[tuple[Figure, Look | None]]) -> list[Army]:
    """The armies of a game, knowing how each of its figures looks."""
    known = [(figure.player, KnownFigure(seen_as(setup, figure), look)) for figure, look in looks]
    return [replace(army, known=tuple(each for name, each in known if name == army.name)) for army in armies_of(setup)]


def recalled(armies: Iterable[Army]) -> list[Army]:
    """The armies, each with the figures that its player last confirmed in that colour."""
    stored = _stored()
    return [replace(army, known=next((each.figures for each in stored if each.is_for(army)), ())) for army in armies]


def remember(armies: Iterable[Army]) -> None:
    """Keep these armies' known figures. Raises CompanionError if the file cannot be written."""
    stored = _stored()
    for army in armies:
        older = [each for each in stored if not each.is_for(army)]
        stored = [KnownArmy(key(army.name), army.colour, army.known), *older]
    ARMIES_FILE.save(KnownArmies(armies=stored[:MOST_ARMIES]))
