"""One device's connection, kept up on a thread of its own."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import serial

from hardware import ports
from hardware.adalight import Adalight
from hardware.board import Board
from hardware.driver import DEFAULT_BAUD, STARTING, Driver, Health, Input, Kind, Painter, Status
from hardware.errors import HardwareError
from hardware.plain_die import PlainDie

RETRY_EVERY_S = 1.0
MAX_READ = 4096
DRAIN_S = 0.3  # Time for the last frame to leave before the port closes.
CLOSE_WAIT_S = ports.WRITE_WAIT_S + 1

_STUCK = Status(Health.TROUBLE, "It is not taking any data. Check that it is the right kind, and plug it in again.")
_log = logging.getLogger(__name__)


class Link:
    """Opens the chosen port, and opens it again whenever it goes away, until closed.

    `paint` and `on_input` are called on the link's thread. A press is acknowledged only after `on_input` has returned.
    """

    def __init__(
        self,
        port: ports.Port,
        kind: Kind,
        paint: Painter,
        on_input: Callable[[Input], None],
        baud: int = DEFAULT_BAUD,
        after: "Link | None" = None,
    ) -> None:
        """Start connecting. `after` is a link that was told to stop and may still hold the same port."""
        self.port = port
        self.kind = kind
        self.status = STARTING
        self._paint = paint
        self._on_input = on_input
        self._baud = baud
        self._driver: Driver = (
            Board() if kind is Kind.BOARD else Adalight(baud) if kind is Kind.ADALIGHT else PlainDie(baud)
        )
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, args=[after], name=f"link {port.path}", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Begin closing, without waiting."""
        self._stopping.set()

    def close(self) -> None:
        """Close, and wait a moment for the port to be free."""
        self.stop()
        self._thread.join(CLOSE_WAIT_S)

    def _run(self, after: "Link | None") -> None:
        if after:
            after.close()
        while not self._stopping.is_set():
            try:
                self._connect()
            except ports.MissingPortError:
                self.status = self._unplugged()
            except HardwareError as error:
                self.status = Status(Health.TROUBLE, str(error))
            except serial.SerialTimeoutException:
                self.status = _STUCK
            except OSError:
                self.status = self._unplugged()
            except Exception as error:  # Serial drivers raise all sorts, and none may end the link.
                _log.debug("The link to %s failed", self.port.path, exc_info=True)
                self.status = Status(Health.TROUBLE, f"It failed ({error}). Unplug it, and plug it in again.")
            self._stopping.wait(RETRY_EVERY_S)

    def _unplugged(self) -> Status:
        where = "the same socket" if self.port.socket and not self.port.has_own_serial_number else "this computer"
        return Status(Health.UNPLUGGED, f"Unplugged. Plug it into {where}, and it will carry on.")

    def _connect(self) -> None:
        found = ports.find_again(self.port, ports.list_ports())
        if found is None:
            raise ports.MissingPortError
        self.port = found
        # RTS holds some ESP boards in reset. A board with USB of its own waits for DTR, so it keeps both.
        wire = ports.open_port(found.path, self._baud, not (self.kind is Kind.ADALIGHT and found.is_bridge))
        try:
            self._converse(wire)
        finally:
            with suppress(Exception):  # On a port that has gone this fails, and not always with an OSError.
                if wire.out_waiting:
                    wire.reset_output_buffer()  # Or closing waits for a device that may never read.
            wire.close()

    def _converse(self, wire: serial.Serial) -> None:
        self._driver.opened(time.monotonic())
        while not self._stopping.is_set():
            # Asking for no more than has arrived means that an unplugging never takes bytes already read with it.
            data = wire.read(min(max(wire.in_waiting, 1), MAX_READ))
            for arrived in self._driver.receive(data, time.monotonic()):
                self._on_input(arrived)
            if reply := self._driver.transmit(self._paint, time.monotonic()):
                wire.write(reply)
            self.status = self._driver.status
        if farewell := self._driver.farewell():
            wire.write(farewell)
            deadline_s = time.monotonic() + DRAIN_S
            while wire.out_waiting and time.monotonic() < deadline_s:
                time.sleep(ports.READ_WAIT_S)
