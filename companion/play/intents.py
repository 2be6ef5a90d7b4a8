"""Every input to a game in progress. Taps, cards, buttons, dice, the computer and the camera all send these."""

from collections.abc import Mapping

from msgspec import Struct

from companion.play.dice.places import LyingDie
from companion.rules.commands import Command
from companion.vision import SeenBoard, Sighting

CAMERA, COMPUTER, APP = "camera", "computer", "app"  # Sources. The others are "tap", "card" and "device".


class _Intent(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="intent", tag=True):
    source: str = "tap"  # The log keeps it with whatever is played.
    version: int | None = None  # Of the snapshot that its sender saw. None for one who saw none, such as a die.


class Play(_Intent, frozen=True):
    """Carry out commands until one is refused. An attack that lacks its roll gets the app's, or awaits a `Roll`."""

    commands: tuple[Command, ...]


class EndGo(_Intent, frozen=True):
    """End the turn. With dice, a go that has not begun is that of `figure`, or else of the next in the queue."""

    figure: str | None = None


class TakeBack(_Intent, frozen=True):
    """Undo the last number typed, or else the last thing that the players did."""

    whole_go: bool = False  # Go on until the computer's go has been taken back too.


class PlayAgain(_Intent, frozen=True):
    """Redo."""


class Yes(_Intent, frozen=True):
    """Agree to whatever the screen shows first: a call, a question, the dice, or a table that does not match."""


class No(_Intent, frozen=True):
    """Decline it."""


class Allow(_Intent, frozen=True):
    """Let what this figure was called for stand. The log says so."""

    figure: str


class AcceptTable(_Intent, frozen=True):
    """Make the game match the table, wherever the two differ."""


class Answer(_Intent, frozen=True):
    """Choose an answer to the question with this text."""

    question: str
    index: int


class Correct(_Intent, frozen=True):
    """Make one of the snapshot's `corrections`."""

    text: str


class Roll(_Intent, frozen=True):
    """One real die's result, for an attack or towards a player's dice for the round."""

    face: int
    origin: str = "typed"


class CancelRoll(_Intent, frozen=True):
    """Drop the attack that waits for its die, or the dice rolled so far."""


class TypeDie(_Intent, frozen=True):
    """Say which die lies behind a figure. With no camera reading dice, the last one starts the round."""

    figure: str
    face: int


class Deal(_Intent, frozen=True):
    """Start the round with these faces, and for other figures those typed or read by the camera."""

    faces: Mapping[str, int] = {}


class RollForUs(_Intent, frozen=True):
    """Have the app roll what is due, this once."""


class WhoRolls(_Intent, frozen=True):
    """From now on the app rolls in this game, or the players do."""

    app: bool


class CorrectDie(_Intent, frozen=True):
    """Change the die that a figure was given this round."""

    figure: str
    face: int


class CorrectRoll(_Intent, frozen=True):
    """Change the latest attack's roll."""

    face: int


class OrderDone(_Intent, frozen=True):
    """The players say that the order with this text has been carried out."""

    text: str


class CarryOn(_Intent, frozen=True):
    """The computer may go on: after an undo, or although the table does not match."""


class Equip(_Intent, frozen=True):
    """Whether the players have a camera, and so real figures, and whether they have a die plugged in."""

    camera: bool
    die: bool


class CameraLeft(_Intent, frozen=True):
    """The camera's calls and ghosts go with it, and what it next sees is not taken for moves."""


class SeeFigures(_Intent, frozen=True):
    """A settled table."""

    sighting: Sighting


class SeeBoard(_Intent, frozen=True):
    """A settled board of tiles."""

    board: SeenBoard


class SeeDice(_Intent, frozen=True):
    """The dice of a settled table, after its figures."""

    dice: tuple[LyingDie, ...]


Request = (
    Play | EndGo | TakeBack | PlayAgain | Yes | No | Allow | AcceptTable | Answer | Correct
    | Roll | CancelRoll | TypeDie | Deal | RollForUs | WhoRolls | CorrectDie | CorrectRoll
    | OrderDone | CarryOn | Equip | CameraLeft
)  # fmt: skip
Intent = Request | SeeFigures | SeeBoard | SeeDice

CARDS: dict[str, type[Yes | No | EndGo | TakeBack]] = {"yes": Yes, "no": No, "end": EndGo, "undo": TakeBack}
