"""Choosing a Dice Skirmish roster, and changing its fighters."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from kivy.uix.widget import Widget
from msgspec.structs import replace

from companion.kit.art.creatures import creature
from companion.rules import Ability, Figure, about_fighter
from companion.rules.setups import ABILITY_COSTS, USUAL_ABILITY_COST
from companion.rules.spelling import counted, key, sentence
from companion.ui import theme
from companion.ui.setup.players.armies import EachPlayerStep
from companion.ui.setup.players.players import LONGEST_NAME, badge
from companion.ui.setup.wizard import aside, pane
from companion.ui.widgets.buttons import Button, Choice, Stepper, Tappable, Toggle, ToolButton
from companion.ui.widgets.dialogs import Dialog
from companion.ui.widgets.entry import ask_text
from companion.ui.widgets.layout import Card, Column, Flow, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text

USUAL_RANGE = 4
MOST_ACTIONS = 6  # A die shows no more, so a dearer ability could never be used.
_RANKS = {0: "Plain", 1: "Good: +1", 2: "Great: +2"}


def talents(fighter: Figure) -> str:
    """A fighter's numbers and powers in a line."""
    return ". ".join(about_fighter(fighter)) + "."


class RosterStep(EachPlayerStep):
    def title(self) -> str:
        return f"Fighters for {self.player.name}"

    def build(self) -> Widget:
        tally = Row(
            Art(badge(self.wizard.draft, self.seat), 34),
            Text(f"{counted(len(self.army), 'fighter')}. About ten makes a good fight.", "label"),
        )
        rows = (self._row(fighter, count) for fighter, count in Counter(self.army).items())
        buttons = Row(
            Button("Ready-made", self.offer_ready_made, icon="book", hug=True, tall=58),
            Button("New fighter", self._recruit, icon="plus", hug=True, tall=58, disabled=self._room == 0),
            self.onward("Done", self.done, bool(self.army)),
        )
        return pane(tally, self.scroll(Flow(*rows, cell=420, gap=10)), buttons)

    @property
    def _room(self) -> int:
        return max(0, self.most_figures - len(self.army))

    def _row(self, fighter: Figure, count: int) -> Widget:
        words = Column(Text(fighter.kind, "heading", one_line=True), aside(talents(fighter)), gap=0)
        card = Tappable(
            Art(creature("figure", 0, self.colour), 52),
            words,
            Icon("pencil"),
            on_tap=lambda: FighterDialog(fighter, partial(self._change, fighter)).open(),
            name=fighter.kind,
            tall=88,
        )
        stepper = Stepper(fighter.kind, count, partial(self._set_count, fighter), 0, count + self._room)
        return Card(Row(card, stepper), pad=6, colour=theme.KRAFT)

    def _set_count(self, fighter: Figure, count: int) -> None:
        counts = Counter(self.army)
        counts[fighter] = count
        self.take(tuple(counts.elements()))

    def _change(self, old: Figure, new: Figure) -> None:
        self.take(tuple(new if fighter == old else fighter for fighter in self.army))

    def _recruit(self) -> None:
        FighterDialog(Figure("", None, "Newcomer"), lambda fighter: self.take((*self.army, fighter))).open()


class FighterDialog(Dialog):
    def __init__(self, fighter: Figure, on_done: Callable[[Figure], object]) -> None:
        super().__init__("Fighter", wide=600)
        self._fighter = fighter
        self.footer.show(self.button("Keep", lambda: on_done(self._fighter), "primary"))
        self._set()

    def _set(self, **changes: object) -> None:
        fighter = self._fighter = replace(self._fighter, **changes)
        self.holds_typing = bool(changes)
        reach = fighter.max_range
        held = {key(ability.name) for ability in fighter.abilities}
        rename = partial(ask_text, "The fighter's name", fighter.kind, self._rename, LONGEST_NAME)
        invent = partial(ask_text, "The power's name", "", self._learn, LONGEST_NAME)
        usual = [name for name in ABILITY_COSTS if name not in held]
        self.body.show(
            Tappable(Text(fighter.kind, "heading", one_line=True), Icon("pencil"), on_tap=rename, name="Rename"),
            Text("Attacking", "label"),
            Choice(_RANKS, fighter.melee, lambda score: self._set(melee=score)),
            Text("Shooting", "label"),
            Choice(_RANKS, fighter.ranged, lambda score: self._set(ranged=score)),
            Toggle(
                "Shoots only so far", reach is not None, lambda on: self._set(max_range=USUAL_RANGE if on else None)
            ),
            None
            if reach is None
            else Row(Text("Steps"), Stepper("range", reach, lambda far: self._set(max_range=far))),
            Text("Powers, and the actions that each costs", "label"),
            *map(self._ability, fighter.abilities),
            Flow(
                *(Button(sentence(name), partial(self._learn, name), icon="plus") for name in usual),
                Button("Invent one", invent, icon="plus"),
            ),
        )

    def _ability(self, ability: Ability) -> Widget:
        abilities = self._fighter.abilities

        def price(cost: int) -> None:
            self._set(abilities=tuple(replace(each, cost=cost) if each is ability else each for each in abilities))

        def forget() -> None:
            self._set(abilities=tuple(each for each in abilities if each is not ability))

        return Row(
            Text(sentence(ability.name), one_line=True),
            Stepper(ability.name, ability.cost, price, 0, MOST_ACTIONS),
            ToolButton("bin", "Forget", forget, name=f"Forget {ability.name}"),
        )

    def _rename(self, name: str) -> None:
        self._set(kind=name or self._fighter.kind)

    def _learn(self, name: str) -> None:
        abilities = self._fighter.abilities
        if name and all(key(each.name) != key(name) for each in abilities):
            self._set(abilities=(*abilities, Ability(name, ABILITY_COSTS.get(key(name), USUAL_ABILITY_COST))))
