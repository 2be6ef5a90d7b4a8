"""Every question that the screen, the lights and the camera may ask of a state. None of them changes anything."""

from msgspec.structs import replace

from companion.rules import events as ev
from companion.rules import options
from companion.rules.commands import Assign, Overrule, Throw
from companion.rules.common.choices import choices
from companion.rules.common.measures import TOUCH_MM, closest_enemy, doubt, enemies, gap_mm, shape, slack_mm, standing
from companion.rules.common.odds import Odds, odds
from companion.rules.common.reach import Area, Reach, allowance_mm, reach
from companion.rules.engine import decide
from companion.rules.games.dizzy import throws as tile_throws
from companion.rules.games.dizzy.train import Rider, Train
from companion.rules.games.dizzy_indignity import throws as figure_throws
from companion.rules.games.indignity.fingers import creature_of, finger_of
from companion.rules.games.indignity.lines import Lines
from companion.rules.games.skirmish import rounds
from companion.rules.games.skirmish.rounds import dice_due, dice_secret
from companion.rules.geometry.bodies import body
from companion.rules.model.reducer import fold
from companion.rules.model.setup import Figure
from companion.rules.model.state import State
from companion.rules.model.verdicts import Action, Target

__all__ = [
    "Area", "Odds", "Reach", "Rider", "Target", "Train",
    "allowance_mm", "choices", "closest_enemy", "creature_of", "dice_due", "dice_secret", "engaged", "finger_of",
    "gap_mm", "odds", "preview_throw", "queue", "reach", "shape", "slack_mm", "suggest_assignment",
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
    if state.phase != "act":
        return ()
    if state.setup.game == "dizzy":
        tiles = [] if state.thrown else [tile.id for tile in standing(state, state.to_act)]
        return tuple(tile for tile in tiles if state.active in (None, tile))
    if options.uses_dice(state.setup):
        return _dice_queue(state)
    army = standing(state, state.to_act)
    if options.word(state.setup, "turns") == "figure" and any(figure.acted for figure in state.figures.values()):
        return ()
    return tuple(figure.id for figure in _left_to_right(state, army) if not figure.acted)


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
            preview = tile_throws.preview if state.setup.game == "dizzy" else figure_throws.preview
            return preview(state, throw)
        state = fold(state, event)
    return []


def _dice_queue(state: State) -> tuple[str, ...]:
    order = [state.active] if state.active and state.figures[state.active].state == "standing" else []
    player = rounds.next_to_activate(state, state.to_act, state.active_die) if state.active else state.to_act
    state = replace(state, figures=dict(state.figures))
    while player and (ready := rounds.waiting(state, player)):
        order.append(ready[0].id)
        state.figures[ready[0].id] = replace(ready[0], acted=True)
        player = rounds.next_to_activate(state, player, ready[0].die)
    return tuple(order)


def _left_to_right(state: State, army: list[Figure]) -> list[Figure]:
    """As their player sees them, sitting behind where the army began and looking at the centre."""
    began = [figure.at for figure in state.setup.figures if figure.player == state.to_act and figure.at]
    x, y = (sum(axis) for axis in zip(*began, strict=True)) if began else (0.0, 0.0)
    right = (-y, x) if x or y else (1.0, 0.0)
    return sorted(army, key=lambda figure: figure.at[0] * right[0] + figure.at[1] * right[1] if figure.at else 0.0)
