"""The plays that could come next in the reading of a change, and the calls against those that are illegal."""

import math
from collections.abc import Hashable, Iterator
from functools import partial

from companion.play.referee import costs
from companion.play.referee.observed import (
    CLEAR_MM,
    CLOSING_MM,
    HANDLED_MM,
    NUDGE_MM,
    apart_mm,
    attack_gap_mm,
    engaged_by,
    furthest_mm,
    infers_attacks,
    is_within,
    touching_mm,
    toward,
)
from companion.play.referee.search.act import Act, lead_up
from companion.play.referee.search.blows import blows_behind
from companion.play.referee.search.change import Change
from companion.play.referee.search.pricing import amending_cost, oddness, roundabout, targets
from companion.play.referee.search.throws import throws_of
from companion.play.referee.story import Story
from companion.play.updates import Call, Ghost
from companion.rules import Figure, Point, Refusal, options
from companion.rules.commands import Activate, Adjust, Attack, Command, Move, Place, Seen
from companion.rules.queries import enemies, gap_mm, standing, survives

MOST_TURNS_AWAY = 2  # How many of its own moves a figure may be taken to have made between two tables.


class Acts:
    """The plays open to one story. With `opening`, a turn has just been passed, and only a clear play will do."""

    def __init__(self, change: Change, story: Story, opening: bool) -> None:
        self.change, self.story, self.opening = change, story, opening
        self._state = story.state
        self._dice = options.uses_dice(story.state.setup)
        self._throws = options.uses_fingers(story.state.setup) and options.is_on(story.state.setup, "throws")
        self.may_wait = self._throws and change.may_wait
        self._calls: dict[str, Call | None] = {}
        self._ways: dict[str, list[Act]] = {}
        self._tried: dict[Hashable, Story | Refusal] = {}

    def all(self) -> Iterator[Act]:
        """Every play that would explain some of what is unread."""
        state, story = self._state, self.story
        if state.phase != "act":
            return
        mine = sorted((name for name in story.unread if self.may_move(name)), key=self._order)
        for name in mine:
            if self._is_plain_move(name):  # Friends never block, so no other order needs trying.
                yield from self.ways(name)
                return
        for name in mine:
            yield from (way for way in self.ways(name) if not self._waits(name, way))
            yield from self._waypoints(name)
        if self._dice and not state.active and mine:
            yield from self._hidden_goes()
        for figure in [state.figures[name] for name in story.unread if name not in story.astray]:
            if figure.on_table and self._throws:
                yield from throws_of(self.change, story, figure)
            if figure.on_table and infers_attacks(state):
                yield from blows_behind(self.change, story, figure)

    def may_move(self, name: str) -> bool:
        """Whether a figure's new place could be a play of its own, made now."""
        change, state, figure = self.change, self._state, self._state.figures[name]
        if name not in change.lying or not figure.on_table or not figure.at or name in self.story.astray:
            return False
        if not (self._dice or figure.player == state.to_act) or change.is_coming_home(name):
            return False
        least_mm = NUDGE_MM
        if change.stays_in_fight(name):
            least_mm = HANDLED_MM if self.opening else CLEAR_MM
            least_mm = CLOSING_MM if self._closes_in(figure) else least_mm
        elif self.opening and options.uses_fingers(state.setup):
            least_mm = CLEAR_MM
        elif self.opening:  # A whole Skirmish move may be one inch, which counts once the go before is used up.
            least_mm = CLEAR_MM if self.story.steps[-1].before.actions_left else NUDGE_MM
        return apart_mm(change.lying[name].at, figure.at) > least_mm

    def ways(self, name: str) -> list[Act]:
        """The attacks and moves that would bring a figure to where it lies."""
        if name not in self._ways:
            self._ways[name] = [self._way(name, cost, commands) for cost, commands in self._commands(name)]
        return self._ways[name]

    def waiting_cost(self, name: str) -> float | None:
        """If a figure has come up to an enemy that it may yet throw, what leaving that open costs."""
        ways = [way for way in self.ways(name) if self._waits(name, way) and isinstance(way.play(), Story)]
        return min((way.cost for way in ways), default=None)

    def call(self, name: str) -> Call | None:
        """The call against a figure's new place, if no way of getting there is legal."""
        if name not in self._calls:
            self._calls[name] = self._call(name)
        return self._calls[name]

    def _call(self, name: str) -> Call | None:
        refusals = []
        for _, commands in self._commands(name):
            verdict = self._try(name, commands)
            if isinstance(verdict, Story):
                return None
            refusals.append((verdict, commands))
        ghost = Ghost(name, self._state.figures[name].at, seen_at=self.change.lying[name].at)
        if isinstance(ready := self.story.play(lead_up(self._state, name)), Refusal):
            return Call("out_of_turn", name, ready.why, ghost, ())
        refusal, commands = min(refusals, key=lambda each: not each[0].can_overrule)
        if not refusal.can_overrule:
            return Call("rule", name, refusal.why, ghost, ())
        return Call(refusal.cause, name, refusal.why, ghost, commands)

    def _closes_in(self, figure: Figure) -> bool:
        """Whether a figure in a fight has been pushed plainly nearer to an enemy that it now engages."""
        lying = self.change.lying[figure.id]
        return any(gap_mm(figure, foe) - gap_mm(lying, foe) > CLOSING_MM for foe in engaged_by(self._state, lying))

    def _order(self, name: str) -> tuple[bool, Point]:
        """The figure being activated, and then from left to right, as the companion suggests for acting."""
        return name != self._state.active, self.change.lying[name].at or (0.0, 0.0)

    def _is_plain_move(self, name: str) -> bool:
        """Whether a figure has made a legal move that nothing else in the change could bear on."""
        change = self.change
        if self._dice or change.off_mm[name] <= HANDLED_MM or change.is_threatened(name) or name in self.story.calls:
            return False
        ways = self.ways(name)
        return len(ways) == 1 and isinstance(ways[0].play(), Story)

    def _waits(self, name: str, way: Act) -> bool:
        """Where figures may be thrown, coming up to an enemy is no attack until something else happens."""
        if not (self.may_wait and way.target):
            return False
        change, story = self.change, self.story
        played_on = name not in change.fresh and len(story.steps) > len(change.start.steps)
        others = [other for other in story.unread if other != name and other in change.fresh]
        return not played_on and not any(other == way.target or change.is_far(other) for other in others)

    def _commands(self, name: str) -> Iterator[tuple[float, tuple[Command, ...]]]:
        state, lying, first = self._state, self.change.lying[name], lead_up(self._state, name)
        figure, to, outline_mm = state.figures[name], lying.at or (0.0, 0.0), lying.outline_mm
        touching, again = False, amending_cost(self.change, self.story, figure)
        for cost, target in targets(self.change, self.story, lying):
            touching |= is_within(lying, target, touching_mm(state))
            cost += costs.RASH * (not survives(state, figure, target))
            cost += costs.ROUNDABOUT * roundabout(figure, to, target)
            cost += costs.SHORT_MOVE * (not self.change.is_far(name)) + again
            if is_within(lying, target, attack_gap_mm(state, figure.player)):
                yield cost, (*first, Seen(Attack((name,), target.id, to, outline_mm=outline_mm)))
            elif not self._dice:
                yield cost, (Seen(Attack((name,), target.id)), self.story.seat(name))
        extra = oddness(self.change, self.story, figure, to) + touching * costs.COINCIDENCE
        if figure.began_at:
            yield costs.ADJUST + max(0, again - costs.PUSHED_ON) + extra, (*first, Seen(Adjust(name, to, outline_mm)))
        if self._dice or not figure.began_at:  # With dice, a bend may be a second move.
            cost = costs.ADJUST + costs.SHORT_MOVE if figure.began_at else costs.MOVE
            yield cost + extra, (*first, Seen(Move(name, to, outline_mm)))

    def _way(self, name: str, cost: float, commands: tuple[Command, ...]) -> Act:
        attacks = [c.command for c in commands if isinstance(c, Seen) and isinstance(c.command, Attack)]
        return Act(cost, commands, partial(self._try, name, commands), attacks[0].target if attacks else None)

    def _try(self, name: str, commands: tuple[Command, ...]) -> Story | Refusal:
        if commands not in self._tried:
            story = self.story.handled(name)
            verdict = story.play(commands)
            for cost, seats in self._earlier_seats(name):
                if isinstance(verdict, Refusal) and verdict.can_overrule:
                    second = story.costing(cost).play([*seats, *commands])
                    verdict = second if isinstance(second, Story) else verdict
            if isinstance(verdict, Story) and not verdict.unrolled:
                verdict = verdict.arrived(name)
            self._tried[commands] = verdict
        return self._tried[commands]

    def _earlier_seats(self, name: str) -> Iterator[tuple[float, list[Command]]]:
        """The re-seatings that may have come before a play in the same reach: of enemies, and of a figure just hit."""
        change, story, figure = self.change, self.story, self._state.figures[name]
        others = [enemy.id for enemy in enemies(self._state, figure) if enemy.id in story.unread]
        seats: list[Command] = [story.seat(other) for other in others if not change.is_far(other)]
        if seats:
            yield costs.NUDGED_FIRST, seats
        if name in story.hit and name in change.fresh and name not in story.calls and not figure.acted:
            yield costs.CRUMPLED_FIRST, [*seats, Place(name, toward(figure.at, change.lying[name].at, CLEAR_MM))]

    def _hidden_goes(self) -> Iterator[Act]:
        """With dice, a figure under an arm may have had its go, which lets the next one play."""
        for figure in standing(self._state, self._state.to_act):
            if not figure.acted and self.story.is_hidden(figure.id):
                yield Act(costs.HIDDEN_GO, Activate(figure.id), partial(self.story.play, [Activate(figure.id)]))

    def _waypoints(self, name: str) -> Iterator[Act]:
        """If a turn may have gone by unseen, a figure may have gone part of the way in each of two."""
        figure, to = self._state.figures[name], self.change.lying[name].at
        others_played = any(self._state.figures[other].player != figure.player for other in self.change.fresh)
        if (self.change.after_gap or others_played) and not figure.acted and infers_attacks(self._state):
            legs = math.ceil(apart_mm(figure.at, to) / furthest_mm(self._state, figure))
            if 1 < legs <= MOST_TURNS_AWAY:
                move = Seen(Move(name, toward(figure.at, to, apart_mm(figure.at, to) / legs)))
                cost = costs.MOVE + (costs.WAYPOINT if self.change.after_gap else costs.TWO_MOVES)
                yield Act(cost, move, partial(self.story.play, [move]))
