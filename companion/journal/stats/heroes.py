"""The figure that did most in a game."""

from typing import NamedTuple

from companion.journal.stats.deeds import Deeds, deeds_of, events_of
from companion.rules import Figure, Game, Setup, ruleset
from companion.rules.spelling import counted, listed, sentence


class Hero(NamedTuple):
    figure: Figure
    deeds: str  # Such as "Beat 2 enemies and dealt 5 indignities."


def hero_of(game: Game) -> Hero | None:
    """Whoever felled most enemies, and then hurt them most: from the winning side, if any of it struck a blow."""
    state = game.state
    done = deeds_of(events_of(game))
    winner = state.outcome.winner if state.outcome else None
    best = max(
        (figure_id for figure_id, deeds in done.items() if any(deeds.merit)),
        key=lambda figure_id: (state.figures[figure_id].player == winner, done[figure_id].merit),
        default=None,
    )
    return None if best is None else Hero(state.figures[best], in_words(state.setup, done[best]))


def in_words(setup: Setup, deeds: Deeds) -> str:
    """A sentence on what a figure did to the enemy, if it did anything."""
    counts = {
        f"beat {counted(deeds.felled, 'enemy', 'enemies')}": deeds.felled,
        f"dealt {counted(deeds.dealt, *ruleset(setup).harm)}": deeds.dealt,
        f"spun away {deeds.dizzied} energy": deeds.dizzied,
    }
    return sentence(listed([deed for deed, count in counts.items() if count])) + "."
