"""The figures that the camera finds before a game, as the armies it starts with."""

from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from calibration.table import Table
from companion.errors import CompanionError
from companion.play.referee.observed import CLEAR_MM, apart_mm, as_recorded
from companion.rules import Figure, Player, Point, Setup
from companion.rules.setups import problems
from companion.vision import Army, Sighting, Tracked

ANY_MODEL = "figure"  # What vision calls a Dice Skirmish figure, which may be any shape.


def army_of(player: Player, roster: Iterable[str] = ()) -> Army:
    """What the camera needs to know of a player. One named for a colour is taken to play in it."""
    return Army(player.name, player.colour or player.name, player.foil_frogs, tuple(roster))


def field_of(table: Table) -> tuple[Point, ...]:
    """The field for a set-up: what the corner markers span, and a margin."""
    return tuple((x, y) for x, y in table.field_mm.round(1).tolist())


def figures_of(seen: Iterable[Tracked]) -> tuple[Figure, ...]:
    """Figures for a set-up, with the ids, places and outlines that the camera gave them."""
    return tuple(as_recorded(Figure(tracked.id, tracked.army, tracked.kind), tracked) for tracked in seen)


class AutoDeployment:
    """With nobody to ask, the armies count as deployed when the rosters are full, or else at the first move."""

    def __init__(self, setup: Setup, armies: Sequence[Army]) -> None:
        self._setup, self._armies = setup, armies
        self.figures: tuple[Tracked, ...] = ()

    def is_done(self, sighting: Sighting) -> bool:
        """Take in a sighting. If this is true, the game starts from `figures`, and the sighting is its first."""
        known = {figure.id: figure for figure in self.figures}
        moved = any(apart_mm(f.centre_mm, known[f.id].centre_mm) > CLEAR_MM for f in sighting.figures if f.id in known)
        if moved and not self._absent():
            declared = {army.name for army in self._armies if army.roster}
            self.figures += tuple(f for f in sighting.figures if f.id not in known and f.army in declared)
            return True
        self.figures = sighting.figures
        counts = Counter(figure.army for figure in self.figures)
        return all(army.roster and counts[army.name] >= len(army.roster) for army in self._armies)

    def setup(self) -> tuple[Setup, list[str]]:
        """The game as deployed, and what is irregular about that. The table is taken as it is."""
        if absent := self._absent():
            raise CompanionError(
                f"No {absent[0]} figure was seen on the field. Check --armies, and deploy inside the corner markers."
            )
        setup = replace(self._setup, figures=figures_of(self.figures))
        counts = Counter(figure.army for figure in self.figures)
        remarks = [
            f"Only {counts[army.name]} of {army.name}'s {len(army.roster)} figures were seen."
            for army in self._armies
            if counts[army.name] < len(army.roster)
        ]
        broken = [problem.why for problem in problems(setup)]
        return replace(setup, anywhere=bool(broken)), remarks + broken[:1]

    def _absent(self) -> list[str]:
        return [army.name for army in self._armies if all(figure.army != army.name for figure in self.figures)]
