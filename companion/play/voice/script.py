"""What the voice says of each change to a game. It makes no sound, and reads no clock."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from msgspec.structs import replace

from companion.play.computer.moves import computer_to_act
from companion.play.updates import Call, Question, SessionUpdate, Snapshot
from companion.rules import Action, State, name_of, options, orders, prompt, queries, result, ruleset, tell
from companion.rules import events as ev
from companion.rules.spelling import counted, listed, sentence

MOST_WORDS = 25  # As much as a child takes in at once.

PHRASES = {
    "turn": ("{}, your turn.", "{}, the field is yours.", "{} to move.", "Over to you, {}.", "Advance, {}."),
    "blow": ("A mighty blow!", "Oh, the indignity!", "Well struck!", "Ouch!", "How undignified!"),
    "retaliation": ("It strikes back!", "Retaliation!", "It will not stand for that!"),
    "miss": ("A miss!", "Nothing but air!", "Dodged!"),
    "throw": ("Round and round!", "Hold on tight!", "How dizzying!"),
    "call": ("Halt!", "Not so fast!", "One moment!"),
    "cleared": ("That will do.", "Much better.", "Very good."),
    "victory": ("Victory!", "Sound the trumpets!", "Let it be written!"),
}


class Rank(IntEnum):
    """What is kept first when there is too much to say."""

    CALL = 0
    RESULT = 1
    QUESTION = 2
    NOTICE = 3
    ORDER = 4
    TURN = 5
    FLOURISH = 6


@dataclass(frozen=True)
class Line:
    """A sentence or two, and whether it is still worth saying at a later moment."""

    text: str
    rank: Rank = Rank.NOTICE
    stands: Callable[[Snapshot], bool] = lambda _: True


def within_limit(lines: list[Line]) -> list[Line]:
    """The most important lines that fit in MOST_WORDS, in their order. One that is too long by itself is cut."""
    kept: dict[int, Line] = {}
    room = MOST_WORDS
    for number, line in sorted(enumerate(lines), key=lambda each: each[1].rank):
        words = line.text.split()
        if len(words) <= room or not kept:
            kept[number] = Line(" ".join(words[:room]), line.rank, line.stands)
            room = max(0, room - len(words))
    return [kept[number] for number in sorted(kept)]


class Script:
    """Follows one game."""

    def __init__(self, game_id: str = "") -> None:
        self._offset = zlib.crc32(game_id.encode())  # So that games do not all open with the same phrases.
        self._used: Counter[str] = Counter()
        self._calls: tuple[Call, ...] = ()
        self._question: Question | None = None
        self._announced: object = None

    def opening(self, snapshot: Snapshot) -> list[Line]:
        """For a game that has just been started or resumed."""
        self._announced = _awaited(snapshot.state)
        return within_limit([self._whose_turn(snapshot.state)])

    def lines(self, update: SessionUpdate, paper: bool = True) -> list[Line]:
        """What to say of a change. With real figures a blow is told as an order, and otherwise as what happened."""
        now = update.snapshot
        keeps_score = not (ruleset(now.state.setup).on_board or options.uses_positions(now.state.setup))
        lines = [*self._disputes(update), *self._deeds(update, paper or keeps_score)]
        if update.notice:
            lines.append(Line(update.notice))
        if _awaited(now.state) not in (_awaited(update.before), self._announced):
            self._announced = _awaited(now.state)
            if now.state.outcome and now.state.outcome.winner:
                lines.append(self._flourish("victory"))
            if now.state.outcome or _is_worth_prompting(update):
                lines.append(self._whose_turn(now.state))
        if (question := now.question) and question != self._question:
            lines.append(Line(_asked(question), Rank.QUESTION, lambda later: later.question == question))
        self._calls, self._question = now.calls, now.question
        return within_limit(lines)

    def _disputes(self, update: SessionUpdate) -> Iterator[Line]:
        for number, call in enumerate(update.new_calls):
            stands = _is_called(call.figure)
            if number == 0:
                yield Line(self._phrase("call"), Rank.FLOURISH, stands)
            yield Line(sentence(call.why), Rank.CALL, stands)
        if update.new_calls:
            yield Line("Put it back, or allow it.", Rank.NOTICE, lambda later: bool(later.calls))
        elif self._calls and not (update.snapshot.calls or update.notice or update.state.outcome):
            yield self._flourish("cleared")

    def _deeds(self, update: SessionUpdate, paper: bool) -> Iterator[Line]:
        """Blows and throws. Plain moves pass in silence."""
        if any(isinstance(event, ev.Undone) for action in update.actions[-1:] for event in action.events):
            yield Line("Taken back.")
            return
        flourished = False
        for before, action in zip(update.states, update.actions, strict=True):
            kind, stands = _kind_of_deed(action.events), _is_standing(action)
            if kind is None or not stands(update.snapshot):
                continue
            if not flourished:
                flourished = True
                yield Line(self._phrase(kind), Rank.ORDER if kind == "miss" else Rank.FLOURISH)
            harm = _harm_done(action)
            if harm.events or kind != "miss":  # One who misses may still be struck back at.
                told = (paper and orders(before, action)) or tell(before, harm)
                yield from (Line(sentence(line), Rank.ORDER, stands) for line in told)

    def _whose_turn(self, state: State) -> Line:
        def stands(later: Snapshot) -> bool:
            return _awaited(later.state) == _awaited(state)

        if state.outcome:
            return Line(result(state.outcome), Rank.RESULT, stands)
        if state.phase != "act":
            return Line(prompt(state), Rank.TURN, stands)
        if not options.uses_dice(state.setup):
            return Line(sentence(self._phrase("turn").replace("{}", state.to_act or "")), Rank.TURN, stands)
        waiting = [each for each in map(state.figures.__getitem__, queries.queue(state)) if each.player == state.to_act]
        die = (waiting[0].die or 0) if waiting else 0
        names = list(dict.fromkeys(name_of(state, each.id) for each in waiting if each.die == die))
        who = listed(names, "or") if 0 < len(names) <= 2 else f"{state.to_act}, any figure with a {die}"
        return Line(sentence(f"{who}: {counted(die, 'action')}."), Rank.TURN, stands)

    def _flourish(self, kind: str) -> Line:
        return Line(self._phrase(kind), Rank.FLOURISH)

    def _phrase(self, kind: str) -> str:
        """The phrases of a kind come round in turn, so that none is heard twice running."""
        self._used[kind] += 1
        return PHRASES[kind][(self._offset + self._used[kind]) % len(PHRASES[kind])]


def _awaited(state: State) -> object:
    return state.phase, state.turn, state.to_act


def _is_worth_prompting(update: SessionUpdate) -> bool:
    """Not when a turn opens with a call, which says what to do. And the computer needs no telling what to put down."""
    return not update.new_calls and (update.state.phase == "act" or not computer_to_act(update.state))


def _is_called(figure_id: str) -> Callable[[Snapshot], bool]:
    return lambda later: any(call.figure == figure_id for call in later.calls)


def _is_standing(action: object) -> Callable[[Snapshot], bool]:
    return lambda later: any(action is kept for kept in reversed(later.game.standing))


def _harm_done(action: Action) -> Action:
    """Who struck whom was tapped or announced a moment ago, and the result has a line of its own."""
    harms = tuple(event for event in action.events if isinstance(event, ev.Hurt | ev.Dizzied | ev.Fell))
    return replace(action, events=harms, calls=())


def _kind_of_deed(events: tuple[ev.Event, ...]) -> str | None:
    """The key in PHRASES for an action that is worth a word."""
    if any(isinstance(event, ev.Threw) for event in events):
        return "throw"
    hurts = [event for event in events if isinstance(event, ev.Hurt)]
    attacks = [event for event in events if isinstance(event, ev.Attacked)]
    if not all(hurt.retaliation for hurt in hurts):
        return "blow"
    if hurts and not any(attack.roll and not attack.hit for attack in attacks):
        return "retaliation"
    return "miss" if attacks else None


def _asked(question: Question) -> str:
    """The question, with what the yes and no cards mean unless its answers say so."""
    yes, no = question.yes, question.no
    if no is None or question.answers[yes].lower().startswith("yes"):
        return sentence(question.text)
    return f"{sentence(question.text)} Yes: {question.answers[yes]}. No: {question.answers[no]}."
