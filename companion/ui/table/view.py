"""Draws any state, with marks over it. It zooms, pans and turns, and reports taps, drags and strokes."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from kivy.clock import Clock
from kivy.graphics import Canvas
from kivy.input import MotionEvent
from kivy.properties import DictProperty, NumericProperty, ObjectProperty
from kivy.uix.stencilview import StencilView

from companion.rules import Point, State
from companion.ui.paint import picture_texture
from companion.ui.table import places
from companion.ui.table.marks import Mark
from companion.ui.table.places import Bounds, Projection
from companion.ui.table.scene import Photo, Scene
from companion.ui.theme import TARGET_DP, dp
from companion.ui.widgets.scroll import SLOP_DP

LEAST_ZOOM, MOST_ZOOM = 0.5, 8.0
WHEEL_ZOOM = 1.2


class TableView(StencilView):
    """Set `state` and `marks`, and it redraws before the next frame. Every place is in table millimetres.

    on_tap(point, figure id or None)
    on_drag(figure id, point, done), for the figures that `can_drag` allows; any other drag pans
    on_stroke(points, done), which while it is set takes every drag
    """

    state = ObjectProperty(None, allownone=True, force_dispatch=True)
    marks = ObjectProperty(())
    displaced = DictProperty()  # Figures drawn away from their places, by id: in motion, or astray on the real table.
    quarter_turns = NumericProperty(0)
    zoom = NumericProperty(1.0)
    pan_mm = ObjectProperty(0j)

    def __init__(self, state: State | None = None, marks: Iterable[Mark] = (), **kw: Any) -> None:
        self.on_tap: Callable[[Point, str | None], object] | None = kw.pop("on_tap", None)
        self.on_drag: Callable[[str, Point, bool], object] | None = kw.pop("on_drag", None)
        self.on_stroke: Callable[[Sequence[Point], bool], object] | None = kw.pop("on_stroke", None)
        self.can_drag: Callable[[str], bool] = kw.pop("can_drag", lambda _: True)
        super().__init__(state=state, marks=tuple(marks), **kw)
        self.scene: Scene | None = None
        self.shows_whole = False  # Set it, and there is no zooming or panning.
        self._photo: Photo = None
        self._touches: list[MotionEvent] = []
        self._ink = Canvas()
        self.canvas.add(self._ink)
        self._redraw = Clock.create_trigger(self._draw, -1)
        for name in ("state", "marks", "displaced", "quarter_turns", "zoom", "pan_mm", "pos", "size"):
            self.fbind(name, self._redraw)
        self._redraw()

    def show_photo(self, image: Any, bounds_mm: Bounds | None = None) -> None:
        """Lay a BGR picture from above under the figures, or with None take it away."""
        before = self._photo
        self._photo = (picture_texture(image, before and before[0]), bounds_mm) if bounds_mm else None
        if self._photo == before:
            self._ink.ask_update()
        else:
            self._redraw()

    @property
    def dragging(self) -> bool:
        return any(touch.ud.get("dragged") and touch.time_end < 0 for touch in self._touches)

    @property
    def is_fitted(self) -> bool:
        return bool(self.zoom == 1 and not self.pan_mm)

    def to_px(self, point: Point) -> Point:
        return self._projection.to_px(point)

    def where(self, figure_id: str) -> Point:
        """A figure's middle on the screen."""
        assert self.scene
        return self.to_px(self.scene.spots[figure_id].at)

    def figure_at(self, x: float, y: float) -> str | None:
        """The nearest figure under a finger. However small it is drawn, it is a whole target wide."""
        if self.scene is None:
            return None
        if places.is_board(self.state):
            square = places.square_at(self.state, self._projection.to_mm(x, y))
            return next((tile.id for tile in self.state.figures.values() if square and tile.square == square), None)
        distances = {figure: math.dist((x, y), self.where(figure)) for figure in self.scene.spots}
        for figure in distances.keys() & self.displaced.keys():
            distances[figure] = min(distances[figure], math.dist((x, y), self.to_px(self.displaced[figure])))
        near = [each for each, far in distances.items() if far <= max(dp(TARGET_DP / 2), self.scene.radius_px(each))]
        return min(near, key=distances.__getitem__, default=None)

    def zoom_by(self, factor: float, about_px: Point | None = None) -> None:
        zoom = min(MOST_ZOOM, max(LEAST_ZOOM, self.zoom * factor))
        offset = (complex(*(about_px or self.center)) - complex(*self.center)) / self._projection.factor
        self.pan_mm += offset * (1 - self.zoom / zoom)
        self.zoom = zoom

    def bring_into_view(self, figure_id: str) -> None:
        if self.scene and figure_id in self.scene.spots and not self.collide_point(*self.where(figure_id)):
            self.pan_mm += complex(*self.scene.spots[figure_id].at) - self._projection.centre_mm

    def fit(self) -> None:
        self.zoom, self.pan_mm = 1.0, 0j

    @property
    def _projection(self) -> Projection:
        return self.scene.view if self.scene else Projection()

    def _draw(self, *_: object) -> None:
        if self.state is None or min(self.size) < 2:
            self._ink.clear()
            self.scene = None
            return
        if self.shows_whole:
            self.fit()
        turns = 0 if places.is_tracker(self.state) else int(self.quarter_turns) % 4
        spots = places.spots(self.state, self.width / self.height)
        west, south, east, north = places.bounds(self.state, spots)
        across, up = (north - south, east - west) if turns % 2 else (east - west, north - south)
        scale = min(self.width / across, self.height / up) * self.zoom
        pan = complex(_within(self.pan_mm.real, (east - west) / 2), _within(self.pan_mm.imag, (north - south) / 2))
        self.pan_mm = pan
        view = Projection(complex(west + east, south + north) / 2 + pan, complex(*self.center), scale * 1j**turns)
        frame_px = self.x, self.y, self.right, self.top
        if not (self.scene and self.scene.shows(self.state, view, frame_px, self._photo)):
            self.scene = Scene(self.state, spots, view, frame_px, self._photo)
            self._ink.clear()
            for layer in self.scene.layers:
                self._ink.add(layer)
        self.scene.draw(self.marks, self.displaced)

    def on_touch_down(self, touch: MotionEvent) -> bool:
        if not self.collide_point(*touch.pos):
            return False
        touch.ud["held"] = True
        if touch.is_mouse_scrolling:
            self.zoom_by(WHEEL_ZOOM ** {"scrolldown": 1, "scrollup": -1}.get(touch.button, 0), touch.pos)
            return True
        touch.grab(self)
        self._touches = [*(other for other in self._touches if other.time_end < 0), touch]
        touch.ud.update(figure=self.figure_at(*touch.pos), stroke=[self._point(touch)])
        if len(self._touches) > 1:
            for finger in self._touches:
                finger.ud["pinched"] = True
        return True

    def on_touch_move(self, touch: MotionEvent) -> bool:
        if touch.grab_current is not self:
            return False
        if len(self._touches) > 1:
            other = next(finger for finger in self._touches if finger is not touch)
            spread = max(1, math.dist(touch.pos, other.pos)) / max(1, math.dist(touch.ppos, other.pos))
            self.zoom_by(spread, other.pos)
        elif touch.ud.get("dragged") or math.dist(touch.pos, touch.opos) > dp(SLOP_DP):
            touch.ud["dragged"] = True
            if touch.ud.get("pinched") or not self._report_drag(touch, False):
                self.pan_mm -= complex(*touch.dpos) / self._projection.factor
        return True

    def on_touch_up(self, touch: MotionEvent) -> bool:
        if touch.grab_current is not self:
            return False
        touch.ungrab(self)
        self._touches = [finger for finger in self._touches if finger is not touch]
        if touch.ud.get("pinched"):
            return True
        if touch.ud.get("dragged"):
            self._report_drag(touch, True)
        elif self.on_tap:
            self.on_tap(self._point(touch), self.figure_at(*touch.pos))
        return True

    def _point(self, touch: MotionEvent) -> Point:
        x, y = self._projection.to_mm(*touch.pos)
        return round(x, 1), round(y, 1)

    def _report_drag(self, touch: MotionEvent, done: bool) -> bool:
        figure = touch.ud["figure"]
        if self.on_stroke:
            touch.ud["stroke"].append(self._point(touch))
            self.on_stroke(tuple(touch.ud["stroke"]), done)
        elif self.on_drag and figure in self.state.figures and self.can_drag(figure):
            self.on_drag(figure, self._point(touch), done)
        else:
            return False
        return True


def _within(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))
