"""Choosing the camera by its picture."""

from __future__ import annotations

import re
from functools import partial

from kivy.uix.widget import Widget

from companion.ui import theme
from companion.ui.setup.camera.live import LiveStep
from companion.ui.setup.camera_wizard import CameraWizard
from companion.ui.setup.wizard import aside, note
from companion.ui.widgets.buttons import Button, Tappable
from companion.ui.widgets.entry import ask_text
from companion.ui.widgets.layout import Flow
from companion.ui.widgets.pictures import Icon
from companion.ui.widgets.text import Text
from companion.vision import BROWSER, WebcamInfo, cameras, is_browser, likeliest, parse_address, source_name


class PickStep(LiveStep[CameraWizard, None]):
    lists_cameras = True

    def __init__(self, wizard: CameraWizard) -> None:
        super().__init__(wizard)
        self._webcams: list[WebcamInfo] | None = None
        self._address = "http://"

    def title(self) -> str:
        return "Which camera?"

    def is_settled(self) -> bool:
        return self.wizard.is_quick and bool(self.app.camera or self.wizard.usual_camera)

    def enter(self) -> None:
        self._search()

    def facts(self) -> object:
        return self.app.camera, self._webcams

    def trouble_note(self) -> Widget | None:
        return note(self.trouble, colour=theme.BAD_WASH) if self.trouble else None

    def panel(self) -> list[Widget | None]:
        app = self.app
        names = {each.spec: each.name for each in self._webcams or ()}
        for spec in filter(None, (app.source, app.settings.camera, app.camera.spec if app.camera else None)):
            names.setdefault(spec, _label(spec))
        if self._webcams is None:
            advice = "Looking for cameras…"
        elif names:
            advice = "Tap a camera to see what it sees."
        else:
            advice = "I cannot find a camera. Plug one in, or use a phone."
        without = "Play by touch" if self.wizard.is_quick else "Camera off"
        return [
            Text(advice),
            *(self._offer(spec, name) for spec, name in names.items()),
            Flow(
                Button("Use a phone", self._use_phone, icon="tablet"),
                Button("Type an address", self._ask_address, icon="keyboard"),
                Button("Look again", self._search, icon="search"),
                Button(without, self.wizard.without_camera, icon="hand"),
            ),
            aside("Any phone on the same Wi-Fi will do, with nothing to install. An address is for a camera app."),
        ]

    def foot(self) -> Widget:
        return self.onward("Use this camera", self._use, self.frame is not None)

    def _offer(self, spec: str, name: str) -> Widget:
        chosen = self.app.camera is not None and self.app.camera.spec == spec
        return Tappable(
            Icon("tick" if chosen else "camera"),
            Text(name, "label", one_line=True),
            on_tap=None if chosen else partial(self._preview, spec),
            name=name,
            colour=theme.GOLD if chosen else theme.CARD,
        )

    def _search(self) -> None:
        self.work(cameras, self._found)

    def _found(self, webcams: list[WebcamInfo]) -> None:
        self._webcams = webcams
        guess = likeliest(webcams)
        first = self.app.source or self.app.settings.camera or (guess.spec if guess else "")
        if first and not self.app.camera:
            self._preview(first)
        self.update()

    def _preview(self, spec: str) -> None:
        self.wizard.open_camera(spec)
        self.refresh()

    def _use_phone(self) -> None:
        if not (self.app.camera and is_browser(self.app.camera.spec)):
            self._preview(BROWSER)
        self.app.later(self.app.pair_phone, True)

    def _ask_address(self) -> None:
        def typed(address: str) -> None:
            # The field starts with http://, and a pasted address brings its own.
            address = re.sub(r"(?i)^http://\s*(?=https?://)", "", address)
            if address.removeprefix("http://"):
                self._address = address if parse_address(address) else f"http://{address}"
                self._preview(self._address)

        ask_text("The phone's address, such as 192.168.1.7:8080", self._address, typed)

    def _use(self) -> None:
        app = self.app
        if app.camera and app.camera.spec != app.source:  # One from the command line is for this launch only.
            app.change_settings(camera=app.camera.spec, use_camera=True)
        self.wizard.next()


def _label(spec: str) -> str:
    """A stream's address without its password, or a file's name without its folders."""
    if is_browser(spec):
        return "A phone"
    return source_name(spec) if parse_address(spec) else spec.replace("\\", "/").rpartition("/")[2]
