"""A bug report: one zip file with the game's log, the session's tape, and the last minute of frames."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal, NamedTuple

import msgspec
from PIL import Image

from calibration.table import Table
from companion import __version__
from companion.errors import CompanionError
from companion.play import intents
from companion.play.camera.evidence import KeptFrame
from companion.play.session import Session
from companion.rules import Action
from companion.rules.commands import Assign, Dice, Undo
from companion.vision import LOOKS_PER_S

FORMAT: Literal["indignity-bug-report"] = "indignity-bug-report"
VERSION = 2
INDEX, TAPE, TABLE = "report.json", "tape.msgpack", "kitchen.table"
MOST_MB = 200  # Unpacked: the most frames that are kept, and the tape of a long game between large armies.
MOST_PIXELS = 40_000_000  # More than any video camera sends.
STILL_S = 3.0  # Version 1 kept no frames of a still table. One is shown for up to this long, which is enough to settle.

_Count = Annotated[int, msgspec.Meta(ge=0)]
_Seconds = Annotated[float, msgspec.Meta(ge=0, le=10**7)]


class Shot(NamedTuple):
    """A frame that the loop was fed."""

    t: _Seconds
    picture: _Count
    taken: _Count  # How long the tape was once the frame had been read.


class Taken(NamedTuple):
    """An entry of the tape."""

    at_s: float  # By the session's clock.
    rolled: tuple[int, ...]  # By the app.
    intent: intents.Intent


class _Versioned(msgspec.Struct, frozen=True):
    format: Literal["indignity-bug-report"]
    version: int


class _Logged(_Versioned, frozen=True):
    app_version: str
    actions: tuple[Action, ...]  # The whole game, as it stood when the report was made.
    sources: tuple[str, ...]  # What asked for each action: the camera, a tap, a card and so on.


class Index(_Logged, frozen=True):
    actions_before: Annotated[int, msgspec.Meta(ge=1)]  # Those played before the tape began.
    app_rolls: bool  # When it began.
    shots: Annotated[tuple[Shot, ...], msgspec.Meta(min_length=1)]


class _IndexV1(_Logged, frozen=True):
    frames: Annotated[tuple[tuple[_Seconds, _Count], ...], msgspec.Meta(min_length=1)]  # Time, and actions by then.


@dataclass(frozen=True)
class BugReport:
    """A report that has been read. Version 1 did not keep what the camera saw, so it is not `exact`."""

    index: Index
    tape: tuple[Taken, ...]
    pictures: tuple[bytes, ...]  # In JPEG.
    table: Table | None  # A printed board needs none.
    exact: bool = True


class Draft:
    """A report of a game as it stands now. That is quick, and `to_bytes` is not."""

    def __init__(self, session: Session, frames: Sequence[KeptFrame]) -> None:
        start = min(range(len(frames)), key=lambda n: (not frames[n].settled, not frames[n].clear), default=0)
        self._session, self._frames = session, frames[start:]  # From a settled table, with no hand over it.
        self._entries, self._game = session.tape.so_far()

    def to_bytes(self) -> bytes:
        """The report's file."""
        session, frames, game = self._session, self._frames, self._game
        if not frames:
            raise CompanionError("The camera has seen nothing of this game yet, so there is nothing to save.")
        numbers = {jpeg: number for number, jpeg in enumerate(dict.fromkeys(frame.jpeg for frame in frames))}
        steps = session.journal.record(session.journal.stored_id(session.game_id)).steps[: len(game.actions)]
        whole_s = int(frames[0].t)  # So that each frame stays in its own tenth of a second.
        index = Index(
            FORMAT, VERSION, __version__, tuple(game.actions), tuple(step.source for step in steps),
            session.tape.actions_before, session.tape.app_rolls,
            tuple(Shot(round(frame.t - whole_s, 4), numbers[frame.jpeg], frame.taken) for frame in frames),
        )  # fmt: skip
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(INDEX, msgspec.json.encode(index, enc_hook=lambda number: number.item()))
            archive.writestr(TAPE, msgspec.msgpack.encode([msgspec.Raw(entry) for entry in self._entries]))
            if frames[0].table:
                archive.writestr(TABLE, frames[0].table.to_bytes())
            for jpeg, number in numbers.items():
                archive.writestr(_picture_name(number), jpeg, zipfile.ZIP_STORED)
            if _is_too_large(archive):
                raise CompanionError(f"This game is too long for a bug report of {MOST_MB} MB. Export it from the log.")
        return data.getvalue()


