"""Playing a game that is written in the notation."""

from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from companion.rules import options
from companion.rules.content import Content, built_in
from companion.rules.errors import RulesError
from companion.rules.game import Game
from companion.rules.model import limits
from companion.rules.model.setup import Creature, GameName, Setup
from companion.rules.model.verdicts import Refusal
from companion.rules.notation.orders import VERBS, OrderReader
from companion.rules.notation.preamble import SETUP_WORDS, Preamble
from companion.rules.notation.text import NEWEST_FORMAT, Words, first_word, is_title, lines_of, text_of
from companion.rules.rulesets import RULESETS

MOST_REFUSALS = 1000  # Past this the file is something else, and finding each line's nearest word would be slow.
_FIRST_WORDS = (*SETUP_WORDS, "start", *VERBS)
_NEVER_IN_A_TITLE = tuple(word for word in SETUP_WORDS if word != "game")  # As its first word.
# Endurance and throw range. The first release wrote format 1 without its kinds, which were then retuned.
_FORMAT_1_KINDS = {"frog": (3, 1), "crane": (6, 3), "tiger": (9, 4), "flapping_crane": (5, 3), "giant_crab": (14, 6)}


class _Line(NamedTuple):
    number: int
    first: str  # Its first word, as a keyword.
    text: str


@dataclass(frozen=True)
class Played:
    """A game, and the line number and reason of each command that was refused."""

    game: Game
    refused: list[tuple[int, str]]


@dataclass(frozen=True)
class Unstarted:
    """A set-up whose `start` was refused, or is missing."""

    setup: Setup
    refused: list[tuple[int, str]]
    why: str


def read_game(data: bytes, file_name: str, content: Content | None = None) -> Played:
    """Play a file. Raises RulesError if it is not a game, or if the game never starts."""
    result = play_file(data, file_name, content)
    if isinstance(result, Unstarted):
        raise RulesError(f"The game in {file_name} never starts. {result.why}")
    return result


def play_file(data: bytes, file_name: str, content: Content | None = None) -> Played | Unstarted:
    """Play a file as far as it goes. Raises RulesError only if it is not a game at all."""
    numbered = lines_of(text_of(data, file_name), file_name)
    lines = [_Line(number, first_word(text), text) for number, text in numbered]
    for word, most in (("figure", limits.MOST_FIGURES), ("tile", limits.MOST_FIGURES), ("prop", limits.MOST_FIGURES),
                       ("terrain", limits.MOST_TERRAIN), ("creature", limits.MOST_FIGURES)):  # fmt: skip
        if sum(first == word for _, first, _ in lines) > most:
            raise RulesError(
                f"{file_name} has more than {most} '{word}' lines, which is the most for a game. Use fewer."
            )
    game_name, version, lines = _game_and_rest(lines, file_name)
    # Set-up lines may be typed in any order, but are read with the players before their figures.
    heading = next((n for n, (_, first, _) in enumerate(lines) if first == "start"), len(lines))
    rank = {word: n for n, word in enumerate(SETUP_WORDS[: SETUP_WORDS.index("figure")])}
    lines[:heading] = sorted(lines[:heading], key=lambda line: rank.get(line.first, len(rank)))
    content = content or built_in()
    setup = Setup(game_name, (), ())
    if version <= 1 and options.uses_fingers(setup):
        setup = replace(setup, creatures=_format_1_kinds(content))
    reader = _Reader(setup, content)
    refused = []
    for number, _, line in lines:
        try:
            reader.read(Words(line))
        except RulesError as error:
            refused.append((number, str(error)))
        if len(refused) > MOST_REFUSALS:
            raise RulesError(f"{file_name} has more than {MOST_REFUSALS} bad lines. Check that it is the right file.")
    refused.sort()
    if reader.game:
        return Played(reader.game, refused)
    why = "Line {}: {}".format(*refused[0]) if refused else "Add a line that says 'start' after the figures."
    return Unstarted(reader.preamble.setup, refused, why)


def _format_1_kinds(content: Content) -> tuple[Creature, ...]:
    """The built-in kinds as format 1 defines them, but for any that the players' own files have changed."""
    return tuple(
        replace(creature, endurance=endurance, throw_range=throw_range)
        for kind, (endurance, throw_range) in _FORMAT_1_KINDS.items()
        if (creature := built_in().creatures[kind]) == content.creatures.get(kind)
    )


def _game_and_rest(lines: list[_Line], file_name: str) -> tuple[GameName, int, list[_Line]]:
    """The game that the file names, its format, and the lines that are left without those and any title."""
    candidates = [line for line in lines if line.first == "game"][:MOST_REFUSALS]
    if not candidates:
        raise RulesError(f"{file_name} is not a game. Its first line should name one, such as 'game indignity'.")
    game_line = next(filter(_names_a_game, candidates), candidates[-1])
    titles = set(takewhile(lambda line: is_title(line.text, _NEVER_IN_A_TITLE), lines[: lines.index(game_line)]))
    rest = [line for line in lines if line != game_line and line not in titles]
    formats = [line for line in takewhile(lambda line: line.first != "start", rest) if line.first == "format"]
    version = NEWEST_FORMAT
    try:
        for line in formats:
            version = _after_first_word(line).format("This game", NEWEST_FORMAT)
        line = game_line
        return _read_game_name(_after_first_word(line)), version, [line for line in rest if line not in formats]
    except RulesError as error:
        raise RulesError(f"{file_name}, line {line.number}: {error}") from None


def _names_a_game(line: _Line) -> bool:
    """True of `game dizzy`, but not of a title such as "Game night" or "Game indignity, round 2"."""
    try:
        words = _after_first_word(line)
        _read_game_name(words)
    except RulesError:
        return False
    return not words


def _after_first_word(line: _Line) -> Words:
    words = Words(line.text)
    words.expect(line.first)
    return words


def _read_game_name(words: Words) -> GameName:
    names = {spelt: name for name, title in options.TITLES.items() for spelt in (title, name)}
    return names[words.one_of(names)]


class _Reader:
    """Takes the lines after `game`, one at a time. A refused line raises RulesError."""

    def __init__(self, setup: Setup, content: Content) -> None:
        self.preamble = Preamble(setup, content)
        self.orders = OrderReader(self.preamble.figures, self.preamble.players, tiles=RULESETS[setup.game].on_board)
        self.game: Game | None = None

    def read(self, words: Words) -> None:
        word = words.one_of(_FIRST_WORDS)
        if word in ("format", "game"):
            raise RulesError(f"'{word}' comes once, at the top. Put each game in a file of its own.")
        if self.game and word in VERBS:
            verdict = self.game.play(self.orders.read(word, words))
            if isinstance(verdict, Refusal):
                cure = " Add 'roll' and its number." if verdict.cause == "needs_roll" else ""
                detail = f" It is {verdict.over_mm:.0f} mm out." if verdict.over_mm else ""
                raise RulesError(verdict.why + detail + cure)
        elif self.game:
            raise RulesError("The game has already started. Set everything up before 'start'.")
        elif word == "start":
            anywhere = bool(words) and bool(words.one_of(("anywhere",)))
            words.finish()
            self.game = Game(replace(self.preamble.setup, anywhere=anywhere))
        elif word in (*SETUP_WORDS, "place"):
            self.preamble.read(word, words)
        else:
            raise RulesError("The game has not started. A 'start' line must come first, and be accepted.")
