"""What the commands print: JSON lines for scripts, plain lines for people."""

import json
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object a line, and nothing else.")]


def report(as_json: bool, data: Mapping[str, object], text: str) -> None:
    """Print one result on standard output."""
    print(json.dumps(data) if as_json else text, flush=True)


def warn(text: str) -> None:
    """Print one line on standard error."""
    print(" ".join(_without_logins(text).split()), file=sys.stderr, flush=True)


def _without_logins(text: str) -> str:
    """An address that was typed where a file belongs is quoted by errors, as typed or as a path."""
    for word in sys.argv[1:]:
        typed = word.partition("=")[2] if word.startswith("--") else word
        if "@" in typed or "?" in typed:
            from companion.vision import source_name

            if (name := source_name(typed)) != typed:
                text = text.replace(typed, name).replace(str(Path(typed)), name)
    return text


@contextmanager
def working(text: str) -> Iterator[None]:
    """Show a spinner during long work, if someone is watching the terminal."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(text)):
        yield
