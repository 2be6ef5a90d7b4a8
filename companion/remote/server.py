"""aiohttp on a thread of its own, on one address, with a bound on its connections."""

import asyncio
import errno
import logging
import socket
import threading
from contextlib import suppress
from typing import Any

from aiohttp import web

from companion.errors import CompanionError
from companion.remote.certificate import tls_context
from companion.remote.guard import Guard
from companion.remote.network import Address, listen_address
from companion.remote.pairing import Pairing, Role, load_pairing, pairing_path, read_pairing
from companion.remote.routes import Link

MOST_CONNECTIONS = 96  # A browser opens up to six. macOS allows a program 256 files in all.
MOST_HANDSHAKES = 32
HANDSHAKE_S = 5.0
IDLE_S = 60.0  # A connection with no request in progress is closed after this.
DISCARD_S = 2.0  # How long a refused body is read and thrown away, so that its sender can read the refusal.
PAIRING_CHECK_S = 1.0
STOP_S = 3.0

# aiohttp logs each malformed request, and a request's line may hold a secret.
_UNLOGGED = logging.Logger("unlogged", logging.CRITICAL + 1)


class _Connections(web.Server):
    """When there are too many connections, the oldest that has shown no secret makes room."""

    def __init__(self, guard: Guard) -> None:
        super().__init__(
            guard.answer,
            handler_cancellation=True,
            access_log=None,
            logger=_UNLOGGED,
            auto_decompress=False,
            keepalive_timeout=IDLE_S,
            lingering_time=DISCARD_S,
        )
        self._is_paired: dict[asyncio.Transport, bool] = {}
        guard.on_paired = self._trust

    def connection_made(self, handler: Any, transport: asyncio.Transport) -> None:
        super().connection_made(handler, transport)
        self._is_paired = {each: paired for each, paired in self._is_paired.items() if not each.is_closing()}
        if len(self._is_paired) >= MOST_CONNECTIONS:
            oldest = min(self._is_paired, key=self._is_paired.__getitem__)
            del self._is_paired[oldest]
            oldest.abort()
        self._is_paired[transport] = False

    def drop_all(self) -> None:
        for transport in self._is_paired:
            if not transport.is_closing():
                transport.abort()

    def _trust(self, request: web.BaseRequest) -> None:
        if request.transport:
            self._is_paired[request.transport] = True


class Server:
    """Listens from when it is made until `stop`. It tries the port that paired devices know, then `spare_port`."""

    def __init__(self, spare_port: int = 0) -> None:
        address, pairing = listen_address(), load_pairing()
        self.links: tuple[Link, ...] = ()
        self._pairing_path = pairing_path()
        self._pairing: Pairing | None = pairing
        self._tls = tls_context(address)
        self._socket = _listen(address, (pairing.port, spare_port, 0))
        self.port: int = self._socket.getsockname()[1]
        self.host = f"[{address}]:{self.port}" if address.version == 6 else f"{address}:{self.port}"
        self._guard = Guard(self.host, lambda: self._pairing, lambda: self.links)
        self._loop, self._stopping = asyncio.new_event_loop(), asyncio.Event()
        self._loop.set_exception_handler(lambda *_: None)  # Do not print broken connections.
        self._thread = threading.Thread(target=self._run, name="server", daemon=True)
        self._thread.start()

    def address(self, role: Role) -> str:
        """What a QR code holds. The secret is in the fragment, which a browser sends to nobody by itself."""
        page = "camera" if role == "camera" else "screen"
        return f"https://{self.host}/{page}#{load_pairing().secret(role)}"

    def stop(self) -> None:
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join(STOP_S)

    def _run(self) -> None:
        with self._socket, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        connections = _Connections(self._guard)
        accepting = asyncio.create_task(self._accept(connections))
        while not self._stopping.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), PAIRING_CHECK_S)
            with suppress(CompanionError):
                if (pairing := read_pairing(self._pairing_path)) != self._pairing:
                    self._pairing = pairing
                    connections.drop_all()
        accepting.cancel()
        connections.drop_all()

    async def _accept(self, connections: _Connections) -> None:
        """As `create_server` does, but that has no bound on the handshakes in progress."""
        room = asyncio.Semaphore(MOST_HANDSHAKES)

        async def shake_hands(client: socket.socket) -> None:
            with suppress(OSError):  # Every browser hangs up once, to show its warning.
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                await self._loop.connect_accepted_socket(
                    connections, client, ssl=self._tls, ssl_handshake_timeout=HANDSHAKE_S
                )
            room.release()

        async with asyncio.TaskGroup() as handshakes:
            while await room.acquire():
                try:
                    client, _ = await self._loop.sock_accept(self._socket)
                except OSError:  # Out of files, or the network has gone for a moment.
                    room.release()
                    await asyncio.sleep(PAIRING_CHECK_S)
                else:
                    handshakes.create_task(shake_hands(client))


def _listen(address: Address, ports: tuple[int, ...]) -> socket.socket:
    family = socket.AF_INET6 if address.version == 6 else socket.AF_INET
    for port in ports:
        try:
            listener = socket.create_server((str(address), port), family=family)
        except OSError as error:
            failure = error
        else:
            listener.setblocking(False)
            return listener
    why = "it is not this computer's address" if failure.errno == errno.EADDRNOTAVAIL else failure.strerror
    raise CompanionError(
        f"Cannot listen on {address}: {why}. Check the Wi-Fi, or set COMPANION_LISTEN to this computer's address."
    )
