"""Each army at a glance: what it has left, its figures with their wounds, and its fallen."""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from kivy.clock import Clock
from kivy.input import MotionEvent
from kivy.uix.widget import Widget

from companion.kit.art.missions import crown, pond
from companion.rules import Figure, Point, State, options, queries, ruleset
from companion.rules.spelling import sentence
from companion.ui import armies, theme
from companion.ui.icons import icon
from companion.ui.play.likeness import draw_likeness
from companion.ui.shell import Shell
from companion.ui.table import pen, pieces
from companion.ui.table.places import Bounds
from companion.ui.theme import dp

LEAST_DP = 54  # It gives way to the cards below it, down to a line of names and totals.
GAP_DP = 6
CARD_ASPECT = 1.8  # The shape of an army's card that holds its name and figures best.
LARGEST_CELL_DP = 104
GROUP_BELOW_DP = 40  # Where figures would be smaller than this, those that are alike are drawn once, with a count.
SMALLEST_CELL_DP = 26
SMALLEST_WORD_DP = 12
LEAST_WITH_UNIT_DP = 200  # On a narrower card, the name needs the room that "points" would take.
LONGEST_NAME = 14
POND_DP = 22
NAMED_FROM_DP = 48  # In a smaller cell there is no room for a figure's name.


@dataclass(frozen=True)
class Standing:
    """One army's card."""

    player: str
    strength: queries.Strength
    figures: tuple[Figure, ...]  # The king and the sturdiest first.
    to_act: bool
    leads: bool


def standings(state: State, to_act: str | None) -> list[Standing]:
    strengths = {player.name: queries.strength(state, player.name) for player in state.setup.players}
    most, next_most = sorted((each.left for each in strengths.values()), reverse=True)[:2]
    leader = queries.count_leader(state)  # Who would win if they stopped and counted, which a handicap does not blur.
    if ruleset(state.setup).on_board:
        has_danced = any(each.left < each.full for each in strengths.values())
        leader = max(strengths, key=lambda name: strengths[name].left) if has_danced and most > next_most else None
    figures = sorted(state.figures.values(), key=lambda figure: (not figure.king, -(figure.falls_at or 0)))
    return [
        Standing(
            name,
            strength,
            tuple(figure for figure in figures if figure.player == name),
            to_act=name == to_act,
            leads=name == leader,
        )
        for name, strength in strengths.items()
    ]


class Scoreboard(Widget):
    """It draws itself, since sixty figures as widgets would be too slow. A tap on a figure picks it."""

    def __init__(self, app: Shell, on_pick: Callable[[str], object]) -> None:
        super().__init__()
        self._app = app
        self.standings: list[Standing] = []
        self.cells: dict[str, Bounds] = {}  # Where each figure is drawn.
        self._on_pick = on_pick
        self._state: State | None = None
        self._redraw = Clock.create_trigger(self._draw, -1)
        self.bind(pos=self._redraw, size=self._redraw)

    def follow(self, state: State, to_act: str | None) -> None:
        self._state, self.standings = state, standings(state, to_act)
        self._redraw()

    def on_touch_down(self, touch: MotionEvent) -> bool:
        if self._state is None or not self.collide_point(*touch.pos) or touch.is_mouse_scrolling:
            return False
        for figure_id, (left, bottom, right, top) in self.cells.items():
            if left <= touch.x < right and bottom <= touch.y < top and self._state.figures[figure_id].on_table:
                self._on_pick(figure_id)
                break
        return True

    def _draw(self, *_: object) -> None:
        self.canvas.clear()
        self.cells = {}
        if self._state is None or min(self.size) < dp(LEAST_DP) - 1:
            return
        count, gap = len(self.standings), dp(GAP_DP)

        def card_size(across: int) -> tuple[float, float]:
            return (self.width + gap) / across - gap, (self.height + gap) / math.ceil(count / across) - gap

        across = min(range(1, count + 1), key=lambda n: abs(math.log(card_size(n)[0] / card_size(n)[1] / CARD_ASPECT)))
        width, height = card_size(across)
        with self.canvas:
            for index, army in enumerate(self.standings):
                row, column = divmod(index, across)
                left, top = self.x + column * (width + gap), self.top - row * (height + gap)
                right = self.right if index == count - 1 else left + width
                self._draw_army(self._state, army, (left, top - height, right, top))

    def _draw_army(self, state: State, army: Standing, box: Bounds) -> None:
        left, bottom, right, top = box
        colour = theme.rgb(*armies.colour_of(state.setup, army.player))
        pen.slip(box, armies.wash_of(state.setup, army.player) if army.to_act else theme.CARD, raised=army.to_act)
        has_pond = options.mission(state.setup) == "pond"
        pad, bar = dp(8), dp(POND_DP if has_pond else 9)
        head = min(max((top - bottom) * 0.3, dp(32)), dp(62), (right - left) * 0.17, top - bottom - bar - pad)
        below = (left + pad, bottom + pad, right - pad, top - head - bar - pad)
        groups = _grouped(army.figures, below)
        if _cell_px(len(groups), below)[0] < dp(SMALLEST_CELL_DP):
            groups, head = {}, min(top - bottom - bar - pad * 1.6, (right - left) * 0.24, dp(62))
            top = (top + bottom + head + bar + pad) / 2
        _draw_head(state, army, (left + pad, top - head - dp(3), right - pad, top - dp(3)))
        share = army.strength.left / max(1, army.strength.full)
        y, ponds = top - head - bar / 2 - dp(3), queries.ROUNDS_TO_HOLD * has_pond
        pen.meter((left + pad, y - dp(4.5), right - pad - ponds * (bar + dp(4)), y + dp(4.5)), share, colour)
        for number in range(ponds):  # One fills for each round that the pond has been held.
            at = right - pad - bar / 2 - (ponds - 1 - number) * (bar + dp(2)), y
            if number < queries.count_of(state, army.player).held:
                pen.stamp(pond(), at, bar)
            else:
                pen.dashes(pen.circle(at, bar * 0.42), theme.SKY, closed=True)
        if groups:
            self._draw_figures(state, groups, below)

    def _draw_figures(self, state: State, groups: dict[Figure, int], box: Bounds) -> None:
        left, bottom, right, top = box
        side, across = _cell_px(len(groups), box)
        top -= (top - bottom - side * math.ceil(len(groups) / across)) / 2
        left += (right - left - side * min(across, len(groups))) / 2
        for index, (figure, count) in enumerate(groups.items()):
            row, column = divmod(index, across)
            x, y = left + (column + 0.5) * side, top - (row + 0.5) * side
            self.cells[figure.id] = x - side / 2, y - side / 2, x + side / 2, y + side / 2
            _draw_figure(self._app, state, figure, count, (x, y), side)


