"""Each player's finger, typed in. With a camera, measuring.py adds the live picture."""

from functools import partial

from kivy.uix.widget import Widget

from companion.rules import options
from companion.rules.setups import suggest_shared_finger
from companion.rules.spelling import key
from companion.setup.draft import TYPICAL_MM
from companion.setup.lengths import FINGER_RANGE_MM, HALF_RANGE
from companion.ui import theme
from companion.ui.setup import sketches
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.players.players import badge
from companion.ui.setup.wizard import Step, aside, note, pane, short
from companion.ui.widgets.buttons import Button, Toggle
from companion.ui.widgets.dialogs import ask
from companion.ui.widgets.entry import NumberPad
from companion.ui.widgets.layout import Card, Flow, Row
from companion.ui.widgets.pictures import Art
from companion.ui.widgets.text import Text


class FingersStep(Step[GameWizard]):
    def title(self) -> str:
        return "Fingers, please"

    @property
    def all_known(self) -> bool:
        return all(map(self.wizard.draft.has_finger, self.wizard.draft.players))

    def is_settled(self) -> bool:
        return self.all_known

    def build(self) -> Widget:
        seats = map(self._seat, range(len(self.wizard.draft.players)))
        cards = self.scroll(self._sharing(), *seats, centred=True)
        share = 0.5 if self.app.landscape else 0.42
        return self.wizard.split(self.guide(), pane(cards, self.onward(ready=self.all_known)), share)

    def guide(self) -> Widget:
        words = Text("Figures move in fingers. Yours runs from the big knuckle to the very tip.", align="center")
        return pane(Art(sketches.finger()), words)

    def shortcuts(self, seat: int) -> list[Widget]:
        """The ways to a length that need no ruler."""
        return [Button(who, partial(self._guess, seat, length_mm)) for who, length_mm in TYPICAL_MM.items()]

    def is_current(self, seat: int) -> bool:
        return False

    def record(self, seat: int, finger_mm: float, half_mm: float | None, plus_minus_mm: float | None = None) -> None:
        draft = self.wizard.draft
        draft.set_finger(seat, finger_mm, half_mm)
        self.app.journal.remember_finger(draft.players[seat].name, finger_mm, half_mm, plus_minus_mm)
        self._changed()

    def _seat(self, seat: int) -> Widget:
        draft = self.wizard.draft
        player = draft.players[seat]
        if player.computer:
            return Row(Art(badge(draft, seat), 32), aside(f"{player.name} has no fingers, and borrows one."), pad=10)
        finger_mm = player.finger_mm if draft.has_finger(player) else None
        guessed = key(player.name) in draft.guessed
        length = f"{'about ' * guessed}{finger_mm / 10:.1f} cm" if finger_mm else "?"
        head = Row(
            Art(badge(draft, seat), 32),
            Text(player.name, "heading", one_line=True),
            Text(length, "heading", theme.GOOD if finger_mm else theme.SOFT_INK, hug=True),
        )
        buttons = [*self.shortcuts(seat), Button("Type it", partial(self._ask_finger, seat), icon="ruler")]
        if finger_mm and not guessed:
            buttons.append(Button("For grown-ups", partial(self._show_halves, seat, finger_mm)))
        return Card(head, Flow(*buttons), pad=10, colour=theme.GOLD if self.is_current(seat) else theme.CARD)

    def _sharing(self) -> Widget | None:
        draft = self.wizard.draft
        if not (self.all_known and suggest_shared_finger(draft.players)):
            return None
        longest = max(draft.players, key=lambda player: player.finger_mm or 0)
        shared = options.word(self.wizard.setup(), "shared_finger") != "off"

        def share(on: bool) -> None:
            if on:  # Set-up then picks the finger that suits the table.
                draft.options.pop("shared_finger", None)
            else:
                draft.options["shared_finger"] = "off"

        return note(
            f"{short(longest.name)} has a much longer finger, and would outrun the rest.",
            Toggle("Share one finger", shared, share),
            aside("Everybody then moves as far. The shortest finger still starts."),
            icon="hand",
        )

    def _guess(self, seat: int, finger_mm: float) -> None:
        self.wizard.draft.set_finger(seat, finger_mm, guessed=True)
        self._changed()

    def _changed(self) -> None:
        if self.all_known:
            self.rewind()  # Any suggestion to share a finger is at the top.
        self.refresh()

    def _ask_finger(self, seat: int) -> None:
        NumberPad("Big knuckle to tip", lambda mm: self.record(seat, mm, None), *FINGER_RANGE_MM, "mm", False).open()

    def _show_halves(self, seat: int, finger_mm: float) -> None:
        low, high = (round(share * finger_mm) for share in HALF_RANGE)
        pad = NumberPad("Middle knuckle to tip", partial(self.record, seat, finger_mm), low, high, "mm", False)
        half_mm = self.wizard.draft.players[seat].half_finger_mm or finger_mm / 2
        words = (
            f"This finger is {finger_mm:.0f} mm long, and {half_mm:.0f} mm from the middle knuckle to the tip. "
            "That second length is half a finger: how far a figure's shield reaches."
        )
        ask("For grown-ups", words, {"OK": None, "Change half a finger": pad.open})
