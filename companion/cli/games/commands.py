"""`companion games`: the log."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.games import files, players
from companion.cli.games.log_access import (
    IdArgument,
    YesFlag,
    columns,
    confirm,
    described,
    find_game,
    game_named,
    open_log,
    say,
)
from companion.cli.output import JsonFlag, warn
from companion.errors import CompanionError

MAX_LIMIT = 10**9


def register(app: typer.Typer) -> None:
    commands = typer.Typer(help="Look back at games, and take them out or bring them in.", no_args_is_help=True)
    commands.command("list")(list_games)
    for command in (search, show, notes, log, delete, qr, *files.COMMANDS, *players.COMMANDS):
        commands.command(command.__name__.rstrip("_"))(command)
    app.add_typer(commands, name="games")


def list_games(
    search: Annotated[str, typer.Option(help="Only the games that hold all these words.")] = "",
    limit: Annotated[int | None, typer.Option(min=1, max=MAX_LIMIT, help="Only this many.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List the games, newest first."""
    from companion.journal import day, result, who
    from companion.rules.options import TITLES

    with open_log() as journal:
        games = journal.games(search, limit)
    rows = [(g.id, day(g.started), TITLES[g.game], who(g), result(g)) for g in games]
    for summary, line in zip(games, [""] * len(games) if as_json else columns(rows), strict=True):
        say(as_json, described(summary), line)
    if not games and not as_json:
        warn("No game matches." if search else "No games yet. Play one, or record one with `companion games log`.")


def search(
    words: Annotated[list[str], typer.Argument(help="Players, a game, a month, a date, or words of the notes.")],
    as_json: JsonFlag = False,
) -> None:
    """List the games that hold all these words."""
    list_games(" ".join(words), None, as_json)


def show(game_id: IdArgument, as_json: JsonFlag = False) -> None:
    """Tell a game's story, turn by turn."""
    from companion.journal import chapters, day, details, result, who
    from companion.rules.options import TITLES

    with open_log() as journal:
        summary = find_game(journal, game_id)
        told = [] if summary.by_hand else chapters(journal.replay(summary.id))
    lines = [
        f"{who(summary)}: {TITLES[summary.game]}, {day(summary.started)} ({summary.id})",
        f"{result(summary)}. {details(summary)}",
        *summary.notes.splitlines(),
    ]
    for chapter in told:
        lines += ["", chapter.heading, *(f"  {line}" for line in chapter.lines)]
    story = [{"turn": chapter.turn, "player": chapter.player, "lines": chapter.lines} for chapter in told]
    say(as_json, {**described(summary), "story": story}, *lines)


def notes(
    game_id: IdArgument,
    text: Annotated[str | None, typer.Argument(help="The new notes. Without it, the notes are printed.")] = None,
    add: Annotated[bool, typer.Option("--add", help="Add a line, and keep what is there.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Read or write a game's notes."""
    with open_log() as journal:
        summary = find_game(journal, game_id)
        if text is not None:
            journal.set_notes(summary.id, f"{summary.notes}\n{text}" if add else text)
            summary = journal.summary(summary.id)
    say(as_json, {"id": summary.id, "notes": summary.notes}, *summary.notes.splitlines())


def log(
    players: Annotated[list[str], typer.Argument(help="Everyone who played.")],
    winner: Annotated[str, typer.Option(help="One of the players, or `draw`.")],
    game: Annotated[str, typer.Option(help="indignity, skirmish, dizzy or dizzy-indignity.")] = "indignity",
    points: Annotated[str, typer.Option(help="Series points in the players' order, such as 21,4.5.")] = "",
    date: Annotated[str, typer.Option("--date", metavar="YYYY-MM-DD", help="If it was not today.")] = "",
    notes: Annotated[str, typer.Option(help="Anything worth remembering.")] = "",
    as_json: JsonFlag = False,
) -> None:
    """Record a game that was played without the app."""
    from companion.journal import log_game, read_day, result, who

    try:
        scores = [float(number) for number in points.split(",")] if points else []
    except ValueError:
        raise CompanionError(f"'{points}' is not a list of points. Write them like 21,4.5.") from None
    played = read_day(date) if date else None
    drawn = winner.lower() == "draw" and winner not in players
    with open_log() as journal:
        game_id = log_game(journal, game_named(game), players, None if drawn else winner, scores, played, notes)
        summary = journal.summary(game_id)
    say(as_json, described(summary), f"Logged {summary.id}: {who(summary)}. {result(summary)}.")


def delete(game_id: IdArgument, yes: YesFlag = False, as_json: JsonFlag = False) -> None:
    """Delete a game and its photos, after asking."""
    from companion.journal import day, who

    with open_log() as journal:
        summary = find_game(journal, game_id)
        confirm(f"Delete {who(summary)}, {day(summary.started)}, and its photos?", yes)
        journal.delete(summary.id)
    say(as_json, {"deleted": summary.id}, f"Deleted {summary.id}.")


def qr(
    game_id: IdArgument,
    out: Annotated[Path | None, typer.Option(help="Write the code to this PNG file.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a QR code that hands a finished game to BG Stats on a phone."""
    from companion.journal import link, qr_code, qr_png, save_export

    with open_log() as journal:
        summary = find_game(journal, game_id)
        address = link(journal, summary.id)
        if out:
            save_export(journal, out, qr_png(address))
    if not (out or as_json):
        qr_code(address).terminal(compact=sys.stdout.encoding.lower().startswith("utf"))
    say(as_json, {"id": summary.id, "url": address, "out": out and str(out)}, f"Wrote {out}" if out else address)
