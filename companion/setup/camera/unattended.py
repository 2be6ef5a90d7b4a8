"""Confirming a deployment when nobody is at a screen to do it."""

import dataclasses
import math
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from calibration.table import Table
from companion.errors import CompanionError
from companion.rules import Figure, Setup, options, ruleset
from companion.rules.setups import problems, roster_figures
from companion.setup.armies import creatures
from companion.setup.camera.deployment_reader import Deployment, DeploymentReader, Request
from companion.setup.camera.marked_deployment import MarkedDeployment
from companion.setup.from_camera import field_of
from companion.setup.lineup import Seen, line_up
from companion.setup.placement import squared
from companion.setup.reserves import with_reserves
from companion.vision import MODEL, Army, Frame, Picture

FIRST_MOVE_MM = 35.0  # A figure that is only straightened, or pushed by a sleeve, goes less far.
TABLES_KEPT = 3  # A hand seldom rests in view through more than two.


@dataclass(frozen=True, eq=False)
class Proposal:
    """The figures of a settled table, with its picture."""

    seen: tuple[Seen, ...]
    picture: Picture
    table: Table | None  # A printed board needs none.
    dice: int = 0


@dataclass(frozen=True, eq=False)
class Confirmed:
    """A game that is ready to start."""

    setup: Setup
    proposal: Proposal
    remarks: tuple[str, ...]  # What is irregular about it. The table is taken as it is.


class UnattendedDeployment:
    """Reads the table as the app's confirm page does, and confirms it by itself.

    That is when the rosters are full, or else at the first move or die. A `marked` deployment is confirmed as soon as
    the table is seen to be the one in its picture.
    """

    def __init__(
        self, table: Table, setup: Setup, armies: Sequence[Army], marked: MarkedDeployment | None = None
    ) -> None:
        self.armies = tuple(armies)
        self.warnings: tuple[str, ...] = ()
        field = squared(field_of(table)) if ruleset(setup).starts_on_edges else field_of(table)
        self._setup, self._marked = replace(setup, field=field), marked
        names = frozenset(army.name for army in armies)
        models = frozenset(army.name for army in armies if not (army.roster or options.uses_fingers(setup)))
        sought = tuple(dataclasses.replace(army, roster=(MODEL,)) if army.name in models else army for army in armies)
        self._reader = DeploymentReader(
            table, Request(sought, field, names, options.uses_dice(setup), any_number=models, recall=False)
        )
        self._tables: deque[Proposal] = deque(maxlen=TABLES_KEPT)
        self._read: Deployment | None = None
        self._is_first_frame = True

    @property
    def proposal(self) -> Proposal | None:
        """The table as it last settled."""
        return self._tables[-1] if self._tables else None

    @property
    def table(self) -> Table:
        return self._reader.table

    @property
    def trouble(self) -> str | None:
        return self._reader.trouble

    @property
    def next_look(self) -> int:
        return self._reader.next_look

    def look(self, frame: Frame) -> Confirmed | None:
        """Take the next frame, until the deployment is confirmed."""
        opening, self._is_first_frame = self._is_first_frame, False
        if opening and (confirmed := self._as_marked(frame)):
            return confirmed
        read = self._reader.look(frame)
        if read is None or read is self._read:
            return None
        self._read, self.warnings = read, read.warnings
        if confirmed := self._as_marked(frame):  # A camera's first frames are often dark.
            return confirmed
        seen = tuple(each for each in read.seen if each.counted)
        # A table may have been read with a hand resting on it. The one most like this is taken to have been clear.
        before = min(reversed(self._tables), key=lambda each: len(_numbers(each.seen) ^ _numbers(seen)), default=None)
        if before and not self._absent(before.seen) and (_has_moved(before.seen, seen) or read.dice > before.dice):
            return self._confirmed(dataclasses.replace(before, seen=self._with_latecomers(before.seen, seen)))
        self._tables.append(Proposal(seen, frame.image, self._reader.table, read.dice))
        sizes = Counter(each.seat for each in seen)
        is_full = all(army.roster and sizes[seat] >= len(army.roster) for seat, army in enumerate(self.armies))
        return self.confirm() if is_full else None

    def confirm(self) -> Confirmed | None:
        """Start from the table as it was last seen, if it ever was."""
        return self._confirmed(self.proposal) if self.proposal else None

    def _as_marked(self, frame: Frame) -> Confirmed | None:
        marked = self._marked
        if marked is None or not marked.is_shown_by(frame.image):
            return None
        return self._confirmed(Proposal(marked.seen, frame.image, marked.table), exact=True)

    def _with_latecomers(self, before: tuple[Seen, ...], now: Sequence[Seen]) -> tuple[Seen, ...]:
        """A declared figure that is made out only now was there all along."""
        for each in now:
            room = len(self.armies[each.seat].roster) - sum(other.seat == each.seat for other in before)
            if room > 0 and each.number not in _numbers(before):
                before += (each,)
        return before

    def _absent(self, seen: Sequence[Seen]) -> list[str]:
        return [army.name for seat, army in enumerate(self.armies) if all(each.seat != seat for each in seen)]

    def _confirmed(self, proposal: Proposal, exact: bool = False) -> Confirmed:
        if absent := self._absent(proposal.seen):
            raise CompanionError(
                f"No {absent[0]} figure was seen on the field. Check --armies, and deploy inside the corner markers."
            )
        seen = sorted(proposal.seen, key=lambda each: -each.centre_mm[1])  # They are numbered from the north.
        figures, remarks = list[Figure](), list[str]()
        for seat, army in enumerate(self.armies):
            kinds = [each.kind if options.uses_fingers(self._setup) else MODEL for each in seen if each.seat == seat]
            figures += roster_figures(army.name, creatures(army.roster if army.roster and not exact else kinds))
            if len(kinds) < len(army.roster):
                remarks.append(f"Only {len(kinds)} of {army.name}'s {len(army.roster)} figures were seen.")
        lineup = line_up(replace(self._setup, figures=tuple(figures)), seen, declared=True)
        setup = replace(lineup.setup, figures=tuple(figure for figure in lineup.setup.figures if figure.at))
        broken = [problem.why for problem in problems(setup)]
        setup = replace(setup, anywhere=bool(broken))
        if options.uses_fingers(setup):
            setup = with_reserves(setup, {army.name: army.roster for army in self.armies})
        return Confirmed(setup, proposal, (*remarks, *broken[:1]))


def _numbers(seen: Sequence[Seen]) -> set[int]:
    return {each.number for each in seen}


def _has_moved(before: Sequence[Seen], now: Sequence[Seen]) -> bool:
    places = {each.number: each.centre_mm for each in before}
    return any(math.dist(each.centre_mm, places.get(each.number, each.centre_mm)) > FIRST_MOVE_MM for each in now)
