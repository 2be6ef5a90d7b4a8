"""A bug report: one zip file with recent frames, the table and the game's log, which `watch` replays."""

import io
import zipfile
from collections import deque
from collections.abc import Generator, Sequence
from itertools import dropwhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import msgspec

from calibration.table import Table
from companion import __version__
from companion.errors import CompanionError
from companion.journal import Journal
from companion.play.camera.evidence import KeptFrame, decoded
from companion.play.camera.feeds import armies_in
from companion.play.camera.headless import Follower, Report
from companion.play.camera.loop import FrameLoop
from companion.play.session import Session
from companion.rules import Action, Game
from companion.rules.commands import Assign, Dice
from companion.vision import LOOKS_PER_S, Army, Frame, Source

VERSION = 1
INDEX, TABLE = "report.json", "kitchen.table"
LONGEST_STILL_S = 3.0  # A picture that stood for longer is replayed for this long, which is enough to settle.


class Index(msgspec.Struct, frozen=True):
    """`frames` gives each picture's time, and the number of `actions` that had been played once it was read."""

    format: Literal["indignity-bug-report"]
    version: int
    app_version: str
    frames: tuple[tuple[float, int], ...]
    actions: tuple[Action, ...]
    sources: tuple[str, ...]  # What asked for each action: the camera, a tap, a card and so on.
    armies: tuple[Army, ...]  # With what the camera had learnt of their paper.


class _Versioned(msgspec.Struct):
    version: int


def write_report(session: Session, table: Table, frames: Sequence[KeptFrame]) -> bytes:
    """The report's file. Its footage starts with a settled table, where there is one."""
    frames = list(dropwhile(lambda frame: not frame.settled, frames)) or frames
    if not frames:
        raise CompanionError("The camera has seen nothing of this game yet, so there is nothing to save.")
    actions = tuple(session.game.actions)
    steps = session.journal.record(session.journal.stored_id(session.game_id)).steps
    times = tuple((round(frame.t - frames[0].t, 3), frame.version) for frame in frames)
    sources, armies = tuple(step.source for step in steps), tuple(armies_in(session.state))
    index = Index("indignity-bug-report", VERSION, __version__, times, actions, sources, armies)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(INDEX, msgspec.json.encode(index, enc_hook=lambda number: number.item()))
        archive.writestr(TABLE, table.to_bytes())
        for number, frame in enumerate(frames):
            archive.writestr(_frame_name(number), frame.jpeg)
    return data.getvalue()


class ReportFootage(Source):
    """A report's frames, at the pace of the camera that took them."""

    def __init__(self, path: Path) -> None:
        super().__init__(path.name)
        self._path = path
        try:
            with zipfile.ZipFile(path) as archive, TemporaryDirectory() as folder:
                if msgspec.json.decode(archive.read(INDEX), type=_Versioned).version > VERSION:
                    raise CompanionError(f"{path} is from a newer version of this app. Update the app to replay it.")
                self.index = msgspec.json.decode(archive.read(INDEX), type=Index)
                self.table = Table.load(archive.extract(TABLE, folder))
                names = {_frame_name(number) for number in range(len(self.index.frames))}
                if not names or not names <= set(archive.namelist()) or archive.testzip():
                    raise zipfile.BadZipFile("frames are missing")
        except OSError as error:
            raise CompanionError(f"Cannot read {path}: {error.strerror}. Check its name.") from error
        except (zipfile.BadZipFile, KeyError, msgspec.DecodeError) as error:
            cure = "Give a file that “That was wrong” saved."
            raise CompanionError(f"{path} is not a bug report, or is damaged. {cure}") from error

    def _read(self) -> Generator[Frame, None, None]:
        starts = [t + LONGEST_STILL_S for t, _ in self.index.frames]
        ends = [*starts[1:], starts[-1] + LONGEST_STILL_S]
        with zipfile.ZipFile(self._path) as archive:
            for number, (start, end) in enumerate(zip([0.0, *starts[1:]], ends, strict=True)):
                image = decoded(archive.read(_frame_name(number)))
                for look in range(max(1, round(min(end - start, LONGEST_STILL_S) * LOOKS_PER_S))):
                    yield Frame(image, start + look / LOOKS_PER_S)


class Replay(Follower):
    """Referees a report's footage afresh from the game as it stood, repeating the players' taps when they came."""

    def __init__(self, footage: ReportFootage, journal: Journal) -> None:
        index = footage.index
        played = index.frames[0][1]
        game = Game.replay(index.actions[:played])
        super().__init__()
        session = Session(game, journal, journal.begin(game, footage.name), app_rolls=False)
        self.follow(FrameLoop(session, footage.table, index.armies))
        self._taps = deque(
            (next((t for t, version in index.frames if version > number), index.frames[-1][0]), action.command)
            for number, (action, source) in enumerate(zip(index.actions, index.sources, strict=False))
            # A round's dice are logged as the camera's if it read them, but it took a tap to deal them.
            if number >= played and (source not in ("camera", "card") or isinstance(action.command, Dice | Assign))
        )

    def feed(self, frame: Frame) -> Report | None:
        while self.session and self._taps and self._taps[0][0] + LONGEST_STILL_S <= frame.t:
            self.session.play(self._taps.popleft()[1])
        return super().feed(frame)


def _frame_name(number: int) -> str:
    return f"frames/{number:04}.jpg"
