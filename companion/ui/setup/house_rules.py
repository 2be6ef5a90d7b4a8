"""Every option of the chosen game."""

from functools import partial

from kivy.uix.widget import Widget

from companion.play.setup.draft import SetupDraft
from companion.rules import Content, Option, options, ruleset
from companion.rules.options import BOARD_SIDES
from companion.ui.setup.wizard import aside
from companion.ui.widgets.buttons import Act, Button, Choice, Stepper, Toggle
from companion.ui.widgets.dialogs import Dialog
from companion.ui.widgets.entry import NumberPad
from companion.ui.widgets.layout import Column, Row
from companion.ui.widgets.text import Text


class HouseRules(Dialog):
    """`closed` is called once the players are done, to show what they changed."""

    def __init__(self, draft: SetupDraft, content: Content, closed: Act) -> None:
        super().__init__("House rules", wide=640, on_close=closed)
        self._draft, self._content = draft, content
        self.footer.show(Button("Usual rules", self._reset, icon="undo"), self.button("Done", tone="primary"))
        self._fill()

    def _fill(self) -> None:
        setup = self._draft.setup(self._content)
        # Positions follow from the way of playing, which has a page of its own.
        shown = [each for each in ruleset(setup).options if each.name != "positions"]
        self.body.show(
            *(
                Column(*self._control(each, options.word(setup, each.name)), aside(each.help), gap=3, pad=3)
                for each in shown
                if options.applies(setup, each)
            )
        )

    def _control(self, option: Option, value: str) -> list[Widget]:
        change, title = partial(self._set, option.name), Text(option.title, "label")
        if option.name == "board":
            columns, rows = map(int, value.split("x"))
            least, most = BOARD_SIDES[0], BOARD_SIDES[-1]
            across = Stepper("columns", columns, lambda count: change(f"{count}x{rows}"), least, most)
            up = Stepper("rows", rows, lambda count: change(f"{columns}x{count}"), least, most)
            return [Row(title, across, Text("by", "label", hug=True), up)]
        if set(option.choices) == {"on", "off"}:
            return [Toggle(option.title, value == "on", lambda on: change("on" if on else "off"))]
        if option.choices:
            return [title, Choice({each: each.capitalize() for each in option.choices}, value, change)]

        def ask() -> None:
            NumberPad(option.title, lambda n: change(str(n)), option.least, option.most, unit, option.whole).open()

        unit = "mm" if option.is_length else ""
        return [Row(title, Button(f"{value} {unit}".strip(), ask, icon="pencil", name=option.title, size_hint_x=0.5))]

    def _set(self, name: str, value: str) -> None:
        self._draft.options[name] = options.checked(self._draft.game, name, value)
        self._fill()

    def _reset(self) -> None:
        self._draft.options.clear()
        self._fill()
