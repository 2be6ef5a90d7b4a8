"""The `companion games` commands for games that were played without the app: logging and correcting them."""

import csv
from pathlib import Path
from typing import Annotated, Any

import typer

from companion.cli.games.log_access import IdArgument, described, find_game, game_named, open_log, say
from companion.cli.output import JsonFlag
from companion.errors import CompanionError

GAME_HELP = "indignity, skirmish, dizzy or dizzy-indignity."
WINNER_HELP = "One of the players, or `draw`."
POINTS_HELP = "Series points in the players' order, such as 21,4.5."
PhotoOption = Annotated[Path | None, typer.Option(metavar="FILE", help="A photo to keep with the game.")]


def log(
    players: Annotated[list[str], typer.Argument(help="Everyone who played.")],
    winner: Annotated[str, typer.Option(help=WINNER_HELP)],
    game: Annotated[str, typer.Option(help=GAME_HELP)] = "indignity",
    points: Annotated[str, typer.Option(help=POINTS_HELP)] = "",
    date: Annotated[str, typer.Option("--date", metavar="YYYY-MM-DD", help="If it was not today.")] = "",
    notes: Annotated[str, typer.Option(help="Anything worth remembering.")] = "",
    photo: PhotoOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Record a game that was played without the app."""
    from companion.journal import log_game, read_day, result, set_photo, who

    scores, played, picture = _scores(points), read_day(date) if date else None, _picture(photo)
    with open_log() as journal:
        game_id = log_game(journal, game_named(game), players, _winner(winner, players), scores, played, notes)
        if picture is not None:
            set_photo(journal, game_id, picture)
        summary = journal.summary(game_id)
    say(as_json, described(summary), f"Logged {summary.id}: {who(summary)}. {result(summary)}.")


def edit(
    game_id: IdArgument,
    players: Annotated[str | None, typer.Option(metavar="A,B", help="Everyone who played.")] = None,
    winner: Annotated[str | None, typer.Option(help=WINNER_HELP)] = None,
    date: Annotated[str | None, typer.Option("--date", metavar="YYYY-MM-DD", help="The day it was played.")] = None,
    points: Annotated[str | None, typer.Option(help=f"{POINTS_HELP} `none` takes them off.")] = None,
    game: Annotated[str | None, typer.Option(help=GAME_HELP)] = None,
    photo: PhotoOption = None,
    no_photo: Annotated[bool, typer.Option("--no-photo", help="Take its photo off.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Correct a game that was logged afterwards. What is not given stays as it was."""
    from companion.journal import carried_over, day, details, edit_game, editable, read_day, result, set_photo, who

    if not no_photo and all(given is None for given in (players, winner, date, points, game, photo)):
        raise CompanionError("Nothing was changed. Give --players, --winner, --date, --points, --game or --photo.")
    if photo and no_photo:
        raise CompanionError("--photo and --no-photo contradict each other. Give one of them.")
    picture = _picture(photo)
    with open_log() as journal:
        old = editable(find_game(journal, game_id))
        names = list(old.players) if players is None else _names(players)
        old_winner, old_scores = carried_over(old, names)
        if winner is None and old_winner is None and old.winner_seat is not None:
            raise CompanionError(f"{old.winner} won, but is no longer a player. Name them too, or give --winner.")
        edit_game(
            journal,
            old.id,
            old.game if game is None else game_named(game),
            names,
            old_winner if winner is None else _winner(winner, names),
            old_scores if points is None else _scores(points),
            old.local_start.date() if date is None else read_day(date),
        )
        if photo or no_photo:
            set_photo(journal, old.id, picture)
        new = journal.summary(old.id)
    say(as_json, described(new), f"{new.id} is now {who(new)}, {day(new.local_start)}. {result(new)}. {details(new)}")


def _names(typed: str) -> list[str]:
    """Names with commas between them. One that holds a comma goes in double quotation marks."""
    cells = next(csv.reader([" ".join(typed.split())], skipinitialspace=True), [])
    return [name.strip() for name in cells if name.strip()]


def _winner(typed: str, players: list[str]) -> str | None:
    """None for a draw, unless somebody is called exactly that."""
    return None if typed.strip().lower() == "draw" and typed not in players else typed


def _scores(typed: str) -> list[float]:
    try:
        return [] if typed.strip().lower() in ("", "none") else [float(number) for number in typed.split(",")]
    except ValueError:
        raise CompanionError(f"'{typed}' is not a list of points. Write them like 21,4.5.") from None


def _picture(path: Path | None) -> Any:
    if path is None:
        return None
    from companion.vision import read_picture

    return read_picture(path)


COMMANDS = (log, edit)
