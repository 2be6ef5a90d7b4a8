"""What a link tells the server about each of its URLs, and what the server hands to it."""

import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

import msgspec
from aiohttp import web

from companion.remote.pairing import Role

T = TypeVar("T")
BURST_S = 2.0  # A sender may use this many seconds of its allowance at once.


class RateLimit:
    """A token bucket."""

    def __init__(self, per_s: float) -> None:
        self._per_s = per_s
        self._tokens, self._filled_s = per_s * BURST_S, time.monotonic()

    def spend(self) -> None:
        """Take one request's share, or refuse the request."""
        now = time.monotonic()
        self._tokens = min(self._per_s * BURST_S, self._tokens + (now - self._filled_s) * self._per_s)
        self._filled_s = now
        if self._tokens < 1:
            raise web.HTTPTooManyRequests(text="Too many requests. Wait a moment.", headers={"Retry-After": "1"})
        self._tokens -= 1


@dataclass(frozen=True)
class Call:
    """A request that has passed the guards."""

    request: web.BaseRequest
    role: Role
    body: bytes

    def query(self, kind: type[T]) -> T:
        """The query's fields as a struct. A mismatch is answered with 400, as in `json`."""
        return msgspec.convert(dict(self.request.query), kind, strict=False)

    def json(self, kind: type[T]) -> T:
        return msgspec.json.decode(self.body, type=kind)


@dataclass
class Route:
    """Each role has the whole rate to itself, so that no watcher can starve the tablet."""

    answer: Callable[[Call], Awaitable[web.StreamResponse]]
    roles: tuple[Role, ...]
    per_s: float
    most_bytes: int = 0
    limits: dict[Role, RateLimit] = field(init=False)

    def __post_init__(self) -> None:
        self.limits = {role: RateLimit(self.per_s) for role in self.roles}


class Link(Protocol):
    """The computer's end of one page."""

    routes: Mapping[tuple[str, str], Route]  # By method and path.

    def close(self) -> None:
        """Nobody is using this link any more."""


def json_response(data: object) -> web.Response:
    return web.Response(body=msgspec.json.encode(data), content_type="application/json")
