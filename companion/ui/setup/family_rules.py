"""The family rules as picture cards: the mission, the wounds, a limit of rounds and extra points."""

from collections.abc import Callable
from functools import partial

from kivy.uix.widget import Widget

from companion.journal import losing_streak
from companion.kit.art.missions import crown, pond
from companion.kit.art.shapes import Drawing
from companion.rules import Option, Setup, options, ruleset
from companion.rules.spelling import key
from companion.ui import theme
from companion.ui.setup import sketches
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.players.players import badge
from companion.ui.setup.wizard import Step, aside, note, pane, short
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Act, Button, Choice, Stepper, Tappable
from companion.ui.widgets.entry import NumberPad
from companion.ui.widgets.layout import Card, Column, Flow, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text

EXTRA_POINTS = 5  # One more tiger: the handicap that is suggested, and the step of its button.
MOST_EXTRA = 95
ROUNDS = ("0", "3", "5", "8")  # The limits that have a button. 0 is none.
CARDS: dict[str, dict[str, tuple[Callable[[], Drawing], str]]] = {
    "mission": {
        "none": (sketches.last_standing, "Beat the whole army."),
        "pond": (pond, "Have the most figures in it, for three rounds."),
        "king": (crown, "Lose your king, and you are out."),
    },
    "wounds": {
        "crumple": (sketches.crumpled, "Hurt figures are crumpled. Fold new ones next time."),
        "gentle": (sketches.clipped, "A clip for each indignity. Every fold stays whole."),
    },
}


def family_rules(wizard: GameWizard, changed: Act) -> list[Widget | None]:
    """The controls for those that the game has. `changed` is to build them again."""
    draft, setup = wizard.draft, wizard.setup()
    known = {each.name: each for each in ruleset(setup).options if each.heading == "family"}

    def choose(name: str, value: object) -> None:
        draft.options[name] = options.checked(draft.game, name, str(value))
        changed()

    def cards(name: str) -> Widget:
        values = [value for value in CARDS[name] if value != "pond" or draft.way != "tracker"]
        return Flow(*(_card(setup, known[name], value, partial(choose, name, value)) for value in values), cell=290)

    parts: list[Widget | None] = []
    if "mission" in known:
        parts += [handicap_offer(wizard, lambda _: changed()), Text("How do you win?", "label"), cards("mission")]
    if "wounds" in known and draft.way != "touch":  # On the screen no paper is hurt.
        asked = any("wounds" in each for each in draft.chosen.values()) or bool(draft.groups)
        ask = "What happens to hurt figures?" + " Clips save a lot of folding!" * (not asked)
        parts += [Text(ask, "label", theme.INK if asked else theme.ACCENT), cards("wounds")]
    if "rounds" in known:
        parts += [Text("Stop and count after", "label"), _rounds(setup, known["rounds"], partial(choose, "rounds"))]
    if ruleset(setup).uses_fingers:
        people = [seat for seat, player in enumerate(draft.players) if not player.computer]
        parts += [Text("Extra points, for a bigger army", "label")] * bool(people)
        parts += [Flow(*(_extra(wizard, seat, changed) for seat in people), cell=340)]
    return parts


def handicap_offer(wizard: GameWizard, taken: Callable[[int], object]) -> Widget | None:
    """Extra points for a player who has lost three in a row and has none. `taken` is given their seat."""
    draft = wizard.draft
    streak = losing_streak(wizard.app.journal, (each.name for each in draft.players))
    if not (streak and draft.ruleset.uses_fingers):
        return None
    seat, player = next((n, each) for n, each in enumerate(draft.players) if key(each.name) == key(streak.player))
    if player.computer or draft.extra_of(player):
        return None

    def give() -> None:
        draft.extra[key(player.name)] = EXTRA_POINTS
        taken(seat)

    name = short(player.name)
    offer = Button(f"Give {name} {EXTRA_POINTS} extra points", give, "chosen")
    return note(f"{name} has lost {streak.lost} in a row. A bigger army would make it closer.", offer, icon="star")


def _card(setup: Setup, option: Option, value: str, choose: Act) -> Widget:
    (drawing, about), chosen = CARDS[option.name][value], options.word(setup, option.name) == value
    title = Row(Text(option.label(value), "label"), Icon("tick") if chosen else None, gap=2)
    return Tappable(
        Art(drawing(), 68),
        Column(title, aside(about), gap=0),
        on_tap=choose,
        name=option.label(value),
        colour=theme.GOLD if chosen else theme.CARD,
        tall=86,
        padding=(dp(8), dp(4), dp(8), dp(7)),
    )


def _rounds(setup: Setup, option: Option, choose: Callable[[object], object]) -> Widget:
    def picked(value: str) -> None:
        if value:
            choose(value)
        else:
            choose(chosen)
            NumberPad(option.title, choose, option.least, option.most).open()

    chosen = options.word(setup, option.name)
    labels = {each: option.label(each) if each == option.default else f"{each} rounds" for each in (*ROUNDS, chosen)}
    return Choice(labels | {"": "Other"}, chosen, picked)


def _extra(wizard: GameWizard, seat: int, changed: Act) -> Widget:
    draft = wizard.draft
    player = draft.players[seat]

    def give(points: int) -> None:
        draft.extra[key(player.name)] = points
        changed()

    stepper = Stepper(f"for {player.name}", draft.extra_of(player), give, 0, MOST_EXTRA, EXTRA_POINTS)
    return Card(Row(Art(badge(draft, seat), 28), Text(player.name, "label", one_line=True), stepper), pad=8)


class FamilyStep(Step[GameWizard]):
    def title(self) -> str:
        return "Family rules"

    def is_settled(self) -> bool:
        return self.wizard.is_rematch

    def build(self) -> Widget:
        page = self.scroll(*family_rules(self.wizard, self.refresh))
        page.column.spacing = dp(5)
        return pane(page, self.onward())
