"""The app's one log, which holds the traceback of every fault in the app itself."""

import logging
import threading
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path

from companion.userdata.files import make_private
from companion.userdata.home import home

LOGGERS = ("companion", "calibration", "hardware")
MAX_BYTES = 500_000  # Some hundreds of tracebacks.
OLD_LOGS = 2


def log_path() -> Path:
    return home() / "companion.log"


class _LogFile(RotatingFileHandler):
    """Makes no file or folder until there is something to log."""

    def _open(self) -> TextIOWrapper:
        Path(self.baseFilename).parent.mkdir(parents=True, exist_ok=True)
        stream = super()._open()
        make_private(Path(self.baseFilename))  # An error may quote a camera's address.
        return stream


def start_log() -> None:
    """Send warnings, and errors that end a thread, to the log in the data folder."""
    handler = _LogFile(log_path(), "a", MAX_BYTES, OLD_LOGS, "utf-8", delay=True, errors="replace")
    handler.setFormatter(logging.Formatter("%(asctime)s %(threadName)s %(name)s: %(message)s"))
    for name in LOGGERS:
        logger = logging.getLogger(name)
        for old in logger.handlers:
            old.close()
        logger.handlers = [handler]
    threading.excepthook = _log_thread_fault


def _log_thread_fault(fault: threading.ExceptHookArgs) -> None:
    logging.getLogger(__name__).error("A thread ended with a fault", exc_info=fault.exc_value)
