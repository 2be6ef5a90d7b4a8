"""What a hand that rests on the table is pointing at."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

from calibration.errors import CalibrationError
from calibration.table import Table
from companion.rules import Point, State, options
from companion.rules.queries import Body, body, finger_of
from companion.vision import Frame, Region

BESIDE_MM = 40.0  # About two fingers' width: near enough to mean that figure, without touching it.
AGAIN_S = 1.5  # A fingertip can slide a little without its arm stirring.


@dataclass(frozen=True)
class Pointing:
    """The acting player's index finger."""

    tip_mm: Point
    figure: str | None  # The figure that it points at.
    laid_mm: tuple[Point, Point] | None  # If it lies on the table: its two ends, at its measured length.


def pointed_at(state: State, tip_mm: Point) -> str | None:
    """The figure beside a fingertip. One of the acting player's own comes before an enemy."""
    placed = [figure for figure in state.figures.values() if figure.on_table and figure.at]
    gaps_mm = {figure.id: body(figure).gap_mm(Body(tip_mm)) for figure in placed}
    near = [name for name, gap_mm in gaps_mm.items() if gap_mm <= BESIDE_MM]
    return min(near, key=lambda name: (state.figures[name].player != state.to_act, gaps_mm[name]), default=None)


class Pointer:
    """Finding a hand is slow, so it is done on a thread of its own, and only while one is resting."""

    def __init__(self) -> None:
        self.pointing: Pointing | None = None
        self._resting = False
        self._due_t = 0.0
        self._search: threading.Thread | None = None

    def feed(self, frame: Frame, table: Table, resting_px: Sequence[Region], state: State) -> None:
        """Take the next frame, and the places where something has come to rest."""
        self._resting = bool(resting_px)
        if not resting_px:
            self.pointing, self._due_t = None, 0.0
        elif frame.t >= self._due_t and not (self._search and self._search.is_alive()):
            self._due_t = frame.t + AGAIN_S
            self._search = threading.Thread(
                target=self._look, args=(frame, table, list(resting_px), state), daemon=True
            )
            self._search.start()

    def close(self) -> None:
        """Wait for a search that is under way."""
        if self._search:
            self._search.join()

    def _look(self, frame: Frame, table: Table, resting_px: list[Region], state: State) -> None:
        from calibration.hands.pointing import find_gesture

        try:
            gestures = [gesture for region in resting_px if (gesture := find_gesture(frame.image, table, region))]
        except CalibrationError:  # No hand model: taps still select, and `companion doctor` gives the cure.
            gestures = []
        gesture = max(gestures, key=lambda each: each.pointing, default=None)
        if gesture is None or not self._resting:
            self.pointing = None
            return
        finger_mm = finger_of(state, state.to_act)[0] if options.uses_fingers(state.setup) else 0.0
        self.pointing = Pointing(
            gesture.tip_mm,
            pointed_at(state, gesture.tip_mm) if gesture.pointing else None,
            gesture.laid_mm(finger_mm) if gesture.flat and finger_mm else None,
        )
