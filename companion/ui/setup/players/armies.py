"""Each player in turn chooses their figures. Indignity's armies are secret, so the tablet is passed."""

from collections import Counter
from functools import partial

from kivy.uix.widget import Widget

from companion.errors import CompanionError
from companion.kit.art.creatures import creature
from companion.primitives import Rgb
from companion.rules import Creature, Player, about_creature, kind_name, options
from companion.rules.setups import MOST_FIGURES, ready_made
from companion.rules.spelling import counted, listed, sentence
from companion.setup import armies
from companion.setup.armies import Army
from companion.ui import theme
from companion.ui.armies import seat_colour
from companion.ui.setup.figures.maker import CreatureMaker
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.players.players import LONGEST_NAME, badge
from companion.ui.setup.wizard import Step, aside, pane
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Button, Stepper, Tappable
from companion.ui.widgets.dialogs import Dialog, toast
from companion.ui.widgets.entry import ask_text
from companion.ui.widgets.layout import Card, Column, Flow, Row
from companion.ui.widgets.pictures import Art, Meter
from companion.ui.widgets.text import Text
from companion.userdata.content_files import save_army


class EachPlayerStep(Step[GameWizard]):
    """A page that every player has in turn."""

    def __init__(self, wizard: GameWizard) -> None:
        super().__init__(wizard)
        self.seat = 0

    @property
    def player(self) -> Player:
        return self.wizard.draft.players[self.seat]

    @property
    def army(self) -> Army:
        return self.wizard.draft.army(self.player)

    @property
    def colour(self) -> Rgb:
        return seat_colour(self.seat, self.player.colour, self.player.name)

    @property
    def most_figures(self) -> int:
        return MOST_FIGURES // len(self.wizard.draft.players)

    def is_settled(self) -> bool:
        return self.wizard.is_rematch

    def arrive(self, forward: bool) -> None:
        armies.fill_armies(self.wizard.draft, self.wizard.content, self.wizard.ground())
        self.turn_to(self._seats[0 if forward else -1])

    @property
    def _seats(self) -> list[int]:
        """Those that get a page, people first. The computer's army needs one only if somebody must set it out."""
        draft = self.wizard.draft
        people = [seat for seat, player in enumerate(draft.players) if not player.computer]
        computers = [seat for seat, player in enumerate(draft.players) if player.computer]
        return people if people and draft.way == "touch" else people + computers

    def turn_to(self, seat: int) -> None:
        self.seat = seat
        armies.enlist(self.wizard.draft, self.wizard.content, self.player, self.wizard.ground())
        self.rewind()

    def back(self) -> bool:
        if self.seat == self._seats[0]:
            return False
        self.turn_to(self._seats[self._seats.index(self.seat) - 1])
        return True

    def done(self) -> None:
        if self.seat != self._seats[-1]:
            self.turn_to(self._seats[self._seats.index(self.seat) + 1])
            self.refresh()
        else:
            for player in self.wizard.draft.players:
                armies.enlist(self.wizard.draft, self.wizard.content, player, self.wizard.ground())
            self.wizard.next()

    def take(self, army: Army) -> None:
        self.wizard.draft.set_army(self.player, army)
        self.refresh()

    def about(self, army: Army) -> str:
        kinds = Counter(figure.kind for figure in army)
        return listed([counted(count, kind_name(kind)) for kind, count in kinds.items()])

    def offer_ready_made(self) -> None:
        dialog = Dialog("Ready-made", wide=620)

        def take(army: Army) -> None:
            dialog.close()
            self.take(army)

        offers = ready_made(self.wizard.draft.game, self.wizard.content).items()
        dialog.body.show(
            *(
                Tappable(
                    Column(Text(name, "label", one_line=True), aside(self.about(army)), gap=0),
                    on_tap=partial(take, army[: self.most_figures]),
                    name=name,
                )
                for name, army in offers
            )
        )
        dialog.open()


