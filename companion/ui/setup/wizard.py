"""A screen that leads through several steps, and the parts that steps are made of."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from kivy.clock import Clock
from kivy.uix.widget import Widget

from companion.ui import theme
from companion.ui.screen import Screen
from companion.ui.widgets.buttons import Act, Button
from companion.ui.widgets.layout import Card, Column, Row
from companion.ui.widgets.pictures import Icon
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text

if TYPE_CHECKING:
    from companion.ui.shell import Shell

TICK_S = 0.1  # Live pictures at ten frames a second are smooth enough to aim by.
SHORT_NAME = 16
T = TypeVar("T")
W = TypeVar("W", bound="Wizard")


class Step(Generic[W]):
    """One page. Like a screen, it keeps what it knows in attributes and makes its widgets in `build`."""

    lists_cameras = False

    def __init__(self, wizard: W) -> None:
        self.wizard, self.app = wizard, wizard.app
        self._scroll: Scroll | None = None

    def title(self) -> str:
        raise NotImplementedError

    def build(self) -> Widget:
        raise NotImplementedError

    def is_settled(self) -> bool:
        """Whether there is nothing to ask, so that the way forward passes this step by. The way back still stops."""
        return False

    def arrive(self, forward: bool) -> None:
        """The step is about to be built for the first time on this visit."""

    def enter(self) -> None:
        """The step is showing: start any thread here."""

    def leave(self) -> None:
        """The step is covered or left: stop it here."""

    def tick(self) -> None:
        """Bring anything live up to date."""

    def back(self) -> bool:
        """Go back within the step, and say whether there was anywhere to go."""
        return False

    @property
    def secret(self) -> bool:
        """Whether it shows something that only one player may see."""
        return False

    def conceal(self) -> None:
        """Put the secret away."""

    def refresh(self) -> None:
        """Build the step again, if it is still the one that is showing."""
        if self.wizard.step is self:
            self.wizard.refresh()

    def work(
        self, job: Callable[[], T], done: Callable[[T], object], failed: Callable[[str], object] | None = None
    ) -> None:
        """Do something slow in the background. Its result is dropped if the players have left the step meanwhile."""

        def finish(result: T) -> None:
            if self.wizard.showing and self.wizard.step is self:
                done(result)

        self.app.in_background(job, finish, failed)

    def scroll(self, *children: Widget | None, centred: bool = False) -> Scroll:
        """The step's scrolling part, which stays where it was when the step is built again."""
        offset = min(self._scroll.offset, self._scroll.overflow) if self._scroll else 0
        self._scroll = Scroll(*children, gap=10, centred=centred, offset=offset)
        return self._scroll

    def rewind(self) -> None:
        """Start from the top when next built."""
        self._scroll = None

    def onward(self, text: str = "Next", act: Act | None = None, ready: bool = True) -> Button:
        return Button(text, act or self.wizard.next, "primary", style="heading", tall=58, disabled=not ready)


class Wizard(Screen):
    step: Step[Any]

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.showing = False
        self._steps: dict[type[Step[Any]], Step[Any]] = {}

    def steps(self, kinds: Sequence[type[Step[Any]]]) -> list[Step[Any]]:
        """The one step of each of these kinds."""
        for kind in kinds:
            if kind not in self._steps:
                self._steps[kind] = kind(self)
        return [self._steps[kind] for kind in kinds]

    def route(self) -> list[Step[Any]]:
        """The steps, as things stand."""
        raise NotImplementedError

    def finish(self) -> None:
        """There is no step after this one."""
        self.app.back()

    def abandon(self) -> None:
        """The players went back from the first step."""
        self.app.back()

    def tools(self) -> tuple[Widget, ...]:
        return ()

    def build(self) -> Widget:
        return self.page(self.step.title(), self.step.build(), tools=self.tools())

    @property
    def secret(self) -> bool:
        return self.step.secret

    def conceal(self) -> None:
        self.step.conceal()

    def next(self) -> None:
        route = self.route()
        after = route[route.index(self.step) + 1 :] if self.step in route else route
        if step := next((step for step in after if not step.is_settled()), None):
            self.go(step)
        else:
            self.finish()

    def back(self) -> None:
        route = self.route()
        if self.step.back():
            self.refresh()
        elif self.step in route[1:]:
            self.go(route[route.index(self.step) - 1], forward=False)
        else:
            self.abandon()

    def go(self, step: Step[Any], forward: bool = True) -> None:
        if self.showing:
            self.step.leave()
        self.step = step
        step.rewind()
        step.arrive(forward)
        if self.showing:
            self.refresh()
            step.enter()

    def enter(self) -> None:
        self.showing = True
        self._ticking = Clock.schedule_interval(lambda _: self.step.tick(), TICK_S)
        self.step.enter()

    def leave(self) -> None:
        self.showing = False
        self._ticking.cancel()
        self.step.leave()


def note(text: str, *more: Widget | None, icon: str = "warning", colour: theme.Colour = theme.WARN_WASH) -> Card:
    """A few words on a coloured slip, with any buttons that go with them."""
    return Card(Row(Icon(icon), Text(text)), *more, colour=colour, pad=10)


def good_news(text: str, *more: Widget | None) -> Card:
    return note(text, *more, icon="tick", colour=theme.GOOD_WASH)


def aside(text: str, align: str = "left") -> Text:
    return Text(text, "small", theme.SOFT_INK, align)


def short(name: str) -> str:
    """As much of a name as fits in a tag or in the middle of a sentence."""
    return name if len(name) <= SHORT_NAME else name[: SHORT_NAME - 1] + "…"


def pane(*children: Widget | None) -> Column:
    """A column that fills its room."""
    return Column(*children, fill=True, gap=10)
