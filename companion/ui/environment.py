"""Kivy reads its configuration once, on first import: call `prepare` before importing anything that draws."""

import logging
import os
import sys

from companion.errors import CompanionError

TITLE = "Indignity Companion"
USUAL_PX = (1180, 700)
SMALLEST_SIDE_PX = 600
SMALLEST_SCALED_SIDE_PX = 460  # At 200 %, this fits a 1080p screen with its title and task bars.


def has_display() -> bool:
    """Whether a window could be seen. Kivy's SDL has no Wayland driver, so there it needs XWayland's DISPLAY."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "SDL_VIDEODRIVER")))


def go_headless() -> bool:
    """Before `prepare`: where there is no display, draw off screen. Gives whether nobody can see the window."""
    if not has_display():
        os.environ["SDL_VIDEODRIVER"] = "offscreen"
    return os.environ.get("SDL_VIDEODRIVER") == "offscreen"


def why_no_window(system: str, for_tablet: bool) -> str:
    """The error for a window that cannot be opened, with a cure that the players have not just tried."""
    if for_tablet and system == "linux":
        cure = "Install OpenGL, as in: sudo apt-get install libegl1 libgl1-mesa-dri"
    elif system != "linux":
        cure = "Start the app at this computer's own desktop, which needs OpenGL, or use companion watch."
    elif os.environ.get("WAYLAND_DISPLAY") and not os.environ.get("DISPLAY"):
        cure = "On Wayland the app needs XWayland. Install it, or use companion --tablet or companion watch."
    else:
        cure = "Run this on a desktop with OpenGL, or use companion --tablet or companion watch."
    return f"Cannot open a window. {cure}"


def window_settings(system: str, size_px: tuple[int, int], fullscreen: bool) -> dict[str, object]:
    """Kivy's settings for the window's size. Windows multiplies them by its display scale, so none is sure to fit."""
    smallest_px = SMALLEST_SCALED_SIDE_PX if system == "win32" else SMALLEST_SIDE_PX
    return {
        "width": size_px[0],
        "height": size_px[1],
        "minimum_width": smallest_px,
        "minimum_height": smallest_px,
        "fullscreen": "auto" if fullscreen else 0,
        "window_state": "maximized" if system == "win32" and size_px == USUAL_PX and not fullscreen else "visible",
    }


def prepare(size_px: tuple[int, int] = USUAL_PX, fullscreen: bool = False, for_tablet: bool = False) -> None:
    """Configure Kivy and open its window."""
    if "kivy.core.window" in sys.modules:
        return
    no_window = why_no_window(sys.platform, for_tablet)
    if not has_display():
        raise CompanionError(no_window)
    if sys.platform == "linux" and not (for_tablet or os.environ.get("SDL_VIDEODRIVER")):
        os.environ["SDL_VIDEODRIVER"] = "x11"  # Or, with a DISPLAY that is dead, SDL would draw where nobody sees.
    os.environ.update(
        KIVY_NO_ARGS="1",
        KIVY_NO_CONFIG="1",  # Nothing is read from or written to ~/.kivy.
        KIVY_NO_FILELOG="1",
        KIVY_LOG_MODE="PYTHON",  # Kivy's own mode takes over standard error.
        KIVY_WINDOW="sdl2",
        KIVY_TEXT="sdl2",
        KIVY_IMAGE="tex,sdl2",
        KIVY_AUDIO="sdl2",
    )
    log = logging.getLogger("kivy")
    log.addHandler(logging.NullHandler())
    log.propagate = False

    from kivy.config import Config

    # Kivy drops SDL's finger events on desktops. Windows has its own providers; elsewhere SDL makes one finger the
    # mouse, and a second provider would make each tap fire twice.
    for provider in Config.options("input"):
        if not provider.startswith("wm_"):
            Config.remove_option("input", provider)
    Config.set("input", "mouse", "mouse,disable_multitouch" + (",disable_on_activity" * (sys.platform == "win32")))
    Config.set("kivy", "exit_on_escape", "0")
    Config.set("kivy", "keyboard_mode", "system")
    for name, value in window_settings(sys.platform, size_px, fullscreen).items():
        Config.set("graphics", name, str(value))
    Config.set("graphics", "allow_screensaver", "0")  # The tablet stands untouched for most of a game.
    Config.set("graphics", "multisamples", "0")  # Some drivers refuse it, and edges are smoothed as they are drawn.

    from kivy.clock import Clock
    from kivy.core.window import Window

    if Window is None:
        raise CompanionError(no_window)
    Window.set_title(TITLE)
    Clock.max_iteration = 100  # Wrapped text settles one level of nesting a pass, and all before the frame is drawn.