def read_report(path: Path) -> BugReport:
    """A report of any version. Its size is checked before anything is unpacked."""
    cure = "Give a file that “That was wrong” saved."
    try:
        file = path.open("rb")
    except OSError as error:
        raise CompanionError(f"Cannot read {path}: {error.strerror}. Check its name.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            if _is_too_large(archive):
                raise CompanionError(f"{path} unpacks to more than the {MOST_MB} MB that a bug report may be. {cure}")
            version = msgspec.json.decode(archive.read(INDEX), type=_Versioned).version
            if version > VERSION:
                raise CompanionError(f"{path} is from a newer version of this app. Update the app to replay it.")
            return _unpacked(archive, version)
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, KeyError, ValueError, RuntimeError,
            msgspec.DecodeError, Image.DecompressionBombError) as error:  # fmt: skip
        raise CompanionError(f"{path} is not a bug report, or is damaged. {cure}") from error


def _is_too_large(archive: zipfile.ZipFile) -> bool:
    return sum(entry.file_size for entry in archive.infolist()) > MOST_MB * 10**6


def _unpacked(archive: zipfile.ZipFile, version: int) -> BugReport:
    if version == 1:
        index, tape = _upgraded(msgspec.json.decode(archive.read(INDEX), type=_IndexV1))
    else:
        index = msgspec.json.decode(archive.read(INDEX), type=Index)
        taken = msgspec.msgpack.decode(archive.read(TAPE), type=list[Taken])
        # None of them was stale, or it would not be on the tape.
        tape = tuple(each._replace(intent=msgspec.structs.replace(each.intent, version=None)) for each in taken)
    if not index.actions_before <= len(index.actions) == len(index.sources):
        raise ValueError("the log is cut short")
    pictures = tuple(archive.read(_picture_name(n)) for n in range(max(shot.picture for shot in index.shots) + 1))
    for jpeg in pictures:
        with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as picture:
            if picture.width * picture.height > MOST_PIXELS:
                raise ValueError("a frame is too large")
    with TemporaryDirectory() as folder:
        table = Table.load(archive.extract(TABLE, folder)) if TABLE in archive.namelist() else None
    return BugReport(index, tape, pictures, table, exact=version > 1)


def _upgraded(old: _IndexV1) -> tuple[Index, tuple[Taken, ...]]:
    """Version 1 has no tape, so the taps are picked out of the log."""
    played = max(1, old.frames[0][1])
    tape, shots, t, count = list[Taken](), list[Shot](), 0.0, played
    ends = [*(end for end, _ in old.frames[1:]), old.frames[-1][0] + STILL_S]
    for picture, ((start, reached), end) in enumerate(zip(old.frames, ends, strict=True)):
        tape += _taps(old, count, reached, t)
        count = max(count, reached)
        looks = max(1, round(min(end - start, STILL_S) * LOOKS_PER_S))
        shots += [Shot(t + look / LOOKS_PER_S, picture, len(tape)) for look in range(looks)]
        t += looks / LOOKS_PER_S
    tape += _taps(old, count, len(old.actions), t)
    log = old.app_version, old.actions, old.sources
    return Index(FORMAT, VERSION, *log, played, False, tuple(shots)), tuple(tape)


def _taps(old: _IndexV1, start: int, stop: int, t: float) -> Iterator[Taken]:
    """The taps among these actions, up to any undo by the camera: after that it was playing old ones again."""
    for action, source in zip(old.actions[start:stop], old.sources[start:stop], strict=True):
        if source == intents.CAMERA and isinstance(action.command, Undo):
            return
        # A round's dice are logged as the camera's if it read them, but it took a tap to deal them.
        if source not in (intents.CAMERA, "card") or isinstance(action.command, Dice | Assign):
            yield Taken(t, (), intents.Play((action.command,)))


def _picture_name(number: int) -> str:
    return f"frames/{number:04}.jpg"
