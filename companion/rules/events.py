"""What happened. Events carry results, so folding them needs no rules and an old game never changes."""

from typing import Literal

from companion.rules.commands import Side, Spin
from companion.rules.model.setup import Facing, Figure, Point, Record, Setup, Status, Terrain
from companion.rules.model.state import Outcome, Phase


class _Event(Record, frozen=True, tag_field="event"):
    """One fact."""


class Started(_Event, frozen=True, tag="started"):
    """The game began, with every option, kind and figure filled in."""

    setup: Setup
    first: str


class Awaited(_Event, frozen=True, tag="awaited"):
    """The game waits for a player to place, roll or assign."""

    phase: Phase
    player: str


class RoundBegan(_Event, frozen=True, tag="roundbegan"):
    """A round with dice began: all dice came back."""

    round: int
    first: str


class TurnBegan(_Event, frozen=True, tag="turnbegan"):
    """A player's turn began. With dice, that is their turn to activate one figure."""

    player: str
    turn: int
    round: int


class TurnEnded(_Event, frozen=True, tag="turnended"):
    """A turn or an activation ended. `passed` means that nothing was done in it."""

    player: str
    passed: bool = False


class Rolled(_Event, frozen=True, tag="rolled"):
    """A player rolled their dice for the round."""

    player: str
    values: tuple[int, ...]


class Assigned(_Event, frozen=True, tag="assigned"):
    """A figure was given a die."""

    figure: str
    die: int


class Activated(_Event, frozen=True, tag="activated"):
    """A figure began to spend its actions."""

    figure: str
    actions: int


class Built(_Event, frozen=True, tag="built"):
    """Terrain was put down."""

    terrain: Terrain


class Moved(_Event, frozen=True, tag="moved"):
    """A figure travelled. The path runs from its old centre to its new one, and is empty without positions.

    A move that `amends` replaces the figure's last one, and its path starts where that began.
    """

    figure: str
    path: tuple[Point, ...]
    fingers: float = 0.0
    outline_mm: tuple[Point, ...] = ()
    length_mm: float = 0.0
    actions: int = 0
    amends: bool = False
    withdrew: bool = False


class Placed(_Event, frozen=True, tag="placed"):
    """A figure was put down, re-seated or teleported, none of which is a move."""

    figure: str
    at: Point
    outline_mm: tuple[Point, ...] = ()


class Attacked(_Event, frozen=True, tag="attacked"):
    """A figure attacked, or set out to throw. With dice, it hits if `roll` is at least `needed`."""

    figure: str
    target: str
    how: Literal["attack", "melee", "shoot", "throw"] = "attack"
    hit: bool = True
    roll: int | None = None
    needed: int | None = None
    actions: int = 0


class Hurt(_Event, frozen=True, tag="hurt"):
    """A figure took indignities or hits."""

    figure: str
    amount: int
    by: str | None = None
    retaliation: bool = False
    location: str | None = None


class Healed(_Event, frozen=True, tag="healed"):
    """A figure lost some of its damage, the oldest wounds first."""

    figure: str
    amount: int


class Used(_Event, frozen=True, tag="used"):
    """A figure used an ability. `rage` is what that adds to its next attack roll."""

    figure: str
    ability: str
    actions: int
    rage: int = 0


class Laid(_Event, frozen=True, tag="laid"):
    """A tile was put on a square."""

    figure: str
    square: str
    facing: Facing
    face_down: bool = False


class Flipped(_Event, frozen=True, tag="flipped"):
    """Every tile was turned face up."""


class Turned(_Event, frozen=True, tag="turned"):
    """A tile turned a quarter. `spin` is the way that this makes its throw go."""

    figure: str
    side: Side
    facing: Facing
    spin: Spin | None = None


class Stepped(_Event, frozen=True, tag="stepped"):
    """A tile stepped on to a square."""

    figure: str
    square: str


class Threw(_Event, frozen=True, tag="threw"):
    """A throw was made. A `Dizzied` follows for each member of the train."""

    figure: str
    target: str
    spin: Spin
    squares: int


class Dizzied(_Event, frozen=True, tag="dizzied"):
    """A member of a train lost endurance, and ended on a square or at a point. A prop's `amount` is 0."""

    figure: str
    amount: int
    by: str
    square: str | None = None
    at: Point | None = None


class Fell(_Event, frozen=True, tag="fell"):
    """A figure is no longer standing."""

    figure: str
    state: Status
    by: str | None = None
    surrendered: bool = False


class Corrected(_Event, frozen=True, tag="corrected"):
    """The players put a figure's record right. This is the whole new record."""

    record: Figure


class Redrawn(_Event, frozen=True, tag="redrawn"):
    """The field was given new corners."""

    field: tuple[Point, ...]


class Overruled(_Event, frozen=True, tag="overruled"):
    """The players set a measurement aside. `why` is what it said."""

    why: str
    figure: str | None = None


class Conceded(_Event, frozen=True, tag="conceded"):
    """A player gave up."""

    player: str


class Dethroned(_Event, frozen=True, tag="dethroned"):
    """A player is out, because their king is no longer standing."""

    player: str


class Held(_Event, frozen=True, tag="held"):
    """A round ended with the pond held by a player, or by nobody."""

    player: str | None


class Ended(_Event, frozen=True, tag="ended"):
    """The game is over."""

    outcome: Outcome
    score: dict[str, float]


class Undone(_Event, frozen=True, tag="undone"):
    """The last action was taken back."""


class Redone(_Event, frozen=True, tag="redone"):
    """The action last taken back was done again."""


Event = (
    Started | Awaited | RoundBegan | TurnBegan | TurnEnded | Rolled | Assigned | Activated
    | Built | Moved | Placed | Attacked | Hurt | Healed | Used
    | Laid | Flipped | Turned | Stepped | Threw | Dizzied | Fell
    | Corrected | Redrawn | Overruled | Conceded | Dethroned | Held | Ended | Undone | Redone
)  # fmt: skip
