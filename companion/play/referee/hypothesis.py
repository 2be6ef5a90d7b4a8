"""One account of a game: the commands that would explain every table so far, and how likely that is."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from companion.play.intents import CAMERA
from companion.play.referee.model import CLIPPED, CRUMPLED, LEFT_DEAD, REMOVED, UNTOUCHED, Likelihood
from companion.play.referee.observed import Roll, Table, apart_mm, centre_of, furthest_mm, is_within
from companion.play.updates import Call
from companion.rules import Action, Figure, Refusal, State, after, decide, options
from companion.rules import events as ev
from companion.rules.commands import Command, Place
from companion.rules.queries import enemies, rounds_left, standing
from companion.setup.from_camera import as_recorded
from companion.vision import Tracked

T = TypeVar("T")


class Step(Struct, frozen=True):
    """An action, who asked for it, and the state before it."""

    action: Action
    source: str
    before: State
    dice_from: str | None = None
    inferred: bool = False  # A blow that nobody saw made.


class Debt(NamedTuple):
    """A figure that was hit, and that hands have yet to crumple, clip or take away."""

    turn: int
    certain: bool = True  # If not, they may have done it already, or have let it go.


class Hypothesis(Struct, frozen=True):
    """Figures go by the game's ids, and pieces of paper by the camera's labels. Only this says which is which."""

    state: State
    table: Table  # As last observed.
    labels: Mapping[str, str]  # Each figure's piece.
    steps: tuple[Step, ...] = ()
    cost: float = 0.0

    # What has been observed, and is not in the game yet.
    unexplained: Mapping[str, Tracked | None] = {}  # Figures that have changed, each with its piece as it was before.
    roll: Roll | None = None
    finished: frozenset[str] = frozenset()  # Figures whose dice lie in front of them before their turns have ended.
    calls: Mapping[str, Call] = {}
    waiting: str | None = None  # It has come up to an enemy, and may attack or throw.
    unrolled: Command | None = None  # An attack that lacks its roll. Nothing after it has been read.
    foreseen: float = 0.0  # What reading the rest is expected to cost. It is counted in `cost` until the die falls.

    # What hands owe.
    owed: Mapping[str, Debt] = {}
    ignored: Mapping[str, tuple[Call, int]] = {}  # Calls that play went on after, and in which turn.
    astray: frozenset[str] = frozenset()  # Out of place when the camera first looked: bringing them home is no move.
    tidying: bool = False  # Nothing was played while the camera was away.
    unmarked: int = 0  # Wounds that left no mark, less those that did. Above 0, these players do not crumple.

    def but(self, **changes: Any) -> Hypothesis:
        """A copy with some fields changed."""
        return replace(self, **changes)

    def costing(self, cost: float) -> Hypothesis:
        """A copy that is less likely by so much."""
        return replace(self, cost=self.cost + cost) if cost else self

    def piece(self, name: str) -> Tracked | None:
        """A figure's piece, if that lies on the field."""
        return self.table.get(self.labels[name])

    def is_hidden(self, name: str) -> bool:
        """Whether something lies over a figure's piece just now."""
        piece = self.piece(name)
        return piece is not None and piece.hidden

    def lying(self, name: str) -> Figure:
        """A figure as it lies. One that is not seen is given as recorded."""
        figure, piece = self.state.figures[name], self.piece(name)
        return as_recorded(figure, piece) if piece else figure

    def seat(self, name: str) -> Place:
        """The command that records a figure where it lies."""
        figure = self.lying(name)
        return Place(name, figure.at or (0.0, 0.0), figure.outline_mm)

    @property
    def wounds_show(self) -> bool:
        """Whether a figure that is hit can be expected to change shape."""
        return self.unmarked <= 0 and not options.is_gentle(self.state.setup)

    def expected(self, name: str) -> Likelihood:
        """What hands should be doing with a figure that is not being played."""
        if not self.state.figures[name].on_table:
            return REMOVED if name in self.owed else LEFT_DEAD
        if name in self.owed and options.uses_fingers(self.state.setup):
            return CRUMPLED if self.wounds_show else CLIPPED
        return UNTOUCHED

    def surely_owes(self, name: str) -> bool:
        """Whether a figure was hit, and hands cannot have dealt with it yet."""
        return name in self.owed and self.owed[name].certain

    def missing(self) -> list[str]:
        """The figures that vanished in plain view, and that nothing has accounted for."""
        unseen = [name for name in self.unexplained if self.piece(name) is None and name not in self.calls]
        return sorted(name for name in unseen if self.state.figures[name].on_table)

    def unhandled(self) -> list[str]:
        """The figures that were hit in this turn, and that are seen to lie as they did."""
        due = filter(self.surely_owes, self.owed)
        return [name for name in due if name not in self.unexplained and not self.is_hidden(name)]

    def undone(self, step: Step) -> list[str]:
        """The figures that a step harmed, and that hands are seen to have left as they were."""
        owed = filter(self.surely_owes, dict.fromkeys(harmed(step.action)))
        return [name for name in owed if self.owed[name].turn == step.before.turn]

    def is_near_hidden_enemy(self, name: str) -> bool:
        """Whether an enemy that the camera cannot see just now could have reached a figure."""
        state, figure = self.state, self.state.figures[name]
        hidden = (foe for foe in enemies(state, figure) if self.is_hidden(foe.id))
        return options.uses_fingers(state.setup) and any(is_within(f, figure, furthest_mm(state, f)) for f in hidden)

    def may_be_hidden_twin(self, name: str) -> bool:
        """Whether a figure's piece may really be a like one, whose own place is under a hand and a move away."""
        state, figure, at = self.state, self.state.figures[name], centre_of(self.piece(name))
        twins = (f for f in standing(state, figure.player) if f.kind == figure.kind and f.id != name and not f.attacked)
        near = (f for f in twins if apart_mm(f.began_at or f.at, at) <= furthest_mm(state, f) < math.inf)
        return any(self.is_hidden(f.id) for f in near)

    def explained(self, *names: str) -> Hypothesis:
        """A copy with nothing more to explain about these figures."""
        return replace(
            self,
            unexplained=without(self.unexplained, names),
            calls=without(self.calls, names),
            astray=self.astray.difference(names),
            waiting=None if self.waiting in names else self.waiting,
        )

    def arrived(self, name: str) -> Hypothesis:
        """A copy in which a figure's own play accounts for where it lies. Any retaliation may be crumpled already."""
        return self.explained(name).touched(name)

    def touched(self, name: str) -> Hypothesis:
        """A copy in which hands have been at a figure since it was hit, and may have crumpled it."""
        if name not in self.owed or not self.state.figures[name].on_table:
            return self
        return replace(self, owed={**self.owed, name: Debt(self.state.turn, certain=False)})

    def handled(self, name: str) -> Hypothesis:
        """A copy in which a figure has been picked up, which does for any hit that it had taken."""
        return replace(self, owed=without(self.owed, [name])) if name in self.owed else self

    def play(self, commands: Iterable[Command], source: str = CAMERA, inferred: bool = False) -> Hypothesis | Refusal:
        """A copy with these commands added, or the first refusal. It stops at an attack that lacks its roll."""
        later = self
        for command in commands:
            verdict = decide(later.state, command)
            if isinstance(verdict, Refusal):
                return replace(later, unrolled=command) if verdict.cause == "needs_roll" else verdict
            later = later.after(Step(verdict, source, later.state, None, inferred and bool(harmed(verdict))))
        return later

    def if_allowed(self, *commands: Command) -> Hypothesis:
        """A copy with these commands added, unless one is refused."""
        later = self.play(commands)
        return later if isinstance(later, Hypothesis) else self

    def after(self, step: Step) -> Hypothesis:
        """A copy with a step added that the rules have allowed already."""
        if not step.action.events:
            return self
        state, owed, finished = after(self.state, step.action), self.owed, self.finished
        if hit := harmed(step.action):
            owed = {**owed, **dict.fromkeys(hit, Debt(self.state.turn))}
        if (state.turn, state.round) != (self.state.turn, self.state.round):
            finished = finished - {self.state.active} if state.round == self.state.round else frozenset()
            oldest = state.turn - len(state.setup.players)  # A wound is made within the round. A body may lie for long.
            owed = {n: Debt(d.turn, False) for n, d in owed.items() if d.turn > oldest or not state.figures[n].on_table}
        return replace(self, state=state, steps=(*self.steps, step), owed=owed, finished=finished)

    def outcome(self) -> Hashable:
        """What the players would care about, if two hypotheses differed in it. Like frogs may go by either name."""
        state = self.state
        living = Counter(
            (label if (label := self.labels[name]) in self.table else None, profile(figure), name in self.calls)
            for name, figure in state.figures.items()
            if figure.on_table
        )
        return frozenset(living.items()), self.tidying, _score(state)

    def signature(self) -> Hashable:
        """Equal for two hypotheses that would read every later table alike."""
        state = self.state
        figures = Counter(
            (
                label := self.labels[name] if self.labels[name] in self.table else None,
                profile(f),
                (f.at, f.began_at, f.acted, f.attacked, f.withdrew, name == state.active) if f.on_table else None,
                name in self.unexplained,
                name in self.owed and (f.on_table or label is not None),
            )
            for name, f in state.figures.items()
        )
        turn = state.to_act, state.actions_left, self.unrolled, self.finished
        return frozenset(figures.items()), turn, self.astray, self.tidying, _score(state)


