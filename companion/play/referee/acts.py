"""The plays that could come next in the reading of a change: moves, attacks and throws."""

import math
from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from companion.play.referee import costs
from companion.play.referee.change import Change, furthest_mm
from companion.play.referee.observed import (
    CLEAR_MM,
    HANDLED_MM,
    NUDGE_MM,
    apart_mm,
    centre_of,
    engaged_by,
    engaging_mm,
    is_within,
    touching_mm,
)
from companion.play.referee.story import Story
from companion.play.updates import Call, Ghost
from companion.rules import Figure, Point, Refusal, State, options
from companion.rules.commands import Activate, Adjust, Attack, Command, Move, Place, Seen, Spin, Throw
from companion.rules.queries import body, creature_of, enemies, finger_of, gap_mm, slack_mm, standing, survives

PUT_BACK_MM = 70.0  # The gap that may open between two figures when both are crumpled and put back.
CLOSING_MM = 20.0  # A nudge, and the error in measuring it.
SPINS: tuple[Spin, ...] = ("cw", "ccw")
MOST_TURNS_AWAY = 2  # How many of its own moves a figure may be taken to have made while the camera was away.


class Act(NamedTuple):
    """A play that may or may not be legal. The rules are slow, so they are asked only if its cost is worth it."""

    cost: float
    key: Hashable  # Equal for the same play, whatever came before it.
    play: Callable[[], Story | Refusal]
    explains: str | None = None  # The figure whose new place it accounts for.
    target: str | None = None


def attack_gap_mm(state: State, player: str | None) -> float:
    """The widest gap at which the rules let an attack that the camera saw end."""
    return finger_of(state, player)[1] + slack_mm(state, 0)


