"""The army that each player is offered, and what one costs."""

import random
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from companion.computer import choose_army
from companion.rules import Character, Content, Figure, Player, Point, Setup, options, ruleset
from companion.rules.setups import TILES_A_PLAYER, as_tile, ready_made, roster_figures
from companion.setup.draft import SetupDraft

FIRST_FOLDED_ARMY = "First Folds"  # Two cranes and some wads: the least folding before a first game on a real table.
PLAIN_FIGHTER = Figure("", None, "Fighter")  # What a toy is until its player says more.

Army = tuple[Figure, ...]


def creatures(kinds: Iterable[str]) -> Army:
    return tuple(Figure("", None, kind) for kind in kinds)


def cost_of(army: Iterable[Figure], content: Content) -> int:
    return sum(content.creatures[figure.kind].cost for figure in army)


def with_count(army: Army, kind: str, count: int) -> Army:
    """The army with so many of a kind. The last to leave are those with a name or a crown."""
    own = sorted((each for each in army if each.kind == kind), key=lambda each: not (each.name or each.king))
    own = [*own, *creatures([kind] * count)][:count]
    order = list(dict.fromkeys([*(each.kind for each in army), kind]))
    return tuple(sorted([*(each for each in army if each.kind != kind), *own], key=lambda each: order.index(each.kind)))


def fighters_for(draft: SetupDraft, content: Content, player: Player) -> dict[str, Figure]:
    """The fighters that a toy may stand for, by name: a plain one first, then the player's own, then any others."""
    fighters = {PLAIN_FIGHTER.kind: PLAIN_FIGHTER}
    for fighter in (*draft.army(player), *(each for roster in content.rosters.values() for each in roster)):
        fighters.setdefault(fighter.kind, fighter)
    return fighters


def owners(draft: SetupDraft) -> dict[str, Player]:
    """Who has each character. There is one printed tile of each."""
    return {tile.kind: player for player in reversed(draft.players) for tile in draft.army(player)}


def fill_armies(draft: SetupDraft, content: Content, field: tuple[Point, ...] = ()) -> None:
    """Drop figures that can no longer be had, and give a ready-made army to each player who has none.

    On the screen, the computer waits to choose until the people have. On a real table it keeps what was folded for it.
    """
    has_people = not all(player.computer for player in draft.players)
    offers = ready_made(draft.game, content)
    draft.props = _as_printed(draft.props, content.props)
    for seat, player in enumerate(draft.players):
        army = draft.army(player)
        if player.computer and (not army or (draft.way == "touch" and has_people)):
            army = ()
        elif draft.ruleset.on_board:
            army = _team(draft, content, player, offers.values())
        elif draft.ruleset.uses_fingers:
            army = tuple(figure for figure in army if figure.kind in content.creatures)
            army = army or _affordable(
                draft, content, offers, options.points_of(draft.setup(content, field), player.name)
            )
        else:
            army = army or list(offers.values())[seat % min(2, len(offers))]
        draft.set_army(player, army)


def enlist(draft: SetupDraft, content: Content, player: Player, field: tuple[Point, ...] = ()) -> None:
    """Let the computer build its army, if it has none. It spends no more points than its dearest rival."""
    if not player.computer or draft.army(player):
        return
    setup = _matched(draft.setup(content, field), content)
    draft.set_army(player, choose_army(player.computer, setup, content, random.getrandbits(32), owners(draft)))


def wished_for(setup: Setup, content: Content) -> tuple[Figure, ...]:
    """Where the camera counts the armies: what each computer seat with no figures yet would like to be given."""
    present = {figure.player for figure in setup.figures}
    return tuple(
        figure
        for player in setup.players
        if player.computer and present and player.name not in present
        for figure in roster_figures(player.name, choose_army(player.computer, _matched(setup, content), content, 0))
    )


def _matched(setup: Setup, content: Content) -> Setup:
    """The set-up with no more points than the dearest of the people's armies costs."""
    people = [player.name for player in setup.players if not player.computer] if ruleset(setup).uses_fingers else []
    costs = [cost_of((each for each in setup.figures if each.player == name), content) for name in people]
    if not any(costs):
        return setup
    return replace(setup, options={**setup.options, "points": f"{min(options.number(setup, 'points'), max(costs)):g}"})


def _as_printed(tiles: Iterable[Figure], cast: Mapping[str, Character]) -> Army:
    """Remembered tiles, as the content files now describe them."""
    return tuple(as_tile(cast[tile.kind], "", None) for tile in tiles if tile.kind in cast)


def _affordable(draft: SetupDraft, content: Content, offers: dict[str, Army], points: int) -> Army:
    names = sorted(offers, key=lambda name: draft.way == "touch" or name != FIRST_FOLDED_ARMY)
    return next((offers[name] for name in names if cost_of(offers[name], content) <= points), ())


def _team(draft: SetupDraft, content: Content, player: Player, teams: Iterable[Army]) -> Army:
    owned = owners(draft)
    mine = (tile for tile in draft.army(player) if owned[tile.kind] is player)
    team = {tile.kind: tile for tile in _as_printed(mine, content.characters)}
    cast = (as_tile(character, "", None) for character in content.characters.values())
    for tile in (*(tile for each in teams for tile in each), *cast):
        if len(team) < TILES_A_PLAYER and tile.kind not in owned:
            team.setdefault(tile.kind, tile)
    return tuple(team.values())
