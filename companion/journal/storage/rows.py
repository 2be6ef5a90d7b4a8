"""The store's rows. Each says what it is and carries a checksum, so it can be recovered from a damaged file."""

import zlib
from typing import Any, Literal

import msgspec

from companion.errors import CompanionError
from companion.journal.records import PlayerProfile, Summary, Veteran

MARK = b"\xff\xfe"  # Never part of UTF-8, so it is found only at a row's start.
HEADER_BYTES = len(MARK) + 8


class DamageError(Exception):
    """The store is not as it was written."""


class _Row(msgspec.Struct, frozen=True, array_like=True):
    """One row."""


class GameRow(_Row, frozen=True, tag="GameRow"):
    """A game's summary."""

    summary: Summary


class StepRow(_Row, frozen=True, tag="StepRow"):
    """A game's step, numbered from 0, and left encoded until it is wanted."""

    game_id: str
    number: int
    step: msgspec.Raw


class PlayerRow(_Row, frozen=True, tag="PlayerRow"):
    """A returning player."""

    profile: PlayerProfile


class VeteranRow(_Row, frozen=True, tag="VeteranRow"):
    """A named figure."""

    veteran: Veteran


class PictureRow(_Row, frozen=True, tag="PictureRow"):
    """A JPEG that belongs to a game or a named figure. It is empty if the picture was removed on purpose."""

    owner: str
    slot: str
    jpeg: bytes


class DeletedRow(_Row, frozen=True, tag="DeletedRow"):
    """A game, a player's name or a figure that was removed on purpose, which a repair must not bring back."""

    kind: Literal["game", "player", "veteran"]
    key: str


Row = GameRow | StepRow | PlayerRow | VeteranRow | PictureRow | DeletedRow

_decoder: msgspec.json.Decoder[Row] = msgspec.json.Decoder(Row)


def _plain(number: Any) -> Any:
    """Convert a NumPy number, as the camera's lengths may be, for JSON."""
    return number.item()


encode = msgspec.json.Encoder(enc_hook=_plain).encode


def encode_with_crc(row: Row) -> bytes:
    """A row's stored bytes: MARK, a CRC-32 in hex, then JSON."""
    body = encode(row)
    return _header(body) + body


def is_intact(data: object) -> bool:
    """Whether this is a row whose checksum matches."""
    return isinstance(data, bytes) and data[:HEADER_BYTES] == _header(data[HEADER_BYTES:])


def decode_with_crc(data: bytes) -> Row:
    """Decode a stored row. Raises DamageError if its checksum fails."""
    if not is_intact(data):
        raise DamageError("a row fails its checksum")
    try:
        return _decoder.decode(data[HEADER_BYTES:])
    except msgspec.DecodeError as error:
        raise unknown_data(error) from error


def unknown_data(error: Exception) -> CompanionError:
    """The error for a row that is intact, but that this version cannot read."""
    return CompanionError(f"The game log holds something that this version cannot read ({error}). Update the app.")


def _header(body: bytes) -> bytes:
    return MARK + b"%08x" % zlib.crc32(body)
