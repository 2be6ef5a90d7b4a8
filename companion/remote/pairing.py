"""The secrets that the QR codes carry. They are kept, with the port, so that a paired device finds the next game."""

import secrets
from pathlib import Path
from typing import Annotated, Literal, get_args

import msgspec

from companion.errors import CompanionError
from companion.remote.memory import remember
from companion.userdata.files import OWNER_ONLY, make_private, write_atomically
from companion.userdata.home import home
from companion.userdata.versioned import decode, read_unless_newer

VERSION = 1
SECRET_BYTES = 18  # 144 bits, which are 24 letters.
PORTS = range(20_000, 32_000)  # Above the well-known ports, and below those that systems hand out themselves.

Role = Literal["camera", "screen", "watch"]
ROLES: tuple[Role, ...] = get_args(Role)
_Secret = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z0-9_-]{24,}\Z")]


class Pairing(msgspec.Struct, frozen=True):
    """One secret for each role, so that a watcher's code works no buttons and a camera's sees no screen."""

    version: int
    port: Annotated[int, msgspec.Meta(ge=1024, le=65_535)]
    camera: _Secret
    screen: _Secret
    watch: _Secret

    def __repr__(self) -> str:
        return f"Pairing(port={self.port})"

    def secret(self, role: Role) -> str:
        return str(getattr(self, role))

    def role_of(self, secret: str) -> Role | None:
        """The role that this secret is for. The time taken says nothing of how near a guess was."""
        given = secret.encode(errors="replace")
        matches = [role for role in ROLES if secrets.compare_digest(given, self.secret(role).encode())]
        return matches[0] if matches else None


def private_folder() -> Path:
    """Where the secrets and the certificate's key are kept. Only its owner may enter it."""
    folder = home() / "remote"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path in (folder, *folder.iterdir()):
            make_private(path)
    except OSError as error:
        raise CompanionError(
            f"Cannot make {folder}: {error.strerror}. Set COMPANION_HOME to a folder that you can write to."
        ) from error
    return folder


def pairing_path() -> Path:
    return private_folder() / "pairing.json"


def read_pairing(path: Path) -> Pairing | None:
    """None if the file is missing or damaged."""
    try:
        return decode(read_unless_newer(path, VERSION), Pairing)
    except (msgspec.DecodeError, UnicodeError):
        return None


def load_pairing() -> Pairing:
    """The stored pairing, or else a new one."""
    return read_pairing(pairing_path()) or forget_devices()


def forget_devices() -> Pairing:
    """Replace every secret. A server that is running notices within a second, and drops its devices."""
    path = pairing_path()
    before = read_pairing(path)
    port = before.port if before else secrets.choice(PORTS)
    pairing = Pairing(VERSION, port, *(secrets.token_urlsafe(SECRET_BYTES) for _ in ROLES))
    write_atomically(path, msgspec.json.format(msgspec.json.encode(pairing)), OWNER_ONLY)
    remember(host="", player="", sharing=False)
    return pairing
