"""Stepping through a game, on the drawn table or in each turn's photo."""

from collections.abc import Iterator
from functools import partial

from kivy.clock import Clock
from kivy.uix.widget import Widget

from companion.journal import Journal, ReplayFrame, chapters, replay_with_todays_names
from companion.rules import events as ev
from companion.ui import theme
from companion.ui.armies import colour_of, emblem_of
from companion.ui.history.parts import aside, short
from companion.ui.history.photos import pixels_of
from companion.ui.screen import Screen
from companion.ui.shell import Shell
from companion.ui.table.marks import Halo, Mark, Phantom, Trail
from companion.ui.table.view import TableView
from companion.ui.widgets.buttons import Button, Choice
from companion.ui.widgets.layout import Card, Column, Row
from companion.ui.widgets.pictures import Art, Meter, Picture
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text

STEP_S = 1.6  # Long enough to read a line.
RECALLED = 4  # Earlier steps of the turn whose words stay in view.


class ReplayScreen(Screen):
    def __init__(self, app: Shell, game_id: str, journal: Journal, playing: bool = False) -> None:
        super().__init__(app)
        self._game_id, self._journal = game_id, journal
        self._steps = [
            (chapter, scene)
            for chapter in chapters(replay_with_todays_names(journal, game_id))
            for scene in [scene for scene in chapter.scenes if scene.lines or scene.calls] or chapter.scenes[-1:]
        ]
        self._has_photos = bool(journal.album.turns(game_id))
        self._at, self._as_photo = 0, False
        self._playing = Clock.create_trigger(lambda _: self._advance(), STEP_S, interval=True)
        if playing:
            self._playing()

    def build(self) -> Widget:
        self._table = TableView()
        self._stage, self._story = Column(fill=True), Scroll(gap=4)
        self._heading, self._progress, self._play = Row(), Meter(colour=theme.GOLD), Row(width=theme.sp(130))
        self._ways = {
            "left": Button("Step back", partial(self.key, "left"), icon="back"),
            "right": Button("Next step", partial(self.key, "right"), "primary", "next"),
            "pageup": Button("Turn back", partial(self.key, "pageup")),
            "pagedown": Button("Next turn", partial(self.key, "pagedown")),
        }
        back, on, turn_back, turn_on = self._ways.values()
        panel = Column(
            Card(self._heading, self._story, self._progress, fill=True),
            Row(back, on),
            Row(turn_back, turn_on),
            fill=True,
        )
        width = theme.sp(230)
        view = Choice({False: "Map", True: "Photo"}, self._as_photo, self._view, size_hint_x=None, width=width)
        self._show()
        tools = (view, self._play) if self._has_photos and self.app.landscape else (self._play,)
        below = Row(view) if self._has_photos and not self.app.landscape else None
        view.size_hint_x = 1 if below else None
        return self.page("Replay", below, self.split(self._stage, panel, 0.58), tools=tools)

    def leave(self) -> None:
        self._playing.cancel()

    def key(self, name: str) -> bool:
        turn = self._steps[self._at][0].turn
        turn_ends = [at for at in range(len(self._steps)) if self._ends_turn(at)]
        places = {
            "left": self._at - 1,
            "right": self._at + 1,
            "pageup": max((at for at in turn_ends if self._steps[at][0].turn < turn), default=0),
            "pagedown": min((at for at in turn_ends if at > self._at), default=self._at),
            "home": 0,
            "end": len(self._steps) - 1,
        }
        if name in places:
            self._playing.cancel()
            self._at = min(len(self._steps) - 1, max(0, places[name]))
            self._show()
        return name in places

    def _ends_turn(self, at: int) -> bool:
        return at == len(self._steps) - 1 or self._steps[at + 1][0] is not self._steps[at][0]

    def _view(self, as_photo: bool) -> None:
        self._as_photo = as_photo
        self._show()

    def _play_or_pause(self) -> None:
        if self._playing.is_triggered:
            self._playing.cancel()
            self._show()
        else:
            self._playing()
            self._advance()

    def _advance(self) -> None:
        self._at = (self._at + 1) % len(self._steps)
        if self._at == len(self._steps) - 1:
            self._playing.cancel()
        self._show()

    def _show(self) -> None:
        chapter, scene = self._steps[self._at]
        last = len(self._steps) - 1
        self._table.state, self._table.marks = scene.after, tuple(_marks(scene))
        self._stage.show(self._photo(chapter.turn) if self._as_photo else self._table)
        emblem = Art(emblem_of(scene.after.setup, chapter.player), 26) if chapter.player else None
        title = f"{chapter.title}: {short(chapter.player)}" if chapter.player else chapter.title
        self._heading.show(emblem, Text(title, "heading", one_line=True))
        earlier = [each for owner, each in self._steps[max(0, self._at - RECALLED) : self._at] if owner is chapter]
        self._story.offset = 0
        calls = (Text(line, "label", theme.BAD) for line in scene.calls)
        self._story.show(*calls, *map(Text, scene.lines), *(aside(" ".join(each.lines)) for each in reversed(earlier)))
        self._progress.value = self._at / last if last else 1
        for name, button in self._ways.items():
            button.disabled = self._at == (0 if name in ("left", "pageup") else last)
        playing = self._playing.is_triggered
        self._play.show(
            Button("Pause" if playing else "Play", self._play_or_pause, icon="pause" if playing else "play")
        )

    def _photo(self, turn: int) -> Widget:
        jpeg = self._journal.album.photo(self._game_id, turn)
        if jpeg:
            return Picture(pixels_of(jpeg))
        return Row(Text("This turn has no photo.", colour=theme.SOFT_INK, align="center"), fill=True)


def _marks(scene: ReplayFrame) -> Iterator[Mark]:
    """Where figures went in a step, and who acted on whom."""
    figures = scene.after.figures
    for event in scene.action.events:
        if isinstance(event, ev.Moved) and event.length_mm:
            yield Trail(event.path, theme.rgb(*colour_of(scene.after.setup, figures[event.figure].player)), arrow=True)
        if isinstance(event, ev.Moved | ev.Attacked | ev.Stepped | ev.Turned | ev.Threw | ev.Used | ev.Activated):
            yield Halo(event.figure)
        if isinstance(event, ev.Attacked | ev.Threw):
            target = scene.before.figures[event.target]
            yield Halo(target.id, theme.BAD)
            if target.at and not figures[target.id].on_table:
                yield Phantom(target, target.at)
