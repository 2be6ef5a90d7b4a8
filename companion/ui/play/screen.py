"""The play screen: it hears the session, passes touches to the mode of the moment, and redraws once a frame."""

import queue
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial

from kivy.clock import Clock
from kivy.core.window import Window
from kivy.uix.widget import Widget
from msgspec.structs import replace

from companion.play import intents
from companion.play.computer.lessons import GuidedGame
from companion.play.computer.moves import computer_to_act
from companion.play.desk import Verdict
from companion.play.updates import Order, SessionUpdate
from companion.rules import Point, Refusal, State
from companion.rules import commands as do
from companion.ui import gc_tuning, theme
from companion.ui.games import GAME_SCREENS
from companion.ui.play import markings, menus, story
from companion.ui.play.live_camera import LiveCamera
from companion.ui.play.modes.computer import Watching, order_marks
from companion.ui.play.modes.mode import Mode, Tool
from companion.ui.play.modes.placing import Placing
from companion.ui.play.modes.real_dice import RealDice
from companion.ui.play.modes.rounds import Assigning
from companion.ui.play.modes.teaching import Teaching
from companion.ui.play.motion import Motion, beats_of
from companion.ui.play.panel import alerts
from companion.ui.play.panel.panel import Panel
from companion.ui.play.panel.victory import victory_page
from companion.ui.play.shortcuts import Shortcuts
from companion.ui.screen import Screen
from companion.ui.shell import Shell
from companion.ui.table.marks import Mark, Tag
from companion.ui.table.view import TableView
from companion.ui.widgets.buttons import Act
from companion.ui.widgets.dialogs import toast

POLL_S = 0.1
_PHASES: dict[str, type[Mode]] = {"place": Placing, "roll": RealDice, "assign": Assigning, "over": Mode}


