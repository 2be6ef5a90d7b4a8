"""Playing a game that is written in the notation."""

from dataclasses import dataclass

from msgspec.structs import replace

from companion.rules import options
from companion.rules.content import Content, built_in
from companion.rules.errors import RulesError
from companion.rules.game import Game
from companion.rules.model import limits
from companion.rules.model.setup import GameName, Setup
from companion.rules.model.verdicts import Refusal
from companion.rules.notation.orders import VERBS, OrderReader
from companion.rules.notation.preamble import SETUP_WORDS, Preamble
from companion.rules.notation.text import Words, lines_of

MOST_REFUSALS = 1000  # Past this the file is something else, and finding each line's nearest word would be slow.
_FIRST_WORDS = (*SETUP_WORDS, "start", *VERBS)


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
    lines = [(number, _first_word(line), line) for number, line in lines_of(data, file_name)]
    for word, most in (("figure", limits.MOST_FIGURES), ("tile", limits.MOST_FIGURES), ("prop", limits.MOST_FIGURES),
                       ("terrain", limits.MOST_TERRAIN), ("creature", limits.MOST_FIGURES)):  # fmt: skip
        if sum(first == word for _, first, _ in lines) > most:
            raise RulesError(
                f"{file_name} has more than {most} '{word}' lines, which is the most for a game. Use fewer."
            )
    heading = next((n for n, (_, first, _) in enumerate(lines) if first == "start"), len(lines))
    rank = {word: n for n, word in enumerate(SETUP_WORDS[: SETUP_WORDS.index("figure")])}
    lines[:heading] = sorted(lines[:heading], key=lambda line: rank.get(line[1], len(rank)))
    reader = _Reader(_named_game(lines, file_name), content or built_in())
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


def _first_word(line: str) -> str:
    return line[:20].split()[0].lower().rstrip(":")


def _named_game(lines: list[tuple[int, str, str]], file_name: str) -> GameName:
    """Take the `format` and `game` lines off the top. Without them nothing else can be read."""
    while lines and lines[0][1] in ("format", "game"):
        number, first, line = lines.pop(0)
        try:
            words = Words(line)
            words.one_of((first,))
            if first == "format":
                words.format("This game")
                continue
            titles = {title: name for name, title in options.TITLES.items()}
            names = {**titles, **{str(name): name for name in options.TITLES}}
            return names[words.one_of(names)]
        except RulesError as error:
            raise RulesError(f"{file_name}, line {number}: {error}") from None
    raise RulesError(f"{file_name} is not a game. Its first line should name one, such as 'game indignity'.")


class _Reader:
    """Takes the lines after `game`, one at a time. A refused line raises RulesError."""

    def __init__(self, name: GameName, content: Content) -> None:
        self.preamble = Preamble(name, content)
        self.orders = OrderReader(self.preamble.figures, self.preamble.players, tiles=name == "dizzy")
        self.game: Game | None = None

    def read(self, words: Words) -> None:
        word = words.one_of(_FIRST_WORDS)
        if word in ("format", "game"):
            raise RulesError(f"'{word}' comes once, at the top. Put each game in a file of its own.")
        if self.game and word in VERBS:
            verdict = self.game.play(self.orders.read(word, words))
            if isinstance(verdict, Refusal):
                raise RulesError(verdict.why + (" Add 'roll' and its number." if verdict.cause == "needs_roll" else ""))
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
