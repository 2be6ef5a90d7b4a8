"""The search for a sure win in this turn of Indignity."""

from collections.abc import Iterator

import numpy as np

from companion.computer.dice import ready
from companion.computer.games.battle import Battle
from companion.computer.mind import Mind
from companion.rules import FACES, Figure, queries
from companion.rules import commands as do

MOST_TRIALS = 600  # Commands put to the rules. It keeps a crowded turn that only looks winnable well under a second.
TRAIN_LENGTH = 3
TRAIN_SPAN_MM = 150.0  # About the width of a throw's circle.
TRAIN_HEAD_START = 0.5  # Collisions may double what a throw does to its target.


def winning_line(mind: Mind, battle: Battle) -> list[do.Command]:
    """Blows that win whatever the dice show, or nothing if none are found."""
    trials, tried = 0, set()

    def search(battle: Battle) -> list[do.Command]:
        nonlocal trials
        state = battle.state
        for command in _blows(battle):
            if (trials := trials + 1) > MOST_TRIALS:
                break
            later = mind.outcome(state, command, roll=FACES[0])
            if later is None:
                continue
            if later.outcome:
                if later.outcome.winner == mind.player:
                    return [command]
                continue
            # An attacker's own place matters little to the others, so two orders of the same blows are one trial.
            key = later.active, later.actions_left, *(_condition(f, mind.player) for f in later.figures.values())
            if key not in tried:
                tried.add(key)
                if rest := search(Battle(later, mind.player)):
                    return [command, *rest]
        return []

    return search(battle)


def _condition(figure: Figure, player: str) -> object:
    return figure.acted, figure.damage, figure.endurance, figure.player != player and figure.at


def _blows(battle: Battle) -> Iterator[do.Command]:
    """The blows worth trying. There are none if all of them together could not fell every enemy, or king."""
    state = battle.state
    waiting = ready(state, battle.player) if battle.dice and not state.active else []
    able = [figure.id for figure in waiting] or [
        name for name in queries.queue(state)[: 1 if battle.dice else None] if name in battle.row
    ]
    rows = np.array([battle.row[name] for name in able if battle.mine[battle.row[name]]], dtype=int)
    foes = battle.foes[battle.king[battle.foes]] if battle.king.any() else battle.foes
    if len(rows) < len(foes) and not (battle.dice or battle.throws):  # Each figure has one blow.
        return
    harm = battle.best_case(rows)[:, np.searchsorted(battle.foes, foes)]
    each = harm.sum(axis=0)
    if battle.throws:  # A train may also fell a few that huddle round its target.
        huddle = battle.gaps[np.ix_(foes, foes)].max() <= TRAIN_SPAN_MM and 1 < len(each) <= TRAIN_LENGTH
        hopeful = each.min() >= 1 - 1e-9 or (huddle and each.max() >= TRAIN_HEAD_START)
    else:
        hopeful = each.min() >= 1 - 1e-9 and harm.max(axis=1).sum() >= len(each) - 1e-9
    if not hopeful:
        return
    if waiting:
        yield from (do.Activate(figure.id) for figure in waiting)
        return
    # The enemy with the least to spare is dealt with first, by the attacker with the fewest other uses.
    for column in np.argsort(each, kind="stable"):
        for n in np.argsort((harm > 0).sum(axis=1), kind="stable"):
            if harm[n, column] > 0:
                figure, target = battle.figures[rows[n]], battle.figures[foes[column]].id
                throws = [do.Throw(figure.id, target, spin, figure.throw_range) for spin in ("cw", "ccw")]
                yield from throws if figure.throw_range else ()
                yield do.Attack((figure.id,), target)
