"""Everything that is fixed before a game starts."""

from typing import Literal

from msgspec import Struct

from companion.primitives import Point as Point

GameName = Literal["indignity", "skirmish", "dizzy", "dizzy-indignity"]
Facing = Literal["north", "east", "south", "west"]
Edge = Literal["front", "right", "back", "left"]
ComputerLevel = Literal["easy", "fair", "hard"]
Status = Literal["standing", "fainted", "slain", "retreated"]


class Record(Struct, frozen=True, omit_defaults=True):
    """Plain data that never changes, and that the journal can store."""


class Player(Record, frozen=True):
    """Someone at the table. The rules carry the paper's colour but never read it."""

    name: str
    finger_mm: float | None = None
    half_finger_mm: float | None = None
    colour: str = ""  # A colour word or #rrggbb; empty if not known.
    foil_frogs: bool = False
    computer: ComputerLevel | None = None  # How well the computer plays this seat, if it does. The rules never ask.
    points: int | None = None  # This player's own allowance, as a handicap. Without it, the `points` option's.


class Creature(Record, frozen=True):
    """A kind of Indignity figure."""

    kind: str
    cost: int
    move_fingers: float
    falls_at: int
    inflicts: int
    radius_mm: float
    endurance: int
    throw_range: int
    retaliates: bool = False
    flies: bool = False
    crumples: tuple[str, ...] = ()  # What each indignity in turn crumples, such as "a wing".


class Ability(Record, frozen=True):
    """Something a Dice Skirmish figure may spend actions on."""

    name: str
    cost: int


class Figure(Record, frozen=True):
    """A figure, tile or prop: what it is, where it lies and how it fares. Each game uses the fields it needs."""

    id: str
    player: str | None  # None for a prop.
    kind: str = ""  # A creature's kind, or a Skirmish figure's or Dizzy character's name.

    at: Point | None = None  # None for a tile, and in a game tracked without positions.
    radius_mm: float | None = None  # Without it, the kind's usual size.
    outline_mm: tuple[Point, ...] = ()  # Offsets from `at`. Without it, the outline is the circle.

    square: str | None = None  # None until the tile is placed.
    facing: Facing | None = None
    face_down: bool = False
    catches: tuple[Edge, ...] = ()
    caughts: tuple[Edge, ...] = ()
    throw_range: int = 0
    skill: str = ""
    marker: int | None = None  # The number printed on the tile's face.

    melee: int = 0
    ranged: int = 0
    max_range: int | None = None
    abilities: tuple[Ability, ...] = ()

    state: Status = "standing"
    damage: int = 0
    falls_at: int | None = None  # The rules fill this in, and the next two, when the game starts.
    endurance: int | None = None  # What is left. A tile's is given at set-up.
    full_endurance: int | None = None
    wounds: tuple[str, ...] = ()  # The body location of each hit, where those are tracked.
    rage: int = 0
    die: int | None = None
    acted: bool = False  # This turn, or with dice this round.
    attacked: bool = False  # This turn.
    began_at: Point | None = None  # Where this turn's move began, while it may still be adjusted.
    leg_mm: float = 0.0  # That move's length and its cost in actions, which an adjustment gives back.
    leg_actions: int = 0
    travelled_mm: float = 0.0  # This turn, or with dice this round.
    withdrew: bool = False  # It backed out of a zone this turn, and so may not attack.
    surrendered: bool = False  # It left because its player is out, which scores nothing; or it has never come on.

    name: str = ""  # What its player calls this very fold. No two in an army have the same.
    king: bool = False  # In a started game, only if the mission is to guard the king.

    @property
    def on_table(self) -> bool:
        """Whether it is still in play, standing or fainted."""
        return self.state in ("standing", "fainted")


class Terrain(Record, frozen=True):
    """Rough or blocking ground: a circle, or an outline given as offsets from `at`."""

    kind: Literal["rough", "blocking"]
    at: Point
    radius_mm: float
    outline_mm: tuple[Point, ...] = ()


class Setup(Record, frozen=True):
    """A game about to start."""

    game: GameName
    players: tuple[Player, ...]  # In seating order.
    figures: tuple[Figure, ...]
    options: dict[str, str] = {}
    terrain: tuple[Terrain, ...] = ()
    field: tuple[Point, ...] = ()  # Empty for an endless table.
    creatures: tuple[Creature, ...] = ()  # Kinds that are not built in. A started game lists every kind it uses.
    anywhere: bool = False  # A position from mid-game: points and deployment are not checked.
    first: str | None = None  # Who won the toss, or was chosen. In Indignity it only settles equal fingers.
