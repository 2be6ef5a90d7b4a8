"""What a too-far call can show besides its words: the millimetres, and the furthest legal spot."""

import math
from dataclasses import replace

from companion.play.updates import Call
from companion.rules import Action, Point, Refusal, State, after, decide
from companion.rules.commands import Adjust, Move

STEP_MM = 6.0  # Finer than a hand sets a figure down.
MOST_TRIES = 30  # Enough to back out of a large figure's zone.


def with_details(state: State, call: Call) -> Call:
    """The call with its `detail` and its ghost's `furthest`, where the rules can give them."""
    for command in call.remedy if call.call == "too_far" else ():
        verdict = decide(state, command)
        if isinstance(verdict, Refusal):
            if verdict.over_mm and call.ghost.seen_at:
                ghost = replace(call.ghost, furthest=_furthest(state, call.figure, call.ghost.seen_at, verdict.over_mm))
                return replace(call, detail=f"{verdict.over_mm:.0f} mm too far", ghost=ghost)
            break
        state = after(state, verdict)
    return call


def _furthest(state: State, figure_id: str, seen_at: Point, over_mm: float) -> Point | None:
    figure = state.figures[figure_id]
    start = figure.began_at or figure.at
    if start is None:
        return None
    whole_mm = math.dist(start, seen_at)
    for step in range(MOST_TRIES):
        length_mm = whole_mm - over_mm - step * STEP_MM
        if length_mm <= 0:
            break
        x, y = (round(a + (b - a) * length_mm / whole_mm, 1) for a, b in zip(start, seen_at, strict=True))
        if isinstance(decide(state, (Adjust if figure.began_at else Move)(figure_id, (x, y))), Action):
            return x, y
    return None
