"""Filling in what a set-up leaves unsaid, so that a stored game needs nothing but itself."""

from msgspec.structs import replace

from companion.rules import options
from companion.rules.content import built_in
from companion.rules.mechanics import mechanics
from companion.rules.model.setup import Creature, Figure, Setup
from companion.rules.spelling import keyword


def known_creatures(setup: Setup) -> dict[str, Creature]:
    """The built-in kinds, and the set-up's own, which win where the names are the same."""
    return {keyword(creature.kind): creature for creature in (*built_in().creatures.values(), *setup.creatures)}


def completed(setup: Setup) -> Setup:
    """The set-up with every option, kind, size and strength written out. Completing it again changes nothing."""
    setup = replace(setup, options=options.filled(setup))
    creatures = known_creatures(setup) if options.uses_fingers(setup) else {}
    players = tuple(
        replace(player, half_finger_mm=player.half_finger_mm or player.finger_mm / 2) if player.finger_mm else player
        for player in setup.players
    )
    complete = mechanics(setup).completer(setup)
    figures = tuple(_consistent(setup, complete(figure)) for figure in setup.figures)
    return replace(setup, players=players, figures=figures, creatures=tuple(creatures.values()))


def crowned(setup: Setup) -> Setup:
    """The set-up with one king in each army, if its mission needs that: the first chosen, or else the toughest."""
    if options.mission(setup) != "king":
        return setup
    creatures, kings = known_creatures(setup), set()

    def merit(figure: Figure) -> tuple[bool, bool, int]:
        creature = creatures.get(keyword(figure.kind))
        return figure.state == "standing", figure.king, creature.falls_at if creature and not figure.king else 0

    for player in setup.players:
        if army := [figure for figure in setup.figures if figure.player == player.name]:
            kings.add(max(army, key=merit).id)
    return replace(setup, figures=tuple(replace(figure, king=figure.id in kings) for figure in setup.figures))


def as_creature(setup: Setup, figure: Figure, creature: Creature) -> Figure:
    """A figure with the size and strength of a kind."""
    throws = options.is_on(setup, "throws")
    left = creature.endurance if figure.endurance is None else figure.endurance
    return replace(
        figure,
        kind=creature.kind,
        radius_mm=figure.radius_mm or creature.radius_mm,
        falls_at=creature.falls_at,
        throw_range=creature.throw_range if throws else 0,
        endurance=left if throws else None,
        full_endurance=max(left, creature.endurance) if throws else None,
    )


def _consistent(setup: Setup, figure: Figure) -> Figure:
    """A figure whose place, crown and state agree with the options and with its damage."""
    if not options.uses_positions(setup):
        figure = replace(figure, at=None)
    if figure.king and options.mission(setup) != "king":
        figure = replace(figure, king=False)
    if figure.on_table and figure.falls_at is not None and figure.damage >= figure.falls_at:
        return replace(figure, state="slain")
    if figure.state == "standing" and figure.endurance == 0 and options.word(setup, "faint") == "zero":
        return replace(figure, state="fainted")
    return figure
