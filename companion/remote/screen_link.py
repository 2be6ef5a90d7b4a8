"""The computer's end of the screen page. One browser has the seat, and works the app; any others watch.

A page hears by server-sent events that there is a newer picture, and then fetches what it lacks. So a slow page is
sent fewer pictures, nothing piles up for it, and a reloaded page is just one that lacks everything.
"""

import asyncio
import itertools
import mimetypes
import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import msgspec
import numpy as np
from aiohttp import web

from companion.remote.guard import HEADERS
from companion.remote.inputs import Batch, InputQueue, Name, Seated
from companion.remote.memory import remember, remembered
from companion.remote.patches import ScreenImage
from companion.remote.routes import Call, Route, json_response

MOST_WATCHERS = 8
MOST_NOTICES = 16  # Sounds and sentences that a page has yet to be sent. Older ones are stale.
MOST_DOWNLOADS = 3
MOST_INPUT_BYTES = 64 << 10
BEAT_S = 1.0  # A dead link raises no error in a browser, so a live one is never silent for longer.
SILENCE_S = 3.5  # This long after a beat, the page says that it is cut off, and a touch made since is too late.
SENDING_S = 30.0  # A page that takes longer over one message is dropped. It reconnects when it can.


class TextBox(msgspec.Struct, frozen=True):
    """A line to type on. The page lays an input over it, since only a tap on one brings up an iPad's keyboard."""

    id: int
    hint: str
    text: str
    longest: int
    focused: bool
    font_px: float
    place: tuple[float, float, float, float]  # Left, top, width and height, in the picture's pixels.


class _Query(msgspec.Struct):
    client: Name  # DEVICE.TAB, both random. Only its own browser knows it.
    new: bool = False  # This device has never joined with this code.
    since: int = 0
    sharp: int = 0
    name: str = ""


@dataclass(frozen=True)
class _Showing:
    picture: ScreenImage | None = None
    only_for: str | None = None  # The one client that may see a secret picture.
    boxes: Sequence[TextBox] = ()
    stamp: str = ""

    def is_for(self, client: str) -> bool:
        return self.only_for in (None, client)


@dataclass(eq=False)
class _Viewer:
    may_sit: bool
    loop: asyncio.AbstractEventLoop
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    notices: deque[dict[str, str]] = field(default_factory=lambda: deque(maxlen=MOST_NOTICES))

    def wake(self) -> None:
        with suppress(RuntimeError):  # The server has stopped.
            self.loop.call_soon_threadsafe(self.changed.set)


