"""Bytes to lines, and lines to words, as people really save and type them."""

import codecs
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from companion.rules.errors import RulesError
from companion.rules.model.limits import FARTHEST_MM, MOST_BYTES
from companion.rules.model.setup import Point
from companion.rules.spelling import key, keyword, listed, suggestion

Choice = TypeVar("Choice", bound=str)
Fields = Mapping[str, Callable[["Words"], Any]]

FORMAT = 1
MOST_LINES = 100_000
LONGEST_LINE = 25_000  # Room for an outline with as many corners as the rules allow.
MOST_WORDS_IN_A_NAME = 8  # Unless it is in quotation marks.

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WORD = re.compile(r'"((?:[^"\\]|\\.)*)"|[“„”]([^“”]*)[“”]|(#\S*)|([^\s#]+)')
_HEX_COLOUR = re.compile(r"#[0-9a-fA-F]{6}\b")
_NUMBER = re.compile(r"\(?([-+]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:e[-+]?\d+)?)(?:mm)?[,;)]?")
_PAIR = re.compile(r"\(?([-+]?[\d.]+)[,;]([-+]?[\d.]+)\)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_INVISIBLE = {**dict.fromkeys(map(ord, "\ufeff\u200b\u2060\x1a\x00")), ord("\u00a0"): " "}


class Word(NamedTuple):
    """A word in quotation marks is always a name, never a keyword."""

    text: str
    quoted: bool = False


def lines_of(data: bytes, file_name: str) -> list[tuple[int, str]]:
    """The lines that hold more than a comment, with their numbers."""
    if len(data) > MOST_BYTES:
        raise RulesError(f"{file_name} is larger than {MOST_BYTES // 1_000_000} MB. Check that it is the right file.")
    lines = re.split(r"\r*\n|\r", _decoded(data).translate(_INVISIBLE))
    if len(lines) > MOST_LINES:
        raise RulesError(f"{file_name} has more than {MOST_LINES} lines. Check that it is the right file.")
    return [(number, text) for number, line in enumerate(lines, 1) if (text := line.strip()) and text[0] != "#"]


def _decoded(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    if data.count(0) > len(data) / 4:  # UTF-16 without its mark: every other byte of plain letters is zero.
        return data.decode("utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be", "replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def quoted(name: str, always: bool = False) -> str:
    """A name as it must be written to be read back."""
    if re.fullmatch(r"[\w'-]+", name) and not always:
        return name
    return json.dumps(name, ensure_ascii=not name.isprintable())


def written(*numbers: float) -> str:
    """Numbers in their shortest exact form."""
    return " ".join(str(int(number)) if number == int(number) else repr(float(number)) for number in numbers)


def _split(line: str) -> Iterator[Word]:
    for match in _WORD.finditer(line):
        straight, curly, comment, plain = match.groups()
        if comment and line[: match.start()].rstrip().lower().endswith("colour") and _HEX_COLOUR.match(comment):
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
        return keyword(self.rest[0].text).rstrip(",:") if self.rest and not self.rest[0].quoted else ""

    def take(self, word: str) -> bool:
        """Skip a keyword, if it comes next."""
        if found := self.peek() == word:
            del self.rest[0]
        return found

    def expect(self, word: str) -> None:
        """Skip a keyword that must come next."""
        self.one_of((word,))

    def one_of(self, choices: Iterable[Choice]) -> Choice:
        """One of some keywords. A keyword with an underscore may be typed as two words."""
        known = {keyword(choice): choice for choice in choices}
        if not self.rest:
            raise RulesError(f"The line ends too soon. Add {listed([repr(c) for c in known.values()], 'or')}.")
        for length in (2, 1):
            if (word := keyword(" ".join(word.text for word in self.rest[:length])).rstrip(",:")) in known:
                del self.rest[:length]
                return known[word]
        raise RulesError(f"'{self._shown()}' is not a word for here. {suggestion(self.rest[0].text, known.values())}")

    def several_of(self, choices: tuple[Choice, ...]) -> tuple[Choice, ...]:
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
        return " ".join(part.text for part in parts)

    def name_before(self, what: str, keywords: Iterable[str]) -> str:
        """A new name that runs until one of some keywords."""
        known = set(keywords)
        return self.name(what, lambda: self.peek() in known)

    def known_length(self, names: Mapping[str, str], spelling: Callable[[str], str] = key) -> int:
        """How many of the next words make up a known name, or 0."""
        plain = next(
            (n for n, word in enumerate(self.rest[:MOST_WORDS_IN_A_NAME]) if word.quoted), MOST_WORDS_IN_A_NAME
        )
        lengths = range(min(max(plain, 1), len(self.rest)), 0, -1)
        return next((n for n in lengths if spelling(" ".join(word.text for word in self.rest[:n])) in names), 0)

    def known(self, what: str, names: Mapping[str, str], spelling: Callable[[str], str] = key) -> str:
        """A name that has been given before, as it was first written. `names` is keyed by their spelling."""
        if not self.rest:
            raise RulesError(f"The line ends too soon. Add a {what}.")
        if not (length := self.known_length(names, spelling)):
            raise RulesError(
                f"There is no {what} called '{self._shown()}'. {suggestion(self.rest[0].text, names.values())}"
            )
        name = names[spelling(" ".join(word.text for word in self.rest[:length]))]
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
        """Whether a number comes next."""
        return len(self.rest) > ahead and not self.rest[ahead].quoted and bool(_NUMBER.fullmatch(self._digits(ahead)))

    def number(self) -> float:
        """A number, with a decimal point or comma."""
        if not self.rest:
            raise RulesError("The line ends too soon. Add a number.")
        match = _NUMBER.fullmatch(self._digits())
        if match and _THOUSANDS.fullmatch(match[1]):
            plain, decimal = match[1].replace(",", ""), match[1].replace(",", ".")
            raise RulesError(f"'{match[1]}' could mean two things. Write {plain} or {decimal}.")
        value = float(match[1].replace(",", ".")) if match else math.nan
        if not abs(value) <= FARTHEST_MM:
            raise RulesError(f"'{self._shown()}' is not a number that fits here. Write one such as 12 or 12.5.")
        del self.rest[0]
        self.take("mm")
        return value

    def length(self) -> float:
        """A number that is not negative."""
        if (value := self.number()) < 0:
            raise RulesError(f"{value:g} is negative. Write a number that is 0 or more.")
        return value

    def whole(self) -> int:
        """A whole number that is not negative."""
        if not (value := self.length()).is_integer():
            raise RulesError(f"{value:g} is not a whole number. Leave the fraction off.")
        return int(value)

    def point(self) -> Point:
        """Two numbers. A lone `10,20` can only be both of them."""
        if self.rest and not self.at_number(1) and (pair := _PAIR.fullmatch(self._digits())):
            self.rest[:1] = map(Word, pair.groups())
        return self.number(), self.number()

    def points(self) -> tuple[Point, ...]:
        """As many points as come next."""
        found = []
        while self.at_number():
            found.append((self.number(), self.number()))
        return tuple(found)

    def fields(self, readers: Fields, repeats: tuple[str, ...] = (), until: str = "") -> dict[str, Any]:
        """The rest of the line: keywords in any order, each with its value. Those that may repeat give lists."""
        found: dict[str, Any] = {}
        while self.rest and not (until and self.peek() == until):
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

    def format(self, what: str) -> None:
        """The number after `format`, which must be one that this version can read."""
        if (version := self.whole()) > FORMAT:
            raise RulesError(f"{what} is in format {version}, from a newer Indignity Companion. Update this one.")

    def _digits(self, ahead: int = 0) -> str:
        return key(self.rest[ahead].text).replace("\u2212", "-").replace("\u2013", "-")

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
    """Raise the reason that a soundness check gave, if it gave one."""
    if why:
        raise RulesError(why)
