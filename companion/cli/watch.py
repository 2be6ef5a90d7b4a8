"""`companion watch`: referee and log a game with no screen."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from companion.cli.armies import ArmiesOption, FoilOption, RosterOption, marked_in, parse_armies
from companion.cli.calibrate import SOURCE_HELP
from companion.cli.games.log_access import open_log
from companion.cli.output import JsonFlag, warn
from companion.errors import CompanionError


def register(app: typer.Typer) -> None:
    app.command()(watch)


def watch(
    context: typer.Context,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=SOURCE_HELP)],
    game: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="indignity (the default), skirmish, dizzy or dizzy-indignity."),
    ] = None,
    table: Annotated[Path | None, typer.Option(metavar="FILE", help="The file from `calibrate table`.")] = None,
    armies: ArmiesOption = [],  # noqa: B006  # Typer gives each call a list of its own.
    fingers: Annotated[
        list[str] | None,
        typer.Option(metavar="80,88", help="Each army's finger, in mm, cm or in. With halves: 80/42,88/46."),
    ] = None,
    roster: RosterOption = None,
    foil: FoilOption = None,
    learn: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A confirmed deployment: a line of `scan --json`.")
    ] = None,
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A rule option, as in shielding=off.")
    ] = None,
    record: Annotated[Path | None, typer.Option(metavar="FILE.mkv", help="Keep the footage, to replay it.")] = None,
    photos: Annotated[bool, typer.Option(help="Keep a photo of each turn in the log.")] = True,
    speak: Annotated[bool, typer.Option("--speak", help="Say the calls aloud.")] = False,
    look_again: Annotated[
        bool, typer.Option("--look-again", help="Read a bug report's pictures afresh, rather than as they were seen.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Referee and log a game, with no screen.

    It needs --armies, and --table and --fingers where the game has a use for them. A bug report (.zip) needs nothing.
    """
    if source.lower().endswith(".zip"):
        if game or table or armies or fingers or roster or foil or learn or option or record:
            raise CompanionError("A bug report holds its own game and table. Give it with no options for those.")
        _replay(Path(source), look_again, as_json, speak)
        return
    if look_again:
        raise CompanionError("--look-again is for a bug report. Leave it out, or give a .zip file.")

    from companion.cli.watched_game import chosen_rules, with_armies, with_dancers
    from companion.rules import ruleset

    setup = chosen_rules(game or "indignity", option or ())
    rules = ruleset(setup)
    needed = {"--table": table or rules.on_board, "--armies": armies, "--fingers": fingers or not rules.uses_fingers}
    if missing := [name for name, given in needed.items() if not given]:
        context.fail(f"Missing option '{missing[0]}'.")

    from calibration.table import Table
    from companion.cli.commentary import commentate
    from companion.play.camera.headless import HeadlessReferee
    from companion.userdata.content_files import load_content
    from companion.vision import open_source

    if rules.on_board:
        fitted, declared, marked = None, [], None
        setup = with_dancers(setup, armies, roster or (), load_content())
    else:
        assert table
        declared = parse_armies(armies, foil, roster)
        setup, fitted = with_armies(setup, declared, fingers or ()), Table.load(table)
        marked = marked_in(learn, declared, fitted, models=not rules.uses_fingers) if learn else None
        declared = marked.taught(declared) if marked else declared
    with open_source(source) as footage, open_log() as journal:
        referee = HeadlessReferee(fitted, setup, declared, journal, footage.name, marked)
        referee.photos = photos
        commentate(referee, footage, as_json, record, speak)


def _replay(path: Path, look_again: bool, as_json: bool, speak: bool) -> None:
    from companion.cli.commentary import commentate
    from companion.journal import Journal
    from companion.play.camera.bug_report import read_report
    from companion.play.camera.replay import Replay, ReportFootage

    report = read_report(path)
    with ReportFootage(report, path.name) as footage, TemporaryDirectory() as scratch, Journal(Path(scratch)) as log:
        replay = Replay(report, log, look_again)
        commentate(replay, footage, as_json, speak=speak, logged=False)
    if not replay.is_as_saved:
        warn(f"This replay does not end just as the game did in version {report.index.app_version}.")
