"""What differs between two tables, under one guess at which piece of paper is which figure."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from companion.play.referee.observed import (
    CLEAR_MM,
    HANDLED_MM,
    NUDGE_MM,
    STILL_MM,
    Table,
    apart_mm,
    centre_of,
    differs,
    engaged_by,
    engaging_mm,
    furthest_mm,
    is_within,
)
from companion.play.referee.story import Story
from companion.rules import Figure, options
from companion.rules.queries import creature_of, enemies, survives

MISJUDGED_MM = 60.0  # A move that is too far is seldom over by more.
SLEEVE_MM = 350.0  # From the fingertips to the elbow.

Labels = Mapping[str, str]


class Evidence(Struct, frozen=True):
    """A settled table, and what else the camera knows of how it came about."""

    table: Table
    doubts: Sequence[tuple[str, str]] = ()  # Pairs of labels that fit about as well the other way round.
    after_gap: bool = False  # The camera was away, so whole turns may have gone by.
    first_look: bool = False  # The table before is only the record's, and may never have been so.
    may_wait: bool = True  # False once the players have said that nothing more is coming.
    is_new: bool = True  # False if the last table is only being read again, after a tap.


class Change:
    """`start` is the story before the change, with the new table in it and every changed figure unread."""

    def __init__(self, before: Story, evidence: Evidence, labels: Labels, cost: float) -> None:
        self.before, table = before, evidence.table
        self.after_gap, self.first_look, self.may_wait = evidence.after_gap, evidence.first_look, evidence.may_wait
        self.is_new = evidence.is_new
        self.fresh = {name for name, label in labels.items() if differs(before.piece(name), table.get(label))}
        self.was = {**{name: before.piece(name) for name in self.fresh}, **before.unread}
        touched = frozenset(self.fresh) or before.touched
        self.start = before.costing(cost).but(
            table=table, labels=labels, unread=self.was, touched=touched, unrolled=None
        )
        self.lying = {name: self.start.lying(name) for name in self.was if self.start.piece(name)}
        figures = before.state.figures
        self.off_mm = {name: apart_mm(centre_of(self.start.piece(name)), figures[name].at) for name in self.was}
        # Living figures that have been carried somewhere, and not merely handled.
        self.movers = [figure for name, figure in self.lying.items() if figure.on_table and self.is_far(name)]
        self._fighting: dict[str, bool] = {}
        self._sought: dict[object, bool] = {}
        self._threatened: dict[str, bool] = {}

    def is_far(self, name: str) -> bool:
        """Whether a figure has been taken off, or carried further than a sleeve would push it."""
        return self.off_mm[name] > CLEAR_MM

    def is_by_a_hand(self, name: str) -> bool:
        """Whether a sleeve could have brushed a figure, on its way to another that has changed."""
        at, others = self.lying[name].at, self.fresh - {name}
        places = (centre_of(piece) for other in others for piece in (self.was[other], self.start.piece(other)))
        return any(apart_mm(at, place) <= SLEEVE_MM for place in places)

    def is_reshaped(self, name: str) -> bool:
        """Whether a figure has been picked up and put back turned or crumpled."""
        was, now = self.was[name], self.start.piece(name)
        return bool(was and now and was.pose != now.pose)

    def may_have_walked(self, name: str) -> bool:
        """Whether a figure lies where a move of its own could have taken it, or one misjudged."""
        state = self.before.state
        return HANDLED_MM < self.off_mm[name] <= furthest_mm(state, state.figures[name]) + MISJUDGED_MM

    def may_be_nudged(self, name: str) -> bool:
        """Whether a sleeve could account for all that has happened to a figure."""
        return self.off_mm[name] <= NUDGE_MM + STILL_MM and not self.is_reshaped(name) and len(self.fresh) > 1

    def stays_in_fight(self, name: str) -> bool:
        """Whether a figure was beside an enemy, and has been put back near there, and still is."""
        if name not in self._fighting:
            state = self.before.state
            self._fighting[name] = (
                self.off_mm[name] <= HANDLED_MM
                and options.uses_fingers(state.setup)
                and bool(engaged_by(state, state.figures[name]) and engaged_by(state, self.lying[name]))
            )
        return self._fighting[name]

    def is_threatened(self, name: str) -> bool:
        """Whether a figure stood where an enemy could strike it, from that enemy's old place or its new one."""
        if name not in self._threatened:
            state, figure = self.before.state, self.before.state.figures[name]
            near = any(is_within(figure, foe, HANDLED_MM) for foe in enemies(state, figure))
            self._threatened[name] = options.uses_fingers(state.setup) and (near or self.is_sought_out(figure))
        return self._threatened[name]

    def is_coming_home(self, name: str) -> bool:
        """Whether a figure that had a ghost has been put on it."""
        before, at = self.before, centre_of(self.start.piece(name))
        if name in before.ignored and apart_mm(at, before.ignored[name][0].ghost.at) <= CLEAR_MM:
            return True
        was_off_mm = apart_mm(centre_of(before.piece(name)), before.state.figures[name].at)
        had_ghost = (
            name in before.calls or name in before.astray or (was_off_mm > CLEAR_MM and name not in before.unread)
        )
        return had_ghost and name in self.fresh and self.off_mm[name] <= CLEAR_MM

    def is_struck_back(self, attacker: Figure, enemy: Figure) -> bool:
        """Whether an attacker would have been crumpled in this change, since its enemy has been handled in it."""
        state = self.before.state
        return enemy.id in self.fresh and creature_of(state, enemy).retaliates and survives(state, attacker, enemy)

    def is_sought_out(self, figure: Figure) -> bool:
        """Whether an enemy has been moved up to where a figure stood."""
        if (key := (figure.id, figure.at)) not in self._sought:
            foes, state = [mover for mover in self.movers if mover.player != figure.player], self.before.state
            self._sought[key] = any(is_within(foe, figure, engaging_mm(state, foe.player)) for foe in foes)
        return self._sought[key]
