"""The start of a round with real dice: the camera reads which lies behind each figure, or the players say."""

from collections.abc import Mapping
from functools import partial

from kivy.uix.widget import Widget

from companion.play import intents
from companion.play.dice.dealing import dealing, needing_dice
from companion.rules import FACES, name_of, queries
from companion.rules.spelling import counted
from companion.ui import theme
from companion.ui.play import cards
from companion.ui.play.likeness import Likeness
from companion.ui.play.modes.mode import Mode
from companion.ui.table.marks import Halo, Mark, Tag
from companion.ui.table.pieces import die_face
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Button, Tappable
from companion.ui.widgets.layout import Card, Flow, Row
from companion.ui.widgets.pictures import Art
from companion.ui.widgets.text import Text


def die_for(mode: Mode, figure_id: str, faces: list[int]) -> Widget:
    """Asks which die a figure has."""
    state = mode.state
    who = Row(
        Likeness(mode.screen.app, state.figures[figure_id], 52),
        Text(f"Which die for {name_of(state, figure_id)}?", "label"),
    )
    return Card(who, cards.dice_row(faces, mode.number), pad=8)


class RealDice(Mode):
    """By hand, each figure is asked about in turn. By camera, no value is shown until every die is down."""

    _said_all_down = False

    @property
    def _laid(self) -> Mapping[str, int | None] | None:
        return self.screen.snapshot.laid_dice

    @property
    def _by_device(self) -> bool:
        """A board may be there for its lights alone, so the camera has the dice unless its button is pressed."""
        return bool(self.screen.snapshot.pending_dice) or (self.screen.app.devices.has_dice and self._laid is None)

    @property
    def _faces(self) -> dict[str, int]:
        return {name: face for name, face in {**(self._laid or {}), **self.screen.snapshot.typed_dice}.items() if face}

    @property
    def _not_down(self) -> list[str]:
        """The figures for whose dice the camera is still waiting."""
        if self._laid is None or self._said_all_down:
            return []
        down = self._laid.keys() | self.screen.snapshot.typed_dice.keys()
        return [name for name in needing_dice(self.state) if name not in down]

    @property
    def _asked(self) -> str | None:
        """The figure whose number is wanted."""
        due, faces = needing_dice(self.state), self._faces
        unknown = [] if self._not_down else [name for name in due if name not in faces]
        return next((name for name in (*self.selected, *unknown) if name in due), None)

    def select(self, figure_id: str) -> None:
        if figure_id in needing_dice(self.state):
            self.selected = (figure_id,)

    def cancel(self) -> bool:
        was, self.selected = self.selected, ()
        return bool(was)

    def number(self, face: int) -> None:
        if self._by_device:
            self.screen.ask(intents.Roll(face))
        elif asked := self._asked:
            self.screen.ask(intents.TypeDie(asked, face), self.cancel)

    def headline(self) -> tuple[str, str | None]:
        if self._by_device:
            return super().headline()
        if asked := self._asked:
            player = self.state.figures[asked].player or ""
            if self._laid is None:
                return f"{player}, roll {counted(queries.dice_due(self.state)[player], 'die', 'dice')}.", player
            return f"Which die for {name_of(self.state, asked)}?", player
        return ("Roll, and put a die behind each figure." if self._not_down else "Is this the order?"), None

    def marks(self) -> list[Mark]:
        if self._by_device:
            return []
        asked, waiting = self._asked, self._not_down
        return [
            *(Halo(name, theme.WARN_WASH) for name in waiting),
            *([Halo(asked)] if asked else []),
            *(Tag(name, str(face), theme.GOLD) for name, face in self._faces.items() if not waiting),
        ]

    def cards(self) -> list[Widget | None]:
        shown = self.screen.snapshot
        if self._by_device:
            so_far = cards.hint("So far: " + ", ".join(map(str, shown.pending_dice))) if shown.pending_dice else None
            return [cards.note("die", shown.awaited or "", cards.dice_row(FACES, self.number), so_far)]
        if asked := self._asked:
            advice = "Everybody rolls, and puts a die behind each figure. Then tap each number as I ask for it."
            if self._laid is not None:
                advice = "Tap its number." if self.selected else "I could not read that one."
            return [die_for(self, asked, list(FACES)), cards.hint(advice)]
        if waiting := self._not_down:
            due = len(needing_dice(self.state))
            secret = cards.hint("I show no number until they all are. The ringed figures have no die yet.")
            return [cards.note("die", f"{due - len(waiting)} of {due} dice are down", secret)]
        return [self._order(), cards.hint("Tap any that I got wrong.")]

    def _order(self) -> Widget:
        state, faces = self.state, self._faces
        order = queries.queue(dealing(state, faces)[1]) or sorted(faces, key=faces.__getitem__)
        chips = (
            Tappable(
                Likeness(self.screen.app, state.figures[name], 42),
                Art(die_face(faces[name]), 26),
                on_tap=partial(self.set, "selected", (name,)),
                name=f"{cards.title_of(state, name)} has a {faces[name]}",
                padding=(dp(4), dp(3), dp(4), dp(6)),
                gap=2,
            )
            for name in order
        )
        return Flow(*chips, cell=80, gap=4)

    def buttons(self) -> list[Widget]:
        roll = Button("Roll for us", partial(self.screen.ask, intents.RollForUs()), icon="die")
        if self._by_device or self._laid is None:
            return [roll]
        if self._not_down:
            all_down = Button("They are all down", partial(self.set, "_said_all_down", True), icon="tick")
            return [all_down] if self._laid or self._faces else [roll, all_down]
        return (
            [] if self._asked else [Button("That's right", partial(self.screen.ask, intents.Deal()), "primary", "tick")]
        )
