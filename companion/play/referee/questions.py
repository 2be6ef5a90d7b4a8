"""The questions that stand about figures, and the corrections on offer, with what each answer does."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice

from msgspec.structs import replace

from companion.play.disputes import Answer, Disputes
from companion.play.referee import policy, wording
from companion.play.referee.hypothesis import Hypothesis, Step, blow_in, fork, harmed, parted_in
from companion.play.referee.observed import Table
from companion.play.referee.record import Record
from companion.play.referee.search.turns import idle_fights
from companion.rules import events as ev
from companion.rules import name_of, orders
from companion.rules.commands import Attack, Correct, Place, Retreat, Seen
from companion.rules.spelling import sentence

MOST_CORRECTIONS = 4  # More would not fit beside the table.


class Questions:
    """`attack` is called when the players say that a figure beside an enemy is not going to throw it."""

    def __init__(self, record: Record, disputes: Disputes, attack: Callable[[], None]) -> None:
        self._record, self._disputes, self._attack = record, disputes, attack
        self._topics: dict[str, str] = {}  # The text of the question that stands on each.
        self._topics_before: dict[str, str] = {}
        self._first_answers: dict[tuple[str, str], str] = {}
        self._missing: dict[str, Table] = {}  # The table that first lacked each.
        self._vouched: set[str] = set()  # The players have said that these are no bodies.
        self._thrower: str | None = None  # The players have said that it is about to throw.

    def update(self) -> None:
        """Bring the calls and the questions into step with the record."""
        shown, disputes = self._record.shown, self._disputes
        for name in disputes.calls.keys() - shown.calls.keys():
            del disputes.calls[name]
        for call in shown.calls.values():
            if call.figure in disputes.calls or not shown.may_be_hidden_twin(call.figure):
                disputes.call(call)
        self._topics, self._topics_before = {}, self._topics
        self._ask_guesses(shown)
        self._ask_rivals(shown)
        if shown.state.phase != "over":
            self._ask_ignored(shown)
            self._ask_missing(shown)
            self._ask_idle(shown)
        self._thrower = self._thrower if self._thrower == shown.waiting else None
        if shown.waiting and not self._thrower:
            text = f"Does {name_of(shown.state, shown.waiting)} attack, and not throw?"
            throws = partial(setattr, self, "_thrower", shown.waiting)
            self._ask("throw", text, {"No, it throws": throws, "Yes, it attacks": self._attack}, shown.waiting)

    def corrections(self) -> dict[str, Callable[[], object]]:
        """What the players most likely mean by "That was wrong", the likeliest first."""
        offered: dict[str, Callable[[], object]] = {}
        for text, act in self._corrections(self._record.shown):
            offered.setdefault(text, act)
        return dict(islice(offered.items(), MOST_CORRECTIONS))

    def _corrections(self, shown: Hypothesis) -> Iterator[tuple[str, Callable[[], object]]]:
        record, state = self._record, shown.state
        if step := record.last_play():
            if blow := blow_in(step):
                yield wording.attack_claim(state, *blow, did=False), partial(self._deny, step)
            elif moved := next((e.figure for e in step.action.events if isinstance(e, ev.Moved)), None):
                yield sentence(f"{name_of(state, moved)} was only bumped"), partial(record.strike_out, step)
        for rival in record.rivals:
            if parted_in(shown, rival) >= state.turn - 1 and (doubt := wording.doubt_between(shown, rival)):
                yield doubt.instead, partial(self._side_with, doubt, rival)
        for figure, target in idle_fights(shown) if state.phase == "act" else ():
            attack = Seen(Attack((figure.id,), target.id, figure.at))
            yield wording.attack_claim(state, figure.id, target.id, did=True), partial(record.say, figure.id, attack)

    def _ask(self, topic: str, text: str, answers: Mapping[str, Answer], figure: str | None) -> None:
        self._topics[topic] = text
        self._disputes.ask(topic, text, answers, lambda: topic in self._topics, figure)

    def _is_new(self, topic: str, text: str) -> bool:
        """Only a new question waits for hands. One that was taken back would be asked aloud again."""
        return self._topics_before.get(topic) != text

    def _ask_guesses(self, shown: Hypothesis) -> None:
        """Paper cannot be uncrumpled, so a blow that nobody saw is a question before it is an order."""
        guesses, is_fresh = self._record.guesses, self._record.guessed_from is shown.table
        for step in guesses:
            if not ((blow := blow_in(step)) and shown.undone(step)):
                continue
            topic, text = f"doubt {step.before.turn}", wording.attack_question(shown.state, *blow)
            waits = policy.may_be_carried_out(shown, step, blow[1], is_fresh and step is guesses[-1])
            if not (waits and self._is_new(topic, text)):
                answers: dict[str, Answer] = {"Yes": partial(self._confirm, step), "No": partial(self._deny, step)}
                self._ask(topic, text, answers, blow[0])

    def _confirm(self, step: Step) -> None:
        record, blow = self._record, blow_in(step)
        self._order(step)
        record.choose(lambda each: _has_blow(each, step.before.turn, blow))

    def _deny(self, step: Step) -> None:
        record, blow = self._record, blow_in(step)
        if not record.choose(lambda each: not _has_blow(each, step.before.turn, blow) and not each.calls):
            record.strike_out(step)
        self._disputes.notice = None

    def _order(self, step: Step) -> None:
        """Tell hands of whatever harm they have not done already."""
        record = self._record
        left = record.shown.undone(step) or (harmed(step.action) if not record.shown.wounds_show else [])
        events = tuple(event for event in step.action.events if getattr(event, "figure", None) in left)
        record.guesses = [each for each in record.guesses if each is not step]
        self._disputes.order = " ".join(orders(step.before, replace(step.action, events=events))) or None

    def _ask_rivals(self, shown: Hypothesis) -> None:
        """One question for each turn that a close rival tells differently."""
        texts, forks = set[str](), set[int]()
        for rival in (rival for rival in self._record.rivals if policy.is_in_doubt(shown, rival)):
            topic = f"doubt {policy.turn_in_doubt(shown, rival)}"
            if topic in self._topics or fork(shown, rival) in forks or not policy.is_time_to_ask(shown, rival):
                continue
            if (doubt := wording.doubt_between(shown, rival)) and doubt.text not in texts:
                if self._is_new(topic, doubt.text) and policy.is_under_a_hand(shown, rival):
                    continue
                texts.add(doubt.text)
                forks.add(fork(shown, rival))
                if self._first_answers.setdefault((topic, doubt.text), doubt.answers[0]) != doubt.answers[0]:
                    continue  # A later table has answered it the other way, and the players have been told.
                sides = [partial(self._side_with, doubt, each) for each in (shown, rival)]
                self._ask(topic, doubt.text, dict(zip(doubt.answers, sides, strict=True)), doubt.figure)

    def _side_with(self, doubt: wording.Doubt, chosen: Hypothesis) -> None:
        record, before = self._record, list(self._record.guesses)
        record.choose(lambda each: doubt.claim(each) == doubt.claim(chosen))
        self._disputes.notice = None
        for step in (step for step in list(record.guesses) if step not in before):  # The players have just said so.
            self._order(step)

    def _ask_ignored(self, shown: Hypothesis) -> None:
        say = self._record.say
        for name, (call, _) in shown.ignored.items():
            if call.ghost.at and shown.state.figures[name].on_table:
                answers: dict[str, Answer] = {
                    "Yes, let it stand": partial(say, name),
                    "No, it goes back": partial(say, name, Place(name, call.ghost.at)),
                }
                self._ask(f"ignored {name}", f"Play went on after a call. {call.why} Does it stand?", answers, name)

    def _ask_missing(self, shown: Hypothesis) -> None:
        say, has_hand = self._record.say, any(piece.hidden for piece in shown.table.values())
        self._missing = {name: self._missing.get(name, shown.table) for name in shown.missing()}
        waited = {name for name, table in self._missing.items() if table is not shown.table}
        for name in self._missing:
            topic, text = f"gone {name}", f"Is {name_of(shown.state, name)} still in the game? It has left the field."
            if self._is_new(topic, text) and (shown.is_near_hidden_enemy(name) or (has_hand and name not in waited)):
                continue  # It may be in that hand, or its attacker under it.
            answers: dict[str, Answer] = {
                "Yes, only lifted": partial(say, name),
                "No, slain": partial(say, name, Correct(name, state="slain")),
                "No, it ran away": partial(say, name, Seen(Retreat(name)), Correct(name, state="retreated")),
            }
            self._ask(topic, text, answers, name)

    def _ask_idle(self, shown: Hypothesis) -> None:
        """A body that was taken for a living figure must not keep the game from ending."""
        say, game = self._record.say, self._record.recorder.game
        for name in policy.idle_survivors(game):
            if name not in self._vouched and f"gone {name}" not in self._topics:
                text = f"Is {name_of(shown.state, name)} still in the game? It has not moved for a while."
                answers: dict[str, Answer] = {
                    "Yes": partial(self._vouched.add, name),
                    "No, slain": partial(say, name, Correct(name, state="slain")),
                }
                self._ask(f"gone {name}", text, answers, name)


def _has_blow(hypothesis: Hypothesis, turn: int, blow: tuple[str, str] | None) -> bool:
    return any(step.before.turn == turn and blow_in(step) == blow for step in hypothesis.steps)
