"""Estimates for Indignity and Dizzy Indignity: who can hurt whom, how much, and what a spot is worth.

*Harm* is the share of what a figure has left that it would lose, so that 1 fells it. *Worth* is in army points.
"""

from functools import cached_property

import numpy as np

from companion.computer.dice import MEAN_DIE
from companion.computer.sketch import Array, detours, places, radii
from companion.rules import FACES, State, options
from companion.rules.queries import TOUCH_MM, actions_of, body, creature_of, finger_of, full_move_mm

WOUND_SHARE = 0.6  # A wounded figure hits as hard as ever, so harm that does not fell it counts for less.
LAST_LEGS_SHARE = 0.5  # What a figure is still worth, of its cost, when one more blow would fell it.
NEARLY_MM = 80.0  # The way round is worked out only for a gap that is within this of being in reach.
NEXT_ROUND_DIE = 5  # An enemy gives a high die to a figure that has something in reach.
NEXT_ROUND_SHARE = 0.5  # With dice, the computer's own figure may well go first next round.
KING_WORTH = 32.0  # Over the toughness that it has left, on top of an enemy king's cost. A tough one is not chased.
CROWN_WORTH = 30.0  # For the blow that fells a king, and with it a whole army.
PERIL_WORTH = 15.0  # Shared among the enemies that could fell the computer's king together, and added to its own.
SWIMMER_WORTH = 1.0  # On top of its cost, for an enemy in the pond. Felling one is as good as stepping in.


