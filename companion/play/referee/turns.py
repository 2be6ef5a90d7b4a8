"""Ending a turn: calls that nobody heeded, and standing attacks that may have left no sign."""

from functools import partial

from companion.play.referee import costs
from companion.play.referee.acts import infers_attacks
from companion.play.referee.observed import engaged_by
from companion.play.referee.story import CAMERA, Story
from companion.play.updates import Call
from companion.rules import Figure
from companion.rules.commands import Activate, Attack, Command, End, Seen
from companion.rules.queries import gap_mm, standing, survives

MOST_UNSEEN = 3  # Each doubles the stories.


def unseen_attacks(story: Story) -> list[Command]:
    """The standing attacks that the acting player may have made without the camera's seeing any sign of it."""
    state = story.state
    if not infers_attacks(state):
        return []

    def is_doubtful(target: Figure) -> bool:
        piece = story.piece(target.id)
        lately = story.crumpled.get(target.id, -2) >= state.turn - 1 or target.id in story.unread
        crumples = target.damage + 1 < (target.falls_at or 1)  # One that fell would be taken off, sooner or later.
        return piece is not None and crumples and (story.laxness > 0 or lately)

    attacks: list[Command] = []
    doubtful = [f.id for f in state.figures.values() if f.player != state.to_act and f.on_table and is_doubtful(f)]
    for figure in standing(state, state.to_act) if doubtful else ():
        if not figure.acted and figure.id not in story.unread and (near := engaged_by(state, figure)):
            target = min(near, key=partial(gap_mm, figure))
            if target.id in doubtful and survives(state, figure, target):
                attacks.append(Seen(Attack((figure.id,), target.id, figure.at)))
    return attacks


def end_turn(story: Story, source: str = CAMERA) -> list[Story]:
    """The story with its turn ended, and then the less likely ones in which unseen attacks came first."""
    state, calls = story.state, story.calls
    for name, call in calls.items():  # A call that nobody heeds must not stall the record.
        if call.remedy and story.piece(name):
            story = let_stand(story, call).costing(costs.FOUL_IGNORED)
    stories, overdue = [story], story.due.difference(story.unread)
    laxness = story.laxness + sum(story.state.figures[name].on_table for name in overdue)
    attacks = unseen_attacks(story.but(laxness=laxness))
    for attack in attacks[:MOST_UNSEEN]:
        struck = [each.costing(costs.UNSEEN_ATTACK).play([attack]) for each in stories]
        stories += [each.but(hit=story.hit, due=story.due) for each in struck if isinstance(each, Story)]

    cost = costs.NOT_HANDLED * len(overdue) + costs.STILL_MISSING * len(story.missing())
    if source == CAMERA:
        cost += costs.SPENT_TURN if state.active and not state.actions_left else costs.TURN
        fouled = any(turn == state.turn for _, turn in story.ignored.values())
        if not fouled and not any(figure.acted for figure in story.state.figures.values()):
            cost += costs.QUIET_TURN if attacks else costs.EMPTY_TURN
    ignored = {name: entry for name, entry in story.ignored.items() if entry[1] >= state.turn}
    ended = [each.but(laxness=laxness, ignored=ignored).costing(cost).play([End()], source) for each in stories]
    return [each for each in ended if isinstance(each, Story)]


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
