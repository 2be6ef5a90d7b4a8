"""The computer's end of the screen page. One browser has the seat, and works the app; any others watch.

A page hears by server-sent events that there is a newer picture, and then fetches what it lacks. So a slow page is
sent fewer pictures, nothing piles up for it, and a reloaded page is just one that lacks everything.
"""

import asyncio
import itertools
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import msgspec
import numpy as np
from aiohttp import web

from companion.remote.guard import HEADERS
from companion.remote.inputs import Batch, InputQueue, Name, Seated
from companion.remote.patches import ScreenImage
from companion.remote.routes import Call, Route, json_response

MOST_WATCHERS = 8
MOST_NOTICES = 16  # Sounds and sentences that a page has yet to be sent. Older ones are stale.
MOST_DOWNLOADS = 3
MOST_INPUT_BYTES = 64 << 10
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
    client: Name  # Random, and the same after a reload. Only its own browser knows it.
    sit: bool = False  # Take the seat if nobody is in it.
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
        self.sounds: Mapping[str, bytes] = {}  # WAV files, by name.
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

    def show(self, rgba: bytes, size_px: tuple[int, int], only_for: str | None = None, shrink: int = 1) -> None:
        """Offer a picture, with its bottom row first as OpenGL gives it. `only_for` makes it one client's secret.

        With `shrink`, it is a draft whose sides are that many times shorter, rounded up. A sharp one must follow.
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
            self.seated = client
            self.inputs.restart(Seated(client) if client else None)
        self._wake()

    def close(self) -> None:
        viewers, self._viewers = self._viewers, {}
        for viewer in list(viewers.values()):
            viewer.wake()

    def _wake(self) -> None:
        for viewer in list(self._viewers.values()):
            viewer.wake()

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
        elif not (query.sit and call.role == "screen" and not self.seat_is_connected):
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
        if query.sit and viewer.may_sit and not self.seat_is_connected and client != self.seated:
            self.seat(client)
        self._wake()  # Any older stream of this client's finds that it is replaced, and ends.
        self._viewers[client] = viewer
        response, sent = web.StreamResponse(headers={**HEADERS, "Content-Type": "text/event-stream"}), None
        try:
            await response.prepare(call.request)
            while self._viewers.get(client) is viewer:
                viewer.changed.clear()
                if (state := self._state(client, viewer)) != sent:
                    await _send(response, "state", sent := state)
                while viewer.notices:
                    await _send(response, "notice", viewer.notices.popleft())
                await viewer.changed.wait()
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
            if not self.inputs.offer(call.json(Batch)):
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
        return web.Response(body=file[1])

    async def _drop_download(self, call: Call) -> web.Response:
        done = self._from_the_seat(call).name
        with self._lock:
            self._downloads = {number: file for number, file in self._downloads.items() if number != done}
        self._wake()
        return json_response({})


async def _send(response: web.StreamResponse, event: str, data: object) -> None:
    async with asyncio.timeout(SENDING_S):
        await response.write(b"event: %b\ndata: %b\n\n" % (event.encode(), msgspec.json.encode(data)))
