"""Opening the app."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING

from companion import remote, vision
from companion.ui.environment import go_headless, prepare
from companion.userdata.log import start_log

if TYPE_CHECKING:
    from companion.play.camera.service import CameraService
    from companion.play.session import Session
    from companion.ui.shell import Shell


def launch(
    source: str | None = None,
    no_camera: bool = False,
    session: Session | None = None,
    camera: CameraService | None = None,
) -> Shell:
    """Put the app in the prepared window: on the play screen if there is a session, else on the home screen."""
    from kivy.core.window import Window

    from companion.ui.shell import Shell
    from companion.ui.unsaved import offer_a_copy

    start_log()
    shell = Shell(source, no_camera)
    shell.on_unsaved = lambda: offer_a_copy(shell)
    Window.add_widget(shell)
    shell.set_camera(camera)
    if session:
        shell.play(session)
    else:
        shell.go_home()
    return shell


def run(
    source: str | None = None,
    no_camera: bool = False,
    fullscreen: bool = False,
    demo: bool = False,
    tablet: bool = False,
) -> None:
    """Run until the window is closed."""
    headless = tablet and go_headless()
    prepare(fullscreen=fullscreen, for_tablet=tablet)
    from kivy.base import ExceptionManager, runTouchApp

    from companion.kit.art.creatures import creature
    from companion.ui.error_handler import CarryOn
    from companion.ui.paint import set_window_icon
    from companion.ui.standby import Standby

    shell = launch(source, no_camera)
    if demo:
        shell.show("demo")
    ExceptionManager.add_handler(CarryOn())
    shell.later(shell.later, set_window_icon, creature("crane"))
    standby = Standby(shell)
    for start in (standby.start, shell.warm_up):
        shell.later(shell.later, start)  # Once a first frame is on the screen.
    try:
        with ExitStack() as leases:
            if tablet:
                from companion.ui.pages.pairing import rejoin_tablet

                rejoin_tablet(shell, headless).announce()
            if source and vision.is_browser(source):  # Its code is printed before set-up asks for it.
                vision.invite_phone(leases.enter_context(remote.open_camera()))
            runTouchApp()
    finally:
        standby.close()
        shell.close()
