"""The learner's turns in the guided game."""

from kivy.uix.widget import Widget

from companion.play.computer import lessons
from companion.play.computer.lessons import FREE_PLAY, LEARNER, RING_MM, RIVAL, Lesson
from companion.rules import queries
from companion.ui import theme
from companion.ui.play import cards, markings
from companion.ui.play.modes.indignity import Indignities
from companion.ui.table.marks import Halo, Mark, Tag, Trail
from companion.ui.widgets.text import Text


class Teaching(Indignities):
    """The headline is always the very next touch, whatever has been picked, and the lesson's card stays on show."""

    _taught: Lesson | None = None

    @property
    def lesson(self) -> Lesson | None:
        return lessons.lesson(self.state)

    @property
    def busy(self) -> bool:
        return bool(self.lesson) or super().busy

    @property
    def holds_view(self) -> bool:
        return bool(self.lesson)

    def changed(self) -> None:
        super().changed()
        before, self._taught = self._taught, self.lesson or FREE_PLAY
        if self._taught is not before and self.state.round <= 2:
            self.selected, self.target = (), None
            self.screen.app.voice.say(self._taught.why)  # Apart, since together they are too long to be said whole.
            self.screen.app.voice.say(self._taught.task)

    def headline(self) -> tuple[str, str | None]:
        lesson = self.lesson or FREE_PLAY
        if not (lesson.figure and lesson.target):
            return lesson.task, LEARNER
        if (to_tap := self._to_tap(lesson)) is None:
            return "Tap Attack!", LEARNER
        whose = "Tap your" if to_tap == lesson.figure else "Now tap the blue"
        return f"{whose} {self.state.figures[to_tap].kind}.", LEARNER

    def _to_tap(self, lesson: Lesson) -> str | None:
        if self.selected != (lesson.figure,):
            return lesson.figure
        return lesson.target if self.target != lesson.target else None

    def cards(self) -> list[Widget | None]:
        lesson, aimed = self.lesson or FREE_PLAY, self.preview()
        card = cards.note("star", lesson.title, Text(lesson.why), colour=theme.WARN_WASH)
        if lesson is FREE_PLAY:
            return [None if self.busy else card, *super().cards()]
        return [*(super().cards() if aimed and aimed.refusal else ()), card]

    def marks(self) -> list[Mark]:
        lesson, figures = self.lesson, self.state.figures
        if lesson is None:
            return super().marks()
        marks = list[Mark]()
        if lesson.shield:
            radius_mm = queries.body(figures["guard"]).extent_mm + queries.finger_of(self.state, RIVAL)[1]
            below = lesson.shield[0], lesson.shield[1] - radius_mm - RING_MM / 2
            marks += [*markings.disc(lesson.shield, radius_mm, theme.SKY, 0.4), Tag(below, "shield", icon="shield")]
            if lesson.figure and (ends := tuple(filter(None, (figures["prowler"].at, figures["wounded"].at)))):
                marks.append(Trail(ends, theme.BAD, dashed=True, arrow=True))
        if lesson.figure and lesson.spot and (start := figures[lesson.figure].at):
            marks += [
                *markings.disc(lesson.spot, RING_MM, theme.GOLD, 1.0),
                Trail((start, lesson.spot), dashed=True, arrow=True),
            ]
        if to_touch := self._to_tap(lesson) if lesson.target else lesson.figure:
            marks = [Tag(to_touch, "this one", theme.GOLD, "hand"), Halo(to_touch), *marks]
        return [*marks, *(mark for mark in super().marks() if self.preview() or not isinstance(mark, Tag | Trail))]