class Battle:
    """The standing figures as arrays. In a matrix, rows attack and columns are attacked."""

    def __init__(self, state: State, player: str) -> None:
        self.state, self.player = state, player
        self.dice, self.throws = options.uses_dice(state.setup), options.is_on(state.setup, "throws")
        self.measured = options.uses_positions(state.setup)
        self.shielding = self.measured and options.is_on(state.setup, "shielding")
        self.figures = figures = [figure for figure in state.figures.values() if figure.state == "standing"]
        self.row = {figure.id: n for n, figure in enumerate(figures)}
        self.mine = np.array([figure.player == player for figure in figures])
        self.friends, self.foes = np.flatnonzero(self.mine), np.flatnonzero(~self.mine)
        self.at, self.radius = places(figures), radii(figures)
        self.gaps = np.abs(self.at[:, None] - self.at) - self.radius[:, None] - self.radius

        fingers = {seat.name: finger_of(state, seat.name) for seat in state.setup.players}
        sample = {(figure.player, figure.kind): figure for figure in figures}
        flyover, kinds = options.is_on(state.setup, "flyover"), {}
        for key, figure in sample.items():
            kind, (finger_mm, half_mm) = creature_of(state, figure), fingers[figure.player or ""]
            flies = kind.flies and flyover
            move_mm = full_move_mm(state, figure)
            kinds[key] = kind.cost or 1, kind.inflicts, kind.retaliates, flies, finger_mm or 1, half_mm, move_mm
        cost, self.inflicts, self.retaliates, flies, self.finger, self.half, self.move = np.array(
            [kinds[figure.player, figure.kind] for figure in figures], dtype=float
        ).T
        self.walks = (flies == 0) & self.shielding  # Whether zones stand in its way.
        spare = options.word(state.setup, "faint") == "below"
        self.life, full_life, self.endurance, full_endurance, self.throw, self.die, self.actions = np.array(
            [
                (
                    (f.falls_at or 1) - f.damage, f.falls_at or 1, (f.endurance or 0) + spare or 1,
                    (f.full_endurance or 0) + spare or 1, f.throw_range, f.die or MEAN_DIE, actions_of(state, f),
                )
                for f in figures
            ],
            dtype=float,
        ).T  # fmt: skip
        health = np.minimum(self.life / full_life, self.endurance / full_endurance)
        self.strength = cost * (LAST_LEGS_SHARE + (1 - LAST_LEGS_SHARE) * health)
        self.king = np.array([figure.king for figure in figures])
        self.pond_mm = options.pond_mm(state.setup)
        self.in_pond = np.abs(self.at) <= (self.pond_mm or -1)
        self.pond_stakes = 1 + max(state.held.values(), default=0)  # They rise as somebody nears the win.
        bounty = KING_WORTH / self.life * self.king + SWIMMER_WORTH * self.pond_stakes * self.in_pond
        self.worth = self.strength + bounty * ~self.mine
        self.slack_mm = options.number(state.setup, "tolerance")
        # How many blows an attacker lives to land.
        self.stamina = np.where(self.retaliates > 0, self.life[:, None] - 1, np.inf)
        self.blow = self.blow_against(self.die)
        if self.king.any() and (peril := self.threats @ self.king[self.friends]).sum() >= 1 - 1e-9:
            self.worth[self.foes] += PERIL_WORTH * peril / peril.sum()
            self.worth[self.king & self.mine] += PERIL_WORTH

    def hit_chance(self, die: Array) -> Array:
        """The chance that an attack lands on a figure with this die."""
        if not self.dice:
            return np.ones_like(die)
        return np.clip((FACES[-1] + 1 + die - options.number(self.state.setup, "target")) / len(FACES), 0, 1)

    def blow_against(self, dice: Array) -> Array:
        """The harm of one blow, attack or throw, when the targets have these dice."""
        attack = np.minimum(1, self.inflicts[:, None] / self.life) * self.hit_chance(dice)
        result: Array = np.maximum(attack, np.minimum(1, self.throw[:, None] / self.endurance))
        return result

    def blows(self, rows: Array, gaps: Array, actions: Array | float, spent_mm: Array | float = 0.0) -> Array:
        """How many blows these attackers can pay for, across these gaps. `rows` broadcasts against `gaps`."""
        gaps = gaps - self.slack_mm
        within = gaps <= np.maximum(self.move[rows] - spent_mm, TOUCH_MM)
        if not self.dice:
            return np.where(within, 1.0, 0.0)
        steps = np.where(gaps <= TOUCH_MM, 0, np.ceil(gaps / self.finger[rows]))
        result: Array = within * np.maximum(0, actions - steps)
        return result

    def loss(self, columns: Array | int, harm: Array) -> Array:
        """What so much harm to these figures is worth."""
        worth = self.worth[columns]
        return np.where(harm >= 1 - 1e-9, worth + CROWN_WORTH * self.king[columns], worth * WOUND_SHARE * harm)

    def best_case(self, rows: Array) -> Array:
        """The most harm that these figures could be sure of doing to each enemy now, were nobody in the way."""
        extent = np.array([body(figure).extent_mm for figure in self.figures]) - self.radius
        gaps = (self.gaps - extent[:, None] - extent)[np.ix_(rows, self.foes)]
        blows = self.blows(rows[:, None], gaps, self.actions[rows, None])
        sure = self.blow_against(np.where(self.hit_chance(self.die) >= 1, self.die, -np.inf))
        grid = np.ix_(rows, self.foes)
        result: Array = np.minimum(blows, self.stamina[grid]) * sure[grid]
        return result

    def walking_gaps(self, attackers: Array, targets: Array) -> Array:
        """The gaps from attackers to targets, lengthened by the way round the zones of the targets' friends."""
        gaps: Array = self.gaps[np.ix_(attackers, targets)]
        if not self.shielding or not gaps.size:
            return gaps
        rows, columns = np.nonzero(gaps <= self.move[attackers, None] + NEARLY_MM)
        zones = self.radius[targets] + self.half[attackers[rows], None]
        rounds = detours(self.at[attackers[rows]], self.at[targets[columns]], self.at[targets], zones)
        rounds[np.arange(len(rows)), columns] = 0
        extra = np.zeros_like(gaps)
        extra[rows, columns] = rounds.max(axis=1)
        closest = gaps.min(axis=1, keepdims=True)
        held = np.where(gaps > closest + self.slack_mm, np.inf, 0.0)
        engaged = closest < self.half[attackers, None] - self.slack_mm
        result: Array = gaps + np.where(self.walks[attackers, None], np.where(engaged, held, extra), 0)
        return result

    def enemy_blows(self, gaps: Array) -> Array:
        """How many blows each enemy (the last axis) may land across these gaps before the computer can answer."""
        if not self.dice:
            return self.blows(self.foes, gaps, 1)
        later = self.blows(self.foes, gaps, NEXT_ROUND_DIE) * NEXT_ROUND_SHARE
        return np.maximum(self.blows(self.foes, gaps, self.actions[self.foes]), later)

    @cached_property
    def threats(self) -> Array:
        """The harm that each enemy (a row) could do to each friend where it stands."""
        grid = np.ix_(self.foes, self.friends)
        blows = self.enemy_blows(self.walking_gaps(self.foes, self.friends).T).T
        result: Array = np.minimum(1, np.minimum(blows, self.stamina[grid]) * self.blow[grid])
        return result

    def exposure(self, me: int, spots: Array, margin_mm: Array, gone: Array, shields: bool) -> Array:
        """What a figure stands to lose at each spot. `gone` marks, for each spot, the enemies that will be felled."""
        foes, others = self.foes, self.friends[self.friends != me]
        gaps = np.abs(spots[:, None] - self.at[foes]) - self.radius[foes] - self.radius[me] - margin_mm[:, None]
        if shields and self.shielding and len(others):
            rows, columns = np.nonzero(gaps <= self.move[foes] + NEARLY_MM)
            zones = self.radius[others] + self.half[foes[columns], None]
            extra = np.zeros_like(gaps)
            extra[rows, columns] = detours(self.at[foes[columns]], spots[rows], self.at[others], zones).max(axis=1)
            nearest = self.gaps[np.ix_(foes, others)].min(axis=1)
            held = (nearest < self.half[foes] - self.slack_mm) & (gaps > np.maximum(nearest, 0) + self.slack_mm)
            gaps = gaps + np.where(self.walks[foes], np.where(held, self.move[foes], extra), 0)
        blows = np.minimum(self.enemy_blows(gaps), self.stamina[foes, me]) * ~gone
        harm = np.minimum(1, blows * self.blow[foes, me])
        # An enemy that has other things to hit may not choose this one.
        elsewhere = (self.threats * self.worth[self.friends])[:, self.friends != me].max(axis=1, initial=0)
        share = harm * self.worth[me] / (harm * self.worth[me] + elsewhere + 1e-9)
        if self.king[me]:  # Enemies that can fell it together will.
            share = np.where(harm.sum(axis=1, keepdims=True) >= 1 - 1e-9, 1.0, share)
        stung = self.retaliates[me] * WOUND_SHARE * self.worth[foes] / self.life[foes] * np.minimum(blows, 1)
        lost = self.loss(me, (harm * share).sum(axis=1))
        result: Array = np.maximum(0, lost - (stung * share).mean(axis=1) * (harm > 0).any(axis=1))
        return result

    def cover(self, me: int, spots: Array) -> Array:
        """What a figure would save at each spot, by standing between enemies and friends that are worth more."""
        stakes = self.threats * np.maximum(0, self.worth[self.friends] - self.worth[me]) * self.walks[self.foes, None]
        rows, columns = np.nonzero(stakes)
        if not len(rows):
            return np.zeros(len(spots))
        enemy, friend = self.foes[rows], self.friends[columns]
        extra = detours(self.at[enemy], self.at[friend], spots, self.radius[me] + self.half[enemy, None])
        stopped = self.gaps[enemy, friend][:, None] + extra > self.move[enemy, None] + self.slack_mm
        result: Array = WOUND_SHARE * stakes[rows, columns] @ stopped
        return result
