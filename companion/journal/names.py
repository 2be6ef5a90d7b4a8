"""Players' names: comparing them, and showing an old game under new ones."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import PureWindowsPath
from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.rules import Player
from companion.rules.spelling import APOSTROPHES, key

T = TypeVar("T")

NAME_FIELDS = frozenset({"player", "winner", "first", "score"})
PROSE_FIELDS = frozenset({"reason", "why"})


def party_of(names: Iterable[str]) -> str:
    """A key for a set of players, the same whatever their order."""
    return "\n".join(sorted(map(key, names)))


def searchable(text: str) -> str:
    """Text as a search sees it, so that "zoe" finds Zoë."""
    letters = unicodedata.normalize("NFKD", storable(text).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def search_terms(search: str) -> list[str]:
    """The words that must all be found. They part at apostrophes, so that either kind finds the other."""
    return searchable(re.sub(f"[{APOSTROPHES}]", " ", search)).split()


def without_folders(source: str) -> str:
    """A file's name without its folders, which often hold the user's name. A stream's address is left as it is."""
    is_stream = "://" in source and not source.lower().startswith("file:")
    return source if is_stream else PureWindowsPath(source).name  # Windows paths take both kinds of slash.


def storable(text: str) -> str:
    """Text without NULs or lone surrogates, which a terminal in another encoding can produce."""
    return text.encode(errors="replace").decode().replace("\0", "")


def tidy_name(name: str) -> str:
    """A typed name with its spacing tidied. Raises CompanionError if it is empty or too long."""
    from companion.rules import bad_name  # Imported late, because it loads Shapely.

    tidy = " ".join(storable(name).split())
    if why := bad_name(tidy):
        raise CompanionError(why)
    return tidy


def renamed(value: T, names: Mapping[str, str]) -> T:
    """A copy of an action, state or set-up, with players renamed as `names` maps them."""
    changed = {old: new for old, new in names.items() if old != new}
    return cast(T, _walk(value, changed, "")) if changed else value


def _walk(value: Any, names: dict[str, str], field: str) -> Any:
    if isinstance(value, Player):
        return replace(value, name=names.get(value.name, value.name))
    if isinstance(value, Struct):
        return replace(value, **{name: _walk(getattr(value, name), names, name) for name in value.__struct_fields__})
    if isinstance(value, tuple | list):
        return type(value)(_walk(item, names, field) for item in value)
    if isinstance(value, dict):
        return {_walk(label, names, field): item for label, item in value.items()}
    if isinstance(value, str) and field in NAME_FIELDS:
        return names.get(value, value)
    if isinstance(value, str) and field in PROSE_FIELDS:
        any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return re.sub(rf"(?<!\w)(?:{any_name})(?!\w)", lambda found: names[found[0]], value)
    return value
