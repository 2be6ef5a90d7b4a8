"""What the app keeps up by itself: listening for the devices that the players chose, and a computer that is awake."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import TYPE_CHECKING

from kivy.clock import Clock

from companion import remote, vision
from companion.awake import stay_awake
from companion.errors import CompanionError
from companion.ui.widgets.dialogs import toast

if TYPE_CHECKING:
    from companion.ui.shell import Shell

CHECK_S = 1.0
LEFT_S = 3600.0  # A game in which nothing has happened for this long has been left, and the computer may sleep.


class _While:
    """Keeps a context entered for as long as it is wanted."""

    def __init__(self, context: Callable[[], AbstractContextManager[object]]) -> None:
        self._context, self._stack, self._held = context, ExitStack(), False

    def set(self, wanted: bool) -> None:
        if wanted and not self._held:
            self._stack.enter_context(self._context())
        elif not wanted:
            self._stack.close()
        self._held = wanted


class Standby:
    """Works from `start` until `close`. The Wi-Fi may come up after the app does, so it keeps trying."""

    def __init__(self, app: Shell) -> None:
        self._app, self._told = app, ""
        self._awake = _While(lambda: stay_awake(with_screen=not (app.mirror and app.mirror.headless)))
        self._phone = _While(lambda: remote.open_camera())
        self._state: object = None
        self._changed_s = 0.0
        self._tablet_due = False
        self._checking = Clock.create_trigger(lambda _: self.check(), CHECK_S, interval=True)

    def start(self) -> None:
        last = remote.remembered()
        self._tablet_due = last.sharing and bool(last.player)
        self._checking()
        self.check()

    def check(self) -> None:
        app, settings = self._app, self._app.settings
        self._awake.set(self._game_is_on())
        usual_camera = app.source or (settings.camera if settings.use_camera and not app.no_camera else "")
        try:
            self._phone.set(vision.is_browser(usual_camera) and bool(remote.remembered().host))
            if self._tablet_due and not app.mirror and remote.remembered().sharing:
                app.rejoin_tablet()
            self._tablet_due = False
        except CompanionError as error:
            if self._told != str(error):
                self._told = str(error)
                toast(self._told, bad=True)

    def _game_is_on(self) -> bool:
        state = self._app.session.state if self._app.session and len(self._app.screens) > 1 else None
        if state != self._state:
            self._state, self._changed_s = state, time.monotonic()
        return state is not None and not state.outcome and time.monotonic() - self._changed_s < LEFT_S

    def close(self) -> None:
        self._checking.cancel()
        self._awake.set(False)
        self._phone.set(False)
