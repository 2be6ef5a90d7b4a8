"""One sloppy game: the truth, what the camera and the taps tell the referee, and its record."""

import math
from collections import Counter
from itertools import islice
from random import Random
from types import SimpleNamespace
from typing import Any, cast

from benchmarks.sloppy.camera import Camera
from benchmarks.sloppy.effects import SHOWS_MM, Effect, effects_of, mistakes, plays_in
from benchmarks.sloppy.hands import Habits, Hands
from benchmarks.sloppy.players import dice_turn, quick_turn, setup_of
from companion.journal import Journal
from companion.play import intents
from companion.play.desk import Desk
from companion.play.recorder import GameRecorder
from companion.play.referee.figures import FigureReader
from companion.play.referee.fits import label_of
from companion.play.referee.taps import renamed
from companion.rules import Action, Game, Refusal, after, options
from companion.rules import commands as do
from companion.rules import events as ev

MOST_CALLS = 3
MOST_TURNS = 400


def _shows(action: Action) -> bool:
    """Whether a figure is moved far enough for a camera to be sure of it."""
    return any(math.dist(e.path[0], e.path[-1]) > SHOWS_MM for e in action.events if isinstance(e, ev.Moved) and e.path)


class _NoJournal:
    """Nothing is stored: the record is compared in memory."""

    def extend(self, *_: object) -> None: ...
    def stored_id(self, game_id: str) -> None: ...
    def record(self, _: None) -> Any:
        return SimpleNamespace(steps=[SimpleNamespace(source="app", dice_from=None)])


