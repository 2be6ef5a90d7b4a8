"""The pictures that are never pruned: figures' portraits, and a player's own photo of a game.

They are rows of the store, so backups hold them and a repair finds them.
"""

import io
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from companion.journal.journal import Journal
from companion.journal.records import FACE, OWN_PHOTO, PORTRAIT, RESULT_PHOTO, Summary
from companion.journal.storage.photos import PORTRAIT_SIDE_PX, jpeg_of
from companion.journal.storage.sql import Tables
from companion.journal.storage.veterans import with_id

if TYPE_CHECKING:
    from PIL.Image import Image


def keep_portraits(journal: Journal, game_id: str, pictures: Mapping[str, Any]) -> None:
    """Store BGR close-ups of a game's figures, by id. A named figure's becomes its face. A full disk only delays it."""
    jpegs = {figure_id: jpeg_of(picture, PORTRAIT_SIDE_PX) for figure_id, picture in pictures.items() if picture.size}
    with journal.writer.lock:
        journal.writer.unsaved.portraits.setdefault(journal.stored_id(game_id), {}).update(jpegs)
        journal.writer.save()


def portraits(journal: Journal, game_id: str) -> dict[str, bytes]:
    """JPEGs of a game's figures, by id. A named figure that was not photographed in this game has its latest face."""
    game_id = journal.stored_id(game_id)

    def read(tables: Tables) -> dict[str, bytes]:
        summary = tables.summary(game_id)
        links = summary.veterans if summary else ()
        faces = {figure_id: jpeg for figure_id, veteran_id in links if (jpeg := face_of(tables, veteran_id))}
        return faces | tables.pictures(game_id, PORTRAIT)

    with journal.writer.lock:
        return (journal.writer.try_read(read) or {}) | journal.writer.unsaved.portraits.get(game_id, {})


def portrait_of(journal: Journal, veteran_id: str) -> bytes | None:
    """A named figure's latest face, as a JPEG."""
    return journal.writer.try_read(lambda tables: face_of(tables, veteran_id))


def face_of(tables: Tables, veteran_id: str) -> bytes | None:
    """The stored face of a named figure, or of one that was joined to it."""
    if jpeg := tables.picture(veteran_id, FACE):
        return jpeg
    veteran = with_id(tables.veterans(), veteran_id)
    return next(filter(None, (tables.picture(each, FACE) for each in veteran.ids)), None) if veteran else None


def photo_of(journal: Journal, game_id: str) -> bytes | None:
    """The photo that a player gave a game. In a read-only log of version 1 it is still in the album."""
    stored = journal.writer.try_read(lambda tables: tables.picture(game_id, OWN_PHOTO))
    return stored or journal.album.photo(game_id, RESULT_PHOTO)


def photos_of(journal: Journal, game: Summary) -> dict[int, bytes]:
    """All of a game's photos, by turn."""
    own = photo_of(journal, game.id) if game.by_hand else None
    return journal.album.photos(game.id) | ({RESULT_PHOTO: own} if own else {})


def thumbnail(journal: Journal, game: Summary, size_px: tuple[int, int]) -> "Image | None":
    """A small copy of the photo that stands for a game: the player's own, or the table as it was left."""
    from PIL import Image, ImageOps

    own = photo_of(journal, game.id) if game.by_hand else None
    if file := io.BytesIO(own) if own else journal.album.last_file(game.id):
        with suppress(OSError, Image.DecompressionBombError), Image.open(file) as image:
            image.draft("RGB", size_px)  # Decodes at a fraction of the size, and of the cost.
            return ImageOps.fit(image.convert("RGB"), size_px)
    return None
