"""From evidence and state to ranked readings. Nothing here keeps state, plays on the record or sees a picture.

>>> from companion.rules import Figure, Game, Player, Setup
>>> from companion.vision import Tracked
>>> players = Player("red", 80), Player("blue", 90)
>>> figures = Figure("r", "red", "frog", (0, 0)), Figure("b", "blue", "frog", (200, 0))
>>> game = Game(Setup("indignity", players, figures, anywhere=True))
>>> def table(**places):
...     return {name: Tracked(name, "", "frog", at, ()) for name, at in places.items()}
>>> story = Story(game.state, table(r=(0, 0), b=(200, 0)), {"r": "r", "b": "b"})
>>> best, *rest = rank([story], Evidence(table(r=(175, 0))))
>>> best.state.figures["b"].state, best.state.outcome.winner
('slain', 'red')
"""

import heapq
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

from companion.play.recorder import with_roll
from companion.play.referee import costs
from companion.play.referee.observed import HANDLED_MM, NUDGE_MM
from companion.play.referee.search.act import Act
from companion.play.referee.search.acts import Acts
from companion.play.referee.search.change import Change, Evidence
from companion.play.referee.search.handling import finish
from companion.play.referee.search.identity import changes
from companion.play.referee.search.turns import end_turn, let_stand
from companion.play.referee.story import Story
from companion.rules import FACES, options

# What an unread figure is expected to cost. It is set a little high, so that the search follows one reading to its
# end before it tries others.
FAR_GUESS = 3.5
NEAR_GUESS = 1.0
STRANDED_GUESS = 10.0  # It has been moved, and its turn has been passed without it.
# The best reading so far is taken after so many tries for each changed figure, and for each guess at identity.
TRIES_A_FIGURE = 150
TRIES_A_GUESS = 40
MOST_TRIES = 2000  # A table that has been swept about must not hold up the game.
MOST_TURNS = 3  # For each player, in one change.


class _Node(NamedTuple):
    """A reading in progress."""

    change: Change
    story: Story
    played: frozenset[Hashable] = frozenset()
    passed: tuple[str | None, ...] = ()  # The players whose turns have ended in it.
    opening: bool = False  # The last thing in it is the end of a turn, which some play must now justify.
    halted: Story | None = None  # It as it stood at an attack that lacks its roll. The rest is read only for its cost.


def rank(stories: Sequence[Story], evidence: Evidence) -> list[Story]:
    """Every likely way that the stories could go on so as to explain a table, the likeliest first."""
    return _Search([change for story in stories for change in changes(story, evidence)]).run()


class _Search:
    """Best-first search over the plays that could explain a change, in any order that the rules allow."""

    def __init__(self, roots: Sequence[Change]) -> None:
        self._queue: list[tuple[float, int, float, bool, Callable[[], None]]] = []
        self._tickets = count()
        self._reached: dict[Hashable, float] = {}
        self._found: list[Story] = []
        self._best = math.inf
        self._tries = min(MOST_TRIES, TRIES_A_GUESS * len(roots) + TRIES_A_FIGURE * max(len(c.fresh) for c in roots))
        for change in roots:
            self._visit(_Node(change, change.start))

    def run(self) -> list[Story]:
        while self._queue and (self._tries > 0 or not self._found):
            _, _, least, finishes, work = heapq.heappop(self._queue)
            if least < self._best + costs.KEEP and (finishes or self._tries > 0):
                self._tries -= 1
                work()
        return sorted((s for s in self._found if s.cost < self._best + costs.KEEP), key=lambda story: story.cost)

    def _later(self, expected: float, least: float, work: Callable[[], None], finishes: bool = False) -> None:
        heapq.heappush(self._queue, (expected, next(self._tickets), least, finishes, work))

    def _expand(self, node: _Node) -> None:
        story, guess = node.story, _guess(node)
        if story.unrolled:
            for rolled in _either_way(story):
                self._visit(node._replace(story=rolled, halted=node.halted or story))
            return
        acts = Acts(node.change, story, node.opening)
        far, floor = sum(_is_unexplained(node, name) for name in story.unread), _floor(node)
        least = story.cost + floor + far * (costs.MISSING_BY_A_HAND - costs.ATTACK) * (not acts.may_wait)
        self._later(max(least, story.cost + guess), least, partial(self._end, node, acts), finishes=True)
        for act in acts.all():
            cost = story.cost + act.cost
            self._later(cost + guess - FAR_GUESS, cost + max(0.0, floor - costs.ATTACK), partial(self._play, node, act))
        if self._may_pass(node):
            passed = node._replace(passed=(*node.passed, story.state.to_act))
            cost = story.cost + _least_to_pass(node)
            self._later(cost + _guess(passed), cost + floor, partial(self._pass, passed, acts))

    def _end(self, node: _Node, acts: Acts) -> None:
        stories = finish(acts)
        if halted := node.halted:
            stories = [halted.but(cost=story.cost, foreseen=story.cost - halted.cost) for story in stories[:1]]
        self._found += stories
        self._best = min([self._best, *(story.cost for story in stories)])

    def _play(self, node: _Node, act: Act) -> None:
        played = node.played | {(len(node.passed), act.key)}
        cost = act.cost + costs.PLAY_AMID_GHOSTS * (node.story.tidying and bool(node.story.astray))
        key = id(node.change), played, node.story.due
        if node.story.cost + cost < self._reached.get(key, math.inf) - 1e-6 and isinstance(story := act.play(), Story):
            self._reached[key] = story.cost + cost
            self._visit(node._replace(story=story.costing(cost), played=played, opening=False))

    def _visit(self, node: _Node) -> None:
        self._later(node.story.cost + _guess(node), node.story.cost + _floor(node), partial(self._expand, node))

    def _may_pass(self, node: _Node) -> bool:
        state, unread = node.story.state, node.story.unread
        change = node.change
        signs = (name for name in unread if change.off_mm[name] > NUDGE_MM or change.is_reshaped(name))
        if state.phase != "act" or not any(state.figures[name].on_table for name in signs):
            return False
        if options.uses_dice(state.setup):
            return state.active is not None
        return len(node.passed) < MOST_TURNS * len(state.setup.players)

    def _pass(self, node: _Node, acts: Acts) -> None:
        for number, story in enumerate(ended for each in _with_fouls(node, acts) for ended in end_turn(each)):
            played = node.played | {(len(node.passed), number)}
            self._visit(node._replace(story=story, played=played, opening=True))


