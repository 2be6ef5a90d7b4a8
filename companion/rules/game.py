"""A game and its history."""

from collections.abc import Iterable
from typing import Self

from companion.rules.commands import Command, Redo, Undo
from companion.rules.errors import RulesError
from companion.rules.events import Redone, Started, Undone
from companion.rules.model.reducer import after, opening_state
from companion.rules.model.setup import Setup
from companion.rules.model.state import State
from companion.rules.model.verdicts import Action, Refusal

__all__ = ["Game", "after", "decide"]


def decide(state: State, command: Command) -> Action | Refusal:
    """What a command would do, or why it may not."""
    from companion.rules import engine  # Loaded late, so that replaying a stored game needs no geometry.

    return engine.decide(state, command)


class Game:
    """A game in progress, or over. Raises RulesError if the set-up is illegal.

    `actions` holds all that were ever committed, with undos and redos, the opening first.
    `standing` holds those that are in force, and `states` the state after each of them.

    >>> from companion.rules import Figure, Player
    >>> from companion.rules.commands import Move
    >>> players = (Player("Ann", finger_mm=80), Player("Bo", finger_mm=90))
    >>> figures = (Figure("a", "Ann", "frog", at=(-500, 0)), Figure("b", "Bo", "frog", at=(560, 0)))
    >>> game = Game(Setup("indignity", players, figures))
    >>> game.play(Move("a", (0, 0))).cause  # A refusal changes nothing.
    'too_far'
    >>> _ = game.play(Move("a", (-440, 0)))
    >>> game.state.figures["a"].at
    (-440, 0)
    >>> _ = game.play(Undo())
    >>> Game.replay(game.actions).state.figures["a"].at
    (-500, 0)
    """

    def __init__(self, setup: Setup) -> None:
        from companion.rules.engine import opening

        self._open(opening(setup))

    @classmethod
    def replay(cls, actions: Iterable[Action]) -> Self:
        """The game that these actions make. Only their events are read: no rule is run."""
        game, rest = cls.__new__(cls), iter(actions)
        game._open(next(rest, None))
        for number, action in enumerate(rest, 2):
            try:
                game.commit(action)
            except (LookupError, ValueError) as error:
                raise RulesError(f"Step {number} of this game does not fit the rest. Use another copy.") from error
        return game

    @staticmethod
    def in_force(actions: Iterable[Action]) -> list[Action]:
        """What `standing` would hold after a replay. Much quicker, since no state is worked out."""
        standing: list[Action] = []
        undone: list[Action] = []
        for action in actions:
            match action.events:
                case (Undone(),):
                    undone.append(standing.pop())
                case (Redone(),):
                    standing.append(undone.pop())
                case (_, *_):
                    standing.append(action)
        return standing

    def _open(self, action: Action | None) -> None:
        if action is None or not action.events or not isinstance(started := action.events[0], Started):
            raise RulesError("This game's record has no beginning. Use another copy.")
        self.setup = started.setup
        self.actions = [action]
        self.standing = [action]
        self.states = [after(opening_state(started), action)]
        self._undone: list[tuple[Action, State]] = []

    def __copy__(self) -> Self:
        """A game that later play leaves as it is. Actions and states are immutable, so they are shared."""
        twin = self.__new__(type(self))
        twin.setup, twin._undone = self.setup, self._undone[:]
        twin.actions, twin.standing, twin.states = self.actions[:], self.standing[:], self.states[:]
        return twin

    @property
    def state(self) -> State:
        """The game as it is now."""
        return self.states[-1]

    @property
    def can_undo(self) -> bool:
        """Whether anything has been done since the start."""
        return len(self.standing) > 1

    @property
    def can_redo(self) -> bool:
        """Whether something was taken back, and nothing done since."""
        return bool(self._undone)

    def decide(self, command: Command) -> Action | Refusal:
        """What a command would do, or why it may not. Nothing changes."""
        if isinstance(command, Undo) and self.can_undo:
            return Action(command, (Undone(),))
        if isinstance(command, Redo) and self.can_redo:
            return Action(command, (Redone(),))
        return decide(self.state, command)

    def commit(self, action: Action) -> None:
        """Make an action part of the game. One without events is kept, but leaves nothing to undo."""
        match action.events:
            case (Undone(),):
                if not self.can_undo:
                    raise ValueError("there is nothing to undo")
                self._undone.append((self.standing.pop(), self.states.pop()))
            case (Redone(),):
                redone, state = self._undone.pop()
                self.standing.append(redone)
                self.states.append(state)
            case (_, *_):
                self.states.append(after(self.state, action))
                self.standing.append(action)
                self._undone.clear()
        self.actions.append(action)

    def play(self, command: Command) -> Action | Refusal:
        """Decide a command, and commit it unless it is refused."""
        verdict = self.decide(command)
        if isinstance(verdict, Action):
            self.commit(verdict)
        return verdict
