"""Turning "this figure has this die" into a round's commands, and changing a die that is already in the record."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from companion.play.recorder import GameRecorder, with_roll
from companion.play.referee.moves import try_out
from companion.rules import Action, Refusal, State, after, decide, queries
from companion.rules import events as ev
from companion.rules.commands import Assign, Command, Dice


def state_after(state: State, commands: Iterable[Command]) -> State | None:
    """The state after some commands, or None if one is refused."""
    result = try_out(state, commands)
    return None if isinstance(result, Refusal) else result


def needing_dice(state: State) -> list[str]:
    """The figures whose players have yet to roll this round."""
    return [figure.id for player in queries.dice_due(state) for figure in queries.standing(state, player)]


def dealing(state: State, faces: Mapping[str, int]) -> tuple[list[Command], State]:
    """The commands that give each of `needing_dice` its face, in an order that the rules allow; and the state after."""
    commands: list[Command] = []
    left: list[Command] = [
        Dice(player, tuple(faces[figure.id] for figure in queries.standing(state, player)))
        for player in queries.dice_due(state)
    ]
    left += [Assign(name, faces[name]) for name in needing_dice(state)]
    while allowed := next((act for command in left if isinstance(act := decide(state, command), Action)), None):
        left.remove(allowed.command)
        commands.append(allowed.command)
        state = after(state, allowed)
    return commands, state


def deal(recorder: GameRecorder, faces: Mapping[str, int], read: Mapping[str, int | None]) -> None:
    """Play a round's dice. The log says of each player's whether the camera `read` them, they were typed, or both."""
    state = recorder.state
    if not faces.keys() >= set(needing_dice(state)):
        return
    origins = {name: "camera" if read.get(name) == face else "typed" for name, face in faces.items()}
    for command in dealing(state, faces)[0]:
        if isinstance(command, Dice):
            own = sorted({origins[figure.id] for figure in queries.standing(state, command.player)})
            recorder.play(command, "camera" if "camera" in own else "tap", ", ".join(own))
        elif isinstance(command, Assign):
            recorder.play(command, "camera" if origins[command.figure] == "camera" else "tap")


def correct_die(recorder: GameRecorder, figure_id: str, face: int) -> Refusal | None:
    """Give a figure another die for this round, as if it had had it all along."""
    figure, commands = recorder.state.figures[figure_id], [action.command for action in recorder.game.standing]
    rolled = [n for n, command in enumerate(commands) if isinstance(command, Dice) and command.player == figure.player]
    if figure.die is None or not rolled:
        return Refusal("That figure has no die to change.")
    dice, *later = commands[rolled[-1] :]
    assert isinstance(dice, Dice)
    values = list(dice.values)
    values[values.index(figure.die)] = face
    later = [Assign(figure_id, face) if each == Assign(figure_id, figure.die) else each for each in later]
    return _replay(recorder, rolled[-1], [replace(dice, values=tuple(values)), *later])


def correct_roll(recorder: GameRecorder, face: int) -> Refusal | None:
    """Change the roll of the latest attack."""
    done = recorder.game.standing
    rolled = [n for n, action in enumerate(done) if any(isinstance(e, ev.Attacked) and e.roll for e in action.events)]
    if not rolled:
        return Refusal("No attack has been rolled for.")
    attack, *later = (action.command for action in done[rolled[-1] :])
    return _replay(recorder, rolled[-1], [with_roll(attack, face), *later])


def _replay(recorder: GameRecorder, index: int, commands: Iterable[Command]) -> Refusal | None:
    """Put these in place of the actions from `index` on, unless one of them would then be refused."""
    state, kept = recorder.game.states[index - 1], []
    for command in commands:
        if state.outcome:
            break
        verdict = decide(state, command)
        if isinstance(verdict, Refusal):
            return Refusal(f"What was played since would not fit. Undo that first. {verdict.why}")
        state = after(state, verdict)
        kept.append(command)
    recorder.rewind(recorder.mark(len(recorder.game.standing) - index), "tap")
    for command in kept:
        recorder.play(command, "tap")
    return None
