"""From hypotheses and an observation to ranked hypotheses. Nothing here keeps state or plays on the record.

>>> from companion.rules import Figure, Game, Player, Setup
>>> from companion.vision import Tracked
>>> players = Player("red", 80), Player("blue", 90)
>>> figures = Figure("r", "red", "frog", (0, 0)), Figure("b", "blue", "frog", (200, 0))
>>> game = Game(Setup("indignity", players, figures, anywhere=True))
>>> def table(**places):
...     return {name: Tracked(name, "", "frog", at, ()) for name, at in places.items()}
>>> before = Hypothesis(game.state, table(r=(0, 0), b=(200, 0)), {"r": "r", "b": "b"})
>>> best, *rest = rank([before], Observation(table(r=(175, 0))))
>>> best.state.figures["b"].state, best.state.outcome.winner
('slain', 'red')
"""

import heapq
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import count as tickets
from typing import NamedTuple

from companion.play.recorder import with_roll
from companion.play.referee.hypothesis import Hypothesis
from companion.play.referee.model import BUMP_MM, FREAK, NEVER, NUDGE_MM, OFTEN, SELDOM, UNTOUCHED, Prior
from companion.play.referee.observed import Observation, infers_attacks
from companion.play.referee.search.change import Change, Play
from companion.play.referee.search.dice import dice_plays, with_seen_roll
from companion.play.referee.search.handling import finish
from companion.play.referee.search.identity import CROWD, changed, changes
from companion.play.referee.search.inferred import inferred_plays
from companion.play.referee.search.knocks import knocked
from companion.play.referee.search.moves import Moves
from companion.play.referee.search.throws import throws_of
from companion.play.referee.search.turns import carries_on, end_turn, ending_cost, let_stand
from companion.rules import FACES, options

MARGIN = 6.5  # A hypothesis that costs this much more than the best is 700 times less likely, and is dropped.
TRIES = 12  # Steps of the search for each hypothesis and each changed figure. After these it only finishes readings.
MOST_ROUNDS = 2  # That may go by in one change.


class _Node(NamedTuple):
    """A reading in progress."""

    change: Change
    now: Hypothesis
    played: frozenset[Hashable] = frozenset()
    passed: tuple[str | None, ...] = ()  # The players whose turns have ended in it.
    opening: bool = False  # The last thing in it is the end of a turn, which some play must now justify.
    halted: Hypothesis | None = None  # The hypothesis at the unrolled attack. The rest is read only for its cost.


def rank(hypotheses: Sequence[Hypothesis], seen: Observation) -> list[Hypothesis]:
    """Every likely way that the hypotheses could go on so as to explain an observation, the likeliest first."""
    count = len(changed(hypotheses[0], seen))
    if not (count or seen.roll or seen.finished or any(each.unexplained or each.finished for each in hypotheses)):
        return [each.but(table=seen.table) for each in hypotheses]
    hypotheses = hypotheses[:1] if count > CROWD else hypotheses
    size = count + len(hypotheses[0].unexplained) + bool(seen.roll) + len(seen.finished)
    search = _Search(count > CROWD, TRIES * (len(hypotheses) + size * (size + 1)))
    for hypothesis in hypotheses:
        search.later(hypothesis.cost, hypothesis.cost, partial(search.begin, hypothesis, seen))
    return search.run()


