"""What vision is told about the armies, and what it reports about the table."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.primitives import Point as Point

Region = tuple[int, int, int, int]  # Of a picture: x, y, width and height.


@dataclass(frozen=True)
class Look:
    """One figure as it was seen once: enough to know it again."""

    silhouette: bytes  # A PNG with a pixel to the millimetre, seen square on.
    slant: float  # Radians between the line of sight and straight down.
    tones: bytes  # A sample of its colours, as `palette.packed` gives them.
    wad: bool = False  # A crumpled ball, which has a size but no shape.
    foil: bool = False


@dataclass(frozen=True)
class KnownFigure:
    """A figure that the players have confirmed."""

    kind: str
    look: Look | None = field(default=None, repr=False)  # None if the camera could not make it out.


@dataclass(frozen=True)
class Army:
    """One player's paper."""

    name: str
    colour: str  # A colour word, or #rrggbb.
    foil_frogs: bool = False
    roster: tuple[str, ...] = ()  # The declared kinds, one entry a figure; empty if not declared.
    known: tuple[KnownFigure, ...] = ()  # What was learnt of it at a deployment.


@dataclass(frozen=True)
class Detection:
    """A figure in one picture. Without a table there are no millimetres."""

    army: str
    kind: str
    centre_px: Point
    outline_px: tuple[Point, ...]
    centre_mm: Point | None = None
    outline_mm: tuple[Point, ...] = ()  # Convex, as seen from straight above.
    area_mm2: float = 0.0  # Of the paper that shows, seen square on.
    scores: Mapping[str, float] = field(default_factory=dict, compare=False)  # Each kind's chance.
    confidence: float = 1.0  # That it is a figure at all, from 0 to 1.
    look: Look | None = field(default=None, repr=False, compare=False)
    unexplained: bool = False  # Figures of its army were expected, and it is none of them.


@dataclass(frozen=True)
class Tracked:
    """A piece of paper followed from one settled table to the next. Among pieces alike, its id is only a guess."""

    id: str
    army: str
    kind: str
    centre_mm: Point
    outline_mm: tuple[Point, ...]
    hidden: bool = False  # Covered or in a moving region, so this is where it was last seen.
    pose: int = 0  # Goes up each time that it is put down looking different: turned, toppled or crumpled.
    error_mm: float = 0.0  # How far out its place may be: more where the camera is low, or part of it is hidden.


@dataclass(frozen=True)
class Sighting:
    """The table, each time a part of it settles."""

    t: float  # Seconds into the source of the newest frame read.
    figures: tuple[Tracked, ...]  # Those lying on the field. One that vanished in plain view is left out.
    # For (label, other), both changed or missing: how much worse, in nats, the piece now called `label` matches the
    # paper that was called `other`. Look alone sets it, and a pair that is left out cannot be the same paper.
    match_costs: Mapping[tuple[str, str], float] = field(default_factory=dict)
    bumped: bool = False  # The camera moved, and the table was refitted.
    after_gap: bool = False  # The table could not be seen for a while before this.
    strangers: tuple[Detection, ...] = ()  # In an army's colours, and none of its figures.


@dataclass(frozen=True)
class SeenTile:
    """A Dizzy Dancing tile on the printed board."""

    marker: int | None  # Which character's or prop's face is up; None if the tile is face down.
    square: str  # "b2"
    facing: str  # "north", "east", "south" or "west"


@dataclass(frozen=True)
class SeenBoard:
    """One look at the board. A square that has no tile and is not hidden was seen to be empty."""

    tiles: tuple[SeenTile, ...]
    hidden: frozenset[str]  # Squares under a hand, under glare or out of the picture: whatever was there may still be.
    crooked: frozenset[str]  # Squares whose tile is askew, half off or on another, so its reading is a best guess.
    corners_px: tuple[Point, ...]  # The board's: north-west, north-east, south-east, south-west.
