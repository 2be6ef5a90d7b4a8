"""CSV that a spreadsheet opens properly."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from companion.journal.journal import actions_of
from companion.journal.records import GameRecord, Summary
from companion.journal.report.summary_text import family_rules
from companion.rules import Action, Game, State, tell
from companion.rules import events as ev
from companion.rules.options import TITLES

Cell = str | float | datetime | None

FORMULA_STARTS = tuple("=+-@＝＋－＠")
RESULT_COLUMNS = ("game id", "started", "game", "player", "result", "points", "against", "turns", "minutes", "notes")
FAMILY_COLUMNS = ("family rules", "rounds held", "points lost")
ACTION_COLUMNS = ("game id", "step", "time", "turn", "player", "action", "story", "stands", "source", "dice from")


def results_csv(games: Iterable[Summary]) -> bytes:
    """A row for each player of each game."""
    return _csv(RESULT_COLUMNS + FAMILY_COLUMNS, (row for game in games for row in _results(game)))


def actions_csv(record: GameRecord) -> bytes:
    """A row for each action of one game, with those that were undone."""
    actions = actions_of(record)
    game = Game.replay(actions[:1])
    before = [game.state]
    for action in actions[1:]:
        before.append(game.state)
        game.commit(action)
    standing = set(map(id, game.standing))
    rows: Iterator[Sequence[Cell]] = (
        (
            record.summary.id,
            number,
            step.at,
            state.turn,
            _doer(state, action),
            type(action.command).__name__.lower(),
            " ".join(tell(state, action)),
            "yes" if id(action) in standing else "no",
            step.source,
            step.dice_from,
        )
        for number, (step, action, state) in enumerate(zip(record.steps, actions, before, strict=True), 1)
    )
    return _csv(ACTION_COLUMNS, rows)


def _doer(before: State, action: Action) -> str | None:
    """Whose action it is. Giving up, rolling and giving out secret dice need not wait for a turn."""
    match action.events[:1]:
        case (ev.Conceded(player=player) | ev.Rolled(player=player),):
            return player
        case (ev.Assigned(figure=figure_id),):
            return before.figures[figure_id].player
    return before.to_act


def _results(game: Summary) -> Iterator[Sequence[Cell]]:
    for seat, name in enumerate(game.players):
        decided = "won" if seat == game.winner_seat else "lost"
        yield (
            game.id,
            game.local_start,
            TITLES[game.game],
            name,
            (game.winner or "unfinished") if game.winner_seat is None else decided,
            game.scores[seat] if game.scores else None,
            ", ".join(game.players[:seat] + game.players[seat + 1 :]),
            game.turn or None,
            game.minutes or None,
            game.notes,
            "; ".join(family_rules(game.family, game.players)),
            *(game.counts[seat] if game.counts else (None, None)),
        )


def _csv(columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> bytes:
    text = io.StringIO(newline="")
    csv.writer(text).writerows([columns, *(map(_cell, row) for row in rows)])
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel garbles every accent.


def _cell(value: Cell) -> str:
    if isinstance(value, datetime):
        return f"{value.astimezone():%Y-%m-%d %H:%M:%S}"
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(FORMULA_STARTS) else value
    return "" if value is None else f"{value:.10g}"