def profile(figure: Figure) -> tuple[object, ...]:
    """All that tells a figure from its fellows, but for its place."""
    if not figure.on_table:
        return figure.player, figure.kind, figure.state
    strength = figure.melee, figure.ranged, figure.king
    return figure.player, figure.kind, figure.state, figure.damage, figure.endurance, figure.die, strength


def _score(state: State) -> Hashable:
    """How a mission stands. Rounds count only if they are numbered."""
    return frozenset(state.held.items()), state.outcome and state.outcome.winner, rounds_left(state)


def harmed(action: Action) -> list[str]:
    """The figures that hands must crumple, clip or take away because of an action."""
    names = []
    for event in action.events:
        if isinstance(event, ev.Hurt) or (isinstance(event, ev.Fell) and event.state != "fainted"):
            names.append(event.figure)
        elif isinstance(event, ev.Corrected) and not event.record.on_table:
            names.append(event.record.id)
    return names


def blow_in(step: Step) -> tuple[str, str] | None:
    """A step's attacker and target, if it has them."""
    return next(((e.figure, e.target) for e in step.action.events if isinstance(e, ev.Attacked)), None)


def without(mapping: Mapping[str, T], names: Iterable[str]) -> Mapping[str, T]:
    """A mapping less some keys."""
    if not (gone := [name for name in names if name in mapping]):
        return mapping
    rest = dict(mapping)
    for name in gone:
        rest.pop(name, None)
    return rest


def fork(one: Hypothesis, other: Hypothesis) -> int:
    """How many steps two hypotheses have in common."""
    mine, theirs = one.steps, other.steps
    most = min(len(mine), len(theirs))
    shared = bisect_left(range(most), True, key=lambda n: mine[n] is not theirs[n])
    return next((n for n in range(shared, most) if mine[n].action.command != theirs[n].action.command), most)


def parted_in(best: Hypothesis, rival: Hypothesis) -> int:
    """The turn in which two hypotheses first differ."""
    shared = fork(best, rival)
    return next((each.steps[shared].before.turn for each in (best, rival) if each.steps[shared:]), best.state.turn)
