"""`companion print`: the printed kit."""

from pathlib import Path
from typing import Annotated

import typer

from companion.cli.output import JsonFlag, report, warn, working


def register(app: typer.Typer) -> None:
    app.command("print")(print_kit)


def print_kit(
    out: Annotated[Path, typer.Option(metavar="FILE.pdf", help="Where to save it.")] = Path("indignity-kit.pdf"),
    paper: Annotated[str, typer.Option(metavar="a4|letter", help="The paper in your printer.")] = "a4",
    board: Annotated[str, typer.Option(metavar="3x4", help="Dizzy Dancing's board, up to 9x9.")] = "3x4",
    only: Annotated[
        str, typer.Option(metavar="PART,...", help="Some of: markers, rulers, cards, folding, rules, board, tiles.")
    ] = "",
    as_json: JsonFlag = False,
) -> None:
    """Make the kit to print: markers, finger rulers, folding steps, rules, and the Dizzy Dancing board and tiles."""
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
    with working("Drawing the kit"), Journal(home()) as journal:
        pages = write_kit(out, paper, journal.players(), content, (columns, rows), parts)
        if journal.trouble:
            warn(journal.trouble)
    text = f"Saved {out} ({pages} {'page' if pages == 1 else 'pages'}). Print it at 100 % (actual size), one-sided."
    report(as_json, {"file": str(out), "pages": pages}, text)
