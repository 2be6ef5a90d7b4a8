"""Each game's options, and reading their values from a set-up."""

import math
import re

from companion.rules.errors import RulesError
from companion.rules.model.setup import GameName, Record, Setup
from companion.rules.spelling import suggestion

TITLES: dict[GameName, str] = {
    "indignity": "Indignity",
    "skirmish": "Dice Skirmish",
    "dizzy": "Dizzy Dancing",
    "dizzy-indignity": "Dizzy Indignity",
}
PLAYERS: dict[GameName, range] = {
    "indignity": range(2, 5),
    "skirmish": range(2, 7),
    "dizzy": range(2, 5),
    "dizzy-indignity": range(2, 5),
}
BOARD_SIDES = range(3, 27)  # A throw's circle needs three squares each way, and columns are lettered a to z.


class Option(Record, frozen=True):
    """A choice made at set-up: one of `choices`, or if there are none, a number from `least` to `most`."""

    name: str
    title: str
    help: str
    default: str
    choices: tuple[str, ...] = ()
    least: float = 0
    most: float = 0
    step: float = 1  # What a + or - button should add.
    whole: bool = False
    needs: str = ""  # A switch that must be on for this option to matter.


def _pick(name: str, title: str, text: str, *choices: str, needs: str = "") -> Option:
    return Option(name, title, text, choices[0], choices, needs=needs)


def _measuring() -> tuple[Option, ...]:
    return (
        _pick("positions", "Positions", "Off keeps track of turns and damage only, and measures nothing.", "on", "off"),
        Option("tolerance", "Tolerance", "Millimetres of a miss that are forgiven.", "3", most=50, needs="positions"),
        _pick(
            "leniency", "Camera leniency", "How far over a move may look before the camera calls it.",
            "normal", "strict", "generous", needs="positions",
        ),
    )  # fmt: skip


def _rounds(needs: str = "") -> tuple[Option, ...]:
    return (
        _pick(
            "assignment", "Giving out dice", "All at once in secret, or one die each in turn.",
            "secret", "alternate", needs=needs,
        ),
        _pick(
            "initiative", "Order of play", "Each player's own lowest die, or the lowest on the whole table.",
            "own", "global", needs=needs,
        ),
        Option("target", "To hit", "What an attack must add up to.", "7", least=2, most=20, whole=True, needs=needs),
    )  # fmt: skip


def _faint(needs: str = "") -> Option:
    return _pick("faint", "Fainting", "At zero endurance, or only when pushed below it.", "zero", "below", needs=needs)


def _indignity(*switch: str) -> tuple[Option, ...]:
    return (
        Option("points", "Army points", "The most an army may cost.", "30", least=1, most=5000, step=5, whole=True),
        Option("deploy", "Starting distance", "Fingers from the centre to each figure.", "6", most=50, step=0.5),
        _pick("shared_finger", "Shared finger", "Everybody measures with the longest finger.", "off", "on"),
        _pick("turns", "Turns", "A turn is for the whole army, or for one figure.", "army", "figure"),
        _pick("shielding", "Shielding", "Enemies guard the ground half a finger around them.", "on", "off"),
        _pick("flyover", "Flying over", "A flier passes over enemies and their zones.", "on", "off"),
        Option(
            "bounds", "Retreat distance", "A figure this many millimetres from the centre has retreated.",
            "1829", least=50, most=100_000, step=100, needs="positions",
        ),
        _pick("dice", "Dice", "Dice give each figure its order, its actions and its defence.", *switch),
        _pick("throws", "Throws", "A figure may throw an enemy instead of attacking it.", *switch),
        *_rounds(needs="dice"),
        _faint(needs="throws"),
        *_measuring(),
    )  # fmt: skip


OPTIONS: dict[GameName, tuple[Option, ...]] = {
    "indignity": _indignity("off", "on"),
    "dizzy-indignity": _indignity("on", "off"),
    "skirmish": (
        _pick("damage", "Damage", "One hit kills, or two, or fifteen over five body parts.", "one", "two", "locations"),
        *_rounds(),
        Option("increment", "Increment", "Millimetres moved for one action.", "25.4", least=1, most=1000, step=12.7),
        *_measuring(),
    ),
    "dizzy": (_pick("board", "Board", "Columns by rows.", "3x4", "4x4", "4x5", "5x5", "5x6", "6x6"), _faint()),
}


def checked(game: GameName, name: str, value: str) -> str:
    """An option's value in its standard spelling. Raises RulesError if the game has no such option or value."""
    known = {option.name: option for option in OPTIONS[game]}
    if name not in known:
        raise RulesError(f"{TITLES[game]} has no option '{name}'. {suggestion(name, known)}")
    option, value = known[name], value.strip().lower()
    if name == "board":
        size = re.fullmatch(r"([0-9]{1,3})\s*[x×]\s*([0-9]{1,3})", value)
        if not size or any(int(side) not in BOARD_SIDES for side in size.groups()):
            raise RulesError(f"'{value}' is not a board. Write columns x rows, each from 3 to 26, such as 3x4.")
        return f"{int(size[1])}x{int(size[2])}"
    if option.choices:
        if value not in option.choices:
            raise RulesError(f"Option {name} cannot be '{value}'. {suggestion(value, option.choices)}")
        return value
    try:
        amount = float(value)
    except ValueError:
        amount = math.nan
    if not option.least <= amount <= option.most or (option.whole and not amount.is_integer()):
        kind = "a whole number" if option.whole else "a number"
        raise RulesError(f"Option {name} cannot be '{value}'. Give {kind} from {option.least:g} to {option.most:g}.")
    return f"{amount:.10g}"


def filled(setup: Setup) -> dict[str, str]:
    """Every option of the set-up's game, with the value chosen or its default."""
    chosen = {name: checked(setup.game, name, value) for name, value in setup.options.items()}
    return {option.name: chosen.get(option.name, option.default) for option in OPTIONS[setup.game]}


def word(setup: Setup, name: str) -> str:
    """An option's value, or "" if this game has no such option."""
    if name in setup.options:
        return setup.options[name]
    return next((option.default for option in OPTIONS[setup.game] if option.name == name), "")


def is_on(setup: Setup, name: str) -> bool:
    """Whether a switch is on."""
    return word(setup, name) == "on"


def number(setup: Setup, name: str) -> float:
    """A numeric option's value, or 0 if this game has no such option."""
    return float(word(setup, name) or 0)


def board_size(setup: Setup) -> tuple[int, int]:
    """The columns and rows of a Dizzy Dancing board."""
    columns, rows = word(setup, "board").split("x")
    return int(columns), int(rows)


def uses_dice(setup: Setup) -> bool:
    """Whether the game runs in rounds with dice."""
    return setup.game == "skirmish" or is_on(setup, "dice")


def uses_fingers(setup: Setup) -> bool:
    """Whether the game is Indignity, plain or dizzy."""
    return setup.game in ("indignity", "dizzy-indignity")


def uses_positions(setup: Setup) -> bool:
    """Whether figures lie at points on the table, and are measured."""
    return is_on(setup, "positions")
