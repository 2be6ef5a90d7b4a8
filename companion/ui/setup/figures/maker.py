"""The creature maker: a kind of one's own, or a built-in one changed as a house rule."""

from collections.abc import Callable
from functools import partial
from typing import Any

from kivy.uix.widget import Widget
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.kit.art.creatures import creature
from companion.primitives import Rgb
from companion.rules import Creature, built_in, kind_name, options
from companion.rules.setups import MAKER_RANGES, bad_kind_name, is_far_too_cheap, made_up, suggested_cost
from companion.rules.spelling import counted, keyword, sentence
from companion.ui import theme
from companion.ui.setup.figures.faces import photo
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.wizard import aside, short
from companion.ui.widgets.buttons import Button, Stepper, Tappable, Toggle
from companion.ui.widgets.dialogs import Dialog, ask, toast
from companion.ui.widgets.entry import ask_text
from companion.ui.widgets.layout import Card, Column, Flow, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text
from companion.userdata.content_files import forget_creature, is_saved, save_creature
from companion.vision import Picture

LONGEST = 24  # Letters in a kind's name, which must fit under its picture.
ENERGY, THROW = range(1, 100), range(1, 10)  # The steppers that only a game with throws shows.
_IDEAS = ("dragon", "unicorn", "shark", "wolf", "robot", "monster")  # The name that it starts with is the first free.
_ABOUT = {
    "move_fingers": ("Move", "Fingers in a turn", MAKER_RANGES["move"]),
    "falls_at": ("Toughness", "Indignities to beat it", MAKER_RANGES["toughness"]),
    "inflicts": ("Bite", "Indignities it gives", MAKER_RANGES["bite"]),
}
_THROWING = {"endurance": ("Energy", "It faints at 0", ENERGY), "throw_range": ("Throw", "Spots it can throw", THROW)}


class CreatureMaker(Dialog):
    """Changes the kind that it is `like`, or makes one. `done` is given the kind saved, or None for one deleted."""

    def __init__(
        self,
        wizard: GameWizard,
        colour: Rgb,
        done: Callable[[str | None], object],
        like: Creature | None = None,
        picture: Picture | None = None,
        radius_mm: float | None = None,
    ) -> None:
        super().__init__(f"Change the {short(kind_name(like.kind))}" if like else "Make a creature", wide=820)
        self._wizard, self._colour, self._done, self._like, self._picture = wizard, colour, done, like, picture
        self._taken = set(map(keyword, wizard.content.creatures))
        idea = next((name for name in _IDEAS if name not in self._taken), f"beast {len(self._taken)}")
        self._kind = like or made_up(idea, move=2, toughness=3, bite=2, radius_mm=radius_mm)
        self._own: dict[str, int] = {}  # The numbers that the players set, of those that follow from the others.
        undo = "Usual numbers" if like and like.kind in built_in().creatures else "Delete"
        self.footer.show(
            Button(undo, self._ask_forget, icon="bin") if like and is_saved(like.kind) else None,
            Button("Keep it", self._keep, "primary"),
        )
        self._fill()

    def _fill(self) -> None:
        kind = self._kind
        name = Text(sentence(kind_name(kind.kind)), "heading", one_line=True)
        rename = partial(ask_text, "What kind of creature?", "", self._rename, LONGEST)
        picture = Art(creature(kind.kind, 0, self._colour), 76) if self._picture is None else photo(self._picture, 76)
        numbers = _ABOUT | (_THROWING if options.is_on(self._wizard.setup(), "throws") else {})
        self.body.show(
            Row(
                picture, name if self._like else Tappable(name, Icon("pencil"), on_tap=rename, name="Its name", tall=64)
            ),
            Flow(
                *(self._number(field, *about) for field, about in numbers.items()),
                Toggle("Flies", kind.flies, partial(self._set, "flies")),
                Toggle("Hits back", kind.retaliates, partial(self._set, "retaliates")),
                self._cost(),
                cell=370,
            ),
        )

    def _number(self, field: str, title: str, about: str, allowed: range) -> Widget:
        value = getattr(self._kind, field)
        stepper = Stepper(title, round(value), partial(self._set, field), allowed[0], allowed[-1])
        return Card(Row(Column(Text(title, "label"), aside(about), gap=0), stepper), pad=8)

    def _cost(self) -> Widget:
        kind, allowed = self._kind, MAKER_RANGES["cost"]
        fair, is_cheap = counted(self._fair(), "point"), kind.cost < self._fair() and is_far_too_cheap(kind)
        about = f"Far too cheap! Fair is {fair}." if is_cheap else f"A fair cost is {fair}."
        stepper = Stepper("Cost", kind.cost, partial(self._set, "cost"), allowed[0], allowed[-1])
        words = Column(Text("Cost", "label"), Text(about, "small", theme.BAD if is_cheap else theme.SOFT_INK), gap=0)
        return Card(Row(words, stepper), pad=8, colour=theme.BAD_WASH if is_cheap else theme.GOOD_WASH)

    def _fair(self) -> int:
        """A built-in kind with its usual numbers is fair at its usual cost."""
        usual = built_in().creatures.get(self._kind.kind)
        fields = (*_ABOUT, "flies", "retaliates")
        if usual and all(getattr(usual, field) == getattr(self._kind, field) for field in fields):
            return usual.cost
        return suggested_cost(self._kind)

    def _set(self, field: str, value: Any) -> None:
        """The cost follows the other numbers until it is set itself, and so do a new kind's energy and throw."""
        self.holds_typing = True
        if field in ("cost", *_THROWING):
            self._own[field] = value
        kind = self._kind = replace(self._kind, **{field: value})
        if field not in self._own and field != "kind":
            numbers = kind.move_fingers, kind.falls_at, kind.inflicts, kind.flies, kind.retaliates
            self._kind = made_up(kind.kind, *numbers, like=self._like, radius_mm=kind.radius_mm)
            self._kind = replace(self._kind, **{"cost": self._fair()} | self._own)
        self._fill()

    def _rename(self, typed: str) -> None:
        name = " ".join(typed.split())
        name = name.lower() if name == name.capitalize() else name  # The keys on the screen begin with a capital.
        if not name:
            return
        is_taken = keyword(name) in self._taken
        if why := f"There is a {name} already. Choose another name." if is_taken else bad_kind_name(name):
            toast(why, bad=True)
        else:
            self._set("kind", name)

    def _keep(self) -> None:
        try:
            kind = self._kind.kind if self._kind == self._like else save_creature(self._kind)
        except CompanionError as error:
            toast(str(error), bad=True)
        else:
            self._finish(kind)

    def _ask_forget(self) -> None:
        kind = self._kind.kind

        def forget() -> None:
            try:
                forget_creature(kind)
            except CompanionError as error:
                toast(str(error), bad=True)
            else:
                self._finish(kind, gone=True)

        if kind in built_in().creatures:
            forget()
        else:
            ask(f"Delete the {short(kind_name(kind))}?", "Old games keep it.", {"Delete": forget, "Keep it": None})

    def _finish(self, kind: str, gone: bool = False) -> None:
        self._wizard.reload_content(kind if gone else "")
        self.close()
        self._done(kind if kind in self._wizard.content.creatures else None)
