"""The dialogs that show a QR code: one for the phone that is the camera, and one for the tablet."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any

import numpy as np
import segno
from kivy.clock import Clock
from kivy.uix.widget import Widget

from companion import remote
from companion.ui import stage, theme
from companion.ui.remote.mirror import Mirror
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Button, Choice
from companion.ui.widgets.dialogs import Dialog, ask, toast
from companion.ui.widgets.layout import Card, Column, Flow, Row
from companion.ui.widgets.pictures import Icon, Picture
from companion.ui.widgets.text import Text

if TYPE_CHECKING:
    from companion.ui.shell import Shell

QR_SIDE_DP = 280
MODULE_PX = 12  # Large enough to stay sharp when it is scaled.
CHECK_S = 0.25
# What each browser's warning says, and the two things to tap on it.
WARNINGS = {
    "iPhone or iPad": ("This Connection Is Not Private", "Show Details", "visit this website"),
    "Android": ("Your connection is not private", "Advanced", "Proceed"),
}


def _code(address: str) -> Widget:
    light = ~np.array(list(segno.make(address, error="m").matrix_iter(scale=MODULE_PX)), np.bool_)
    return Picture(np.dstack([light.astype(np.uint8) * 255] * 3), size_hint_y=None, height=dp(QR_SIDE_DP))


def _warning(device: str) -> Widget:
    """A picture of a browser's warning page, with the way past it marked."""
    headline, *taps = WARNINGS[device]
    marked = (
        Card(Row(Icon("hand", side=20), Text(words, "small", theme.SKY), gap=4), colour=theme.GOLD, pad=6)
        for words in taps
    )
    page = Card(Row(Icon("warning", theme.BAD), Text(headline, "small")), *marked, colour=theme.WHITE, pad=8, gap=4)
    return Column(Text(device, "small", theme.SOFT_INK, "center"), page, gap=2)


class _Pairing(Dialog):
    """The code, beside what to do with it. When nobody has come for a while, it says why that may be."""

    secret = True

    def __init__(self, title: str, device: str, lease: remote.Lease[Any], role: remote.Role) -> None:
        self._device, self.lease = device, lease
        self._left, self._right = Column(), Column()
        super().__init__(title, Flow(self._left, self._right, cell=330, gap=14), wide=900)
        self._help_at_s: float | None = time.monotonic() + remote.HELP_AFTER_S
        self._checking = Clock.schedule_interval(lambda _: self.check(), CHECK_S)
        self.show_code(role)
        self._show_steps()

    def above_code(self) -> Widget | None:
        return None

    def show_code(self, role: remote.Role) -> None:
        self.role, self.address = role, self.lease.address(role)
        written = Text(self.address.replace("#", "\n#"), "small", theme.SOFT_INK, "center")
        self._left.show(self.above_code(), _code(self.address), written)

    def check(self) -> None:
        if self._help_at_s and time.monotonic() > self._help_at_s:
            self._show_help()

    def close(self) -> None:
        self._checking.cancel()
        super().close()

    def _show_steps(self) -> None:
        self._right.show(
            Text(f"Point the {self._device}'s camera at the code, on the same Wi-Fi as this computer.", "label"),
            Text("Its browser will warn you, because this computer signs its own certificate. Tap these:", "small"),
            Row(*map(_warning, WARNINGS)),
            Button("Nothing happens?", self._show_help, icon="question"),
        )

    def _show_help(self) -> None:
        self._help_at_s = None
        self._right.show(
            Text(f"No {self._device} yet?", "label"),
            *(Row(Icon("search"), Text(cause, "small")) for cause in remote.why_nobody_came(self.lease.host)),
            Button("Show the steps", self._show_steps, icon="back"),
        )


class PhoneDialog(_Pairing):
    """Closes by itself when pictures arrive."""

    def __init__(self, app: Shell) -> None:
        super().__init__("Use a phone as the camera", "phone", remote.open_camera(), "camera")
        self.lease.link.on_low_battery = lambda line: app.later(toast, line, True)
        self.footer.show(self.button("Forget all devices", lambda: _ask_to_forget(app), icon="bin"))

    def check(self) -> None:
        if self.lease.link.connected:
            self.close()
        else:
            super().check()

    def close(self) -> None:
        super().close()
        self.lease.close()


class TabletDialog(_Pairing):
    """Closes by itself when a tablet takes the seat. Closing it by hand leaves the app listening."""

    def __init__(self, app: Shell, mirror: Mirror) -> None:
        super().__init__("Use a tablet as the screen", "tablet", mirror.lease, "watch" if stage.tablet else "screen")
        self._browsers = mirror.lease.link.browsers
        self.footer.show(
            None if mirror.headless else self.button("Stop sharing", app.stop_sharing, icon="close"),
            self.button("Forget all devices", lambda: _ask_to_forget(app), icon="bin"),
        )

    def above_code(self) -> Widget:
        roles: dict[remote.Role, str] = {"screen": "To play", "watch": "Only to watch"}
        return Choice(roles, self.role, self.show_code)

    def check(self) -> None:
        before, self._browsers = self._browsers, self.lease.link.browsers
        if self._browsers > before:
            self.close()
        else:
            super().check()


def pair_phone(app: Shell) -> None:
    """Show the camera's code. The camera must be opened as well, to go on listening once the dialog has closed."""
    PhoneDialog(app).open()


def pair_tablet(app: Shell) -> None:
    """Start sharing the screen, and show its code."""
    app.mirror = app.mirror or Mirror(app)
    TabletDialog(app, app.mirror).open()


def start_on_tablet(app: Shell, headless: bool) -> None:
    """For `companion --tablet`: the code goes to the terminal, and to the window if there is one."""
    app.mirror = Mirror(app, headless)
    _announce(app.mirror)
    if not headless:
        pair_tablet(app)


def _announce(mirror: Mirror) -> None:
    remote.announce("the tablet that is to be the screen", mirror.lease.address("screen"))


def _ask_to_forget(app: Shell) -> None:
    def forget() -> None:
        remote.forget_devices()
        toast("Forgotten. The old codes no longer work.")
        if app.mirror and app.mirror.headless:
            _announce(app.mirror)
        elif app.mirror:
            app.mirror.take_back()

    text = "Every phone and tablet is cut off, and has to scan a new code."
    ask("Forget all devices?", text, {"Forget them": forget, "Keep them": None})
