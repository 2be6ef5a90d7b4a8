"""Recognising the throw of a paper figure from where it, and whatever it hit, has been set down."""

from companion.play.referee.fits import Fit, distinct, label_of
from companion.play.referee.moves import lead_up, try_out
from companion.play.referee.observed import CLEAR_MM, ObservedTable, apart_mm, engages
from companion.rules import State, options
from companion.rules.commands import End, Seen, Throw
from companion.rules.queries import creature_of, enemies


def throws_of(state: State, view: ObservedTable, name: str) -> list[Fit]:
    """Every throw of a figure that fits the table and has a result of its own, the shortest first."""
    victim = state.figures[name]
    found: list[tuple[float, Fit]] = []
    for foe in enemies(state, victim):
        thrower = view.as_observed(foe.id)
        is_up = foe.player == state.to_act or foe.id in view.unread
        if not (is_up and foe.state == "standing" and thrower.at and engages(state, thrower, victim)):
            continue
        prelude = lead_up(state, foe.id)
        if not options.uses_dice(state.setup) and foe.player != state.to_act:
            prelude = [End()]
        for squares in range(1, creature_of(state, foe).throw_range + 1):
            for throw in (Throw(foe.id, name, spin, squares, thrower.at) for spin in ("cw", "ccw")):
                commands = (*prelude, Seen(throw))
                ended = try_out(state, commands)
                if isinstance(ended, State) and ended.figures[name].at != victim.at:
                    train = [f for f in ended.figures.values() if f.id != foe.id and f.at != state.figures[f.id].at]
                    miss_mm = max(apart_mm(view.at(figure.id), figure.at) for figure in train)
                    found.append((miss_mm, Fit(commands, ended, label_of(throw))))
    least_mm = min((miss_mm for miss_mm, _ in found), default=0.0)
    if least_mm > min(CLEAR_MM, view.off_mm(name)):  # Nearer to where it was than to any spot: only handled.
        return []
    return distinct([fit for miss_mm, fit in found if miss_mm <= least_mm + 1])
