"""The devices that the players chose, and their light settings, kept between launches."""

from typing import Annotated

import msgspec

from companion.userdata.versioned import VersionedFile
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


DEVICES_FILE = VersionedFile("devices.json", DeviceSettings, VERSION, "Delete it, or connect your devices again.")
load_device_settings, save_device_settings = DEVICES_FILE.load, DEVICES_FILE.save
