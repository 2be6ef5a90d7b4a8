"""Connecting lights and dice, and trying them out."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from kivy.clock import Clock
from kivy.uix.widget import Widget

from companion.devices.devices import Device
from companion.ui import theme
from companion.ui.devices.strip import LightStrip
from companion.ui.screen import Screen
from companion.ui.setup.wizard import aside, note
from companion.ui.table.pieces import die_face
from companion.ui.widgets.buttons import Button, Choice, Stepper, Tappable, Toggle, ToolButton
from companion.ui.widgets.dialogs import Dialog
from companion.ui.widgets.entry import NumberPad, ask_text
from companion.ui.widgets.files import refused_on_tablet
from companion.ui.widgets.layout import Card, Column, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text
from hardware.driver import DEFAULT_BAUD, Health, Kind
from hardware.pixels import MAX_LEDS, MIN_LEDS
from hardware.ports import Port, port_named

if TYPE_CHECKING:
    from companion.ui.shell import Shell

POLL_S = 0.2
LIST_EVERY_S = 1.0  # Listing the ports asks the system, which is slow on Windows.
BRIGHTNESS_STEP = 10
_KINDS = {
    Kind.BOARD: ("sliders", "An Arduino with this app's firmware: lights, dice and buttons."),
    Kind.ADALIGHT: ("bulb", "Ready-made lights on a USB lead."),
    Kind.DIE: ("die", "Anything that prints a number from 1 to 6 on each line."),
}
_BAUDS = {Kind.ADALIGHT: (DEFAULT_BAUD, 230_400, 460_800, 500_000, 921_600, 1_000_000, 2_000_000),
          Kind.DIE: (9600, 19_200, 38_400, 57_600, DEFAULT_BAUD)}  # fmt: skip
_HEALTH = {
    Health.STARTING: ("clock", theme.CARD),
    Health.READY: ("tick", theme.GOOD_WASH),
    Health.UNPLUGGED: ("question", theme.WARN_WASH),
    Health.TROUBLE: ("warning", theme.BAD_WASH),
}


class DevicesScreen(Screen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._devices = app.devices
        self._free: list[Port] = []
        self._listing = False
        self._shown: object = None

    def enter(self) -> None:
        self._timers = [
            Clock.schedule_interval(self._update, POLL_S),
            Clock.schedule_interval(self._list, LIST_EVERY_S),
        ]
        self._list()

    def leave(self) -> None:
        for timer in self._timers:
            timer.cancel()
        self._devices.testing = False

    def build(self) -> Widget:
        devices = self._devices
        self._ports, self._notice, self._shown = Scroll(gap=10), Column(), None
        self._length = Button(str(devices.length), self._ask_length, icon="pencil", name="Lights", size_hint_x=0.5)
        percent = round(devices.brightness * 100)
        lights = Card(
            LightStrip(self.app, 34),
            aside("The lights show whose turn it is. With dice, they show who acts next."),
            Row(Text("Lights on the strip", "label"), self._length),
            Row(Text("Brightness, %", "label"), Stepper("brightness", percent, self._dim, 0, 100, BRIGHTNESS_STEP)),
            Toggle("Test the lights", devices.testing, partial(setattr, devices, "testing")),
            gap=12,
        )
        self._update()
        return self.page("Lights and dice", self.split(self._ports, Scroll(self._notice, lights)))

    def _list(self, *_: object) -> None:
        def listed(ports: list[Port]) -> None:
            self._free, self._listing = ports, False
            self._update()

        if not self._listing:
            self._listing = True
            self.app.in_background(self._devices.free_ports, listed)

    def _update(self, *_: object) -> None:
        devices = self._devices
        connected, notice, trouble = devices.connected, devices.notice, devices.trouble
        free = [port for port in self._free if not any(port.is_same_device(each.port) for each in connected)]
        if self._shown == (shown := (connected, free, notice, trouble)):
            return
        self._shown = shown
        hint = "Press a device's roll button to try it." if devices.has_dice else None
        line = notice or hint
        self._notice.show(note(line, icon="die") if line else None)
        self._ports.show(
            note(trouble, colour=theme.BAD_WASH) if trouble else None,
            *map(self._device, connected),
            Text("Tap one to connect it", "heading") if free else None,
            *map(self._port, free),
            None if free or connected else Row(*(Art(die_face(face), 72) for face in (2, 6, 3)), pad=12),
            None if free else Text("Plug in a USB lead, and it will show up here.", "body" if connected else "heading"),
            Button("Type a port's name", self._ask_port, icon="keyboard"),
            aside("Every game works without any of this. Nothing is sent to a port until you choose it."),
        )

    def _device(self, device: Device) -> Widget:
        sign, colour = _HEALTH[device.status.health]
        speed = f", {device.baud} baud" if device.kind in _BAUDS else ""
        words = Column(Text(device.kind.label, "label"), aside(device.port.label + speed), gap=0)
        head = Row(
            Icon(_KINDS[device.kind][0], side=32),
            words,
            ToolButton("pencil", "Change", partial(self._ask_kind, device.port)),
            ToolButton("bin", "Forget", partial(self._forget, device.port)),
        )
        return Card(head, Row(Icon(sign), Text(device.status.text)), colour=colour, pad=10)

    def _port(self, port: Port) -> Widget:
        label = Text(port.label, max_lines=2)
        return Tappable(Icon("plus"), label, on_tap=partial(self._ask_kind, port), name=port.label, tall=60)

    def _ask_port(self) -> None:
        """The system lists no virtual port, such as one that a Bluetooth or network bridge makes."""

        def named(path: str) -> None:
            if path:
                self._ask_kind(port_named(path))

        if not refused_on_tablet():  # A port's name is a path.
            ask_text("The port's name, such as COM3", "", named)

    def _ask_kind(self, port: Port) -> None:
        dialog = Dialog("What is it?")

        def choose(kind: Kind) -> None:
            dialog.close()
            if kind in _BAUDS:
                self._ask_baud(port, kind)
            else:
                self._connect(port, kind, DEFAULT_BAUD)

        dialog.body.show(
            aside(port.label),
            *(
                Tappable(
                    Icon(sign, side=32),
                    Column(Text(kind.label, "label"), aside(about), gap=0),
                    on_tap=partial(choose, kind),
                    name=kind.label,
                    gap=14,
                )
                for kind, (sign, about) in _KINDS.items()
            ),
        )
        dialog.open()

    def _ask_baud(self, port: Port, kind: Kind) -> None:
        usual = _BAUDS[kind][0]
        speeds = Choice({baud: str(baud) for baud in _BAUDS[kind]}, usual, lambda _: None, cell=130)
        dialog = Dialog("At what speed?", Text(f"If you do not know, keep {usual} baud."), speeds)
        dialog.footer.show(
            dialog.button("Connect", lambda: self._connect(port, kind, speeds.value or usual), "primary")
        )
        dialog.open()

    def _connect(self, port: Port, kind: Kind, baud: int) -> None:
        self._devices.connect(port, kind, baud)
        self._update()

    def _forget(self, port: Port) -> None:
        self._devices.forget(port)
        self._update()
        self._list()

    def _ask_length(self) -> None:
        def done(leds: float) -> None:
            self._devices.length = int(leds)
            self.refresh()

        NumberPad("Lights on the strip", done, MIN_LEDS, MAX_LEDS).open()

    def _dim(self, percent: int) -> None:
        self._devices.brightness = percent / 100
