"""What the voice says of each change to a game. It makes no sound, and reads no clock."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum

from msgspec.structs import replace

from companion.journal import family_of, family_rules
from companion.play.computer.moves import computer_to_act
from companion.play.updates import Call, Question, SessionUpdate, Snapshot, has_paper
from companion.rules import Action, State, by_sight, name_of, options, orders, prompt, queries, result, tell
from companion.rules import events as ev
from companion.rules.spelling import counted, listed, sentence
from companion.voice.names import aloud
from companion.voice.news import consolation, news_of, pond_held

MOST_WORDS = 25  # As much as a child takes in at once.

PHRASES = {
    "turn": ("{}, your turn.", "{}, off you go.", "{} to move.", "Over to you, {}.", "You next, {}."),
    "blow": ("{by} pounces on {target}.", "{by} wallops {target}.", "{by} gets {target}.", "{by} bashes {target}."),
    "felled": (
        "{by} catches {target}.",
        "{by} flattens {target}.",
        "{by} squashes {target}.",
        "{by} beats {target}.",
        "{by} bowls {target} over.",
    ),
    "toss": ("Toss it!", "Give it a toss!", "Toss it away!", "Off it goes: toss it!"),
    "brief": ("{by} pounces!", "{by} charges!", "{by} attacks!"),
    "retaliation": ("It hits back!", "But it hits back!", "It hits right back!"),
    "beaten off": ("{target} hits back at {by}!", "{by} is too slow for {target}!"),
    "miss": ("{by} misses!", "{by} hits only air!", "{target} dodges {by}!"),
    "throw": ("{by} spins {target} round!", "{by} whirls {target}!", "{by} throws {target}!"),
    "call": ("Stop!", "Not so fast!", "One moment!"),
    "cleared": ("That will do.", "Much better.", "Very good."),
    "victory": ("Victory!", "Sound the trumpets!", "Hooray!"),
}


class Rank(IntEnum):
    """What is kept first when there is too much to say."""

    CALL = 0
    RESULT = 1
    QUESTION = 2
    NOTICE = 3
    ORDER = 4
    TURN = 5
    STORY = 6
    FLOURISH = 7


Said = tuple[str, Rank]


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
        self._told: dict[str, object] = {}  # The news that has been given, by topic.

    def opening(self, snapshot: Snapshot) -> list[Line]:
        """For a game that has just been started or resumed."""
        state = snapshot.state
        self._announced = _awaited(state)
        self._told = {topic: fact for topic, (fact, _) in news_of(state).items() if topic != "round"}
        rules = family_rules(family_of(state.setup), [player.name for player in state.setup.players])
        lines = [Line(f"{rule}.", Rank.STORY) for rule in rules if not state.outcome]
        return self._with_news([*lines, self._whose_turn(state)], state, len(lines))

    def lines(self, update: SessionUpdate) -> list[Line]:
        """What to say of a change. With real figures a blow is told as an order, and otherwise as what happened."""
        now = update.snapshot
        disputes, after = list(self._disputes(update)), list(self._milestones(update))
        if update.notice:
            after.append(Line(update.notice))
        prompts = []
        if _awaited(now.state) not in (_awaited(update.before), self._announced):
            self._announced = _awaited(now.state)
            if now.state.outcome:
                prompts += self._ending(now)
            elif _is_worth_prompting(update):
                prompts.append(self._whose_turn(now.state))
        if (question := now.question) and question != self._question:
            prompts.append(Line(_asked(question), Rank.QUESTION, lambda later: later.question == question))
        self._calls, self._question = now.calls, now.question
        deeds = self._deeds(update, MOST_WORDS - _words([*disputes, *after, *prompts]))
        lines = [*disputes, *deeds, *after]
        return self._with_news([*lines, *prompts], now.state, len(lines))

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

    def _deeds(self, update: SessionUpdate, room: int) -> list[Line]:
        """Blows and throws, told in full if that takes no more than `room` words. Plain moves pass in silence."""
        if any(isinstance(event, ev.Undone) for action in update.actions[-1:] for event in action.events):
            return [Line("Taken back.")]
        full: list[Line] = []
        brief: list[Line] = []
        for before, action in zip(update.states, update.actions, strict=True):
            stands = _is_standing(action)
            if stands(update.snapshot):
                in_full, in_brief = self._deed(before, action, has_paper(before, update.snapshot.by_hand))
                full += [Line(text, rank, stands) for text, rank in in_full]
                brief += [Line(text, rank, stands) for text, rank in in_brief]
        return full if _words(full) <= room else brief

    def _deed(self, before: State, action: Action, paper: bool) -> tuple[list[Said], list[Said]]:
        """An action told in full, as "Stripes catches the blue frog. Toss it!", and with the fewest words."""

        def upshot(state: State, events: Iterable[ev.Event]) -> list[str]:
            part = Action(action.command, tuple(events))
            return orders(state, part) if paper else tell(state, part)

        harms = [event for event in action.events if isinstance(event, ev.Hurt | ev.Dizzied | ev.Fell)]
        strikes = [event for event in action.events if isinstance(event, ev.Attacked | ev.Threw)]
        if not strikes:
            return [], []
        plainly = [
            (line, Rank.ORDER) for line in upshot(before, harms) or tell(before, Action(action.command, (*harms,)))
        ]
        target, gang = strikes[-1].target, {strike.figure for strike in strikes}
        attacker = before.figures[strikes[-1].figure]
        names = {"by": f"{attacker.player}'s gang" if len(gang) > 1 else by_sight(before, attacker.id)}
        names["target"] = by_sight(before, target)
        suffered = [harm for harm in harms if harm.figure == target]
        if isinstance(strikes[-1], ev.Threw) or not suffered:
            kind = "throw" if isinstance(strikes[-1], ev.Threw) else "beaten off" if strikes[-1].hit else "miss"
            said = [(self._phrase(kind).format_map(names), Rank.ORDER if kind == "miss" else Rank.STORY), *plainly]
            return said, said
        kind = "felled" if any(isinstance(harm, ev.Fell) for harm in suffered) else "blow"
        as_it = replace(before, figures=before.figures | {target: replace(before.figures[target], name="it")})
        done = [line.replace("it's", "its") for line in upshot(as_it, suffered)]
        done = [self._phrase("toss") if line in PHRASES["toss"] else line for line in done]
        story = self._phrase(kind).format_map(names)
        full = [(" ".join([story, *done]), Rank.ORDER)]
        if any(isinstance(harm, ev.Hurt) and harm.retaliation for harm in harms) and paper:
            full.append((self._phrase("retaliation"), Rank.FLOURISH))
        full += [(line, Rank.ORDER) for line in upshot(before, (harm for harm in harms if harm.figure != target))]
        if any(isinstance(event, ev.Ended) for event in action.events):  # Hands may rest, if the result needs the room.
            return full, [(story, Rank.ORDER)]
        return full, [(self._phrase("brief").format_map(names), Rank.STORY), *plainly]

    def _milestones(self, update: SessionUpdate) -> Iterator[Line]:
        """The pond held, and a player who is out of a game that goes on."""
        for before, action in zip(update.states, update.actions, strict=True):
            stands = _is_standing(action)
            for event in action.events if stands(update.snapshot) and not update.state.outcome else ():
                if isinstance(event, ev.Held) and event.player:
                    yield Line(pond_held(update.state, event.player), Rank.ORDER, stands)
                elif isinstance(event, ev.Dethroned | ev.Conceded):
                    yield Line(" ".join(tell(before, Action(action.command, (event,)))), Rank.ORDER, stands)

    def _ending(self, snapshot: Snapshot) -> list[Line]:
        """The result, and a word for whoever lost."""
        won, stands = snapshot.state.outcome and snapshot.state.outcome.winner, _is_awaited(snapshot.state)
        lines = [self._flourish("victory")] if won else []
        lines.append(self._whose_turn(snapshot.state))
        return lines + [Line(words, Rank.NOTICE, stands) for words in [consolation(snapshot.game)] if words]

    def _with_news(self, lines: list[Line], state: State, at: int) -> list[Line]:
        """The lines that fit, with any news put in before line `at`. News that finds no room waits for some."""
        news = {} if state.outcome else news_of(state)
        self._told = {topic: fact for topic, fact in self._told.items() if topic in news or topic == "lead"}
        fresh = {
            topic: Line(aloud(text, state), Rank.STORY)
            for topic, (fact, text) in news.items()
            if self._told.get(topic) != fact
        }
        lines = [Line(aloud(line.text, state), line.rank, line.stands) for line in lines]
        kept = within_limit([*lines[:at], *fresh.values(), *lines[at:]])
        self._told |= {topic: news[topic][0] for topic, line in fresh.items() if line in kept}
        return kept

    def _whose_turn(self, state: State) -> Line:
        stands = _is_awaited(state)
        if state.outcome and state.outcome.winner and state.outcome.how == "last_standing":
            return Line(f"{state.outcome.winner} wins!", Rank.RESULT, stands)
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


def _is_awaited(state: State) -> Callable[[Snapshot], bool]:
    return lambda later: _awaited(later.state) == _awaited(state)


def _words(lines: Iterable[Line]) -> int:
    """How many of them matter."""
    return sum(len(line.text.split()) for line in lines if line.rank < Rank.FLOURISH)


def _asked(question: Question) -> str:
    """The question, with what the yes and no cards mean unless its answers say so."""
    yes, no = question.yes, question.no
    if no is None or question.answers[yes].lower().startswith("yes"):
        return sentence(question.text)
    return f"{sentence(question.text)} Yes: {question.answers[yes]}. No: {question.answers[no]}."
