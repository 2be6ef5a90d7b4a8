"""Figures that vanish in plain view: slain if the rules say so, and otherwise asked about."""

from collections.abc import Iterator, Sequence
from functools import partial

from companion.play.disputes import Answer, Disputes
from companion.play.recorder import Checkpoint, GameRecorder
from companion.play.referee import turns
from companion.play.referee.moves import try_out
from companion.play.referee.observed import HANDLED_MM, ObservedTable, apart_mm, engages
from companion.rules import Figure, Refusal, State, name_of, options
from companion.rules.commands import Attack, Command, Correct, End, Retreat, Seen
from companion.rules.queries import enemies, gap_mm, survives


def _deaths(state: State, victim: Figure, may_approach: bool) -> Iterator[Sequence[Command]]:
    """The ways that a figure might have died in this turn, the likeliest first."""
    foes = sorted((foe for foe in enemies(state, victim) if foe.at), key=partial(gap_mm, victim))
    if victim.player == state.to_act:
        yield from ([Seen(Attack((victim.id,), foe.id))] for foe in foes if not survives(state, victim, foe))
        return
    ready = [foe for foe in foes if foe.player == state.to_act and foe.state == "standing" and not foe.attacked]
    blows: list[Command] = [Seen(Attack((foe.id,), victim.id, foe.at)) for foe in ready if engages(state, foe, victim)]
    yield from ([blow] for blow in blows)
    yield from (blows[:count] for count in range(2, len(blows) + 1))
    if may_approach:
        yield from ([Seen(Attack((foe.id,), victim.id))] for foe in ready)


def _death(state: State, name: str, may_approach: bool) -> Sequence[Command]:
    if not options.uses_fingers(state.setup) or options.uses_dice(state.setup):
        return []  # With dice, nobody dies without a roll.
    for commands in _deaths(state, state.figures[name], may_approach):
        ended = try_out(state, commands)
        if isinstance(ended, State) and ended.figures[name].state == "slain":
            return commands
    return []


class Vanishings:
    """Accounts for the figures that have left the field."""

    def __init__(self, recorder: GameRecorder, disputes: Disputes, view: ObservedTable) -> None:
        self._recorder, self._disputes, self._view = recorder, disputes, view
        self._presumed: dict[
            str, tuple[Checkpoint, Checkpoint]
        ] = {}  # The moments before and after each death that nobody saw.

    def missing(self) -> list[str]:
        """The figures that the game has on the table, and the table has not. One under a call is being put back."""
        figures = self._recorder.state.figures
        self._view.gone = {name for name in self._view.gone if figures[name].on_table}
        return sorted(self._view.gone - self._disputes.calls.keys())

    def slay(self, name: str) -> bool:
        """Record the figure's death, if something in this turn could have caused it."""
        return self._presume(name, self._recorder.mark(), _death(self._recorder.state, name, may_approach=True))

    def slay_next_turn(self, name: str) -> bool:
        """The same, if it can only have been the first thing in the next turn."""
        later, before = try_out(self._recorder.state, [End()]), self._recorder.mark()
        commands = _death(later, name, may_approach=False) if isinstance(later, State) else []
        if not commands or self._disputes.calls:
            return False
        turns.end_turn(self._recorder, self._disputes)
        return self._presume(name, before, commands)

    def ask(self, name: str) -> None:
        """Leave it to the players. The question lapses if the figure comes back."""
        recorder, view = self._recorder, self._view
        view.gone.discard(name)

        def retreat() -> None:
            if isinstance(recorder.insist(Seen(Retreat(name)), "tap"), Refusal):
                recorder.play(Correct(name, state="retreated"), "tap")

        answers: dict[str, Answer] = {
            "Only lifted": None,
            "Slain": partial(recorder.play, Correct(name, state="slain"), "tap"),
            "Retreated": retreat,
        }
        self._disputes.ask(
            f"gone {name}",
            f"Where is {name_of(recorder.state, name)}?",
            answers,
            lambda: not view.sees(name) and recorder.state.figures[name].on_table and recorder.state.phase != "over",
            name,
        )

    def came_back(self, name: str) -> None:
        """A figure presumed dead was only lifted if it is put back. Anywhere else, it is a casualty lying about."""
        recorder, moments = self._recorder, self._presumed.pop(name, None)
        if moments is None or not recorder.holds(moments[1]):
            return
        (before, after), turn = moments, recorder.state.turn

        def revive() -> None:
            recorder.amend(before, [], replacing=after.count - before.count)
            self._view.unread[name] = None
            self._disputes.notice = f"So {name_of(recorder.state, name)} was only lifted."

        if apart_mm(self._view.at(name), recorder.game.states[before.count - 1].figures[name].at) <= HANDLED_MM:
            revive()
            return
        self._disputes.ask(
            f"gone {name}",
            f"Is {name_of(recorder.state, name)} really slain? It is back on the table.",
            {"Slain": None, "It only moved": revive},
            lambda: recorder.holds(after) and self._view.sees(name) and recorder.state.turn <= turn + 1,
            name,
        )

    def _presume(self, name: str, before: Checkpoint, commands: Sequence[Command]) -> bool:
        if not commands:
            return False
        recorder, view = self._recorder, self._view
        was = recorder.state.figures
        for command in commands:
            recorder.play(command)
        for other, figure in recorder.state.figures.items():
            if figure.at != was[other].at and figure.on_table and view.sees(other) and other not in view.unread:
                recorder.play(view.seat(other))  # The attacker never left its place, whatever the rules supposed.
        self._presumed[name] = (before, recorder.mark())
        return True
