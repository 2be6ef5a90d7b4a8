"""Showing a game's frames to the right kind of vision, and keeping the two in step."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from calibration.table import Table
from companion.errors import CompanionError
from companion.journal import turn_on_the_table
from companion.play.session import Session
from companion.play.setup.from_camera import ANY_MODEL, army_of
from companion.play.setup.known_armies import recalled
from companion.rules import Figure, State, options, ruleset
from companion.rules.queries import shape
from companion.vision import Army, Frame, Overhead, Picture, Settler, Sighting, Tracked, Watcher, read_board

PHOTO_PX = 960
PHOTO_QUALITY = 80


def _kind(state: State, figure: Figure) -> str:
    return figure.kind if options.uses_fingers(state.setup) else ANY_MODEL


def _tracked(state: State, figure: Figure) -> Tracked:
    assert figure.at is not None
    outline_mm = tuple((float(x), float(y)) for x, y in shape(figure).convex_hull.exterior.coords[:-1])
    return Tracked(figure.id, figure.player or "", _kind(state, figure), figure.at, outline_mm)


class _Photographer:
    """Files one photo for each turn: of the last table in it that agreed with the game."""

    def __init__(self, session: Session) -> None:
        self.settled: Callable[[], Picture] | None = None  # Makes a photo of the table as it last came to rest.
        self._session = session
        self._taken: State | None = None
        self._unfiled: tuple[int, Callable[[], Picture]] | None = None

    def keep_up(self) -> None:
        """Call it for every frame, since allowing a call makes the game agree with a table that has not changed."""
        shown = self._session.snapshot
        if self.settled is None or shown.state is self._taken or shown.ghosts:
            return
        self._taken, turn = shown.state, turn_on_the_table(shown.game)
        if self._unfiled and self._unfiled[0] != turn:
            self.file()
        self._unfiled = turn, self.settled
        if shown.state.outcome:
            self.file()

    def file(self) -> None:
        """Store the photo of the turn in progress."""
        if self._unfiled:
            (turn, photo), self._unfiled = self._unfiled, None
            _, jpeg = cv2.imencode(".jpg", photo(), (cv2.IMWRITE_JPEG_QUALITY, PHOTO_QUALITY))
            self._session.journal.add_photo(self._session.game_id, turn, jpeg.tobytes())


def armies_in(state: State) -> list[Army]:
    """A game's armies, with what was last learnt of their paper."""
    rosters = {
        player: [_kind(state, figure) for figure in state.figures.values() if figure.player == player.name]
        for player in state.setup.players
    }
    return recalled(army_of(*each) for each in rosters.items())


class FigureFeed:
    """Follows the figures of one session. Use it from one thread."""

    def __init__(
        self, session: Session, table: Table, watcher: Watcher | None = None, armies: Sequence[Army] = ()
    ) -> None:
        """A `watcher` that saw the deployment is kept on. Otherwise one is made for `armies`, or those remembered."""
        self.watcher = watcher or Watcher(table, armies or armies_in(session.state))
        self.photos = True
        self._session = session
        self._synced: State | None = None
        self._kinds: dict[str, str] = {}  # What the watcher has been told that each piece is.
        self._photographer = _Photographer(session)
        self._overhead: Overhead | None = None
        self._owes_first_look = watcher is not None  # It has reported this table already, and will wait for a change.

    @property
    def trouble(self) -> str | None:
        return self.watcher.trouble

    def feed(self, frame: Frame) -> Sighting | None:
        """Take the next frame. Gives the sighting, if it made one."""
        if self._owes_first_look:
            self.show_deployment(frame)
        if self.photos:
            self._photographer.keep_up()
        self._sync_tracker()
        sighting = self.watcher.feed(frame)
        return sighting and self.report(sighting, frame)

    def close(self) -> None:
        """No more frames are coming."""
        self._photographer.file()

    def show_deployment(self, frame: Frame) -> None:
        """Have the session take its starting position as seen, so that the next sighting may hold the first move."""
        state, self._owes_first_look = self._session.game.states[0], False
        deployed = (_tracked(state, figure) for figure in state.figures.values() if figure.on_table)
        self.report(Sighting(frame.t, tuple(deployed)), frame)

    def report(self, sighting: Sighting, frame: Frame) -> Sighting:
        """Give the session a sighting, and the log its photo. Gives it back with the ids that the game settled on."""
        self._session.observe(sighting)
        pieces = self._session.pieces()
        named = (replace(piece, id=pieces[piece.id].id) if piece.id in pieces else piece for piece in sighting.figures)
        sighting = replace(sighting, figures=tuple(named))
        if self.photos:
            if self._overhead is None or self._overhead.table is not self.watcher.table:
                self._overhead = Overhead(self.watcher.table, width_px=PHOTO_PX)
            self._photographer.settled = partial(self._overhead.warp, frame.image)
            self._photographer.keep_up()
        return sighting

    def _sync_tracker(self) -> None:
        """Tell the watcher what the game knows of each piece, which limits what it may see."""
        state = self._session.state
        if state is self._synced:
            return
        placed = {label: figure for label, figure in self._session.pieces().items() if figure.at}
        kinds = {label: _kind(state, figure) for label, figure in placed.items()}
        self.watcher.set_eliminated(label for label, figure in placed.items() if not figure.on_table)
        if state.field:
            self.watcher.set_field(state.field)
        if self._synced is None or kinds.keys() != self._kinds.keys():
            self.watcher.set_figures([replace(_tracked(state, figure), id=label) for label, figure in placed.items()])
        else:
            for label in (label for label, kind in kinds.items() if kind != self._kinds[label]):
                self.watcher.correct(label, kind=kinds[label])
        self._synced, self._kinds = state, kinds


class TileFeed:
    """Follows the printed board of one session. It needs no calibration."""

    def __init__(self, session: Session) -> None:
        self.photos = True
        self.trouble: str | None = None
        self._session = session
        self._settler = Settler()
        self._photographer = _Photographer(session)

    def close(self) -> None:
        """No more frames are coming."""
        self._photographer.file()

    def feed(self, frame: Frame) -> None:
        """Take the next frame."""
        if self.photos:
            self._photographer.keep_up()
        if not self._settler.feed(frame):
            return
        board = read_board(frame.image, *options.board_size(self._session.state.setup))
        self.trouble = None if board else "The board is out of sight. Put the printed board under the camera."
        if board is None or not self._settler.is_still(board.corners_px):
            return
        self._session.observe_board(board)
        if self.photos:
            columns, rows = options.board_size(self._session.state.setup)
            width, height = (side * PHOTO_PX // max(columns, rows) for side in (columns, rows))
            corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
            warp = cv2.getPerspectiveTransform(np.array(board.corners_px, np.float32), corners)
            self._photographer.settled = lambda: cv2.warpPerspective(frame.image, warp, (width, height))
            self._photographer.keep_up()


def feed_for(session: Session, table: Table | None) -> FigureFeed | TileFeed | None:
    """The feed that a game needs, or None for one that is tracked without positions."""
    setup = session.state.setup
    if ruleset(setup).on_board:
        return TileFeed(session)
    if not options.uses_positions(setup):
        return None
    if table is None:
        raise CompanionError("The camera has not been shown the table. Set it up from the camera page.")
    return FigureFeed(session, table)
