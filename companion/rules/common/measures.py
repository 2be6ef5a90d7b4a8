"""The measures that every game with positions shares: touching, tolerance and the camera's leniency."""

import math

from companion.rules import options
from companion.rules.geometry.bodies import Geometry, body
from companion.rules.model.setup import Figure, Record
from companion.rules.model.state import State

TOUCH_MM = 5.0
CAMERA_DOUBT_MM = 8.0
CAMERA_DOUBT_SHARE = 0.05
LENIENCY = {"strict": 0.5, "normal": 1.0, "generous": 2.0}  # How much of the camera's doubt each setting grants.


class Leeway(Record, frozen=True):
    """How much a length may miss by, and still go to the player acting."""

    tolerance_mm: float
    camera: float = 0.0  # The leniency, for a length that a camera measured.
    error_mm: float = 0.0  # That camera's own error.

    def slack_mm(self, allowance_mm: float = 0.0) -> float:
        """The forgiven excess over an allowance. Without an allowance, the forgiven depth into a zone."""
        camera_mm = self.camera * (CAMERA_DOUBT_MM + CAMERA_DOUBT_SHARE * allowance_mm)
        return max(self.tolerance_mm, camera_mm) + self.error_mm

    def units_begun(self, length_mm: float, unit_mm: float) -> int:
        """How many fingers or increments a length takes, counting one that is only begun."""
        whole = math.floor(length_mm / unit_mm)
        return whole if length_mm <= whole * unit_mm + self.slack_mm(whole * unit_mm) + 1e-9 else whole + 1


def doubt(state: State, seen: bool = False, error_mm: float = 0.0) -> Leeway:
    """The doubt for a length that was typed or tapped, or else seen by camera."""
    camera = LENIENCY.get(options.word(state.setup, "leniency"), 1.0) if seen else 0.0
    return Leeway(options.number(state.setup, "tolerance"), camera, error_mm)


def slack_mm(state: State, allowance_mm: float) -> float:
    """How far over an allowance the camera lets a length go. Zones get the slack of an allowance of 0."""
    return doubt(state, seen=True).slack_mm(allowance_mm)


def shape(figure: Figure) -> Geometry:
    """A figure's outline on the table."""
    return body(figure).grown()


def gap_mm(one: Figure, other: Figure) -> float:
    """The shortest distance between two figures' outlines."""
    return max(0.0, body(one).gap_mm(body(other)))


def enemies(state: State, figure: Figure) -> list[Figure]:
    """The other players' figures that are still on the table, standing or fainted."""
    return [other for other in state.figures.values() if other.player != figure.player and other.on_table]


def standing(state: State, player: str | None) -> list[Figure]:
    """A player's figures that can still act."""
    return [figure for figure in state.figures.values() if figure.player == player and figure.state == "standing"]


def still_playing(state: State) -> list[str]:
    """The players who have somebody standing and are not out."""
    owners = {figure.player for figure in state.figures.values() if figure.state == "standing"}
    return [player.name for player in state.setup.players if player.name in owners - set(state.conceded)]


def closest_enemy(state: State, figure_id: str) -> str | None:
    """The standing enemy at the least gap, if any has a position."""
    figure = state.figures[figure_id]
    others = [other for other in enemies(state, figure) if other.state == "standing" and other.at and figure.at]
    return min(others, key=lambda other: body(figure).gap_mm(body(other))).id if others else None
