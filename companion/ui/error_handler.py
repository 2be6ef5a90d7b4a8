"""An error becomes one line on the screen, and play goes on."""

import logging

from kivy.base import ExceptionHandler, ExceptionManager

from calibration.errors import CalibrationError
from companion.errors import CompanionError
from companion.rules.errors import RulesError
from companion.ui.widgets.dialogs import toast
from companion.userdata.log import log_path
from hardware.errors import HardwareError

MENDABLE = (CompanionError, RulesError, CalibrationError, HardwareError)


def explain(error: BaseException) -> str:
    """A line for the players. A fault of the app's own also leaves its traceback in the log."""
    if isinstance(error, MENDABLE):
        return str(error)
    logging.getLogger(__name__).error("Fault on the screen", exc_info=error)
    return f"The app tripped over its own feet, but the game is safe. The details are in {log_path()}"


class CarryOn(ExceptionHandler):
    """Keeps Kivy's loop running."""

    def handle_exception(self, error: BaseException) -> object:
        if not isinstance(error, Exception):
            return ExceptionManager.RAISE
        toast(explain(error), bad=True)
        return ExceptionManager.PASS
