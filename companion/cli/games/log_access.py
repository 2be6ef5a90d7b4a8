"""What the `companion games` commands share: opening the log, finding a game, asking first and printing."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.output import report, warn
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.journal import Journal, Summary
    from companion.rules import GameName

IdArgument = Annotated[str, typer.Argument(metavar="ID", help="A game's id, its first few characters, or `last`.")]
YesFlag = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


@contextmanager
def open_log() -> Iterator[Journal]:
    """The log. A command cannot wait for the disk as a game does, so what is left unsaved is an error."""
    from companion.journal import Journal
    from companion.userdata.home import home

    with Journal(home()) as journal:
        try:
            yield journal
        finally:
            if journal.notice:
                warn(journal.notice)
    if journal.failure:
        raise journal.failure


def find_game(journal: Journal, typed: str) -> Summary:
    """The game that a typed id means."""
    start = typed.strip().lower()
    if start == "last":
        found = journal.games(limit=1)
    else:
        found = [summary for summary in journal.games(start) if start and summary.id.startswith(start)]
    if len(found) > 1:
        raise CompanionError(f"{len(found)} games have an id that begins with {start}. Type more of it.")
    return found[0] if found else journal.summary(typed)


def game_named(typed: str) -> GameName:
    """One of the four games, by its name or its title."""
    from companion.rules.options import TITLES
    from companion.rules.spelling import keyword, listed

    for name, title in TITLES.items():
        if keyword(typed) in (keyword(name), keyword(title)):
            return name
    raise CompanionError(f"There is no game called {typed}. Choose {listed(list(TITLES), 'or')}.")


def confirm(question: str, yes: bool) -> None:
    """Go on only if the user agrees."""
    if yes:
        return
    print(f"{_harmless(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if answer.strip().lower() not in ("y", "yes"):
        raise CompanionError("Nothing was changed." if answer else "Nothing was changed. Answer y, or add --yes.")


def say(as_json: bool, data: Mapping[str, object], *lines: str) -> None:
    """Print one result."""
    report(as_json, data, "\n".join(map(_harmless, lines)))


def columns(rows: Sequence[Sequence[object]]) -> list[str]:
    """Rows as lines whose cells line up."""
    from rich.cells import cell_len

    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in cells
    ]


def described(summary: Summary) -> dict[str, object]:
    """A game for `--json`."""
    from companion.journal import family_rules

    return {
        "id": summary.id,
        "game": summary.game,
        "players": summary.players,
        "winner": summary.winner,
        "started": summary.started.isoformat(timespec="seconds"),
        "date": summary.local_start.date().isoformat(),
        "finished": summary.finished,
        "guessed": summary.guessed,
        "turns": summary.turn,
        "minutes": summary.minutes,
        "score": dict(zip(summary.players, summary.scores or [0] * len(summary.players), strict=True)),
        "family_rules": family_rules(summary.family, summary.players),
        "count": {
            name: {"held": held, "lost": lost}
            for name, (held, lost) in zip(summary.players, summary.counts, strict=False)
        },
        "notes": summary.notes,
        "source": summary.source,
        "split_from": summary.split_from,
    }


def _harmless(text: str) -> str:
    """An imported name must not drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
