"""What each pair or group of players keeps for their next game together."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from companion.rules import RULESETS, GameName, Player
from companion.rules.spelling import key

PAPERS = ("red", "blue", "green", "yellow", "purple", "orange", "pink", "brown", "teal", "grey", "black", "white")
UNNAMED = ""  # Stands for a player who goes only by a colour, which changes with their paper.
MOST_GROUPS = 40  # Those that have not played for longest are forgotten.

Chosen = dict[GameName, dict[str, str]]  # The options of each game.


class Group(msgspec.Struct):
    names: list[str]  # As `names_of` gives them.
    chosen: Chosen = {}
    papers: dict[str, list[Player]] = {}  # Who had which, by `pieces_of` the game.
    extra: dict[str, int] = {}  # Each player's handicap, in points.


def is_nameless(name: str) -> bool:
    """Whether a player goes only by a colour."""
    return key(name) in PAPERS


def names_of(names: Iterable[str]) -> list[str]:
    """What a group is known by, wherever each of them sits."""
    return sorted(UNNAMED if is_nameless(name) else key(name) for name in names)


def pieces_of(game: GameName) -> str:
    """Both games of folded creatures are played with the same paper."""
    return "folds" if RULESETS[game].uses_fingers else game


def as_before(players: Sequence[Player], before: Sequence[Player]) -> list[Player]:
    """The players with the paper that they had. One who is left without takes a free one."""
    earlier = {key(player.name): player for player in before if not is_nameless(player.name)}
    taken = [earlier[key(player.name)].colour for player in players if key(player.name) in earlier]
    seated = []
    for player in players:
        if own := earlier.get(key(player.name)):
            player = replace(player, colour=own.colour, foil_frogs=own.foil_frogs)
        else:
            player = replace(player, colour=next(word for word in (player.colour, *PAPERS) if word not in taken))
            taken.append(player.colour)
        seated.append(player)
    return seated
