"""The last page: the table as the game will start, who goes first, and the button that starts it."""

import cmath
import math
import random
from collections.abc import Sequence
from functools import partial

from kivy.uix.widget import Widget
from msgspec.structs import replace

from companion.rules import Figure, Point, Setup, number_of, options, ruleset
from companion.rules.errors import RulesError
from companion.rules.setups import Problem, completed, crowned, finger_in_use, lay_out, may_go_first, problems
from companion.rules.spelling import counted, listed
from companion.setup import placement
from companion.ui import theme
from companion.ui.armies import colour_of, seat_of
from companion.ui.setup import sketches
from companion.ui.setup.family_rules import handicap_offer
from companion.ui.setup.figures.faces import king_slip, list_figures
from companion.ui.setup.figures.names import ask_name
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.house_rules import family_slip
from companion.ui.setup.players.armies import ArmyStep
from companion.ui.setup.players.players import badge
from companion.ui.setup.wizard import Step, aside, note, pane, short
from companion.ui.table.marks import Halo, Mark, Phantom, Region, Ring, Tag
from companion.ui.table.places import unstarted
from companion.ui.table.view import TableView
from companion.ui.widgets.buttons import Button, Choice, Tappable
from companion.ui.widgets.dialogs import Dialog, toast
from companion.ui.widgets.layout import Column, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text
from companion.vision import Picture

MOST_PROBLEMS = 2  # Shown in words. Every figure at fault is marked on the table.


def _computers(setup: Setup) -> list[Figure]:
    seats = {player.name for player in setup.players if player.computer}
    return [figure for figure in setup.figures if figure.player in seats]


def _wanted_places(setup: Setup) -> list[Mark]:
    """Where the computer would like hands to put those of its figures that are not on the table yet."""
    missing = {figure.id for figure in _computers(setup) if figure.at is None}
    try:
        laid = [each for each in completed(lay_out(setup)).figures if each.id in missing] if missing else []
    except RulesError:
        return []
    marks: list[Mark] = [Phantom(each, each.at) for each in laid if each.at]
    return marks + [
        Tag(each.at, f"{short(each.player or '')} starts here", beside=each.id) for each in laid[:1] if each.at
    ]


