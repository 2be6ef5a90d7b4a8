"""The `companion` command: gathers the subcommands, and turns errors into one line each."""

import io
import re
import sys

import typer

from calibration.errors import CalibrationError
from companion.cli import calibrate, devices, dice, doctor, hint, kit, launch, referee, scan, unpair, watch
from companion.cli.games import commands as games
from companion.cli.output import warn
from companion.cli.repeats import NoRepeats
from companion.errors import CompanionError
from companion.rules.errors import RulesError
from companion.userdata.log import start_log
from hardware.errors import HardwareError

MISTYPED = 2  # The usual status for a command line that cannot be understood.
INTERRUPTED = 130  # The shell's status for Ctrl-C.

app = typer.Typer(cls=NoRepeats, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for module in (launch, kit, calibrate, scan, dice, watch, referee, hint, games, devices, doctor, unpair):
    module.register(app)


def main() -> None:
    """Run the command line."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A name may hold letters that this terminal lacks.
    start_log()
    try:
        sys.exit(app(prog_name="companion", standalone_mode=False))
    except (CalibrationError, CompanionError, HardwareError, RulesError) as error:
        warn(f"companion: {error}")
        sys.exit(1)
    except typer.TyperException as error:
        message, command = error.format_message(), getattr(getattr(error, "ctx", None), "command_path", "companion")
        if message.startswith("Usage:"):  # A group of commands was named with none of them, so this is its help.
            print(message, file=sys.stderr)
        else:
            message = re.sub(r":(?!//)\S*@", ":…@", message)  # It may quote an address with a password.
            warn(f"companion: {message} See `{command} --help`.")
        sys.exit(MISTYPED)
    except (KeyboardInterrupt, typer.Abort):
        sys.exit(INTERRUPTED)
