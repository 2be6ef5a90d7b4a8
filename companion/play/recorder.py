"""Keeping the record: playing commands, finding their dice, taking them back, and rewriting the past."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from companion.journal import GUESS, Journal
from companion.play.intents import APP, CAMERA
from companion.rules import FACES, Action, Game, Refusal, State, after, decide, name_of
from companion.rules import events as ev
from companion.rules.commands import Attack, Command, Dice, Melee, Overrule, Place, Redo, Seen, Shoot, Undo
from companion.rules.queries import dice_due

REVISION = "revision"  # The source of an undo that is part of a rewrite, and no player's.


@dataclass(frozen=True)
class Checkpoint:
    """A moment in a game, to which a late answer may have to go back."""

    count: int
    last: Action


class Entry(NamedTuple):
    """A command, with what the log says asked for it and who rolled its dice."""

    command: Command
    source: str = CAMERA
    dice_from: str | None = None


class Change(NamedTuple):
    """What one intent did to the record."""

    steps: tuple[tuple[State, Action], ...]  # Each action that is news, with the state before it.
    revised: bool
    rolled: tuple[int, ...]  # By the app.


def unwrap(command: Command) -> Command:
    """A command without its `Seen` and `Overrule` wrappers."""
    return unwrap(command.command) if isinstance(command, Seen | Overrule) else command


def with_roll(command: Command, roll: int) -> Command:
    """An attack with its roll filled in."""
    if isinstance(command, Seen | Overrule):
        return replace(command, command=with_roll(command.command, roll))
    return replace(command, roll=roll)


class GameRecorder:
    """The game in memory runs ahead of the journal until `save`, which stores all that was played in one go."""

    def __init__(self, game: Game, journal: Journal, game_id: str, roll: Callable[[], int]) -> None:
        self.game, self.journal, self.game_id = game, journal, game_id
        self.app_rolls = True
        self.pending_attack: tuple[Command, str] | None = None  # An attack that waits for its die, and its source.
        self.pending_dice: list[tuple[int, str]] = []  # A player's faces so far this round, with their origins.
        self._roll = roll
        self._rolled: list[int] = []
        self._unsaved: list[tuple[State, Action]] = []
        self._withdrawn: list[Action] = []  # By revisions, since the last save.
        self._withheld: set[Command] = set()  # Since the last save.
        self._calls: list[Refusal] = []
        self._entries: dict[int, Entry] = {}  # By the identity of each of the game's actions.
        self._redos = 0  # How many of the latest undos were the players' own.
        for action, step in zip(game.actions, journal.record(journal.stored_id(game_id)).steps, strict=True):
            self._note(action, step.source, step.dice_from)

    @property
    def state(self) -> State:
        return self.game.state

    @property
    def has_played(self) -> bool:
        """Whether anything has been since the last save."""
        return bool(self._unsaved)

    def save(self) -> Change:
        """Journal all that has been played since last time, in one transaction."""
        steps, withdrawn, rolled = self._unsaved, self._withdrawn, self._rolled
        self._unsaved, self._withdrawn, self._rolled = [], [], []
        if steps:
            self.journal.extend(self.game_id, [(action, *self.entry(action)[1:]) for _, action in steps], self.state)
        withheld, self._withheld = self._withheld, set()
        news = _news(steps, withdrawn, self.game) if withdrawn else steps
        told = ((before, _harmless(each) if withheld and each.command in withheld else each) for before, each in news)
        return Change(tuple(told), bool(withdrawn), tuple(rolled))

    def play(self, command: Command, source: str = CAMERA, dice_from: str | None = None) -> Action | Refusal:
        """Carry out a command. One that lacks its roll gets it from the app, or else waits for `offer_roll`."""
        verdict = self.game.decide(command)
        if isinstance(verdict, Refusal):
            if verdict.cause == "needs_roll":
                if self.rolls_for(self.state.to_act):
                    return self.play(with_roll(command, self._face()), source, APP)
                self.pending_attack = (command, source)
            return verdict
        inner = unwrap(command)
        if isinstance(inner, Dice) or getattr(inner, "roll", None) is not None:
            dice_from = dice_from or "typed"
        if not isinstance(inner, Place):
            self.pending_attack, self.pending_dice = None, []
        verdict = self._with_calls(verdict)
        self._unsaved.append((self.state, verdict))
        self.game.commit(verdict)
        self._note(verdict, source, dice_from)
        if isinstance(command, Redo):
            self._calls = [call for call in self._calls if call not in self.game.standing[-1].calls]
        return verdict

    def insist(self, command: Command, source: str = CAMERA) -> Action | Refusal:
        """Carry out a command, overruling a measurement if need be."""
        verdict = self.play(command, source)
        can_overrule = isinstance(verdict, Refusal) and verdict.can_overrule
        return self.play(Overrule(command), source) if can_overrule else verdict

    def entry(self, action: Action) -> Entry:
        """How one of the game's actions came to be played."""
        return self._entries[id(action)]

    def withhold(self, command: Command) -> None:
        """Keep the harm that a command has just done out of the news, so that hands are not told to do it."""
        self._withheld.add(command)

    def note_call(self, why: str, figure_id: str) -> None:
        """Keep a call for the story. It is logged with the next action."""
        self._calls.append(Refusal(why, figure=figure_id))

    def _note(self, action: Action, source: str, dice_from: str | None) -> None:
        self._entries[id(action)] = Entry(action.command, source, dice_from)
        if isinstance(action.command, Undo) and source != REVISION:
            self._redos += 1
        elif action.events:
            self._redos = self._redos - 1 if isinstance(action.command, Redo) else 0

    def _with_calls(self, action: Action) -> Action:
        """An action that is undone hands its calls on, since they were made all the same."""
        if isinstance(action.command, Undo):
            self._calls[:0] = self.game.standing[-1].calls
        elif action.events and not isinstance(action.command, Redo):
            calls, self._calls = tuple(self._calls), []
            return replace(action, calls=calls) if calls else action
        return action

    # Dice.

    def rolls_for(self, name: str | None) -> bool:
        """Whether the app rolls for a player. It always does for the computer."""
        return self.app_rolls or any(player.computer for player in self.state.setup.players if player.name == name)

    def roll_what_is_due(self, for_all: bool = False) -> None:
        """Roll for those whom the app rolls for."""
        if self.pending_attack and (for_all or self.app_rolls):
            self.offer_roll(self._face(), APP)
        for player, count in dice_due(self.state).items():
            if for_all or self.rolls_for(player):
                self.play(Dice(player, tuple(self._face() for _ in range(count))), APP, APP)

    def _face(self) -> int:
        self._rolled.append(self._roll())
        return self._rolled[-1]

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

    # The players' own undo and redo.

    def _is_own_roll(self, action: Action) -> bool:
        return isinstance(action.command, Dice) and self.rolls_for(action.command.player)

    @property
    def can_undo(self) -> bool:
        """Whether the players have done anything. The app's own rolls do not count."""
        return any(not self._is_own_roll(action) for action in self.game.standing[1:])

    @property
    def can_redo(self) -> bool:
        """What a revision took off the record is not the players' to bring back."""
        return self._redos > 0

    def undo(self, source: str) -> Action | Refusal:
        """Take back the last thing the players did, along with any dice the app rolled after it."""
        if not self.can_undo:
            return Refusal("There is nothing to undo.")
        while self._is_own_roll(self.game.standing[-1]):
            self.play(Undo(), source)
        return self.play(Undo(), source)

    def redo(self, source: str) -> Action | Refusal:
        """Undo an undo. The app's dice come back as they fell."""
        if not self.can_redo:
            return Refusal("There is nothing to redo.")
        verdict = self.play(Redo(), source)
        while any(map(self.rolls_for, dice_due(self.state))) and self.can_redo:
            self.play(Redo(), source)
        return verdict

    # Rewriting the past.

    def mark(self, back: int = 0) -> Checkpoint:
        """This moment, or the one so many actions ago."""
        return Checkpoint(len(self.game.standing) - back, self.game.standing[-1 - back])

    def holds(self, mark: Checkpoint) -> bool:
        """Whether a moment is still part of the game."""
        return len(self.game.standing) >= mark.count and self.game.standing[mark.count - 1] is mark.last

    def since(self, mark: Checkpoint) -> list[Entry]:
        """What has been played after a moment."""
        return [self.entry(action) for action in self.game.standing[mark.count :]]

    def revise(self, mark: Checkpoint, entries: Iterable[Entry], lenient: bool = False) -> Refusal | None:
        """Put these in place of all that came after a moment. Any that would follow the game's end are left out.

        If one is refused, nothing changes. With `lenient` it is overruled instead, or else left out.
        """
        state, kept = self.game.states[mark.count - 1], list[Entry]()
        for entry in entries:
            if state.outcome:
                break
            verdict = decide(state, entry.command)
            if lenient and isinstance(verdict, Refusal) and verdict.can_overrule:
                verdict = decide(state, Overrule(entry.command))
            if isinstance(verdict, Action):
                state = after(state, verdict)
                kept.append(entry._replace(command=verdict.command))
            elif not lenient:
                return verdict
        old = self.since(mark)
        while old and kept and _is_same(old[0], kept[0]):
            del old[0], kept[0]
        for _ in old:
            self._withdrawn.append(self.game.standing[-1])
            self.play(Undo(), REVISION)
        for entry in kept:
            self.play(*entry)
        return None