class ReadyStep(Step[GameWizard]):
    """Used as it is for a game without positions. Subclasses add a deployment."""

    def __init__(self, wizard: GameWizard) -> None:
        super().__init__(wizard)
        self._first: str | None = None
        self._tossed = True

    def title(self) -> str:
        return "All set?"

    def base(self) -> Setup:
        """The game with nothing placed."""
        setup = crowned(self.wizard.setup())
        names = [player.name for player in may_go_first(setup)]
        if self._first not in names:
            self._first, self._tossed = random.choice(names), True
        return replace(setup, first=self._first)

    def setup(self) -> Setup:
        """The game as it would start now."""
        return self.base()

    def faults(self, setup: Setup) -> list[Problem]:
        return problems(setup)

    def alarms(self, setup: Setup) -> list[Widget | None]:
        return []

    def advice(self, setup: Setup) -> list[Widget | None]:
        return [Text("Set out your figures on the table, as the rules say. I will keep the score.")]

    def extras(self, setup: Setup) -> list[Widget | None]:
        names = partial(list_figures, setup, "Who gets a name?", self._open_figure)
        return [Button("Name a figure", names, icon="pencil") if options.uses_fingers(setup) else None]

    def crown(self, setup: Setup, figure: Figure) -> None:
        self._change(setup, figure, king=True)

    def photos(self) -> dict[str, Picture]:
        """Close-ups of the figures, by id."""
        return {}

    def _open_figure(self, setup: Setup, figure: Figure) -> None:
        ask_name(self.wizard, setup, figure, None, partial(self._change, setup, figure))

    def _tap_figure(self, _: Point, figure_id: str | None) -> None:
        setup = self.setup()
        for figure in setup.figures if options.uses_fingers(setup) else ():
            if figure.id == figure_id:
                self._open_figure(setup, figure)

    def _change(self, setup: Setup, figure: Figure, name: str | None = None, king: bool = False) -> None:
        draft = self.wizard.draft
        draft.change_figure(draft.players[seat_of(setup, figure.player)], number_of(setup, figure) - 1, name, king)
        self.update()

    def marks(self, setup: Setup) -> list[Mark]:
        return []

    def stage(self) -> Widget:
        self.view = TableView(on_tap=self._tap_figure)
        return self.view

    def starter(self, setup: Setup, faults: Sequence[Problem]) -> Widget:
        return self.onward("Start!", self.start, not faults)

    def start(self) -> None:
        self.wizard.begin(self.setup())

    def build(self) -> Widget:
        self._panel, self._foot = self.scroll(), Column()
        page = self.wizard.split(self.stage(), pane(self._panel, self._foot), 0.6 if self.app.landscape else 0.55)
        self.update()
        return page

    def update(self) -> None:
        """Show the table and the panel afresh, leaving the view's zoom alone."""
        setup = self.setup()
        faults = self.faults(setup)
        self.draw(setup, faults)
        reasons = list(dict.fromkeys(fault.why for fault in faults))
        notes = (note(why, colour=theme.BAD_WASH) for why in reasons[:MOST_PROBLEMS])
        asked, offer = self.questions(setup), handicap_offer(self.wizard, self._spend_extra)
        self.say(
            [*self.alarms(setup), *notes, offer, *self.advice(setup), *asked, *self.extras(setup)],
            self.starter(setup, faults),
        )

    def _spend_extra(self, seat: int) -> None:
        """A player has been given extra points: open their army."""
        step = self.wizard.steps([ArmyStep])[0]
        assert isinstance(step, ArmyStep)
        self.wizard.go(step)
        step.turn_to(seat)
        step.refresh()

    def questions(self, setup: Setup) -> list[Widget | None]:
        kings = (king_slip(setup, each, self.photos(), self.crown) for each in setup.figures if each.king)
        mission = kings if options.mission(setup) == "king" else ()
        return [*mission, family_slip(self.wizard, setup), *self._dice_cards(setup), self._toss_card(setup)]

    def say(self, panel: Sequence[Widget | None], button: Widget) -> None:
        self._panel.show(*panel)
        self._foot.show(button)

    def draw(self, setup: Setup, faults: Sequence[Problem] = ()) -> None:
        wrong = dict.fromkeys(fault.figure for fault in faults if fault.figure)
        self.view.state = unstarted(completed(setup))
        self.view.marks = (
            *self.marks(setup),
            *(Halo(figure) for figure in wrong),
            *(Tag(figure, "", theme.BAD_WASH, "warning") for figure in wrong),
        )

    def dice_warning(self) -> str | None:
        """Why the camera will read real dice badly, and the cure."""
        return None

    def _dice_cards(self, setup: Setup) -> list[Widget | None]:
        def choose(app_rolls: bool) -> None:
            self.app.change_settings(app_rolls=app_rolls)
            self.update()

        if not options.uses_dice(setup):
            return []
        warning = None if self.app.app_rolls else self.dice_warning()
        choice = Choice({False: "We do", True: "The app"}, self.app.app_rolls, choose)
        return [
            None if self.app.devices.has_dice else Column(Text("Who rolls the dice?", "label"), choice, gap=4),
            note(warning, colour=theme.WARN_WASH) if warning else None,
        ]

    def _toss_card(self, setup: Setup) -> Widget:
        first = Text(f"{setup.first} goes first", "label", max_lines=2)
        if len(may_go_first(setup)) == 1:
            return Row(Art(sketches.finger(), 44), Column(first, aside("The shortest finger starts."), gap=0))
        words = Column(first, aside("The coin has spoken." if self._tossed else "As agreed."), gap=0)
        return Tappable(Art(sketches.coin(), 44), words, Icon("pencil"), on_tap=self._ask_first, name="Who goes first")

    def _ask_first(self) -> None:
        draft, dialog = self.wizard.draft, Dialog("Who goes first?")

        def choose(name: str | None) -> None:
            self._first, self._tossed = name, False
            self.update()
            if name is None:
                toast(f"The coin says {self._first}.")

        dialog.body.show(
            *(
                dialog.button(player.name, partial(choose, player.name), art=badge(draft, draft.players.index(player)))
                for player in may_go_first(self.base())
            )
        )
        dialog.footer.show(dialog.button("Toss the coin", partial(choose, None), "primary", art=sketches.coin()))
        dialog.open()


class DancingStep(ReadyStep):
    """Dizzy Dancing's tiles are laid in turns, once the game has begun."""

    def title(self) -> str:
        return "Take your partners"

    def advice(self, setup: Setup) -> list[Widget | None]:
        return [Text("You will take turns to lay your tiles face down. Then they all turn over.")]

    def extras(self, setup: Setup) -> list[Widget | None]:
        quick = Button("Start as shown", lambda: self.wizard.begin(lay_out(self.setup())), icon="play")
        return [] if self.faults(setup) else [aside("In a hurry? Use the places in the picture."), quick]

    def draw(self, setup: Setup, faults: Sequence[Problem] = ()) -> None:
        super().draw(lay_out(setup))


