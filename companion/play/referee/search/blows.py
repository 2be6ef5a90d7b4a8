"""Attacks that show only in what became of a figure: it was crumpled, tossed or taken off."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from companion.play.referee import costs
from companion.play.referee.observed import (
    CLEAR_MM,
    HANDLED_MM,
    NUDGE_MM,
    apart_mm,
    attack_gap_mm,
    engaged_by,
    engaging_mm,
    furthest_mm,
    is_within,
    toward,
)
from companion.play.referee.search.act import Act
from companion.play.referee.search.change import Change
from companion.play.referee.search.pricing import amending_cost
from companion.play.referee.story import Story
from companion.rules import Figure, Refusal
from companion.rules.commands import Attack, Move, Seen
from companion.rules.queries import body, creature_of, enemies, gap_mm, standing, survives


def blows_behind(change: Change, story: Story, figure: Figure) -> Iterator[Act]:
    """The attacks, by a figure or on it, that would account for its being handled."""
    if figure.player == story.state.to_act:
        return chain(_last_acts(change, story, figure), _retaliations(change, story, figure))
    return _blows_at(change, story, figure)


def _blows_at(change: Change, story: Story, victim: Figure) -> Iterator[Act]:
    """An engaged figure that is put back changed, or taken off, was hit by whoever could have done it."""
    state = story.state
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
        cost = costs.STANDING_ATTACK + left * costs.TURN
        cost += costs.STANDING_OFF * max(0.0, gap_mm(foe, victim)) / NUDGE_MM
        cost += costs.SECOND_BLOW * (victim.id in story.due) + costs.RASH * (not survives(state, foe, victim))
        cost += amending_cost(change, story, foe) + costs.NUDGE_LIKE * change.may_be_nudged(victim.id)
        cost += costs.OUT_OF_TOUCH * (not is_within(foe, victim, engaging_mm(state, foe.player)))
        cost += costs.OR_WITHDREW * change.may_have_walked(victim.id)
        yield Act(cost, (foe.id, victim.id), partial(_strike, change, story, foe, victim))


def _strike(change: Change, story: Story, foe: Figure, victim: Figure) -> Story | Refusal:
    attack, cleared = Seen(Attack((foe.id,), victim.id, foe.at)), change.off_mm[victim.id] > HANDLED_MM
    # With the victim re-seated first, the attack is the last action, and one undo takes it back.
    struck = None if cleared else story.play([story.seat(victim.id), attack])
    struck = struck if isinstance(struck, Story) else story.play([attack])
    if isinstance(struck, Story) and not (cleared or struck.state.figures[victim.id].on_table):
        return struck.costing(costs.NOT_HANDLED)  # Nobody puts the fallen back.
    return struck


def _retaliations(change: Change, story: Story, figure: Figure) -> Iterator[Act]:
    """A figure that is crumpled where it stands may have attacked one that retaliates."""
    state = story.state
    if figure.attacked or figure.id in story.hit or not change.is_reshaped(figure.id):
        return
    for enemy in engaged_by(state, figure) if change.stays_in_fight(figure.id) else ():
        if creature_of(state, enemy).retaliates and enemy.id not in story.unread:
            attack = Seen(Attack((figure.id,), enemy.id, figure.at))
            yield Act(costs.STANDING_ATTACK + costs.BY_RETALIATION, attack, partial(story.play, [attack]))


def _last_acts(change: Change, story: Story, figure: Figure) -> Iterator[Act]:
    """What a figure that has been taken off or tossed may have done first, unseen."""
    state, name = story.state, figure.id
    if figure.attacked or figure.state != "standing" or change.off_mm[name] <= HANDLED_MM:
        return
    reach_mm = furthest_mm(state, figure)
    near = [enemy for enemy in enemies(state, figure) if is_within(figure, enemy, reach_mm)]
    for enemy in sorted((e for e in near if not survives(state, figure, e)), key=partial(gap_mm, figure))[:2]:
        engaged = is_within(figure, enemy, engaging_mm(state, figure.player))
        approach = costs.FATAL_APPROACH + gap_mm(figure, enemy) / 1000 + amending_cost(change, story, figure)
        cost = costs.STANDING_ATTACK + costs.RASH if engaged else approach
        cost += costs.FATAL_AND_TOSSED * change.may_have_walked(name)
        yield Act(cost, (name, enemy.id), partial(story.play, [Seen(Attack((name,), enemy.id))]))
    if name not in change.fresh or change.is_sought_out(figure):
        return
    for foe in (mover for mover in change.movers if mover.player != figure.player and mover.id in story.unread):
        came_from = state.figures[foe.id].at  # An attacker goes straight at its target.
        beside = toward(foe.at, came_from, -body(foe).extent_mm - body(figure).extent_mm)
        if not figure.acted and apart_mm(figure.at, beside) <= reach_mm:
            move = Seen(Move(name, beside))
            yield Act(costs.LAST_MOVE, move, partial(story.play, [move]))
        for enemy in near:
            if (
                enemy.id != foe.id
                and enemy.id in change.fresh
                and is_within(foe, enemy, 2 * body(figure).extent_mm + CLEAR_MM)
            ):
                attack = Seen(Attack((name,), enemy.id, beside))
                yield Act(costs.LAST_ATTACK, attack, partial(story.play, [attack]))