class Match:
    """One true game, and the referee's record of it."""

    def __init__(self, kind: str, seed: int, habits: Habits) -> None:
        self._rng, self._habits = Random(f"{kind} {seed}"), habits
        setup = setup_of(kind, self._rng)
        self.truth, self.record = Game(setup), Game(setup)
        self._recorder = GameRecorder(self.record, cast(Journal, _NoJournal()), "", lambda: self._rng.randint(1, 6))
        self._desk = Desk(self._recorder, app_rolls=False)
        self._desk.handle(intents.Equip(camera=True, die=False))
        self._disputes, self.reader = self._desk.disputes, cast(FigureReader, self._desk.reader)
        self.hands = Hands(self.truth, self._rng, habits)
        self.camera = Camera(self.truth.state, self._rng, habits)
        self._dice = options.uses_dice(self.truth.setup)
        self._unshown = True
        self._actives: dict[int, str] = {}  # With dice, whose each true turn was.
        self.counts: Counter[str] = Counter(games=1)
        self.questions: list[tuple[int, str, tuple[str | None, ...]]] = []  # With the recorded and true figure.
        self._open: set[str] = set()

    def play(self) -> Counter[str]:
        """Play to the end, and count what went right."""
        self._show(clear=True)
        while not self.truth.state.outcome and self.truth.state.turn < MOST_TURNS:
            truth, rng = self.truth, self._rng
            for action in dice_turn(truth, rng) if self._dice else quick_turn(truth, rng, self._habits):
                self._carry_out(action)
        self._show(clear=True)
        missed, invented = mistakes(self.truth, self.record)
        winners = {game.state.outcome and game.state.outcome.winner for game in (self.truth, self.record)}
        unasked = len(winners) > 1 and not self._asked_about(missed, invented)
        return self.counts + Counter(
            plays=plays_in(effects_of(self.truth)),
            wrong=max(plays_in(missed), plays_in(invented)),
            wrong_winner=len(winners) > 1,
            wrong_winner_unasked=unasked,
            questions=len(self.questions),
        )

    def _asked_about(self, missed: list[Effect], invented: list[Effect]) -> bool:
        """Whether a question named a figure in the first wrong blow within a round, or names a wrong survivor."""
        blows = [(effect, is_true) for is_true, effects in enumerate((invented, missed)) for effect in effects]
        blows = sorted((each for each in blows if each[0].what[2] != "moved"), key=lambda each: each[0].turn)
        for effect, is_true in blows[:1]:
            for turn, _, names in self.questions:
                if 0 <= turn - effect.turn <= len(self.truth.setup.players) and names[is_true] in effect.names:
                    return True
        pieces, true = self.reader.pieces(), self.truth.state.figures
        wrong = [pieces[label].id for n, label in self.camera.labels.items() if pieces[label].state != true[n].state]
        return any(question.figure in wrong for question in self._disputes.questions)

    def _carry_out(self, action: Action) -> None:
        landings = {event.figure: event.at for event in action.events if isinstance(event, ev.Dizzied)}
        flights_mm = [math.dist(at, self.truth.state.figures[name].at or at) for name, at in landings.items() if at]
        tapped_throw = len(landings) > 1 or any(flight_mm < SHOWS_MM for flight_mm in flights_mm)
        # So is one from a standstill, or by a thrower that falls to retaliation.
        tapped_throw |= isinstance(action.command, do.Throw) and not (landings and _shows(action))
        tapped_attack = self._dice and isinstance(action.command, do.Attack) and not _shows(action)
        before, command = self.truth.state, action.command
        later = after(before, action)
        walks = [e for e in action.events if isinstance(e, ev.Moved) and e.path]
        shows = not (tapped_throw or tapped_attack) and _shows(action)
        idle = isinstance(command, do.End) and isinstance(self.truth.standing[-1].command, do.Activate)
        if self._dice and not shows and (idle or not isinstance(command, do.End | do.Activate)):
            self._tap(command)
        if isinstance(command, do.End) and not self._dice and not any(f.acted for f in before.figures.values()):
            self._pass(later.to_act)
        self.truth.commit(action)
        if later.active:
            self._actives[later.turn] = later.active
        for walk in walks:
            for foul in self.hands.carry(before, walk.figure, walk.path[-1]):
                self._show(clear=foul, foul=foul)
        if shows and self._dice and isinstance(command, do.Attack):
            self._roll(command)
        for event in action.events:
            if isinstance(event, ev.Dizzied):
                self.hands.places[event.figure] = later.figures[event.figure].at
        hurt = [
            e.figure for e in action.events if isinstance(e, ev.Hurt | ev.Fell) and getattr(e, "state", "") != "fainted"
        ]
        for name in dict.fromkeys(hurt):
            if walks:
                self._settle()
            if options.uses_fingers(before.setup) or not later.figures[name].on_table:
                self.hands.handle(name)
        for walk in walks:
            for _ in self.hands.brush(walk.figure):
                self._settle()
        if walks or hurt or isinstance(command, do.Throw):
            self._settle()

    @property
    def _is_given_up(self) -> bool:
        """Players switch off a referee that is so far out of step. Every later play counts as wrong."""
        return len(self._disputes.calls) > MOST_CALLS

    def _settle(self) -> None:
        self._unshown = True
        if self._rng.random() >= self._habits.merged:
            self._show()

    def _show(self, clear: bool = False, foul: bool = False) -> None:
        sighting = self.camera.look(self.hands.places, self.hands.poses, clear)
        if not self._is_given_up:
            self.reader.read(sighting)
        self._check_roll()
        self._tell_throw()
        self._unshown = not clear
        called = [call for call in self._hear() if call.call == "too_far"]
        self.counts["false_calls"] += max(0, len(called) - foul)
        self.counts["fouls"] += foul
        for name in list(self._disputes.calls) if self._dice and clear else ():  # They are at the screen, and allow it.
            self.reader.overrule(name)
        self.counts["missed_calls"] += foul and not self._disputes.calls

    def _check_roll(self) -> None:
        """Players who are asked to roll for an attack that they did not make cancel it."""
        last = next(
            action.command for action in reversed(self.truth.standing) if not isinstance(action.command, do.Place)
        )
        if self._recorder.pending_attack and not isinstance(last, do.Attack):
            self.reader.cancel_attack()

    def _tell_throw(self) -> None:
        """A throw ends in the same place either way round, so the rulebook has the players say which it was."""
        throws = (action.command for action in reversed(self.truth.standing) if isinstance(action.command, do.Throw))
        for question in (question for question in self._disputes.questions if " thrown " in question.text):
            was_so = any(label_of(throw) in question.text for throw in islice(throws, 1))
            self._disputes.answer(question.text, question.yes if was_so else 1 - question.yes)

    def _hear(self) -> tuple[Any, ...]:
        calls, *_ = self._disputes.take_announcements()
        self._recorder.save()
        opened = [question for question in self._disputes.questions if question.text not in self._open]
        self._open = {question.text for question in self._disputes.questions}
        if opened:
            names = self.reader.names()
            true_names = {names[label]: name for name, label in self.camera.labels.items()}
            self.questions += [
                (self.truth.state.turn, each.text, (each.figure, true_names.get(each.figure or ""))) for each in opened
            ]
        return calls

    def _pass(self, following: str | None) -> None:
        """A player who does nothing at all says so, until the screen shows the next player."""
        self._show(clear=True)
        for _ in self.truth.setup.players:
            if self.record.state.to_act == following and self.record.state.turn > self.truth.state.turn:
                break
            self._desk.handle(intents.Play((do.End(),)))

    def _roll(self, attack: do.Attack) -> None:
        """The attacker has come up. The players say that it does not throw, and roll when they are asked to."""
        self._show(clear=True)
        for question in self._disputes.questions:
            if "and not throw?" in question.text:
                self._disputes.answer(question.text, question.yes)
                self.questions = [asked for asked in self.questions if asked[1] != question.text]
        if self._recorder.offer_roll(attack.roll or 1, "typed"):
            self.reader.catch_up()

    def _tap(self, command: do.Command) -> None:
        """Players who tap take their hands away, and first end or begin any go that the screen has not."""
        if self._unshown:
            self._show(clear=True)
        state = self.truth.state
        for turn in range(self.record.state.turn + (self.record.state.phase != "act"), state.turn + 1):
            if active := self._actives.get(turn):
                if not (turn == self.record.state.turn and self.record.state.active):
                    self._press(do.Activate(active))
                if turn < state.turn or not state.active:
                    self._press(do.End())
        self._press(command)
        self._hear()

    def _press(self, command: do.Command) -> None:
        """Tap the pieces that a true command names. What is a hair too far on the screen is allowed."""
        names = self.reader.names()
        command = renamed(command, {name: names[label] for name, label in self.camera.labels.items()})
        if not self._is_given_up:
            verdict = self._desk.handle(intents.Play((command,)))
            if isinstance(verdict, Refusal) and verdict.can_overrule:
                self._desk.handle(intents.Play((do.Overrule(command),)))