class _Search:
    """Best-first search over the plays that could explain a change, in any order that the rules allow."""

    def __init__(self, is_crowded: bool, tries: int) -> None:
        self._is_crowded = is_crowded
        self._queue: list[tuple[float, int, float, bool, Callable[[], None]]] = []
        self._tickets = tickets()
        self._reached: dict[Hashable, float] = {}
        self._found: list[Hypothesis] = []
        self._best = math.inf
        self._tries = tries

    def run(self) -> list[Hypothesis]:
        while self._queue and not (self._found and (self._is_crowded or self._tries < -TRIES)):
            _, _, least, finishes, work = heapq.heappop(self._queue)
            if least < self._best + MARGIN and (finishes or self._tries > 0 or not self._found):
                self._tries -= 1
                work()
        return sorted((each for each in self._found if each.cost < self._best + MARGIN), key=lambda each: each.cost)

    def later(self, expected: float, least: float, work: Callable[[], None], finishes: bool = False) -> None:
        """Queue work by the total that it is expected to lead to. It is dropped if even its least is too much."""
        heapq.heappush(self._queue, (expected, next(self._tickets), least, finishes, work))

    def begin(self, before: Hypothesis, seen: Observation) -> None:
        for start in filter(None, (before, knocked(before, seen))):
            for change in changes(start, seen):
                self._visit(_Node(change, change.start))

    def _visit(self, node: _Node) -> None:
        cost = node.now.cost
        self.later(cost + _estimate(node), cost + _floor(node), partial(self._expand, node), not node.played)

    def _expand(self, node: _Node) -> None:
        change, now = node.change, node.now
        if now.unrolled:
            for rolled in _rolled(now):
                self._visit(node._replace(now=rolled, halted=node.halted or (None if now.roll else now)))
            return
        moves = Moves(change, now, node.opening)
        mine = [name for name in now.unexplained if moves.may_move(name)] if now.state.phase == "act" else []
        mine.sort(key=lambda name: change.lying[name].at or ())  # From left to right, as the companion suggests.
        for name in mine:
            if play := moves.certain_move(name):  # Friends never block, so no other order needs trying.
                self._tries += 1
                self._play(node, play, name)
                return
        estimate, floor = now.cost + _estimate(node), now.cost + _floor(node)
        far = sum(_is_far(node, name) for name in now.unexplained) * (not moves.throws)
        least = floor + far * (Prior.FOUL - Prior.PLAY - OFTEN)
        if mine or not node.opening or now.state.phase != "act":
            self.later(max(least, estimate), least, partial(self._finish, node, moves), finishes=True)
        for mover, play in _plays(moves, mine) if now.state.phase == "act" else ():
            self.later(
                estimate + play.cost - SELDOM,
                max(floor - OFTEN, now.cost) + play.cost,
                partial(self._play, node, play, mover),
            )
        if _may_pass(node):
            passed = node._replace(passed=(*node.passed, now.state.to_act))
            toll = _least_to_pass(node)
            self.later(now.cost + toll + _estimate(passed), floor + toll, partial(self._pass, passed, moves))

    def _finish(self, node: _Node, moves: Moves) -> None:
        found = finish(moves, most=1 if self._is_crowded else 3)
        if halted := node.halted:
            found = [halted.but(cost=each.cost, foreseen=each.cost - halted.cost) for each in found[:1]]
        self._found += found
        self._best = min([self._best, *(each.cost for each in found)])

    def _play(self, node: _Node, play: Play, mover: str | None) -> None:
        now, played = node.now, node.played | {(len(node.passed), play.key)}
        cost = play.cost + Prior.UNSEEN * (now.tidying and bool(now.astray))
        cost += (NEVER - SELDOM) * bool(mover and carries_on(now, mover))
        key = id(node.change), played, len(now.unexplained), frozenset(now.owed)
        if now.cost + cost < self._reached.get(key, math.inf) - 1e-6 and isinstance(later := play.make(), Hypothesis):
            self._reached[key] = now.cost + cost
            self._visit(node._replace(now=later.costing(cost), played=played, opening=False))

    def _pass(self, node: _Node, moves: Moves) -> None:
        for number, now in enumerate(ended for each in _with_fouls(node, moves) for ended in end_turn(each)):
            self._visit(node._replace(now=now, played=node.played | {(len(node.passed), number)}, opening=True))


def _plays(moves: Moves, mine: list[str]) -> Iterator[tuple[str | None, Play]]:
    """Every play that would explain some of what is unexplained, with the figure that it moves."""
    change, now, state = moves.change, moves.hypothesis, moves.hypothesis.state
    for name in mine:
        yield from ((name, play) for play in moves.plays(name) if not moves.is_out_of_reach(name))
    if options.uses_dice(state.setup) and (mine or now.roll or now.finished):
        yield from ((None, play) for play in dice_plays(moves))
    for figure in [state.figures[name] for name in now.unexplained if name not in now.astray]:
        if figure.on_table and moves.throws:
            yield from ((None, play) for play in throws_of(change, now, figure))
        if figure.on_table and infers_attacks(state):
            yield from ((None, play) for play in inferred_plays(change, now, figure))


