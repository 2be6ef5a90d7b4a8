"""What each figure did in one game."""

from collections.abc import Sequence

from msgspec import Struct

from companion.rules import Game
from companion.rules import events as ev

GIANT = 2  # An enemy that costs this many times as much as a figure is a giant to it.


class Deeds(Struct, array_like=True, gc=False):
    """One figure's game. Blows to its own side, and to props, count for nothing."""

    felled: int = 0
    dealt: int = 0  # Indignities or hits.
    dizzied: int = 0  # Energy spun away.
    suffered: int = 0
    giants: int = 0  # How many of those that it felled were giants to it.
    fell: bool = False
    stood_alone: bool = False  # It was the last of its army, which began with more.

    @property
    def merit(self) -> tuple[int, int]:
        """For ranking figures: the enemies felled, and then the harm done."""
        return self.felled, self.dealt + self.dizzied


def events_of(game: Game) -> list[ev.Event]:
    """A game's events, without those that were undone."""
    return [event for action in game.standing for event in action.events]


def deeds_of(events: Sequence[ev.Event]) -> dict[str, Deeds]:
    """Each figure's deeds, by id, from the events that are in force."""
    setup = next(event.setup for event in events if isinstance(event, ev.Started))
    figures = {figure.id: figure for figure in setup.figures}
    deeds = {figure_id: Deeds() for figure_id in figures}
    down: dict[str, str | None] = {}  # Each figure that is not standing, and who first put it down.

    def is_enemy(victim: str, by: str | None) -> bool:
        return by in figures and figures[victim].player not in (None, figures[by].player)

    for event in events:
        match event:
            case ev.Hurt(figure=victim, amount=amount, by=by) | ev.Dizzied(figure=victim, amount=amount, by=by):
                deeds[victim].suffered += amount
                if by and is_enemy(victim, by):
                    deeds[by].dealt += amount * isinstance(event, ev.Hurt)
                    deeds[by].dizzied += amount * isinstance(event, ev.Dizzied)
            case ev.Fell(figure=victim, by=by):
                down.setdefault(victim, by)
            case ev.Corrected(record=record):
                figures[record.id] = record
                if record.state == "standing":
                    down.pop(record.id, None)
                else:
                    down.setdefault(record.id, None)
    costs = {creature.kind: creature.cost for creature in setup.creatures}
    for victim, by in down.items():
        deeds[victim].fell = True
        if by and is_enemy(victim, by):
            deeds[by].felled += 1
            deeds[by].giants += costs.get(figures[victim].kind, 0) >= GIANT * costs.get(figures[by].kind, 1)
    for player in setup.players:
        army = [figure.id for figure in figures.values() if figure.player == player.name]
        standing = [figure_id for figure_id in army if figure_id not in down]
        if len(standing) == 1 < len(army):
            deeds[standing[0]].stood_alone = True
    return deeds
