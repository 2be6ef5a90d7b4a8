"""When to ask. This is apart from the odds: it weighs what a wrong guess would cost the players against a question."""

import math
from collections import Counter
from collections.abc import Iterator

from companion.play.referee.hypothesis import Hypothesis, Step, blow_in, fork, harmed, parted_in
from companion.play.referee.observed import infers_attacks
from companion.rules import Game, options
from companion.rules import events as ev
from companion.rules.queries import acts_in_groups, in_pond, standing, still_playing

ASK = 1.0  # A rival that costs less than this more is asked about, if it is a different game. It is one chance in four.
ASK_GRAVE = 2.5  # The same, if it differs in what cannot be undone: a wound, a fall or the winner. One in thirteen.
ROUNDS_REMEMBERED = 2  # Nobody can answer for a play from further back.


def is_close(best_cost: float, rival_cost: float, grave: bool) -> bool:
    """Whether a rival reading is likely enough to ask about."""
    return rival_cost < best_cost + (ASK_GRAVE if grave else ASK)


def is_in_doubt(best: Hypothesis, rival: Hypothesis) -> bool:
    """Whether a rival is close, and is a different game."""
    if best.tidying != rival.tidying:
        return best.tidying or is_close(best.cost, rival.cost, grave=False)
    if not is_close(best.cost, rival.cost, grave=True):
        return False
    # A figure that vanished was slain if the rules say so. It need only show again to undo that.
    grave = _has_other_stakes(best, rival) or (_harm(best) != _harm(rival) and not rival.missing())
    return is_close(best.cost, rival.cost, grave) and best.outcome() != rival.outcome()


def is_under_a_hand(best: Hypothesis, rival: Hypothesis) -> bool:
    """Whether a hand is on a figure of a blow, in this turn or the last, that only one of two hypotheses has."""
    lately = (s for s in _own_blows(best, rival) + _own_blows(rival, best) if s.before.turn >= best.state.turn - 1)
    return any(best.is_hidden(name) for step in lately for name in (*harmed(step.action), *(blow_in(step) or ())))


def is_time_to_ask(best: Hypothesis, rival: Hypothesis) -> bool:
    """Not while the table may yet tell, and not once nobody would remember."""
    state, ours, theirs = best.state, _own_blows(best, rival), _own_blows(rival, best)
    turn = _first_turn(ours + theirs, best, rival)
    if best.unrolled or best.tidying or _has_other_stakes(best, rival):
        return not best.unrolled
    if state.turn - turn > ROUNDS_REMEMBERED * len(state.setup.players):
        return False
    if not infers_attacks(state) or any(step.inferred for step in ours):
        return True
    # A figure that was hit is about to be crumpled or cleared away, and until the turn is over an idle one may yet act.
    is_open = state.turn <= turn and any(step.inferred for step in theirs)
    return not is_open and set(best.unhandled()) == set(rival.unhandled())


def may_be_carried_out(best: Hypothesis, guess: Step, victim: str, is_fresh: bool) -> bool:
    """Whether hands are over all that is left to harm, or it is a kill that only the last table showed: `is_fresh`.

    Hands are then likely to clear the victim away, or to see to the attacker, without being told.
    """
    is_fresh_kill = is_fresh and not best.state.outcome and not best.state.figures[victim].on_table
    return is_fresh_kill or all(map(best.is_hidden, best.undone(guess)))


def idle_survivors(game: Game) -> Iterator[str]:
    """One figure of each army whose survivors were all moved at some time, and have lain idle for the last rounds.

    A toss looks like a move, so they may be bodies, and the game over. With one figure a turn, idling says nothing.
    """
    state, played = game.state, dict[str, int]()
    if not (infers_attacks(state) and acts_in_groups(state.setup)):
        return
    for before, action in zip(game.states, game.standing[1:], strict=False):
        played |= {e.figure: before.turn for e in action.events if isinstance(e, ev.Moved | ev.Attacked)}
    since = state.turn - ROUNDS_REMEMBERED * len(state.setup.players)
    for player in still_playing(state):
        left = standing(state, player)
        if all(played.get(f.id, math.inf) <= since for f in left) and not in_pond(state, player):
            yield left[0].id


def turn_in_doubt(best: Hypothesis, rival: Hypothesis) -> int:
    """The turn of the first blow that only one of two hypotheses has, or else that in which they parted."""
    return _first_turn(_own_blows(best, rival) + _own_blows(rival, best), best, rival)


def _first_turn(blows: list[Step], best: Hypothesis, rival: Hypothesis) -> int:
    return min((step.before.turn for step in blows), default=parted_in(best, rival))


def _own_blows(one: Hypothesis, other: Hypothesis) -> list[Step]:
    """The steps of a hypothesis that do harm which another does not."""
    shared = fork(one, other)
    theirs, own = Counter(tuple(harmed(step.action)) for step in other.steps[shared:]), list[Step]()
    for step in sorted(one.steps[shared:], key=lambda step: step.inferred):  # Of blows alike, the seen are shared.
        if hit := tuple(harmed(step.action)):
            theirs[hit] -= 1
            own += [step] * (theirs[hit] < 0)
    return own


def is_guess(step: Step, best: Hypothesis, rivals: list[Hypothesis]) -> bool:
    """Whether hands must not be told of a step's harm until somebody confirms it."""
    hit = [best.labels[name] for name in harmed(step.action)]
    close = (rival for rival in rivals if is_close(best.cost, rival.cost, grave=False))
    return step.inferred or any(_wounds(rival, label) < _wounds(best, label) for rival in close for label in hit)


def _wounds(hypothesis: Hypothesis, label: str) -> int:
    figure = next(hypothesis.state.figures[name] for name, own in hypothesis.labels.items() if own == label)
    return figure.damage if figure.on_table else figure.falls_at or 1


def _harm(hypothesis: Hypothesis) -> object:
    living = (figure for figure in hypothesis.state.figures.values() if figure.on_table)
    return sorted((f.player or "", f.kind, f.state, f.damage, f.endurance or 0) for f in living)


def _has_other_stakes(best: Hypothesis, rival: Hypothesis) -> bool:
    """Whether a rival has another winner, or takes a piece for another kind of figure or for the king."""
    winners = [each.state.outcome and each.state.outcome.winner for each in (best, rival)]
    theirs = {label: rival.state.figures[name] for name, label in rival.labels.items()}
    pairs = ((best.state.figures[name], theirs[label]) for name, label in best.labels.items() if label in best.table)
    mistaken = any((one.kind, one.king) != (other.kind, other.king) for one, other in pairs)
    return winners[0] != winners[1] or (mistaken and options.uses_fingers(best.state.setup))
