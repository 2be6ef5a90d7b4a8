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
    dice_from: str | None = None


class Story(Struct, frozen=True):
    """Figures go by the game's ids, and pieces of paper by the camera's labels. Only a story says which is which."""

    state: State
    table: Table  # As last read.
    labels: Mapping[str, str]  # Each figure's piece.
    steps: tuple[Step, ...] = ()
    cost: float = 0.0

    unread: Mapping[str, Tracked | None] = {}  # Changes that are not in the game yet, with the piece as it was before.
    touched: frozenset[str] = frozenset()  # The figures in the latest change.
    calls: Mapping[str, Call] = {}
    waiting: str | None = None  # It has come up to an enemy, and may attack or throw.
    unrolled: Command | None = None  # An attack that lacks its roll. Nothing after it has been read.
    foreseen: float = 0.0  # What reading the rest is expected to cost. It is counted in `cost` until the die falls.
    ignored: Mapping[str, tuple[Call, int]] = {}  # Calls that play went on after, and in which turn.
    astray: frozenset[str] = frozenset()  # Out of place when the camera first looked: bringing them home is no move.
    tidying: bool = False  # Nothing was played while the camera was away.

    hit: Mapping[str, int] = {}  # Figures still to be crumpled or cleared away, with the turn in which they were hit.
    due: frozenset[str] = frozenset()  # Those of them that certainly have not been, in this turn.
    crumpled: Mapping[str, int] = {}  # The last turn in which each figure was.
    nudged: Mapping[str, int] = {}  # And in which it was shifted about as far as crumpling would.
    laxness: int = 0  # Hits that went without a crumpling, less those that got one. Above 0, attacks leave no sign.
    goes: tuple[int, int] = (0, 0)  # Over all turns so far: how many figures have acted, and how many sat out.

    def but(self, **changes: Any) -> Story:
        """A copy with some fields changed."""
        return replace(self, **changes)

    def costing(self, cost: float) -> Story:
        """A copy that is less likely by so much."""
        return replace(self, cost=self.cost + cost)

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

    def missing(self) -> list[str]:
        """The figures that vanished in plain view, and that nothing has accounted for."""
        unseen = [name for name in self.unread if self.piece(name) is None and name not in self.calls]
        return sorted(name for name in unseen if self.state.figures[name].on_table)

    def unhandled(self) -> list[str]:
        """The figures that were hit in this turn, and that are seen to lie as they did."""
        return [name for name in self.due if name not in self.unread and not self.is_hidden(name)]

    def is_near_hidden_enemy(self, name: str) -> bool:
        """Whether an enemy that the camera cannot see just now could have reached a figure."""
        state, figure = self.state, self.state.figures[name]
        hidden = (foe for foe in enemies(state, figure) if self.is_hidden(foe.id))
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

    def arrived(self, name: str) -> Story:
        """The story once a figure's own play accounts for where it lies. Any retaliation may be crumpled already."""
        hurt = name in self.hit and self.state.figures[name].on_table
        crumpled = {**self.crumpled, name: self.state.turn} if hurt else self.crumpled
        return replace(self.settled(name), due=self.due - {name}, crumpled=crumpled)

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

    def after(self, action: Action, source: str, dice_from: str | None = None) -> Story:
        """The story with an action added that the rules have allowed already."""
        if not action.events:
            return self
        state, hit, due = after(self.state, action), self.hit, self.due
        for event in action.events:
            if isinstance(event, ev.Hurt) or (isinstance(event, ev.Fell) and event.state != "fainted"):
                hit, due = {**hit, event.figure: self.state.turn}, due | {event.figure}
            elif isinstance(event, ev.Corrected) and not event.record.on_table:
                hit = {**hit, event.record.id: self.state.turn}
            elif isinstance(event, ev.TurnBegan):  # A body may lie for long, but a wound is made within the round.
                oldest = event.turn - len(state.setup.players)
                hit = {name: turn for name, turn in hit.items() if turn > oldest or not state.figures[name].on_table}
                due = frozenset()
        steps = (*self.steps, Step(action, source, self.state, dice_from))
        return replace(self, state=state, steps=steps, hit=hit, due=due)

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
        return frozenset(figures.items()), state.to_act, state.actions_left, self.astray, self.tidying, self.unrolled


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


def parted_in(best: Story, rival: Story) -> int:
    """The turn in which two stories first differ."""
    shared = fork(best, rival)
    return next((story.steps[shared].before.turn for story in (best, rival) if story.steps[shared:]), best.state.turn)
