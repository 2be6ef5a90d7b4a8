"""The devices page and the strip on the screen, with a pty for a USB device."""

import pytest

from companion.devices.settings import load_device_settings
from companion.ui.devices.strip import LightStrip
from hardware.driver import Kind
from hardware.pixels import DARK
from hardware.ports import Port
from tests.hardware.helpers import Cable
from tests.ui.setup.helpers import key_in, to_last_page


@pytest.fixture
def plugged(monkeypatch):
    """The ports that the system lists."""
    ports = []
    monkeypatch.setattr("hardware.ports.list_ports", lambda: list(ports))
    monkeypatch.setattr("hardware.link.RETRY_EVERY_S", 0.1)
    return ports


@pytest.fixture
def cable(tmp_path, plugged):
    cable = Cable(tmp_path / "tty0").plug()
    plugged.append(Port(str(cable.path), "[b]Gadget[/b]"))
    yield cable
    cable.unplug()


def connect(ui, kind):
    ui.tap("Devices")
    ui.tap("[b]Gadget[/b]")
    ui.tap(kind.label)


def test_a_port_shows_up_when_it_is_plugged_in(plugged, ui):
    ui.tap("Devices")
    assert ui.sees("Plug in a USB lead")
    ui.check("devices-none")
    plugged.append(Port("COM7", "USB Serial Device"))
    ui.wait_for("USB Serial Device (COM7)")
    ui.check("devices-kind", lambda: ui.tap("COM7"))


def test_a_plain_die_is_connected_at_its_own_speed_tried_and_forgotten(cable, ui):
    connect(ui, Kind.DIE)
    ui.check("devices-baud")
    ui.tap("Connect")
    assert [(each.kind, each.baud) for each in load_device_settings().devices] == [(Kind.DIE, 9600)]
    ui.wait_for("roll button")
    cable.write(b"4\n")
    ui.wait_for("Rolled 4")
    ui.check("devices-die")
    cable.unplug()
    ui.wait_for(lambda: not ui.app.devices.has_dice)
    ui.tap("Forget")
    assert load_device_settings().devices == ()


def test_nothing_is_sent_until_a_strip_is_chosen_and_then_it_gets_the_settings(cable, ui):
    connect(ui, Kind.ADALIGHT)
    assert cable.read() == b""
    ui.tap("Connect")
    ui.tap("Lights")
    key_in(ui, 12)
    ui.tap("More brightness")
    ui.tap("Test the lights")
    ui.wait_for(lambda: b"Ada\x00\x0b" in cable.read())
    strip = ui.widgets(LightStrip)[0]
    ui.wait_for(lambda: len(strip.frame) == 12 and set(strip.frame) != {DARK})
    ui.check("devices-strip")
    assert (load_device_settings().length, load_device_settings().brightness) == (12, pytest.approx(0.4))
    ui.tap("Back")
    assert not ui.app.devices.testing


def test_the_strip_on_the_play_screen_shows_whose_turn_it_is_once_there_are_lights(cable, plugged, ui):
    to_last_page(ui, "Indignity")
    ui.tap("Start!")
    assert not ui.widgets(LightStrip)
    ui.app.devices.connect(plugged[0], Kind.ADALIGHT)
    ui.wait_for(lambda: ui.widgets(LightStrip))
    strip = ui.widgets(LightStrip)[0]
    ui.wait_for(lambda: set(strip.frame) - {DARK})
    red, _, blue = ui.screenshot().getpixel((strip.x + strip.width / 60 + 2, ui.app.height - strip.center_y))
    assert red > 2 * blue


def test_a_port_that_the_system_does_not_list_is_typed(cable, plugged, ui):
    plugged.clear()
    ui.tap("Devices")
    ui.tap("Type a port's name")
    ui.type(str(cable.path))
    ui.tap("Done")
    ui.tap(Kind.DIE.label)
    ui.tap("Connect")
    ui.wait_for("roll button")
    cable.write(b"2\n")
    ui.wait_for("Rolled 2")
