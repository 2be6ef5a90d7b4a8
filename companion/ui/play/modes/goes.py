"""Goes in a game with dice, in as few taps as can be: the next figure is ready, and a blow is one tap on its roll."""

from functools import partial
from typing import NamedTuple

from kivy.uix.widget import Widget

from companion.play import intents
from companion.play.recorder import with_roll
from companion.rules import FACES, Action, Point, name_of, options, queries, tell
from companion.rules import commands as do
from companion.rules import events as ev
from companion.rules.queries import state_after
from companion.ui import theme
from companion.ui.play import attack_cards, cards
from companion.ui.play.likeness import Likeness
from companion.ui.play.modes.acting import Acting
from companion.ui.play.modes.mode import Host
from companion.ui.play.preview import CommandPreview, preview
from companion.ui.table.marks import Halo, Mark
from companion.ui.table.pieces import die_face
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Button, Tappable
from companion.ui.widgets.layout import Card, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text


class Blow(NamedTuple):
    """An attack that lacks only its roll, and the charge that comes before it, if any."""

    charge: tuple[do.Command, ...]
    attack: CommandPreview
    target: str
    needed: int


class Goes(Acting):
    """In a game without dice it is plain `Acting`."""

    def __init__(self, screen: Host) -> None:
        super().__init__(screen)
        self._dice = options.uses_dice(screen.state.setup)
        self.correcting = False

    @property
    def _types_rolls(self) -> bool:
        return self._dice and not self.screen.snapshot.app_rolls

    def _ready(self) -> list[str]:
        return [name for name in queries.queue(self.state) if self.may_act(name)] if self._dice else []

    def changed(self) -> None:
        super().changed()
        self.correcting = False
        if not self.selected:
            self.selected = tuple(self._ready()[:1])

    def is_next(self, figure_id: str) -> bool:
        ready = self._ready()
        if not self._dice or figure_id in ready or self.screen.snapshot.awaited:
            return False
        idle = next((name for name in (*self.selected, *ready) if name in ready), None)
        later = state_after(self.state, (*(queries.readied(self.state, idle)[0] if idle else ()), do.End()))
        return bool(later and queries.may_act(later, figure_id))

    def tap(self, point: Point, figure_id: str | None) -> None:
        """A tap on the figure that is next ends a go that has begun, unless it is an enemy that can be attacked."""
        active = self.state.active
        if figure_id and active and self.is_next(figure_id) and not self._can_go_for(active, figure_id):
            self.pick(figure_id)
        elif self._dice and (figure_id,) == self.selected and self.may_act(self.selected[0]):
            self.select(self.selected[0])
        else:
            super().tap(point, figure_id)

    def _can_go_for(self, figure_id: str, target: str) -> bool:
        if self.selected != (figure_id,) or not self._is_enemy(target):
            return False
        aimed = preview(self.state, figure_id, self.strike_at(self.selected, target))
        return aimed.refusal is None and (aimed.blow is None or (aimed.blow.needed or 0) <= FACES[-1])

    def _blow(self) -> Blow | None:
        """At the enemy that was tapped; or else at one that the figure is up against, or the closest it can charge."""
        if len(self.selected) != 1 or self.goal or not self.may_act(name := self.selected[0]):
            return None
        state, shown = self.state, self.screen.snapshot
        target = self.target or next(iter(attack_cards.opponents(shown.game, state, name)), None)
        unprompted = target is None
        if unprompted and self.measured and not self.screen.app.camera:
            target = queries.closest_enemy(state, name)
        if target is None:
            return None
        aimed, charge = preview(state, name, self.strike_at(self.selected, target)), tuple[do.Command, ...]()
        if isinstance(aimed.command, do.Move) and not aimed.refusal and (charged := state_after(state, aimed.commands)):
            charge, aimed = aimed.commands, preview(charged, name, self.standing_strike(name, target))
        needed = aimed.blow.needed if aimed.blow else None
        if aimed.refusal or needed is None or (unprompted and isinstance(aimed.command, do.Shoot)):
            return None
        return Blow(charge, aimed, target, needed)

    def number(self, face: int) -> None:
        if self.correcting:
            self.screen.ask(intents.CorrectRoll(face))
        elif self._types_rolls and (blow := self._blow()):
            self.target = blow.target
            self.screen.send(*blow.charge, *blow.attack.preamble, with_roll(blow.attack.command, face))

    def marks(self) -> list[Mark]:
        others = [Halo(name, theme.GOOD_WASH) for name in self._ready() if name not in self.selected]
        return [*others, *super().marks()]

    def cards(self) -> list[Widget | None]:
        if not self._dice:
            return super().cards()
        blow = self._blow() if self._types_rolls and not self.correcting else None
        return [self._roll_card(blow) if blow else None, self._last_roll(), *super().cards()]

    def offers_again(self) -> bool:
        return not self._types_rolls or (self.screen.app.devices.has_dice and not self.screen.app.camera)

    def buttons(self) -> list[Widget]:
        buttons = super().buttons()
        if self.target and self.is_next(self.target):
            buttons.insert(len(buttons) - 1, Button("Pick it", partial(self.screen.pick, self.target), icon="next"))
        return buttons

    def _roll_card(self, blow: Blow) -> Widget:
        state = self.state
        verb = "Charge" if blow.charge else "Shoot" if isinstance(blow.attack.command, do.Shoot) else "Attack"
        needs = attack_cards.roll_needed(blow.needed)
        who = Row(
            Likeness(self.screen.app, state.figures[blow.target], 40),
            Text(f"{verb} {name_of(state, blow.target)}: {needs}", "label"),
        )
        return Card(who, cards.dice_row(FACES, self.number, blow.needed), colour=theme.WARN_WASH, pad=8, gap=4)

    def _last_roll(self) -> Widget | None:
        """How the die fell, until something else is done. A real die's number can be put right."""
        game = self.screen.snapshot.game
        action = next(each for each in reversed(game.standing) if not isinstance(each.command, do.End | do.Place))
        blow = next((each for each in action.events if isinstance(each, ev.Attacked) and each.roll), None)
        if blow is None or blow.roll is None:
            return None
        if self.correcting:
            never_mind = Button(f"It was a {blow.roll}", partial(self.set, "correcting", False))
            return cards.note("pencil", "What did the die show?", cards.dice_row(FACES, self.number), never_mind)
        parts = Art(die_face(blow.roll), 40), Text(tell(game.state, Action(action.command, (blow,)))[0], "small")
        colour = theme.GOOD_WASH if blow.hit else theme.CARD
        if not self._types_rolls:
            return Card(Row(*parts), colour=colour, pad=8)
        change = partial(self.set, "correcting", True)
        return Tappable(*parts, Icon("pencil"), on_tap=change, name="Change the roll", colour=colour, padding=dp(8))
