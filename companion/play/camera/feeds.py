"""Showing a game's frames to the right kind of vision, and the game what it sees."""

from dataclasses import replace
from functools import partial

import cv2
import numpy as np
import shapely

from calibration.table import Table
from companion.play.camera.turn_photos import PHOTO_PX, Photo
from companion.play.dice.places import LyingDie
from companion.play.intents import CAMERA, SeeBoard, SeeDice, SeeFigures
from companion.play.session import Session
from companion.rules import Figure, State, options
from companion.rules.queries import shape
from companion.setup.camera.settled_board import SettledBoard
from companion.setup.placement import seen_as
from companion.vision import DiceFollower, Frame, Overhead, Sighting, Tracked, Watcher

BEYOND_FIELD_MM = 50.0  # The die behind a figure on the field's edge lies outside it. Spare dice lie further out.


def _tracked(state: State, label: str, figure: Figure) -> Tracked:
    assert figure.at is not None
    outline_mm = tuple((float(x), float(y)) for x, y in shape(figure).convex_hull.exterior.coords[:-1])
    return Tracked(label, figure.player or "", seen_as(state.setup, figure), figure.at, outline_mm)


def as_named(sighting: Sighting, session: Session) -> Sighting:
    """With the ids of the figures that the game takes its pieces for."""
    pieces = session.pieces()
    named = (replace(each, id=pieces[each.id].id) for each in sighting.figures if each.id in pieces)
    return replace(sighting, figures=tuple(named))


class FigureFeed:
    """Follows the figures and dice of one session, from where the game has them now. Use it from one thread."""

    def __init__(self, session: Session, table: Table) -> None:
        self._session = session
        self.photo: Photo | None = None  # Of the table as it lies, unless a hand is over it.
        self._overhead: Overhead | None = None
        self._synced = session.state
        self._begin(table)

    @property
    def trouble(self) -> str | None:
        return self.watcher.trouble

    @property
    def next_look(self) -> int:
        return self.watcher.next_look

    def feed(self, frame: Frame) -> Sighting | None:
        """Take the next frame. Gives any sighting that it made, with the ids that the game settled on."""
        self._sync_watcher()
        if sighting := self.watcher.feed(frame):
            self._session.do(SeeFigures(sighting, source=CAMERA))
            sighting = as_named(sighting, self._session)
        self._report_dice()
        if not self.watcher.is_clear:
            self.photo = None
        elif sighting or self.photo is None:
            if self._overhead is None or self._overhead.table is not self.watcher.table:
                self._overhead = Overhead(self.watcher.table, width_px=PHOTO_PX)
            self.photo = partial(self._overhead.warp, frame.image)
        return sighting

    def _begin(self, table: Table) -> None:
        shown, state = self._session.snapshot, self._session.state
        placed = [(_tracked(state, label, each), each) for label, each in self._session.pieces().items() if each.at]
        lying, absent = ([piece for piece, each in placed if each.on_table == wanted] for wanted in (True, False))
        self.watcher = Watcher(table, lying, state.field or None, absent, resumed=shown.game.can_undo)
        self._dice_told: object = None
        self._report_dice()

    def _report_dice(self) -> None:
        """Tell a game with real dice where they lie, once it has heard of the figures. No other game looks for any."""
        shown, watcher = self._session.snapshot, self.watcher
        if shown.app_rolls or not options.uses_dice(shown.state.setup):
            watcher.dice = None
            return
        follower = watcher.dice = watcher.dice or DiceFollower()
        if follower.has_looked and follower.dice != self._dice_told:
            self._dice_told = follower.dice
            field = shapely.Polygon(shown.state.field or watcher.table.field_mm).buffer(BEYOND_FIELD_MM)
            lying = (LyingDie(die.centre_mm, die.value) for die in follower.dice if die.centre_mm)
            near = tuple(die for die in lying if shapely.contains_xy(field, *die.at))
            self._session.do(SeeDice(near, source=CAMERA))

    def _sync_watcher(self) -> None:
        """Pass on what the players have said: a new field, or a figure's real kind."""
        before, state = self._synced, self._session.state
        if state is before:
            return
        self._synced, pieces = state, self._session.pieces()
        if state.field != before.field:
            self._begin(self.watcher.table)
        for label, figure in pieces.items():
            if figure.at and (kind := seen_as(state.setup, figure)) != seen_as(before.setup, before.figures[figure.id]):
                self.watcher.correct(label, kind=kind)


class TileFeed(SettledBoard):
    """Follows the printed board of one session."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.state.setup)
        self._session = session
        self.photo: Photo | None = None  # Of the table as it lies, unless a hand is over it.

    def feed(self, frame: Frame) -> Sighting | None:
        """Take the next frame. Gives a sighting, with no figures in it, if the board was read."""
        if (board := self.read(frame)) is None:
            return None
        self._session.do(SeeBoard(board, source=CAMERA))
        width, height = (side * PHOTO_PX // max(self.size) for side in self.size)
        corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
        warp = cv2.getPerspectiveTransform(np.array(board.corners_px, np.float32), corners)
        self.photo = None if board.hidden else lambda: cv2.warpPerspective(frame.image, warp, (width, height))
        return Sighting(frame.t, ())
