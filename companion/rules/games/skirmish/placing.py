"""Taking turns to put down figures and terrain."""

from itertools import pairwise

import shapely

from companion.rules import events as ev
from companion.rules.commands import Build, Place
from companion.rules.common.measures import standing
from companion.rules.common.turns import after_player, seating
from companion.rules.games.skirmish import rounds
from companion.rules.games.skirmish.moving import crowding
from companion.rules.geometry.bodies import Geometry, body, is_inside, polygon
from companion.rules.model.draft import Draft, refuse
from companion.rules.model.setup import Figure, Point

HOME_DEPTH_MM = 76.2  # Three inches.


def field_edges(field: tuple[Point, ...]) -> list[Geometry]:
    """The sides of the field."""
    return [shapely.linestrings(ends) for ends in pairwise(polygon(field).exterior.coords)]


def home_edges(field: tuple[Point, ...], army: list[Figure], slack_mm: float) -> set[int]:
    """The sides of the field that have the whole of an army within three inches."""
    bodies = [body(figure) for figure in army if figure.at]
    return {
        number
        for number, edge in enumerate(field_edges(field))
        if all(shapely.distance(edge, one.core) - one.radius_mm <= HOME_DEPTH_MM + slack_mm for one in bodies)
    }


def have_own_edges(field: tuple[Point, ...], armies: list[list[Figure]], slack_mm: float) -> bool:
    """Whether each army lies along an edge of its own. With more armies than edges, they share."""
    homes = [home_edges(field, army, slack_mm) for army in armies]
    if len(homes) > len(field_edges(field)):
        return all(homes)

    def fits(rest: list[set[int]], taken: set[int]) -> bool:
        return not rest or any(fits(rest[1:], taken | {edge}) for edge in rest[0] - taken)

    return fits(sorted(homes, key=len), set())


def place(draft: Draft, command: Place) -> None:
    """Put down a figure that has no place yet."""
    figure = draft.present(command.figure)
    if figure.player != draft.state.to_act:
        refuse(f"It is {draft.state.to_act}'s turn to put something down.", figure.id)
    if why := crowding(draft.state, figure, command.at, draft.doubt):
        draft.call("measurement", why, figure)
    # Once the players have let one figure stand elsewhere, there is no telling whose edge is whose.
    orderly = _is_orderly(draft)
    draft.emit(ev.Placed(figure.id, command.at, command.outline_mm))
    if orderly and not _is_orderly(draft):
        draft.call("measurement", f"{draft.name(figure)} must start within three inches of its own edge.", figure)
    carry_on(draft, figure.player)


def build(draft: Draft, command: Build) -> None:
    """Put down terrain in place of a figure."""
    if draft.state.phase != "place":
        refuse("Walls and rough ground are put down before the first roll.")
    ground = command.terrain
    if not is_inside(draft.state.field, ground.at):
        refuse("That must lie on the field.")
    for figure in draft.state.figures.values():
        if ground.kind == "blocking" and figure.at and body(figure).overlaps(body(ground), draft.doubt.slack_mm()):
            refuse(f"A wall cannot lie on {draft.name(figure)}.")
    draft.emit(ev.Built(ground))
    carry_on(draft, draft.state.to_act)


def carry_on(draft: Draft, last: str | None) -> None:
    """Ask the next player who has a figure to put down, or else begin the first round."""
    state = draft.state
    for player in after_player(seating(state.setup, state.first), last):
        if draft.measured and any(figure.at is None for figure in standing(state, player)):
            draft.emit(ev.Awaited("place", player))
            return
    rounds.begin_round(draft, 1, state.first or "")


def _is_orderly(draft: Draft) -> bool:
    state = draft.state
    armies = [standing(state, player.name) for player in state.setup.players]
    return (
        bool(state.field) and not state.setup.anywhere and have_own_edges(state.field, armies, draft.doubt.slack_mm())
    )