class ScreenLink:
    """The public methods are for the app's threads, and never wait for a browser."""

    def __init__(self) -> None:
        self.inputs = InputQueue()
        self.seated: str | None = None  # It keeps the seat while it sleeps or reloads, unless another asks for it.
        self.newcomers = 0  # How many devices have joined for the first time.
        self.sounds: Mapping[str, bytes] = {}  # WAV files, by name.
        self._player = remembered().player  # The device that is given a free seat, until the computer takes it.
        self._inviting = False
        self._showing = _Showing()
        self._viewers: dict[str, _Viewer] = {}
        self._downloads: dict[str, tuple[str, bytes]] = {}
        self._numbers = itertools.count(1)
        self._lock = threading.Lock()
        self._encoding = asyncio.Semaphore(2)
        self.routes: Mapping[tuple[str, str], Route] = {
            ("GET", "/screen/hello"): Route(self._hello, ("screen", "watch"), 10),
            ("GET", "/screen/events"): Route(self._stream, ("screen", "watch"), 10),
            ("GET", "/screen/picture"): Route(self._send_picture, ("screen", "watch"), 200),
            ("POST", "/screen/input"): Route(self._receive, ("screen",), 120, MOST_INPUT_BYTES),
            ("POST", "/screen/seat"): Route(self._give_seat, ("screen",), 2),
            ("GET", "/screen/sound"): Route(self._send_sound, ("screen",), 10),
            ("GET", "/screen/download"): Route(self._send_download, ("screen",), 2),
            ("DELETE", "/screen/download"): Route(self._drop_download, ("screen",), 2),
        }

    @property
    def browsers(self) -> int:
        """How many are connected."""
        return len(self._viewers)

    @property
    def seat_is_connected(self) -> bool:
        return self.seated in self._viewers

    @property
    def waiting_player(self) -> str | None:
        """The browser that played last, if it is back and has not been given the seat."""
        back = (client for client, viewer in list(self._viewers.items()) if viewer.may_sit and self._played(client))
        return None if self.seat_is_connected else next(back, None)

    def invite(self, inviting: bool) -> None:
        """While a pairing code is on show, a free seat is kept for whoever scans it."""
        self._inviting = inviting
        if not inviting and (client := self.waiting_player):
            self.seat(client)

    def show(self, rgba: bytes, size_px: tuple[int, int], only_for: str | None = None, shrink: int = 1) -> int:
        """Offer a picture, with its bottom row first as OpenGL gives it, and give its version.

        `only_for` makes it one client's secret. With `shrink`, it is a draft whose sides are that many times shorter,
        rounded up. A sharp one must follow.
        """
        pixels = np.frombuffer(rgba, np.uint32).reshape(-(-size_px[1] // shrink), -1)[::-1]
        before = self._showing
        picture = before.picture or ScreenImage.blank(size_px, 0)
        if (picture.size_px, before.only_for) != (size_px, only_for):  # Even which tiles changed would tell a secret.
            picture = ScreenImage.blank(size_px, picture.version)
        picture = picture.then(pixels, shrink)
        if picture is not before.picture:
            self._showing = replace(before, picture=picture, only_for=only_for)
            self._wake()
        return picture.version

    def show_boxes(self, boxes: Sequence[TextBox], stamp: str) -> None:
        """Say where text can be typed. `stamp` is that of the last `Typed` that was applied."""
        if (boxes, stamp) != (self._showing.boxes, self._showing.stamp):
            self._showing = replace(self._showing, boxes=boxes, stamp=stamp)
            self._wake()

    def notify(self, **notice: str) -> None:
        """Have the seated browser play a `sound` by name, `say` a sentence, or `hush`."""
        if viewer := self._viewers.get(self.seated or ""):
            viewer.notices.append(notice)
            viewer.wake()

    def download(self, name: str, contents: bytes) -> None:
        """Give the seated browser a file. It is kept until the browser says that it has it."""
        with self._lock:
            waiting = [*self._downloads.items(), (str(next(self._numbers)), (name, contents))]
            self._downloads = dict(waiting[-MOST_DOWNLOADS:])
        self._wake()

    def seat(self, client: str | None) -> None:
        """Give the seat to a browser, or with None, back to the computer."""
        with self._lock:
            self.seated, self._player = client, _device(client or "")
            self.inputs.restart(Seated(client) if client else None)
        self._wake()
        if client:
            remember(player=_device(client))

    def close(self) -> None:
        viewers, self._viewers = self._viewers, {}
        for viewer in list(viewers.values()):
            viewer.wake()

    def _wake(self) -> None:
        for viewer in list(self._viewers.values()):
            viewer.wake()

    def _played(self, client: str) -> bool:
        return bool(self._player) and _device(client) == self._player

    def _takes_seat(self, query: _Query, call: Call) -> bool:
        is_due = query.new or (self._played(query.client) and not self._inviting)
        return is_due and call.role == "screen" and not self.seat_is_connected

    def _state(self, client: str, viewer: _Viewer) -> dict[str, object]:
        showing, is_seated = self._showing, client == self.seated
        visible = showing.is_for(client)
        return {
            "seated": is_seated,
            "maySit": viewer.may_sit,
            "taken": self.seat_is_connected,
            "veiled": not visible,
            "version": showing.picture.version if showing.picture and visible else 0,
            "boxes": showing.boxes if is_seated and visible else (),
            "stamp": showing.stamp if is_seated else "",
            "downloads": {number: name for number, (name, _) in self._downloads.items() if is_seated},
        }

    def _admit(self, call: Call) -> _Query:
        query = call.query(_Query)
        if query.client == self.seated:
            if call.role != "screen":
                raise web.HTTPForbidden(text="This code is only for watching.")
        elif not self._takes_seat(query, call):
            others = self._viewers.keys() - {query.client, self.seated}
            if len(others) >= MOST_WATCHERS:
                raise web.HTTPServiceUnavailable(text="Too many are watching already.")
        return query

    async def _hello(self, call: Call) -> web.Response:
        """An EventSource cannot tell why it was refused, so the page asks here."""
        self._admit(call)
        return json_response({})

    async def _stream(self, call: Call) -> web.StreamResponse:
        query = self._admit(call)
        client, viewer = query.client, _Viewer(call.role == "screen", asyncio.get_running_loop())
        if self._takes_seat(query, call) and client != self.seated:
            self.seat(client)
        self._wake()  # Any older stream of this client's finds that it is replaced, and ends.
        self._viewers[client] = viewer
        self.newcomers += query.new
        response, sent = web.StreamResponse(headers={**HEADERS, "Content-Type": "text/event-stream"}), None
        try:
            await response.prepare(call.request)
            beat = 0.0
            while self._viewers.get(client) is viewer:
                viewer.changed.clear()
                if abs(_now() - beat) >= BEAT_S:
                    await _send(response, "beat", {"beat": (beat := _now()), "silenceMs": SILENCE_S * 1000})
                if (state := self._state(client, viewer)) != sent:
                    await _send(response, "state", sent := state)
                while viewer.notices:
                    await _send(response, "notice", viewer.notices.popleft())
                with suppress(TimeoutError):
                    await asyncio.wait_for(viewer.changed.wait(), min(BEAT_S, beat + BEAT_S - _now()))
        except (TimeoutError, ConnectionError):
            if call.request.transport:
                call.request.transport.abort()
        finally:
            if self._viewers.get(client) is viewer:
                del self._viewers[client]
                self._wake()
        return response

    async def _send_picture(self, call: Call) -> web.Response:
        query = self._admit(call)
        async with self._encoding:
            showing = self._showing
            if showing.picture is None or not showing.is_for(query.client):
                return web.Response(status=204)
            return web.Response(body=await asyncio.to_thread(showing.picture.encode, query.since, query.sharp))

    def _from_the_seat(self, call: Call) -> _Query:
        query = call.query(_Query)
        if query.client != self.seated:
            raise web.HTTPConflict(text="Another screen is playing.")
        return query

    async def _receive(self, call: Call) -> web.Response:
        with self._lock:
            self._from_the_seat(call)
            if not self.inputs.offer(call.json(Batch), _now() - SILENCE_S):
                raise web.HTTPTooManyRequests(text="The app is busy. Send it again.")
        return json_response({"connected": self.seat_is_connected})

    async def _give_seat(self, call: Call) -> web.Response:
        """Even from a browser that seems connected, since its battery may have died. The app hides any secret."""
        client = call.query(_Query).client
        if client != self.seated:
            self.seat(client)
        return json_response({})

    async def _send_sound(self, call: Call) -> web.Response:
        if (wav := self.sounds.get(call.query(_Query).name)) is None:
            raise web.HTTPNotFound
        return web.Response(body=wav, content_type="audio/wav")

    async def _send_download(self, call: Call) -> web.Response:
        if (file := self._downloads.get(self._from_the_seat(call).name)) is None:
            raise web.HTTPNotFound
        # With no type, a phone's browser adds .txt to the name.
        return web.Response(body=file[1], content_type=mimetypes.guess_type(file[0])[0] or "application/octet-stream")

    async def _drop_download(self, call: Call) -> web.Response:
        done = self._from_the_seat(call).name
        with self._lock:
            self._downloads = {number: file for number, file in self._downloads.items() if number != done}
        self._wake()
        return json_response({})


def _now() -> float:
    """By the wall clock, since the monotonic one stands still while the computer sleeps."""
    return time.time()


def _device(client: str) -> str:
    return client.partition(".")[0]


async def _send(response: web.StreamResponse, event: str, data: object) -> None:
    async with asyncio.timeout(SENDING_S):
        await response.write(b"event: %b\ndata: %b\n\n" % (event.encode(), msgspec.json.encode(data)))
