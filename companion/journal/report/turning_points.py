"""The few moments of a game that are worth telling again."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from companion.journal.report.turns import Chapter, ReplayFrame
from companion.rules import Action, Figure, State, queries, tell
from companion.rules import events as ev
from companion.rules.spelling import sentence

MOMENTS = 3
# A moment weighs the share of an army's worth that it cost. These are added to that.
FIRST_BLOW = 0.15  # About a tiger's share of a usual army.
NEW_LEADER = 0.2  # More than the first blow, which nearly always gives a lead too.
POND_HELD = 0.25  # Nearly a third of the way to winning.
DECISIVE = 10.0  # The ending is always told.

_TOLD = (ev.Attacked, ev.Threw, ev.Hurt, ev.Dizzied, ev.Fell, ev.Held, ev.Dethroned, ev.Conceded)


class TurningPoint(NamedTuple):
    turn: int
    title: str
    story: str
    striker: Figure | None  # As they were left. Without a blow, both are None.
    victim: Figure | None


def turning_points(told: Sequence[Chapter]) -> list[TurningPoint]:
    """The weightiest moments, in the order of play, and from different turns if there are enough."""
    moments = list(_moments(told))
    by_weight = sorted(range(len(moments)), key=lambda number: -moments[number][0])
    best_of_turn = {moments[number][1].turn: number for number in reversed(by_weight)}
    chosen = sorted(by_weight, key=lambda number: number not in best_of_turn.values())[:MOMENTS]
    points = [moments[number][1] for number in sorted(chosen)]
    opening = TurningPoint(0, "Ready to play", " ".join(told[0].scenes[0].lines[:1]), None, None)
    return [opening, *points] if len(points) < MOMENTS else points


def _moments(told: Sequence[Chapter]) -> Iterator[tuple[float, TurningPoint]]:
    leader, fought = None, False
    for chapter in told:
        for scene in chapter.scenes:
            events, ahead = scene.action.events, queries.count_leader(scene.after)
            blows = [event for event in events if isinstance(event, ev.Hurt | ev.Dizzied) and event.amount]
            holders = [event.player for event in events if isinstance(event, ev.Held) and event.player]
            reasons = [
                (DECISIVE, "How it ended", scene.after.outcome),
                (POND_HELD, f"{''.join(holders)} holds the pond", holders),
                (FIRST_BLOW, "The first hit", blows and not fought),
                (NEW_LEADER, f"{ahead} takes the lead", ahead not in (None, leader)),
                (0.0, "A mighty hit", blows),
            ]
            if met := [(weight, title) for weight, title, holds in reasons if holds]:
                cost = sum(_share_lost(scene.before, blow) for blow in blows)
                point = TurningPoint(chapter.turn, sentence(met[0][1]), _story(scene), *_fighters(scene))
                yield cost + sum(weight for weight, _ in met), point
            leader, fought = ahead or leader, fought or bool(blows)


def _share_lost(state: State, blow: ev.Hurt | ev.Dizzied) -> float:
    figure = state.figures[blow.figure]
    army_worth = sum(queries.worth(state, each) for each in state.figures.values() if each.player == figure.player)
    whole = (figure.falls_at if isinstance(blow, ev.Hurt) else figure.full_endurance) or 1
    return min(1.0, blow.amount / whole) * queries.worth(state, figure) / (army_worth or 1)


def _story(scene: ReplayFrame) -> str:
    """What was done, with one attack for a whole gang's. An ending without a deed is told by its result."""
    events = [event for event in scene.action.events if isinstance(event, _TOLD)]
    attacks = [event for event in events if isinstance(event, ev.Attacked | ev.Threw)]
    kept = tuple(event for event in events if not any(event is attack for attack in attacks[:-1]))
    return " ".join(tell(scene.before, Action(scene.action.command, kept)) or scene.lines[-1:])


def _fighters(scene: ReplayFrame) -> tuple[Figure | None, Figure | None]:
    for event in reversed(scene.action.events):
        if isinstance(event, ev.Attacked | ev.Threw):
            return scene.after.figures[event.figure], scene.after.figures.get(event.target)
    return None, None
