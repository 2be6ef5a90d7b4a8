"""A game in progress. One thread owns it: inputs queue for that thread, and outputs read its snapshots."""

from __future__ import annotations

import logging
import math
import random
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Self, TypeVar

from companion.journal import Journal
from companion.play.dice import dealing
from companion.play.dice.referee import DiceReferee, LyingDie
from companion.play.disputes import Disputes
from companion.play.publisher import Listener, Publisher
from companion.play.recorder import GameRecorder
from companion.play.referee.figures import FigureReader
from companion.play.referee.tiles import TileReader
from companion.play.unexplained import Unexplained
from companion.play.updates import Call, Ghost, Question, Snapshot
from companion.rules import Action, Figure, Game, Refusal, Setup, State, prompt, ruleset
from companion.rules.commands import Command, End, Redo, Undo
from companion.rules.spelling import sentence

if TYPE_CHECKING:
    from companion.vision import SeenBoard, Sighting

T = TypeVar("T")

REACTION_S = 1.0  # An End that comes this soon after the camera passed the turn was meant for the turn before.

_log = logging.getLogger(__name__)


class Session:
    """Any thread may use it. Each method runs on the game's thread, and all but `post` wait for the result.

    A command may carry the `version` of the snapshot that it was meant for. It is refused if the turn has passed
    since then, and an undo or redo is refused if anything at all has been played since.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from companion.rules import Player
    >>> players = (Player("Ann", finger_mm=80), Player("Bo", finger_mm=90))
    >>> figures = (Figure("a", "Ann", "frog", at=(0, 0)), Figure("b", "Bo", "frog", at=(500, 0)))
    >>> with TemporaryDirectory() as folder, Journal(Path(folder)) as journal:
    ...     session = Session.start(Setup("indignity", players, figures, anywhere=True), journal)
    ...     shown = session.snapshot
    ...     first, second = (session.play(End(), version=shown.version) for _ in range(2))
    >>> shown.state.to_act, session.snapshot.state.to_act, isinstance(second, Refusal)
    ('Ann', 'Bo', True)
    """

    def __init__(
        self, game: Game, journal: Journal, game_id: str, app_rolls: bool = True, dice: random.Random | None = None
    ) -> None:
        self.journal, self.game_id = journal, game_id
        self.clock: Callable[[], float] = time.monotonic
        self._thread = ThreadPoolExecutor(1, "game")
        self._thread_id = self._thread.submit(threading.get_ident).result()
        self._recorder = GameRecorder(game, journal, game_id, dice or random.SystemRandom())
        self._publisher = Publisher(self._recorder)
        self._disputes = Disputes()
        self._reader = self._new_reader()
        self._unexplained = Unexplained()
        self._dice: DiceReferee | None = None
        self._watched = self._ends_spent_goes = False
        self._turn_began_version = 0
        self._camera_passed_turn_s = -math.inf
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

    def listen(self, listener: Listener) -> Callable[[], object]:
        """Hear of every change, until the function given back is called.

        Listeners run on the game's thread. They must not wait, so of this class they may call only `post`.
        """
        return self._publisher.listen(listener)

    @property
    def snapshot(self) -> Snapshot:
        return self._publisher.snapshot

    # Shorthands for one fact. To read several that agree with each other, take `snapshot` once.

    @property
    def state(self) -> State:
        return self.snapshot.state

    @property
    def game(self) -> Game:
        return self.snapshot.game

    @property
    def calls(self) -> tuple[Call, ...]:
        return self.snapshot.calls

    @property
    def question(self) -> Question | None:
        return self.snapshot.question

    @property
    def ghosts(self) -> tuple[Ghost, ...]:
        return self.snapshot.ghosts

    @property
    def awaited(self) -> str | None:
        return self.snapshot.awaited

    @property
    def pending_dice(self) -> tuple[int, ...]:
        return self.snapshot.pending_dice

    @property
    def app_rolls(self) -> bool:
        return self.snapshot.app_rolls

    @app_rolls.setter
    def app_rolls(self, rolls: bool) -> None:
        self._change(lambda: setattr(self._recorder, "app_rolls", rolls))

    def play(self, command: Command, source: str = "tap", version: int | None = None) -> Action | Refusal:
        """Carry out a command. If it needs a roll that the app is not to make, it waits in `awaited`."""
        return self.play_all([command], source, version)

    def play_all(
        self, commands: Sequence[Command], source: str = "tap", version: int | None = None, exact: bool = False
    ) -> Action | Refusal:
        """Carry out commands until one is refused, with no other input between them. Gives the last verdict.

        With `exact`, they are refused if anything at all has been played since their version.
        """
        return self._wait(self.post(commands, source, version, exact))

    def post(
        self, commands: Sequence[Command], source: str = "tap", version: int | None = None, exact: bool = False
    ) -> Future[Action | Refusal]:
        """As `play_all`, without waiting."""

        def play() -> Action | Refusal:
            if exact and version != self.snapshot.version:
                return Refusal("The game moved on just then.")
            if version is not None and not exact and (stale := self._stale(commands, version)):
                return stale
            verdict: Action | Refusal = Refusal("There is nothing to play.")
            for command in commands:
                if isinstance(verdict := self._play(command, source), Refusal):
                    break
                self._recorder.roll_what_is_due()
            return verdict

        return self._thread.submit(self._apply, play)

    def offer_roll(self, face: int, origin: str = "typed") -> bool:
        """Give one die's result. False if nobody asked for it."""

        def offer() -> bool:
            used = self._recorder.offer_roll(face, origin)
            if used:
                self._reader.catch_up()
            else:
                self._disputes.notice = f"A {face} was rolled, but nobody asked for it."
            return used

        return self._change(offer)

    def cancel_roll(self) -> None:
        """Drop the attack that waits for its die, or the dice offered so far."""

        def cancel() -> None:
            self._recorder.pending_dice = []
            if self._recorder.pending_attack and isinstance(self._reader, FigureReader):
                self._reader.cancel_attack()

        self._change(cancel)

    def deal(self, faces: Mapping[str, int]) -> None:
        """Give these dice, rolled at the table, to the figures that need one for the round."""

        def deal() -> None:
            dealing.deal(self._recorder, faces, self.snapshot.laid_dice or {})
            self._reader.catch_up()

        self._change(deal)

    def correct_die(self, figure_id: str, face: int) -> Refusal | None:
        """Change the die that a figure was given this round."""
        return self._change(lambda: dealing.correct_die(self._recorder, figure_id, face))

    def correct_roll(self, face: int) -> Refusal | None:
        """Change the latest attack's roll."""
        return self._change(lambda: dealing.correct_roll(self._recorder, face))

    def end_spent_goes(self) -> None:
        """From now on a go with dice ends when its actions are spent, unless a camera may yet see its move adjusted."""
        self._ends_spent_goes = True

    def overrule(self, call: Call) -> None:
        """Let what was called stand. The log says so."""
        self._change(lambda: self._reader.overrule(call.figure))

    def accept_table(self) -> None:
        """Make the game match the table, wherever the two differ."""
        self._change(lambda: self._reader.accept_table())

    def answer(self, index: int, question: Question | None = None) -> None:
        """Choose one of a question's answers. Name the question that was shown, in case another has come since."""

        def answer() -> None:
            if asked := question or self.question:
                self._disputes.answer(asked, index)
                self._reader.catch_up()

        self._change(answer)

    def acknowledge(self, notice: str | None = None) -> None:
        """Have the outputs confirm that a card or a button was heard."""

        def acknowledge() -> None:
            self._publisher.acknowledged, self._disputes.notice = True, notice

        self._change(acknowledge)

    def observe(self, sighting: Sighting) -> None:
        """Read a settled table of figures."""

        def read() -> None:
            if isinstance(self._reader, FigureReader):
                self._reader.read(sighting)
                self._unexplained.read(sighting.strangers, self._recorder.state, self._disputes)

        self._observe(read)

    def observe_board(self, board: SeenBoard) -> None:
        """Read a settled board of tiles."""
        self._observe(lambda: self._reader.read(board) if isinstance(self._reader, TileReader) else None)

    def observe_dice(self, dice: Sequence[LyingDie]) -> None:
        """Read the dice of a settled table, after its figures."""

        def read() -> None:
            self._dice = self._dice or DiceReferee(
                self._recorder, self._disputes, self._as_observed, lambda command: self._play(command, "camera")
            )
            self._dice.read(dice)
            self._reader.catch_up()

        self._observe(read)

    def as_observed(self, figure_id: str) -> Figure:
        """A figure with the place and outline that the camera last saw, or else as recorded."""
        return self._wait(self._thread.submit(self._as_observed, figure_id))

    def pieces(self) -> dict[str, Figure]:
        """The figure that each of the camera's labels stands for, as it was last seen, or else as recorded."""
        return self._wait(self._thread.submit(self._pieces))

    def detach_camera(self) -> None:
        """The camera has gone, so its calls and ghosts go too. What it next sees is not taken for moves."""

        def detach() -> None:
            self._disputes = Disputes()
            self._reader = self._new_reader()
            self._dice, self._watched = None, False

        self._change(detach)

    def _change(self, work: Callable[[], T]) -> T:
        return self._wait(self._thread.submit(self._apply, work))

    def _wait(self, future: Future[T]) -> T:
        if threading.get_ident() == self._thread_id:
            future.cancel()
            raise RuntimeError("The game's thread cannot wait for itself. A listener must use Session.post.")
        return future.result()

    def _observe(self, read: Callable[[], object]) -> None:
        def observe() -> None:
            self._watched, self._recorder.ends_spent_goes = True, False
            read()
            if _turn(self._recorder.state) != _turn(self.state):
                self._camera_passed_turn_s = self.clock()

        self._change(observe)

    # All below runs on the game's thread.

    def _new_reader(self) -> FigureReader | TileReader:
        reader = TileReader if ruleset(self._recorder.game.setup).on_board else FigureReader
        return reader(self._recorder, self._disputes)

    def _pieces(self) -> dict[str, Figure]:
        return self._reader.pieces() if isinstance(self._reader, FigureReader) else self._recorder.state.figures

    def _as_observed(self, figure_id: str) -> Figure:
        if isinstance(self._reader, FigureReader):
            return self._reader.as_observed(figure_id)
        return self._recorder.state.figures[figure_id]

    def _play(self, command: Command, source: str) -> Action | Refusal:
        if not isinstance(command, Undo | Redo):
            return self._reader.play(command, source)
        verdict = (self._recorder.undo if isinstance(command, Undo) else self._recorder.redo)(source)
        if isinstance(verdict, Action):
            self._reader.discard_pending_moves()
        return verdict

    def _stale(self, commands: Sequence[Command], version: int) -> Refusal | None:
        """Why commands that were meant for this version may no longer be played."""
        if version != self.snapshot.version and any(isinstance(command, Undo | Redo) for command in commands):
            return Refusal("The game moved on just then, so nothing was taken back. Look, and try again.")
        hasty = End() in commands and self.clock() - self._camera_passed_turn_s < REACTION_S
        if hasty or version < self._turn_began_version:
            return Refusal(f"That turn is over already. {sentence(prompt(self.state))}")
        return None

    def _apply(self, work: Callable[[], T]) -> T:
        try:
            self._recorder.ends_spent_goes = self._ends_spent_goes and not self._watched
            result = work()
            self._recorder.roll_what_is_due()
            self._recorder.end_spent_go()
            return result
        except Exception:
            _log.exception("Fault on the game's thread")
            raise
        finally:
            self._publish()

    def _publish(self) -> None:
        laid_dice = self._dice.laid() if self._dice and not self._recorder.app_rolls else None
        update = self._publisher.publish(self._disputes, self._reader.ghosts(), laid_dice)
        if _turn(update.state) != _turn(update.before):
            self._turn_began_version = update.snapshot.version


def _turn(state: State) -> object:
    return state.turn, state.to_act
