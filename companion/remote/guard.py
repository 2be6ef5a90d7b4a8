"""Every request passes through here: its Host, its Origin, its secret, its rate and its size."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from functools import lru_cache

import msgspec
from aiohttp import web

from companion.remote.pairing import Pairing
from companion.remote.routes import Call, Link, RateLimit
from companion.remote.static import static_files

STRANGER_PER_S = 20  # A page is about six files.
REMEMBERED_STRANGERS = 512
BODY_S = 10.0  # A picture that takes longer to arrive is of no use.
MOST_UPLOADS = 4  # For each URL at one time. Pages send one at a time, but lost Wi-Fi leaves some half sent.
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # With no-referrer, Safari and Firefox give a POST the Origin "null".
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Use it on the server's thread."""

    def __init__(
        self, host: Callable[[], str], pairing: Callable[[], Pairing | None], links: Callable[[], Iterable[Link]]
    ) -> None:
        self._host, self._pairing, self._links = host, pairing, links
        self._static = static_files()
        self._uploads: list[str] = []
        self._stranger_limit = lru_cache(REMEMBERED_STRANGERS)(lambda _peer, _purpose: RateLimit(STRANGER_PER_S))
        self.on_paired: Callable[[web.BaseRequest], None] = lambda _: None

    async def answer(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            response = await self._route(request)
        except web.HTTPException as refusal:
            refusal.headers.update(HEADERS)
            raise
        except ConnectionError:  # The browser has gone.
            raise
        except Exception:
            logging.getLogger(__name__).exception("Fault in answering %r", request.path)  # The query holds the secret.
            raise web.HTTPInternalServerError(text="The app has a fault. Its log says what.", headers=HEADERS) from None
        if not response.prepared:
            response.headers.update(HEADERS)
        return response

    async def _route(self, request: web.BaseRequest) -> web.StreamResponse:
        # Another Host means DNS rebinding, and another Origin means some other site's script.
        host = self._host()
        origin = f"https://{host}"
        is_ours = request.headers.get("Host") == host and request.headers.get("Origin", origin) == origin
        if is_ours and request.method in ("GET", "HEAD") and request.path in self._static:
            self._stranger_limit(request.remote, "page").spend()
            body, kind = self._static[request.path]
            return web.Response(body=body, content_type=kind)
        pairing = self._pairing()
        role = pairing.role_of(request.query.get("key", "")) if is_ours and pairing else None
        if role is None:
            self._stranger_limit(request.remote, "refusal").spend()
            raise web.HTTPForbidden(text="Scan the code that the app shows.")
        self.on_paired(request)
        wanted = request.method, request.path
        route = next((link.routes[wanted] for link in self._links() if wanted in link.routes), None)
        if route is None or role not in route.roles:
            self._stranger_limit(request.remote, role).spend()
            if route is None:
                raise web.HTTPNotFound(text="The app is not offering this just now.")
            raise web.HTTPForbidden(text="This code is for something else.")
        route.limits[role].spend()
        try:
            return await route.answer(Call(request, role, await self._read(request, route.most_bytes)))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise web.HTTPBadRequest(text=f"Cannot understand the request: {error}") from None

    async def _read(self, request: web.BaseRequest, most_bytes: int) -> bytes:
        if not request.body_exists:
            return b""
        if request.content_length is None:
            raise web.HTTPLengthRequired
        if request.content_length > most_bytes:
            raise web.HTTPRequestEntityTooLarge(most_bytes, request.content_length)
        if self._uploads.count(request.path) >= MOST_UPLOADS:
            raise web.HTTPTooManyRequests(text="Send one at a time.")
        self._uploads.append(request.path)
        try:
            async with asyncio.timeout(BODY_S):
                return await request.content.readexactly(request.content_length)
        except (TimeoutError, asyncio.IncompleteReadError):
            raise web.HTTPRequestTimeout from None
        finally:
            self._uploads.remove(request.path)
