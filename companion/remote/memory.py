"""What the last evening left: where the devices found the computer, and which browser played."""

import logging
import threading

import msgspec

from companion.errors import CompanionError
from companion.userdata.versioned import VersionedFile

VERSION = 1


class Remembered(msgspec.Struct, frozen=True):
    version: int = VERSION
    host: str = ""  # The address and port that a paired device last reached.
    player: str = ""  # The device that last had the seat.
    sharing: bool = False  # The players chose a tablet in the app, and have not stopped sharing since.


FILE = VersionedFile("remote/remembered.json", Remembered, VERSION, "Pair again to write it afresh.")
_lock = threading.Lock()


def remembered() -> Remembered:
    """A file that cannot be read remembers nothing, which costs the players one tap."""
    try:
        return FILE.load()
    except CompanionError:
        return Remembered()


def remember(**changes: str | bool) -> None:
    """Any thread may call this. A full disk is logged, and does not stop the game."""
    with _lock:
        before = remembered()
        if (after := msgspec.structs.replace(before, **changes)) != before:
            try:
                FILE.save(after)
            except CompanionError as error:
                logging.getLogger(__name__).warning("%s", error)
