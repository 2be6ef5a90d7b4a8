"""Whose finger measures, and how far a figure may go."""

import math
from collections.abc import Sequence

from companion.rules import options
from companion.rules.model.setup import Creature, Figure, Player, Setup
from companion.rules.model.state import State

MISMATCH = 0.85  # A finger under this share of the longest is a child's against an adult's.


def finger_in_use(setup: Setup, name: str | None) -> tuple[float, float]:
    """The finger and half-finger that a player measures with, in millimetres. Both are 0 if not known."""
    shared = options.word(setup, "shared_finger")
    if shared == "on":
        player = max(setup.players, key=lambda player: player.finger_mm or 0.0)
    elif shared == "short":
        player = min(setup.players, key=lambda player: player.finger_mm or math.inf)
    else:
        player = next(player for player in setup.players if player.name == name)
    finger_mm = player.finger_mm or 0.0
    return finger_mm, player.half_finger_mm or finger_mm / 2


def finger_of(state: State, player: str | None) -> tuple[float, float]:
    """The finger and half-finger in use for a player, in millimetres."""
    return finger_in_use(state.setup, player)


def suggest_shared_finger(players: Sequence[Player]) -> bool:
    """Whether the fingers are so mismatched that everybody should use the longest."""
    fingers_mm = [player.finger_mm for player in players if player.finger_mm]
    return bool(fingers_mm) and min(fingers_mm) < MISMATCH * max(fingers_mm)


def creature_of(state: State, figure: Figure) -> Creature:
    """A figure's kind."""
    return next(creature for creature in state.setup.creatures if creature.kind == figure.kind)


def full_move_mm(state: State, figure: Figure) -> float:
    """How far a figure's kind goes in a turn, or with dice in a round."""
    return creature_of(state, figure).move_fingers * finger_of(state, figure.player)[0]
