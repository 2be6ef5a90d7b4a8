"""The registry of games: one `Ruleset` each. It is light to import, so that listing old games needs no geometry."""

from collections.abc import Mapping
from typing import Any, Literal

from companion.rules.model.setup import GameName, Record, Setup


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
    is_length: bool = False  # Its value is millimetres, and may be typed in any unit.
    needs: str = ""  # A switch that must be on for this option to matter, or an option and its value.
    labels: tuple[str, ...] = ()  # What each of `choices` is called on the screen.
    heading: Literal["family", "house", "grown_ups"] = "grown_ups"  # Where set-up shows it.

    def label(self, value: str) -> str:
        """A value as players read it."""
        if self.is_length:
            return f"{value} mm"
        if self.name == "rounds" and value == self.default:
            return "No limit"
        return dict(zip(self.choices, self.labels, strict=False)).get(value, value.capitalize())


def _pick(name: str, title: str, text: str, choices: Mapping[str, str], **rest: Any) -> Option:
    """An option with a few values, each with its label. The first is the default."""
    return Option(name, title, text, next(iter(choices)), tuple(choices), labels=tuple(choices.values()), **rest)


_ON, _OFF = {"on": "On", "off": "Off"}, {"off": "Off", "on": "On"}
MOST_POINTS = 5000  # The most figures that a game holds, all of them crabs.

_MEASURING = (
    _pick("positions", "Positions", "Off keeps track of turns and damage only, and measures nothing.", _ON),
    Option(
        "tolerance", "Near enough", "Millimetres of a miss that are forgiven.", "3",
        most=50, is_length=True, needs="positions",
    ),
    _pick(
        "leniency", "How strict the camera is", "How far over a move may look before the camera calls it.",
        {"normal": "Normal", "strict": "Strict", "generous": "Easy-going"}, needs="positions",
    ),
)  # fmt: skip
_ROUND_LIMIT = Option(
    "rounds", "Rounds", "Stop and count after this many rounds. 0 is no limit.", "0",
    most=999, whole=True, heading="family",
)  # fmt: skip
_MISSIONS = (
    _pick(
        "mission", "Mission", "Another way to win, besides beating the whole army.",
        {"none": "Last army standing", "pond": "Hold the pond", "king": "Guard the king"}, heading="family",
    ),
    _pick(
        "wounds", "Wounds", "Crumple the paper, or put on a paper clip for each indignity.",
        {"crumple": "Crumple", "gentle": "Paper clips"}, heading="family",
    ),
    Option(
        "pond", "Pond size", "Millimetres from the middle to the pond's edge.", "100",
        least=1, most=5000, step=10, is_length=True, needs="mission pond",
    ),
)  # fmt: skip


def _dice_rounds(needs: str = "") -> tuple[Option, ...]:
    return (
        _pick(
            "assignment", "Giving out dice", "All at once in secret, or one die each in turn.",
            {"secret": "In secret", "alternate": "In turn"}, needs=needs,
        ),
        _pick(
            "initiative", "Who goes next", "Each player's own lowest die, or the lowest on the whole table.",
            {"own": "Your own lowest", "global": "Lowest of all"}, needs=needs,
        ),
        Option("target", "To hit", "What an attack must add up to.", "7", least=2, most=20, whole=True, needs=needs),
    )  # fmt: skip


def _faint(needs: str = "") -> Option:
    choices = {"zero": "At 0", "below": "Below 0"}
    return _pick("faint", "Fainting", "When energy reaches 0, or only when it would go below.", choices, needs=needs)


