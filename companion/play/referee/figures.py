"""The referee for games with figures: what the camera sees goes in, and the record, calls and questions follow."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from msgspec.structs import replace

from companion.play.disputes import Disputes
from companion.play.recorder import GameRecorder
from companion.play.referee.beam import Beam
from companion.play.referee.hypothesis import Hypothesis
from companion.play.referee.model import SHIFT_MM, Prior
from companion.play.referee.observed import Observation, Roll, Table, apart_mm, centre_of
from companion.play.referee.questions import Questions
from companion.play.referee.record import Record
from companion.play.referee.search.turns import end_turn, sit_out_until
from companion.play.referee.taps import allows, as_meant
from companion.play.updates import Ghost
from companion.rules import Action, Figure, name_of
from companion.rules.commands import Command, End
from companion.setup.reserves import is_reserve
from companion.vision import Sighting


class FigureReader:
    """Reads only what hands have changed since the last look, so an undo or a tap is never taken for a move."""

    def __init__(self, recorder: GameRecorder, disputes: Disputes) -> None:
        self._recorder, self._disputes, self._record = recorder, disputes, Record(recorder, disputes)
        self._questions = Questions(self._record, disputes, self._stop_waiting)
        self._held: Observation | None = None  # It waits for a die to be rolled.

    @property
    def _shown(self) -> Hypothesis:
        return self._record.shown

    @property
    def _table(self) -> Table:
        return self._held.table if self._held else self._shown.table

    def read(self, sighting: Sighting) -> None:
        """Take in a settled table."""
        table = {piece.id: piece for piece in sighting.figures if piece.id in self._shown.labels}
        if self._record.beam is None:
            state = self._recorder.state
            deployed = {name: piece for name, piece in table.items() if not is_reserve(state, state.figures[name])}
            self._record.begin(Beam.first_look(state, Observation(deployed, sighting.match_costs)))
            if len(deployed) == len(table):  # Otherwise a reserve is in view, and joins as if it had just shown.
                self._questions.update()
                return
        held = self._held or Observation(table)
        costs, after_gap = {**held.match_costs, **sighting.match_costs}, held.after_gap or sighting.after_gap
        self._held = replace(held, table=table, match_costs=costs, after_gap=after_gap)
        self.catch_up()

    def read_dice(self, roll: Roll | None, finished: Iterable[str]) -> None:
        """Take in a roll that nobody asked for, and the figures whose dice have been moved in front of them."""
        held = self._held or Observation(self._table)
        labels = frozenset(self._shown.labels[name] for name in finished)
        self._held = replace(held, roll=roll or held.roll, finished=held.finished | labels)
        rolls = _rolls(self._shown)
        self.catch_up()
        shown, state = self._shown, self._shown.state
        if roll and not roll.maybe_moved and _rolls(shown) <= rolls and not self._held and state.phase == "act":
            self._disputes.notice = f"I saw a {roll.face} rolled, and no attack for it. If there was one, tap it."
        elif early := sorted(name for name in shown.finished if shown.labels[name] in labels):
            self._disputes.notice = f"The die of {name_of(state, early[0])} is in front, but it is not its turn yet."

    def pieces(self) -> dict[str, Figure]:
        """The figure that each of the camera's labels stands for, as it lies."""
        now = self._shown.but(state=self._recorder.state, table=self._table)
        return {label: now.lying(name) for name, label in now.labels.items()}

    def names(self) -> dict[str, str]:
        """The id of the figure that each of the camera's labels stands for."""
        return {label: name for name, label in self._shown.labels.items()}

    def as_observed(self, name: str) -> Figure:
        """A figure as it lies. One that is not seen is given as recorded."""
        return self._shown.but(state=self._recorder.state, table=self._table).lying(name)

    def is_hidden(self, name: str) -> bool:
        """Whether a figure is under a hand, or in one."""
        return self._shown.but(table=self._table).is_hidden(name)

    def catch_up(self) -> None:
        """Take in what has been played without the camera, and read whatever waited for that."""
        record = self._record
        if record.beam is None:
            return
        before = record.shown
        self._read_taps()
        is_stale = record.shown is not before
        while record.beam and not self._recorder.pending_attack:
            seen, self._held = self._held, None
            if seen or (is_stale and (self._shown.unexplained or self._shown.finished)):
                record.beam.see(seen or Observation(self._shown.table, is_new=False))
            if not (is_stale := record.write()):
                break
        self._questions.update()

    def discard_pending_moves(self) -> None:
        """Call after undo or redo. What differs from the table now is shown as ghosts."""
        if self._record.beam:
            shown, table, self._held = self._shown, self._table, None
            state = self._recorder.state
            self._record.restart(Hypothesis(state, table, shown.labels, astray=shown.astray, unmarked=shown.unmarked))
            self._questions.update()

    def close_turn(self, source: str) -> None:
        """End the turn, with any attack that was waiting to be told from a throw."""
        self._read_taps()
        self._stop_waiting()
        beam, recorder = self._record.beam, self._recorder
        is_ready = not recorder.pending_attack and recorder.state.phase == "act"
        if beam and is_ready and isinstance(recorder.game.decide(End()), Action):
            beam.tap(partial(end_turn, source=source))
            self._record.write()
            self._read_again()

    def reconsider(self, command: Command) -> Command:
        """If the record refuses a command and a likely hypothesis allows it, the record is what was wrong."""
        self._read_taps()
        shown = self._shown
        if self._record.rivals and not allows(shown, command):
            limit = shown.cost + Prior.WRONG_TAP
            self._record.choose(lambda each: each.cost < limit and allows(each, as_meant(command, shown, each)))
        return as_meant(command, shown, self._shown)

    def cancel_attack(self) -> None:
        """The attack that waits for its die was none. Go on with the likeliest hypothesis that lacks it, if any."""
        self._read_taps()
        self._recorder.pending_attack = None
        if not (self._shown.unrolled and self._record.choose(lambda each: not (each.unrolled or each.waiting))):
            self.discard_pending_moves()

    def overrule(self, name: str) -> None:
        """Let a called figure stay where it lies. The log says that the call was overruled."""
        self._read_taps()
        call, record, recorder = self._shown.calls.get(name), self._record, self._recorder
        if call and call.call == "out_of_turn" and (due := sit_out_until(self._shown, name)) is not self._shown:
            record.beam = Beam(due)
            record.write()
            self._read_again()
        elif call:
            record.restart(self._shown)
            verdicts = [recorder.insist(command, "tap") for command in call.remedy]
            if not (verdicts and isinstance(verdicts[-1], Action)) and not recorder.pending_attack:
                recorder.play(self._shown.seat(name), "tap")
            record.restart(self._shown.explained(name), rebase=False)
            self._read_again()

    def accept_table(self) -> None:
        """Play the likeliest legal turns that explain the table, and record any other figure where it lies."""
        self._read_taps()
        if not self._record.beam:
            return
        self._record.choose(lambda each: not each.tidying)
        self._read_again()
        for _ in self._recorder.state.figures:  # Letting one call stand may bring on another.
            for name in list(self._shown.calls)[:1]:
                self.overrule(name)
        shown, ghosts = self._shown, self.ghosts()
        for ghost in ghosts:
            if ghost.seen_at:
                self._recorder.play(shown.seat(ghost.figure), "tap")
        gone = {**shown.unexplained, **{ghost.figure: None for ghost in ghosts if not ghost.seen_at}}
        self._record.restart(shown.but(state=self._recorder.state, astray=frozenset(), tidying=False, unexplained=gone))
        self._questions.update()

    def ghosts(self) -> tuple[Ghost, ...]:
        """The figures that do not lie where the game has them, but for any in the middle of an attack."""
        shown, state = self._shown, self._recorder.state
        if not self._record.beam or state.phase == "over":
            return ()
        places = {name: centre_of(shown.piece(name)) for name, f in state.figures.items() if f.on_table and f.at}
        return tuple(
            Ghost(name, state.figures[name].at, seen_at=at and shown.lying(name).at)
            for name, at in places.items()
            if name in shown.calls
            or (apart_mm(at, state.figures[name].at) > SHIFT_MM and (at is None or name not in shown.unexplained))
        )

    def corrections(self) -> Mapping[str, Callable[[], object]]:
        """What the players most likely mean by "That was wrong", the likeliest first, and what puts each right."""
        return self._questions.corrections()

    def _read_taps(self) -> None:
        if self._record.beam and self._record.was_rewritten:
            self.discard_pending_moves()
        if self._record.beam:
            self._record.read_taps()

    def _read_again(self, may_wait: bool = True) -> None:
        """The game has changed, so whatever is unexplained may now have an explanation."""
        if self._held is None and (self._shown.unexplained or self._shown.finished):
            self._held = Observation(self._shown.table, may_wait=may_wait, is_new=False)
        self.catch_up()

    def _stop_waiting(self) -> None:
        """A figure that has come up to an enemy is not going to throw it."""
        if self._shown.waiting:
            self._record.beam = Beam(self._shown)
            self._read_again(may_wait=False)


def _rolls(hypothesis: Hypothesis) -> int:
    return sum(step.dice_from is not None for step in hypothesis.steps)
