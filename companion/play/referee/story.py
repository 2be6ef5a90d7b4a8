"""One account of a game: the commands that would explain every table so far, and how likely that is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from companion.play.referee.observed import Table, as_recorded, is_within
from companion.play.updates import Call
from companion.rules import Action, Figure, Refusal, State, after, decide, options
from companion.rules import events as ev
from companion.rules.commands import Command, Place
from companion.rules.queries import enemies, full_move_mm
from companion.vision import Tracked

CAMERA = "camera"


class Step(Struct, frozen=True):
    """An action, who asked for it, and the state before it."""

    action: Action
    source: str
    before: State


class Story(Struct, frozen=True):
    """Figures go by the game's ids, and pieces of paper by the camera's labels. Only a story says which is which."""

    state: State
    table: Table  # As last read.
    labels: Mapping[str, str]  # Each figure's piece.
    steps: tuple[Step, ...] = ()
    cost: float = 0.0

    unread: Mapping[str, Tracked | None] = {}  # Changes that are not in the game yet, with the piece as it was before.
    calls: Mapping[str, Call] = {}
    waiting: str | None = None  # It has come up to an enemy, and may attack or throw.
    unrolled: Command | None = None  # An attack that lacks its roll. Nothing after it has been read.
    ignored: Mapping[str, tuple[Call, int]] = {}  # Calls that play went on after, and in which turn.
    astray: frozenset[str] = frozenset()  # Out of place when the camera first looked: bringing them home is no move.
    tidying: bool = False  # Nothing was played while the camera was away.

    hit: Mapping[str, int] = {}  # Figures still to be crumpled or cleared away, with the turn in which they were hit.
    due: frozenset[str] = frozenset()  # Those of them that certainly have not been, in this turn.
    crumpled: Mapping[str, int] = {}  # The last turn in which each figure was, or may have been.
    laxness: int = 0  # Hits that went without a crumpling, less those that got one. Above 0, attacks leave no sign.

    def but(self, **changes: Any) -> Story:
        """A copy with some fields changed."""
        return replace(self, **changes)

    def costing(self, cost: float) -> Story:
        """A copy that is less likely by so much."""
        return replace(self, cost=self.cost + cost)

    def piece(self, name: str) -> Tracked | None:
        """A figure's piece, if that lies on the field."""
        return self.table.get(self.labels[name])

    def lying(self, name: str) -> Figure:
        """A figure as it lies. One that is not seen is given as recorded."""
        figure, piece = self.state.figures[name], self.piece(name)
        return as_recorded(figure, piece) if piece else figure

    def seat(self, name: str) -> Place:
        """The command that records a figure where it lies."""
        figure = self.lying(name)
        return Place(name, figure.at or (0.0, 0.0), figure.outline_mm)

    def missing(self) -> list[str]:
        """The figures that vanished in plain view, and that nothing has accounted for."""
        unseen = [name for name in self.unread if self.piece(name) is None and name not in self.calls]
        return sorted(name for name in unseen if self.state.figures[name].on_table)

    def is_near_hidden_enemy(self, name: str) -> bool:
        """Whether an enemy that the camera cannot see just now could have reached a figure."""
        state, figure = self.state, self.state.figures[name]
        hidden = (foe for foe in enemies(state, figure) if (piece := self.piece(foe.id)) and piece.hidden)
        return options.uses_fingers(state.setup) and any(is_within(f, figure, full_move_mm(state, f)) for f in hidden)

    def settled(self, *names: str) -> Story:
        """The story with nothing more to explain about these figures."""
        return replace(
            self,
            unread=without(self.unread, names),
            calls=without(self.calls, names),
            astray=self.astray.difference(names),
            waiting=None if self.waiting in names else self.waiting,
        )

    def handled(self, name: str) -> Story:
        """The story once a figure has been picked up, which does for any hit that it had taken."""
        return replace(self, hit=without(self.hit, [name]), due=self.due - {name})

    def play(self, commands: Iterable[Command], source: str = CAMERA) -> Story | Refusal:
        """The story with these commands added, or the first refusal. It stops at an attack that lacks its roll."""
        story = self
        for command in commands:
            verdict = decide(story.state, command)
            if isinstance(verdict, Refusal):
                return replace(story, unrolled=command) if verdict.cause == "needs_roll" else verdict
            story = story.after(verdict, source)
        return story

    def after(self, action: Action, source: str) -> Story:
        """The story with an action added that the rules have allowed already."""
        if not action.events:
            return self
        state, hit, due = after(self.state, action), self.hit, self.due
        for event in action.events:
            if isinstance(event, ev.Hurt | ev.Dizzied | ev.Fell):
                hit, due = {**hit, event.figure: self.state.turn}, due | {event.figure}
            elif isinstance(event, ev.Corrected) and not event.record.on_table:
                hit = {**hit, event.record.id: self.state.turn}
            elif isinstance(event, ev.TurnBegan):  # A body may lie for long, but a wound is made within the round.
                oldest = event.turn - len(state.setup.players)
                hit = {name: turn for name, turn in hit.items() if turn > oldest or not state.figures[name].on_table}
                due = frozenset()
        return replace(self, state=state, steps=(*self.steps, Step(action, source, self.state)), hit=hit, due=due)

    def outcome(self) -> Hashable:
        """What the players would care about, if two stories differed in it. Like frogs may go by either name."""
        living = Counter(
            (self.labels[name] if self.piece(name) else None, *profile(figure), name in self.calls)
            for name, figure in self.state.figures.items()
            if figure.on_table
        )
        return frozenset(living.items()), self.tidying

    def signature(self) -> Hashable:
        """Equal for two stories that would read every later table alike."""
        state = self.state
        figures = Counter(
            (
                self.labels[name] if self.piece(name) else None,
                *profile(f),
                (f.at, f.began_at, f.acted, f.attacked, f.withdrew, f.id == state.active) if f.on_table else None,
                name in self.unread,
                name in self.hit and (f.on_table or self.piece(name) is not None),
            )
            for name, f in state.figures.items()
        )
        return frozenset(figures.items()), state.to_act, state.actions_left, self.astray, self.tidying


def profile(figure: Figure) -> tuple[object, ...]:
    """All that tells a figure from its fellows, but for its place."""
    living = (figure.damage, figure.endurance, figure.die, figure.melee, figure.ranged) if figure.on_table else ()
    return figure.player, figure.kind, figure.state, *living


def without(mapping: Mapping[str, Any], names: Iterable[str]) -> Mapping[str, Any]:
    """A mapping less some keys."""
    gone = mapping.keys() & set(names)
    return {name: value for name, value in mapping.items() if name not in gone} if gone else mapping


def fork(one: Story, other: Story) -> int:
    """How many steps two stories have in common."""
    for count, (mine, theirs) in enumerate(zip(one.steps, other.steps, strict=False)):
        if mine is not theirs and mine.action.command != theirs.action.command:
            return count
    return min(len(one.steps), len(other.steps))
