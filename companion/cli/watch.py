"""`companion watch`: referee and log a game with no screen."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from calibration import parse
from companion.cli.armies import ArmiesOption, FoilOption, LearnOption, RosterOption, marked_in, parse_armies
from companion.cli.calibrate import SOURCE_HELP
from companion.cli.games.log_access import open_log
from companion.cli.output import JsonFlag
from companion.errors import CompanionError
from companion.vision import Army

if TYPE_CHECKING:
    from companion.rules import Setup


def register(app: typer.Typer) -> None:
    app.command()(watch)


def watch(
    context: typer.Context,
    source: Annotated[str, typer.Argument(metavar="SOURCE", help=SOURCE_HELP)],
    table: Annotated[Path | None, typer.Option(metavar="TABLE", help="The file from `calibrate table`.")] = None,
    armies: ArmiesOption = "",
    fingers: Annotated[
        str, typer.Option(metavar="80,88", help="Each army's finger, in mm, cm or in. With halves: 80/42,88/46.")
    ] = "",
    roster: RosterOption = None,
    foil: FoilOption = None,
    learn: LearnOption = None,
    option: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="A rule option, as in shielding=off.")
    ] = None,
    record: Annotated[Path | None, typer.Option(metavar="FILE.mkv", help="Keep the footage, to replay it.")] = None,
    photos: Annotated[bool, typer.Option(help="Keep a photo of each turn in the log.")] = True,
    speak: Annotated[bool, typer.Option("--speak", help="Say the calls aloud.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Referee and log a game of Indignity, with no screen.

    It needs --table, --armies and --fingers, unless SOURCE is a bug report (.zip), which holds them.
    """
    if source.lower().endswith(".zip"):
        _replay(Path(source), as_json, speak)
        return
    if not (table and armies and fingers):
        missing = "--table" if not table else "--armies" if not armies else "--fingers"
        context.fail(f"Missing option '{missing}'.")
    declared = parse_armies(armies, foil, roster)
    setup = _setup(declared, fingers, option or [])

    from calibration.table import Table
    from companion.cli.commentary import commentate
    from companion.play.camera.headless import HeadlessReferee
    from companion.vision import open_source

    fitted = Table.load(table)
    marked = marked_in(learn, declared, fitted) if learn else None
    declared = marked.taught(declared) if marked else declared
    with open_source(source) as footage, open_log() as journal:
        referee = HeadlessReferee(fitted, setup, declared, journal, footage.name, marked)
        referee.photos = photos
        commentate(referee, footage, as_json, record, speak)


def _replay(report: Path, as_json: bool, speak: bool) -> None:
    from companion.cli.commentary import commentate
    from companion.journal import Journal
    from companion.play.camera.bug_report import Replay, ReportFootage

    with ReportFootage(report) as footage, TemporaryDirectory() as scratch, Journal(Path(scratch)) as journal:
        commentate(Replay(footage, journal), footage, as_json, speak=speak, logged=False)


def _setup(armies: list[Army], fingers: str, chosen: list[str]) -> Setup:
    from companion.rules import Player, Setup, options
    from companion.rules.spelling import keyword

    lengths, seats = parse.finger_list_mm(fingers, len(armies)), options.PLAYERS["indignity"]
    if len(armies) not in seats:
        raise CompanionError(f"Indignity is for {seats[0]} to {seats[-1]} armies. List them, as in --armies red,blue.")
    if len(lengths) != len(armies):
        raise CompanionError(f"--fingers needs one length for each of the {len(armies)} armies, as in --fingers 80,88.")
    if any("figure" in army.roster for army in armies):
        raise CompanionError("An Indignity roster needs each figure's kind, as in --roster red=frog,frog,crane.")
    players = tuple(
        Player(army.name, *length, army.colour, army.foil_frogs) for army, length in zip(armies, lengths, strict=True)
    )
    pairs = [(keyword(name), value) for name, _, value in (each.partition("=") for each in chosen)]
    values = {name: options.checked("indignity", name, value) for name, value in pairs}
    setup = Setup("indignity", players, (), values)
    if options.uses_dice(setup) or not options.uses_positions(setup):
        raise CompanionError("A game with dice, or without positions, needs taps. Play it in the app: companion")
    return setup
