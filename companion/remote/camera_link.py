"""The computer's end of the camera page: it takes JPEGs one at a time, and answers each with guidance."""

import io
import sys
import threading
import time
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

import msgspec
from aiohttp import web
from PIL.JpegImagePlugin import JpegImageFile

from companion.remote.routes import Call, Route, json_response

MOST_BYTES = 6 << 20  # Several times a noisy 4K picture.
MOST_PIXELS = 4096 * 3072
SIDES_PX = range(32, 4097)
PICTURES_PER_S = 20  # The page sends ten.
GONE_S = 3.0  # The page sends a picture a second even while nothing moves.
END_OF_JPEG = b"\xff\xd9"

Motion = Literal["still", "moving", "shaken"]  # Nothing has moved for a while; something has; the phone itself has.


class _Sender(msgspec.Struct):
    page: Annotated[str, msgspec.Meta(min_length=1, max_length=64)]  # Made afresh each time that the page opens.
    motion: Motion = "moving"
    new: bool = False  # This phone has never sent a picture with this code.
    battery: Annotated[int, msgspec.Meta(ge=0, le=100)] | None = None  # Per cent, given only while it is low.


@dataclass(frozen=True, eq=False)
class Shot:
    """A JPEG of a safe size, not yet decoded."""

    jpeg: bytes
    motion: Motion
    arrived_s: float  # By time.monotonic.


class Guidance(msgspec.Struct, frozen=True):
    """What the phone shows to the person who is aiming it."""

    advice: str = ""
    ready: bool = False
    markers: tuple[list[list[float]], ...] = ()  # Each one's corners, as shares of the picture's width and height.
    playing: bool = False  # The game is on, so the page dims and holds its white balance.
    suggest_wide: bool = False  # The table does not fit in the picture.


STANDING_BY = Guidance("I have found the computer. Start a game on its screen.")


class CameraLink:
    """Keeps only the newest picture. Any thread may use it."""

    def __init__(self) -> None:
        self.guidance = STANDING_BY
        self.inviting = False  # A pairing code is on show, so a new phone takes over from an old one.
        self.newcomers = 0  # How many phones have joined for the first time.
        self.shot: Shot | None = None
        self.on_low_battery: Callable[[str], object] = lambda line: print(line, file=sys.stderr, flush=True)
        self.routes: Mapping[tuple[str, str], Route] = {
            ("POST", "/camera/picture"): Route(self._receive, ("camera",), PICTURES_PER_S, MOST_BYTES)
        }
        self._page = ""
        self._battery_low = False
        self._arrival = threading.Condition()

    @property
    def connected(self) -> bool:
        shot = self.shot
        return shot is not None and time.monotonic() - shot.arrived_s < GONE_S

    def wait(self, after: Shot | None, patience_s: float) -> Shot | None:
        """The newest picture, once there is one newer than `after` or the time is up."""
        with self._arrival:
            self._arrival.wait_for(lambda: self.shot is not after, patience_s)
            return self.shot

    def close(self) -> None:
        self.shot = None

    async def _receive(self, call: Call) -> web.Response:
        sender = call.query(_Sender)
        if sender.page != self._page and self.connected and not (sender.new and self.inviting):
            raise web.HTTPConflict(text="Another phone is the camera.")
        _check(call.body)
        self.newcomers += sender.new
        with self._arrival:
            self._page, self.shot = sender.page, Shot(call.body, sender.motion, time.monotonic())
            self._arrival.notify_all()
        if sender.battery is not None and not self._battery_low:
            self.on_low_battery(f"The phone's battery is down to {sender.battery} %. Plug it in, without moving it.")
        self._battery_low = sender.battery is not None
        return json_response(self.guidance)


def _check(jpeg: bytes) -> None:
    """Refuse all but a whole baseline JPEG of a bounded size. Only its header is read."""
    try:
        with warnings.catch_warnings(action="ignore"), JpegImageFile(io.BytesIO(jpeg)) as header:
            (width, height), progressive = header.size, "progressive" in header.info
    except (OSError, SyntaxError, ValueError):
        raise web.HTTPBadRequest(text="That is not a JPEG.") from None
    if width not in SIDES_PX or height not in SIDES_PX or width * height > MOST_PIXELS:
        raise web.HTTPBadRequest(text=f"A picture of {width} by {height} pixels is too large or too small.")
    if progressive or not jpeg.endswith(END_OF_JPEG):  # A progressive one may hold thousands of passes to decode.
        raise web.HTTPBadRequest(text="The JPEG is cut short, or progressive.")
