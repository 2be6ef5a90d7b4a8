"""What each intent does to a game, whoever sent it. All of it runs on the game's thread."""

from typing import assert_never

from companion.play import intents
from companion.play.computer.moves import ComputerMoves, computer_to_act
from companion.play.dice import dealing
from companion.play.dice.referee import DiceReferee
from companion.play.disputes import Disputes
from companion.play.intents import APP, COMPUTER, Intent
from companion.play.orders import Orders
from companion.play.recorder import GameRecorder
from companion.play.referee.figures import FigureReader
from companion.play.referee.tiles import TileReader
from companion.play.unexplained import Unexplained
from companion.rules import Action, Figure, Refusal, State, name_of, options, queries, ruleset
from companion.rules.commands import Command, End, Place, Redo, Undo

Verdict = Action | Refusal | None  # None: it was done, and played nothing that its sender needs to know of.


class Desk:
    """Holds all that a game in progress has besides its record."""

    def __init__(self, recorder: GameRecorder, app_rolls: bool) -> None:
        self.recorder = recorder
        self.disputes = Disputes()
        self.reader = self._new_reader()
        self.orders = Orders()
        self.typed = dealing.TypedDice(recorder)
        self.computer = ComputerMoves(recorder, self._play, self.as_observed)
        self._app_rolls = recorder.app_rolls = app_rolls  # As chosen. A die that is plugged in overrides it.
        self._equipment = intents.Equip(camera=False, die=False)
        self._watched = False
        self._dice: DiceReferee | None = None
        self._unexplained = Unexplained()

    @property
    def by_hand(self) -> bool:
        """Whether there are real figures under a camera."""
        return self._watched or self._equipment.camera

    @property
    def laid_dice(self) -> dict[str, int | None] | None:
        return self._dice.laid() if self._dice and not self.recorder.app_rolls else None

    def pieces(self) -> dict[str, Figure]:
        return self.reader.pieces() if isinstance(self.reader, FigureReader) else self._state.figures

    def as_observed(self, name: str) -> Figure:
        return self.reader.as_observed(name) if isinstance(self.reader, FigureReader) else self._state.figures[name]

    def handle(self, intent: Intent) -> Verdict:
        """Do what an intent asks, and then whatever follows by itself: the app's rolls, and the end of a spent go."""
        recorder, mark = self.recorder, self.recorder.mark()
        verdict = self._dispatch(intent)
        recorder.app_rolls = self._app_rolls and not self._equipment.die
        if not self.by_hand:
            self.computer.release()
        has_gone_on = recorder.holds(mark) and any(not isinstance(each.command, Place) for each in recorder.since(mark))
        if has_gone_on and not isinstance(intent, intents.PlayAgain):
            self.computer.paused = False
        recorder.roll_what_is_due()
        if recorder.has_played and self._go_is_over:
            self._play(End(), APP)
        if not isinstance(intent, intents.SeeFigures | intents.SeeBoard):
            self.reader.catch_up()
        if self.computer.awaited:
            self.computer.check(lambda: bool(not self._watched or self.disputes.calls or self.reader.ghosts()))
        return verdict

    def _dispatch(self, intent: Intent) -> Verdict:
        recorder, source = self.recorder, intent.source
        match intent:
            case intents.Play() if source == COMPUTER:
                return self.computer.take(intent.commands, self.by_hand)
            case intents.Play():
                return self._play_all(intent.commands, source)
            case intents.EndGo():
                return self._end_go(intent.figure, source)
            case intents.TakeBack():
                verdict = self._take_back(source)
                while intent.whole_go and computer_to_act(self._state) and recorder.can_undo:
                    verdict = self._take_back(source)
                return verdict
            case intents.PlayAgain():
                return self._play_again(source)
            case intents.Yes() | intents.No():
                return self._say(isinstance(intent, intents.Yes))
            case intents.Allow():
                self.reader.overrule(intent.figure)
            case intents.AcceptTable():
                self.reader.accept_table()
            case intents.Answer():
                self.disputes.answer(intent.question, intent.index)
            case intents.Correct():
                if (correct := self.reader.corrections().get(intent.text)) is None:
                    return Refusal("The game has moved on since then. Use Undo.")
                correct()
            case intents.Roll():
                if not recorder.offer_roll(intent.face, intent.origin):
                    return Refusal(f"A {intent.face} was rolled, but nobody asked for it.")
            case intents.CancelRoll():
                recorder.pending_dice = []
                if recorder.pending_attack:
                    self.reader.cancel_attack()
            case intents.TypeDie():
                self.typed.add(intent.figure, intent.face)
                if self.laid_dice is None:
                    self.typed.deal({}, {})
            case intents.Deal():
                self.typed.deal(intent.faces, self.laid_dice or {})
            case intents.RollForUs():
                recorder.roll_what_is_due(for_all=True)
            case intents.WhoRolls():
                recorder.journal.set_who_rolls(recorder.game_id, intent.app)
                self._app_rolls = intent.app
            case intents.CorrectDie():
                return dealing.correct_die(recorder, intent.figure, intent.face)
            case intents.CorrectRoll():
                return dealing.correct_roll(recorder, intent.face)
            case intents.OrderDone():
                self.orders.done(intent.text)
                if self.computer.awaited and self.computer.awaited.text == intent.text:
                    self.computer.carry_on()
            case intents.CarryOn():
                self.computer.carry_on()
            case intents.Equip():
                self._equipment = intent
            case intents.CameraLeft():
                self.disputes, self._dice, self._watched = Disputes(), None, False
                self.reader = self._new_reader()
            case intents.SeeFigures() | intents.SeeBoard() | intents.SeeDice():
                self._see(intent)
            case _:
                assert_never(intent)
        return None

    @property
    def _state(self) -> State:
        return self.recorder.state

    def _new_reader(self) -> FigureReader | TileReader:
        return (TileReader if ruleset(self._state.setup).on_board else FigureReader)(self.recorder, self.disputes)

    def _see(self, seen: intents.SeeFigures | intents.SeeBoard | intents.SeeDice) -> None:
        self._watched = True
        if isinstance(seen, intents.SeeDice) and isinstance(self.reader, FigureReader):
            self._dice = self._dice or DiceReferee(self.recorder, self.disputes, self.reader, self.typed)
            self._dice.read(seen.dice)
        elif isinstance(seen, intents.SeeBoard) and isinstance(self.reader, TileReader):
            self.reader.read(seen.board)
        elif isinstance(seen, intents.SeeFigures) and isinstance(self.reader, FigureReader):
            self.reader.read(seen.sighting)
            if self._dice and not self.recorder.app_rolls:
                self._dice.read()
            self._unexplained.read(seen.sighting.strangers, self._state, self.disputes)

    def _play_all(self, commands: tuple[Command, ...], source: str) -> Verdict:
        verdict: Verdict = None
        for command in commands:
            if isinstance(command, Undo | Redo):
                verdict = (self._take_back if isinstance(command, Undo) else self._play_again)(source)
            else:
                verdict = self._play(command, source)
            if isinstance(verdict, Refusal):
                break
        return verdict

    def _play(self, command: Command, source: str) -> Action | Refusal:
        recorder = self.recorder
        if isinstance(command, End) and self._state.phase == "act":
            turn = self._state.turn
            self.reader.close_turn(source)
            if recorder.pending_attack:
                return Refusal(f"{recorder.awaited} first.")
            if (self._state.turn, self._state.phase) != (turn, "act"):
                return recorder.game.standing[-1]
        verdict = recorder.play(command, source)
        if isinstance(verdict, Refusal) and verdict.cause != "needs_roll":
            verdict = recorder.play(self.reader.reconsider(command), source)
        recorder.roll_what_is_due()
        self.reader.catch_up()
        return verdict

    @property
    def _go_is_over(self) -> bool:
        """With dice a go ends when its actions are spent, unless a camera may yet see its move adjusted."""
        return not self.by_hand and options.uses_dice(self._state.setup) and queries.is_spent(self._state)

    def _end_go(self, figure: str | None, source: str) -> Verdict:
        if computer := computer_to_act(self._state):
            return Refusal(f"{computer.name} has not finished.")
        if awaited := self.recorder.awaited:  # Ending the go would throw away the attack that waits for its die.
            return Refusal(f"{awaited} first.")
        idle = (queries.readied(self._state, each)[0] for each in (figure, *queries.queue(self._state)[:1]) if each)
        return self._play_all((*next(filter(None, idle), ()), End()), source)

    def _take_back(self, source: str) -> Verdict:
        recorder = self.recorder
        if recorder.pending_dice:
            recorder.pending_dice.pop()
            return None
        if recorder.pending_attack and not self._watched:  # By camera, it is the approach that is taken back.
            recorder.pending_attack = None
            return None
        verdict = None if self.typed.take_back(source) else recorder.undo(source)
        while self._go_is_over and recorder.can_undo:
            verdict = recorder.undo(source)
        return self._after_undo(verdict)

    def _play_again(self, source: str) -> Verdict:
        verdict = self.recorder.redo(source)
        while self._go_is_over and self.recorder.can_redo:
            self.recorder.redo(source)
        return self._after_undo(verdict)

    def _after_undo(self, verdict: Verdict) -> Verdict:
        if self.recorder.has_played:
            self.reader.discard_pending_moves()
            self.computer.pause()
        return verdict

    def _say(self, yes: bool) -> Verdict:
        disputes = self.disputes
        if disputes.calls:
            if yes:
                self.reader.overrule(next(iter(disputes.calls)))
            disputes.notice = "Allowed." if yes else "Then put it back."
        elif disputes.questions:
            question = disputes.questions[-1]
            if (index := question.yes if yes else question.no) is not None:
                disputes.answer(question.text, index)
        elif self.laid_dice and not self.recorder.pending_dice:
            return self._confirm_dice(self.laid_dice, yes)
        elif yes and (self.computer.awaited or (self.computer.paused and computer_to_act(self._state))):
            self.computer.carry_on()
        elif yes and self.reader.ghosts():
            self.reader.accept_table()
            disputes.notice = "The table stands as it is."
        else:
            return Refusal("Nothing was asked.")
        return None

    def _confirm_dice(self, laid: dict[str, int | None], yes: bool) -> Verdict:
        faces, due = laid | self.typed.faces, dealing.needing_dice(self._state)
        if not faces.keys() >= set(due):
            return Refusal("Not all the dice are down.")
        if unread := [name for name in due if not faces[name]]:
            return Refusal(f"I cannot read the die of {name_of(self._state, unread[0])}. Tap its number.")
        if not yes:
            return Refusal("Tap any that I got wrong.")
        self.typed.deal({}, laid)
        return None
