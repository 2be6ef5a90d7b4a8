"""Reading rows straight from a SQLite file's pages.

SQLite gives up on a file whose header, schema or inner pages are gone, though the rows themselves lie on other pages.
Its own `.recover` is not in Python's sqlite3. The layout read here is SQLite's documented file format.
"""

import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from companion.journal.storage import rows
from companion.journal.storage.sql import PAGE_BYTES

MAGIC = b"SQLite format 3\0"
TABLE_LEAF = 0x0D
LEAF_HEADER_BYTES = 8
WAL_HEADER_BYTES = 32
FRAME_HEADER_BYTES = 24


def intact_rows(store: Path) -> Iterator[bytes]:
    """Every row whose checksum holds, in a store and its write-ahead file. Neither may be open in SQLite."""
    pages, replaced = _pages(store)
    first = bytes(pages.get(1, b""))
    reserved = first[20] if first.startswith(MAGIC) and len(first) > 20 else 0
    for page in (*pages.values(), *reversed(replaced)):
        for payload in _payloads(page, pages, PAGE_BYTES - reserved):
            data = payload[payload.rfind(rows.MARK) :]
            if rows.is_intact(data):
                yield data


def _pages(store: Path) -> tuple[dict[int, memoryview], list[memoryview]]:
    """The newest copy of each page by number, and the older copies from the oldest on."""
    main, ahead = _read(store), _read(store.with_name(f"{store.name}-wal"))
    pages = {at // PAGE_BYTES + 1: main[at : at + PAGE_BYTES] for at in range(0, len(main), PAGE_BYTES)}
    replaced = []
    frame_bytes = FRAME_HEADER_BYTES + PAGE_BYTES
    # The header and the first frame both hold the current salt, and one may be damaged. Other frames are left-overs.
    salts = (ahead[16:24], ahead[WAL_HEADER_BYTES + 8 : WAL_HEADER_BYTES + 16])
    for at in range(WAL_HEADER_BYTES, len(ahead) - frame_bytes + 1, frame_bytes):
        if ahead[at + 8 : at + 16] in salts:
            number = int.from_bytes(ahead[at : at + 4])
            if number in pages:
                replaced.append(pages[number])
            pages[number] = ahead[at + FRAME_HEADER_BYTES : at + frame_bytes]
    return pages, replaced


def _read(path: Path) -> memoryview:
    try:
        return memoryview(path.read_bytes())
    except FileNotFoundError:
        return memoryview(b"")


def _payloads(page: memoryview, pages: dict[int, memoryview], usable: int) -> Iterator[bytes]:
    if len(page) < LEAF_HEADER_BYTES or page[0] != TABLE_LEAF:
        return
    cells = min(int.from_bytes(page[3:5]), (len(page) - LEAF_HEADER_BYTES) // 2)
    for at in struct.unpack_from(f">{cells}H", page, LEAF_HEADER_BYTES):
        with suppress(IndexError, KeyError):
            yield _payload(page, at, pages, usable)


def _payload(page: memoryview, at: int, pages: dict[int, memoryview], usable: int) -> bytes:
    size, at = _varint(page, at)
    _, at = _varint(page, at)
    most_here = usable - 35
    if size <= most_here:
        return bytes(page[at : at + size])
    least_here = (usable - 12) * 32 // 255 - 23
    here = least_here + (size - least_here) % (usable - 4)
    here = here if here <= most_here else least_here
    payload = bytearray(page[at : at + here])
    number = int.from_bytes(page[at + here : at + here + 4])
    visited = set()
    while len(payload) < size and number not in visited:
        visited.add(number)
        payload += pages[number][4:usable]
        number = int.from_bytes(pages[number][:4])
    return bytes(payload[:size])


def _varint(page: memoryview, at: int) -> tuple[int, int]:
    value = 0
    for end in range(at, at + 9):
        value = value << 7 | page[end] & 0x7F
        if page[end] < 0x80:
            return value, end + 1
    raise IndexError(at)
