"""Every question that the screen, the lights and the camera may ask of a state. None of them changes anything."""

from collections.abc import Iterable

from companion.rules import events as ev
from companion.rules import options
from companion.rules.commands import Assign, Command, Overrule, Spin, Throw
from companion.rules.common.acting import acts_in_groups, is_spent, may_act, readied, would_amend
from companion.rules.common.choices import candidates, choices, is_allowed
from companion.rules.common.corrections import possible_states
from companion.rules.common.measures import (
    TOUCH_MM,
    closest_enemy,
    doubt,
    enemies,
    gap_mm,
    shape,
    slack_mm,
    standing,
    still_playing,
)
from companion.rules.common.missions import (
    ROUNDS_TO_HOLD,
    Merit,
    count_leader,
    count_of,
    fielded,
    in_pond,
    king_of,
    pond_holder,
    rounds_left,
    worth,
)
from companion.rules.common.odds import Odds, odds
from companion.rules.common.reach import Area, Reach, allowance_mm, reach
from companion.rules.engine import decide
from companion.rules.games.dizzy.board import cell_of, occupants, square_of, squares
from companion.rules.games.dizzy.dancing import unplaced
from companion.rules.games.dizzy.train import Rider, Train
from companion.rules.games.dizzy_indignity.throws import throw_spots
from companion.rules.games.indignity.attacking import survives
from companion.rules.games.indignity.fingers import creature_of, finger_of, full_move_mm
from companion.rules.games.indignity.lines import Lines
from companion.rules.games.indignity.moving import is_near_edge
from companion.rules.games.skirmish import rounds
from companion.rules.games.skirmish.fighting import HITS_A_LOCATION, LOCATIONS, open_locations
from companion.rules.games.skirmish.reach import actions_of, contact
from companion.rules.games.skirmish.rounds import dice_due, dice_secret, without_die
from companion.rules.geometry.bodies import Body, bearing_rad, body
from companion.rules.mechanics import Strength, Unit, mechanics
from companion.rules.model.reducer import after, fold
from companion.rules.model.setup import Figure
from companion.rules.model.state import State
from companion.rules.model.verdicts import Action, Target

__all__ = [
    "HITS_A_LOCATION",
    "LOCATIONS",
    "ROUNDS_TO_HOLD",
    "TOUCH_MM",
    "Area",
    "Body",
    "Merit",
    "Odds",
    "Reach",
    "Rider",
    "Strength",
    "Target",
    "Train",
    "Unit",
    "actions_of",
    "acts_in_groups",
    "allowance_mm",
    "bearing_rad",
    "body",
    "candidates",
    "cell_of",
    "choices",
    "closest_enemy",
    "contact",
    "count_leader",
    "count_of",
    "creature_of",
    "dice_due",
    "dice_secret",
    "enemies",
    "engaged",
    "fielded",
    "finger_of",
    "full_move_mm",
    "gap_mm",
    "in_pond",
    "is_allowed",
    "is_near_edge",
    "is_spent",
    "king_of",
    "may_act",
    "occupants",
    "odds",
    "open_locations",
    "pond_holder",
    "possible_states",
    "preview_throw",
    "queue",
    "reach",
    "readied",
    "rounds_left",
    "shape",
    "slack_mm",
    "spins",
    "square_of",
    "squares",
    "standing",
    "state_after",
    "still_playing",
    "strength",
    "suggest_assignment",
    "survives",
    "throw_spots",
    "to_place",
    "to_refold",
    "unit",
    "unplaced",
    "without_die",
    "worth",
    "would_amend",
]  # fmt: skip


def engaged(state: State, figure_id: str) -> tuple[str, ...]:
    """The enemies that a figure touches, or whose zones it is in, the closest first."""
    figure = state.figures[figure_id]
    if figure.at is None or not figure.on_table:
        return ()
    here = body(figure)
    zones = Lines(state, figure, doubt(state), 0.0).engaged if options.uses_fingers(state.setup) else {}
    near = [e for e in enemies(state, figure) if e.at and (e.id in zones or here.is_within(body(e), TOUCH_MM))]
    return tuple(enemy.id for enemy in sorted(near, key=lambda enemy: gap_mm(figure, enemy)))


def queue(state: State) -> tuple[str, ...]:
    """The figures still to act, in the order of play, starting with one that is being activated."""
    return mechanics(state.setup).queue(state) if state.phase == "act" else ()


def to_place(state: State) -> list[Figure]:
    """The figures or tiles that the awaited player may put down."""
    return mechanics(state.setup).to_place(state) if state.phase == "place" else []


def unit(state: State, player: str | None) -> Unit:
    """What a player counts lengths in. Without a player, the first one's."""
    return mechanics(state.setup).unit(state, player or state.setup.players[0].name)


def strength(state: State, player: str) -> Strength:
    """What a player's army has left: points, fighters or energy."""
    return mechanics(state.setup).strength(state, fielded(state, player))


def to_refold(state: State) -> list[Figure]:
    """The folds that this game has crumpled. A frog is only a wad, and gentle wounds spoil nothing."""
    if not options.uses_fingers(state.setup) or options.is_gentle(state.setup):
        return []
    return [figure for figure in state.figures.values() if figure.damage and creature_of(state, figure).crumples]


def state_after(state: State, commands: Iterable[Command]) -> State | None:
    """The state that some commands would lead to, or None if one is refused."""
    for command in commands:
        verdict = decide(state, command)
        if not isinstance(verdict, Action):
            return None
        state = after(state, verdict)
    return state


def spins(state: State, figure_id: str) -> tuple[Spin, ...]:
    """The different ways that a figure may throw now."""
    return mechanics(state.setup).spins(state, state.figures[figure_id])


def suggest_assignment(state: State, player: str) -> list[Assign]:
    """A fair use of a player's dice: low ones, which defend best and go first, for the figures in most danger."""

    def safety(figure: Figure) -> tuple[bool, float]:
        closest = closest_enemy(state, figure.id)
        return figure.state != "standing", gap_mm(figure, state.figures[closest]) if closest else -figure.damage

    figures = sorted(rounds.without_die(state, player), key=safety) if state.phase == "assign" else []
    return [Assign(figure.id, die) for figure, die in zip(figures, sorted(state.dice.get(player, ())), strict=False)]


def preview_throw(state: State, throw: Throw) -> list[Train]:
    """The train after each square of a throw, with everybody's damage so far. Empty if it would not be thrown."""
    verdict = decide(state, Overrule(throw))
    for event in verdict.events if isinstance(verdict, Action) else ():
        if isinstance(event, ev.Threw):
            return mechanics(state.setup).preview_throw(state, throw)
        state = fold(state, event)
    return []
