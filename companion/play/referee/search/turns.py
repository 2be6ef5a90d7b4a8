"""Ending a turn: calls that nobody heeded, and standing attacks that may have left no sign."""

import math
from functools import partial

from companion.play.referee import costs
from companion.play.referee.observed import engaged_by, infers_attacks
from companion.play.referee.story import CAMERA, Story
from companion.play.updates import Call
from companion.rules import Figure, options
from companion.rules.commands import Activate, Attack, Command, End, Seen
from companion.rules.queries import gap_mm, is_spent, standing, survives

MOST_UNSEEN = 3  # Each doubles the stories.
HABIT_GOES = 4  # It takes about so many goes to show a habit.


def unseen_attacks(story: Story) -> list[tuple[float, Command]]:
    """The standing attacks that the acting player may have made with no clear sign of it, each with its cost."""
    state = story.state
    if not infers_attacks(state):
        return []
    targets = (f for f in state.figures.values() if f.player != state.to_act and f.on_table)
    doubtful = {target.id: cost for target in targets if (cost := _unseen_cost(story, target))}
    attacks: list[tuple[float, Command]] = []
    for figure in standing(state, state.to_act) if doubtful else ():
        if not figure.acted and figure.id not in story.unread and (near := engaged_by(state, figure)):
            target = min(near, key=partial(gap_mm, figure))
            if target.id in doubtful and survives(state, figure, target):
                attacks.append((doubtful[target.id], Seen(Attack((figure.id,), target.id, figure.at))))
    return attacks


def _unseen_cost(story: Story, target: Figure) -> float | None:
    """What it costs for a figure to have been hit once more than has shown. None if that would have shown."""
    if not story.piece(target.id) or target.damage + 1 >= (target.falls_at or 1):  # One that fell would be taken off.
        return None
    if story.laxness > 0 or story.nudged.get(target.id) == story.state.turn:
        return costs.UNSEEN_ATTACK
    lately = story.crumpled.get(target.id, -2) >= story.state.turn - 1 or target.id in story.unread
    return costs.UNCOUNTED_BLOW if lately else None


def end_turn(story: Story, source: str = CAMERA) -> list[Story]:
    """The story with its turn ended, and then the less likely ones in which unseen attacks came first."""
    state, calls = story.state, story.calls
    for name, call in calls.items():  # A call that nobody heeds must not stall the record.
        if call.remedy and story.piece(name):
            story = let_stand(story, call).costing(costs.FOUL_IGNORED)
    stories, overdue = [story], story.unhandled()
    laxness = story.laxness + sum(story.state.figures[name].on_table for name in overdue)
    attacks = unseen_attacks(story.but(laxness=laxness))
    for cost, attack in attacks[:MOST_UNSEEN]:
        struck = [each.costing(cost).play([attack]) for each in stories]
        stories += [each.but(hit=story.hit, due=story.due) for each in struck if isinstance(each, Story)]

    cost = costs.NOT_HANDLED * len(overdue) + costs.STILL_MISSING * len(story.missing())
    if source == CAMERA:
        cost += _ending_cost(story)
        fouled = any(turn == state.turn for _, turn in story.ignored.values())
        if not fouled and not any(figure.acted for figure in story.state.figures.values()):
            cost += costs.QUIET_TURN if attacks else costs.EMPTY_TURN
    ignored = {name: entry for name, entry in story.ignored.items() if entry[1] >= state.turn}
    ending = (each.but(laxness=laxness, ignored=ignored, goes=_goes(each)).costing(cost) for each in stories)
    ended = [each.play([End()], source) for each in ending]
    return [each for each in ended if isinstance(each, Story)]


def _ending_cost(story: Story) -> float:
    """How surprising it is that the turn ends now. Some players use every figure every turn, and some only one."""
    state = story.state
    if options.uses_dice(state.setup):
        return costs.SPENT_TURN if is_spent(state) else costs.TURN
    idle = sum(not figure.acted for figure in standing(state, state.to_act))
    odds = (story.goes[0] + HABIT_GOES) / (story.goes[1] + HABIT_GOES)
    each = min(max(0.0, math.log(odds)), costs.MOST_IDLE)
    return costs.TURN + min(idle * each, costs.MOST_IDLING) if idle else costs.FULL_TURN


def _goes(story: Story) -> tuple[int, int]:
    """The story's count of figures that have acted and sat out, with this turn's added."""
    acted = [figure.acted for figure in standing(story.state, story.state.to_act)]
    return story.goes[0] + acted.count(True), story.goes[1] + acted.count(False)


def let_stand(story: Story, call: Call) -> Story:
    """Record a called figure where it lies, and any attack that it made there. Nobody has overruled anything."""
    name = call.figure
    lead_up = [command for command in call.remedy if isinstance(command, Activate)]
    attacks = [c.command for c in call.remedy if isinstance(c, Seen) and isinstance(c.command, Attack)]
    seated = story.play([*lead_up, story.seat(name)])
    story = seated if isinstance(seated, Story) else story
    if attacks and infers_attacks(story.state):
        at = story.state.figures[name].at
        struck = story.play([Seen(Attack((name,), attacks[0].target, at))])
        story = struck if isinstance(struck, Story) else story
    return story.settled(name).but(ignored={**story.ignored, name: (call, story.state.turn)})
