"""The app: a stack of screens, and what they share."""

from __future__ import annotations

import importlib
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from kivy.clock import Clock
from kivy.core.window import Window
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.ui import gc_tuning, keys, sounds, stage, theme
from companion.ui.error_handler import explain
from companion.ui.layer import Layer
from companion.ui.widgets.dialogs import clear_toast, dialogs, toast
from companion.ui.widgets.double_taps import DoubleTaps
from companion.ui.widgets.layout import Sheet
from companion.userdata.home import home
from companion.userdata.settings import Settings, load_settings, save_settings
from companion.voice.speaker import GET_A_VOICE, NO_VOICE

if TYPE_CHECKING:
    from companion.devices.devices import Devices
    from companion.journal import Journal
    from companion.play.camera.service import CameraService
    from companion.play.session import Session
    from companion.rules import Setup
    from companion.ui.remote.mirror import Mirror
    from companion.voice.voice import Voice

T = TypeVar("T")

# Each is imported when it is first shown, so that the first screen waits for none of the others.
SCREENS = {
    "home": "companion.ui.pages.home:HomeScreen",
    "play": "companion.ui.play.screen:PlayScreen",
    "learn": "companion.ui.pages.practice:LearnScreen",
    "demo": "companion.ui.pages.practice:DemoScreen",
    "resume": "companion.ui.pages.resume:ResumeScreen",
    "rules": "companion.ui.pages.rulebook:RulesScreen",
    "settings": "companion.ui.pages.settings:SettingsScreen",
    "print": "companion.ui.pages.printing:PrintScreen",
    "setup": "companion.ui.setup.screen:SetupScreen",
    "camera": "companion.ui.setup.screen:CameraScreen",
    "devices": "companion.ui.devices.screen:DevicesScreen",
    "history": "companion.ui.history.screen:HistoryScreen",
}
PAIRING = "companion.ui.pages.pairing"


