"""A medal for each player of a finished game, winner or not."""

from collections.abc import Iterator
from typing import NamedTuple

from companion.journal.stats.deeds import deeds_of, events_of
from companion.rules import Game, ruleset
from companion.rules import events as ev
from companion.rules.spelling import counted

FAR_FINGERS = 10  # A march that is worth a medal: about an army's first two turns.


class Medal(NamedTuple):
    title: str
    reason: str  # Such as "for beating 3 enemies".


CHAMPION = Medal("Champion", "for winning")
GOOD_SPORT = Medal("Good Sport", "for giving it a go")


def medals_of(game: Game) -> dict[str, Medal]:
    """Each player's best medal that nobody else has taken. The winner chooses first."""
    winner = game.state.outcome.winner if game.state.outcome else None
    names = [player.name for player in game.setup.players]
    given: dict[str, Medal] = {}
    for name in sorted(names, key=lambda name: name != winner):
        taken = {medal.title for medal in given.values()}
        earned = _for_winning(game, name) if name == winner else _for_deeds(game, name)
        given[name] = next((medal for medal in earned if medal.title not in taken), GOOD_SPORT)
    return {name: given[name] for name in names}


def _for_winning(game: Game, player: str) -> Iterator[Medal]:
    from companion.rules import queries  # Imported late, because it loads Shapely.

    state = game.state
    how = state.outcome.how if state.outcome else ""
    if how == "pond":
        yield Medal("Keeper of the Pond", f"for holding the pond {counted(state.held[player], 'time')}")
    if how == "king":
        yield Medal("Royal Guard", "for having the last king standing")
    if any(queries.count_leader(each) not in (None, player) for each in game.states):
        yield Medal("Comeback Star", "for winning from behind")
    if not queries.count_of(state, player).lost and any(each.fell for each in deeds_of(events_of(game)).values()):
        yield Medal("Unbeaten", "for winning without losing anybody")
    yield CHAMPION


def _for_deeds(game: Game, player: str) -> Iterator[Medal]:
    """From the rarest to the commonest."""
    state, events = game.state, events_of(game)
    army = {figure.id for figure in state.figures.values() if figure.player == player}
    deeds = [each for figure_id, each in deeds_of(events).items() if figure_id in army]
    felled = sum(each.felled for each in deeds)
    if any(each.giants for each in deeds):
        yield Medal("Giant Tamer", "for beating a much bigger enemy")
    if held := state.held.get(player):
        yield Medal("Pond Paddler", f"for holding the pond {'once' if held == 1 else counted(held, 'time')}")
    if felled > 1:
        yield Medal("Fierce Fighter", f"for beating {felled} enemies")
    blows = (event for event in events if isinstance(event, ev.Hurt) and not event.retaliation)
    if next((blow.by for blow in blows), None) in army:
        yield Medal("Quick Starter", "for landing the first hit")
    if felled:
        yield Medal("Brave Heart", "for beating an enemy")
    if dealt := sum(each.dealt for each in deeds):
        yield Medal("Troublemaker", f"for dealing {counted(dealt, *ruleset(game.setup).harm)}")
    if dizzied := sum(each.dizzied for each in deeds):
        yield Medal("Whirlwind", f"for spinning away {dizzied} energy")
    moves = (event for event in events if isinstance(event, ev.Moved) and not event.amends)
    if (fingers := round(sum(move.fingers for move in moves if move.figure in army))) >= FAR_FINGERS:
        yield Medal("Explorer", f"for marching {fingers} fingers")
