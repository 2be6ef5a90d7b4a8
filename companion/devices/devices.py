"""The players' lights and dice, joined to a game."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from dataclasses import replace as replace_field
from typing import Self

from msgspec.structs import replace

from companion.devices.lights import Scene, ShownRoll
from companion.devices.settings import DeviceSettings, Remembered, load_device_settings, save_device_settings
from companion.errors import CompanionError
from companion.play import intents
from companion.play.desk import Verdict
from companion.play.session import Session
from companion.play.updates import SessionUpdate
from companion.rules import Refusal
from hardware import ports
from hardware.driver import DEFAULT_BAUD, MAX_BAUD, MIN_BAUD, Input, Kind, Roll, Status
from hardware.link import Link
from hardware.pixels import MAX_LEDS, MIN_LEDS, Frame, for_leds, trial_frame
from hardware.ports import Port

NOTICE_S = 5.0  # Long enough for a child to read a line.
DOUBLE_PRESS_S = 1.0  # A second press this soon is a slip, and would skip a turn or answer the next question.


@dataclass(frozen=True)
class Device:
    """A connected device, as it is at this moment."""

    port: Port
    kind: Kind
    baud: int
    status: Status


class Devices:
    """Connects the remembered devices, and keeps them in step with whichever game is attached.

    Nothing here raises for a bad device or file, and only `close` waits for a device. A screen polls `connected`,
    `pixels()` and `notice`, which are cheap, from any thread.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self.testing = False  # While set, the lights show the test pattern in place of the game.
        self.trouble: str | None = None  # Why the settings could not be read or saved.
        self._clock = clock
        self._lock = threading.Lock()  # Never held while waiting for a session or a link.
        self._scene = Scene()
        self._session: Session | None = None
        self._unlisten: Callable[[], object] | None = None
        self._notice = ("", -math.inf)
        self._pressed_s = -math.inf
        self._stopped: Link | None = None
        try:
            self._settings = load_device_settings()
        except CompanionError as error:
            self._settings, self.trouble = DeviceSettings(), str(error)
        self._links = {device: self._link(device) for device in dict.fromkeys(self._settings.devices)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of every port. The devices stay remembered."""
        self.detach()
        links = [*self._links.values(), *filter(None, [self._stopped])]
        self._links = {}
        for link in links:
            link.stop()
        for link in links:
            link.close()

    @property
    def connected(self) -> list[Device]:
        """The remembered devices, plugged in or not."""
        return [Device(link.port, known.kind, known.baud, link.status) for known, link in self._links.items()]

    @property
    def has_dice(self) -> bool:
        """Whether a device is ready to roll, so that the app need not."""
        return any(device.status.rolls_dice for device in self.connected)

    @property
    def has_lights(self) -> bool:
        """Whether the players have a device with lights, plugged in or not."""
        return any(device.kind is not Kind.DIE for device in self.connected)

    def free_ports(self) -> list[Port]:
        """The ports that could be connected. This asks the system, so call it about once a second at most."""
        taken = [device.port for device in self.connected]
        return [port for port in ports.list_ports() if not any(map(port.is_same_device, taken))]

    def connect(self, port: Port, kind: Kind, baud: int = DEFAULT_BAUD) -> None:
        """Use a port from now on, in place of whatever it was connected as. Its status tells how that goes."""
        self._drop(port)
        device = Remembered(port, kind, min(max(baud, MIN_BAUD), MAX_BAUD))
        self._links = {**self._links, device: self._link(device)}
        self._save(devices=tuple(self._links))

    def forget(self, port: Port) -> None:
        """Stop using a port, now and at later launches."""
        self._drop(port)
        self._save(devices=tuple(self._links))

    @property
    def length(self) -> int:
        """LEDs on the strip. Setting it saves it, kept within MIN_LEDS and MAX_LEDS."""
        return self._settings.length

    @length.setter
    def length(self, leds: int) -> None:
        self._save(length=min(max(int(leds), MIN_LEDS), MAX_LEDS))

    @property
    def brightness(self) -> float:
        """From 0 to 1. Setting it saves it."""
        return self._settings.brightness

    @brightness.setter
    def brightness(self, share: float) -> None:
        self._save(brightness=min(1.0, max(0.0, float(share))))

    def pixels(self, most: int = MAX_LEDS) -> Frame:
        """What the lights show now, in screen colours at full brightness. It needs no device."""
        length, now_s = min(self.length, most), self._clock()
        return trial_frame(length, now_s) if self.testing else self._scene.frame(length, now_s)

    @property
    def notice(self) -> str | None:
        """For a few seconds after a press that changed nothing, the reason."""
        text, at_s = self._notice
        return text if text and self._clock() - at_s < NOTICE_S else None

    def attach(self, session: Session) -> None:
        """Show this game, and give it the rolls and the buttons. When something is asked, roll is yes and end is no."""
        self.detach()
        self._session = session
        self._unlisten = session.listen(lambda update: self._on_update(session, update))
        with self._lock:
            self._scene = self._scene.showing(session.state, len(session.snapshot.pending_dice))

    def detach(self) -> None:
        """Leave the game, and put the lights out."""
        if self._unlisten:
            self._unlisten()
        with self._lock:
            self._session, self._unlisten, self._scene = None, None, Scene()

    def _link(self, device: Remembered) -> Link:
        origin = f"{device.kind.label} on {device.port.path}"
        stopped, self._stopped = self._stopped, None
        return Link(
            device.port,
            device.kind,
            lambda most: for_leds(self.pixels(most), self.brightness),
            lambda arrived: self._on_input(arrived, origin, device.kind),
            device.baud,
            after=stopped,
        )

    def _drop(self, port: Port) -> None:
        for known, link in self._links.items():
            if port.is_same_device(link.port):
                link.stop()
                self._stopped = link
                self._links = {other: kept for other, kept in self._links.items() if other != known}

    def _save(self, **changes: object) -> None:
        before, self._settings = self._settings, replace(self._settings, **changes)
        if self._settings != before or self.trouble:
            try:
                save_device_settings(self._settings)
                self.trouble = None
            except CompanionError as error:
                self.trouble = str(error)

    def _on_update(self, session: Session, update: SessionUpdate) -> None:
        with self._lock:
            if session is self._session:
                self._scene = self._scene.after(update, self._clock())

    def _on_input(self, arrived: Input, origin: str, kind: Kind) -> None:
        session, now_s = self._session, self._clock()
        shown = session.snapshot if session else None
        is_asked = shown and kind is Kind.BOARD and (shown.calls or shown.question) and not shown.awaited
        verdict: Verdict = Refusal("The end-turn button works, but no game is being played.")
        if isinstance(arrived, Roll) and not is_asked:
            verdict = Refusal(f"Rolled {arrived.face}, but no game is being played.")
            if session:
                verdict = session.do(intents.Roll(arrived.face, origin, source="device"))
            with self._lock:
                self._scene = replace_field(self._scene, roll=ShownRoll(arrived.face, verdict is None, now_s))
        elif now_s - self._pressed_s < DOUBLE_PRESS_S:
            verdict = Refusal("The button was pressed twice, and counted once.")
        elif session and shown:
            card = "yes" if isinstance(arrived, Roll) else "no" if is_asked else "end"
            verdict = session.do(intents.CARDS[card](source="device", version=shown.version))
            self._pressed_s = self._pressed_s if isinstance(verdict, Refusal) else now_s
        self._notice = (verdict.why if isinstance(verdict, Refusal) else "", now_s)
