"""Watching the computer's turn, and asking it for a hint."""

import math
from functools import partial

from kivy.uix.widget import Widget
from msgspec.structs import replace

from companion.computer import LEVELS
from companion.play import intents
from companion.play.computer.hints import Hint, hint_for, may_hint
from companion.play.computer.moves import RING_MM, computer_to_act, mover
from companion.play.updates import Order
from companion.rules import Action, Point, State, after, decide, options, queries
from companion.rules import commands as do
from companion.rules.spelling import sentence
from companion.ui import theme
from companion.ui.play import cards, markings
from companion.ui.play.modes.mode import Host, Mode, Tool
from companion.ui.table.marks import Halo, Mark, Phantom, Trail
from companion.ui.table.places import square_centre
from companion.ui.widgets.buttons import Button


def pointing_marks(state: State, figure: str | None, target: str | None, spot: Point | None) -> list[Mark]:
    """Picks out a figure, its target, and the ring that it is to be set down in."""
    marks: list[Mark] = [Halo(figure)] if figure and state.figures[figure].on_table else []
    if target and state.figures[target].on_table:
        marks.append(Halo(target, theme.BAD))
    if figure and spot:
        radius_mm = max(RING_MM + queries.TOUCH_MM, queries.body(state.figures[figure]).extent_mm + queries.TOUCH_MM)
        marks += markings.disc(spot, radius_mm, theme.GOLD, 0.8)
        if (start := state.figures[figure].at) and math.dist(start, spot) > radius_mm:
            marks.append(Trail((start, spot), theme.INK, dashed=True, arrow=True))
    return marks


def order_marks(state: State, order: Order | None) -> list[Mark]:
    """Where the computer's figure has just gone, or where hands are to put it."""
    if order is None:
        return []
    if isinstance(order.command, do.Lay):
        return _laid_marks(state, order.command)
    marks = pointing_marks(state, order.figure, order.target, None)
    for leg in order.legs:
        marks += pointing_marks(state, leg.figure, None, leg.ring) if order.needs_hands else []
        marks += [Trail((leg.start, leg.ring), theme.INK, dashed=True, arrow=True)] if leg.start else []
    return marks


def _laid_marks(state: State, lay: do.Lay) -> list[Mark]:
    tile = replace(state.figures[lay.figure], facing=lay.facing)
    return [Phantom(tile, square_centre(lay.square))]


class Watching(Mode):
    """The computer is to act, so a touch on the table does nothing."""

    @property
    def busy(self) -> bool:
        return False

    def headline(self) -> tuple[str, str | None]:
        player, order = computer_to_act(self.state), self.screen.snapshot.computer_said
        name = player.name if player else None
        if self.screen.snapshot.computer_paused:
            return f"{name} waits for you.", name
        return (f"{order.player}: “{order.text}”", order.player) if order else (f"{name} is thinking…", name)

    def cards(self) -> list[Widget | None]:
        player, shown = computer_to_act(self.state), self.screen.snapshot
        if player is None or player.computer is None or shown.computer_paused or shown.awaits_hands:
            return []
        return [cards.hint(f"{player.name} {LEVELS[player.computer].character}")]

    def buttons(self) -> list[Widget]:
        shown, ask = self.screen.snapshot, self.screen.ask
        carry_on = partial(ask, intents.CarryOn())
        if not shown.computer_paused:
            return [Button("Go on", carry_on, icon="play")] if shown.ghosts and not shown.awaits_hands else []
        back = partial(ask, intents.TakeBack(whole_go=True))
        return [
            Button("Carry on", carry_on, "primary", "play"),
            Button("Back to my turn", back, icon="undo", disabled=not shown.can_undo),
        ]


class Hinting(Tool):
    """Shows one good move, until the game changes or the table is touched."""

    def __init__(self, screen: Host) -> None:
        super().__init__(screen)
        self._hint: Hint | None = None
        self._asked = screen.snapshot
        screen.app.in_background(partial(hint_for, screen.snapshot), self._show)

    @classmethod
    def is_offered(cls, state: State) -> bool:
        return options.has_places(state.setup)

    @classmethod
    def is_usable(cls, state: State) -> bool:
        return cls.is_offered(state) and may_hint(state)

    @property
    def secret(self) -> bool:
        return queries.dice_secret(self._asked.state) or self._asked.state.phase == "place"

    def _show(self, hint: Hint) -> None:
        screen, state = self.screen, self._asked.state
        if screen.mode is self:
            screen.session.journal.note_hint(screen.session.game_id, state.to_act or "", state.turn)
            if not self.secret:
                screen.app.voice.say(hint.text)  # Apart, since together they may be too long to be said whole.
                screen.app.voice.say(hint.reason)
            self.set("_hint", hint)

    def changed(self) -> None:
        self.cancel()

    def tap(self, point: Point, figure_id: str | None) -> None:
        self.cancel()
        self.screen.mode.tap(point, figure_id)

    def headline(self) -> tuple[str, str | None]:
        return self._hint.text if self._hint else "Let me think…", self.state.to_act

    def marks(self) -> list[Mark]:
        state, marks = self.state, list[Mark]()
        for command in self._hint.commands if self._hint else ():
            if isinstance(command, do.Lay):
                return _laid_marks(state, command)
            spot = getattr(command, "to", None) or getattr(command, "at", None)
            marks += pointing_marks(state, mover(command), getattr(command, "target", None), spot)
            if isinstance(verdict := decide(state, command), Action):
                marks += markings.foreseen(state, verdict.events, allowed=True, missed=None)
                state = after(state, verdict)
                if isinstance(command, do.Step | do.Turn) and (tile := state.figures[command.figure]).square:
                    marks.append(Phantom(tile, square_centre(tile.square)))
        return marks

    def cards(self) -> list[Widget | None]:
        return [cards.note("bulb", sentence(self._hint.reason), colour=theme.WARN_WASH)] if self._hint else []

    def buttons(self) -> list[Widget]:
        hint, thanks = self._hint, Button("Thanks", self.cancel, icon="close")
        return (
            [Button("Do it", partial(self.screen.send, *hint.commands), "primary", "tick"), thanks]
            if hint
            else [thanks]
        )
