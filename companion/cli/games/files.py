"""The `companion games` commands that read and write files: export, import, backups."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.games.log_access import YesFlag, columns, confirm, find_game, open_log, say
from companion.cli.output import JsonFlag, warn, working
from companion.errors import CompanionError


def export(
    game_id: Annotated[str, typer.Argument(metavar="ID", help="A game's id, `last`, or `all`.")],
    form: Annotated[str, typer.Option("--format", help="json, game, csv, html or poster. Or the file's ending.")] = "",
    out: Annotated[Path | None, typer.Option(help="The file, a folder for it, or - for standard output.")] = None,
    search: Annotated[str, typer.Option(help="With `all`: only the games that hold all these words.")] = "",
    paper: Annotated[str, typer.Option(help="For a poster: a4 or letter.")] = "a4",
    as_json: JsonFlag = False,
) -> None:
    """Write a game, or the whole log, to a file."""
    from companion.exports.saving import exported
    from companion.journal import file_name, format_of, save_export

    if as_json and out == Path("-"):
        raise CompanionError("--json and --out - would share standard output. Give a file, or leave out --json.")
    chosen = format_of(form, out)
    with open_log() as journal, working("Exporting"):
        summary = None if game_id.lower() == "all" else find_game(journal, game_id)
        data = exported(journal, summary, chosen, search, paper)
        if out == Path("-"):
            sys.stdout.buffer.write(data)
            return
        if out is None or out.is_dir():
            out = (out or Path()) / file_name(summary, chosen)
        save_export(journal, out, data)
    say(as_json, {"id": summary and summary.id, "format": chosen, "out": str(out)}, f"Wrote {out}")


def import_(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="JSON exports, or games in notation.")],
    as_json: JsonFlag = False,
) -> None:
    """Add games from files. A game that is already in the log is not added again."""
    from companion.journal import CHANGES, import_file
    from companion.userdata.content_files import load_content

    with open_log() as journal:
        for path in files:
            with working(f"Importing {path.name}"):
                imported = import_file(journal, path, load_content)
            for line, why in imported.refused:
                warn(f"{path.name}, line {line}, was refused: {why}")
            for game_id, change in imported.games:
                say(as_json, {"id": game_id, "change": change}, f"{CHANGES[change]}: {game_id}")
            if not imported.games:
                warn(f"{path.name} holds no games.")


def schema(as_json: JsonFlag = False) -> None:
    """Print the JSON Schema of a json export."""
    from companion.journal import export_schema

    print(json.dumps(export_schema(), indent=None if as_json else 2))


def backup(as_json: JsonFlag = False) -> None:
    """Make a backup now. One is also made whenever a game ends."""
    with open_log() as journal, working("Backing up"):
        made = journal.writer.back_up()
    say(as_json, {"backup": str(made.path)}, f"Wrote {made.path}")


def backups(as_json: JsonFlag = False) -> None:
    """List the backups, newest first."""
    from companion.journal import list_backups
    from companion.userdata.home import home

    found = list(enumerate(list_backups(home()), 1))
    lines = columns([(number, f"{each.made.astimezone():%Y-%m-%d %H:%M}", each.path) for number, each in found])
    for (number, each), line in zip(found, lines, strict=True):
        made = each.made.isoformat(timespec="seconds")
        say(as_json, {"number": number, "made": made, "bytes": each.size_bytes, "backup": str(each.path)}, line)
    if not found and not as_json:
        warn("No backups yet. One is made whenever a game ends, or by `companion games backup`.")


def restore(
    which: Annotated[str, typer.Argument(metavar="BACKUP", help="A number from `backups`, or a file.")] = "1",
    yes: YesFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Put back a backup's games and names. Games played since are kept."""
    from companion.journal import CHANGES, list_backups, read_backup, restore_backup

    with open_log() as journal:
        numbered = {str(number): each.path for number, each in enumerate(list_backups(journal.folder), 1)}
        path = numbered.get(which, Path(which))
        salvage = read_backup(journal, path)
        confirm(f"Put back the games and names in {path.name}? Games played since are kept.", yes)
        with working("Restoring"):
            changes = restore_backup(journal, salvage)
    counts = {change: changes[change] for change in CHANGES}
    data = {"backup": str(path), **counts, "updated": changes["updated"] + changes["restored"]}
    say(as_json, data, *(f"{CHANGES[change]}: {n}" for change, n in counts.items()))


COMMANDS = (export, import_, schema, backup, backups, restore)
