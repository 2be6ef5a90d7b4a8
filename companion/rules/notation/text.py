"""Splitting a game or content file into lines, and reading the words of a line."""

import difflib
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from companion.rules import units
from companion.rules.errors import RulesError
from companion.rules.model.limits import FARTHEST_MM, MOST_BYTES
from companion.rules.model.setup import Point
from companion.rules.spelling import key, keyword, listed, suggestion

Keyword = TypeVar("Keyword", bound=str)
Fields = Mapping[str, Callable[["Words"], Any]]

FORMAT = 1
NEWEST_FORMAT = 3  # Of games. Each is written in the oldest format that holds it, so that older apps read all they can.
MOST_LINES = 100_000
LONGEST_LINE = 25_000  # Room for an outline with as many corners as the rules allow.
SEPARATORS = ",:"  # People type these after a name or a keyword, where they mean nothing.
LONGEST_KEYWORD = 20
MISSPELT_LIKENESS = 0.75  # As difflib measures it. Two swapped letters in a word of four score this.
MOST_WORDS_IN_A_NAME = 8  # Unless it is in quotation marks.

_WORD = re.compile(r'"((?:[^"\\]|\\.)*)"|[“„”]([^“”]*)[“”]|(#\S*)|([^\s#]+)')
_HEX_COLOUR = re.compile(r"#[0-9a-fA-F]{6}\b")
_BEFORE_A_COLOUR = re.compile(r"colou?r:?\s*$", re.IGNORECASE)
_PAIR = re.compile(r"([^,;]+)[,;]([^,;]+)")
_FRACTION = re.compile(r"\d+[/⁄]\d|[¼-¾⅐-⅞]")
_NOT_A_LENGTH = "This number counts something, and is not a length. Take '{}' off."
_OTHER_SPELLINGS = {
    "color": "colour",
    "half_finger": "half",
    **dict.fromkeys(("counterclockwise", "counter_clockwise", "anti_clockwise"), "anticlockwise"),
}
_INVISIBLE = {**dict.fromkeys(map(ord, "\ufeff\u200b\u2060\x1a\x00")), ord("\u00a0"): " "}


class Word(NamedTuple):
    """A word in quotation marks is always a name, never a keyword."""

    text: str
    quoted: bool = False


def text_of(data: bytes, file_name: str) -> str:
    """A user's file as text: by its byte order mark if it has one, or else as UTF-8, or else as Windows-1252."""
    from bs4 import UnicodeDammit  # Slow to load, and most runs read no file. It tries in order, and does not guess.

    if len(data) > MOST_BYTES:
        raise RulesError(f"{file_name} is larger than {MOST_BYTES // 1_000_000} MB. Check that it is the right file.")
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def lines_of(text: str, file_name: str) -> list[tuple[int, str]]:
    """The lines that hold more than a comment, with their numbers."""
    lines = re.split(r"\r*\n|\r", text.translate(_INVISIBLE))
    if len(lines) > MOST_LINES:
        raise RulesError(f"{file_name} has more than {MOST_LINES} lines. Check that it is the right file.")
    return [(number, bare) for number, line in enumerate(lines, 1) if (bare := line.strip()) and bare[0] != "#"]


def first_word(line: str) -> str:
    """A line's first word, as a keyword."""
    return line[:LONGEST_KEYWORD].split()[0].lower().rstrip(":")


def is_title(line: str, keywords: Collection[str]) -> bool:
    """Whether a line at the top of a file is only for people: it starts with no keyword, even a misspelt one."""
    word = first_word(line)
    if word == "format":
        return not any(letter.isdecimal() for letter in line)
    return not difflib.get_close_matches(word, keywords, n=1, cutoff=MISSPELT_LIKENESS)


def quoted(name: str, always: bool = False) -> str:
    """A name as it must be written to be read back."""
    if re.fullmatch(r"[\w'-]+", name) and not always:
        return name
    return json.dumps(name, ensure_ascii=not name.isprintable())


def written(*numbers: float) -> str:
    """Numbers in their shortest exact form."""
    return " ".join(str(int(number)) if number == int(number) else repr(float(number)) for number in numbers)


def _as_keyword(text: str) -> str:
    word = keyword(text).rstrip(SEPARATORS)
    return _OTHER_SPELLINGS.get(word, word)


def _not_negative(value: float) -> float:
    if value < 0:
        raise RulesError(f"{value:g} is negative. Write a number that is 0 or more.")
    return value


def _split(line: str) -> Iterator[Word]:
    for match in _WORD.finditer(line):
        straight, curly, comment, plain = match.groups()
        if comment and _BEFORE_A_COLOUR.search(line[: match.start()]) and _HEX_COLOUR.match(comment):
            yield Word(comment)
        elif comment:
            return
        elif plain:
            yield Word(plain)
        elif curly is not None:
            yield Word(curly, True)
        else:
            try:
                yield Word(json.loads(match[0], strict=False).encode(errors="replace").decode(), True)
            except ValueError:
                yield Word(straight, True)


