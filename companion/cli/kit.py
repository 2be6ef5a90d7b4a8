"""`companion print`: the printed kit."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.output import JsonFlag, report, warn

PART_NAMES = "first, markers, rulers, cards, quickstart, folding, templates, cradle, missions, rules, board, tiles"


def register(app: typer.Typer) -> None:
    app.command("print")(print_kit)


def print_kit(
    out: Annotated[Path, typer.Option(metavar="FILE.pdf", help="Where to save it.")] = Path("indignity-kit.pdf"),
    paper: Annotated[str, typer.Option(metavar="a4|letter", help="The paper in your printer.")] = "a4",
    board: Annotated[str, typer.Option(metavar="3x4", help="Dizzy Dancing's board, up to 9x9.")] = "3x4",
    only: Annotated[str, typer.Option(metavar="PART,...", help=f"Some of: {PART_NAMES}.")] = "",
    as_json: JsonFlag = False,
) -> None:
    """Make the kit to print: markers, rulers, cards, folding steps, templates, rules, and Dizzy Dancing's pieces."""
    from companion.journal import Journal
    from companion.kit.pdf.printing import write_kit
    from companion.rules.options import checked
    from companion.userdata.content_files import load_content
    from companion.userdata.home import home

    columns, rows = map(int, checked("dizzy", "board", board).split("x"))
    parts = only.lower().replace(",", " ").split()
    content = load_content()
    for mistake in content.mistakes:
        warn(f"Left out of the kit: {mistake}")
    with _progress_bar() as progress, Journal(home()) as journal:
        pages = write_kit(out, paper, journal.players(), content, (columns, rows), parts, progress)
        if journal.trouble:
            warn(journal.trouble)
    text = f"Saved {out} ({pages} {'page' if pages == 1 else 'pages'}). Print it at 100 % (actual size), one-sided."
    report(as_json, {"file": str(out), "pages": pages}, text)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, if that is a terminal, and the function that moves it."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Drawing the kit", total=None)
        yield lambda done, pages: bar.update(task, completed=done, total=pages)
