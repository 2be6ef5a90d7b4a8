"""`companion doctor`: what is wrong with the camera, the light or the computer, and how to mend it."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from companion.cli.calibrate import SOURCE_HELP
from companion.cli.games.log_access import say
from companion.cli.output import JsonFlag, working
from companion.errors import CompanionError


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command("doctor")(doctor)


def doctor(
    spec: Annotated[
        str | None, typer.Argument(metavar="[SOURCE]", help=f"{SOURCE_HELP} Else the usual camera.")
    ] = None,
    source: Annotated[str | None, typer.Option(hidden=True)] = None,  # As the app itself takes it.
    table: Annotated[Path | None, typer.Option(metavar="TABLE", help="The file from `calibrate table`.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check the camera, light, markers, hand model, serial devices and data folder, and say what to mend."""
    with working("Checking"):
        from calibration.table import Table
        from companion.doctor.checks import examine

        findings = list(examine(source if spec is None else spec, Table.load(table) if table else None))
    for finding in findings:
        lines = [f"{finding.status:<8} {finding.check:<13} {finding.detail}"]
        say(as_json, asdict(finding), *lines, *([f"{'':<22} {finding.cure}"] if finding.cure else []))
    if problems := [finding for finding in findings if finding.status == "problem"]:
        raise CompanionError(f"Mend this first. {problems[0].detail} {problems[0].cure}")
