"""The figure that did most in a game."""

from collections import Counter
from typing import NamedTuple

from companion.rules import Figure, Game, ruleset
from companion.rules import events as ev
from companion.rules.spelling import counted, listed, sentence


class Hero(NamedTuple):
    figure: Figure
    deeds: str  # Such as "Felled 2 foes and dealt 5 indignities."


def hero_of(game: Game) -> Hero | None:
    """Whoever felled most enemies, and then hurt them most: from the winning side, if any of it struck a blow."""
    state = game.state
    felled, hurt, dizzied = Counter[str](), Counter[str](), Counter[str]()
    for event in (event for action in game.standing for event in action.events):
        if isinstance(event, ev.Hurt | ev.Dizzied | ev.Fell) and event.by in state.figures:
            if state.figures[event.figure].player in (None, state.figures[event.by].player):
                continue
            if isinstance(event, ev.Fell):
                felled[event.by] += 1
            else:
                (hurt if isinstance(event, ev.Hurt) else dizzied)[event.by] += event.amount
    winner = state.outcome.winner if state.outcome else None
    best = max(
        felled + hurt + dizzied,
        key=lambda each: (state.figures[each].player == winner, felled[each], hurt[each] + dizzied[each]),
        default=None,
    )
    if best is None:
        return None
    deeds = {
        f"felled {counted(felled[best], 'foe')}": felled[best],
        f"dealt {counted(hurt[best], *ruleset(state.setup).harm)}": hurt[best],
        f"spun away {dizzied[best]} endurance": dizzied[best],
    }
    return Hero(state.figures[best], sentence(listed([deed for deed, count in deeds.items() if count])) + ".")
