"""The registry of games: one `Ruleset` each. It is light to import, so that listing old games needs no geometry."""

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
    needs: str = ""  # A switch that must be on for this option to matter.


def _pick(name: str, title: str, text: str, *choices: str, needs: str = "") -> Option:
    return Option(name, title, text, choices[0], choices, needs=needs)


def _measuring() -> tuple[Option, ...]:
    return (
        _pick("positions", "Positions", "Off keeps track of turns and damage only, and measures nothing.", "on", "off"),
        Option(
            "tolerance", "Tolerance", "Millimetres of a miss that are forgiven.", "3",
            most=50, is_length=True, needs="positions",
        ),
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
            "1829", least=50, most=100_000, step=100, is_length=True, needs="positions",
        ),
        _pick("dice", "Dice", "Dice give each figure its order, its actions and its defence.", *switch),
        _pick("throws", "Throws", "A figure may throw an enemy instead of attacking it.", *switch),
        *_rounds(needs="dice"),
        _faint(needs="throws"),
        *_measuring(),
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


def _paper_game(name: GameName, title: str, *switch: str) -> Ruleset:
    return Ruleset(
        name, title, range(2, 5), _indignity(*switch), "indignity.mechanics:Indignity",
        uses_fingers=True, scores_series=True, harm=("indignity", "indignities"),
    )  # fmt: skip


_SKIRMISH_OPTIONS = (
    _pick("damage", "Damage", "One hit kills, or two, or fifteen over five body parts.", "one", "two", "locations"),
    *_rounds(),
    Option(
        "increment",
        "Increment",
        "Millimetres moved for one action.",
        "25.4",
        least=1,
        most=1000,
        step=12.7,
        is_length=True,
    ),
    *_measuring(),
)
_DIZZY_OPTIONS = (_pick("board", "Board", "Columns by rows.", "3x4", "4x4", "4x5", "5x5", "5x6", "6x6"), _faint())

RULESETS: dict[GameName, Ruleset] = {
    each.name: each
    for each in (
        _paper_game("indignity", "Indignity", "off", "on"),
        Ruleset(
            "skirmish", "Dice Skirmish", range(2, 7), _SKIRMISH_OPTIONS, "skirmish.mechanics:Skirmish",
            always_dice=True, starts_on_edges=True, has_terrain=True,
        ),
        Ruleset("dizzy", "Dizzy Dancing", range(2, 5), _DIZZY_OPTIONS, "dizzy.mechanics:Dizzy", on_board=True),
        _paper_game("dizzy-indignity", "Dizzy Indignity", "on", "off"),
    )
}  # fmt: skip


def ruleset(setup: Setup) -> Ruleset:
    """The game that a set-up is for."""
    return RULESETS[setup.game]
