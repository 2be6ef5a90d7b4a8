"""Asking about paper in an army's colours that is none of its figures."""

import math
from collections.abc import Sequence

from companion.play.disputes import Disputes
from companion.rules import Point, State
from companion.vision import Detection

SAME_THING_MM = 20.0
ADVICE = "Lift it, and put it down clear of the others. A figure that was never deployed cannot join."


class Unexplained:
    """Asks once about each such thing, when it has lain through two settled tables. The game goes on without it."""

    def __init__(self) -> None:
        self._lying: list[Point] = []
        self._asked: list[Point] = []

    def read(self, strangers: Sequence[Detection], state: State, disputes: Disputes) -> None:
        before, self._lying = self._lying, [each.centre_mm for each in strangers if each.centre_mm]
        for each in strangers:
            if (
                (at := each.centre_mm)
                and _is_among(at, before)
                and not _is_among(at, self._asked)
                and state.phase != "over"
            ):
                self._asked.append(at)
                self._ask(each.army, at, state, disputes)

    def _ask(self, army: str, at: Point, state: State, disputes: Disputes) -> None:
        def advise() -> None:
            disputes.notice = ADVICE

        standing = {figure.id: figure.at for figure in state.figures.values() if figure.at and figure.on_table}
        disputes.ask(
            "unexplained",
            f"Is that spare paper? Something in {army}'s colours is none of their figures.",
            {"Yes, ignore it": None, "No, it is a figure": advise},
            lambda: _is_among(at, self._lying),
            min(standing, key=lambda name: math.dist(standing[name], at), default=None),
            at,
        )


def _is_among(at: Point, places: Sequence[Point]) -> bool:
    return any(math.dist(at, place) < SAME_THING_MM for place in places)
