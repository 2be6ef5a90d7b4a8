"""An action in the making: the events so far, the state that they lead to, and the checks that all games share."""

from typing import NoReturn

from companion.rules import events as ev
from companion.rules import options
from companion.rules.common.measures import doubt, standing
from companion.rules.model.reducer import fold
from companion.rules.model.setup import Figure
from companion.rules.model.state import State
from companion.rules.model.verdicts import Cause, Refusal
from companion.rules.spelling import sentence, suggestion
from companion.rules.text.naming import name_of

_NOT_NOW = {
    "place": "Everything must be put on the table first.",
    "roll": "Everybody must roll their dice first.",
    "assign": "Every figure must be given a die first.",
    "act": "It is too late for that: the figures are acting now.",
    "over": "The game is over.",
}
_GONE = {"fainted": "has fainted", "slain": "has been slain", "retreated": "has run away"}


class RefusedError(Exception):
    """Abandons a draft. It never leaves the rules: `decide` returns the refusal that it carries."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.why)
        self.refusal = refusal


def refuse(why: str, figure: str | None = None, cause: Cause = "rule") -> NoReturn:
    """Abandon the draft, because the command breaks a rule."""
    raise RefusedError(Refusal(sentence(why), cause, figure))


class Draft:
    """Rules emit events into this, and read the state that results."""

    def __init__(self, state: State, seen: bool = False, overruled: bool = False, error_mm: float = 0.0) -> None:
        self.state = state
        self.events: list[ev.Event] = []
        self.seen = seen
        self.overruled = overruled
        self.doubt = doubt(state, seen, error_mm)
        self.measured = options.uses_positions(state.setup)

    def emit(self, *events: ev.Event) -> None:
        """Let events happen."""
        for event in events:
            self.events.append(event)
            self.state = fold(self.state, event)

    def call(self, cause: Cause, why: str, figure: Figure, over_mm: float = 0.0) -> None:
        """A measurement forbids the command: refuse it, unless the players have overruled that."""
        if not self.overruled:
            raise RefusedError(Refusal(sentence(why), cause, figure.id, over_mm))
        if not any(isinstance(event, ev.Overruled) and event.figure == figure.id for event in self.events):
            self.emit(ev.Overruled(sentence(why), figure.id))

    def name(self, figure: Figure) -> str:
        """What a figure is called."""
        return name_of(self.state, figure.id)

    def during(self, phase: str) -> None:
        """Refuse unless the game is in this phase."""
        if self.state.phase != phase:
            refuse(_NOT_NOW[self.state.phase])

    def player(self, name: str) -> str:
        """A player who is still in the game."""
        names = [player.name for player in self.state.setup.players]
        if name not in names:
            refuse(f"Nobody here is called '{name}'. {suggestion(name, names)}")
        if name in self.state.conceded or not standing(self.state, name):
            refuse(f"{name} is out of the game.")
        return name

    def figure(self, figure_id: str) -> Figure:
        """A figure, whatever has become of it."""
        if figure_id not in self.state.figures:
            refuse(f"There is no figure called '{figure_id}'. {suggestion(figure_id, self.state.figures)}")
        return self.state.figures[figure_id]

    def present(self, figure_id: str) -> Figure:
        """A figure that is still on the table."""
        figure = self.figure(figure_id)
        if not figure.on_table:
            refuse(f"{self.name(figure)} {_GONE[figure.state]}.", figure.id)
        return figure

    def actor(self, figure_id: str) -> Figure:
        """A standing figure of the player whose turn it is."""
        self.during("act")
        figure = self.figure(figure_id)
        if figure.state != "standing":
            refuse(f"{self.name(figure)} {_GONE[figure.state]}.", figure.id)
        if figure.player is None:
            refuse(f"{self.name(figure)} is a prop, and does nothing by itself.", figure.id)
        if figure.player != self.state.to_act:
            refuse(f"It is {self.state.to_act}'s turn, not {figure.player}'s.", figure.id)
        return figure

    def enemy(self, attacker: Figure, target_id: str) -> Figure:
        """A figure that this one could attack."""
        target = self.present(target_id)
        if target.player == attacker.player:
            refuse(f"{self.name(attacker)} cannot attack its own side.", attacker.id)
        return target