def _either_way(story: Story) -> Iterator[Story]:
    """The story with the attack that lacks its roll landing, and missing."""
    assert story.unrolled is not None
    for face in (FACES[-1], FACES[0]):
        if isinstance(rolled := story.but(unrolled=None).play([with_roll(story.unrolled, face)]), Story):
            yield rolled.arrived(story.state.active or "").costing(costs.ROLL)


def _with_fouls(node: _Node, acts: Acts) -> Iterator[Story]:
    """The story as it is, and then with the moves that would be called if the next player had not played on."""
    story = fouled = node.story
    yield story
    if node.change.first_look or not any(f.player != story.state.to_act for f in node.change.movers):
        return
    for name in story.unread:
        if name not in story.calls and acts.may_move(name) and (call := acts.call(name)) and call.remedy:
            fouled = let_stand(fouled, call).costing(costs.FOUL + costs.FOUL_IGNORED)
    if fouled is not story:
        yield fouled


def _is_unexplained(node: _Node, name: str) -> bool:
    """Whether a figure needs a play, or else a call or a question, to account for it."""
    change = node.change
    return name in change.fresh and change.off_mm[name] > HANDLED_MM and node.story.state.figures[name].on_table


def _floor(node: _Node) -> float:
    """The least that it can cost to account for the rest of a change."""
    fresh = node.change.fresh.intersection(node.story.unread)
    return sum(costs.ATTACK if _is_unexplained(node, name) else costs.CRUMPLED for name in fresh)


def _least_to_pass(node: _Node) -> float:
    """The least that passing the turn adds. If nothing in the change is anybody else's doing, a turn went by empty."""
    state, change = node.story.state, node.change
    if options.uses_dice(state.setup):
        return costs.SPENT_TURN
    living = [state.figures[name] for name in node.story.unread if state.figures[name].on_table]
    theirs = any(f.player != state.to_act or change.is_threatened(f.id) for f in living)
    idle = not node.story.calls and not any(figure.acted for figure in state.figures.values())
    empty = costs.QUIET_TURN if node.story.laxness > 0 else costs.EMPTY_TURN - costs.TURN
    return costs.FULL_TURN + (idle + (not theirs)) * empty


def _guess(node: _Node) -> float:
    """About what it will cost to account for the rest of a change."""
    change, state, total = node.change, node.story.state, 0.0
    for name in node.story.unread:
        figure = state.figures[name]
        if not _is_unexplained(node, name):
            total += NEAR_GUESS
        elif figure.player in node.passed and figure.player != state.to_act and name in change.lying:
            total += FAR_GUESS if change.is_threatened(name) or options.uses_dice(state.setup) else STRANDED_GUESS
        else:
            total += FAR_GUESS
    return total