class Shell(Sheet):
    """Use it only on the UI thread, but for `later`."""

    def __init__(self, source: str | None = None, no_camera: bool = False) -> None:
        super().__init__()
        self.source, self.no_camera = source, no_camera  # As the command line gave them.
        self.session: Session | None = None
        self.camera: CameraService | None = None
        self.mirror: Mirror | None = None  # While the screen is shared with browsers.
        self.on_unsaved: Callable[[], object] = lambda: None  # The window was kept open for play that is not on disk.
        self.working = 0  # Jobs in the background.
        self._stack: list[Layer] = []
        self._watching: CameraService | None = None
        self._warming: threading.Thread | None = None
        try:
            self.settings = load_settings()
        except CompanionError as error:
            self.settings = Settings()
            self.later(toast, str(error), True)
        self.taps = DoubleTaps()
        Window.clearcolor = theme.PAPER
        self._shape = self._measure()
        self.refit_soon = Clock.create_trigger(self._refit, -1)
        Window.bind(
            size=self.refit_soon,
            on_key_down=self._on_key,
            on_touch_down=self.taps.on_down,
            on_touch_up=self.taps.on_up,
            on_motion=gc_tuning.put_off,
            on_request_close=self._on_close,
        )

    @cached_property
    def journal(self) -> Journal:
        from companion.journal import Journal

        return self.session.journal if self.session else Journal(home())

    @cached_property
    def scratch_journal(self) -> Journal:
        """A log for lessons and demos, which is deleted when the app closes."""
        from companion.journal import Journal

        self.journal.unfinished()  # The players' own log is opened first, or this one would be taken for it.
        self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        return Journal(Path(self._scratch.name))

    @property
    def is_practising(self) -> bool:
        """Whether the game in progress is a lesson or a demo."""
        return self.session is not None and self.session.journal is self.__dict__.get("scratch_journal")

    @cached_property
    def devices(self) -> Devices:
        from companion.devices.devices import Devices

        return Devices()

    @cached_property
    def voice(self) -> Voice:
        from companion.voice.voice import Voice

        return Voice(self.settings.spoken)

    @property
    def app_rolls(self) -> bool:
        """Whether the app rolls: not if the players prefer real dice, or have plugged one in."""
        return self.settings.app_rolls and not self.devices.has_dice

    @property
    def landscape(self) -> bool:
        width, height = stage.size_px()
        return width >= height

    @property
    def screen(self) -> Layer:
        return self._stack[-1]

    @property
    def screens(self) -> tuple[Layer, ...]:
        """The one that is showing, and those that it covers."""
        return tuple(self._stack)

    def show(self, name: str, **arguments: Any) -> None:
        """Open one of SCREENS over the present one."""
        if name == "setup":  # It borrows the camera to find the armies.
            self._watching = None
            if self.is_practising:
                self.go_home()
        self.open(self._make(name, **arguments))

    def open(self, screen: Layer) -> None:
        self._restack([*self._stack, screen])

    def swap(self, screen: Layer) -> None:
        """Open a screen in place of the present one."""
        self._restack([*self._stack[:-1], screen])

    def back(self) -> None:
        if len(self._stack) > 1:
            self._restack(self._stack[:-1])

    def go_home(self) -> None:
        self._restack([self._make("home")])

    def begin(self, setup: Setup, portraits: Mapping[str, Any] | None = None) -> None:
        """Start a game and show it. A set-up that breaks the rules raises RulesError, and nothing changes."""
        from companion.journal import keep_portraits
        from companion.play.session import Session

        session = Session.start(setup, self.journal, self.camera.name if self.camera else "", self.app_rolls)
        if portraits:
            keep_portraits(self.journal, session.game_id, portraits)
        self.play(session)

    def play(self, session: Session) -> None:
        """Make this the game in progress, and show it."""
        self.session, self._watching = session, None
        session.seats.say = lambda text: self.voice.say(text)
        self.devices.attach(session)
        # Before the screen listens, so that a blow is told before what the computer has to say about it.
        self.voice.follow(session)
        self._restack([self._make("home"), self._make("play")])
        if self.voice.is_missing and self.voice.level != "off" and self.camera:
            toast(f"{NO_VOICE} {GET_A_VOICE}")

    def watch(self) -> None:
        """Have the camera referee the game in progress, unless it is doing so already."""
        if self.camera and self._watching is not self.camera:
            self._watching = self.camera
            self.camera.follow(self.session)

    def set_camera(self, camera: CameraService | None) -> None:
        """Take over a started camera, or go without. The one before is stopped."""
        if self.camera and self.camera is not camera:
            self.in_background(self.camera.stop, lambda _: None)
        self.camera = camera
        if camera:
            camera.photos = self.settings.photos

    def change_settings(self, **changes: Any) -> None:
        """Apply the changes now, and keep them for next time."""
        self.settings = replace(self.settings, **changes)
        self.set_camera(self.camera)
        if changes.keys() & {"sound", "voice"}:
            self.voice.level = self.settings.spoken
            self.voice.hush()
        if "text_size" in changes:
            self.refit_soon()
        try:
            save_settings(self.settings)
        except CompanionError as error:
            toast(str(error), bad=True)

    def chime(self, cue: sounds.Cue) -> None:
        if self.settings.sound and not (self.mirror and self.mirror.chime(cue)):
            sounds.sound(cue)

    def pair_phone(self, another: bool = False) -> None:
        """Show the QR code that makes a phone the camera. With `another`, even if the usual phone is here."""
        self._load(PAIRING).pair_phone(self, another)

    def pair_tablet(self) -> None:
        """Share the screen, and show the QR code that joins a browser to it."""
        self._load(PAIRING).pair_tablet(self)

    def rejoin_tablet(self) -> None:
        """Share the screen with the tablet that played last time."""
        self._load(PAIRING).rejoin_tablet(self)

    def stop_sharing(self) -> None:
        mirror, self.mirror = self.mirror, None
        if mirror:
            mirror.close()

    def later(self, act: Callable[..., object], *arguments: object) -> None:
        """From any thread: do this on the UI thread."""

        def run(_: float) -> None:
            act(*arguments)

        Clock.schedule_once(run)

    def in_background(
        self, work: Callable[[], T], done: Callable[[T], object], failed: Callable[[str], object] | None = None
    ) -> None:
        """Do slow work on a thread, then hand its result, or a line about its failure, to the UI thread."""

        def finish(then: Callable[[Any], object], result: object) -> None:
            self.working -= 1
            then(result)

        def run() -> None:
            try:
                self.later(finish, done, work())
            except Exception as error:
                self.later(finish, failed or (lambda line: toast(line, bad=True)), explain(error))

        self.working += 1
        threading.Thread(target=run, daemon=True).start()

    def warm_up(self) -> None:
        """Load the vision libraries while the players read the first screen, so that their first tap need not."""

        def load() -> None:
            with suppress(ImportError):  # The screen that needs them will say so.
                importlib.import_module("companion.setup.camera.live_calibration")
                importlib.import_module("companion.play.camera.service")

        self.journal.unfinished()  # What the home screen loads comes first, and on this thread.
        self._warming = threading.Thread(target=load)
        self._warming.start()

    def close(self) -> None:
        self.stop_sharing()
        Window.unbind(
            size=self.refit_soon,
            on_key_down=self._on_key,
            on_touch_down=self.taps.on_down,
            on_touch_up=self.taps.on_up,
            on_motion=gc_tuning.put_off,
            on_request_close=self._on_close,
        )
        self._restack([])
        if self.camera:
            self.camera.stop()
        for name in ("voice", "devices", "journal", "scratch_journal"):
            if name in self.__dict__:
                getattr(self, name).close()
        if "scratch_journal" in self.__dict__:
            self._scratch.cleanup()

    def _make(self, name: str, **arguments: Any) -> Layer:
        module, _, kind = SCREENS[name].partition(":")
        screen: Layer = getattr(self._load(module), kind)(self, **arguments)
        return screen

    def _load(self, module: str) -> ModuleType:
        if module not in sys.modules:
            if self._warming:  # Two threads importing the same libraries can each find the other's half done.
                self._warming.join()
            importlib.import_module(module)
            gc_tuning.spare_what_is_loaded()
        return sys.modules[module]

    def _restack(self, stack: list[Layer]) -> None:
        if stack:
            stack[-1].refresh()  # First, so that a screen that cannot be built leaves the old one showing.
        for dialog in dialogs():
            dialog.close()
        Window.release_all_keyboards()
        if self._stack:
            self.screen.leave()
        self.clear_widgets()
        self._stack = stack
        if len(stack) == 1 and self.is_practising:  # Back at home. A demo's recording is no camera for the next game.
            self.session = None
            self.set_camera(None)
            self.voice.hush()
        if stack:
            self.add_widget(self.screen)
            self.screen.enter()

    def _measure(self) -> object:
        return self.landscape, theme.fit(stage.size_px(), stage.density(), self.settings.text_size)

    def _refit(self, *_: object) -> None:
        before, self._shape = self._shape, self._measure()
        clear_toast()
        if before != self._shape and self._stack:
            self.screen.refresh()

    def _on_close(self, *_: object, **__: object) -> bool:
        """Keep the window open while the log holds something that is not on disk."""
        if "journal" not in self.__dict__ or self.journal.all_saved:
            return False
        self.on_unsaved()
        return True

    def _on_key(self, _window: object, code: int, _scan: int, _text: str | None, modifiers: list[str]) -> bool:
        name = keys.key_name(code, modifiers)
        dialog = next(iter(dialogs()), None)
        layer = dialog or self.screen
        if name == "f11":
            Window.fullscreen = False if Window.fullscreen else "auto"
        elif keys.typing_in(layer):
            return name.endswith("tab") and keys.navigate(layer, name)
        elif (
            self.taps.is_second_key(name)
            or keys.press_focused(layer, name)
            or layer.key(name)
            or keys.navigate(layer, name)
        ):
            pass
        elif name == "escape":
            (dialog.close if dialog else self.screen.back)()
        else:
            return False
        return True
