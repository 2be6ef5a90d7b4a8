"""Keeping the game's record and the beam in step, whichever of them changes."""

from collections.abc import Callable
from functools import partial

from companion.journal import GUESS
from companion.play.disputes import Disputes
from companion.play.intents import CAMERA
from companion.play.recorder import Entry, GameRecorder
from companion.play.referee import policy, wording
from companion.play.referee.beam import Beam
from companion.play.referee.hypothesis import Hypothesis, Step, fork, harmed, without
from companion.play.referee.observed import Table
from companion.play.referee.taps import after_tap
from companion.rules import Action
from companion.rules import events as ev
from companion.rules.commands import Command, End


class Record:
    """`shown` is the hypothesis that is on the record. `beam` is None until the camera has looked."""

    def __init__(self, recorder: GameRecorder, disputes: Disputes) -> None:
        self.recorder, self._disputes = recorder, disputes
        self.beam: Beam | None = None
        self.shown = Hypothesis(recorder.state, {}, {name: name for name in recorder.state.figures})
        self.guesses: list[Step] = []  # Blows on the record whose harm hands have not been told of.
        self.guessed_from: Table | None = None  # The table that first showed the last of those.
        self._base = self._latest = recorder.mark()  # Where on the record the hypotheses' steps begin and end.

    @property
    def rivals(self) -> list[Hypothesis]:
        return list(self.beam.hypotheses[1:]) if self.beam else []

    @property
    def was_rewritten(self) -> bool:
        """Whether somebody else has taken back part of what is shown."""
        return not self.recorder.holds(self._latest)

    def begin(self, beam: Beam) -> None:
        """Go on from a first look, at the record as it is now."""
        self._base, self.beam = self.recorder.mark(), beam
        self.write()

    def restart(self, hypothesis: Hypothesis, rebase: bool = True) -> None:
        """Go on with one hypothesis and no past."""
        if rebase:
            self._base = self._latest = self.recorder.mark()
            hypothesis, self.guesses = hypothesis.but(steps=()), []
        self.beam, self.shown = Beam(hypothesis), hypothesis

    def read_taps(self) -> None:
        """Add to every hypothesis the actions that have gone on the record without the camera."""
        assert self.beam
        for action in self.recorder.game.standing[self._base.count + len(self.shown.steps) :]:
            shown, (_, source, dice_from) = self.shown, self.recorder.entry(action)
            step = Step(action, source, shown.state, dice_from)
            self.beam.tap(partial(after_tap, step, shown))
            recorded = shown.after(step)  # A tap never rewrites the record, so this stays first.
            self.beam.hypotheses = sorted(self.beam.hypotheses, key=lambda h: fork(h, recorded) < len(recorded.steps))
            if not self.beam.hypotheses or fork(self.beam.best, recorded) < len(recorded.steps):
                self.beam = Beam(*after_tap(step, shown, shown))
            self.shown = self.beam.best
        self._latest = self.recorder.mark()

    def write(self) -> bool:
        """Make the record tell the best hypothesis. True if a die was then rolled, so there may be more to read."""
        assert self.beam
        old, new, rivals, recorder = self.shown, self.beam.best, self.rivals, self.recorder
        shared = fork(old, new)
        told = {step.action.command for step in old.steps[shared:]}
        added = [step for step in new.steps[shared:] if step.action.command not in told]
        guesses = [step for step in added if harmed(step.action) and policy.is_guess(step, new, rivals)]
        self.guesses = [step for step in (*filter(old.undone, self.guesses), *guesses) if _index(new, step) is not None]
        self.guessed_from = new.table if guesses else self.guessed_from

        start = max(0, min(shared, len(new.steps) - 1)) if new.state.outcome else shared
        entries = [Entry(step.action.command, step.source, step.dice_from) for step in new.steps[start:]]
        if new.state.outcome and entries and entries[-1].source == CAMERA and self._rests_on_guess(new, rivals):
            entries[-1] = entries[-1]._replace(source=GUESS)
        if old.unrolled:
            recorder.pending_attack = None
        recorder.revise(recorder.mark(len(old.steps) - start), entries, lenient=True)
        for step in guesses:
            recorder.withhold(step.action.command)

        said = [wording.correction(old, new), *wording.inferences(added), *wording.joined(old.state, new.state)]
        self._disputes.notice = " ".join(filter(None, said)) or self._disputes.notice
        self.shown, self._latest = new, recorder.mark()
        rolled = new.unrolled is not None and isinstance(recorder.play(new.unrolled), Action)
        self.read_taps()
        return rolled

    def choose(self, holds: Callable[[Hypothesis], object]) -> bool:
        """Keep only the hypotheses of which something holds. False, with nothing changed, if there are none."""
        assert self.beam
        if kept := [each for each in self.beam.hypotheses if holds(each)]:
            self.beam = Beam(*kept)
            self.write()
        return bool(kept)

    def say(self, name: str, *commands: Command) -> None:
        """The players have settled what became of a figure. The first of the commands that is allowed is played."""
        self.restart(self.shown.explained(name).but(ignored=without(self.shown.ignored, [name])))
        any(isinstance(self.recorder.play(command, "tap"), Action) for command in commands)
        self.read_taps()

    def strike_out(self, step: Step) -> None:
        """The players say that a play never happened. Its figures stay where they lie, and later plays stand."""
        shown, recorder = self.shown, self.recorder
        if (index := _index(shown, step)) is None:
            return
        plays = [n for n, each in enumerate(shown.steps) if each.before.turn == step.before.turn and _is_play(each)]
        dropped = {index}
        if plays == [index]:  # Nothing else says that the turn had passed.
            turn = step.before.turn
            dropped |= {
                n for n, each in enumerate(shown.steps) if _is_passing(each) and 0 <= turn - each.before.turn <= 1
            }
        names = {getattr(event, "figure", None) for event in step.action.events} & shown.labels.keys()
        seats = [Entry(shown.seat(name), "tap") for name in sorted(map(str, names)) if shown.piece(name)]
        mark = recorder.mark(len(shown.steps) - min(dropped))
        kept = [
            [*seats] if n == index else [] if n in dropped else [each]
            for n, each in enumerate(recorder.since(mark), min(dropped))
        ]
        recorder.revise(mark, (entry for entries in kept for entry in entries), lenient=True)
        state = recorder.state
        gone = {name: None for name, figure in state.figures.items() if figure.on_table and not shown.piece(name)}
        self.restart(Hypothesis(state, shown.table, shown.labels, unexplained=gone, unmarked=shown.unmarked))

    def last_play(self) -> Step | None:
        """The latest move, attack or throw that the camera read, if it was in this turn or the one before."""
        lately = (step for step in reversed(self.shown.steps) if step.before.turn >= self.shown.state.turn - 1)
        return next((step for step in lately if step.source == CAMERA and _is_play(step)), None)

    def _rests_on_guess(self, best: Hypothesis, rivals: list[Hypothesis]) -> bool:
        unconfirmed = any(map(best.undone, self.guesses))
        return unconfirmed or bool(best.missing()) or any(policy.is_in_doubt(best, rival) for rival in rivals)


def _index(hypothesis: Hypothesis, step: Step) -> int | None:
    """Where a hypothesis has a step, or the same play in the same turn."""
    for number in reversed(range(len(hypothesis.steps))):
        own = hypothesis.steps[number]
        if own.before.turn < step.before.turn:
            break
        if own.before.turn == step.before.turn and own.action.command == step.action.command:
            return number
    return None


def _is_play(step: Step) -> bool:
    return step.inferred or any(isinstance(event, ev.Moved | ev.Attacked | ev.Threw) for event in step.action.events)


def _is_passing(step: Step) -> bool:
    return isinstance(step.action.command, End) and step.source == CAMERA and not step.before.dice
