"""Comparing the words that people type, and writing lists and counts for them to read."""

import difflib
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

LONGEST_COMPARED = 60  # Comparing spellings takes quadratic time, and no known word is longer.
APOSTROPHES = "'’‘‛ʼ`´′＇"  # Keyboards and autocorrect give any of these for the same key.
_ONE_APOSTROPHE = str.maketrans({**dict.fromkeys(APOSTROPHES, "'"), "″": '"'})


@lru_cache(maxsize=4096)
def key(text: str) -> str:
    """A name with letter case, spacing, apostrophes and the encoding of accents made alike."""
    return " ".join(unicodedata.normalize("NFKC", text.translate(_ONE_APOSTROPHE)).casefold().split())


def keyword(text: str) -> str:
    """Like `key`, for the games' own words: spaces, hyphens and underscores are alike too."""
    return key(text).replace("-", "_").replace(" ", "_")


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word.

    >>> suggestion("atack", ["move", "attack"])
    "Did you mean 'attack'?"
    """
    spellings = {key(name): name for name in known}
    nearest = difflib.get_close_matches(key(word[:LONGEST_COMPARED]), spellings, n=1, cutoff=0)
    return f"Did you mean '{spellings[nearest[0]]}'?" if nearest else "None has been named yet."


def counted(count: float, one: str, many: str = "") -> str:
    """A number with its noun.

    >>> counted(1, "die", "dice"), counted(2, "action")
    ('1 die', '2 actions')
    """
    return f"{count:g} {one if count == 1 else many or one + 's'}"


def spoken_fingers(fingers: float) -> str:
    """A length as players say it: to a quarter of a finger below one, and to a half above.

    >>> [spoken_fingers(n) for n in (0.1, 0.47, 1.1, 1.4, 2.6)]
    ['a fingertip', 'half a finger', 'a finger', 'a finger and a half', '2 and a half fingers']
    """
    halves = round(fingers * 2)
    if fingers < 0.875:
        return ("a fingertip", "a quarter of a finger", "half a finger", "most of a finger")[round(fingers * 4)]
    if halves < 4:
        return "a finger and a half" if halves == 3 else "a finger"
    return f"{halves // 2}{' and a half' * (halves % 2)} fingers"


def listed(words: Sequence[str], last: str = "and") -> str:
    """Words joined as in a sentence."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def sentence(text: str) -> str:
    """The text with a capital to begin it."""
    return text[:1].upper() + text[1:]
