"""Bringing what an older release stored up to date."""

from contextlib import suppress
from pathlib import Path

from companion.journal.records import OWN_PHOTO, RESULT_PHOTO
from companion.journal.storage.photos import Album
from companion.journal.storage.sql import VERSION, Tables


def upgrade(tables: Tables, version: int, folder: Path) -> None:
    """Update an open store of this version, and the folder that it lies in. A crash leaves it to be done again."""
    if version < VERSION or tables.has_stale_keys():
        with tables.transaction(writing=True):
            tables.renew_keys()
            tables.connection.execute(f"PRAGMA user_version = {VERSION}")
    _take_in_own_photos(tables, folder / "photos")


def _take_in_own_photos(tables: Tables, photos: Path) -> None:
    """Version 1 kept a player's own photo in the album, where it could be pruned and no backup held it.

    This is looked for at every opening, since a repair may bring back such a game long after the upgrade.
    """
    for path in list(photos.glob(f"*/{RESULT_PHOTO}.jpg")):
        game = tables.summary(path.parent.name)
        if game and game.by_hand and (jpeg := Album(photos).photo(game.id, RESULT_PHOTO)):
            with tables.transaction(writing=True):
                if tables.picture(game.id, OWN_PHOTO) is None:
                    tables.put_picture(game.id, OWN_PHOTO, jpeg)
            with suppress(OSError):
                path.unlink()
                path.parent.rmdir()