def _indignity(switch: Mapping[str, str]) -> tuple[Option, ...]:
    return (
        Option(
            "points", "Army points", "The most that an army may cost.", "30",
            least=1, most=MOST_POINTS, step=5, whole=True, heading="house",
        ),
        Option("deploy", "Starting ring", "Fingers from the middle to each figure.", "6", most=50, step=0.5),
        _pick(
            "shared_finger", "Whose finger", "Each player measures with their own finger, or all share one.",
            {"off": "Your own", "on": "The longest", "short": "The shortest"}, heading="house",
        ),
        _pick(
            "turns", "Turns", "A turn is for the whole army, or for one figure.",
            {"army": "Whole army", "figure": "One figure"},
        ),
        _pick("shielding", "Shields", "A figure guards the ground half a finger around it.", _ON, heading="house"),
        _pick("flyover", "Flying over", "A flier passes over enemies and their shields.", _ON),
        Option(
            "bounds", "Running away", "A figure this many millimetres from the middle has run away.",
            "1829", least=50, most=100_000, step=100, is_length=True, needs="positions",
        ),
        _pick("dice", "Dice", "A figure's die says when it goes, and how much it does.", switch, heading="house"),
        _pick("throws", "Throws", "A figure may throw an enemy instead of attacking it.", switch, heading="house"),
        *_dice_rounds(needs="dice"),
        _faint(needs="throws"),
        *_MEASURING,
        _ROUND_LIMIT,
        *_MISSIONS,
    )  # fmt: skip


class Ruleset(Record, frozen=True):
    """What a game is. Other packages ask this, and never test a game's name.

    >>> RULESETS["dizzy"].title, RULESETS["dizzy"].on_board
    ('Dizzy Dancing', True)
    """

    name: GameName
    title: str
    players: range
    options: tuple[Option, ...]
    mechanics: str  # Its subclass of `Mechanics`, as "module:Class" under companion.rules.games. Imported on first use.
    on_board: bool = False  # Its pieces are printed tiles on squares, not figures at measured points.
    uses_fingers: bool = False  # Its figures are folded creatures, bought with points, crumpled and moved by fingers.
    always_dice: bool = False  # It runs in rounds with dice, whatever the options say.
    starts_on_edges: bool = False  # Each army starts along a straight edge of the field, not outside a ring.
    has_terrain: bool = False
    scores_series: bool = False  # Points carry over from game to game.
    harm: tuple[str, str] = ("hit", "hits")  # What one point of damage is called, and several.


def _paper_game(name: GameName, title: str, switch: Mapping[str, str]) -> Ruleset:
    return Ruleset(
        name, title, range(2, 5), _indignity(switch), "indignity.mechanics:Indignity",
        uses_fingers=True, scores_series=True, harm=("indignity", "indignities"),
    )  # fmt: skip


_SKIRMISH_OPTIONS = (
    _pick(
        "damage", "Hits to beat a fighter", "One hit, or two, or fifteen over five body parts.",
        {"one": "One", "two": "Two", "locations": "Fifteen"}, heading="house",
    ),
    *_dice_rounds(),
    Option(
        "increment", "Length of a step", "Millimetres moved for one action.", "25.4",
        least=1, most=1000, step=12.7, is_length=True,
    ),
    *_MEASURING,
    _ROUND_LIMIT,
)  # fmt: skip
_BOARDS = ("3x4", "4x4", "4x5", "5x5", "5x6", "6x6")
_DIZZY_OPTIONS = (Option("board", "Board", "Columns by rows.", _BOARDS[0], _BOARDS, heading="house"), _faint())

RULESETS: dict[GameName, Ruleset] = {
    each.name: each
    for each in (
        _paper_game("indignity", "Indignity", _OFF),
        Ruleset(
            "skirmish", "Dice Skirmish", range(2, 7), _SKIRMISH_OPTIONS, "skirmish.mechanics:Skirmish",
            always_dice=True, starts_on_edges=True, has_terrain=True,
        ),
        Ruleset("dizzy", "Dizzy Dancing", range(2, 5), _DIZZY_OPTIONS, "dizzy.mechanics:Dizzy", on_board=True),
        _paper_game("dizzy-indignity", "Dizzy Indignity", _ON),
    )
}  # fmt: skip


def ruleset(setup: Setup) -> Ruleset:
    """The game that a set-up is for."""
    return RULESETS[setup.game]
