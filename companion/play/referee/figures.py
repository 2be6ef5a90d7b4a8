"""The referee for games played with figures: changes on the table become commands, calls and questions."""

from functools import partial

from companion.play.disputes import Answer, Disputes
from companion.play.recorder import GameRecorder
from companion.play.referee import doubts, moves, turns
from companion.play.referee.fits import Fit, play_likeliest
from companion.play.referee.observed import CLEAR_MM, STILL_MM, ObservedTable, engages
from companion.play.referee.throws import throws_of
from companion.play.referee.vanishing import Vanishings
from companion.play.updates import Call, Ghost
from companion.rules import Action, Point, Refusal, State, name_of, options
from companion.rules import events as ev
from companion.rules.commands import Command, End, Place
from companion.vision import Sighting


class FigureReader:
    """Reads only what hands have changed since the last look, so an undo or a tap is never taken for a move."""

    def __init__(self, recorder: GameRecorder, disputes: Disputes) -> None:
        self._recorder, self._disputes = recorder, disputes
        self.view = ObservedTable(recorder)
        self._vanishings = Vanishings(recorder, disputes, self.view)
        self._waived: dict[str, tuple[Point | None, int]] = {}  # Where a called figure came from, and in which turn.

    @property
    def _state(self) -> State:
        return self._recorder.state

    def read(self, sighting: Sighting) -> None:
        """Take in a settled table."""
        for name in self.view.update(sighting):
            self._vanishings.came_back(name)
        for pair in sighting.doubts:
            doubts.settle(self._recorder, self._disputes, self.view, pair)
        self.catch_up()

    def play(self, command: Command, source: str) -> Action | Refusal:
        """Carry out a command that did not come from the camera."""
        if not self.view.has_looked:
            return self._recorder.play(command, source)
        if isinstance(command, End) and self._state.phase == "act":
            self._close_turn()
            if self._recorder.pending_attack:
                return Refusal("Roll for the attack first.", "needs_roll")
            return turns.end_turn(self._recorder, self._disputes, source)
        verdict = self._recorder.play(command, source)
        for event in verdict.events if isinstance(verdict, Action) else ():
            if isinstance(event, ev.Moved | ev.Placed | ev.Dizzied):
                self._done(event.figure)  # The players have said where it belongs.
        self.catch_up()
        return verdict

    def discard_pending_moves(self) -> None:
        """The game has gone back or forward under the table. What differs now is shown as ghosts."""
        for name in list(self.view.unread):
            self._done(name)
        self.view.gone.clear()

    def catch_up(self) -> None:
        """Play all that can be played of what hands have done, one player after another."""
        for _ in range(len(self.view.unread) + 1):
            self._read_turn()
            following = self._next_mover()
            if following is None or self._recorder.pending_attack:
                break
            for name in self._vanishings.missing():
                if not any(
                    engages(self._state, self.view.as_observed(n), self.view.as_observed(name)) for n in self._others()
                ):
                    self._vanishings.slay(name)
            self._close_turn()
            if not self._recorder.pending_attack:
                turns.pass_to(self._recorder, self._disputes, self._state.figures[following].player)
        for name in self._vanishings.missing():
            if not (self._vanishings.slay(name) or self._vanishings.slay_next_turn(name)):
                self._vanishings.ask(name)

    def overrule(self, name: str) -> None:
        """Let a called figure stay where it lies."""
        self._let_stand(name, "tap")
        self.catch_up()

    def accept_table(self) -> None:
        """Record every figure where it lies, and ask about those that are missing."""
        for name in list(self._disputes.calls):
            self._let_stand(name, "tap")
        for ghost in self.ghosts():
            if self.view.sees(ghost.figure):
                self._recorder.play(self.view.seat(ghost.figure), "tap")
                self._done(ghost.figure)
            else:
                self._vanishings.ask(ghost.figure)
        self.view.astray.clear()

    def ghosts(self) -> tuple[Ghost, ...]:
        """The figures that do not lie where the game has them, but for any in the middle of an attack."""
        view, calls = self.view, self._disputes.calls
        if not view.has_looked or self._state.phase == "over":
            return ()
        return tuple(
            Ghost(name, figure.at, seen_at=view.at(name))
            for name, figure in self._state.figures.items()
            if figure.on_table and figure.at
            if name in calls or (name not in view.unread and view.off_mm(name) > CLEAR_MM)
        )

    def _read_turn(self) -> None:
        """Read the moves of whoever is acting. One move may clear the way for another, so try until none helps."""
        while not self._recorder.pending_attack:
            self._drop_what_is_no_move()
            if self._read_throw():
                continue
            mine = [name for name in self.view.unread if name not in self._others()]
            readings = {name: moves.reading(self._state, self.view.as_observed(name)) for name in self._in_order(mine)}
            if any(self._carry_out(name, read) for name, read in readings.items() if not isinstance(read, Call)):
                continue
            calls = [read for read in readings.values() if isinstance(read, Call)]
            if calls and any(self._vanishings.slay(name) for name in self._vanishings.missing()):
                continue
            if any(self._begins_a_new_turn(call.figure) for call in calls):
                continue
            for call in calls:
                self._make(call)
            return

    def _in_order(self, names: list[str]) -> list[str]:
        return sorted(moves.left_to_right(self.view, names), key=lambda name: name != self._state.active)

    def _others(self) -> list[str]:
        """The moved figures whose move would end the turn or the activation in progress."""
        state = self._state
        moved = [state.figures[name] for name in self.view.unread if state.figures[name].state == "standing"]
        if state.phase != "act":
            return []
        if options.uses_dice(state.setup):
            waiting = [f.id for f in moved if state.active not in (None, f.id)]
            return [name for name in waiting if isinstance(moves.try_out(state, moves.lead_up(state, name)), State)]
        return [figure.id for figure in moved if figure.player != state.to_act]

    def _next_mover(self) -> str | None:
        """The figure whose player's turn comes soonest, of those moved out of turn."""
        state, others = self._state, self._others()
        for _ in state.setup.players if others else ():
            later = moves.try_out(state, [End()])
            state = later if isinstance(later, State) else state
            if found := [name for name in others if state.figures[name].player == state.to_act]:
                return found[0]
        return None

    def _drop_what_is_no_move(self) -> None:
        view, state = self.view, self._state
        for name in list(view.unread):
            off_mm, (home, turn) = view.off_mm(name), self._waived.get(name, (None, 0))
            if not state.figures[name].on_table or state.phase == "over" or (view.sees(name) and off_mm <= STILL_MM):
                self._done(name)
            elif not view.sees(name):
                if name not in self._disputes.calls:
                    del view.unread[name]
            elif name in view.astray and off_mm > CLEAR_MM and state.figures[name].at:
                del view.unread[name]
            elif (
                name in view.astray
                or (state.turn <= turn + 1 and moves.is_home(view, name, home))
                or (
                    moves.is_handling(self._recorder.game, view, name, name in self._disputes.calls)
                    and not self._fits(name)
                )
            ):
                self._recorder.play(view.seat(name))
                self._done(name)

    def _fits(self, name: str) -> list[Fit]:
        throwing = options.uses_fingers(self._state.setup) and options.is_on(self._state.setup, "throws")
        return throws_of(self._state, self.view, name) if throwing and self.view.sees(name) else []

    def _read_throw(self) -> bool:
        fits = next(filter(None, map(self._fits, self.view.unread)), None)
        if not fits:
            return False
        before = self._state.figures
        play_likeliest(self._recorder, self._disputes, fits, "How was that thrown?")
        for name, figure in self._state.figures.items():
            if figure.at != before[name].at:
                self._done(name)
        return True

    def _carry_out(self, name: str, commands: list[Command], decided: bool = False) -> bool:
        """Play a reading. Where figures may be thrown, coming up to an enemy waits to show which it is."""
        if not self.view.sees(name):
            return False
        if not decided and moves.is_attack(commands[-1]) and options.is_on(self._state.setup, "throws"):
            self._disputes.calls.pop(name, None)
            if len(self.view.unread) == 1 + len(self._others()) and not self._vanishings.missing():
                answers: dict[str, Answer] = {"It throws": None, "It attacks": partial(self._decide, name)}
                text = f"Does {name_of(self._state, name)} attack, or throw?"
                self._disputes.ask("throw", text, answers, lambda: name in self.view.unread, name)
                return False
        for command in commands:
            self._recorder.play(command)
        self._done(name)
        return True

    def _decide(self, name: str) -> None:
        read = moves.reading(self._state, self.view.as_observed(name))
        if not isinstance(read, Call):
            self._carry_out(name, read, decided=True)

    def _begins_a_new_turn(self, name: str) -> bool:
        """A figure that has attacked moves again, so the others' turns went by with attacks made standing still."""
        recorder, figure = self._recorder, self._state.figures[name]
        if not figure.attacked or options.uses_dice(self._state.setup) or not self.view.sees(name):
            return False
        done = moves.this_turn(recorder.game)
        blows = [
            n for n, action in enumerate(done) for e in action.events if isinstance(e, ev.Attacked) and e.figure == name
        ]
        before_blow, before_pass = recorder.mark(blows[0] + 1 if blows else 0), recorder.mark()
        self._close_turn(but=name)
        turns.pass_to(recorder, self._disputes, figure.player)
        passed = recorder.mark()

        def never_attacked() -> None:
            recorder.rewind(before_pass, "tap")
            recorder.amend(before_blow, [], replacing=1)
            self.view.unread.update(dict.fromkeys(ghost.figure for ghost in self.ghosts()))

        self._disputes.ask(
            "again",
            f"{name_of(self._state, name)} attacked, and has moved again. Is this a new turn?",
            {"Yes": None, "No, it never attacked": never_attacked},
            lambda: recorder.holds(passed) and recorder.state.turn == recorder.game.states[passed.count - 1].turn,
            name,
        )
        return True

    def _make(self, call: Call) -> None:
        """Make a call. If a whole turn may have gone by unseen, which would excuse it, ask that too."""
        recorder, state, name = self._recorder, self._state, call.figure
        old = self._disputes.calls.get(name)
        self._disputes.call(call)
        if old or not state.figures[name].acted or options.uses_dice(state.setup):
            return
        fighting = [
            p.name for p in state.setup.players if p.name != state.to_act and turns.standing_attacks(state, p.name)
        ]
        if fighting:
            self._disputes.ask(
                "again",
                f"Has {fighting[0]}'s turn gone by, with attacks made standing still?",
                {"No": None, "Yes": partial(turns.pass_to, recorder, self._disputes, state.to_act)},
                lambda: name in self._disputes.calls and recorder.state.turn == state.turn,
                name,
            )

    def _close_turn(self, but: str | None = None) -> None:
        """Play is going on. An attack that waited is made, and so is a called move: it must not stall the record."""
        others = self._others()
        for name in [name for name in self.view.unread if name != but and name not in others]:
            call, state = self._disputes.calls.get(name), self._state
            if call is None:
                self._decide(name)
            elif call.remedy and self.view.sees(name):
                self._waived[name] = (call.ghost.at, state.turn)
                self._let_stand(name, "camera")
                self._offer_to_send_back(call, state.turn)

    def _offer_to_send_back(self, call: Call, turn: int) -> None:
        recorder, name, home, waived = self._recorder, call.figure, call.ghost.at, self._recorder.mark()
        assert home is not None
        self._disputes.ask(
            f"waived {name}",
            f"Play went on after a call. {call.why}",
            {"Let it stand": None, "It goes back": partial(recorder.play, Place(name, home), "tap")},
            lambda: (
                recorder.holds(waived) and recorder.state.turn <= turn + 1 and not moves.is_home(self.view, name, home)
            ),
            name,
        )

    def _let_stand(self, name: str, source: str) -> None:
        call = self._disputes.calls.get(name)
        if call is None:
            return
        verdicts = [self._recorder.insist(command, source) for command in call.remedy]
        if not (verdicts and isinstance(verdicts[-1], Action)) and not self._recorder.pending_attack:
            self._recorder.play(self.view.seat(name), source)
        self._done(name)

    def _done(self, name: str) -> None:
        self.view.unread.pop(name, None)
        self.view.astray.discard(name)
        self._disputes.calls.pop(name, None)
