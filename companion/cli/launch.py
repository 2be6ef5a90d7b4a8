"""`companion` and `companion demo`: the two ways into the window."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from companion import __version__
from companion.cli.calibrate import SOURCE_HELP
from companion.cli.output import JsonFlag
from companion.errors import CompanionError

Fullscreen = Annotated[bool, typer.Option("--fullscreen", help="Fill the screen.")]


def register(app: typer.Typer) -> None:
    app.callback(invoke_without_command=True)(open_the_app)
    app.command()(demo)


def open_the_app(
    context: typer.Context,
    source: Annotated[str | None, typer.Option("--source", metavar="SOURCE", help=SOURCE_HELP)] = None,
    no_camera: Annotated[bool, typer.Option("--no-camera", help="Play by touch alone.")] = False,
    fullscreen: Fullscreen = False,
    tablet: Annotated[
        bool, typer.Option("--tablet", help="Show the app in a tablet's browser. On Linux it needs no display.")
    ] = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """A webcam referee for tabletop games played with origami. With no command, it opens the tablet app."""
    if version:
        print(f"Indignity Companion {__version__}")
        raise typer.Exit
    if command := context.invoked_subcommand:
        given = {"--source": source, "--no-camera": no_camera, "--fullscreen": fullscreen, "--tablet": tablet}
        if stray := next((name for name, value in given.items() if value), None):
            context.fail(f"{stray} before “{command}” would do nothing. Put a command's options after its name.")
        return
    if source and no_camera:
        raise CompanionError("--source and --no-camera contradict each other. Give only one.")
    from companion.ui.app import run

    run(source, no_camera, fullscreen, tablet=tablet)


def demo(
    terminal: Annotated[
        bool, typer.Option("--terminal", help="Tell the game here, even if there is a display.")
    ] = False,
    fullscreen: Fullscreen = False,
    as_json: JsonFlag = False,
) -> None:
    """Referee a bundled recording: in the app, or in the terminal where there is no display."""
    from companion.ui.environment import has_display

    if has_display() and not (terminal or as_json):
        from companion.ui.app import run

        run(fullscreen=fullscreen, demo=True)
        return
    from companion.cli.commentary import commentate
    from companion.journal import Journal
    from companion.play.demo import demo as recording
    from companion.vision import open_source

    with TemporaryDirectory() as scratch, Journal(Path(scratch)) as journal, open_source(recording.FOOTAGE) as footage:
        referee = recording.referee(journal)
        referee.photos = False
        commentate(referee, footage, as_json, logged=False)
