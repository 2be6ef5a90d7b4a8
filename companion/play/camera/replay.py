"""Playing a bug report again: exactly as it went, or with today's vision looking at its pictures afresh."""

import math
import random
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby
from operator import attrgetter

from companion.errors import CompanionError
from companion.journal import Journal
from companion.play.camera.bug_report import BugReport, Taken
from companion.play.camera.evidence import decoded
from companion.play.camera.feeds import as_named
from companion.play.camera.headless import Follower
from companion.play.camera.loop import FrameLoop
from companion.play.intents import CAMERA, SeeBoard, SeeDice, SeeFigures
from companion.play.session import Session
from companion.rules import FACES, Figure, Game
from companion.userdata.log import log_path
from companion.vision import LOOKS_PER_S, Frame, Source

HELD_S = 1  # The first picture is held this long beforehand, and the last afterwards, so that each can settle.
SAME_PLACE_MM = 15.0  # Two readings of one picture differ by less, and a move by more.


class ReportFootage(Source):
    """A report's frames, at the times at which the camera gave them."""

    def __init__(self, report: BugReport, name: str) -> None:
        super().__init__(name)
        self._report = report

    def _read(self) -> Generator[Frame, None, None]:
        shots, holds = self._report.index.shots, [look / LOOKS_PER_S for look in range(HELD_S * LOOKS_PER_S)]
        timed = chain(
            ((shots[0].t + t, shots[0].picture) for t in holds),
            ((shot.t + HELD_S, shot.picture) for shot in shots),
            ((shots[-1].t + HELD_S + 1 / LOOKS_PER_S + t, shots[-1].picture) for t in holds),
        )
        for picture, times in groupby(timed, lambda each: each[1]):
            image = decoded(self._report.pictures[picture])
            if not image.ndim:
                raise CompanionError(f"A picture in {self.name} is damaged. Save or copy the report again.")
            yield from (Frame(image, t) for t, _ in times)


class Replay(Follower):
    """The tape is played silently up to the first picture, which leaves the referee just as it then was.

    The rest is played frame by frame. With `look_again`, the frame loop sees the table and the cards for itself.
    """

    def __init__(self, report: BugReport, journal: Journal, look_again: bool = False) -> None:
        super().__init__()
        index, look_again = report.index, look_again or not report.exact
        self.photos, self._saved = False, Game.replay(index.actions).state
        self._now_s = self._clock_ahead_s = 0.0
        game = Game.replay(index.actions[: index.actions_before])
        game_id = journal.begin(Game.replay(index.actions[:1]))
        past = zip(game.actions[1:], index.sources[1:], strict=False)
        journal.extend(game_id, [(action, source, None) for action, source in past], game.state)
        session = self.session = Session(game, journal, game_id, index.app_rolls, _faces(report.tape).__next__)
        session.clock = lambda: self._now_s
        before = report.tape[: index.shots[0].taken]
        for taken in _with_poses_from_zero(before) if look_again else before:
            self._play(taken)
        self._due = deque(_timed(report))
        if look_again:
            self._due = deque((t, taken) for t, taken in self._due if not _is_seen(taken))
            self._clock_ahead_s = self._now_s - index.shots[0].t - HELD_S
            self.follow(FrameLoop(session, report.table))
        else:
            session.listen(self._updates.append)

    @property
    def is_as_saved(self) -> bool:
        """Whether the game now stands as it did when the report was made, to within what a camera can tell."""
        assert self.session
        now, saved = self.session.state, self._saved
        return (now.turn, now.to_act, now.outcome) == (saved.turn, saved.to_act, saved.outcome) and all(
            _is_alike(figure, now.figures[name]) for name, figure in saved.figures.items()
        )

    def _see(self, frame: Frame) -> bool:
        while self._due and self._due[0][0] <= frame.t:
            t, taken = self._due.popleft()
            self._play(taken)
            self._clock_ahead_s = taken.at_s - t
        self._now_s = frame.t + self._clock_ahead_s
        return self.loop is not None and super()._see(frame)

    def _play(self, taken: Taken) -> None:
        assert self.session
        self._now_s = taken.at_s
        if self.session.send(taken.intent).exception():  # The app goes on after a fault, and so does its replay.
            self.warnings = (f"The game met a fault. Details: {log_path()}",)
        if isinstance(taken.intent, SeeFigures):
            self._sighting = as_named(taken.intent.sighting, self.session)


def _is_alike(one: Figure, other: Figure) -> bool:
    facts = attrgetter("state", "damage", "die", "square", "facing")
    is_apart = one.on_table and one.at and other.at and math.dist(one.at, other.at) > SAME_PLACE_MM
    return facts(one) == facts(other) and not is_apart


def _is_seen(taken: Taken) -> bool:
    """Whether the frame loop sent it."""
    return isinstance(taken.intent, SeeFigures | SeeBoard | SeeDice) or taken.intent.source == "card"


def _timed(report: BugReport) -> Iterator[tuple[float, Taken]]:
    """Each entry after the first picture, with the time of the frame before which it is played."""
    shots, tape = report.index.shots, report.tape
    done = shots[0].taken
    for t, taken_by_then in (*((shot.t + HELD_S, shot.taken) for shot in shots), (shots[-1].t + 1.5 * HELD_S, None)):
        is_read = False
        for taken in tape[done:taken_by_then]:
            yield math.nextafter(t, math.inf) if is_read and not _is_seen(taken) else t, taken
            is_read, done = is_read or taken.intent.source == CAMERA, done + 1


def _faces(tape: Sequence[Taken]) -> Iterator[int]:
    """The app's rolls as they fell, and then more, for a game that goes another way."""
    yield from (face for taken in tape for face in taken.rolled)
    dice = random.Random(0)
    while True:
        yield dice.choice(FACES)


def _with_poses_from_zero(tape: Sequence[Taken]) -> Iterator[Taken]:
    """With each piece's poses numbered so that its last is 0, from which a new watcher counts on."""
    sightings = (taken.intent.sighting for taken in tape if isinstance(taken.intent, SeeFigures))
    last = {piece.id: piece.pose for sighting in sightings for piece in sighting.figures}
    for taken in tape:
        if isinstance(taken.intent, SeeFigures):
            pieces = tuple(replace(each, pose=each.pose - last[each.id]) for each in taken.intent.sighting.figures)
            yield taken._replace(intent=SeeFigures(replace(taken.intent.sighting, figures=pieces), source=CAMERA))
        else:
            yield taken
