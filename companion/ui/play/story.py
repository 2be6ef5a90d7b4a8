"""What has just happened, in words and as a sound."""

from collections.abc import Iterator

from kivy.uix.widget import Widget

from companion.play.orders import summed
from companion.play.updates import SessionUpdate
from companion.rules import Action, Game, tell
from companion.rules import events as ev
from companion.rules.commands import Place
from companion.ui.sounds import Cue
from companion.ui.widgets.text import Text

LATEST_LINES = 2


def cue_for(update: SessionUpdate) -> Cue | None:
    happened = {type(event) for action in update.actions for event in action.events}
    if update.new_calls:
        return "bad"
    if update.acknowledged:
        return "card"
    ranked: tuple[tuple[Cue, set[type]], ...] = (
        ("win", {ev.Ended}),
        ("hit", {ev.Hurt}),
        ("turn", {ev.TurnBegan, ev.RoundBegan}),
        ("good", {ev.Moved, ev.Stepped, ev.Turned, ev.Laid, ev.Used, ev.Attacked}),
    )
    return next((cue for cue, events in ranked if events & happened), None)


def newest_first(game: Game) -> Iterator[str]:
    for index in reversed(range(len(game.standing))):
        yield from reversed(tell(game.states[max(0, index - 1)], game.standing[index]))


def latest(game: Game) -> Widget | None:
    """The last thing that happened, other than the turn passing, a die being given out or a figure being nudged."""
    for before, action in zip(game.states[-2::-1], game.standing[:0:-1], strict=True):
        if isinstance(action.command, Place) and before.figures[action.command.figure].at:
            continue
        deeds = tuple(event for event in summed(action).events if not isinstance(event, ev.TurnBegan | ev.Assigned))
        if lines := tell(before, Action(action.command, deeds)):
            if any(isinstance(event, ev.Threw) for event in deeds):  # Everybody in the train must be heard of.
                return Text(" ".join(lines), "small")
            return Text(" ".join(lines[-LATEST_LINES:]), "small", max_lines=3)
    return None