def _cell_px(count: int, box: Bounds) -> tuple[float, int]:
    """The side of the largest squares of which so many fit in a box, and how many go across."""
    width, height = box[2] - box[0], box[3] - box[1]
    sides = ((min(width / n, height / math.ceil(count / n), dp(LARGEST_CELL_DP)), n) for n in range(1, count + 1))
    return max(sides, default=(0.0, 1))


def _grouped(figures: tuple[Figure, ...], box: Bounds) -> dict[Figure, int]:
    """The figures to draw, and how many each stands for."""
    if _cell_px(len(figures), box)[0] >= dp(GROUP_BELOW_DP):
        return dict.fromkeys(figures, 1)
    first: dict[object, Figure] = {}
    return Counter(
        first.setdefault((each.kind, each.name, each.king, each.state, each.damage, each.endurance), each)
        for each in figures
    )


def _draw_head(state: State, army: Standing, box: Bounds) -> None:
    left, bottom, right, top = box
    height, y = top - bottom, (top + bottom) / 2
    pen.stamp(armies.emblem_of(state.setup, army.player), (left + height * 0.3, y), height * 0.6)
    left += height * 0.72
    if right - left > dp(LEAST_WITH_UNIT_DP):
        unit = army.strength.unit.removesuffix("s" * (army.strength.left == 1))
        size = max(height * 0.3, dp(SMALLEST_WORD_DP))
        right -= pen.write_from(unit, (right, y - height * 0.12), size, theme.SOFT_INK, -1) + dp(4)
    right -= pen.write_from(str(army.strength.left), (right, y), height * 0.92, theme.INK, -1) + dp(4)
    if army.leads:
        pieces.badge("star", (right - height * 0.33, y), height * 0.66, theme.GOLD)
        right -= height * 0.66
    name = sentence(army.player if len(army.player) <= LONGEST_NAME else army.player[: LONGEST_NAME - 1] + "…")
    if right - left > height * 0.8:
        pen.write_from(name, (left, y), height * 0.66, theme.INK, widest=right - left)


def _draw_figure(app: Shell, state: State, figure: Figure, count: int, at: Point, side: float) -> None:
    (x, y), down, is_named = at, figure.state != "standing", figure.name and side >= dp(NAMED_FROM_DP)
    draw_likeness(app, figure, (x, y + side * (0.18 if is_named else 0.12)), side * (0.6 if is_named else 0.72), down)
    if figure.name and is_named:
        pen.write(figure.name, (x, y - side * 0.21), max(side * 0.19, dp(SMALLEST_WORD_DP)), widest=side * 0.98)
    if figure.king:
        pen.stamp(crown(), (x - side * 0.3, y + side * 0.36), side * 0.4, turn_deg=20)
    if figure.state == "slain":
        pen.stamp(icon("close"), (x, y + side * 0.09), side * 0.7, theme.faded(theme.INK, 0.85))
    elif down:
        pieces.badge("sleep" if figure.on_table else "flag", (x, y + side * 0.09), side * 0.42)
    else:
        if figure.falls_at:
            pieces.draw_life(figure, (x, y - side * 0.39), side * 0.2, side * 0.92)
        energy_at = (x + side * 0.24, y - side * 0.16 * (not is_named)) if figure.falls_at else (x, y - side * 0.38)
        pieces.draw_energy(figure, energy_at, max(side * 0.24, dp(SMALLEST_WORD_DP)))
        if figure.acted and figure.id != state.active and count == 1 and not state.outcome:
            pieces.badge("tick", (x + side * 0.33, y + side * 0.33), side * 0.3, theme.GOOD_WASH)
    if count > 1:
        pieces.number_badge(f"×{count}", (x + side * 0.3, y + side * 0.3), max(side * 0.44, dp(20)), theme.GOLD)
