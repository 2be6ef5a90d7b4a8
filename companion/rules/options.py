"""Checking options, and reading their values from a set-up."""

import math
import re
from typing import Literal, cast

from companion.rules.errors import RulesError
from companion.rules.model.setup import GameName, Setup
from companion.rules.rulesets import RULESETS, Option, ruleset
from companion.rules.spelling import suggestion
from companion.rules.units import quantity

Mission = Literal["none", "pond", "king"]

TITLES: dict[GameName, str] = {name: each.title for name, each in RULESETS.items()}
PLAYERS: dict[GameName, range] = {name: each.players for name, each in RULESETS.items()}
OPTIONS: dict[GameName, tuple[Option, ...]] = {name: each.options for name, each in RULESETS.items()}
BOARD_SIDES = range(3, 27)  # A throw's circle needs three squares each way, and columns are lettered a to z.
_COUNTED_IN = {"deploy": "finger", "rounds": "round", "points": "point"}  # A word that may be typed after the number.


def checked(game: GameName, name: str, value: str) -> str:
    """An option's value in its standard spelling. Raises RulesError if the game has no such option or value."""
    known = {option.name: option for option in RULESETS[game].options}
    if name not in known:
        raise RulesError(f"{TITLES[game]} has no option '{name}'. {suggestion(name, known)}")
    option, value = known[name], value.strip().lower()
    if name == "board":
        size = re.fullmatch(r"([0-9]{1,3})\s*[x×]\s*([0-9]{1,3})", value)
        if not size or any(int(side) not in BOARD_SIDES for side in size.groups()):
            raise RulesError(f"'{value}' is not a board. Write columns x rows, each from 3 to 26, such as 3x4.")
        return f"{int(size[1])}x{int(size[2])}"
    if value in ("off", "none") and name in ("rounds", "mission"):
        return option.default
    if option.choices:
        value = dict(zip(map(str.lower, option.labels), option.choices, strict=False)).get(value, value)
        if value not in option.choices:
            raise RulesError(f"Option {name} cannot be '{value}'. {suggestion(value, option.choices)}")
        return value
    typed = quantity(re.sub(rf"\s*{_COUNTED_IN[name]}s?$", "", value) if name in _COUNTED_IN else value)
    if typed and typed.unit and not option.is_length:
        raise RulesError(f"Option {name} is not a length, so take '{typed.unit}' off. {option.help}")
    amount = typed.mm if typed else math.nan
    if not option.least <= amount <= option.most or (option.whole and not amount.is_integer()):
        kind = "a whole number" if option.whole else "a number"
        limits = f"from {option.least:g} to {option.most:g}{' mm' if option.is_length else ''}"
        raise RulesError(f"Option {name} cannot be '{value}'. Give {kind} {limits}.")
    return f"{amount:.10g}"


def filled(setup: Setup) -> dict[str, str]:
    """Every option of the set-up's game, with the value chosen or its default."""
    chosen = {name: checked(setup.game, name, value) for name, value in setup.options.items()}
    return {option.name: chosen.get(option.name, option.default) for option in ruleset(setup).options}


def word(setup: Setup, name: str) -> str:
    """An option's value, or "" if this game has no such option."""
    if name in setup.options:
        return setup.options[name]
    return next((option.default for option in ruleset(setup).options if option.name == name), "")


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


def mission(setup: Setup) -> Mission:
    """What the game is played for, besides being the last army standing."""
    return cast(Mission, word(setup, "mission") or "none")


def pond_mm(setup: Setup) -> float | None:
    """The pond's radius about the centre, in a game that has one."""
    return number(setup, "pond") if mission(setup) == "pond" else None


def round_limit(setup: Setup) -> int | None:
    """The round after which the game is counted, if there is one."""
    return int(number(setup, "rounds")) or None


def points_of(setup: Setup, player: str) -> int:
    """The most that a player's army may cost: their own allowance, or everybody's."""
    own = next((each.points for each in setup.players if each.name == player), None)
    return int(number(setup, "points")) if own is None else own


def is_gentle(setup: Setup) -> bool:
    """Whether wounds are paper clips, and nothing is crumpled."""
    return word(setup, "wounds") == "gentle"


def applies(setup: Setup, option: Option) -> bool:
    """Whether an option makes any difference, given the others."""
    name, _, value = option.needs.partition(" ")
    return not name or word(setup, name) == (value or "on")


def uses_dice(setup: Setup) -> bool:
    """Whether the game runs in rounds with dice."""
    return ruleset(setup).always_dice or is_on(setup, "dice")


def uses_fingers(setup: Setup) -> bool:
    """Whether the figures are folded creatures, which move by fingers."""
    return ruleset(setup).uses_fingers


def uses_positions(setup: Setup) -> bool:
    """Whether figures lie at points on the table, and are measured."""
    return is_on(setup, "positions")


def has_places(setup: Setup) -> bool:
    """Whether the game knows where its figures or tiles are, and does not only keep the score."""
    return ruleset(setup).on_board or uses_positions(setup)
