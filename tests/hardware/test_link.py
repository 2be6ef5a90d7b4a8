"""The link's thread and real pyserial, against devices that misbehave on a pty."""

import errno
import random
import threading
from contextlib import closing

import pytest
import serial
from msgspec.structs import replace

from hardware import adalight, ports
from hardware.driver import Health, Kind, Roll
from hardware.errors import HardwareError
from hardware.link import Link
from hardware.pixels import DARK, RED
from hardware.ports import Port, find_again
from hardware.protocol import seal
from tests.hardware.helpers import wait_for

UNO = Port("/dev/ttyACM0", "Uno", "2341:0043", "8573531", "1-2")
CLONE = Port("/dev/ttyUSB0", "USB Serial", "1a86:7523", "", "1-3")


def linked(port, kind, inputs):
    return closing(Link(port, kind, lambda _: (RED,), inputs.append))


def hear(cable, word):
    return wait_for(lambda: [line for line in cable.answer() if line.startswith(word)])[0]


def greet(cable, link):
    def greeted():
        cable.write(seal("HELLO 1 dice,lights 8"))
        return cable.answer()

    wait_for(greeted)
    assert hear(cable, "SET").endswith(" 0 ff0000 000000/7")
    wait_for(lambda: link.status.health is Health.READY)


def test_noise_half_lines_and_duplicates_leave_each_roll_counted_once(new_cable):
    cable, inputs = new_cable(), []
    with linked(Port(str(cable.path)), Kind.BOARD, inputs) as link:
        greet(cable, link)
        one, two = seal("ROLL aa 1 3"), seal("ROLL aa 2 5")
        cable.write(random.Random(1).randbytes(20_000) + b"\n" + one[:9])
        cable.write(one[9:] + one + b"x" * 200_000 + two + two[:12] + b"\n" + two + one + seal("ROLL aa 3 6"))
        wait_for(lambda: Roll(6) in inputs)
    assert inputs == [Roll(3), Roll(5), Roll(6)]


def test_unplugged_mid_roll_it_is_found_under_its_new_name_and_told_everything_again(new_cable, monkeypatch):
    first, second, inputs = new_cable(), new_cable(), []
    present = [replace(UNO, path=str(first.path))]
    monkeypatch.setattr(ports, "list_ports", lambda: list(present))
    with linked(present[0], Kind.BOARD, inputs) as link:
        greet(first, link)
        first.write(seal("ROLL aa 1 3") + seal("ROLL aa 2 5")[:-3])
        wait_for(lambda: inputs)
        present[:] = [replace(CLONE, path=str(first.path))]  # A stranger takes over the old name.
        first.unplug()
        first.plug()
        wait_for(lambda: link.status.health is Health.UNPLUGGED)
        present.append(replace(UNO, path=str(second.path), socket="2-1"))
        greet(second, link)
        second.write(seal("ROLL aa 1 3") + seal("ROLL aa 2 5"))
        wait_for(lambda: Roll(5) in inputs)
    assert inputs == [Roll(3), Roll(5)]
    assert first.read() == b""


def test_a_strip_that_never_reads_is_reported_and_holds_up_nobody(new_cable, monkeypatch):
    monkeypatch.setattr(ports, "WRITE_WAIT_S", 0.2)
    monkeypatch.setattr(adalight, "RESET_S", 0)
    stuck, die, inputs = new_cable(), new_cable(), []
    stuck.jam()
    threads = set(threading.enumerate())
    with (
        linked(Port(str(stuck.path)), Kind.ADALIGHT, []) as strip,
        linked(Port(str(die.path)), Kind.DIE, inputs) as link,
    ):
        wait_for(lambda: "not taking any data" in strip.status.text)
        wait_for(lambda: link.status.health is Health.READY)
        die.write(b"4\r\n")
        assert wait_for(lambda: inputs) == [Roll(4)]
    wait_for(lambda: set(threading.enumerate()) <= threads)
    assert die.read() == b""


def test_a_strip_is_left_dark(new_cable, monkeypatch):
    monkeypatch.setattr(adalight, "RESET_S", 0)
    cable, heard = new_cable(), bytearray()
    with linked(Port(str(cable.path)), Kind.ADALIGHT, []) as link:
        wait_for(lambda: link.status.health is Health.READY)
    wait_for(lambda: heard.extend(cable.read()) or heard.endswith(adalight.encode((DARK,))))
    assert heard.startswith(adalight.encode((RED,)))


def test_a_busy_port_gets_its_cure_and_connects_once_it_is_free(new_cable):
    path = str(new_cable().path)
    with ports.open_port(path, 9600) as other, linked(Port(path), Kind.DIE, []) as link:
        wait_for(lambda: "in use by another program. Close" in link.status.text)
        other.close()
        wait_for(lambda: link.status.health is Health.READY)


@pytest.mark.parametrize(
    ("error", "cure"),
    [
        (serial.SerialException(errno.EACCES, "could not open port"), "usermod -aG dialout"),
        (serial.SerialException(errno.EBUSY, "could not open port"), "serial monitor"),
        (serial.SerialException("could not open port 'COM3': PermissionError(13, 'Zugriff')"), "serial monitor"),
        (serial.SerialException("could not open port 'COM3': FileNotFoundError(2, 'x')"), "Plug the device in"),
    ],
)
def test_each_failure_to_open_names_its_cure(monkeypatch, tmp_path, error, cure):
    def refuse(*_, **__):
        raise error

    monkeypatch.setattr(serial, "Serial", refuse)
    monkeypatch.setattr(ports.sys, "platform", "linux")
    with pytest.raises(HardwareError, match=cure):
        ports.open_port(str(tmp_path / "tty"), 9600)


@pytest.mark.parametrize("serial_number", ["", "0001"])
def test_a_device_with_no_serial_number_of_its_own_is_known_only_in_its_socket(serial_number):
    chosen = replace(CLONE, serial_number=serial_number)
    renamed, lookalike = replace(chosen, path="/dev/ttyUSB1"), replace(chosen, socket="1-4")
    assert find_again(chosen, [lookalike, renamed]) == renamed
    assert find_again(chosen, [lookalike]) is None


def test_a_twin_with_another_serial_number_is_not_it():
    assert find_again(UNO, [replace(UNO, serial_number="999")]) is None
    assert find_again(Port(UNO.path), [UNO]) is None


@pytest.mark.parametrize(
    ("kind", "usb_id", "raised"),
    [(Kind.ADALIGHT, "1a86:7523", False), (Kind.ADALIGHT, "303a:1001", True), (Kind.BOARD, "1a86:7523", True)],
)
def test_only_a_strip_behind_a_bridge_chip_has_its_control_lines_lowered(monkeypatch, kind, usb_id, raised):
    port, opened = Port("COM9", usb_id=usb_id), []

    def refuse(wire):
        opened.append((wire.dtr, wire.rts))
        raise FileNotFoundError

    monkeypatch.setattr(ports, "list_ports", lambda: [port])
    monkeypatch.setattr("serial.Serial.open", refuse)
    with linked(port, kind, []):
        wait_for(lambda: opened)
    assert opened[0] == (raised, raised)
