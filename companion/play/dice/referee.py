"""What the dice that the camera sees mean: a figure's die for the round, the end of its go, or an attack's roll."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from companion.play.dice import places
from companion.play.dice.dealing import needing_dice, state_after
from companion.play.disputes import Answer, Disputes
from companion.play.recorder import GameRecorder, with_roll
from companion.rules import Figure, Point, State, name_of, queries
from companion.rules.commands import Activate, Attack, Command, End, Melee, Seen

STILL_MM = 5.0  # A second look at a die that nobody touched differs by less than this.
NUDGE_MM = 40.0  # A die that has come no further than this, and shows the same face, may only have been pushed.
MOST_OFFERED = 4  # Blows named in one question. More would not fit beside the table.
ORIGIN = "camera"


@dataclass(frozen=True)
class LyingDie:
    at: Point
    value: int | None  # None if it could not be read.

    def may_show(self, value: int | None) -> bool:
        return self.value is None or value is None or self.value == value

    def is_among(self, others: Iterable["LyingDie"], within_mm: float = STILL_MM) -> bool:
        return any(math.dist(self.at, other.at) <= within_mm and self.may_show(other.value) for other in others)


@dataclass(frozen=True)
class _Blow:
    """An attack that needs nothing but its roll, once the commands in `first` have given its figure the go."""

    figure: str
    target: str
    first: tuple[Command, ...]
    attack: Command


class DiceReferee:
    """Only a die that has newly come to rest means anything, so one that is hidden and shows again does not."""

    def __init__(
        self,
        recorder: GameRecorder,
        disputes: Disputes,
        as_observed: Callable[[str], Figure],
        play: Callable[[Command], object],
    ) -> None:
        """`as_observed` gives a figure as the camera has it. `play` carries out a command through the referee."""
        self._recorder, self._disputes, self._as_observed, self._play = recorder, disputes, as_observed, play
        self._dice: list[LyingDie] | None = None
        self._round = recorder.state.round  # At the last look.
        self._leftovers: list[LyingDie] = []  # Dice of the round before, which nobody has picked up yet.
        self._known: list[LyingDie] = []  # Every die seen since the round's order was settled.
        self._owned: dict[str, LyingDie] = {}

    @property
    def _state(self) -> State:
        return self._recorder.state

    def laid(self) -> dict[str, int | None] | None:
        """While a round's dice are due, the figures with a die behind them. None if no camera is reading dice."""
        if self._dice is None:
            return None
        old = self._leftovers if self._round == self._state.round else self._dice
        dice = [die for die in self._dice if not die.is_among(old)]
        return {name: die.value for name, die in self._behind(needing_dice(self._state), dice).items()}

    def read(self, dice: Sequence[LyingDie]) -> None:
        """Take in the dice of a settled table, after its figures."""
        before, self._dice, state = self._dice, list(dice), self._state
        if state.round != self._round:
            self._round, self._leftovers, self._owned = state.round, before or [], {}
        self._leftovers = [die for die in self._leftovers if die.is_among(dice)]
        holders = [name for name, figure in state.figures.items() if figure.on_table]
        if state.phase != "act" or before is None:
            self._known, self._owned = list(dice), self._behind(holders, self._dice)
            return
        holders = [name for name in holders if state.figures[name].die]
        fresh = [die for die in dice if not die.is_among(self._known)]
        lifted = [name for name in holders if not (name in self._owned and self._owned[name].is_among(dice))]
        put_down = self._beside(lifted, [die for die in dice if not die.is_among(before)])
        loose = [die for die in fresh if die not in put_down.values()]
        self._owned |= put_down
        gone = [die for die in before if not die.is_among(dice)]
        # A loose die that shows another face at the same place has been rolled there, and may yet be again.
        self._known = [old for old in self._known if not LyingDie(old.at, None).is_among(fresh)] + fresh
        self._read_roll(loose, gone)
        self._end_goes([name for name, die in put_down.items() if self._is_in_front(self._as_observed(name), die)])

    def _is_in_front(self, figure: Figure, die: LyingDie) -> bool:
        facing = places.facings(self._recorder.game)[figure.player]
        return places.bearing_rad(figure, facing, die.at) < places.IN_FRONT_RAD

    def _behind(self, names: list[str], dice: list[LyingDie]) -> dict[str, LyingDie]:
        return self._paired(names, dice, lambda figure, die: not self._is_in_front(figure, die))

    def _beside(self, names: list[str], dice: list[LyingDie]) -> dict[str, LyingDie]:
        return self._paired(names, dice, lambda figure, die: die.may_show(figure.die))

    def _paired(
        self, names: list[str], dice: list[LyingDie], suits: Callable[[Figure, LyingDie], bool]
    ) -> dict[str, LyingDie]:
        figures = [figure for name in names if (figure := self._as_observed(name)).at]
        facing = places.facings(self._recorder.game)
        pairs = places.paired(figures, [die.at for die in dice], facing, lambda figure, n: suits(figure, dice[n]))
        return {name: dice[index] for name, index in pairs.items()}

    def _end_goes(self, names: list[str]) -> None:
        """One hand may move several dice before the table settles, so they are taken in the order of play."""
        names = [name for name in names if name == self._state.active or not self._state.figures[name].acted]
        while not self._recorder.pending_attack:
            leads = {name: lead for name in names if (lead := _lead_up(self._state, name)) is not None}
            if not leads:
                break
            name = min(leads, key=lambda name: len(leads[name]))
            names.remove(name)
            for command in (*leads[name], End()):
                self._play(command)
        if names and self._state.phase == "act" and not self._recorder.pending_attack:
            self._disputes.notice = (
                f"The die of {name_of(self._state, names[0])} is in front, but it is not its go yet."
            )

    def _read_roll(self, dice: list[LyingDie], gone: list[LyingDie]) -> None:
        awaited = self._recorder.pending_attack is not None
        blows = [] if awaited or not dice else self._blows()
        if not dice or not (awaited or blows):
            return
        pushed = [die for die in dice if die.is_among(gone, NUDGE_MM)]
        dice = [die for die in dice if die not in pushed] or pushed
        face = dice[0].value
        if len(dice) > 1:
            self._disputes.notice = "More than one die has moved. Roll just one, or tap the number."
        elif face is None:
            self._disputes.notice = "I cannot read that die. Tap its number."
        elif awaited and dice == pushed:
            attack = self._recorder.pending_attack
            answers: dict[str, Answer] = {"No": None, "Yes": partial(self._recorder.offer_roll, face, ORIGIN)}
            self._disputes.ask(
                "roll", f"Was that {face} the roll?", answers, lambda: self._recorder.pending_attack is attack
            )
        elif awaited:
            self._recorder.offer_roll(face, ORIGIN)
        else:
            self._read_blow(face, blows, maybe_moved=any(die.value == face for die in gone))

    def _blows(self) -> list[_Blow]:
        """Those of the figure that is acting, or if it can strike none, of any that may go next."""
        state, blows = self._state, []
        for name in queries.queue(state):
            lead = _lead_up(state, name)
            if lead is None:
                continue
            for enemy in queries.engaged(state, name):
                attacks = Seen(Melee(name, enemy)), Seen(Attack((name,), enemy, state.figures[name].at))
                blows += [
                    _Blow(name, enemy, lead, each)
                    for each in attacks
                    if state_after(state, (*lead, with_roll(each, 1)))
                ]
            if blows and name == state.active:
                break
        return blows

    def _read_blow(self, face: int, blows: list[_Blow], maybe_moved: bool) -> None:
        """A die rolled with no attack declared. If it can be only one blow, it is; otherwise the players are asked."""
        recorder, state, asked = self._recorder, self._state, self._recorder.mark()

        def strike(blow: _Blow) -> None:
            for command in blow.first:
                self._play(command)
            recorder.play(with_roll(blow.attack, face), "camera", ORIGIN)

        if len(blows) == 1 and not maybe_moved:
            strike(blows[0])
            return
        answers: dict[str, Answer] = {"No": None}
        for blow in blows[:MOST_OFFERED]:
            answers[f"Yes, {name_of(state, blow.figure)} at {name_of(state, blow.target)}"] = partial(strike, blow)
        text = f"Was that {face} rolled for a blow?"
        self._disputes.ask("roll", text, answers, lambda: recorder.mark() == asked, blows[0].figure)


def _lead_up(state: State, name: str) -> tuple[Command, ...] | None:
    """What gives a figure the go, if it has it or may have it next."""
    if state.active == name:
        return ()
    lead: tuple[Command, ...] = (End(), Activate(name)) if state.active else (Activate(name),)
    return lead if state_after(state, lead) else None
