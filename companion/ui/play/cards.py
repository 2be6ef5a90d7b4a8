"""Small pieces of the panel that several modes show."""

from collections.abc import Callable, Iterable
from functools import partial

from kivy.uix.widget import Widget

from companion.kit.art.shapes import Drawing
from companion.rules import Figure, State, about_creature, about_fighter, name_of, options, queries, ruleset
from companion.rules.queries import HITS_A_LOCATION, LOCATIONS
from companion.rules.spelling import counted, listed, sentence, spoken_fingers
from companion.ui import armies, theme
from companion.ui.play.preview import CommandPreview
from companion.ui.table.pieces import die_face
from companion.ui.theme import Colour, dp
from companion.ui.widgets.buttons import Act, Button, Tappable, ToolButton
from companion.ui.widgets.layout import Card, Column, Flow, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text

PAD_DP = 10
STATES = {"standing": "standing", "slain": "slain", "fainted": "fainted", "retreated": "ran away"}


def hint(text: str) -> Widget:
    return Text(text, "small", theme.SOFT_INK)


def note(icon: str, text: str, *more: Widget | None, colour: Colour = theme.CARD) -> Widget:
    return Card(Row(Icon(icon), Text(text, "label")), *more, colour=colour, pad=PAD_DP)


def title_of(state: State, figure_id: str) -> str:
    return sentence(name_of(state, figure_id))


def distance(state: State, length_mm: float, player: str | None) -> str:
    """A length in the unit that the game is played in."""
    unit = queries.unit(state, player)
    units = length_mm / unit.mm
    return spoken_fingers(units) if options.uses_fingers(state.setup) else counted(round(units, 1), unit.name)


def picture_button(
    drawing: Drawing, name: str, act: Act, chosen: bool = False, side: float = 40, colour: Colour = theme.CARD
) -> Tappable:
    colour = theme.GOLD if chosen else colour
    art = Art(drawing, size_hint=(1, None), height=dp(side))
    button = Tappable(art, on_tap=act, name=name, colour=colour, padding=(dp(4), dp(3), dp(4), dp(7)), size_hint_x=None)
    button.width = button.natural_width = dp(side + 9)  # A Flow would otherwise keep any width that it squeezed it to.
    return button


def dice_row(faces: Iterable[int], on_choose: Callable[[int], object], needed: int | None = None) -> Widget:
    """The faces that make the roll `needed` are green."""
    colours = {face: theme.GOOD if needed is not None and face >= needed else theme.CARD for face in faces}
    dice = (
        picture_button(die_face(face), f"Die {face}", partial(on_choose, face), colour=colour)
        for face, colour in colours.items()
    )
    return Flow(*dice, gap=4, stretch=False)


def figure_card(
    state: State, figure: Figure, put_right: Act, brief: bool = False, picture: Widget | None = None
) -> Widget:
    """Who a figure is, how it fares, and unless `brief`, what it can do."""
    if figure.face_down:
        return note("question", "A tile, face down")
    name = Text(title_of(state, figure.id), "label")
    fares = _condition(state, figure)
    head = Row(
        picture or Art(armies.drawing_of(state.setup, figure), 52),
        Column(name, hint(fares) if fares else None, gap=0),
        ToolButton("pencil", "Put right", put_right, name="Put it right", wide=74),
    )
    return Card(head, None if brief else hint(powers(state, figure)), pad=8, gap=4)


def _condition(state: State, figure: Figure) -> str:
    parts = [] if figure.state == "standing" else [STATES[figure.state]]
    if figure.falls_at and figure.on_table:
        parts.append(f"{counted(figure.falls_at - figure.damage, 'heart')} left")
    if figure.endurance is not None:
        parts.append(f"energy {figure.endurance} of {figure.full_endurance}")
    if figure.acted and figure.id != state.active and figure.state == "standing":
        parts.append("has had its turn")
    return sentence(", ".join(parts))


def powers(state: State, figure: Figure) -> str:
    if options.uses_fingers(state.setup):
        parts = about_creature(queries.creature_of(state, figure), options.is_on(state.setup, "throws"))
    elif not ruleset(state.setup).on_board:
        parts = about_fighter(figure) + [f"Raging +{figure.rage}"] * bool(figure.rage)
        parts += [f"{at} hit {hits} of {HITS_A_LOCATION}" for at in LOCATIONS if (hits := figure.wounds.count(at))]
    else:
        parts = [f"throws up to {figure.throw_range}"] if figure.player else ["a prop"]
        parts += [f"catches with its X: {listed(figure.catches)}"] if figure.catches else []
        parts += [f"is caught by its O: {listed(figure.caughts)}"] if figure.caughts else []
        parts += [f"skill: {figure.skill}"] if figure.skill else []
    return " ".join(f"{sentence(part)}." for part in parts)


def forecast(preview: CommandPreview, lead: str = "") -> Widget | None:
    """What would come of a command, or why it may not be done."""
    refusal = note("warning", preview.refusal.why, colour=theme.BAD_WASH) if preview.refusal else None
    lines = [Text(lead, "label")] if lead and preview.possible else []
    lines += [Text(line, "small") for line in preview.consequences]
    outcome = Card(*lines, colour=theme.WARN_WASH, pad=PAD_DP, gap=2) if lines else None
    return Column(refusal, outcome) if refusal or outcome else None


def go_button(preview: CommandPreview, text: str, act: Act, icon: str) -> list[Widget]:
    """The button that carries the command out, if anything can."""
    if not preview.possible:
        return []
    return [Button("Allow it anyway", act, "danger") if preview.refusal else Button(text, act, "primary", icon)]
