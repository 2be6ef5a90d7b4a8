"""Whose turn comes next, and when a game is won."""

from companion.rules import events as ev
from companion.rules import options
from companion.rules.common import missions
from companion.rules.common.measures import standing, still_playing
from companion.rules.model.draft import Draft
from companion.rules.model.setup import Player, Setup
from companion.rules.model.state import Ending, Outcome, State
from companion.rules.rulesets import ruleset
from companion.rules.spelling import counted, listed
from companion.rules.text.describing import count_unit


def seating(setup: Setup, first: str | None) -> list[str]:
    """The players round the table, starting from one of them."""
    names = [player.name for player in setup.players]
    start = names.index(first) if first in names else 0
    return names[start:] + names[:start]


def after_player(order: list[str], player: str | None) -> list[str]:
    """The order again, starting with whoever follows a player, and ending with that player."""
    start = order.index(player) + 1 if player in order else 0
    return order[start:] + order[:start]


def by_finger(setup: Setup) -> list[str]:
    """The players from the shortest real finger to the longest. Equal fingers go by the toss, then by seating."""
    finger_mm = {player.name: player.finger_mm or 0.0 for player in setup.players}
    return sorted(seating(setup, setup.first), key=lambda name: finger_mm[name])


def turn_order(setup: Setup) -> list[str]:
    """The players in the order of their first turns."""
    return by_finger(setup) if options.uses_fingers(setup) else seating(setup, setup.first)


def end_turn(draft: Draft) -> None:
    """End a turn of a game without dice."""
    player = draft.state.to_act or ""
    draft.emit(ev.TurnEnded(player, passed=not any(figure.acted for figure in draft.state.figures.values())))
    order, playing = turn_order(draft.state.setup), still_playing(draft.state)
    following = next((name for name in after_player(order, player) if name in playing), player)
    new_round = order.index(following) <= order.index(player)
    if new_round:
        end_round(draft)
    if draft.state.phase != "over":
        draft.emit(ev.TurnBegan(following, draft.state.turn + 1, draft.state.round + new_round))


def end_round(draft: Draft) -> None:
    """See who holds the pond. That may win the game, and the last round of a limited one ends in a count."""
    if options.mission(draft.state.setup) == "pond":
        holder = missions.pond_holder(draft.state)
        draft.emit(ev.Held(holder))
        if holder and draft.state.held[holder] >= missions.ROUNDS_TO_HOLD:
            finish(draft, holder, f"{holder} held the pond {missions.ROUNDS_TO_HOLD} times", "pond")
            return
    if missions.rounds_left(draft.state) == 1:
        finish_by_count(draft, "the last round is over")


def finish_by_count(draft: Draft, why: str = "the players stopped to count") -> None:
    """End a game on a table: most rounds held wins, and then fewest points lost."""
    state, unit = draft.state, count_unit(draft.state.setup)
    winner = missions.count_leader(state)
    if winner is None:
        finish(draft, None, f"{why}, and the score is level", "count")
        return
    held, lost = missions.count_of(state, winner)
    if all(missions.count_of(state, other).held < held for other in still_playing(state) if other != winner):
        lead = "held the pond most often"
    else:
        lead = f"lost only {counted(lost, unit)}" if lost else f"lost no {unit}s"
    finish(draft, winner, f"{why}, and {winner} {lead}", "count")


def finish(draft: Draft, winner: str | None, reason: str, how: Ending) -> None:
    """End the game."""
    score = {player.name: series_score(draft.state, player.name, winner) for player in draft.state.setup.players}
    draft.emit(ev.Ended(Outcome(winner, reason, how), score))


def finish_if_alone(draft: Draft, reason: str = "", how: Ending = "last_standing") -> None:
    """End the game if at most one player has anybody standing."""
    playing = still_playing(draft.state)
    if draft.state.phase != "over" and len(playing) <= 1:
        alone = f"only {playing[0]} has anybody left standing" if playing else "nobody is left standing"
        finish(draft, playing[0] if playing else None, reason or alone, how)


def series_score(state: State, player: str, winner: str | None) -> float:
    """The winner scores every figure not slain. Anybody else scores half of those that retreated."""
    cost = {creature.kind: creature.cost for creature in state.setup.creatures}
    army = [figure for figure in state.figures.values() if figure.player == player and figure.kind in cost]
    if player == winner:
        return sum(cost[figure.kind] for figure in army if figure.state != "slain")
    return sum(cost[figure.kind] for figure in army if figure.state == "retreated" and not figure.surrendered) / 2


def concede(draft: Draft, player: str) -> None:
    """A player gives up."""
    draft.emit(ev.Conceded(draft.player(player)))
    finish_if_alone(draft, f"{player} gave up", "conceded")
    _clear_away(draft, player)


def dethrone(draft: Draft) -> None:
    """Put out every army whose king is no longer standing. Kings that fall to one throw fall together."""
    fallen = missions.kingless(draft.state)
    if fallen:
        draft.emit(*map(ev.Dethroned, fallen))
        finish_if_alone(draft, f"{listed(fallen)} lost their {'kings' if fallen[1:] else 'king'}", "king")
    for player in fallen:
        _clear_away(draft, player)


def _clear_away(draft: Draft, player: str) -> None:
    """If others play on without a player, that player's figures leave the field, and their tiles faint."""
    if draft.state.phase == "over":
        return
    if ruleset(draft.state.setup).on_board:
        draft.emit(*(ev.Fell(tile.id, "fainted", surrendered=True) for tile in standing(draft.state, player)))
    else:
        army = [figure for figure in draft.state.figures.values() if figure.player == player and figure.on_table]
        draft.emit(*(ev.Fell(figure.id, "retreated", surrendered=True) for figure in army))


def may_go_first(setup: Setup) -> list[Player]:
    """The players among whom a coin decides. Where fingers count, only the owners of the shortest."""
    if not options.uses_fingers(setup):
        return list(setup.players)
    shortest_mm = min(player.finger_mm or 0 for player in setup.players)
    return [player for player in setup.players if (player.finger_mm or 0) == shortest_mm]
