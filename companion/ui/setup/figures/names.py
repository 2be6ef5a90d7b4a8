"""Naming a figure, and renaming, retiring or refolding one that has a career."""

from collections.abc import Callable
from functools import partial
from itertools import islice

from kivy.uix.widget import Widget

from companion.errors import CompanionError
from companion.journal import Veteran, portrait_of, refold_figure, rename_figure, retire_figure, tidy_name, veterans
from companion.rules import Figure, Setup, kind_name
from companion.rules.spelling import key
from companion.setup import naming
from companion.ui.history.photos import pixels_of
from companion.ui.setup.figures.faces import face, slip
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.wizard import aside, short
from companion.ui.widgets.buttons import Act
from companion.ui.widgets.dialogs import Dialog, ask, toast
from companion.ui.widgets.entry import ask_text
from companion.ui.widgets.layout import Column, Flow, Row
from companion.ui.widgets.text import Text
from companion.vision import Picture

LONGEST = 24  # Letters. The voice says a name at every blow, and it must fit on the scoreboard.
OFFERED = 3
Give = Callable[[str], object]


def ask_name(wizard: GameWizard, setup: Setup, figure: Figure, picture: Picture | None, give: Give) -> None:
    """`give` takes the figure's new name, or "" for none. A new name goes into the log only when the game starts."""
    _NameDialog(wizard, setup, figure, picture, give).open()


class _NameDialog(Dialog):
    def __init__(self, wizard: GameWizard, setup: Setup, figure: Figure, picture: Picture | None, give: Give) -> None:
        super().__init__(figure.name or f"A name for this {short(kind_name(figure.kind))}", wide=660)
        self._wizard, self._setup, self._figure, self._picture, self._give = wizard, setup, figure, picture, give
        self._journal = wizard.app.journal
        others = veterans(self._journal, figure.player or "")
        own = next((each for each in others if key(each.name) == key(figure.name)), None)
        others = sorted((each for each in others if each is not own), key=lambda each: each.kind != figure.kind)
        self.body.show(
            Row(face(setup, figure, picture, 120), self._career(own) if own else self._offers(others), gap=12),
            Text("Or has it played before?", "label") if others else None,
            Flow(*map(self._old_friend, others), cell=190) if others else None,
        )

    def _offers(self, known: list[Veteran]) -> Widget:
        figure = self._figure
        taken = [each.name for each in self._setup.figures] + [each.name for each in known]
        names = islice(naming.offered_names(figure.player or "", figure.kind, taken), OFFERED)
        typed = partial(self._type, self._give)
        return Column(
            Flow(*(self.button(name, partial(self._give, name)) for name in names)),
            Flow(
                self.button("Type a name", typed, "primary", icon="keyboard"),
                self.button("No name", partial(self._give, "")) if figure.name else None,
            ),
        )

    def _career(self, own: Veteran) -> Widget:
        name = short(own.name)
        return Column(
            Flow(
                self.button("Rename", partial(self._type, partial(self._rename, own)), icon="pencil"),
                self.button("Folded anew", partial(self._heir, own), icon="cw"),
                self.button("Retire", partial(self._ask_retire, own), icon="sleep"),
                self.button(f"This is not {name}", partial(self._give, ""), icon="close"),
            ),
            aside(f"A new fold takes over the name and the wins of {name}."),
        )

    def _old_friend(self, one: Veteran) -> Widget:
        def chosen() -> None:
            self.close()
            answers: dict[str, Act | None] = {
                "The same one": partial(self._give, one.name),
                "Folded anew": partial(self._heir, one),
            }
            ask(f"Is this the same {short(one.name)}?", "A new fold takes over the name and the wins.", answers)

        jpeg, like = portrait_of(self._journal, one.id), Figure("", self._figure.player, one.kind)
        return slip(face(self._setup, like, pixels_of(jpeg) if jpeg else None), one.name, kind_name(one.kind), chosen)

    def _type(self, then: Give) -> None:
        figure = self._figure
        friends = (each for each in self._setup.figures if each.player == figure.player and each.id != figure.id)
        taken = {key(each.name) for each in friends if each.name}

        def typed(name: str) -> None:
            if key(name) in taken:
                raise CompanionError(f"Another figure is called {name}. Choose another name.")
            if name.strip():
                then(tidy_name(name))

        ask_text("Its name", figure.name, lambda name: _attempt(partial(typed, name)), LONGEST)

    def _rename(self, own: Veteran, name: str) -> None:
        self._changed(rename_figure(self._journal, own.id, name).name)

    def _heir(self, one: Veteran) -> None:
        def refold() -> None:
            refold_figure(self._journal, one.id, self._picture)
            self._give(one.name)
            toast(f"Long live {one.name}!")

        _attempt(refold)

    def _ask_retire(self, own: Veteran) -> None:
        def retire() -> None:
            retire_figure(self._journal, own.id)
            self._changed("")

        words = "It keeps its place in History, but comes to no more games."
        ask(f"Retire {short(own.name)}?", words, {"Retire": partial(_attempt, retire), "Keep playing": None})

    def _changed(self, name: str) -> None:
        naming.follow_figures(self._wizard.draft, self._journal)
        self._give(name)


def _attempt(act: Act) -> None:
    try:
        act()
    except CompanionError as error:
        toast(str(error), bad=True)
