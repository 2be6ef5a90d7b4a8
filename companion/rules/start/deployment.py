"""Whether a game may start as it is set up, and help with setting it up."""

import math
from collections import Counter
from collections.abc import Iterator

from companion.rules import options
from companion.rules.errors import RulesError
from companion.rules.games.dizzy import board
from companion.rules.games.indignity.fingers import finger_in_use, suggest_shared_finger
from companion.rules.games.skirmish.placing import have_own_edges, home_edges
from companion.rules.geometry.bodies import body, is_inside
from companion.rules.model import limits
from companion.rules.model.setup import Figure, Record, Setup
from companion.rules.spelling import counted, key, keyword, sentence, suggestion
from companion.rules.start import validation
from companion.rules.start.defaults import completed, known_creatures
from companion.rules.start.layout import fitting_deploy, lay_out
from companion.rules.text.naming import kind_name

__all__ = ["Problem", "army_cost", "fitting_deploy", "lay_out", "problems", "suggest_shared_finger"]

TILES_A_PLAYER = 3


class Problem(Record, frozen=True):
    """Why a game cannot start, and the figure at fault if there is one."""

    why: str
    figure: str | None = None


def problems(setup: Setup) -> list[Problem]:
    """Everything that keeps a game from starting. Empty if it may."""
    try:
        options.filled(setup)
    except RulesError as error:
        return [Problem(str(error))]
    if len(setup.figures) > limits.MOST_FIGURES or len(setup.terrain) > limits.MOST_TERRAIN:
        return [
            Problem(f"A game holds at most {limits.MOST_FIGURES} figures and {limits.MOST_TERRAIN} terrain pieces.")
        ]
    found = list(_unsound(setup))
    if not found:
        whole = completed(setup)
        game = _tiles if setup.game == "dizzy" else _skirmishers if setup.game == "skirmish" else _armies
        found = [*_missing(whole), *game(whole)]
    return [Problem(sentence(problem.why), problem.figure) for problem in found]


def army_cost(setup: Setup, player: str) -> int:
    """What a player's Indignity figures cost together."""
    cost = {kind: creature.cost for kind, creature in known_creatures(setup).items()}
    return sum(cost.get(keyword(figure.kind), 0) for figure in _army(setup, player))


def _army(setup: Setup, player: str) -> list[Figure]:
    return [figure for figure in setup.figures if figure.player == player]


def _unsound(setup: Setup) -> Iterator[Problem]:
    seats, names = options.PLAYERS[setup.game], [player.name for player in setup.players]
    if len(names) not in seats:
        yield Problem(f"{options.TITLES[setup.game]} is for {seats[0]} to {seats[-1]} players, not {len(names)}.")
    for what, all_names in (("players", names), ("figures", [figure.id for figure in setup.figures])):
        for name, count in Counter(map(key, all_names)).items():
            if count > 1:
                yield Problem(f"Two {what} are called '{name}'. Give each a name of its own.")
    if setup.first is not None and setup.first not in names:
        yield Problem(f"'{setup.first}' is to go first, but is not playing. {suggestion(setup.first, names)}")
    reasons = [
        *map(validation.bad_player, setup.players),
        *map(validation.bad_creature, setup.creatures),
        *map(limits.bad_terrain, setup.terrain),
        limits.bad_shape(setup.field, "The field"),
    ]
    yield from (Problem(why) for why in reasons if why)
    kinds = known_creatures(setup)
    for figure in setup.figures:
        if why := validation.bad_figure(setup, figure, kinds):
            yield Problem(why, figure.id)


def _missing(setup: Setup) -> Iterator[Problem]:
    playing = {figure.player for figure in setup.figures if figure.state == "standing"} - {None}
    for player in setup.players:
        if player.name not in playing and not (setup.anywhere and playing):
            yield Problem(f"{player.name} has no figures. Give them at least one.")


def _armies(setup: Setup) -> Iterator[Problem]:
    measured, points = options.uses_positions(setup), options.number(setup, "points")
    for player in setup.players:
        if measured and not player.finger_mm:
            yield Problem(f"{player.name}'s finger is not known. Measure it, or type its length.")
        if not setup.anywhere and (cost := army_cost(setup, player.name)) > points:
            yield Problem(f"{player.name}'s army costs {cost} points, and {points:g} is the most. Take some away.")
    for figure in setup.figures if measured else ():
        if why := _misplaced(setup, figure):
            yield Problem(f"{figure.player}'s {kind_name(figure.kind)} {why}", figure.id)


def _misplaced(setup: Setup, figure: Figure) -> str | None:
    if figure.at is None:
        return "has no place on the table. Put it down."
    if setup.anywhere:
        return None
    fingers, tolerance_mm = options.number(setup, "deploy"), options.number(setup, "tolerance")
    short_mm = fingers * finger_in_use(setup, figure.player)[0] - math.hypot(*figure.at)
    if short_mm > tolerance_mm:
        return f"must start {counted(fingers, 'finger')} from the centre. Move it back {short_mm:.0f} mm."
    if math.hypot(*figure.at) > options.number(setup, "bounds") or not is_inside(setup.field, figure.at, tolerance_mm):
        return "is off the field. Move it in."
    return None


def _skirmishers(setup: Setup) -> Iterator[Problem]:
    if setup.anywhere:
        return
    tolerance_mm = options.number(setup, "tolerance")
    placed = [figure for figure in setup.figures if figure.at]
    blocking = [body(ground) for ground in setup.terrain if ground.kind == "blocking"]
    for number, figure in enumerate(placed):
        name = f"{figure.player}'s {figure.kind or figure.id}"
        if not is_inside(setup.field, body(figure).at, tolerance_mm):
            yield Problem(f"{name} is off the field. Move it in.", figure.id)
        elif setup.field and not home_edges(setup.field, [figure], tolerance_mm):
            yield Problem(f"{name} must start within three inches of its own edge. Move it back.", figure.id)
        elif any(body(figure).overlaps(other, tolerance_mm) for other in (*blocking, *map(body, placed[:number]))):
            yield Problem(f"{name} is on top of another figure or of blocking terrain. Move it off.", figure.id)
    armies = [_army(setup, player.name) for player in setup.players]
    if setup.field and not have_own_edges(setup.field, armies, tolerance_mm):
        yield Problem("Each army must start within three inches of an edge of its own.")


def _tiles(setup: Setup) -> Iterator[Problem]:
    if len(setup.figures) > (room := len(board.squares(setup))):
        yield Problem(f"The board has only {room} squares for {len(setup.figures)} tiles. Choose a larger one.")
    taken = set()
    for tile in setup.figures:
        if tile.square and tile.square in taken:
            yield Problem(f"Two tiles lie on {tile.square}. Move one.", tile.id)
        taken.add(tile.square)
    for player in () if setup.anywhere else setup.players:
        if len(_army(setup, player.name)) < TILES_A_PLAYER:
            yield Problem(f"{player.name} needs at least {TILES_A_PLAYER} characters.")
