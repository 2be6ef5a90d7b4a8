"""The heading of each army, on the page where the armies are confirmed."""

from kivy.uix.widget import Widget

from companion.rules import Setup, options
from companion.rules.spelling import counted
from companion.setup import placement
from companion.setup.draft import SetupDraft
from companion.setup.lineup import points_in
from companion.ui import theme
from companion.ui.setup.players.players import badge
from companion.ui.setup.wizard import aside
from companion.ui.widgets.buttons import Act, Tappable
from companion.ui.widgets.layout import Column, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text


def army_tally(draft: SetupDraft, setup: Setup, seat: int, declared: bool, on_tap: Act) -> Widget:
    """Its player, its figures and points, and what is still missing."""
    name = setup.players[seat].name
    army = [figure for figure in setup.figures if figure.player == name]
    missing = placement.still_missing(setup, name)
    present = sum(figure.at is not None for figure in army)
    facts = [f"{present} of {len(army)}" if declared else counted(present, "figure")]
    spent, allowed = (points_in(setup)[name], options.points_of(setup, name)) if setup.creatures else (0, 0)
    facts += [f"{spent} of {allowed:g} points"] * bool(allowed)
    count = Text(", ".join(facts), "label", theme.BAD if spent > allowed else theme.INK, hug=True)
    icon = "warning" if spent > allowed else "search" if missing or not army else "tick"
    head = Row(Text(name, "label", one_line=True), count, Icon(icon))
    return Tappable(
        Art(badge(draft, seat), 32),
        Column(head, aside(f"Looking for {missing}.") if missing else None, gap=0),
        on_tap=on_tap,
        name=f"Paper {seat + 1}",
        colour={"warning": theme.BAD_WASH, "search": theme.CARD, "tick": theme.GOOD_WASH}[icon],
    )
