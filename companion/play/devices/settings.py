"""The devices that the players chose, and their light settings, kept between launches."""

from pathlib import Path
from typing import Annotated

import msgspec

from companion.errors import CompanionError
from companion.userdata.files import write_atomically
from companion.userdata.home import home
from companion.userdata.versioned import read_unless_newer
from hardware.driver import DEFAULT_BAUD, MAX_BAUD, MIN_BAUD, Kind
from hardware.pixels import DEFAULT_BRIGHTNESS, DEFAULT_LEDS, MAX_LEDS, MIN_LEDS
from hardware.ports import Port

VERSION = 1


class Remembered(msgspec.Struct, frozen=True):
    """A device that the app may open without asking."""

    port: Port
    kind: Kind
    baud: Annotated[int, msgspec.Meta(ge=MIN_BAUD, le=MAX_BAUD)] = DEFAULT_BAUD


class DeviceSettings(msgspec.Struct, frozen=True):
    version: int = VERSION
    length: Annotated[int, msgspec.Meta(ge=MIN_LEDS, le=MAX_LEDS)] = DEFAULT_LEDS
    brightness: Annotated[float, msgspec.Meta(ge=0, le=1)] = DEFAULT_BRIGHTNESS
    devices: tuple[Remembered, ...] = ()


def devices_path() -> Path:
    return home() / "devices.json"


def load_device_settings() -> DeviceSettings:
    path = devices_path()
    try:
        return msgspec.json.decode(read_unless_newer(path, VERSION), type=DeviceSettings)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise CompanionError(f"{path} is damaged ({error}). Delete it, or connect your devices again.") from error


def save_device_settings(settings: DeviceSettings) -> None:
    read_unless_newer(devices_path(), VERSION)
    write_atomically(devices_path(), msgspec.json.format(msgspec.json.encode(settings)))