class PlayScreen(Screen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        assert app.session
        self.session = app.session
        self.snapshot = self.session.snapshot  # What is on show.
        self._pressed_version: int | None = None  # Of what was on show when the finger that is down came down.
        self._equipment: intents.Equip | None = None
        self.table = TableView()
        self.motion = Motion(self._draw_table, partial(app.chime, "hit"))
        self._updates: queue.SimpleQueue[SessionUpdate] = queue.SimpleQueue()
        self._hear = Clock.create_trigger(self._catch_up)
        self._redraw = Clock.create_trigger(self._draw, -1)
        self._panel_next_frame = Clock.create_trigger(self._show_panel)
        self._table_first = False
        self._shortcuts = Shortcuts(self)
        self._stops: list[Callable[[], object]] = []
        self._marks: list[Mark] = []
        self._facts: object = None
        self._live = LiveCamera(self)
        self._tool: Mode | None = None
        self._panel: Panel | None = None  # None while the victory page shows.
        self._phase = self._mode_for_phase()(self)
        self._phase.changed()

    @property
    def version(self) -> int:
        return self.snapshot.version

    @property
    def state(self) -> State:
        return self.snapshot.state

    @property
    def mode(self) -> Mode:
        return self._tool or self._phase

    @property
    def order(self) -> Order | None:
        return self.snapshot.order_at(self.session.clock())

    @property
    def secret(self) -> bool:
        return self._phase.secret or self.mode.secret

    def conceal(self) -> None:
        self._phase.conceal()
        if self.mode.secret:
            self.use(None)

    @property
    def _is_over(self) -> bool:
        """Whether the game has ended, and its last blow has been played out."""
        return self.state.outcome is not None and self.motion.beat is None

    def build(self) -> Widget:
        self.table = TableView(on_tap=self._touch, on_drag=self._drag, can_drag=lambda each: self.mode.can_drag(each))
        was_playing = self._panel is not None
        self._panel, self._live.photo = None if self._is_over else Panel(self), None
        self.update()
        return self._panel.root if self._panel else victory_page(self, was_playing)

    def enter(self) -> None:
        self._stops = [self.session.listen(self._on_update), Clock.schedule_interval(self._poll, POLL_S).cancel]
        Window.bind(on_touch_down=self._on_press, on_touch_up=self._on_release)
        self.app.watch()
        self._catch_up()
        self._poll()
        self.session.seats.start()  # The computer plays only while the table is on show.

    def leave(self) -> None:
        for stop in self._stops:
            stop()
        Window.unbind(on_touch_down=self._on_press, on_touch_up=self._on_release)
        self.session.seats.stop()
        self._panel_next_frame.cancel()
        self.motion.play([])

    def back(self) -> None:
        if self.mode.cancel():
            self.update()
        else:
            menus.menu(self)

    def key(self, name: str) -> bool:
        return self._shortcuts.press(name)

    def update(self) -> None:
        """Show the mode afresh, before the next frame."""
        self._redraw()

    def ask(self, intent: intents.Request, then: Act | None = None, overrulable: do.Command | None = None) -> None:
        """Send an intent, for the state that the player saw. `then` runs once it has been done and is on show."""

        def answered(future: Future[Verdict]) -> None:
            verdict = future.result()
            self._catch_up()
            self.update()
            if not isinstance(verdict, Refusal) or verdict.cause == "needs_roll":
                if then:
                    then()
            elif overrulable and verdict.can_overrule:
                self.app.chime("bad")
                menus.offer_overrule(self, verdict.why, overrulable)
            else:
                self.refuse(verdict.why)

        version = self.snapshot.version if self._pressed_version is None else self._pressed_version
        self.session.send(replace(intent, version=version)).add_done_callback(partial(self.app.later, answered))

    def send(self, *commands: do.Command, then: Act | None = None) -> None:
        """Play commands until one is refused."""
        self.ask(intents.Play(commands), then)

    def attempt(self, *commands: do.Command) -> None:
        """Play commands. If only a measurement forbids the last, the players may overrule it."""
        self.ask(intents.Play(commands), overrulable=commands[-1])

    def refuse(self, why: str) -> None:
        self.app.chime("bad")
        toast(why, bad=True)

    def confirm(self) -> None:
        """Press the first pinned button."""
        for button in self.mode.buttons()[:1] if self._panel and not alerts.wants_a_roll(self.snapshot) else ():
            button.tap()

    def tap(self, point: Point, figure_id: str | None) -> None:
        self.motion.play([])
        self.mode.tap(point, figure_id)
        self.update()

    def pick(self, figure_id: str) -> None:
        """Choose a figure from a list."""
        self.mode.pick(figure_id)
        self.table.bring_into_view(figure_id)
        self.update()

    def put_right(self, figure_id: str) -> None:
        menus.Correction(self, figure_id).open()

    def toggle(self, tool: type[Tool]) -> None:
        self.use(None if isinstance(self._tool, tool) or not tool.is_usable(self.state) else tool(self))

    def use(self, tool: Mode | None) -> None:
        self._tool = tool
        self.update()

    def turn_view(self) -> None:
        self.app.change_settings(quarter_turns=(self.app.settings.quarter_turns - 1) % 4)
        self.update()

    def toggle_sound(self) -> None:
        self.app.change_settings(sound=not self.app.settings.sound)
        self.update()

    def _on_press(self, *_: object) -> None:
        self._pressed_version = self.snapshot.version

    def _on_release(self, *_: object) -> None:
        self.app.later(setattr, self, "_pressed_version", None)  # The button under the finger has yet to hear of it.

    def _touch(self, point: Point, figure_id: str | None) -> None:
        """Eyes and finger are on the table, so it answers a frame before the panel, whose words are slow to set."""
        self._table_first = True
        self.tap(point, figure_id)

    def _drag(self, figure_id: str, point: Point, done: bool) -> None:
        if self.mode.can_drag(figure_id):
            self.mode.drag(figure_id, point, done)
        self.update()

    def _stroke(self, points: Sequence[Point], done: bool) -> None:
        self.mode.stroke(points, done)
        self.update()

    def _mode_for_phase(self) -> type[Mode]:
        if computer_to_act(self.state):
            return Watching
        if isinstance(self.session, GuidedGame) and not self.state.outcome:
            return Teaching
        return _PHASES.get(self.state.phase) or GAME_SCREENS[self.state.setup.game].mode_class()

    def _on_update(self, update: SessionUpdate) -> None:
        """On the game's thread."""
        self._updates.put(update)
        self._hear()

    def _catch_up(self, *_: object) -> None:
        cue = None
        while not self._updates.empty():
            update = self._updates.get()
            cue = story.cue_for(update) or cue
            if update.notice and all(order.text != update.notice for order in update.snapshot.orders):
                toast(update.notice)
            if update.actions:
                self.motion.play(
                    [beat for step in zip(update.states, update.actions, strict=True) for beat in beats_of(*step)]
                )
        if cue:
            self.app.chime(cue)
        before, self.snapshot = self.state, self.session.snapshot
        if self.state is not before:
            if type(self._phase) is not self._mode_for_phase():
                self._phase, self._tool = self._mode_for_phase()(self), None
            self._phase.changed()
            if self._tool:
                self._tool.changed()
        self._update_if_changed()

    def _update_if_changed(self) -> None:
        """Nothing is drawn unless it must change."""
        app, before = self.app, self._facts
        devices = app.camera, app.devices.has_dice, app.devices.has_lights, alerts.trouble_lines(app)
        self._facts = self.snapshot, self.order, self._is_over, self.table.dragging, self.table.is_fitted, devices
        if before != self._facts:
            self.update()

    def _poll(self, *_: object) -> None:
        """Follow the camera's picture, the devices and the clock, which change with no update from the game."""
        equipment = intents.Equip(self.app.camera is not None, self.app.devices.has_dice, source=intents.APP)
        if equipment != self._equipment:
            self._equipment = equipment
            self.session.send(equipment)
        self._live.poll(self._panel is not None)
        self._update_if_changed()

    def _draw(self, *_: object) -> None:
        gc_tuning.put_off()
        order = self.snapshot.computer_said
        ringed = {leg.figure for leg in order.legs} if order else set()
        ghosts = [ghost for ghost in self.snapshot.ghosts if ghost.figure not in ringed]
        self._marks = markings.question_marks(self.state, self.snapshot.question)
        self._marks += [*markings.ghost_marks(self.state, ghosts), *order_marks(self.state, order), *self.mode.marks()]
        self._marks += self._live.marks()
        if self._shortcuts.cursor:
            self._marks.insert(0, Tag(self._shortcuts.cursor, "", theme.GOLD, "target"))
        self.table.on_stroke = self._stroke if self.mode.draws else None
        self.table.shows_whole = self._phase.holds_view
        self.table.quarter_turns = self.app.settings.quarter_turns
        self._draw_table()
        table_first, self._table_first = self._table_first, False
        (self._panel_next_frame if table_first else self._show_panel)()

    def _show_panel(self, *_: object) -> None:
        if self._is_over != (self._panel is None):
            self.refresh()
        elif self._panel and not self.table.dragging:
            self._panel.show()

    def _draw_table(self) -> None:
        beat = self.motion.beat
        self.table.state = (beat and beat.state) or self.state
        self.table.marks = beat.tags if beat and beat.state else tuple(self._marks)
        strays = {ghost.figure: ghost.seen_at for ghost in self.snapshot.ghosts if ghost.seen_at}
        self.table.displaced = strays | self.motion.displaced