def _is_same(one: Entry, other: Entry) -> bool:
    return one.command == other.command and (one.source == GUESS) == (other.source == GUESS)


def _harmless(action: Action) -> Action:
    return replace(action, events=tuple(event for event in action.events if not isinstance(event, ev.Hurt | ev.Fell)))


def _news(steps: list[tuple[State, Action]], withdrawn: list[Action], game: Game) -> Iterable[tuple[State, Action]]:
    """A revision's steps, less what was only played again, and less any harm that hands were told to do before."""
    played, standing = {id(action) for _, action in steps}, set(map(id, game.standing))
    told = [action for action in withdrawn if id(action) not in played]
    harms = Counter(filter(None, (_harm(event) for action in told for event in action.events)))
    for before, action in steps:
        if id(action) not in standing:
            continue
        events = []
        for event in action.events:
            if harms[harm := _harm(event)] > 0:
                harms[harm] -= 1
            else:
                events.append(event)
        is_repeat = any(old.command == action.command for old in told) and not any(map(_harm, events))
        if not is_repeat:
            yield before, action if len(events) == len(action.events) else replace(action, events=tuple(events))


def _harm(event: ev.Event) -> object:
    """What an event has hands do to a figure, whoever caused it. None if nothing."""
    match event:
        case ev.Hurt():
            return event.figure, event.amount
        case ev.Fell():
            return event.figure, event.state
        case ev.Dizzied():
            return event.figure, event.square, event.at
    return None