def infers_attacks(state: State) -> bool:
    """Whether an attack can be read from its victim alone. With dice it cannot, since it needs a roll."""
    return options.uses_fingers(state.setup) and not options.uses_dice(state.setup)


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
        for figure in [state.figures[name] for name in story.unread if name not in story.astray]:
            if figure.on_table and self._throws:
                yield from self._throws_of(figure)
            if figure.on_table and infers_attacks(state):
                own = chain(self._last_acts(figure), self._retaliations(figure))
                yield from own if figure.player == state.to_act else self._blows_at(figure)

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
        if isinstance(ready := self.story.play(self._lead_up(name)), Refusal):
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

    # Figures that have been carried somewhere.

    def _lead_up(self, name: str) -> tuple[Command, ...]:
        """With dice, moving a figure activates it."""
        return (Activate(name),) if self._dice and self._state.active != name else ()

    def _commands(self, name: str) -> Iterator[tuple[float, tuple[Command, ...]]]:
        state, lying, lead_up = self._state, self.change.lying[name], self._lead_up(name)
        figure, to, outline_mm = state.figures[name], lying.at or (0.0, 0.0), lying.outline_mm
        touching = False
        for cost, target in self._targets(lying):
            touching |= cost == costs.ATTACK
            cost += costs.SHORT_MOVE * (not self.change.is_far(name))
            if is_within(lying, target, attack_gap_mm(state, figure.player)):
                yield cost, (*lead_up, Seen(Attack((name,), target.id, to, outline_mm=outline_mm)))
            elif not self._dice:
                yield cost, (Seen(Attack((name,), target.id)), self.story.seat(name))
        extra = self._oddness(figure, to) + touching * costs.COINCIDENCE
        if figure.began_at:
            yield costs.ADJUST + extra, (*lead_up, Seen(Adjust(name, to, outline_mm)))
        if self._dice or not figure.began_at:  # With dice, a bend may be a second move.
            cost = costs.ADJUST + costs.SHORT_MOVE if figure.began_at else costs.MOVE
            yield cost + extra, (*lead_up, Seen(Move(name, to, outline_mm)))

    def _targets(self, lying: Figure) -> list[tuple[float, Figure]]:
        """The enemies that a figure may have attacked, to end where it lies, the likeliest first."""
        state, change = self._state, self.change
        if not options.uses_fingers(state.setup):
            return []
        found = []
        for enemy in (enemy for enemy in enemies(state, lying) if is_within(lying, enemy, PUT_BACK_MM)):
            gap, handled = gap_mm(lying, enemy), enemy.id in self.story.unread
            if handled and change.off_mm[enemy.id] <= HANDLED_MM:
                gap = min(gap, gap_mm(lying, change.lying[enemy.id]))
            elif handled:
                handled = enemy.id not in change.lying or creature_of(state, enemy).retaliates
            if gap <= touching_mm(state):
                found.append((gap, costs.ATTACK, enemy))
            elif gap <= engaging_mm(state, lying.player) and enemy.state == "standing":
                found.append((gap, costs.ATTACK_FROM_ZONE, enemy))
            elif handled and enemy.id in change.fresh:
                shifted = change.off_mm[enemy.id] <= HANDLED_MM or creature_of(state, enemy).retaliates
                found.append((gap, costs.ATTACK_FROM_AFAR if shifted else costs.ATTACK_MISMEASURED, enemy))
        closest = min((gap for gap, _, _ in found), default=0.0)
        priced = [(cost + min((gap - closest) / costs.FURTHER_TARGET_MM, 2), enemy) for gap, cost, enemy in found]
        return sorted(priced, key=lambda target: target[0])

    def _oddness(self, figure: Figure, to: Point) -> float:
        places = [enemy.at for enemy in enemies(self._state, figure)]
        was_mm, now_mm = (min((apart_mm(at, place) for place in places), default=0.0) for at in (figure.at, to))
        short = options.uses_fingers(self._state.setup) and apart_mm(figure.at, to) <= CLEAR_MM
        return (
            short * costs.SHORT_MOVE
            + (now_mm > was_mm + NUDGE_MM and options.uses_fingers(self._state.setup)) * costs.BACKING_AWAY
            + self.change.is_sought_out(figure) * costs.COINCIDENCE
        )

    def _way(self, name: str, cost: float, commands: tuple[Command, ...]) -> Act:
        attacks = [c.command for c in commands if isinstance(c, Seen) and isinstance(c.command, Attack)]
        return Act(cost, commands, partial(self._try, name, commands), name, attacks[0].target if attacks else None)

    def _try(self, name: str, commands: tuple[Command, ...]) -> Story | Refusal:
        if commands not in self._tried:
            story = self.story.handled(name)
            verdict = story.play(commands)
            for cost, seats in self._earlier_seats(name):
                if isinstance(verdict, Refusal) and verdict.can_overrule:
                    second = story.costing(cost).play([*seats, *commands])
                    verdict = second if isinstance(second, Story) else verdict
            if isinstance(verdict, Story) and not verdict.unrolled:  # Any retaliation may have been crumpled already.
                verdict = verdict.settled(name).but(due=verdict.due - {name})
                if name in verdict.hit and verdict.state.figures[name].on_table:
                    verdict = verdict.but(crumpled={**verdict.crumpled, name: self._state.turn})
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
            yield costs.CRUMPLED_FIRST, [*seats, Place(name, _toward(figure.at, change.lying[name].at, CLEAR_MM))]

    def _waypoints(self, name: str) -> Iterator[Act]:
        """While the camera was away, a figure may have gone part of the way in each of several turns."""
        figure, to = self._state.figures[name], self.change.lying[name].at
        if self.change.after_gap and not figure.acted and infers_attacks(self._state):
            legs = math.ceil(apart_mm(figure.at, to) / furthest_mm(self._state, figure))
            if 1 < legs <= MOST_TURNS_AWAY:
                move = Seen(Move(name, _toward(figure.at, to, apart_mm(figure.at, to) / legs)))
                yield Act(costs.MOVE + costs.WAYPOINT, move, partial(self.story.play, [move]))

    # Figures that something has been done to.

    def _blows_at(self, victim: Figure) -> Iterator[Act]:
        """An engaged figure that is put back changed, or taken off, was hit by whoever could have done it."""
        change, state, story = self.change, self._state, self.story
        if (
            not change.is_threatened(victim.id)
            or change.is_coming_home(victim.id)
            or (victim.falls_at == 1 and change.off_mm[victim.id] <= HANDLED_MM)
        ):
            return
        for foe in standing(state, state.to_act):
            if foe.attacked or not is_within(foe, victim, attack_gap_mm(state, foe.player)):
                continue
            left = foe.id in story.unread and change.off_mm[foe.id] > HANDLED_MM and survives(state, foe, victim)
            left = left and foe.id in change.lying  # One that is off the field may have struck, and been struck back.
            if left and not change.is_sought_out(foe):
                continue  # It has gone somewhere else, which is its whole go.
            cost = costs.STANDING_ATTACK + gap_mm(foe, victim) / 100 + left * costs.TURN
            cost += costs.OUT_OF_TOUCH * (not is_within(foe, victim, engaging_mm(state, foe.player)))
            cost += costs.OR_WITHDREW * (HANDLED_MM < change.off_mm[victim.id] <= furthest_mm(state, victim))
            yield Act(cost, (foe.id, victim.id), partial(self._strike, foe, victim))

    def _strike(self, foe: Figure, victim: Figure) -> Story | Refusal:
        attack, cleared = Seen(Attack((foe.id,), victim.id, foe.at)), self.change.off_mm[victim.id] > HANDLED_MM
        # With the victim re-seated first, the attack is the last action, and one undo takes it back.
        story = None if cleared else self.story.play([self.story.seat(victim.id), attack])
        story = story if isinstance(story, Story) else self.story.play([attack])
        if isinstance(story, Story) and not (cleared or story.state.figures[victim.id].on_table):
            return story.costing(costs.NOT_HANDLED)  # Nobody puts the fallen back.
        return story

    def _retaliations(self, figure: Figure) -> Iterator[Act]:
        """A figure that is crumpled where it stands may have attacked one that retaliates."""
        change, state = self.change, self._state
        if figure.attacked or figure.id in self.story.hit or not change.is_reshaped(figure.id):
            return
        for enemy in engaged_by(state, figure) if change.stays_in_fight(figure.id) else ():
            if creature_of(state, enemy).retaliates and enemy.id not in self.story.unread:
                attack = Seen(Attack((figure.id,), enemy.id, figure.at))
                yield Act(costs.STANDING_ATTACK + costs.BY_RETALIATION, attack, partial(self.story.play, [attack]))

    def _last_acts(self, figure: Figure) -> Iterator[Act]:
        """What a figure that has been taken off or tossed may have done first, unseen."""
        change, state, name = self.change, self._state, figure.id
        if figure.attacked or figure.state != "standing" or change.off_mm[name] <= HANDLED_MM:
            return
        reach_mm = furthest_mm(state, figure)
        near = [enemy for enemy in enemies(state, figure) if is_within(figure, enemy, reach_mm)]
        for enemy in sorted((e for e in near if not survives(state, figure, e)), key=partial(gap_mm, figure))[:2]:
            engaged = is_within(figure, enemy, engaging_mm(state, figure.player))
            cost = costs.STANDING_ATTACK if engaged else costs.FATAL_APPROACH + gap_mm(figure, enemy) / 1000
            cost += costs.FATAL_AND_TOSSED * (name in change.lying)
            yield Act(cost, (name, enemy.id), partial(self.story.play, [Seen(Attack((name,), enemy.id))]))
        if name not in change.fresh or change.is_sought_out(figure):
            return
        for foe in (
            mover for mover in change.movers if mover.player != figure.player and mover.id in self.story.unread
        ):
            came_from = state.figures[foe.id].at  # An attacker goes straight at its target.
            beside = _toward(foe.at, came_from, -body(foe).extent_mm - body(figure).extent_mm)
            if not figure.acted and apart_mm(figure.at, beside) <= reach_mm:
                move = Seen(Move(name, beside))
                yield Act(costs.LAST_MOVE, move, partial(self.story.play, [move]))
            for enemy in near:
                if (
                    enemy.id != foe.id
                    and enemy.id in change.fresh
                    and is_within(foe, enemy, 2 * body(figure).extent_mm + CLEAR_MM)
                ):
                    attack = Seen(Attack((name,), enemy.id, beside))
                    yield Act(costs.LAST_ATTACK, attack, partial(self.story.play, [attack]))

    def _throws_of(self, victim: Figure) -> Iterator[Act]:
        """The throws that would land a figure about where it lies."""
        change, state = self.change, self._state
        if victim.id not in change.lying or victim.id not in change.fresh or change.is_coming_home(victim.id):
            return
        if change.off_mm[victim.id] <= CLOSING_MM or (victim.id in self.story.due and not change.is_far(victim.id)):
            return  # It was nudged, or crumpled for a blow.
        for foe in enemies(state, victim):
            thrower = change.lying[foe.id] if foe.id in self.story.unread and foe.id in change.lying else foe
            if foe.player != state.to_act or foe.state != "standing" or state.active not in (None, foe.id):
                continue
            # A thrown figure stays as far from the thrower as it was, which is quicker to check than the rules.
            drift_mm = apart_mm(thrower.at, change.lying[victim.id].at) - apart_mm(thrower.at, victim.at)
            if abs(drift_mm) <= CLEAR_MM and is_within(thrower, victim, engaging_mm(state, foe.player)):
                for squares in range(1, creature_of(state, foe).throw_range + 1):
                    for throw in (Throw(foe.id, victim.id, spin, squares, thrower.at) for spin in SPINS):
                        yield Act(costs.THROW + costs.THROW_SQUARE * squares, throw, partial(self._throw, throw))

    def _throw(self, throw: Throw) -> Story | Refusal:
        story = self.story.play([*self._lead_up(throw.figure), Seen(throw)])
        if isinstance(story, Refusal):
            return story
        was = self._state.figures
        train = [f for f in story.state.figures.values() if f.id != throw.figure and f.at != was[f.id].at]
        miss_mm = max((apart_mm(centre_of(story.piece(f.id)), f.at) for f in train), default=math.inf)
        off_mm = apart_mm(self.change.lying[throw.target].at, was[throw.target].at)
        if miss_mm > min(CLEAR_MM, off_mm):  # Nearer to where it was than to any spot, so only handled.
            return Refusal("The train does not lie where this throw would leave it.")
        for figure in train:
            story = story.handled(figure.id)
        seated = story.play(story.seat(f.id) for f in train if f.on_table and story.state.phase != "over")
        assert isinstance(seated, Story)
        tossed = [] if seated.state.figures[throw.figure].on_table else [throw.figure]
        names = {throw.figure, *(figure.id for figure in train)}.difference(tossed)
        return seated.settled(*names).costing(miss_mm / costs.THROW_MISS_MM)


def _toward(start: Point | None, end: Point | None, length_mm: float) -> Point:
    assert start is not None
    assert end is not None
    share = length_mm / max(math.dist(start, end), length_mm, 1.0)
    return round(start[0] + (end[0] - start[0]) * share, 1), round(start[1] + (end[1] - start[1]) * share, 1)