class DeployStep(ReadyStep):
    """A game whose figures have places: there is a ring to start outside, or terrain to draw."""

    def title(self) -> str:
        return "Take your places"

    def base(self) -> Setup:
        return replace(super().base(), terrain=self.wizard.terrain)

    def rule(self, setup: Setup) -> str:
        if ruleset(setup).starts_on_edges:
            return "Each army starts in the green strip, along an edge of its own."
        ring = f"Start outside the starting ring, {counted(options.number(setup, 'deploy'), 'finger')} from the middle."
        shared = {"on": "longest", "short": "shortest"}.get(options.word(setup, "shared_finger"))
        return ring + f" Everybody uses the {shared} finger." * bool(shared)

    def marks(self, setup: Setup) -> list[Mark]:
        return [*self._ground_marks(setup), *_wanted_places(setup)]

    def _ground_marks(self, setup: Setup) -> list[Mark]:
        if ruleset(setup).starts_on_edges:
            return [Region(placement.home_strip(setup.field), theme.GOOD, 0.15, dashed=True)] if setup.field else []
        owners: dict[float, list[str]] = {}
        for player in setup.players:
            radius_mm = options.number(setup, "deploy") * finger_in_use(setup, player.name)[0]
            owners.setdefault(radius_mm, []).append(player.name)
        marks: list[Mark] = []
        for index, (radius_mm, names) in enumerate(owners.items()):
            colour = theme.rgb(*colour_of(setup, names[0])) if len(names) == 1 else theme.INK
            marks += [Ring((0, 0), radius_mm, theme.faded(theme.INK, 0.4), False), Ring((0, 0), radius_mm, colour)]
            if len(owners) > 1:
                army = [complex(*each.at) for each in setup.figures if each.at and each.player == names[0]]
                bearing = cmath.phase(sum(army)) if army else index * math.pi / 2
                at = cmath.rect(radius_mm, bearing + math.pi / 3)  # Beside its own army, and clear of the figures.
                marks.append(Tag((at.real, at.imag), f"Ring for {listed([short(name) for name in names])}"))
        return marks


class TouchStep(DeployStep):
    """A suggested deployment, to drag about."""

    def arrive(self, forward: bool) -> None:
        self._laid_for: Setup | None = None
        self._trouble: str | None = None

    def setup(self) -> Setup:
        base, wizard = self.base(), self.wizard
        if (unplaced := replace(base, first=None, terrain=())) != self._laid_for:
            try:
                laid, self._trouble = placement.suggested(base, wizard.places), None
            except RulesError as error:
                laid, self._trouble = base, str(error)
            wizard.field, wizard.terrain = laid.field, laid.terrain
            wizard.places = {each.id: each.at for each in laid.figures if each.at}
            self._laid_for = replace(unplaced, field=laid.field)
        return placement.put(self.base(), wizard.places)

    def faults(self, setup: Setup) -> list[Problem]:
        return [Problem(self._trouble)] if self._trouble else super().faults(setup)

    def stage(self) -> Widget:
        self.view = TableView(on_tap=self._tap_figure, on_drag=self._drag, can_drag=self._is_a_persons)
        return self.view

    def advice(self, setup: Setup) -> list[Widget | None]:
        return [Text("Drag your figures about, or start as they are."), aside(self.rule(setup))]

    def extras(self, setup: Setup) -> list[Widget | None]:
        tidy = Button("Line them up", self._tidy, icon="undo")
        if not ruleset(setup).has_terrain:
            return [*super().extras(setup), tidy]
        turns = Button("Place in turns", lambda: self.wizard.begin(replace(self.base(), terrain=())), icon="pencil")
        turns.disabled = self._trouble is not None
        return [tidy, aside("Or start on an empty field, and add walls and rough ground."), turns]

    def _is_a_persons(self, figure_id: str) -> bool:
        return all(figure.id != figure_id for figure in _computers(self.base()))

    def _drag(self, figure_id: str, at: Point, done: bool) -> None:
        if done:
            self.wizard.places[figure_id] = at
            self.view.displaced = {}
            self.update()
        else:
            self.view.displaced = {figure_id: at}

    def _tidy(self) -> None:
        self.wizard.clear_table()
        self._laid_for = None
        self.update()
