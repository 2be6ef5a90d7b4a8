"""What the camera learnt of each player's army, kept for a restart and for the rematch."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

import msgspec

from companion.errors import CompanionError
from companion.rules import Figure, Setup
from companion.rules.spelling import key
from companion.setup.placement import armies_of, seen_as
from companion.userdata.versioned import VersionedFile
from companion.vision import MODEL, Army, KnownFigure, Look, check_look

VERSION = 1
MOST_ARMIES = 24  # Each takes about 15 kB. Those that have not played for longest are forgotten.
T = TypeVar("T")


class KnownArmy(msgspec.Struct, frozen=True):
    player: str  # As `key` spells the name.
    colour: str
    figures: tuple[Any, ...]  # Each a KnownFigure, unless it is damaged.

    def is_for(self, army: Army) -> bool:
        """A player's toy soldiers are kept apart from their folded army of the same colour."""
        if (self.player, self.colour) != (key(army.name), army.colour):
            return False
        return any(figure.kind == MODEL for figure in self.known) == (MODEL in army.roster)

    @property
    def known(self) -> tuple[KnownFigure, ...]:
        return tuple(each for each in _sound(self.figures, KnownFigure) if not each.look or _is_usable(each.look))


class KnownArmies(msgspec.Struct):
    """Entries are read one at a time, so that one that is damaged costs no other."""

    version: int = VERSION
    armies: list[Any] = []  # Each a KnownArmy, the latest first.
    named: dict[str, Any] = {}  # The Look of each named figure, by its id in the log, even while it sits games out.


ARMIES_FILE = VersionedFile("known-armies.json", KnownArmies, VERSION, "Deploy under the camera again.")


def _sound(entries: Iterable[Any], kind: type[T]) -> Iterator[T]:
    for entry in entries:
        with suppress(msgspec.ValidationError):
            yield msgspec.convert(entry, kind)


def _is_usable(look: Look) -> bool:
    try:
        check_look(look)
    except ValueError:
        return False
    return True


def _stored() -> KnownArmies:
    """The camera can start from the colour words alone, so a file that cannot be read stops no game."""
    try:
        stored = ARMIES_FILE.load()
    except CompanionError as error:
        logging.getLogger(__name__).warning("%s", error)
        return KnownArmies()
    return KnownArmies(armies=list(_sound(stored.armies, KnownArmy)), named=stored.named)


def known_armies(setup: Setup, looks: Sequence[tuple[Figure, Look | None]]) -> list[Army]:
    """The armies of a game, knowing how each of its figures looks."""
    known = [(figure.player, KnownFigure(seen_as(setup, figure), look)) for figure, look in looks]
    return [replace(army, known=tuple(each for name, each in known if name == army.name)) for army in armies_of(setup)]


def recalled(armies: Iterable[Army]) -> list[Army]:
    """The armies, each with the figures that its player last confirmed in that colour."""
    stored = _stored().armies
    return [replace(army, known=next((each.known for each in stored if each.is_for(army)), ())) for army in armies]


def named_looks() -> dict[str, Look]:
    """How each named figure last looked, by its id in the log."""
    return {name: look for name, each in _stored().named.items() for look in _sound([each], Look) if _is_usable(look)}


def remember(armies: Iterable[Army], named: Mapping[str, Look | None] | None = None) -> None:
    """Keep these armies' figures, and the looks of named ones; None forgets a look. May raise CompanionError."""
    stored = _stored()
    for army in armies:
        older = [each for each in stored.armies if not each.is_for(army)]
        stored.armies = [KnownArmy(key(army.name), army.colour, army.known), *older][:MOST_ARMIES]
    stored.named = {name: look for name, look in {**stored.named, **(named or {})}.items() if look}
    ARMIES_FILE.save(stored)


def hand_over(old: str, new: str) -> None:
    """Give a renamed player's armies to their new name."""
    stored = _stored()
    if any(each.player == key(old) for each in stored.armies):
        stored.armies = [
            msgspec.structs.replace(each, player=key(new)) if each.player == key(old) else each
            for each in stored.armies
        ]
        ARMIES_FILE.save(stored)
