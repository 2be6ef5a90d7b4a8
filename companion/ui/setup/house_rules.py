"""Every option of the chosen game: the family rules, those that a child may change, and those for grown-ups."""

from functools import partial

from kivy.uix.widget import Widget

from companion.rules import Option, Setup, options, ruleset
from companion.rules.options import BOARD_SIDES
from companion.rules.spelling import counted
from companion.ui.setup.family_rules import CARDS, family_rules
from companion.ui.setup.figures.faces import slip
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.wizard import aside, short
from companion.ui.widgets.buttons import Button, Choice, Stepper, Toggle
from companion.ui.widgets.dialogs import Dialog
from companion.ui.widgets.entry import NumberPad
from companion.ui.widgets.layout import Column, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text


class HouseRules(Dialog):
    def __init__(self, wizard: GameWizard) -> None:
        super().__init__("House rules", wide=680, on_close=wizard.refresh)
        self._wizard, self._for_grown_ups = wizard, False
        self.footer.show(Button("Usual rules", self._reset, icon="undo"), self.button("Done", tone="primary"))
        self._fill()

    def _fill(self) -> None:
        setup = self._wizard.setup()

        def under(heading: str) -> list[Widget]:
            # Positions follow from the way of playing, which has a page of its own.
            return [
                Column(*self._control(each, options.word(setup, each.name)), aside(each.help), gap=3, pad=3)
                for each in ruleset(setup).options
                if each.heading == heading and each.name != "positions" and options.applies(setup, each)
            ]

        rest = [Text("For grown-ups", "heading"), *under("grown_ups")]
        self.body.show(
            *family_rules(self._wizard, self._fill),
            *under("house"),
            *(rest if self._for_grown_ups else [Button("For grown-ups", self._unfold, icon="sliders")]),
        )

    def _unfold(self) -> None:
        self._for_grown_ups = True
        self._fill()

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
            return [title, Choice({each: option.label(each) for each in option.choices}, value, change)]

        def ask() -> None:
            unit = "mm" if option.is_length else ""
            NumberPad(option.title, lambda n: change(str(n)), option.least, option.most, unit, option.whole).open()

        return [Row(title, Button(option.label(value), ask, icon="pencil", name=option.title, size_hint_x=0.5))]

    def _set(self, name: str, value: str) -> None:
        draft = self._wizard.draft
        draft.options[name] = options.checked(draft.game, name, value)
        self._fill()

    def _reset(self) -> None:
        self._wizard.draft.options.clear()
        self._wizard.draft.extra.clear()
        self._fill()


def family_slip(wizard: GameWizard, setup: Setup) -> Widget | None:
    """The family rules that a game is about to be played by. A tap changes them."""
    if not options.uses_fingers(setup):
        return None
    mission, rounds = options.mission(setup), options.round_limit(setup)
    title = next(each for each in ruleset(setup).options if each.name == "mission").label(mission)
    facts = ["Lay the pond in the middle."] * (mission == "pond" and wizard.draft.way == "camera")
    facts += [f"{counted(rounds, 'round')}."] if rounds else []
    facts += ["Paper clips."] * (options.is_gentle(setup) and wizard.draft.way != "touch")
    facts += [f"{short(each.name)} has {each.points} points." for each in setup.players if each.points]
    drawing, about = CARDS["mission"][mission]
    row = slip(Art(drawing(), 48), title, " ".join(facts) or about, lambda: HouseRules(wizard).open(), "Family rules")
    row.add(Icon("pencil"))
    return row
