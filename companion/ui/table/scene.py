"""One drawing of the table, layer by layer."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from kivy.graphics import Canvas

from companion.rules import Figure, Point, State, options
from companion.ui import armies, theme
from companion.ui.table import ground, pen, pieces, places, signs
from companion.ui.table.marks import Goal, Halo, Mark, Phantom, Region, Ring, Tag, Trail
from companion.ui.table.places import Bounds, Projection, Spot
from companion.ui.theme import dp, sp

Photo = tuple[Any, Bounds] | None  # A texture, and the part of the table that it shows.

# A figure is drawn larger than life, to be told apart at a metre, as far as its neighbours leave room.
READABLE_RADIUS_DP = 24
MOST_SHIFT_DP = 14  # In a fight, figures are drawn up to this far from their places, to make that room.
SPREADING_ROUNDS = 8
LEAST_RADIUS_DP = 9
LARGEST_LINE_UP_DP = 60
RING_GAP_DP = 6  # On a photo, between the paper and the ring round it.
PHOTO_WASH = 0.45  # The share of a region's colour that is laid over a photo, so that the paper keeps its own.


class Scene:
    """One state in one projection. The ground and the figures are drawn once, however often the marks change."""

    def __init__(self, state: State, spots: dict[str, Spot], view: Projection, frame_px: Bounds, photo: Photo) -> None:
        self.state, self.spots, self.view, self._frame_px, self._photo = state, spots, view, frame_px, photo
        self._on_board = places.is_board(state)
        self._shifts = {} if photo or self._on_board or places.is_tracker(state) else self._spread()
        self.spots = {name: Spot(self._shifted(name, spot.at), spot.radius_mm) for name, spot in spots.items()}
        self._radii = {figure: self._radius(spot) for figure, spot in self.spots.items()}
        circles = {name: (view.to_px(spot.at), self._radii[name]) for name, spot in self.spots.items()}
        self.signs = {} if self._on_board else signs.lay_out(state, circles, self._forward(), bool(photo))
        self._sign_boxes = [
            signs.box_at(complex(*circles[name][0]) + offset, sign.width, sign.height)
            for name, worn in self.signs.items()
            for sign, offset in worn
        ]
        self._tagged: list[Bounds] = []
        self._displaced: Mapping[str, Point] | None = None
        self._placed: dict[str, Point] = {}
        self.layers = ground_layer, self._under, self._pieces, self._over = Canvas(), Canvas(), Canvas(), Canvas()
        with ground_layer:
            self._draw_ground(photo)

    def shows(self, state: State, view: Projection, frame_px: Bounds, photo: Photo) -> bool:
        return state is self.state and (view, frame_px, photo) == (self.view, self._frame_px, self._photo)

    def radius_px(self, figure_id: str) -> float:
        return self._radii.get(figure_id, places.SQUARE_MM / 2 * self.view.px_per_mm if self._on_board else sp(16))

    def _radius(self, spot: Spot) -> float:
        true = spot.radius_mm * self.view.px_per_mm
        if self._on_board:
            return true
        if self._photo:
            return max(true + dp(RING_GAP_DP), dp(LEAST_RADIUS_DP))
        if places.is_tracker(self.state):
            return min(true, dp(LARGEST_LINE_UP_DP))
        apart = min([math.dist(spot.at, each.at) for each in self.spots.values() if each is not spot], default=1e6)
        return max(true, dp(LEAST_RADIUS_DP), min(self._readable_px(spot), apart * self.view.px_per_mm * 0.56))

    def _readable_px(self, spot: Spot) -> float:
        is_wad = options.uses_fingers(self.state.setup) and spot.radius_mm < places.USUAL_RADIUS_MM
        return sp(READABLE_RADIUS_DP) * (0.75 if is_wad else 1)

    def _spread(self) -> dict[str, complex]:
        """How far to shift each figure, in millimetres, so that those drawn larger than life do not overlap."""
        scale, spots = self.view.px_per_mm, self.spots.values()
        at, shift = np.array([complex(*spot.at) for spot in spots]), np.zeros(len(spots), complex)
        radii = np.array([max(spot.radius_mm, self._readable_px(spot) / scale) for spot in spots])
        for _ in range(SPREADING_ROUNDS):
            apart = (at + shift)[:, None] - (at + shift)
            crowding = (radii[:, None] + radii - abs(apart)).clip(0)
            shift += (apart / abs(apart).clip(1) * crowding / 3).sum(axis=1)
            shift /= (abs(shift) * scale / dp(MOST_SHIFT_DP)).clip(1)
        return dict(zip(self.spots, map(complex, shift), strict=True))

    def _shifted(self, name: str, at: Point) -> Point:
        shift = self._shifts.get(name, 0j)
        return at[0] + shift.real, at[1] + shift.imag

    def draw(self, marks: Sequence[Mark], displaced: Mapping[str, Point]) -> None:
        if displaced != self._displaced:
            self._displaced = dict(displaced)
            self._placed = {
                each: self.view.to_px(self._shifted(each, displaced[each]) if each in displaced else spot.at)
                for each, spot in self.spots.items()
            }
            self._pieces.clear()
            with self._pieces:
                self._draw_pieces(displaced)
        for layer, draw in ((self._under, self._draw_under), (self._over, self._draw_over)):
            layer.clear()
            with layer:
                draw(marks)

    def _draw_under(self, marks: Sequence[Mark]) -> None:
        for mark in marks:
            if isinstance(mark, Region | Ring) or (isinstance(mark, Trail) and not self._on_board):
                self._draw_line_work(mark)
        for mark in marks:
            if isinstance(mark, Halo) and mark.figure in self._placed:
                self._draw_halo(mark, self._placed[mark.figure])

    def _draw_pieces(self, displaced: Mapping[str, Point]) -> None:
        if self._photo:
            pieces.draw_rings(self.state, {each: (at, self._radii[each]) for each, at in self._placed.items()})
        else:
            for each in sorted(self._placed, key=lambda each: (each in displaced, -self._radii[each])):
                self._draw_piece(self.state.figures[each], self._placed[each], 1)
        if not self._on_board:
            for each, (x, y) in self._placed.items():
                figure = self.state.figures[each]
                self._draw_outline(figure, displaced.get(each))
                if not figure.on_table:
                    pieces.badge("close" if figure.state == "slain" else "flag", (x, y), self._radii[each])
                for sign, offset in self.signs.get(each, ()):
                    sign.draw((x + offset.real, y + offset.imag))

    def _draw_over(self, marks: Sequence[Mark]) -> None:
        self._tagged = []
        for mark in marks:
            if isinstance(mark, Phantom):
                at = self.view.to_px(mark.at)
                self._draw_piece(mark.figure, at, 0.6)
                pen.dashes(self._surround(at, self.radius_px(mark.figure.id) + dp(2)), theme.INK, closed=True)
                if not self._on_board:
                    self._tagged.append((at[0] - dp(8), at[1] - dp(8), at[0] + dp(8), at[1] + dp(8)))
            elif isinstance(mark, Goal):
                at = self.view.to_px(mark.at)
                ring = pen.circle(at, self.radius_px(mark.figure))
                pen.stroke(ring, theme.INK, 6, closed=True)
                pen.stroke(ring, theme.GO, 4, closed=True)
        for mark in marks:
            if isinstance(mark, Trail) and self._on_board:
                self._draw_line_work(mark)
        for mark in marks:
            if isinstance(mark, Tag):
                self._draw_tag(mark, self._placed)

    def _forward(self) -> dict[str | None, complex]:
        """The way that each army faces on the screen: from where it began, towards the middle."""
        ways: dict[str | None, complex] = {}
        for figure in self.state.setup.figures:
            if at := figure.at or self.state.figures[figure.id].at:
                ways[figure.player] = ways.get(figure.player, 0) - complex(*at) * self.view.factor
        return {player: way / abs(way) for player, way in ways.items() if way}

    def _draw_ground(self, photo: Photo) -> None:
        left, bottom, right, top = self._frame_px
        bare = self._on_board or self.state.field or photo
        pen.box(left, bottom, right - left, top - bottom, theme.KRAFT if bare else theme.CARD)
        if self._on_board:
            ground.draw_board(self.state, self.view)
        elif not places.is_tracker(self.state):
            if photo:
                ground.draw_photo(*photo, self.view)
            ground.draw_field(self.state, self.view, filled=not photo)

    def _draw_piece(self, figure: Figure, at: Point, alpha: float) -> None:
        if self._on_board:
            pieces.draw_tile(self.state, figure, at, self.radius_px(figure.id), self.view, alpha)
        else:
            pieces.draw_figure(self.state, figure, at, self.radius_px(figure.id), alpha)

    def _draw_outline(self, figure: Figure, displaced: Point | None) -> None:
        """The outline that the camera saw, once the view is close enough for it to matter."""
        if figure.outline_mm and figure.at and self._radii[figure.id] > sp(READABLE_RADIUS_DP * 1.5):
            x, y = displaced or figure.at
            colour = theme.mixed(theme.rgb(*armies.colour_of(self.state.setup, figure.player)), theme.INK, 0.4)
            pen.stroke([self.view.to_px((x + dx, y + dy)) for dx, dy in figure.outline_mm], colour, 1.5, closed=True)

    def _surround(self, at: Point, radius: float) -> tuple[Point, ...]:
        if self._on_board:
            return ground.corners((at[0] - radius, at[1] - radius, at[0] + radius, at[1] + radius))
        return pen.circle(at, radius * 1.12)

    def _draw_halo(self, halo: Halo, at: Point) -> None:
        outline = self._surround(at, self._radii[halo.figure] + dp(3))
        pen.fill([outline, pen.circle(at, self._radii[halo.figure])] if self._photo else [outline], halo.colour)
        pen.stroke(outline, theme.INK, 2, closed=True)

    def _draw_line_work(self, mark: Region | Ring | Trail) -> None:
        line = pen.dashes if mark.dashed else pen.stroke
        if isinstance(mark, Region):
            rings = [pen.thinned(map(self.view.to_px, ring)) for ring in mark.rings]
            pen.fill(rings, theme.faded(mark.colour, mark.alpha * (PHOTO_WASH if self._photo else 1)))
            for ring in rings:
                line(ring, mark.colour, 2.5, closed=True)
        elif isinstance(mark, Ring):
            line(pen.circle(self.view.to_px(mark.at), mark.radius_mm * self.view.px_per_mm), mark.colour, closed=True)
        else:
            points = [self.view.to_px(point) for point in mark.points]
            if self._photo and len(points) > 1:
                points = self._outside_rings(points)
                pen.stroke(points, theme.faded(theme.WHITE, 0.7), 6)
            line(points, mark.colour, 4)
            if mark.arrow and len(points) > 1:
                pen.arrowhead(points[-2], points[-1], mark.colour)

    def _outside_rings(self, points: list[Point]) -> list[Point]:
        """A line that starts or ends on a figure, cut back to that figure's ring."""
        for end, towards in ((0, 1), (-1, -2)):
            here, way = complex(*points[end]), complex(*points[towards]) - complex(*points[end])
            for each, at in self._placed.items():
                if math.dist(at, points[end]) < 1 and abs(way) > self._radii[each]:
                    rim = here + way / abs(way) * self._radii[each]
                    points[end] = rim.real, rim.imag
        return points

    def _draw_tag(self, tag: Tag, placed: Mapping[str, Point]) -> None:
        """Where its words would cover another tag's, only its icon is drawn."""
        if isinstance(tag.at, str) and tag.at not in placed:
            return
        x, y = placed[tag.at] if isinstance(tag.at, str) else self.view.to_px(tag.at)
        beside = tag.at if isinstance(tag.at, str) else tag.beside
        clear = self.radius_px(beside) * (0.45 if self._on_board else 1) if beside else 0
        left, bottom, right, top = self._frame_px
        if not (left <= x <= right and bottom <= y <= top):
            return
        width, height = pen.tag_size(tag.text, tag.icon)
        up, aside = clear + height / 2 + dp(3), clear + width / 2 + dp(3)
        tries: Sequence[Point] = ((0, up), (0, -up), (aside, 0), (-aside, 0), (0, up + height), (0, -up - height))
        tries = tries if clear else ((0, 0), (0, height), (0, -height))
        # A tag that has an icon to fall back on never covers a figure. Any other does so only as a last resort.
        for covering, (dx, dy) in product((False,) if tag.icon else (False, True), tries if tag.text else ()):
            cx = max(left + width / 2, min(right - width / 2, x + dx))
            cy = max(bottom + height / 2, min(top - height / 2, y + dy))
            box = cx - width / 2, cy - height / 2, cx + width / 2, cy + height / 2
            crowded = not covering and self._covers_a_figure(box, placed, tag.at)
            if not crowded and not any(signs.overlap(box, other) for other in self._tagged):
                self._tagged.append(box)
                pen.tag(tag.text, (cx, cy), tag.colour, tag.icon)
                return
        if tag.icon:
            side = min(sp(20), max(dp(9), clear * 0.9)) if clear else sp(26)
            out = clear * 0.7 + (side * 0.3 if self._photo and clear else 0)
            pieces.badge(tag.icon, (x + out, y + out), side, tag.colour)

    def _covers_a_figure(self, box: Bounds, placed: Mapping[str, Point], own: Point | str) -> bool:
        if self._on_board:
            return False
        spares = ((x, y, self._radii[each] * 0.6) for each, (x, y) in placed.items() if each != own)
        bodies = [(x - spare, y - spare, x + spare, y + spare) for x, y, spare in spares]
        return any(signs.overlap(box, other) for other in (*bodies, *self._sign_boxes))
