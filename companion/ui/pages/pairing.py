"""The dialogs that show a QR code: one for the phone that is the camera, and one for the tablet."""

from __future__ import annotations

import time
from functools import partial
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
from companion.ui.widgets.dialogs import Dialog, ask, dialogs, toast
from companion.ui.widgets.layout import Card, Column, Flow, Row
from companion.ui.widgets.pictures import Icon, Picture
from companion.ui.widgets.text import Text

if TYPE_CHECKING:
    from companion.ui.shell import Shell

QR_SIDE_DP = 280
MODULE_PX = 12  # Large enough to stay sharp when it is scaled.
CHECK_S = 0.25
# What each browser's warning says, and the things to tap on it.
WARNINGS = {
    "iPhone or iPad": ("This Connection Is Not Private", "Show Details", "visit this website", "Visit Website"),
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
    return Column(Text(device, "small", theme.SOFT_INK, "center"), page, gap=2, pos_hint={"top": 1})


class _Pairing(Dialog):
    """The code, beside what to do with it. When nobody has come for a while, it says why that may be.

    It closes when a new device joins. One that was paired before does not close it, since another may be about to scan.
    """

    secret = True

    def __init__(self, title: str, device: str, lease: remote.Lease[Any], role: remote.Role) -> None:
        self._device, self.lease = device, lease
        self._left, self._right = Column(), Column()
        super().__init__(title, Flow(self._left, self._right, cell=330, gap=14), wide=900)
        self._newcomers, self._is_back, self._host = lease.link.newcomers, False, lease.host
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

    def old_device_is_back(self) -> bool:
        raise NotImplementedError

    def check(self) -> None:
        if self.lease.link.newcomers > self._newcomers:
            self.close()
        elif self._host != self.lease.host:
            self._host = self.lease.host
            self.show_code(self.role)
            self._show_steps()
        elif self._is_back != self.old_device_is_back():
            self._is_back = not self._is_back
            self._show_steps()
        elif self._help_at_s and time.monotonic() > self._help_at_s:
            self._show_help()

    def close(self) -> None:
        self._checking.cancel()
        super().close()

    def _show_steps(self) -> None:
        same = f"Use the same {self._device} as before"
        self._right.show(
            Button(same, self.close, "primary", "tick") if self._is_back else None,
            Text(f"Scan the code with the {self._device}. Use this computer's Wi-Fi, and keep its lid open.", "label"),
            Text("Its browser will warn you, because this computer signs its own certificate. Tap these:", "small"),
            Row(*map(_warning, WARNINGS)),
            Button("Nothing happens?", self._show_help, icon="question"),
        )

    def _show_help(self) -> None:
        self._help_at_s, other = None, self.lease.next_address()
        move = other and Button("Try this computer's other network", partial(self.lease.move_to, other), icon="cw")
        self._right.show(
            Text(f"No {self._device} yet?", "label"),
            *(Row(Icon("search"), Text(cause, "small")) for cause in remote.why_nobody_came(self.lease.host)),
            move,
            Button("Show the steps", self._show_steps, icon="back"),
        )


class PhoneDialog(_Pairing):
    """Unless it is for `another` phone, it also closes when the usual one sends pictures."""

    def __init__(self, app: Shell, lease: remote.Lease[remote.CameraLink], another: bool) -> None:
        super().__init__("Use a phone as the camera", "phone", lease, "camera")
        self._another, lease.link.inviting = another, True
        self.footer.show(self.button("Forget all devices", lambda: _ask_to_forget(app), icon="bin"))

    def above_code(self) -> Widget | None:
        is_known = remote.remembered().host == self.lease.host and not self.lease.link.connected
        return Text("Used a phone before? Just open its page again.", "small", align="center") if is_known else None

    def old_device_is_back(self) -> bool:
        return bool(self.lease.link.connected)

    def check(self) -> None:
        if self.old_device_is_back() and not self._another:
            self.close()
        else:
            super().check()

    def close(self) -> None:
        if self.parent:
            self.lease.link.inviting = False
        super().close()
        self.lease.close()


class TabletDialog(_Pairing):
    """Closing it by hand leaves the app listening."""

    def __init__(self, app: Shell, mirror: Mirror) -> None:
        super().__init__("Use a tablet as the screen", "tablet", mirror.lease, "watch" if stage.tablet else "screen")
        mirror.lease.link.invite(True)
        self.footer.show(
            None if mirror.headless else self.button("Stop sharing", partial(_stop_sharing, app), icon="close"),
            self.button("Forget all devices", lambda: _ask_to_forget(app), icon="bin"),
        )

    def above_code(self) -> Widget:
        roles: dict[remote.Role, str] = {"screen": "To play", "watch": "Only to watch"}
        return Choice(roles, self.role, self.show_code)

    def old_device_is_back(self) -> bool:
        return self.lease.link.waiting_player is not None

    def close(self) -> None:
        super().close()
        Clock.schedule_once(lambda _: self.lease.link.invite(any(isinstance(each, TabletDialog) for each in dialogs())))


def pair_phone(app: Shell, another: bool) -> None:
    """Show the camera's code. The camera must be opened as well, to go on listening once the dialog has closed."""
    lease = remote.open_camera()
    lease.link.on_low_battery = lambda line: app.later(toast, line, True)
    if lease.link.connected and not another:
        lease.close()
        return
    for old in dialogs():
        if isinstance(old, PhoneDialog):
            old.close()
    PhoneDialog(app, lease, another).open()


def pair_tablet(app: Shell) -> None:
    """Share the screen, now and whenever the app opens, and show its code."""
    app.mirror = app.mirror or Mirror(app)
    if not app.mirror.headless:
        remote.remember(sharing=True)
    TabletDialog(app, app.mirror).open()


def rejoin_tablet(app: Shell, headless: bool = False) -> Mirror:
    """Share the screen. The code is shown only if no tablet knows where to find the computer."""
    last = remote.remembered()
    app.mirror = mirror = Mirror(app, headless)
    if headless:
        return mirror
    if last.player and last.host == mirror.lease.host:
        toast("Your tablet joins when its page is open. To stop that, tap Use a tablet, then Stop sharing.")
    else:
        TabletDialog(app, mirror).open()
        if last.player:
            toast("This computer has a new address, so scan the code again.")
    return mirror


def _stop_sharing(app: Shell) -> None:
    remote.remember(sharing=False)
    app.stop_sharing()


def _ask_to_forget(app: Shell) -> None:
    def forget() -> None:
        remote.forget_devices()
        toast("Forgotten. The old codes no longer work.")
        if app.mirror and app.mirror.headless:
            app.mirror.announce()
        elif app.mirror:
            app.mirror.take_back()

    text = "Every phone and tablet is cut off, and has to scan a new code."
    ask("Forget all devices?", text, {"Forget them": forget, "Keep them": None})
