"""Ordering figures about on a table: pick one, then a place or an enemy, see what would happen, and confirm."""

import math
from functools import partial

from kivy.uix.widget import Widget

from companion.rules import Figure, Point, name_of, options, queries, shortfall
from companion.rules import commands as do
from companion.rules import events as ev
from companion.rules.queries import is_spent, readied
from companion.rules.spelling import counted
from companion.ui import theme
from companion.ui.play import attack_cards, cards, markings
from companion.ui.play.likeness import Likeness
from companion.ui.play.modes.mode import Host, Mode
from companion.ui.play.preview import CommandPreview, preview
from companion.ui.table.marks import Halo, Mark
from companion.ui.theme import TARGET_DP, dp
from companion.ui.widgets.buttons import Button, Tappable, ToolButton
from companion.ui.widgets.pictures import Icon
from companion.ui.widgets.text import Text

ENEMIES_LISTED = 3
HALVINGS = 9  # Finds the farthest legal place to within a five-hundredth of the way.


class Acting(Mode):
    """What Indignity and Dice Skirmish share. Each says what its own moves and attacks are."""

    def __init__(self, screen: Host) -> None:
        super().__init__(screen)
        self.goal: Point | None = None
        self.target: str | None = None
        self._reach: tuple[object, queries.Reach] | None = None
        self._preview: tuple[object, CommandPreview] | None = None
        self._again: dict[str, CommandPreview] | None = None
        self._active: str | None = None
        self._turn = self.state.turn

    def move_to(self, goal: Point) -> do.Command:
        raise NotImplementedError

    def strike_at(self, figure_ids: tuple[str, ...], target: str) -> do.Command:
        raise NotImplementedError

    def standing_strike(self, figure_id: str, target: str) -> do.Command:
        raise NotImplementedError

    def strike_button(self, aimed: CommandPreview) -> tuple[str, str]:
        """The text and icon of the button that makes the attack."""
        raise NotImplementedError

    def strike_cards(self, forecast: Widget | None) -> list[Widget | None]:
        """The forecast of an attack, among the choices that can be made about it."""
        raise NotImplementedError

    def other_deeds(self, figure: Figure) -> list[Widget | None]:
        """What else a figure that may act can do."""
        raise NotImplementedError

    @property
    def busy(self) -> bool:
        return bool(self.selected)

    @property
    def measured(self) -> bool:
        return options.uses_positions(self.state.setup)

    @property
    def _player(self) -> str | None:
        """Whose figure is selected, and so whose finger measures."""
        return self.state.figures[self.selected[0]].player

    def may_act(self, figure_id: str) -> bool:
        return queries.may_act(self.state, figure_id)

    def changed(self) -> None:
        state, self._again, self.goal = self.state, None, None
        if state.turn != self._turn:
            self.selected, self.target = (), None
        if state.active and state.active != self._active and self.selected != (state.active,):
            self.selected, self.target = (state.active,), None
        self._turn, self._active = state.turn, state.active
        self.selected = tuple(each for each in self.selected if state.figures[each].on_table)
        if not self.selected or not ((aimed := self.preview()) and aimed.refusal is None):
            self.target = None

    def select(self, figure_id: str) -> None:
        self.selected, self.goal, self.target = (figure_id,), None, None

    def cancel(self) -> bool:
        if self.goal or self.target:
            self.goal = self.target = None
            return True
        was, self.selected = self.selected, ()
        return bool(was)

    def _is_enemy(self, figure_id: str | None) -> bool:
        figure = self.state.figures.get(figure_id or "")
        return bool(figure and figure.on_table and figure.player != self.state.figures[self.selected[0]].player)

    def _is_proposed(self, point: Point, figure_id: str | None) -> bool:
        """Whether a tap falls on the enemy or the place that is already being aimed at."""
        if self.goal is None or figure_id:
            return self.target is not None and figure_id == self.target
        return math.dist(*map(self.screen.table.to_px, (point, self.goal))) < dp(TARGET_DP / 2)

    def tap(self, point: Point, figure_id: str | None) -> None:
        ordering = bool(self.selected) and self.may_act(self.selected[0])
        if ordering and self._is_proposed(point, figure_id):
            if (aimed := self.preview()) and not aimed.refusal:
                self.confirm()
        elif ordering and self._is_enemy(figure_id):
            self.goal, self.target = None, figure_id
        elif figure_id and (figure_id,) != self.selected:
            self.select(figure_id)
        elif ordering and self.measured and not figure_id:
            self.goal, self.target = point, None
        else:
            self.cancel()

    def can_drag(self, figure_id: str) -> bool:
        return self.may_act(figure_id)

    def drag(self, figure_id: str, point: Point, done: bool) -> None:
        if figure_id not in self.selected:
            self.select(figure_id)
        under = self.screen.table.figure_at(*self.screen.table.to_px(point))
        self.target = under if self._is_enemy(under) else None
        self.goal = point if self.measured and not self.target else None
        if self.goal and (grip := self.state.figures[figure_id].at):
            middle = self.middle()
            self.goal = point[0] + middle[0] - grip[0], point[1] + middle[1] - grip[1]
        if done and self.goal and (aimed := self.preview()):
            if aimed.refusal:
                self.screen.app.chime("bad")
            else:
                self.confirm()

    def middle(self) -> Point:
        """Of the selected figures."""
        places = [at for each in self.selected if (at := self.state.figures[each].at)]
        return sum(x for x, _ in places) / len(places), sum(y for _, y in places) / len(places)

    def preview(self) -> CommandPreview | None:
        if not (self.selected and (self.target or self.goal)):
            return None
        command = self.strike_at(self.selected, self.target) if self.target else self.move_to(self.goal or (0, 0))
        if self._preview is None or self._preview[0] != (self.state, command):
            self._preview = (self.state, command), preview(self.state, self.selected[0], command)
        return self._preview[1]

    def confirm(self) -> None:
        if (aimed := self.preview()) and aimed.possible:
            if not options.uses_dice(self.state.setup) and (self.target or len(self.selected) > 1):
                self.selected, self.target = (), None
            self.goal = None
            self.screen.send(*aimed.commands)

    def order(self, command: do.Command) -> None:
        """Have the selected figure do something at once, or else offer to overrule."""
        self.screen.attempt(*readied(self.state, self.selected[0])[0], command)

    def _go_short(self) -> None:
        """Move towards the goal, as far as the rules allow."""
        (x, y), (to_x, to_y) = self.middle(), self.goal or self.middle()
        good = 0.0
        for halving in range(1, HALVINGS + 1):
            share = good + 0.5**halving
            goal = round(x + (to_x - x) * share, 1), round(y + (to_y - y) * share, 1)
            tried = preview(self.state, self.selected[0], self.move_to(goal))
            if not tried.refusal and not any(isinstance(event, ev.Fell) for event in tried.events):
                good, self.goal = share, goal
        if good:
            self.confirm()
        else:
            self.screen.refuse("It cannot get any nearer that way.")

    def reach(self) -> queries.Reach | None:
        if len(self.selected) != 1 or not self.measured:
            return None
        if self._reach is None or self._reach[0] != (self.state, self.selected):
            self._reach = (self.state, self.selected), queries.reach(self.state, self.selected[0])
        return self._reach[1]

    def marks(self) -> list[Mark]:
        marks: list[Mark] = [Halo(each) for each in self.selected]
        aimed, reach = self.preview(), self.reach()
        if self.target:
            marks.append(Halo(self.target, theme.BAD_WASH))
        elif reach:
            marks += markings.reach_marks(self.state, self._player, reach, verdicts=not aimed)
        if aimed:
            missed = attack_cards.just_missed(self.screen.snapshot.game)
            marks += markings.foreseen(aimed.before, aimed.events, not aimed.refusal, missed)
        return marks

    def cards(self) -> list[Widget | None]:
        if not self.selected:
            return self._idle_cards()
        aimed, figure = self.preview(), self.state.figures[self.selected[0]]
        if aimed and self.target:
            return self.strike_cards(cards.forecast(aimed, attack_cards.prospect(aimed) or self.move_words(aimed)))
        if aimed:
            return [cards.forecast(aimed, self.move_words(aimed))]
        if len(self.selected) > 1:
            return [
                cards.note("lasso", f"A gang of {len(self.selected)}", cards.hint("Tap where to, or who to attack."))
            ]
        able, picture = self.may_act(figure.id), Likeness(self.screen.app, figure, 52)
        advice = "Tap a place to move to, or an enemy." if self.measured else "Tap an enemy."
        return [
            cards.figure_card(
                self.state, figure, partial(self.screen.put_right, figure.id), self._is_fighting(), picture
            ),
            *(self._again_buttons(figure.id) if self.offers_again() else ()),
            *(self.other_deeds(figure) if able else ()),
            cards.hint(advice) if able and not is_spent(self.state) else None,
            *self._enemy_rows(),
        ]

    def _is_fighting(self) -> bool:
        """Whether the selected figure is up against an enemy, so that the attack needs the panel's room."""
        return bool(attack_cards.opponents(self.screen.snapshot.game, self.state, self.selected[0]))

    def buttons(self) -> list[Widget]:
        aimed = self.preview()
        if aimed is None:
            return []
        text, icon = self.strike_button(aimed) if self.target else ("Go here", "tick")
        buttons = cards.go_button(aimed, text, self.confirm, icon)
        if self.goal and aimed.refusal and aimed.possible:
            buttons.insert(0, Button("Stop short", self._go_short, "primary"))
        return [*buttons, ToolButton("close", "Never mind", self.screen.back, wide=88)]

    def move_words(self, aimed: CommandPreview) -> str:
        moves = [event for event in aimed.events if isinstance(event, ev.Moved)]
        if not moves:
            return ""
        far = cards.distance(self.state, max(move.length_mm for move in moves), self.state.to_act)
        cost = f", for {counted(moves[0].actions, 'action')}" if moves[0].actions else ""
        return f"Move {far}{cost}"

    def _standing_attacks(self) -> dict[str, CommandPreview]:
        """The attacks that can be made without moving, by attacker."""
        if self._again is None:
            state = self.state
            ready = queries.queue(state)
            ready = tuple(filter(self.may_act, ready)) if options.uses_dice(state.setup) else ready
            pairs = [
                (each, enemy)
                for each in ready
                for enemy in attack_cards.opponents(self.screen.snapshot.game, state, each)[:1]
            ]
            previews = {each: preview(state, each, self.standing_strike(each, enemy)) for each, enemy in pairs}
            self._again = {each: aimed for each, aimed in previews.items() if not aimed.refusal}
        return self._again

    def offers_again(self) -> bool:
        """Whether an attack where the selected figure stands needs a button of its own."""
        return True

    def _again_buttons(self, figure_id: str | None = None) -> list[Widget]:
        attacks = self._standing_attacks().items()
        return [
            attack_cards.again_button(aimed, self.screen.send) for each, aimed in attacks if figure_id in (None, each)
        ]

    def _idle_cards(self) -> list[Widget | None]:
        camera = self.screen.app.camera
        if camera and camera.is_replaying:
            advice = "This is a recording, so just watch. Tap a figure to see its reach."
        elif camera and not camera.ended:
            advice = "Move the paper, and I will watch. Tap or point at a figure to see its reach."
        else:
            advice = "Tap a figure to see its reach, or drag it." if self.measured else "Tap a figure, then an enemy."
        return [*self._again_buttons(), cards.hint(advice)]

    def verdict_on(self, enemy: str, target: queries.Target) -> tuple[str, str]:
        """An icon and words for what can be done about an enemy."""
        if target.verdict == "in_reach":
            return "sword", "in reach"
        if target.verdict == "short":
            return "close", shortfall(self.state, target.short_mm, self._player)
        shield = target.shielded_by and name_of(self.state, target.shielded_by)
        return "shield", f"shielded by {shield}" if shield else "blocked"

    def _enemy_rows(self) -> list[Widget]:
        reach = self.reach()
        nearest = sorted(reach.targets.items(), key=lambda each: each[1].short_mm)[:ENEMIES_LISTED] if reach else []
        rows: list[Widget] = []
        for enemy, target in nearest:
            if rows and not markings.is_nearly_in_reach(self.state, self._player, target):
                break
            icon, verdict = self.verdict_on(enemy, target)
            text = Text(f"{cards.title_of(self.state, enemy)}: {verdict}")
            rows.append(Tappable(Icon(icon), text, on_tap=partial(self.screen.tap, self.middle(), enemy)))
        return rows
