"""The app on a tablet: drawn at the tablet's size, sent to every browser, and worked by the one that has the seat."""

from __future__ import annotations

import math
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, get_args

from kivy.clock import Clock
from kivy.core.window import Window
from kivy.input import MotionEvent
from kivy.uix.widget import Widget

from companion import remote
from companion.remote import inputs
from companion.ui import sounds, stage, theme
from companion.ui.layer import Layer
from companion.ui.remote.controls import Controls, RemoteTouch, text_boxes, type_into
from companion.ui.remote.offscreen import Offscreen
from companion.ui.remote.shown import Shown, Subject
from companion.ui.remote.speaker import TabletSpeaker
from companion.ui.widgets.dialogs import dialogs

if TYPE_CHECKING:
    from companion.voice.voice import Voice

MOST_PIXELS = 5_800_000  # The largest iPad's. A larger screen is drawn coarser, and stretched.
LONGEST_SIDE_PX = 4096  # Every graphics driver has textures this large.
SETTLING_FRAMES = 2  # After a tap, a screen may take this long to be rebuilt.
LINGER_FRAMES = 6  # A secret may still be drawn for a few frames after its screen says that it is over.
# With no graphics card, a dense tablet's picture takes a tenth of a second to draw. So a finger is answered with
# drafts of a quarter of the pixels, and the sharp picture follows once it has been still for a moment.
DRAFT_FROM_DENSITY = 1.5
DRAFT_SHRINK = 2
DRAFT_S = 0.2  # Longer than a tap lasts, so that its lifting never waits for a sharp picture.
LIFTED_DRAFT_S = 0.1  # Long enough for the tap's draft to be sent.
MOST_INPUTS_A_FRAME = 64
COMPUTER = ""  # In place of a browser's name, while the computer has the seat.


def drawing_size(page: inputs.Size) -> tuple[tuple[int, int], float]:
    """The pixels to draw for a page, and their density. A page too small for the layout is drawn larger and shrunk."""
    long, short = max(page.width, page.height), min(page.width, page.height)
    least = max(theme.LEAST_WINDOW_DP[0] / long, theme.LEAST_WINDOW_DP[1] / short)
    scale = min(max(page.density, least), math.sqrt(MOST_PIXELS / (long * short)), LONGEST_SIDE_PX / long)
    width, height = (max(theme.LEAST_WINDOW_DP[1], round(side * scale)) for side in (page.width, page.height))
    return (width, height), scale


class Mirrored(Protocol):
    """The app, as far as the mirror needs it."""

    refit_soon: Callable[[], object]

    @property
    def screen(self) -> Layer: ...

    @property
    def screens(self) -> tuple[Layer, ...]: ...

    @property
    def voice(self) -> Voice: ...


