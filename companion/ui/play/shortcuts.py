"""Playing with the keyboard alone. A cursor on the table stands in for the finger."""

from collections.abc import Callable
from functools import partial

from companion.play import intents
from companion.rules import Point
from companion.ui.play.modes.computer import Hinting
from companion.ui.play.modes.mode import Host
from companion.ui.play.modes.tools import Lasso, Ruler
from companion.ui.play.panel import alerts
from companion.ui.table import places
from companion.ui.theme import dp

STEP_DP = 14
ZOOM_STEP = 1.5
_ARROWS = {"left": -1, "right": 1, "up": 1j, "down": -1j}


class Shortcuts:
    def __init__(self, screen: Host) -> None:
        self._screen = screen
        self.cursor: Point | None = None

    def press(self, name: str) -> bool:
        screen = self._screen
        acts: dict[str, Callable[[], object]] = {
            "e": screen.mode.end_go,
            "ctrl+z": partial(screen.ask, intents.TakeBack()),
            "ctrl+y": partial(screen.ask, intents.PlayAgain()),
            "ctrl+shift+z": partial(screen.ask, intents.PlayAgain()),
            "h": partial(screen.toggle, Hinting),
            "r": partial(screen.toggle, Ruler),
            "l": partial(screen.toggle, Lasso),
            "v": screen.turn_view,
            "m": screen.toggle_sound,
            "-": partial(screen.table.zoom_by, 1 / ZOOM_STEP),
            "0": screen.table.fit,
            "n": partial(self._jump, 1),
            "p": partial(self._jump, -1),
            "space": self._tap,
            "enter": screen.confirm,
            **dict.fromkeys(("+", "=", "add"), partial(screen.table.zoom_by, ZOOM_STEP)),
            **{arrow: partial(self._nudge, way) for arrow, way in _ARROWS.items()},
            **{str(face): partial(self._number, face) for face in range(1, 7)},
        }
        if name not in acts:
            return False
        acts[name]()
        screen.update()
        return True

    def _number(self, face: int) -> None:
        if alerts.wants_a_roll(self._screen.snapshot):
            self._screen.ask(intents.Roll(face))
        else:
            self._screen.mode.number(face)

    def _jump(self, step: int) -> None:
        scene = self._screen.table.scene
        if stops := [spot.at for spot in scene.spots.values()] if scene else []:
            self.cursor = stops[(stops.index(self.cursor) + step) % len(stops) if self.cursor in stops else 0]

    def _nudge(self, way: complex) -> None:
        table = self._screen.table
        if table.scene:
            view = table.scene.view
            stride = places.SQUARE_MM * view.px_per_mm if places.is_board(table.state) else dp(STEP_DP)
            to = complex(*(view.to_px(self.cursor) if self.cursor else table.center)) + way * stride
            if table.collide_point(to.real, to.imag):
                self.cursor = view.to_mm(to.real, to.imag)

    def _tap(self) -> None:
        table = self._screen.table
        if self.cursor:
            self._screen.tap(self.cursor, table.figure_at(*table.to_px(self.cursor)))
