"""The log's records. The SQLite store, its backups and the JSON export all hold these types."""

import hashlib
import uuid
from datetime import UTC, datetime, time, timedelta
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.journal.names import storable
from companion.rules import Action, GameName, Setup, State, options

ID_LENGTH = 12  # Short enough to type, and long enough that games from different tablets do not share one.
MAX_NOTES = 100_000  # Characters.
MAX_NUMBER = 10**9  # No length, count or score in a real game comes near this.
EARLIEST_YEAR = 1970  # Windows cannot show an earlier moment in local time.
AFTERWARDS = "afterwards"  # The `source` of a game whose result was typed in.
DEMO = "demo"  # The `source` of the bundled recording.
GUESS = "guess"  # The `source` of the last step of a game that ended with a question open.
TYPED_TIME = time(12)  # The time of day that is stored with a typed date.
RESULT_PHOTO = 0  # A game that was logged afterwards has no turns, so its one photo is kept under this number.
TICK = timedelta(microseconds=1)  # The least that a stored moment can grow by.

# The slots in which the store keeps pictures. A game has its figures' portraits, and may have a player's own photo.
PORTRAIT = "portrait "  # Followed by the figure's id.
OWN_PHOTO = "photo"
FACE = "face"  # A named figure's latest portrait.

# An id is used in file and folder names, so it is limited to hex digits.
GameId = Annotated[str, Meta(pattern=f"^[0-9a-f]{{{ID_LENGTH}}}", max_length=ID_LENGTH)]
Moment = Annotated[datetime, Meta(tz=True)]
Count = Annotated[int, Meta(ge=0, le=MAX_NUMBER)]
Length = Annotated[float, Meta(ge=0)]


