"""`companion games`: the log."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.games import files, manual_entry, players
from companion.cli.games.log_access import (
    IdArgument,
    YesFlag,
    columns,
    confirm,
    described,
    find_game,
    open_log,
    say,
)
from companion.cli.output import JsonFlag, warn

MAX_LIMIT = 10**9


def register(app: typer.Typer) -> None:
    commands = typer.Typer(help="Look back at games, and take them out or bring them in.", no_args_is_help=True)
    commands.command("list")(list_games)
    for command in (search, show, notes, *manual_entry.COMMANDS, delete, qr, *files.COMMANDS, *players.COMMANDS):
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
    rows = [(g.id, day(g.local_start), TITLES[g.game], who(g), result(g)) for g in games]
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
    from companion.journal import chapters, day, details, replay_with_todays_names, result, who
    from companion.rules.options import TITLES

    with open_log() as journal:
        summary = find_game(journal, game_id)
        told = [] if summary.by_hand else chapters(replay_with_todays_names(journal, summary.id))
    lines = [
        f"{who(summary)}: {TITLES[summary.game]}, {day(summary.local_start)} ({summary.id})",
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


def delete(game_id: IdArgument, yes: YesFlag = False, as_json: JsonFlag = False) -> None:
    """Delete a game and its photos, after asking."""
    from companion.journal import day, who

    with open_log() as journal:
        summary = find_game(journal, game_id)
        confirm(f"Delete {who(summary)}, {day(summary.local_start)}, and its photos?", yes)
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
