"""How a game stands, in the few words that are worth saying when that changes."""

from collections import Counter

from companion.journal import medals_of
from companion.rules import Game, State, by_sight, kind_name, options, queries
from companion.rules.spelling import counted, listed

# A topic, and for each the fact about it and the sentence that tells it. A fact is told when it is new.
News = dict[str, tuple[object, str]]


def news_of(state: State) -> News:
    """The last round, each army's last figures and its king's wounds, and who leads: the most urgent first."""
    news: News = {}
    if queries.rounds_left(state) == 1:
        news["round"] = (state.round, "This is the last round!")
    for player in queries.still_playing(state):
        army, standing = queries.fielded(state, player), queries.standing(state, player)
        king = queries.king_of(state, player)
        if king and king.damage:
            news[f"king of {player}"] = (True, f"Look out, {player}: your king is hurt!")
        if len(standing) == 1 < len(army):
            news[f"last of {player}"] = (True, f"Only {by_sight(state, standing[0].id)} is left on that side!")
        elif options.uses_fingers(state.setup):
            for kind, count in Counter(figure.kind for figure in army).items():
                if count > 1 and all(figure.kind != kind for figure in standing):
                    news[f"{kind} of {player}"] = (True, f"That was {player}'s last {kind_name(kind)}!")
    if (leader := queries.count_leader(state)) and not state.held:  # The pond's own count is told as it is made.
        news["lead"] = (leader, f"{leader} takes the lead{_score(state, leader)}.")
    return news


def _score(state: State, leader: str) -> str:
    """What is left, as on the scoreboard. With extra points the leader may have less, which would only puzzle."""
    ours = queries.strength(state, leader)
    next_best = max(queries.strength(state, each.name).left for each in state.setup.players if each.name != leader)
    return f", {ours.left} to {next_best}" if ours.left > next_best else ""


def pond_held(state: State, player: str) -> str:
    """For the player who has just held the pond."""
    return f"{player} holds the pond! {counted(queries.ROUNDS_TO_HOLD - state.held[player], 'more time')} to win."


def consolation(game: Game) -> str:
    """Something for the people who lost, if any did."""
    winner = game.state.outcome.winner if game.state.outcome else None
    losers = [each.name for each in game.setup.players if winner and each.name != winner and not each.computer]
    if len(losers) == 1:
        return f"A medal for {losers[0]}, {medals_of(game)[losers[0]].reason}!"
    return f"Well played, {listed(losers)}!" if losers else ""
