"""The players' own content files."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.rules import MOST_BYTES, Content, Creature, built_in, read_content, write_army
from companion.rules.errors import RulesError
from companion.rules.setups import write_creature
from companion.rules.spelling import keyword
from companion.userdata.files import write_atomically
from companion.userdata.home import home

_MADE = "creature-"  # How the files of the creature maker begin.


def content_folder() -> Path:
    """Where players put their own .txt files. It may not exist yet."""
    return home() / "content"


def load_content() -> Content:
    """The built-in content and the players' own. A file with a mistake is left out, and named in `mistakes`."""
    content = built_in()
    try:
        found = (path for path in content_folder().rglob("*") if _is_content(path))
        paths = sorted(found, key=lambda path: (path.name.startswith(_MADE), path))  # The maker has the last word.
    except OSError as error:
        return replace(content, mistakes=(_unreadable(content_folder(), error),))
    # One file may use what another defines, so those that fail are tried again while any succeed.
    while True:
        mistakes = {}
        for path in paths:
            try:
                content = read_content(read_bounded(path), path.name, content)
            except (CompanionError, RulesError) as error:
                mistakes[path] = str(error)
        if len(mistakes) == len(paths):
            return replace(content, mistakes=tuple(mistakes.values()))
        paths = list(mistakes)


def save_army(name: str, kinds: Iterable[str]) -> Path:
    """Keep an army, replacing a saved one of the same name. Gives its file."""
    data = write_army(name.strip(), kinds).encode()
    try:
        read_content(data, "army", load_content())
    except RulesError as error:
        raise CompanionError(f"This army cannot be saved. {str(error).partition(': ')[2]}") from error
    path = _file_for("army-", name)
    write_atomically(path, data)
    return path


def save_creature(creature: Creature) -> str:
    """Keep a kind, in place of any of the same name, built in or not. Gives its name as the file reads."""
    data = write_creature(creature).encode()
    try:
        (kind,) = read_content(data, "creature", Content({}, {}, {}, {}, {}, {})).creatures
    except RulesError as error:
        raise CompanionError(f"This creature cannot be saved. {str(error).partition(': ')[2]}") from error
    write_atomically(_file_for(_MADE, kind), data)
    return kind


def is_saved(kind: str) -> bool:
    """Whether `save_creature` has made or changed this kind."""
    return _file_for(_MADE, kind).is_file()


def forget_creature(kind: str) -> None:
    """Undo `save_creature`, unless a saved army needs the kind."""
    path, needing = _file_for(_MADE, kind), [name for name, kinds in load_content().armies.items() if kind in kinds]
    if needing and kind not in built_in().creatures:
        raise CompanionError(f"The saved army {needing[0]} needs it. Save that army again without it first.")
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise CompanionError(f"Cannot remove {path}: {error.strerror}. Check that you may change it.") from error


def read_bounded(path: Path) -> bytes:
    """A file's bytes, up to just past the most that the rules will read."""
    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        raise CompanionError(_unreadable(path, error)) from error


def _file_for(prefix: str, name: str) -> Path:
    """A name that is safe on every system. The digest keeps apart names whose plain letters are the same."""
    letters = re.sub(r"[^a-z0-9]+", "-", keyword(name)).strip("-")[:40]
    return content_folder() / f"{prefix}{letters}-{hashlib.sha256(keyword(name).encode()).hexdigest()[:6]}.txt"


def _is_content(path: Path) -> bool:
    return path.suffix.lower() == ".txt" and not path.name.startswith((".", "~")) and path.is_file()


def _unreadable(path: Path, error: OSError) -> str:
    return f"Cannot read {path}: {error.strerror}. Check its name, and that you may read it."