class Words:
    """The words of one line, read from the left. Each reader raises RulesError if it finds something else."""

    def __init__(self, line: str) -> None:
        if len(line) > LONGEST_LINE:
            raise RulesError("This line is far too long. Write one command a line.")
        self.rest = list(_split(line))

    def __bool__(self) -> bool:
        return bool(self.rest)

    def peek(self) -> str:
        """The next word as a keyword, or "" if there is none."""
        return _as_keyword(self.rest[0].text) if self.rest and not self.rest[0].quoted else ""

    def take(self, word: str) -> bool:
        """Skip a keyword, if it comes next."""
        if found := self.peek() == word:
            del self.rest[0]
        return found

    def expect(self, word: str) -> None:
        """Skip a keyword that must come next."""
        self.one_of((word,))

    def one_of(self, choices: Iterable[Keyword]) -> Keyword:
        """One of some keywords. A keyword with an underscore may be typed as two words."""
        by_keyword = {keyword(choice): choice for choice in choices}
        if not self.rest:
            raise RulesError(f"The line ends too soon. Add {listed([repr(c) for c in by_keyword.values()], 'or')}.")
        for length in (2, 1):
            if (word := _as_keyword(" ".join(word.text for word in self.rest[:length]))) in by_keyword:
                del self.rest[:length]
                return by_keyword[word]
        nearest = suggestion(self.rest[0].text, by_keyword.values())
        raise RulesError(f"'{self._shown()}' is not a word for here. {nearest}")

    def several_of(self, choices: tuple[Keyword, ...]) -> tuple[Keyword, ...]:
        """One or more of some keywords, each counted once."""
        self.split_commas()
        found = [self.one_of(choices)]
        while self.comma() or self.peek() in choices:
            found.append(self.one_of(choices))
        return tuple(dict.fromkeys(found))

    def name(self, what: str, until: Callable[[], bool] = lambda: False) -> str:
        """A new name: one word in quotation marks, or all the words until something else begins."""
        if not self.rest:
            raise RulesError(f"The line ends too soon. Add {what}.")
        parts = [self.rest.pop(0)]
        while self.rest and not (parts[0].quoted or self.rest[0].quoted or until()):
            parts.append(self.rest.pop(0))
            if len(parts) > MOST_WORDS_IN_A_NAME:
                raise RulesError(f"That is too many words for {what}. Put it in quotation marks, or shorten it.")
        name = " ".join(part.text for part in parts)
        return (name.rstrip(SEPARATORS) or name) if self.rest and not parts[0].quoted else name

    def name_before(self, what: str, keywords: Iterable[str]) -> str:
        """A new name that runs until one of some keywords."""
        stops = set(keywords)
        return self.name(what, lambda: self.peek() in stops)

    def words_in_name(self, names: Mapping[str, str], spelling: Callable[[str], str] = key) -> int:
        """How many of the next words spell one of `names`, or 0 if none do."""
        plain = next(
            (n for n, word in enumerate(self.rest[:MOST_WORDS_IN_A_NAME]) if word.quoted), MOST_WORDS_IN_A_NAME
        )
        lengths = range(min(max(plain, 1), len(self.rest)), 0, -1)
        return next((n for n in lengths if self._lookup(n, names, spelling)), 0)

    def existing_name(self, what: str, names: Mapping[str, str], spelling: Callable[[str], str] = key) -> str:
        """One of `names`, as it was first written. They are keyed by `spelling`."""
        if not self.rest:
            raise RulesError(f"The line ends too soon. Add a {what}.")
        if not (length := self.words_in_name(names, spelling)):
            raise RulesError(
                f"There is no {what} called '{self._shown()}'. {suggestion(self.rest[0].text, names.values())}"
            )
        name = self._lookup(length, names, spelling)
        del self.rest[:length]
        return name

    def split_commas(self) -> None:
        """Make each comma a word of its own, for a list."""
        self.rest = [
            part
            for word in self.rest
            for part in ([word] if word.quoted else map(Word, re.findall(r"[^,]+|,", word.text)))
        ]

    def comma(self) -> bool:
        """Skip a comma, if one comes next."""
        if found := bool(self.rest) and self.rest[0] == Word(","):
            del self.rest[0]
        return found

    def at_number(self, ahead: int = 0) -> bool:
        """Whether the next word is a number; with `ahead`, the word that many further on."""
        return len(self.rest) > ahead and not self.rest[ahead].quoted and units.is_quantity(self.rest[ahead].text)

    def number(self) -> float:
        """A number that is not negative and is not a length."""
        found = self._quantity(1)
        if found.unit:
            raise RulesError(_NOT_A_LENGTH.format(found.unit))
        return _not_negative(found.number)

    def whole(self) -> int:
        """A whole number that is not negative."""
        if not (value := self.number()).is_integer():
            raise RulesError(f"{value:g} is not a whole number. Leave the fraction off.")
        return int(value)

    def fingers(self) -> float:
        """A distance in fingers, with or without that word after it."""
        count = self.number()
        if self.peek() in ("finger", "fingers"):
            del self.rest[0]
        return count

    def length(self) -> float:
        """A length that is not negative, in millimetres whatever unit it was typed in."""
        return _not_negative(self._measure().mm)

    def point(self) -> Point:
        """Two lengths, in millimetres. A lone `10,20` can only be both of them."""
        if self.rest and not self.at_number(1) and (pair := _PAIR.fullmatch(self.rest[0].text)):
            is_first_of_two = len(self.rest) > 2 and self._is_unit(1) and self.at_number(2)  # As in `1,5 cm 2 cm`.
            if not is_first_of_two and all(map(units.is_quantity, pair.groups())):
                self.rest[:1] = map(Word, pair.groups())
        x, y = units.lengths_mm([self._measure(), self._measure()])
        return x, y

    def points(self) -> tuple[Point, ...]:
        """As many points as come next."""
        pairs = []
        while self.at_number():
            pairs.append([self._measure(), self._measure()])
        has_units = sum(bool(each.unit) for pair in pairs for each in pair)
        # A single unit, at the end, is for every point. Otherwise each point has its own.
        groups = [[each for pair in pairs for each in pair]] if has_units == 1 else pairs
        lengths = [mm for group in groups for mm in units.lengths_mm(group)]
        return tuple(zip(lengths[::2], lengths[1::2], strict=True))

    def fields(self, readers: Fields, repeats: tuple[str, ...] = (), until: str = "") -> dict[str, Any]:
        """The rest of the line: keywords in any order, each with its value. Those that may repeat give lists."""
        found: dict[str, Any] = {}
        while self.rest and not (until and self.peek() == until):
            if self._is_unit(0):
                raise RulesError(_NOT_A_LENGTH.format(self._shown()))
            if not readers:
                raise RulesError(f"'{self._shown()}' is one word too many. Take it off.")
            name = self.one_of(readers)
            if name in repeats:
                found.setdefault(name, []).append(readers[name](self))
            elif name in found:
                raise RulesError(f"'{name}' is given twice. Take one off.")
            else:
                found[name] = readers[name](self)
        return found

    def finish(self) -> None:
        """Check that nothing is left over."""
        self.fields({})

    def format(self, what: str, newest: int = FORMAT) -> int:
        """The number after `format`, which must be one that this version can read."""
        if (version := self.whole()) > newest:
            raise RulesError(f"{what} is in format {version}, from a newer Indignity Companion. Update this one.")
        return version

    def _lookup(self, count: int, names: Mapping[str, str], spelling: Callable[[str], str]) -> str:
        """The name that the next `count` words spell, with or without a separator after them, or else empty."""
        typed = spelling(" ".join(word.text for word in self.rest[:count]))
        return names.get(typed) or names.get(typed.rstrip(SEPARATORS), "")

    def _measure(self) -> units.Quantity:
        """A number, with any fraction and unit that follow it as words of their own."""
        count = 2 if self.at_number(1) and _FRACTION.match(self.rest[1].text) else 1
        return self._quantity(count + self._is_unit(count))

    def _is_unit(self, ahead: int) -> bool:
        word = self.rest[ahead] if len(self.rest) > ahead else Word("")
        return not word.quoted and key(word.text).rstrip(".,;)") in units.UNITS_MM

    def _quantity(self, count: int) -> units.Quantity:
        """The number that the next `count` words spell."""
        if not self.rest:
            raise RulesError("The line ends too soon. Add a number.")
        found = units.quantity(" ".join(word.text for word in self.rest[:count]))
        if found is None or not abs(found.mm) <= FARTHEST_MM:
            raise RulesError(f"'{self._shown()}' is not a number that fits here. Write one such as 12 or 12.5.")
        del self.rest[:count]
        return found

    def _shown(self) -> str:
        return "".join(letter if letter.isprintable() else "?" for letter in self.rest[0].text[:40])


def flag(_: Words) -> bool:
    """The reader for a keyword that has no value."""
    return True


def required(found: Mapping[str, Any], *names: str) -> None:
    """Check that some fields were given."""
    if missing := [f"'{name}'" for name in names if name not in found]:
        raise RulesError(f"This line lacks {listed(missing)}. Add {'them' if missing[1:] else 'it'}.")


def check(why: str | None) -> None:
    """Raise RulesError with the reason that a `bad_...` check gave, if it gave one."""
    if why:
        raise RulesError(why)
