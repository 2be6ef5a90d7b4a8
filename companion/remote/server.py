"""aiohttp on a thread of its own, on one address, with a bound on its connections."""

import asyncio
import errno
import logging
import socket
import ssl
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from aiohttp import web

from companion.errors import CompanionError
from companion.remote.certificate import tls_context
from companion.remote.guard import Guard
from companion.remote.memory import remember, remembered
from companion.remote.network import Address, listen_addresses
from companion.remote.pairing import Pairing, Role, load_pairing, pairing_path, read_pairing
from companion.remote.routes import Link

MOST_CONNECTIONS = 96  # A browser opens up to six. macOS allows a program 256 files in all.
MOST_HANDSHAKES = 32
HANDSHAKE_S = 5.0
IDLE_S = 60.0  # A connection with no request in progress is closed after this.
DISCARD_S = 2.0  # How long a refused body is read and thrown away, so that its sender can read the refusal.
CHECK_S = 1.0  # Between looks at the secrets and at the computer's addresses.
STOP_S = 3.0

# aiohttp logs each malformed request, and a request's line may hold a secret. The guard logs faults in routes.
_UNLOGGED = logging.Logger("unlogged", logging.CRITICAL + 1)


class _Connections(web.Server):
    """When there are too many connections, the oldest that has shown no secret makes room."""

    def __init__(self, guard: Guard, on_visit: Callable[[], None]) -> None:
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
        self._on_visit = on_visit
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
        self._on_visit()
        if request.transport:
            self._is_paired[request.transport] = True


@dataclass(frozen=True, eq=False)
class _Listener:
    address: Address
    listening: socket.socket
    tls: ssl.SSLContext
    port: int

    @property
    def host(self) -> str:
        return _host(self.address, self.port)


class Server:
    """Listens from when it is made until `stop`. It tries the port that paired devices know, then `spare_port`.

    It keeps to the address at which devices last found it. While that is gone, it takes the likeliest that is left.
    """

    def __init__(self, spare_port: int = 0) -> None:
        addresses, pairing = listen_addresses(), load_pairing()
        self.links: tuple[Link, ...] = ()
        self._pairing_path = pairing_path()
        self._pairing: Pairing | None = pairing
        self._ports = pairing.port, spare_port, 0
        self._known_host = self._wanted_host = remembered().host
        self._listener = _listen(self._best_of(addresses), self._ports)
        self._guard = Guard(lambda: self.host, lambda: self._pairing, lambda: self.links)
        self._stopping = False
        self._wake: Future[Callable[[], object]] = Future()  # The loop is made on its own thread, as Windows needs.
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), name="server", daemon=True)
        self._thread.start()

    @property
    def host(self) -> str:
        return self._listener.host

    @property
    def port(self) -> int:
        return self._listener.port

    def address(self, role: Role) -> str:
        """What a QR code holds. The secret is in the fragment, which a browser sends to nobody by itself."""
        page = "camera" if role == "camera" else "screen"
        return f"https://{self.host}/{page}#{load_pairing().secret(role)}"

    def next_address(self) -> Address | None:
        """The next likeliest of this computer's addresses, going round, if it has another."""
        with suppress(CompanionError, ValueError):
            addresses = listen_addresses()
            if len(addresses) > 1:
                return addresses[(addresses.index(self._listener.address) + 1) % len(addresses)]
        return None

    def move_to(self, address: Address) -> None:
        """`host` changes in a moment."""
        self._wanted_host = _host(address, self.port)
        self._wake.result(STOP_S)()

    def stop(self) -> None:
        self._stopping = True
        with suppress(RuntimeError):  # The loop has ended already.
            self._wake.result(STOP_S)()
        self._thread.join(STOP_S)

    def _best_of(self, addresses: list[Address]) -> Address:
        wanted = self._wanted_host.rpartition(":")[0].strip("[]")
        return next((each for each in addresses if str(each) == wanted), addresses[0])

    def _note_visit(self) -> None:
        if self._known_host != self.host:
            self._known_host = self._wanted_host = self.host
            remember(host=self.host)

    async def _serve(self) -> None:
        loop, woken = asyncio.get_running_loop(), asyncio.Event()
        loop.set_exception_handler(_log_fault)
        self._wake.set_result(lambda: loop.call_soon_threadsafe(woken.set))
        connections = _Connections(self._guard, self._note_visit)
        while not self._stopping:
            listener = self._listener
            accepting = asyncio.create_task(self._accept(listener, connections))
            with listener.listening:
                while listener is self._listener and not self._stopping:
                    with suppress(TimeoutError):
                        await asyncio.wait_for(woken.wait(), CHECK_S)
                    woken.clear()
                    await self._check(connections)
                accepting.cancel()
                await asyncio.wait([accepting])
            connections.drop_all()
        self._listener.listening.close()

    async def _check(self, connections: _Connections) -> None:
        """Follow a change of secrets, and of network."""
        with suppress(CompanionError):
            if (pairing := read_pairing(self._pairing_path)) != self._pairing:
                self._pairing, self._known_host = pairing, ""
                connections.drop_all()
        with suppress(CompanionError):  # With no network at all, the old one may yet come back.
            address = self._best_of(await asyncio.to_thread(listen_addresses))
            if address != self._listener.address:
                self._listener = _listen(address, self._ports)

    async def _accept(self, listener: _Listener, connections: _Connections) -> None:
        """As `create_server` does, but that has no bound on the handshakes in progress."""
        loop, room = asyncio.get_running_loop(), asyncio.Semaphore(MOST_HANDSHAKES)

        async def shake_hands(client: socket.socket) -> None:
            with suppress(OSError):  # Every browser hangs up once, to show its warning.
                client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                await loop.connect_accepted_socket(
                    connections, client, ssl=listener.tls, ssl_handshake_timeout=HANDSHAKE_S
                )
            room.release()

        async with asyncio.TaskGroup() as handshakes:
            while await room.acquire():
                try:
                    client, _ = await loop.sock_accept(listener.listening)
                except OSError:  # Out of files, or the network has gone for a moment.
                    room.release()
                    await asyncio.sleep(CHECK_S)
                else:
                    handshakes.create_task(shake_hands(client))


def _log_fault(_: asyncio.AbstractEventLoop, fault: dict[str, Any]) -> None:
    if not isinstance(fault.get("exception"), OSError):  # A broken connection is no fault of the app's.
        logging.getLogger(__name__).error("Fault in the server", exc_info=fault.get("exception"))


def _host(address: Address, port: int) -> str:
    return f"[{address}]:{port}" if address.version == 6 else f"{address}:{port}"


def _listen(address: Address, ports: tuple[int, ...]) -> _Listener:
    family, tls = socket.AF_INET6 if address.version == 6 else socket.AF_INET, tls_context(address)
    for port in ports:
        try:
            listening = socket.create_server((str(address), port), family=family)
        except OSError as error:
            failure = error
        else:
            listening.setblocking(False)
            return _Listener(address, listening, tls, listening.getsockname()[1])
    why = "it is not this computer's address" if failure.errno == errno.EADDRNOTAVAIL else failure.strerror
    raise CompanionError(
        f"Cannot listen on {address}: {why}. Check the Wi-Fi, or set COMPANION_LISTEN to this computer's address."
    )
