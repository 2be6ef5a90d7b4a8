"""One server for the whole program, which runs while anything has a lease on it."""

import threading
from typing import Any, Generic, Self, TypeVar

from companion.remote.camera_link import CameraLink
from companion.remote.network import Address
from companion.remote.pairing import Role
from companion.remote.routes import Link
from companion.remote.screen_link import ScreenLink
from companion.remote.server import Server

L = TypeVar("L", bound=Link)

_lock = threading.Lock()
_leases: list["Lease[Any]"] = []
_last_port = 0  # So that a server that had to take a spare port comes back on the same one.


class Lease(Generic[L]):
    """Leases of one kind share one link. Raises CompanionError if there is no network to listen on."""

    def __init__(self, kind: type[L]) -> None:
        global _last_port
        with _lock:
            self._server: Server = _leases[0]._server if _leases else Server(_last_port)
            self.link: L = next((each.link for each in _leases if isinstance(each.link, kind)), None) or kind()
            _last_port = self._server.port
            _leases.append(self)
            self._server.links = tuple(each.link for each in _leases)

    @property
    def host(self) -> str:
        """The address and the port, with no secret."""
        return self._server.host

    def address(self, role: Role) -> str:
        """The pairing address, secret and all."""
        return self._server.address(role)

    def next_address(self) -> Address | None:
        """Another of this computer's addresses, for when no device can reach this one."""
        return self._server.next_address()

    def move_to(self, address: Address) -> None:
        self._server.move_to(address)

    def close(self) -> None:
        """Any thread may call this, and more than once."""
        with _lock:
            if self not in _leases:
                return
            _leases.remove(self)
            self._server.links = tuple(each.link for each in _leases)
            if self.link not in self._server.links:
                self.link.close()
            if not _leases:
                self._server.stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_camera() -> Lease[CameraLink]:
    """Accept pictures from a paired phone."""
    return Lease(CameraLink)


def open_screen() -> Lease[ScreenLink]:
    """Show pictures to paired browsers, and accept one's touches."""
    return Lease(ScreenLink)
