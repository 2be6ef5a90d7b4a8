"""Putting the record right, which any player may do at any time."""

from msgspec.structs import replace

from companion.rules import events as ev
from companion.rules import options
from companion.rules.commands import Correct, Place, Redraw
from companion.rules.games.skirmish.fighting import open_locations
from companion.rules.model.draft import Draft, refuse
from companion.rules.model.setup import Figure, Status
from companion.rules.rulesets import ruleset
from companion.rules.spelling import counted, keyword, suggestion
from companion.rules.start.defaults import as_creature

_BECOMING = {"standing": "stand", "fainted": "faint", "slain": "be slain", "retreated": "run away"}


def reseat(draft: Draft, command: Place) -> None:
    """Record where a figure really lies."""
    figure = draft.present(command.figure)
    if not draft.measured:
        refuse("This game only keeps score, so it does not know where figures are.", figure.id)
    draft.emit(ev.Placed(figure.id, command.at, command.outline_mm))


def redraw(draft: Draft, command: Redraw) -> None:
    """Give the field new corners, or none for an endless table."""
    draft.emit(ev.Redrawn(command.field))


def correct(draft: Draft, command: Correct) -> None:
    """Change a figure's kind, damage, endurance or state. A state that is not given follows from the rest."""
    figure = draft.figure(command.figure)
    if command.kind is not None:
        figure = _with_kind(draft, figure, command.kind)
    if command.damage is not None:
        figure = _with_damage(draft, figure, command.damage)
    if command.endurance is not None:
        if figure.endurance is None or not 0 <= command.endurance <= (figure.full_endurance or 0):
            most = "none" if figure.endurance is None else f"0 to {figure.full_endurance}"
            refuse(f"{draft.name(figure)} cannot have {command.endurance} energy: it has {most}.", figure.id)
        figure = replace(figure, endurance=command.endurance)
    if command.state is not None:
        figure = _with_state(draft, figure, command)
    elif figure.falls_at is not None and figure.damage >= figure.falls_at:
        figure = replace(figure, state="slain")
    elif figure.state == "slain" and command.damage is not None:
        figure = replace(figure, state="standing")
    elif figure.on_table and command.endurance is not None:
        faints = command.endurance == 0 and options.word(draft.state.setup, "faint") == "zero"
        figure = replace(figure, state="fainted" if faints else "standing")
    if figure.player in draft.state.conceded and figure.state == "standing":
        refuse(f"{figure.player} is out of the game.", figure.id)
    draft.emit(ev.Corrected(figure))


def possible_states(figure: Figure) -> list[Status]:
    """The states that a correction may give a figure."""
    states: list[Status] = ["standing"]
    states += [] if figure.endurance is None else ["fainted"]
    return states if figure.falls_at is None else [*states, "slain", "retreated"]


def _with_kind(draft: Draft, figure: Figure, kind: str) -> Figure:
    setup = draft.state.setup
    if not options.uses_fingers(setup):
        return replace(figure, kind=kind)
    kinds = {keyword(creature.kind): creature for creature in setup.creatures}
    if keyword(kind) not in kinds:
        refuse(f"There is no kind called '{kind}'. {suggestion(kind, kinds)}", figure.id)
    creature, old = kinds[keyword(kind)], kinds[keyword(figure.kind)]
    lost = (figure.full_endurance or 0) - (figure.endurance or 0)
    radius_mm = None if figure.radius_mm == old.radius_mm else figure.radius_mm
    fresh = replace(
        figure, radius_mm=radius_mm, endurance=max(min(1, figure.endurance or 0), creature.endurance - lost)
    )
    return as_creature(setup, fresh, creature)


def _with_damage(draft: Draft, figure: Figure, damage: int) -> Figure:
    if figure.falls_at is None or not 0 <= damage <= figure.falls_at:
        harm = counted(damage, *ruleset(draft.state.setup).harm)
        refuse(f"{draft.name(figure)} cannot have {harm}: its toughness is {figure.falls_at or 0}.", figure.id)
    figure = replace(figure, damage=damage, wounds=figure.wounds[:damage])
    while options.word(draft.state.setup, "damage") == "locations" and len(figure.wounds) < damage:
        figure = replace(figure, wounds=(*figure.wounds, open_locations(figure)[0]))
    return figure


def _with_state(draft: Draft, figure: Figure, command: Correct) -> Figure:
    state = command.state or figure.state
    if state not in possible_states(figure):
        refuse(f"{draft.name(figure)} cannot {_BECOMING[state]} in this game.", figure.id)
    if state in ("standing", "fainted") and figure.falls_at is not None:
        figure = _with_damage(draft, figure, min(figure.damage, figure.falls_at - 1))
    if state == "standing" and figure.endurance == 0 and options.word(draft.state.setup, "faint") == "zero":
        figure = replace(figure, endurance=1)
    return replace(figure, state=state, endurance=0 if state == "fainted" else figure.endurance)
