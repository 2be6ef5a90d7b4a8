"""A game in progress. Taps, dice, devices and the camera all come through here."""

from __future__ import annotations

import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

from companion.journal import Journal
from companion.play.disputes import Disputes
from companion.play.recorder import GameRecorder
from companion.play.referee.figures import FigureReader
from companion.play.referee.tiles import TileReader
from companion.play.updates import Call, Ghost, Question, SessionUpdate
from companion.rules import Action, Figure, Game, Refusal, Setup, State
from companion.rules.commands import Command, Redo, Undo

if TYPE_CHECKING:
    from companion.vision import SeenBoard, Sighting

Listener = Callable[[SessionUpdate], object]


class Session:
    """Any thread may use it. Listeners are called on the thread that made the change, and must not wait."""

    def __init__(
        self, game: Game, journal: Journal, game_id: str, app_rolls: bool = True, dice: random.Random | None = None
    ) -> None:
        self.game, self.journal, self.game_id = game, journal, game_id
        self._lock = threading.RLock()
        self._listeners: list[Listener] = []
        self._recorder = GameRecorder(game, journal, game_id, dice or random.SystemRandom())
        self._disputes = Disputes()
        self._reader = self._new_reader()
        self.state: State = game.state  # It changes only once the journal has the reason.
        self.calls: tuple[Call, ...] = ()
        self.question: Question | None = None
        self.ghosts: tuple[Ghost, ...] = ()  # Every figure that the table has in the wrong place, called or not.
        self.app_rolls = app_rolls

    @classmethod
    def start(
        cls, setup: Setup, journal: Journal, source: str = "", app_rolls: bool = True, dice: random.Random | None = None
    ) -> Self:
        """Begin and log a game. Raises RulesError if the set-up is illegal."""
        game = Game(setup)
        return cls(game, journal, journal.begin(game, source), app_rolls, dice)

    @classmethod
    def resume(cls, game_id: str, journal: Journal, app_rolls: bool = True) -> Self:
        """Go on with a logged game."""
        return cls(journal.load(game_id), journal, game_id, app_rolls)

    def listen(self, listener: Listener) -> Callable[[], None]:
        """Hear of every change, until the function given back is called."""

        def unlisten() -> None:
            with self._lock:
                self._listeners = [other for other in self._listeners if other is not listener]

        with self._lock:
            self._listeners = [*self._listeners, listener]
        return unlisten

    def play(self, command: Command, source: str = "tap") -> Action | Refusal:
        """Carry out a command. If it needs a roll that the app is not to make, it waits in `awaited`."""
        with self._changing():
            if isinstance(command, Undo | Redo):
                verdict = (self._recorder.undo if isinstance(command, Undo) else self._recorder.redo)(source)
                if isinstance(verdict, Action):
                    self._reader.discard_pending_moves()
                return verdict
            return self._reader.play(command, source)

    @property
    def can_undo(self) -> bool:
        with self._lock:
            return self._recorder.can_undo

    @property
    def can_redo(self) -> bool:
        return self.game.can_redo

    @property
    def app_rolls(self) -> bool:
        """Whether the app rolls every die that is due. If not, they come through `offer_roll` or in commands."""
        return self._recorder.app_rolls

    @app_rolls.setter
    def app_rolls(self, rolls: bool) -> None:
        with self._changing():
            self._recorder.app_rolls = rolls

    @property
    def awaited(self) -> str | None:
        """The die that is wanted now, in words."""
        with self._lock:
            return self._recorder.awaited

    @property
    def pending_dice(self) -> tuple[int, ...]:
        """The dice offered so far towards a player's roll for the round."""
        return tuple(face for face, _ in self._recorder.pending_dice)

    def offer_roll(self, face: int, origin: str = "typed") -> bool:
        """Give one die's result. False if nobody asked for it."""
        with self._changing():
            used = self._recorder.offer_roll(face, origin)
            if used:
                self._reader.catch_up()
            else:
                self._disputes.notice = f"A {face} was rolled, but nobody asked for it."
            return used

    def cancel_roll(self) -> None:
        """Drop the attack that waits for its die, or the dice offered so far."""
        with self._changing():
            if self._recorder.pending_attack:
                self._reader.discard_pending_moves()
            self._recorder.pending_attack, self._recorder.pending_dice = None, []

    def overrule(self, call: Call) -> None:
        """Let what was called stand. The log says so."""
        with self._changing():
            self._reader.overrule(call.figure)

    def accept_table(self) -> None:
        """Make the game match the table, wherever the two differ."""
        with self._changing():
            self._reader.accept_table()

    def answer(self, index: int, question: Question | None = None) -> None:
        """Choose one of a question's answers. Name the question that was shown, in case another has come since."""
        with self._changing():
            if question := question or self.question:
                self._disputes.answer(question, index)
                self._reader.catch_up()

    def observe(self, sighting: Sighting) -> None:
        """Read a settled table of figures."""
        with self._changing():
            if isinstance(self._reader, FigureReader):
                self._reader.read(sighting)

    def observe_board(self, board: SeenBoard) -> None:
        """Read a settled board of tiles."""
        with self._changing():
            if isinstance(self._reader, TileReader):
                self._reader.read(board)

    def as_observed(self, figure_id: str) -> Figure:
        """A figure with the place and outline that the camera last saw, or else as recorded."""
        with self._lock:
            reader = self._reader
            return (
                reader.view.as_observed(figure_id)
                if isinstance(reader, FigureReader)
                else self.state.figures[figure_id]
            )

    def take_swaps(self) -> list[tuple[str, str]]:
        """The pairs of figures that the camera has the wrong way round, and must swap before its next sighting."""
        with self._lock:
            return self._reader.view.take_swaps() if isinstance(self._reader, FigureReader) else []

    def detach_camera(self) -> None:
        """The camera has gone, so its calls and ghosts go too. What it next sees is not taken for moves."""
        with self._changing():
            self._disputes = Disputes()
            self._reader = self._new_reader()

    def _new_reader(self) -> FigureReader | TileReader:
        return (TileReader if self.game.setup.game == "dizzy" else FigureReader)(self._recorder, self._disputes)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
                self._recorder.roll_what_is_due()
            finally:
                self._tell()

    def _tell(self) -> None:
        fresh, (new_calls, notice) = self._recorder.take_fresh(), self._disputes.take_news()
        before, self.state = self.state, self.game.state
        self.calls, self.question = tuple(self._disputes.calls.values()), self._disputes.question
        self.ghosts = self._reader.ghosts()
        actions, states = tuple(action for _, action in fresh), tuple(state for state, _ in fresh)
        news = SessionUpdate(before, self.state, actions, states, new_calls, notice)
        for listener in self._listeners:
            listener(news)
