"""The things that the camera sees before a game, as the figures of its set-up."""

import dataclasses
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from companion.rules import Figure, Point, Setup
from companion.rules.setups import crowned, roster_figures
from companion.setup.from_camera import as_recorded
from companion.vision import Look, Picture, Tracked

WEAKER = 2 / 3  # An army with less than this share of the strongest's points has little chance.


@dataclass(frozen=True)
class Seen:
    """One thing on the table, as the camera read it and the players corrected it."""

    number: int  # It keeps this when it is moved.
    seat: int
    kind: str
    counted: bool  # Else it is taken for no figure.
    corrected: int  # 0 if the players have said nothing of it. The later they spoke, the higher.
    centre_mm: Point
    outline_mm: tuple[Point, ...] = ()
    look: Look | None = field(default=None, repr=False)
    crop: Picture | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Correction:
    """What the players say of a thing that the camera shows, or of a place where it shows none."""

    number: int  # That of a Seen. A new one is below zero.
    seat: int
    kind: str
    counted: bool = True
    at: Point | None = None  # Where a new one lies.


@dataclass(frozen=True)
class Lineup:
    setup: Setup  # A declared figure that was not seen has no place.
    figures: dict[int, Figure]  # By the number of the thing that it is.


def corrected(seen: Sequence[Seen], corrections: Sequence[Correction]) -> list[Seen]:
    """The things as the players last said that they are."""
    latest = {said.number: (order, said) for order, said in enumerate(corrections, 1)}

    def as_said(each: Seen, order: int, said: Correction) -> Seen:
        return dataclasses.replace(each, seat=said.seat, kind=said.kind, counted=said.counted, corrected=order)

    return [as_said(each, *latest[each.number]) if each.number in latest else each for each in seen]


def line_up(
    setup: Setup, seen: Sequence[Seen], declared: bool, fighters: Sequence[Mapping[str, Figure]] = ()
) -> Lineup:
    """The armies as they lie. If they were `declared`, they are the set-up's figures, and no others.

    `fighters` says for each seat what its kinds can do, in a game where figures carry their own numbers.
    """
    figures: list[Figure] = []
    placed: dict[int, Figure] = {}
    for seat, player in enumerate(setup.players):
        own = [each for each in seen if each.counted and each.seat == seat]
        if declared:
            army = tuple(figure for figure in setup.figures if figure.player == player.name)
        else:
            kinds = (fighters[seat][each.kind] if fighters else Figure("", None, each.kind) for each in own)
            army = roster_figures(player.name, kinds)
        matched = _matched(army, own)
        for figure in army:
            if each := matched.get(figure.id):
                tracked = Tracked(figure.id, player.name, each.kind, each.centre_mm, each.outline_mm)
                figure = placed[each.number] = as_recorded(figure, tracked)
            figures.append(figure)
    return Lineup(replace(setup, figures=tuple(figures)), placed)


def named(lineup: Lineup, names: Mapping[int, str], kings: Collection[int]) -> Lineup:
    """The line-up with these names and crowns, by number, and no others. An army that needs a king gets one."""
    numbers = {figure.id: number for number, figure in lineup.figures.items()}
    figures = [
        replace(figure, name=names.get(numbers[figure.id], ""), king=numbers[figure.id] in kings)
        if figure.id in numbers
        else replace(figure, name="", king=False)
        for figure in lineup.setup.figures
    ]
    there = crowned(replace(lineup.setup, figures=tuple(figure for figure in figures if figure.id in numbers))).figures
    by_id = {figure.id: figure for figure in (*figures, *there)}
    setup = replace(lineup.setup, figures=tuple(by_id.values()))
    return Lineup(setup, {number: by_id[figure_id] for figure_id, number in numbers.items()})


def _matched(army: Sequence[Figure], seen: Sequence[Seen]) -> dict[str, Seen]:
    """What the players said last comes first. When they say that a "crane" is the tiger, the "tiger" is the crane."""
    left, matched = sorted(seen, key=lambda each: -each.corrected), dict[str, Seen]()
    rules: list[Callable[[Figure, Seen], bool]] = [lambda figure, each: figure.kind == each.kind, lambda *_: True]
    for fits in rules:
        for each in list(left):
            if figure := next((one for one in army if one.id not in matched and fits(one, each)), None):
                matched[figure.id] = each
                left.remove(each)
    return matched


def points_in(setup: Setup) -> dict[str, int]:
    """What the figures that each player has set out cost."""
    costs = {each.kind: each.cost for each in setup.creatures}
    return {
        player.name: sum(costs.get(each.kind, 0) for each in setup.figures if each.player == player.name and each.at)
        for player in setup.players
    }


def mismatch(points: dict[str, int]) -> str | None:
    """A warning if one army is far weaker than another."""
    weakest, strongest = min(points, key=points.__getitem__), max(points, key=points.__getitem__)
    if not 0 < points[weakest] < WEAKER * points[strongest]:
        return None
    return f"{weakest} has far fewer points: {points[weakest]} against {points[strongest]}. Add a figure?"
