"""Whether there can be a window, and what is said when there cannot."""

import pytest

from companion.ui import environment


def test_wayland_without_xwayland_is_no_display(monkeypatch):
    monkeypatch.setattr(environment.sys, "platform", "linux")
    monkeypatch.setattr(environment.os, "environ", {"WAYLAND_DISPLAY": "wayland-0"})
    assert not environment.has_display() and "XWayland" in environment.why_no_window("linux", for_tablet=False)
    assert environment.go_headless()


@pytest.mark.parametrize("system", ["linux", "win32", "darwin"])
def test_the_cure_for_no_window_is_never_the_command_just_typed(system):
    assert "--tablet" not in environment.why_no_window(system, for_tablet=True)