class Mirror:
    """Listens from when it is made until `close`. With `headless`, there is no window to show anything in."""

    def __init__(self, app: Mirrored, headless: bool = False) -> None:
        self.lease, self.headless = remote.open_screen(), headless
        self._app, self._link = app, self.lease.link
        self._link.sounds = {cue: sounds.wav(cue) for cue in get_args(sounds.Cue)}
        self._speaker = app.voice.speaker = TabletSpeaker(self._link, app.voice.speaker)
        self._offscreen, self._controls, self._shown = Offscreen(), Controls(), Shown()
        self._outbox = tempfile.TemporaryDirectory(prefix="indignity-", ignore_cleanup_errors=True)
        self._seated = self._secret_of = COMPUTER
        self._secret_frames = self._settling_frames = 0
        self._drafting_until_s: float | None = None
        self._host = self.lease.host
        self._stamp, self._unsent = "", True
        self._handlers = {
            "on_draw": self._draw,
            "on_motion": self._on_motion,
            "on_key_down": self._on_key,
            "on_textinput": self._on_key,
            "size": self._fit,
        }
        Window.bind(**self._handlers)
        self._ticking = Clock.schedule_interval(self._tick, 0)
        self._fit()

    def close(self) -> None:
        self._ticking.cancel()
        self._controls.let_go()
        Window.unbind(**self._handlers)
        self._app.voice.speaker = self._speaker.computer
        self.lease.close()
        self._offscreen.close()
        self._outbox.cleanup()
        stage.tablet = None
        self._app.refit_soon()

    def announce(self) -> None:
        """Print the code in the terminal."""
        self._host = self.lease.host
        remote.announce("the tablet that is to be the screen", self.lease.address("screen"))

    def chime(self, cue: sounds.Cue) -> bool:
        """Play a sound on the tablet, if one is the screen."""
        if on_tablet := self._link.seat_is_connected:
            self._link.notify(sound=cue)
        return on_tablet

    def take_back(self) -> None:
        """Make the computer the screen again. The tablet goes on watching."""
        self._link.seat(None)
        self._change_seat(COMPUTER)
        stage.tablet = None
        self._fit()

    @property
    def _layers(self) -> list[Widget]:
        return [*dialogs(), self._app.screen]

    @property
    def _subject(self) -> Subject:
        return Subject(self._layers[0].uid, self._app.screen.version)

    def _tick(self, _: float) -> None:
        self._settling_frames = max(0, self._settling_frames - 1)
        for _turn in range(MOST_INPUTS_A_FRAME):
            if self._settling_frames or (event := self._link.inputs.take()) is None:
                break
            self._apply(event)
        if self._drafting_until_s and not self._settling_frames and time.monotonic() > self._drafting_until_s:
            self._drafting_until_s = None
            Window.canvas.ask_update()
        if self.headless and self._host != self.lease.host:
            self.announce()
        self._note_secrets()
        self._secret_frames = max(0, self._secret_frames - 1)
        is_behind = self._unsent or self._shown.newest != self._subject
        if self._secret_frames == 1 or (is_behind and self._link.browsers):
            Window.canvas.ask_update()

    def _apply(self, event: inputs.Input) -> None:
        match event:
            case inputs.Seated(client):
                self._change_seat(client)
            case inputs.LetGo():
                self._controls.let_go()
            case inputs.Spoken(number):
                self._speaker.finished(number)
            case inputs.Size():
                stage.tablet = stage.Tablet(*drawing_size(event), Path(self._outbox.name), self._download)
                self._fit()
            case _ if stage.tablet is None:  # Until it has a size, a browser does not count as remote from the disk.
                return
            case inputs.Touch():
                self._controls.touch(event, self._shown.drawn_s(event.version, self._subject))
                if self._offscreen.in_software and stage.density() >= DRAFT_FROM_DENSITY:
                    self._drafting_until_s = time.monotonic() + (LIFTED_DRAFT_S if event.phase == "up" else DRAFT_S)
                if event.phase in ("down", "move"):
                    return
            case inputs.Typed():
                self._stamp = event.stamp
                type_into(self._layers[0], event)
                Window.canvas.ask_update()
                return
            case inputs.Key() if self._shown.drawn_s(event.version, self._subject) is not None:
                self._controls.key(event, self._layers[0])
        self._settling_frames = SETTLING_FRAMES

    def _change_seat(self, client: str) -> None:
        self._note_secrets()
        self._controls.let_go()
        self._seated = client
        layers: list[Widget] = [*dialogs(), *self._app.screens]
        for layer in layers:
            if layer.secret:
                layer.conceal()

    def _note_secrets(self) -> None:
        if any(layer.secret for layer in self._layers):
            self._secret_of, self._secret_frames = self._seated, LINGER_FRAMES

    def _fit(self, *_: object) -> None:
        self._offscreen.resize(stage.size_px())
        self._app.refit_soon()

    def _draw(self, *_: object) -> bool:
        self._note_secrets()
        only_for = self._secret_of if self._secret_frames > 1 else None
        shrink = DRAFT_SHRINK if self._drafting_until_s else 1
        self._offscreen.draw(shrink)
        self._unsent = not self._link.browsers
        if not self._unsent:
            version = self._link.show(self._offscreen.pixels(), self._offscreen.size_px, only_for, shrink)
            self._shown.note(version, self._subject)
            is_theirs = stage.tablet is not None and only_for in (None, self._seated)
            self._link.show_boxes(text_boxes(self._layers[0]) if is_theirs else [], self._stamp)
        if not self.headless:
            self._offscreen.preview(captioned=stage.tablet is not None, veiled=only_for not in (None, COMPUTER))
        return self.headless  # True keeps the window from drawing.

    def _download(self, path: Path) -> None:
        self._link.download(path.name, path.read_bytes())
        path.unlink()

    def _on_motion(self, _window: object, phase: str, touch: MotionEvent) -> bool:
        if isinstance(touch, RemoteTouch) or self._seated == COMPUTER:
            return False
        if phase == "end" and touch.is_touch and not touch.is_mouse_scrolling:
            self.take_back()
        return True

    def _on_key(self, *_: object) -> bool:
        return self._seated != COMPUTER and not self._controls.pressing
