"""Keeping the record: every action goes to the journal before anyone hears of it."""

import random
from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from companion.journal import Journal
from companion.rules import FACES, Action, Game, Refusal, State, name_of, options
from companion.rules.commands import Attack, Command, Dice, End, Melee, Overrule, Place, Redo, Seen, Shoot, Undo
from companion.rules.queries import dice_due, is_spent


@dataclass(frozen=True)
class Checkpoint:
    """A moment in a game, to which a late answer may have to go back."""

    count: int
    last: Action


def unwrap(command: Command) -> Command:
    """A command without its `Seen` and `Overrule` wrappers."""
    return unwrap(command.command) if isinstance(command, Seen | Overrule) else command


def with_roll(command: Command, roll: int) -> Command:
    """An attack with its roll filled in."""
    if isinstance(command, Seen | Overrule):
        return replace(command, command=with_roll(command.command, roll))
    return replace(command, roll=roll)


class GameRecorder:
    """Plays commands, finds the dice that they need, and journals what they do."""

    def __init__(self, game: Game, journal: Journal, game_id: str, dice: random.Random) -> None:
        self.game, self.journal, self.game_id = game, journal, game_id
        self.app_rolls = True
        self.ends_spent_goes = False  # With dice, a go whose actions are spent needs no `End`, nor an undo of it.
        self.pending_attack: tuple[Command, str] | None = None  # An attack that waits for its die, and its source.
        self.pending_dice: list[tuple[int, str]] = []  # A player's faces so far this round, with their origins.
        self._dice = dice
        self._fresh: list[tuple[State, Action]] = []
        self._undone: list[Command] = []
        self._calls: list[Refusal] = []
        self._origins: dict[int, str | None] = {}  # Of each action's dice, by its place in the game.

    @property
    def state(self) -> State:
        return self.game.state

    def take_fresh(self) -> list[tuple[State, Action]]:
        """The actions since this was last called, each with the state before it.

        Where the record was rewritten, one undo stands for all, and what was only played again is left out.
        """
        fresh, undone, self._fresh, self._undone = self._fresh, self._undone, [], []
        if not undone or isinstance(fresh[-1][1].command, Undo):
            return fresh
        undo = next(step for step in fresh if isinstance(step[1].command, Undo))
        return [step for step in fresh if step is undo or step[1].command not in (Undo(), *undone)]

    def play(self, command: Command, source: str = "camera", dice_from: str | None = None) -> Action | Refusal:
        """Carry out a command. One that lacks its roll gets it from the app, or else waits for `offer_roll`."""
        verdict = self.game.decide(command)
        if isinstance(verdict, Refusal):
            if verdict.cause == "needs_roll":
                if self._rolls_for(self.state.to_act):
                    return self.play(with_roll(command, self._dice.choice(FACES)), source, "app")
                self.pending_attack = (command, source)
            return verdict
        inner, before = unwrap(command), self.state
        if isinstance(inner, Dice) or getattr(inner, "roll", None) is not None:
            dice_from = dice_from or "typed"
        if not isinstance(inner, Place):
            self.pending_attack, self.pending_dice = None, []
        verdict = self._with_calls(verdict)
        if isinstance(inner, Undo):
            self._undone.append(self.game.standing[-1].command)
        elif not isinstance(inner, Redo):
            self._origins[len(self.game.standing)] = dice_from
        self.game.commit(verdict)
        self.journal.append(self.game_id, verdict, self.state, source, dice_from)
        if isinstance(command, Redo):
            self._calls = [call for call in self._calls if call not in self.game.standing[-1].calls]
        self._fresh.append((before, verdict))
        return verdict

    def dice_from(self, number: int) -> str | None:
        """Who rolled for the action at this place in the game, if it has dice."""
        return self._origins.get(number)

    def note_call(self, why: str, figure_id: str) -> None:
        """Keep a call for the story. It is logged with the next action."""
        self._calls.append(Refusal(why, figure=figure_id))

    def _with_calls(self, action: Action) -> Action:
        """An action that is undone hands its calls on, since they were made all the same."""
        if isinstance(action.command, Undo):
            self._calls[:0] = self.game.standing[-1].calls
        elif action.events and not isinstance(action.command, Redo):
            calls, self._calls = tuple(self._calls), []
            return replace(action, calls=calls) if calls else action
        return action

    def insist(self, command: Command, source: str = "camera") -> Action | Refusal:
        """Carry out a command, overruling a measurement if need be."""
        verdict = self.play(command, source)
        return (
            self.play(Overrule(command), source) if isinstance(verdict, Refusal) and verdict.can_overrule else verdict
        )

    def roll_what_is_due(self) -> None:
        """Roll for the players, if the app is doing that. The computer's dice are always the app's to roll."""
        if self.pending_attack and self.app_rolls:
            (command, source), self.pending_attack = self.pending_attack, None
            self.play(command, source)
        for player, count in dice_due(self.state).items():
            if self._rolls_for(player):
                self.play(Dice(player, tuple(self._dice.choice(FACES) for _ in range(count))), "app", "app")

    def _rolls_for(self, name: str | None) -> bool:
        return self.app_rolls or any(player.computer for player in self.state.setup.players if player.name == name)

    def _is_own_roll(self, action: Action) -> bool:
        return isinstance(action.command, Dice) and self._rolls_for(action.command.player)

    @property
    def _go_is_over(self) -> bool:
        return self.ends_spent_goes and options.uses_dice(self.state.setup) and is_spent(self.state)

    def end_spent_go(self) -> None:
        """End the go, if what was just played left nothing else to do in it."""
        if self._fresh and self._go_is_over:
            self.play(End(), "app")
            self.roll_what_is_due()

    @property
    def awaited(self) -> str | None:
        """The die that is wanted now, in words."""
        if self.pending_attack and isinstance(attack := unwrap(self.pending_attack[0]), Attack | Melee | Shoot):
            return f"Roll to hit {name_of(self.state, attack.target)}"
        for player, count in dice_due(self.state).items():
            return f"Roll die {len(self.pending_dice) + 1} of {count} for {player}"
        return None

    def offer_roll(self, face: int, origin: str) -> bool:
        """Use one die's result, if one is wanted."""
        if face not in FACES:
            return False
        if self.pending_attack:
            (command, source), self.pending_attack = self.pending_attack, None
            return isinstance(self.play(with_roll(command, face), source, origin), Action)
        for player, count in dice_due(self.state).items():
            self.pending_dice.append((face, origin))
            if len(self.pending_dice) >= count:
                faces, origins = zip(*self.pending_dice[:count], strict=True)
                source = "tap" if set(origins) == {"typed"} else "device"
                self.play(Dice(player, faces), source, ", ".join(dict.fromkeys(origins)))
            return True
        return False

    @property
    def can_undo(self) -> bool:
        """Whether the players have done anything. The app's own rolls do not count."""
        done = self.game.standing
        return any(not self._is_own_roll(done[n]) for n in range(1, len(done)))

    def undo(self, source: str) -> Action | Refusal:
        """Take back the last thing the players did, along with any dice the app rolled after it."""
        if not self.can_undo:
            return Refusal("There is nothing to undo.")
        while self._is_own_roll(self.game.standing[-1]):
            self.play(Undo(), source)
        verdict = self.play(Undo(), source)
        while self._go_is_over and self.can_undo:
            verdict = self.play(Undo(), source)
        return verdict

    def redo(self, source: str) -> Action | Refusal:
        """Undo an undo. The app's dice come back as they fell."""
        verdict = self.play(Redo(), source)
        while (self._go_is_over or any(map(self._rolls_for, dice_due(self.state)))) and self.game.can_redo:
            self.play(Redo(), source)
        return verdict

    def mark(self, back: int = 0) -> Checkpoint:
        """This moment, or the one so many actions ago."""
        return Checkpoint(len(self.game.standing) - back, self.game.standing[-1 - back])

    def holds(self, mark: Checkpoint) -> bool:
        """Whether a moment is still part of the game."""
        return len(self.game.standing) >= mark.count and self.game.standing[mark.count - 1] is mark.last

    def rewind(self, mark: Checkpoint, source: str = "camera") -> list[Command]:
        """Undo all that came after a moment, and give the commands undone."""
        later = [action.command for action in self.game.standing[mark.count :]]
        for _ in later:
            self.play(Undo(), source)
        return later

    def amend(self, mark: Checkpoint, commands: Iterable[Command], replacing: int = 0) -> None:
        """Put commands in at an earlier moment, in place of some, and do again what is still possible of the rest."""
        later = self.rewind(mark, "tap")
        for command in (*commands, *later[replacing:]):
            self.insist(command, "tap")