class Stored(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Base of the immutable stored records. Decoding fails on an unknown field, so newer data is never dropped."""


class Family(Stored, frozen=True):
    """The family rules that a game was played by."""

    mission: options.Mission = "none"
    rounds: Count = 0  # The limit, if there is one.
    extra_points: tuple[Count, ...] = ()  # By seat, over the smallest allowance. Empty without a handicap.
    gentle: bool = False


def family_of(setup: Setup) -> Family | None:
    """A set-up's family rules, if it has any."""
    points = [options.points_of(setup, player.name) for player in setup.players]
    extra = tuple(each - min(points) for each in points) if len(set(points)) > 1 else ()
    family = Family(options.mission(setup), options.round_limit(setup) or 0, extra, options.is_gentle(setup))
    return None if family == Family() else family


class Summary(Stored, frozen=True):
    """What is known of a game without replaying it. `players` are today's names, in seating order."""

    id: GameId
    game: GameName
    players: Annotated[tuple[str, ...], Meta(min_length=1)]
    started: Moment
    updated: Moment
    source: str = ""
    actions: Count = 0  # How many are stored. 0 for a game that was logged afterwards.
    turn: Count = 0
    seconds: Count = 0  # Playing time, without the long breaks.
    finished: bool = False
    winner_seat: Count | None = None
    scores: tuple[float, ...] = ()  # By seat. Empty if nobody scored.
    family: Family | None = None
    counts: tuple[tuple[Count, Count], ...] = ()  # By seat: rounds held and points lost. Only if they decided it.
    guessed: bool = False  # Its result rests on a question that nobody answered.
    notes: Annotated[str, Meta(max_length=MAX_NOTES)] = ""
    closes_series: bool = False
    put_away: bool = False  # Unfinished, but not offered for resuming.
    split_from: GameId | None = None  # If two copies of a game went on differently, the id of the other.
    veterans: tuple[tuple[str, GameId], ...] = ()  # Each named figure's id in this game, and its Veteran's.
    app_rolls: bool | None = None  # Or the players do. None in a game without dice, and in an older one.

    @property
    def winner(self) -> str | None:
        """The winner's name, "draw", or None while the game is unfinished."""
        if self.winner_seat is not None:
            return self.players[self.winner_seat]
        return "draw" if self.finished else None

    @property
    def by_hand(self) -> bool:
        """Whether the game was logged afterwards, so that only its result is known."""
        return self.actions == 0

    @property
    def local_start(self) -> datetime:
        """When the game began by the wall clock, with no time zone. A typed date reads the same in every zone."""
        # Older apps stored a game that was logged on its own day as a moment in UTC, with `updated` the same.
        is_typed = self.source == AFTERWARDS and (self.started != self.updated or self.started.time() == TYPED_TIME)
        return (self.started if is_typed else self.started.astimezone()).replace(tzinfo=None)

    @property
    def minutes(self) -> int:
        """How long the play took."""
        return round(self.seconds / 60)

    def reached(self, state: State, actions: int) -> "Summary":
        """This summary, updated with the turn and result in `state`."""
        names = [player.name for player in state.setup.players]
        winner = state.outcome.winner if state.outcome else None
        scores = tuple(float(state.score.get(name, 0)) for name in names)
        return replace(
            self,
            actions=actions,
            turn=state.turn,
            finished=state.outcome is not None,
            winner_seat=None if winner is None else names.index(winner),
            scores=scores if any(scores) else (),
            family=family_of(state.setup),
            counts=_counts(state),
        )


def _counts(state: State) -> tuple[tuple[int, int], ...]:
    if not (state.outcome and state.outcome.how in ("count", "pond")):
        return ()
    from companion.rules import queries  # Imported late, because it loads Shapely.

    counts = (queries.count_of(state, player.name) for player in state.setup.players)
    return tuple((count.held, count.lost) for count in counts)


class LoggedAction(Stored, frozen=True):
    """An action, with its time and its source, such as a tap or the camera."""

    at: Moment
    action: Action
    source: str = ""
    dice_from: str | None = None


class GameRecord(Stored, frozen=True):
    """A whole game. The steps name the players as they were called when it began."""

    summary: Summary
    steps: tuple[LoggedAction, ...] = ()
    photos: dict[Count, bytes] = {}  # JPEGs, by turn.
    portraits: dict[str, bytes] = {}  # JPEGs, by figure.


class Measurement(Stored, frozen=True):
    """One measurement of a player's finger."""

    at: Moment
    finger_mm: Length
    half_finger_mm: Length | None = None
    plus_minus_mm: Length | None = None


class PlayerProfile(Stored, frozen=True):
    """A returning player. Measurements run from the oldest to the newest."""

    name: str
    seen: Moment
    colour: str = ""
    measurements: tuple[Measurement, ...] = ()
    formerly: tuple[str, ...] = ()  # The names that they were renamed from.

    @property
    def finger_mm(self) -> float | None:
        """The latest finger."""
        return self.measurements[-1].finger_mm if self.measurements else None

    @property
    def half_finger_mm(self) -> float | None:
        """The latest half-finger."""
        return self.measurements[-1].half_finger_mm if self.measurements else None

    @property
    def plus_minus_mm(self) -> float | None:
        """The uncertainty of the latest measurement."""
        return self.measurements[-1].plus_minus_mm if self.measurements else None

    def joined(self, other: "PlayerProfile") -> "PlayerProfile":
        """Merge two profiles of the same player. The result has this one's name."""
        older, newer = sorted((other, self), key=lambda profile: profile.seen)
        measurements = sorted(dict.fromkeys(other.measurements + self.measurements), key=lambda each: each.at)
        formerly = tuple(dict.fromkeys(self.formerly + other.formerly))
        return PlayerProfile(self.name, newer.seen, newer.colour or older.colour, tuple(measurements), formerly)


class Veteran(Stored, frozen=True):
    """A figure with a name, known from game to game. No player has two of one name."""

    id: GameId
    player: str
    name: str
    updated: Moment
    kind: str = ""
    retired: bool = False
    folds: Annotated[int, Meta(ge=1, le=MAX_NUMBER)] = 1  # The first fold, and each heir to its name.
    also: tuple[GameId, ...] = ()  # The ids of other records that turned out to be this figure.

    @property
    def ids(self) -> tuple[str, ...]:
        """Every id by which a game may refer to it."""
        return (self.id, *self.also)

    def joined(self, other: "Veteran") -> "Veteran":
        """Merge two records of the same figure. The result has this one's id, and the later one's details."""
        later = other if other.updated > self.updated else self
        return replace(later, id=self.id, also=tuple(sorted({*self.ids, *other.ids} - {self.id})))


def tidy_notes(notes: str) -> str:
    """Typed notes, cleaned for storing. Raises CompanionError if they are too long."""
    if len(notes) > MAX_NOTES:
        raise CompanionError(f"Those notes are too long. Cut them to {MAX_NOTES:,} characters.")
    return storable(notes).strip()


def now() -> datetime:
    """The time, in UTC."""
    return datetime.now(UTC)


def later_than(moment: datetime) -> datetime:
    """The time of an edit, which must follow the last even on a coarse or a wrong clock."""
    return max(now(), moment) + TICK


def new_id() -> str:
    """A random game id."""
    return id_from(uuid.uuid4().bytes)


def id_from(data: bytes) -> str:
    """A game id made by hashing the data. It begins with a letter, or a spreadsheet might take it for a number."""
    digest = hashlib.sha256(data)
    return "abcdef"[digest.digest()[-1] % 6] + digest.hexdigest()[: ID_LENGTH - 1]