def _rolled(now: Hypothesis) -> Iterator[Hypothesis]:
    """The unrolled attack with the roll that was seen, or else both landing and missing."""
    assert now.unrolled is not None
    if now.roll:
        ways = [with_seen_roll(now, (now.unrolled,))]
    else:
        either = now.but(unrolled=None).costing(math.log(2))
        ways = [either.play([with_roll(now.unrolled, face)]) for face in (FACES[-1], FACES[0])]
    return (way.arrived(now.state.active or "") for way in ways if isinstance(way, Hypothesis))


def _may_pass(node: _Node) -> bool:
    """Whether anything that is left could be the doing of a later turn."""
    change, now, state = node.change, node.now, node.now.state
    living = [figure for name in now.unexplained if (figure := state.figures[name]).on_table]
    if state.phase != "act":
        return False
    if options.uses_dice(state.setup):
        signs = now.roll or now.finished or any(change.off_mm[figure.id] > NUDGE_MM for figure in living)
        return bool(state.active and signs) and state.active not in now.finished
    if len(node.passed) >= MOST_ROUNDS * len(state.setup.players):
        return False
    return any(
        change.is_threatened(f.id)
        or (change.is_far(f.id) and (f.player != state.to_act or f.acted or f.id in now.calls))
        for f in living
    )


def _least_to_pass(node: _Node) -> float:
    """The least that ending the turn adds. If all that is left is this player's doing, another turn went by empty."""
    change, now, state = node.change, node.now, node.now.state
    if options.uses_dice(state.setup) or now.calls:
        return 0.0
    theirs = (n for n in now.unexplained if state.figures[n].player != state.to_act or change.is_threatened(n))
    is_empty = not any(state.figures[name].on_table for name in theirs)
    fouled = any(change.is_far(n) and state.figures[n].player == state.to_act for n in now.unexplained)
    return (
        min(ending_cost(now, has_idle_fights=True) - OFTEN, Prior.FOUL if fouled else NEVER) + Prior.UNSEEN * is_empty
    )


def _with_fouls(node: _Node, moves: Moves) -> Iterator[Hypothesis]:
    """The hypothesis as it is, and then with the moves that would be called if the next player had not played on."""
    now = fouled = node.now
    yield now
    if node.change.seen.first_look or not any(f.player != now.state.to_act for f in node.change.movers):
        return
    for name in now.unexplained:
        if name not in now.calls and moves.may_move(name) and (call := moves.call(name)) and call.remedy:
            fouled = let_stand(fouled, call).costing(Prior.FOUL)
    if fouled is not now:
        yield fouled


def _is_far(node: _Node, name: str) -> bool:
    """Whether a figure needs a play, or else a call or a question, to account for it."""
    change = node.change
    return name in change.fresh and change.off_mm[name] > BUMP_MM and node.now.state.figures[name].on_table


def _floor(node: _Node) -> float:
    """The least that it can cost to account for the rest of a change. One attack may account for two figures."""
    change, now = node.change, node.now
    loose = (name for name in now.unexplained if name in change.fresh and now.expected(name) is UNTOUCHED)
    loose = (name for name in loose if change.off_mm[name] > NUDGE_MM and not change.is_coming_home(name))
    return (
        sum(Prior.PLAY / 2 if change.is_threatened(name) else Prior.PLAY for name in loose) + node.opening * OFTEN / 2
    )


def _estimate(node: _Node) -> float:
    """About what the rest will cost. It is a little high, so that one reading is followed to its end before others."""
    change, now, state = node.change, node.now, node.now.state
    total = SELDOM * (bool(now.roll) + len(now.finished))
    for name in now.unexplained:
        figure = state.figures[name]
        if not _is_far(node, name):
            total += min(SELDOM, OFTEN + now.expected(name).at(change.off_mm[name]))
        elif figure.player in node.passed and figure.player != state.to_act and name in change.lying:
            total += SELDOM if change.is_threatened(name) or options.uses_dice(state.setup) else FREAK
        else:
            total += SELDOM
    return total
