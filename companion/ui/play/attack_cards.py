"""Attacks in the panel: their odds beforehand, the die afterwards, and the one-tap offer to strike again."""

from collections.abc import Callable
from functools import partial

from kivy.uix.widget import Widget

from companion.rules import FACES, Game, State, name_of, options, queries
from companion.rules import events as ev
from companion.rules.spelling import sentence
from companion.ui import armies, theme
from companion.ui.play import cards
from companion.ui.play.preview import CommandPreview
from companion.ui.widgets.buttons import Tappable
from companion.ui.widgets.layout import Column
from companion.ui.widgets.pictures import Art
from companion.ui.widgets.text import Text


def prospect(aimed: CommandPreview) -> str:
    """Whom an attack is at, and its odds."""
    if (blow := aimed.blow) is None:
        return ""
    odds = "" if blow.needed is None else f": {roll_needed(blow.needed)}."
    return f"Going for {name_of(aimed.before, blow.target)}{odds}"


def roll_needed(needed: int) -> str:
    if needed > FACES[-1]:
        return "no roll can hit"
    return "any roll hits" if needed <= FACES[0] else f"roll {needed}{' or more' * (needed < FACES[-1])}"


def just_missed(game: Game) -> str | None:
    """The target of the last thing done, if that was an attack that missed."""
    blows = (each for each in game.standing[-1].events if isinstance(each, ev.Attacked))
    return next((blow.target for blow in blows if blow.roll and not blow.hit), None)


def opponents(game: Game, state: State, figure_id: str) -> tuple[str, ...]:
    """Those that a figure is up against. Without positions, that is whoever it last fought."""
    if options.uses_positions(state.setup):
        return queries.engaged(state, figure_id)
    events = (event for action in game.standing[::-1] for event in action.events)
    fights = ((each.figure, each.target) for each in events if isinstance(each, ev.Attacked) and each.how != "shoot")
    return tuple(set(next((pair for pair in fights if figure_id in pair), ())) - {figure_id})


def again_button(aimed: CommandPreview, send: Callable[..., object]) -> Widget:
    blow = next(event for event in aimed.events if isinstance(event, ev.Attacked))
    figure = aimed.before.figures[blow.figure]
    title = f"Attack {name_of(aimed.before, blow.target)}"
    chance = f"{sentence(roll_needed(blow.needed))}. " if blow.needed is not None else ""
    return Tappable(
        Art(armies.drawing_of(aimed.before.setup, figure), 40),
        Column(Text(title, "label"), Text(chance + " ".join(aimed.consequences), "small"), gap=0),
        on_tap=partial(send, *aimed.commands),
        name=f"{cards.title_of(aimed.before, figure.id)} attacks where it stands",
        colour=theme.WARN_WASH,
    )
