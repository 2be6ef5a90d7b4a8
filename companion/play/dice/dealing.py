"""Turning "this figure has this die" into a round's commands, and changing a die that is already in the record."""

from collections.abc import Callable, Mapping

from msgspec.structs import replace

from companion.play.recorder import Checkpoint, Entry, GameRecorder, with_roll
from companion.rules import FACES, Action, Refusal, State, after, decide, queries
from companion.rules import events as ev
from companion.rules.commands import Assign, Command, Dice, Undo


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


class TypedDice:
    """The numbers that the players have tapped for a round, until there is one for every figure."""

    def __init__(self, recorder: GameRecorder) -> None:
        self._recorder = recorder
        self._faces: dict[str, int] = {}
        self._round = recorder.state.round
        self._dealt: tuple[Checkpoint, Checkpoint] | None = None  # Before and after the last deal.

    @property
    def faces(self) -> dict[str, int]:
        """By figure, the newest last."""
        state = self._recorder.state
        due = needing_dice(state) if state.round == self._round else ()
        return {name: face for name, face in self._faces.items() if name in due}

    def add(self, figure_id: str, face: int) -> None:
        if face in FACES:
            self._faces = {name: old for name, old in self.faces.items() if name != figure_id} | {figure_id: face}
            self._round = self._recorder.state.round

    def deal(self, given: Mapping[str, int], read: Mapping[str, int | None]) -> None:
        """Play the round's dice, if all are known. The log says of each player's whether the camera `read` them."""
        recorder, state, before = self._recorder, self._recorder.state, self._recorder.mark()
        faces = {name: face for name, face in read.items() if face} | self.faces | dict(given)
        if not (due := set(needing_dice(state))) or not faces.keys() >= due:
            return
        origins = {name: "camera" if read.get(name) == face else "typed" for name, face in faces.items()}
        self._faces, self._round = self.faces, state.round
        for command in dealing(state, faces)[0]:
            if isinstance(command, Dice):
                own = sorted({origins[figure.id] for figure in queries.standing(state, command.player)})
                recorder.play(command, "camera" if "camera" in own else "tap", ", ".join(own))
            elif isinstance(command, Assign):
                recorder.play(command, "camera" if origins[command.figure] == "camera" else "tap")
        self._dealt = before, recorder.mark()

    def take_back(self, source: str) -> bool:
        """Forget the last number, and undo the deal if it has only just been made. False if there was neither."""
        recorder, has_dealt = self._recorder, self._dealt is not None and self._dealt[1] == self._recorder.mark()
        for _ in recorder.since(self._dealt[0]) if self._dealt and has_dealt else ():
            recorder.play(Undo(), source)
        faces = self.faces
        self._faces = dict(list(faces.items())[:-1]) if faces else self._faces
        return has_dealt or bool(faces)


def correct_die(recorder: GameRecorder, figure_id: str, face: int) -> Refusal | None:
    """Give a figure another die for this round, as if it had had it all along."""
    figure = recorder.state.figures[figure_id]
    mark = _before_last(
        recorder, lambda action: isinstance(action.command, Dice) and action.command.player == figure.player
    )
    if figure.die is None or mark is None:
        return Refusal("That figure has no die to change.")
    dice, *later = recorder.since(mark)
    assert isinstance(dice.command, Dice)
    values = list(dice.command.values)
    values[values.index(figure.die)] = face
    old, new = Assign(figure_id, figure.die), Entry(Assign(figure_id, face), "tap")
    rolled = Entry(replace(dice.command, values=tuple(values)), "tap")
    return _revise(recorder, mark, [rolled, *(new if each.command == old else each for each in later)])


def correct_roll(recorder: GameRecorder, face: int) -> Refusal | None:
    """Change the roll of the latest attack."""
    mark = _before_last(recorder, lambda action: any(isinstance(e, ev.Attacked) and e.roll for e in action.events))
    if mark is None:
        return Refusal("No attack has been rolled for.")
    attack, *later = recorder.since(mark)
    return _revise(recorder, mark, [Entry(with_roll(attack.command, face), "tap"), *later])


def _before_last(recorder: GameRecorder, is_wanted: Callable[[Action], bool]) -> Checkpoint | None:
    found = (back for back, action in enumerate(reversed(recorder.game.standing), 1) if is_wanted(action))
    return next(map(recorder.mark, found), None)


def _revise(recorder: GameRecorder, mark: Checkpoint, entries: list[Entry]) -> Refusal | None:
    refusal = recorder.revise(mark, entries)
    return refusal and Refusal(f"What was played since would not fit. Undo that first. {refusal.why}")
