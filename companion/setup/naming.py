"""Named figures at set-up: the names that are offered, and knowing a fold again at its next game."""

import itertools
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from scipy.optimize import linear_sum_assignment

from companion.journal import Journal, veteran, veterans
from companion.rules import Figure
from companion.rules.spelling import key
from companion.setup.draft import SetupDraft
from companion.setup.lineup import Seen
from companion.vision import Look, resemblance

SAME_FOLD = 0.8  # The least resemblance at which a figure that sat out the last game is taken to be back.
LAST_GAME_BONUS = 0.1  # Half of what a fold's resemblance to itself (0.9) exceeds that to another of its kind (0.7).
_NAMES = {
    "frog": ("Hopper", "Pebble", "Croak", "Bubbles", "Splash", "Pickle", "Wobble", "Sprout", "Lumpy", "Puddle"),
    "crane": ("Feather", "Stilts", "Beaky", "Pecky", "Willow", "Snooty"),
    "tiger": ("Stripes", "Fang", "Rumble", "Pounce", "Ginger", "Growler"),
    "flapping_crane": ("Flappy", "Swoop", "Breeze", "Zoom", "Gusty"),
    "giant_crab": ("Pincers", "Snappy", "Clack", "Barnacle", "Sideways"),
}
_ANY_KIND = (
    "Ember", "Biscuit", "Thunder", "Noodle", "Spike", "Crinkle", "Waffle", "Muddle",
    "Comet", "Turnip", "Gobble", "Ziggy", "Marble", "Scruffy", "Doodle", "Nibbles",
)  # fmt: skip


class Expected(NamedTuple):
    """A named figure that may be on the table."""

    name: str
    kind: str
    look: Look | None
    played_last: bool


def offered_names(player: str, kind: str, taken: Collection[str]) -> Iterator[str]:
    """Names that suit a kind and are not taken, without end. Each player's list begins in a place of its own."""
    own, taken = _NAMES.get(kind, _ANY_KIND), set(map(key, taken))
    start = zlib.crc32(key(player).encode(errors="replace")) % len(own)
    names = list(dict.fromkeys((*own[start:], *own[:start], *_ANY_KIND)))
    numbered = (f"{name} {number}" for number in itertools.count(2) for name in names)
    return (name for name in itertools.chain(names, numbered) if key(name) not in taken)


def expected(journal: Journal, player: str, last_army: Sequence[Figure], looks: Mapping[str, Look]) -> list[Expected]:
    """A player's named figures. `looks` are by their ids in the log."""
    last = {key(figure.name) for figure in last_army}
    return [
        Expected(each.name, each.kind, next(filter(None, map(looks.get, each.ids)), None), key(each.name) in last)
        for each in veterans(journal, player)
    ]


def known_again(seen: Sequence[Seen], named: Sequence[Expected]) -> dict[int, str]:
    """The names of one army's figures, by number. A name goes to the figure of its kind that looks most like it.

    One that played last time needs no likeness, since its fold may have been crumpled and folded anew. But it takes
    no fold that is plainly another's. A wad is never plainly anybody's.
    """

    def score(figure: Seen, one: Expected) -> float:
        alike = _alike(figure.look, one.look)
        if figure.kind != one.kind or not (one.played_last or alike >= SAME_FOLD):
            return 0
        return alike + one.played_last * (1 if figure.look and figure.look.wad else LAST_GAME_BONUS)

    pairs = _best_pairs([[score(figure, one) for one in named] for figure in seen])
    return {seen[row].number: named[column].name for row, column in pairs}


def fighters_again(seen: Sequence[Seen], army: Sequence[Figure], looks: Sequence[Look | None]) -> dict[int, str]:
    """Which fighter each toy was last time, by number, given how each of that `army` looked."""
    if len(army) != len(looks):
        return {}
    pairs = _best_pairs([[_alike(figure.look, look) for look in looks] for figure in seen])
    return {seen[row].number: army[column].kind for row, column in pairs}


def follow_figures(draft: SetupDraft, journal: Journal) -> None:
    """Bring the remembered armies up to date with figures that were renamed or retired."""
    today: dict[tuple[str, str], str] = {}
    for veteran_id, old in list(draft.veterans.items()):
        if one := veteran(journal, veteran_id):
            today[key(one.player), key(old)] = "" if one.retired else one.name
        if one and not one.retired:
            draft.veterans[veteran_id] = one.name
        else:
            del draft.veterans[veteran_id]
    for armies in draft.armies.values():
        for player, army in armies.items():
            armies[player] = tuple(replace(each, name=today.get((player, key(each.name)), each.name)) for each in army)


def drop_strangers(draft: SetupDraft, journal: Journal) -> None:
    """Take off the names that no figure has any longer, so that a rematch of an old game starts no second career."""
    for player in draft.players:
        names = {key(each.name) for each in veterans(journal, player.name)}
        army = draft.army(player)
        draft.set_army(player, (each if key(each.name) in names else replace(each, name="") for each in army))


def _alike(look: Look | None, other: Look | None) -> float:
    return resemblance(look, other) if look and other else 0.0


def _best_pairs(scores: list[list[float]]) -> list[tuple[int, int]]:
    """The rows and columns, each used once, whose scores add up to most. A score of 0 is no pair."""
    if not scores or not scores[0]:
        return []
    rows, columns = linear_sum_assignment(np.array(scores), maximize=True)
    return [(row, column) for row, column in zip(rows.tolist(), columns.tolist(), strict=True) if scores[row][column]]
