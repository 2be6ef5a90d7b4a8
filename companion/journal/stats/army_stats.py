"""What each army did in one game."""

from collections import defaultdict

from msgspec import Struct

from companion.rules import Game
from companion.rules import events as ev
from companion.rules.options import uses_fingers


class ArmyStats(Struct, array_like=True):
    """The doings of one player's figures of one kind. Only Indignity has indignities and fingers."""

    seat: int
    kind: str
    dealt: int = 0
    suffered: int = 0
    fingers: float = 0.0


def army_stats_of(game: Game) -> list[ArmyStats]:
    """The deeds that stand: what was undone never happened, and an adjusted move counts once."""
    seats = {player.name: seat for seat, player in enumerate(game.setup.players)}
    by_kind: dict[tuple[int, str], ArmyStats] = {}
    by_figure: dict[str | None, ArmyStats] = {}
    for figure in game.state.figures.values():
        if figure.player is not None:
            place = (seats[figure.player], figure.kind)
            by_figure[figure.id] = by_kind.setdefault(place, ArmyStats(*place))
    last_move: defaultdict[str, float] = defaultdict(float)
    for action in game.standing if uses_fingers(game.setup) else ():
        for event in action.events:
            if isinstance(event, ev.Hurt):
                by_figure[event.figure].suffered += event.amount
                if event.by in by_figure:
                    by_figure[event.by].dealt += event.amount
            elif isinstance(event, ev.Moved):
                by_figure[event.figure].fingers += event.fingers - (last_move[event.figure] if event.amends else 0)
                last_move[event.figure] = event.fingers
            elif isinstance(event, ev.TurnEnded):
                last_move.clear()
    return list(by_kind.values())
