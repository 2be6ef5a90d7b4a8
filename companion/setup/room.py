"""Fitting a game of folded creatures to the table: a ring, points and a shared finger that leave room."""

import math

import shapely
from msgspec.structs import replace

from companion.rules import Setup, options
from companion.rules.setups import finger_in_use, fitting_deploy, suggest_shared_finger
from companion.setup.lineup import points_in

SAFE_RING = 3.0  # Fingers. From outside such a ring, not even a flapping crane can attack in the first turn.
SECOND_RANK_MM = 80.0  # One more fold's depth behind the ring, which an army is given if the table has it to spare.
MM2_A_POINT = 4000.0  # Of the ground outside the ring. Most of that is the flanks, and the corner markers.
POINTS_STEP = 5  # So that the allowance is a round number.
LEAST_POINTS = 15  # Two cranes and five frogs, the first army that anybody folds, cost 13.
FITTED = ("shared_finger", "deploy", "points")  # The options that set-up works out, unless the players choose them.


def fitted(setup: Setup) -> Setup:
    """The set-up with what suits its fingers and its field. An option that it names stands, if there is room for it."""
    if not options.uses_fingers(setup):
        return setup
    chosen = setup.options
    if suggest_shared_finger(setup.players):
        setup = _with(setup, shared_finger=chosen.get("shared_finger", "on"))
    if not setup.field or not all(player.finger_mm for player in setup.players):
        return setup
    short = _with(setup, shared_finger=chosen.get("shared_finger", "short"))
    if _ring(setup) < min(SAFE_RING, _ring(short)):
        setup = short
    ring = fitting_deploy(setup) if "deploy" in chosen else _ring(setup)
    if "deploy" not in chosen and ring < options.number(setup, "deploy"):
        ring = min(ring, max(SAFE_RING, _nearest(setup)))
    setup = _with(setup, deploy=f"{ring:g}")
    return _with(setup, points=chosen.get("points", f"{_points(setup):g}"))


def chosen_in(setup: Setup) -> dict[str, str]:
    """The options of an earlier game that its players chose: neither the usual ones, nor those fitted to its table."""
    own = {name: value for name, value in setup.options.items() if name not in FITTED}
    for name in FITTED:  # Each is worked out from those before it.
        if options.word(fitted(replace(setup, options=own)), name) != options.word(setup, name):
            own[name] = options.word(setup, name)
    usual = replace(setup, options={})
    return {name: value for name, value in own.items() if name in FITTED or value != options.word(usual, name)}


def _with(setup: Setup, **changes: str) -> Setup:
    return replace(setup, options=setup.options | changes)


def _ring(setup: Setup) -> float:
    """A ring that leaves room for two ranks of folds, or for one where that would bring the armies too close."""
    inner = shapely.Polygon(setup.field).buffer(-SECOND_RANK_MM, join_style="mitre")
    is_whole = isinstance(inner, shapely.Polygon) and not inner.is_empty
    roomy = fitting_deploy(replace(setup, field=tuple(inner.exterior.coords[:-1]))) if is_whole else 0.0
    return max(roomy, min(SAFE_RING, fitting_deploy(setup)))


def _nearest(setup: Setup) -> float:
    """The largest ring, in half-fingers, that has no figure inside it. On a small table the ring gives way to that."""
    fingers = (math.hypot(*each.at) / finger_in_use(setup, each.player)[0] for each in setup.figures if each.at)
    return math.floor(2 * min(fingers, default=options.number(setup, "deploy"))) / 2


def _points(setup: Setup) -> float:
    """As many as there is ground for. An army that is on the table already has found room."""
    finger_mm = max(finger_in_use(setup, player.name)[0] for player in setup.players)
    ground = shapely.Polygon(setup.field) - shapely.Point(0, 0).buffer(options.number(setup, "deploy") * finger_mm)
    room = ground.area / len(setup.players) / MM2_A_POINT // POINTS_STEP * POINTS_STEP
    spent = points_in(setup)
    set_out = (spent[player.name] for player in setup.players if player.points is None)
    return float(min(options.number(setup, "points"), max(LEAST_POINTS, room, *set_out)))
