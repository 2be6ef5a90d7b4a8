"""The calls and questions that stand open."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from companion.play.updates import Call, Question
from companion.rules import Point

Answer = Callable[[], object] | None  # None leaves things as they are.


@dataclass(frozen=True)
class _Asked:
    question: Question
    acts: tuple[Answer, ...]
    stands: Callable[[], bool]


class Disputes:
    """At most one call for each figure, and one question on each topic."""

    def __init__(self) -> None:
        self.calls: dict[str, Call] = {}
        self._asked: dict[str, _Asked] = {}
        self._new_calls: list[Call] = []
        self.notice: str | None = None
        self.order: str | None = None  # For hands, once the players have confirmed a blow. It is said, and queued.

    def call(self, call: Call) -> None:
        """Make a call, or bring one up to date."""
        old = self.calls.get(call.figure)
        if old is None or old.call != call.call:
            self._new_calls.append(call)
        self.calls[call.figure] = call

    def ask(
        self,
        topic: str,
        text: str,
        answers: Mapping[str, Answer],
        stands: Callable[[], bool],
        figure: str | None = None,
        at: Point | None = None,
    ) -> None:
        """Open a question, which lapses as soon as `stands` is false."""
        self._asked[topic] = _Asked(Question(text, tuple(answers), figure, at), tuple(answers.values()), stands)

    @property
    def questions(self) -> tuple[Question, ...]:
        """All that are open, the oldest first."""
        return tuple(asked.question for asked in self._asked.values())

    def answer(self, question: str, index: int) -> None:
        """Act on an answer, unless the question with this text has lapsed."""
        for topic, asked in self._asked.items():
            if asked.question.text == question and 0 <= index < len(asked.acts):
                act = asked.acts[index]
                del self._asked[topic]
                if act:
                    act()
                return

    def take_announcements(self) -> tuple[tuple[Call, ...], str | None, str | None]:
        """Drop the questions that have lapsed, and give the calls, the notice and the order made since last time."""
        self._asked = {topic: asked for topic, asked in self._asked.items() if asked.stands()}
        fresh = tuple(self._new_calls), self.notice, self.order
        self._new_calls, self.notice, self.order = [], None, None
        return fresh