class ArmyStep(EachPlayerStep):
    hidden = True  # Behind the curtain, until its owner has the tablet.

    def title(self) -> str:
        return "Secret armies" if self.hidden else f"Army for {self.player.name}"

    def turn_to(self, seat: int) -> None:
        super().turn_to(seat)
        self.hidden = self._has_onlookers

    @property
    def _has_onlookers(self) -> bool:
        """Whether another person could peek. The computer does not, and its own army is set out by hand."""
        return not self.player.computer and sum(not player.computer for player in self.wizard.draft.players) > 1

    def about(self, army: Army) -> str:
        return f"{counted(armies.cost_of(army, self.wizard.content), 'point')}: {super().about(army)}"

    def build(self) -> Widget:
        if self.hidden:
            return self._curtain()
        draft, content = self.wizard.draft, self.wizard.content
        setup = self.wizard.setup()
        points, cost = options.points_of(setup, self.player.name), armies.cost_of(self.army, content)
        over = cost > points
        tally = f"{cost} of {points} points" + (": too many!" if over else "")
        purse = Row(
            Art(badge(draft, self.seat), 34),
            Text(tally, "label", theme.BAD if over else theme.INK, hug=True),
            Meter(min(1, cost / points), theme.BAD if over else theme.GOOD),
        )
        throws = options.is_on(setup, "throws")
        make = Button("Make a creature", self._make, icon="plus", tall=72)
        cards = Flow(*(self._card(each, points - cost, throws) for each in content.creatures.values()), make, cell=400)
        buttons = Row(
            Button("Ready-made", self.offer_ready_made, icon="book", hug=True, tall=58),
            Button("Save", self._ask_name, icon="save", hug=True, tall=58, disabled=not self.army),
            self.onward("Done", self.done, bool(self.army) and not over),
        )
        return pane(purse, self._advice(cost, points - cost), self.scroll(cards), buttons)

    def _advice(self, cost: int, spare: int) -> Widget:
        """What the points that are left mean. There is always a line, so that the cards below stay put."""
        if spare <= 0:
            return aside("No points left. Take a figure away to make room for another.")
        if spare < min(each.cost for each in self.wizard.content.creatures.values()):
            return aside(f"{counted(spare, 'point')} left over: too few for another figure.")
        small = "A small army is quick to fold. " if self.wizard.draft.way != "touch" and spare > cost else ""
        return aside(f"{small}You may add {counted(spare, 'point')} more.")

    def _curtain(self) -> Widget:
        return pane(
            Art(creature("giant_crab", 0, self.colour)),
            Text("Pass the tablet to", "heading", align="center"),
            Text(self.player.name, "banner", align="center", one_line=True),
            Text("Everybody else: admire the ceiling.", align="center"),
            self.onward("Nobody is peeking", self._reveal),
        )

    @property
    def secret(self) -> bool:
        return not self.hidden and self._has_onlookers

    def conceal(self) -> None:
        self.hidden = True
        self.refresh()

    def _reveal(self) -> None:
        self.hidden = False
        self.refresh()

    def _card(self, kind: Creature, spare: int, throws: bool) -> Widget:
        name, count = kind_name(kind.kind), sum(figure.kind == kind.kind for figure in self.army)
        room = self.most_figures - len(self.army)
        more = max(0, min(room, spare // kind.cost if kind.cost else room))
        words = Column(
            Text(sentence(name), "heading", max_lines=2),
            Text(counted(kind.cost, "point"), "label", theme.ACCENT),
            aside(". ".join(about_creature(kind, throws)) + "."),
            gap=0,
        )
        stepper = Stepper(name, count, partial(self._set_count, kind.kind), 0, count + more)
        face = Column(Art(creature(kind.kind, 0, self.colour), 68), aside("Change", "center"), gap=0, width=dp(68))
        change = partial(self._make, kind)
        picture = Tappable(
            face, on_tap=change, name=f"Change {name}", padding=(dp(6), dp(4), dp(6), dp(7)), width=dp(80)
        )
        return Card(Row(picture, words, stepper), pad=8, colour=theme.CARD if count else theme.PAPER)

    def _make(self, like: Creature | None = None) -> None:
        def made(kind: str | None) -> None:
            """A new creature joins the army, if there are points for it."""
            wizard = self.wizard
            armies.fill_armies(wizard.draft, wizard.content, wizard.ground())
            if kind and not like:
                army = armies.with_count(self.army, kind, 1)
                if armies.cost_of(army, wizard.content) <= options.points_of(wizard.setup(), self.player.name):
                    wizard.draft.set_army(self.player, army)
                else:
                    toast(f"Saved. Take some figures away to make room for the {kind_name(kind)}.")
            self.refresh()

        CreatureMaker(self.wizard, self.colour, made, like).open()

    def _set_count(self, kind: str, count: int) -> None:
        self.take(armies.with_count(self.army, kind, count))

    def _ask_name(self) -> None:
        ask_text("A name for this army", "", self._save, LONGEST_NAME)

    def _save(self, name: str) -> None:
        try:
            save_army(name, (figure.kind for figure in self.army))
        except CompanionError as error:
            toast(str(error), bad=True)
            return
        self.wizard.reload_content()
        toast(f"Saved. {name} is now among the ready-made armies.")
