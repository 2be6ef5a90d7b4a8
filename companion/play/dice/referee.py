"""What each die that the camera sees is: a figure's die for the round, the sign that its turn is over, or a roll.

Which play a roll or a moved die belongs to is left to the figures' referee, which weighs it with all else that it saw.
"""

from collections.abc import Callable, Sequence
from functools import partial

from companion.play.dice import places
from companion.play.dice.dealing import TypedDice, correct_die, needing_dice
from companion.play.dice.places import LyingDie
from companion.play.disputes import Answer, Disputes
from companion.play.intents import CAMERA
from companion.play.recorder import GameRecorder
from companion.play.referee.figures import FigureReader
from companion.play.referee.model import CARRY_MM, SHIFT_MM
from companion.play.referee.observed import Roll, enemies_within
from companion.rules import FACES, Figure, State, name_of, queries


class DiceReferee:
    """Only a die that has newly come to rest means anything, so one that is hidden and shows again does not."""

    def __init__(self, recorder: GameRecorder, disputes: Disputes, reader: FigureReader, typed: TypedDice) -> None:
        self._recorder, self._disputes, self._reader, self._typed = recorder, disputes, reader, typed
        self._dice: list[LyingDie] | None = None
        self._round = recorder.state.round  # At the last look.
        self._leftovers: list[LyingDie] = []  # Dice of the round before, which nobody has picked up yet.
        self._known: list[LyingDie] = []  # Every die seen since the round's order was settled.
        self._owned: dict[str, LyingDie] = {}  # Where each figure's die was last seen.
        self._strays: list[LyingDie] = []  # Each shows the face of a die that has left its figure.
        self._gathered = False  # All the round's dice have been picked up.
        self._called: set[str] = set()  # At the last look.
        self._guessed: set[str] = set()  # Figures whose dice could not be read when play began.

    @property
    def _state(self) -> State:
        return self._recorder.state

    def laid(self) -> dict[str, int | None] | None:
        """While a round's dice are due, the figures with a die by them. None if no camera is reading dice."""
        if self._dice is None:
            return None
        due = needing_dice(self._state) if self._round == self._state.round else []
        return {name: self._owned[name].value for name in due if name in self._owned}

    def read(self, dice: Sequence[LyingDie] | None = None) -> None:
        """Take in the dice of a settled table, after its figures. With none, only the figures have changed."""
        before, state = self._dice, self._state
        if dice is None and before is None:
            return
        self._dice = dice = list(before or () if dice is None else dice)
        if state.round != self._round:
            self._round, self._leftovers, self._owned = state.round, [] if self._gathered else before or [], {}
            self._gathered, self._strays, self._guessed = False, [], set()
        self._leftovers = [die for die in self._leftovers if die.is_among(dice)]
        called, self._called = self._disputes.calls.keys() - self._called, set(self._disputes.calls)
        lacking = self._lacking() if state.phase == "roll" and before is not None else None
        if lacking is not None and (called or self._has_dice_play(before or [], dice, lacking)):
            self._deal_as_laid(lacking)
        if self._state.phase == "act" and before is not None:
            self._follow(before, dice)
            return
        holders = [name for name, figure in state.figures.items() if figure.on_table]
        hidden = {name: die for name, die in self._owned.items() if self._reader.is_hidden(name)}
        self._known = list(dice)
        self._owned = hidden | self._dealt(holders, [die for die in dice if not die.is_among(self._leftovers)])
        if (lacking := self._lacking()) and self._owned.keys() >= set(lacking):
            self._disputes.notice = f"I cannot read the die of {name_of(state, lacking[0])}. Tap its number."

    def _follow(self, before: list[LyingDie], dice: list[LyingDie]) -> None:
        """During the round: which dice have gone in front of their figures, and which have been rolled."""
        state = self._state
        holders = [name for name, figure in state.figures.items() if figure.on_table and figure.die]
        lifted = [name for name in holders if not (name in self._owned and self._owned[name].is_among(dice))]
        fresh = [die for die in dice if not die.is_among(self._known)]
        # A die that shows another face at the same place has been rolled there, and may yet be again.
        self._known = [old for old in self._known if not LyingDie(old.at, None).is_among(fresh)] + fresh
        was_gathered, self._gathered = self._gathered, bool(self._owned) and len(lifted) == len(holders)
        if self._gathered and was_gathered and self._behind(holders, fresh):  # The next round's are being laid.
            self._reader.read_dice(None, queries.queue(state))
            if self._state.round != state.round:
                self.read()
            return
        self._gathered &= not fresh

        loose = [die for die in dice if not die.is_among(before) or die in self._strays]
        loose = [die for die in loose if not die.is_among(self._owned[name] for name in self._owned.keys() - lifted)]
        visible = [name for name in lifted if not self._reader.is_hidden(name)]
        put_down = self._paired(visible, loose, lambda f, die: die.may_show(self._face(f)), CARRY_MM)
        # A die may tip over on its way to the front. Beside an enemy, it may have been rolled there instead.
        spare = [] if self._recorder.pending_attack else [die for die in loose if die not in put_down.values()]
        at_peace = [name for name in visible if name not in put_down and not self._may_strike([name])]
        put_down |= self._paired(at_peace, spare, lambda figure, die: self._ahead(figure, die) > 1 / 2)
        self._owned |= put_down
        self._learn({name: die for name, die in self._owned.items() if name in holders}, dice)
        faces = [self._face(state.figures[name]) for name in lifted if name not in put_down]
        self._strays = [die for die in loose if die not in put_down.values() and any(map(die.may_show, faces))]

        gone = [die for die in before if not die.is_among(dice)]
        roll = self._roll([die for die in fresh if die not in put_down.values()], gone)
        finished = [name for name, die in put_down.items() if self._ahead(self._reader.as_observed(name), die) > 0]
        if roll or finished:
            self._reader.read_dice(roll, finished)

    def _roll(self, dice: list[LyingDie], gone: list[LyingDie]) -> Roll | None:
        """A new die in the open is the roll that is awaited, or else one for the figures' referee to explain."""
        attack, disputes = self._recorder.pending_attack, self._disputes
        pushed = [die for die in dice if die.is_among(gone, SHIFT_MM)]
        dice = [die for die in dice if die not in pushed] or pushed
        if not dice:
            return None
        face, may_strike = dice[0].value, attack or self._may_strike(queries.queue(self._state)[:2])
        if len(dice) > 1 or face is None:
            trouble = (
                "More than one die has moved. Roll just one, or tap" if dice[1:] else "I cannot read that die. Tap"
            )
            disputes.notice = f"{trouble} its number." if may_strike else disputes.notice
        elif not attack:
            return Roll(face, maybe_moved=dice[0] in self._strays or any(die.value == face for die in gone))
        elif dice == pushed:
            answers: dict[str, Answer] = {"No": None, "Yes": partial(self._recorder.offer_roll, face, CAMERA)}
            disputes.ask("roll", f"Was that {face} the roll?", answers, lambda: self._recorder.pending_attack is attack)
        else:
            self._recorder.offer_roll(face, CAMERA)
        return None

    def _may_strike(self, names: Sequence[str]) -> bool:
        return any(enemies_within(self._state, self._reader.as_observed(name), SHIFT_MM) for name in names)

    # Dice that could not be paired or read. They never stall the round, and never in silence.

    def _faces(self) -> dict[str, int]:
        """Those that are known of the round's dice, as of the last look."""
        return {name: die.value for name, die in self._owned.items() if die.value} | self._typed.faces

    def _lacking(self) -> list[str] | None:
        """The figures whose dice are due and not known. None if no dice are due, or too many are lacking to play on."""
        due, faces = needing_dice(self._state), self._faces()
        lacking = [name for name in due if name not in faces]
        return lacking if due and len(lacking) <= max(1, len(due) // 4) else None

    def _has_dice_play(self, before: list[LyingDie], dice: list[LyingDie], lacking: list[str]) -> bool:
        """Whether, with the dice down, one has gone to the front, or one more is rolled."""
        fresh = [die for die in dice if not die.is_among(before)]
        lifted = [name for name, die in self._owned.items() if not die.is_among(dice)]
        if not lifted:  # While a die is lacking, a new one may only have been rolled for that figure.
            return len(fresh) == 1 and self._owned.keys() >= set(needing_dice(self._state))
        # While dice are laid, any of them may be changed over, but the rest lie still.
        spare = [die for die in fresh if die.value == self._owned[lifted[0]].value]
        in_front = self._paired(lifted, spare, lambda figure, die: self._ahead(figure, die) > 1 / 2)
        return len(lifted) == 1 and bool(in_front) and not self._behind(lacking, spare)

    def _deal_as_laid(self, lacking: list[str]) -> None:
        """Start the round with the dice as they lay. Any that is lacking is guessed and asked."""
        state, faces = self._state, self._faces()
        guesses = dict.fromkeys(lacking, FACES[-1])  # Left until last, it holds nobody up.
        for name in guesses.keys() & self._called:  # It went first, so no friend has a lower die.
            friends = queries.standing(state, state.figures[name].player)
            guesses[name] = min(faces.get(friend.id, FACES[-1]) for friend in friends)
        self._guessed = set(lacking)
        self._typed.deal(guesses, {name: die.value for name, die in self._owned.items()})
        for name in lacking:
            self._ask_face(name)
        self._reader.catch_up()

    def _ask_face(self, name: str) -> None:
        guess, number = self._state.figures[name].die, self._state.round
        faces = sorted(FACES, key=lambda face: face != guess)
        answers: dict[str, Answer] = {str(face): partial(self._correct, name, face) for face in faces}
        text = f"Which number is the die of {name_of(self._state, name)}?"
        self._disputes.ask(
            f"die {name}", text, answers, lambda: name in self._guessed and self._state.round == number, name
        )

    def _correct(self, name: str, face: int) -> None:
        self._guessed.discard(name)
        if face != self._state.figures[name].die and (refusal := correct_die(self._recorder, name, face)):
            self._disputes.notice = refusal.why

    def _learn(self, owned: dict[str, LyingDie], dice: list[LyingDie]) -> None:
        """A die that was guessed may be read later."""
        for name in self._guessed & owned.keys():
            if face := next((die.value for die in dice if die.is_among([owned[name]])), None):
                self._correct(name, face)

    def _face(self, figure: Figure) -> int | None:
        return None if figure.id in self._guessed else figure.die

    # Pairing.

    def _ahead(self, figure: Figure, die: LyingDie) -> float:
        return places.ahead(figure, places.facings(self._recorder.game)[figure.player], die.at)

    def _behind(self, names: list[str], dice: list[LyingDie]) -> dict[str, LyingDie]:
        return self._paired(names, dice, lambda figure, die: self._ahead(figure, die) < 1 / 2)

    def _dealt(self, names: list[str], dice: list[LyingDie]) -> dict[str, LyingDie]:
        """The dice behind figures. Once there is one for each, one laid carelessly goes to whoever lacks one."""
        behind = self._behind(names, dice)
        if len(behind) < len(names) <= len(dice) and 2 * len(behind) >= len(names):
            spare = [die for die in dice if die not in behind.values()]
            behind |= self._paired([name for name in names if name not in behind], spare, lambda *_: True, CARRY_MM)
        return behind

    def _paired(
        self,
        names: list[str],
        dice: list[LyingDie],
        suits: Callable[[Figure, LyingDie], bool],
        within_mm: float = places.BESIDE_MM,
    ) -> dict[str, LyingDie]:
        figures = [figure for name in names if (figure := self._reader.as_observed(name)).at] if dice else []
        facing, at = places.facings(self._recorder.game), [die.at for die in dice]
        pairs = places.paired(figures, at, facing, lambda figure, n: suits(figure, dice[n]), within_mm)
        return {name: dice[index] for name, index in pairs.items()}
