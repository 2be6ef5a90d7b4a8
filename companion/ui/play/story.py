"""What has just happened, and what hands must do about it."""

from collections.abc import Iterator
from itertools import islice

from kivy.uix.widget import Widget

from companion.play.updates import SessionUpdate
from companion.rules import Game, orders, tell
from companion.rules import events as ev
from companion.ui import theme
from companion.ui.play import cards
from companion.ui.play.preview import summed
from companion.ui.sounds import Cue
from companion.ui.widgets.layout import Column
from companion.ui.widgets.text import Text

RECENT_LINES = 4
# After any of these, the last orders have been carried out or no longer apply.
_FRESH_START = (ev.Moved, ev.Attacked, ev.Assigned, ev.Stepped, ev.Turned, ev.Threw, ev.Undone, ev.Corrected)


def orders_after(standing: list[str], news: SessionUpdate) -> list[str]:
    """The orders to show, given those that were showing."""
    fresh = [
        line for state, action in zip(news.states, news.actions, strict=True) for line in orders(state, summed(action))
    ]
    stale = any(isinstance(event, _FRESH_START) for action in news.actions for event in action.events)
    return fresh if stale else list(dict.fromkeys([*standing, *fresh]))[-RECENT_LINES * 2 :]


def cue_for(news: SessionUpdate) -> Cue | None:
    happened = {type(event) for action in news.actions for event in action.events}
    if news.new_calls:
        return "bad"
    if news.acknowledged:
        return "card"
    ranked: tuple[tuple[Cue, set[type]], ...] = (
        ("win", {ev.Ended}),
        ("hit", {ev.Hurt}),
        ("turn", {ev.TurnBegan, ev.RoundBegan}),
        ("good", {ev.Moved, ev.Stepped, ev.Turned, ev.Laid, ev.Used, ev.Attacked}),
    )
    return next((cue for cue, events in ranked if events & happened), None)


def newest_first(game: Game) -> Iterator[str]:
    states, actions = game.states[:], game.standing[:]  # Copies, since the camera's thread may add to them.
    for index in reversed(range(min(len(states), len(actions)))):
        yield from reversed(tell(states[max(0, index - 1)], actions[index]))


def recent(game: Game) -> Widget:
    lines = list(islice(newest_first(game), RECENT_LINES))[::-1]
    return Column(*(Text(line, "small", theme.SOFT_INK) for line in lines[:-1]), *map(Text, lines[-1:]), gap=2)


def orders_card(orders: list[str]) -> Widget | None:
    return cards.note("hand", "\n".join(orders), colour=theme.GOLD, loud=len(orders) < 3) if orders else None
