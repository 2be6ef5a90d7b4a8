"""Serial ports: listing them, knowing one again after replugging, and opening one."""

import errno
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec
import serial
from serial.tools import list_ports as system_ports

from hardware.errors import HardwareError

READ_WAIT_S = 0.02  # The link's heartbeat when nothing arrives.
WRITE_WAIT_S = 2.0  # The longest frame takes one second at 9600 baud.
BRIDGE_MAKERS = ("1a86", "10c4", "0403", "067b")  # The USB ids of WCH, Silicon Labs, FTDI and Prolific.


class Port(msgspec.Struct, frozen=True, omit_defaults=True):
    """A serial port, with what USB says about the device behind it."""

    path: str
    description: str = ""
    usb_id: str = ""
    serial_number: str = ""
    socket: str = ""

    @property
    def label(self) -> str:
        """The port's name for players."""
        return f"{self.description} ({self.path})" if self.description else self.path

    @property
    def has_own_serial_number(self) -> bool:
        """False too where a maker gives every chip the same one, such as 0001."""
        return len(self.serial_number.lstrip("0")) > 1

    @property
    def is_bridge(self) -> bool:
        """Whether it is a USB-to-serial chip, whose DTR and RTS are wires, often to the board's reset."""
        return self.usb_id.partition(":")[0] in BRIDGE_MAKERS

    def is_same_device(self, other: "Port") -> bool:
        """Whether both are one device, whatever the system called it each time.

        Cheap boards have no serial number and share one USB id with many a 3D printer,
        so they are known only in the socket where they were chosen.
        """
        if (self.usb_id, self.serial_number) != (other.usb_id, other.serial_number):
            return False
        if self.has_own_serial_number:
            return True
        return self.socket == other.socket if self.socket else self.path == other.path


def list_ports() -> list[Port]:
    """The ports there are now, USB devices first. None is opened."""
    ports = [
        Port(
            path=found.device,
            description=found.product or ("" if found.description in ("n/a", found.name) else found.description),
            usb_id="" if found.vid is None else f"{found.vid:04x}:{found.pid:04x}",
            serial_number=found.serial_number or "",
            socket=found.location or "",
        )
        for found in system_ports.comports()
    ]
    return sorted(ports, key=lambda port: (not port.usb_id, port.path))


def port_named(path: str) -> Port:
    """The port that a user typed, with its USB identity if it has one."""
    real = os.path.normcase(os.path.realpath(path))
    same = (port for port in list_ports() if os.path.normcase(os.path.realpath(port.path)) == real)
    return next(same, Port(path))


def find_again(chosen: Port, present: Sequence[Port]) -> Port | None:
    """Where a chosen device is now. Another USB device that has taken over its name is never it."""
    same = [port for port in present if chosen.is_same_device(port)]
    if same:
        return max(same, key=lambda port: (port.socket == chosen.socket, port.path == chosen.path))
    # Virtual ports are not listed, and are known by name alone.
    return None if chosen.usb_id or any(port.path == chosen.path for port in present) else chosen


class MissingPortError(HardwareError):
    """Nothing is plugged in under that name."""


def open_port(path: str, baud: int, control_lines: bool = True) -> serial.Serial:
    """Open a port for this program alone, or raise the cure. `control_lines` is the state of DTR and RTS."""
    try:
        wire = serial.Serial(None, baud, timeout=READ_WAIT_S, write_timeout=WRITE_WAIT_S, exclusive=True)
        wire.port, wire.dtr, wire.rts = path, control_lines, control_lines
        wire.open()
        return wire
    except (OSError, ValueError) as error:
        raise _explained(path, baud, error) from error


def _explained(path: str, baud: int, error: OSError | ValueError) -> HardwareError:
    if isinstance(error, ValueError):
        return HardwareError(f"{path} cannot be opened at {baud} baud. Check the name, and try 115200 or 9600.")
    # On Windows pyserial gives only text, and a port in use is "access denied".
    if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return HardwareError(
            f"{path} is in use by another program. Close the Arduino IDE's serial monitor, or any other companion."
        )
    if error.errno in (errno.EACCES, errno.EPERM):
        return HardwareError(f"You have no permission to use {path}. {_permission_cure(path)}")
    if error.errno in (errno.ENOENT, errno.ENODEV, errno.ENXIO) or "FileNotFoundError" in str(error):
        return MissingPortError(f"There is no port {path}. Plug the device in, and see `companion hardware list`.")
    return HardwareError(f"{path} does not work as a serial port. Choose one from `companion hardware list`.")


def _permission_cure(path: str) -> str:
    if sys.platform != "linux":
        return "Allow the accessory in the system's privacy settings, then plug it in again."
    try:
        group = Path(path).group()
    except (OSError, KeyError):
        group = "dialout"
    # Arch calls the group uucp. No other group is worth joining for a serial port.
    return f"Run `sudo usermod -aG {'uucp' if group == 'uucp' else 'dialout'} $USER`, then log out and in again."
