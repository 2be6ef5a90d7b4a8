"""Devices in a game: the settings file, several at once, and a whole round with the real firmware."""

import shutil

import pytest

from companion.devices.devices import Devices
from companion.devices.settings import load_device_settings
from companion.journal.journal import Journal
from companion.play.intents import Equip
from companion.play.session import Session
from companion.rules.commands import Activate, Assign, Dice, Melee
from companion.rules.events import Attacked
from hardware import adalight
from hardware.driver import Health, Kind
from hardware.pixels import DARK
from hardware.ports import Port
from hardware.protocol import seal
from tests.devices.games import indignity, played, skirmish, spelt
from tests.hardware.emulator import END_TURN_PIN, ROLL_PIN, EmulatedBoard
from tests.hardware.helpers import wait_for


class Clock:
    """Moves only when told, so a flash cannot be missed on a slow machine."""

    now_s = 0.0

    def __call__(self):
        return self.now_s


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def devices(clock):
    with Devices(clock) as devices:
        devices.length = 16
        yield devices


@pytest.fixture
def journal(data_home):
    with Journal(data_home) as journal:
        yield journal


def start(setup, journal, devices):
    session = Session.start(setup, journal, app_rolls=False)
    devices.attach(session)
    return session


def connect(devices, path, kind):
    devices.connect(Port(str(path)), kind)
    wait_for(lambda: devices.connected[-1].status.health is Health.READY, lambda: devices.connected)


def test_a_skirmish_round_with_the_real_firmware(tmp_path, journal, devices, clock):
    def strip_says(letters):
        wait_for(lambda: spelt(board.leds) == letters, lambda: f"for {letters!r}, with {spelt(board.leds)!r}")

    def roll():
        """Press the button, and read the result off the LED pin."""
        board.press(ROLL_PIN)
        strip_says("")
        clock.now_s += 0.5
        face = wait_for(lambda: spelt(board.leds).count("w"))
        clock.now_s += 10
        wait_for(lambda: spelt(board.leds).strip(" w"))
        return face

    with EmulatedBoard(tmp_path) as board:
        connect(devices, board.path, Kind.BOARD)
        assert devices.has_dice
        session = start(skirmish(damage="locations"), journal, devices)
        session.do(Equip(camera=True, die=True))  # So that a go outlasts its actions, whatever is rolled.
        strip_says("rrr rrbb")

        first = roll()
        strip_says("rrr rbb")
        ann, bo = sorted([first, roll()]), sorted([roll(), roll()])
        assert {name: sorted(dice) for name, dice in session.state.dice.items()} == {"Ann": ann, "Bo": bo}
        played(session, Assign("a1", ann[0]), Assign("a2", ann[1]), Assign("b1", bo[0]))
        strip_says("bbb")
        played(session, Assign("b2", bo[1]), Activate("a1"))
        strip_says(f"r{'w' * ann[0]} brb")
        assert board.leds[1] == (76, 76, 76)

        session.play(Melee("a1", "b1", location="head"))
        board.press(END_TURN_PIN)
        wait_for(lambda: (devices.notice or "").startswith("Roll to hit"))
        face = roll()
        attacks = [event for action in session.game.actions for event in action.events if isinstance(event, Attacked)]
        assert [attack.roll for attack in attacks] == [face]
        strip_says(f"r{'w' * (ann[0] - 1)} brb")

        board.unplug()
        wait_for(lambda: not devices.has_dice)
        board.plug()
        strip_says(f"r{'w' * (ann[0] - 1)} brb")

        for figure, letters in [
            ("b1", f"b{'w' * bo[0]} rb"),
            ("a2", f"r{'w' * ann[1]} b"),
            ("b2", f"b{'w' * bo[1]}"),
        ]:
            board.press(END_TURN_PIN)
            strip_says(letters)
            played(session, Activate(figure))
            clock.now_s += 10
        board.press(END_TURN_PIN)
        strip_says("bbb bbrr")
        assert session.state.round == 2
    assert journal.replay(session.game_id).state == session.state
    origins = [step.dice_from for step in journal.record(session.game_id).steps if step.dice_from]
    assert origins == [f"Companion board on {board.path}"] * 3


def test_a_plain_die_and_a_strip_work_at_once(new_cable, journal, devices, clock, monkeypatch):
    monkeypatch.setattr(adalight, "RESET_S", 0)
    die, strip, heard = new_cable(), new_cable(), bytearray()
    connect(devices, die.path, Kind.DIE)
    connect(devices, strip.path, Kind.ADALIGHT)
    session = start(skirmish(), journal, devices)
    die.write(b"2\n5\n1\n1\n")
    wait_for(lambda: session.state.phase == "assign" and not any(map(any, devices.pixels())))
    assert {name: sorted(dice) for name, dice in session.state.dice.items()} == {"Ann": [2, 5], "Bo": [1, 1]}
    clock.now_s, devices.brightness = 14, 1
    wait_for(lambda: heard.extend(strip.read()) or adalight.encode(((255, 0, 0),) * 3 + (DARK,) * 13) in heard)


def test_a_roll_that_nobody_asked_for_is_ignored_visibly(new_cable, journal, devices, clock):
    die = new_cable()
    connect(devices, die.path, Kind.DIE)
    die.write(b"2\n")
    assert "no game" in wait_for(lambda: devices.notice)
    session = played(start(skirmish(), journal, devices), Dice("Ann", (1, 2)), Dice("Bo", (3, 4)))
    before = session.state
    die.write(b"3\n")
    wait_for(lambda: devices.notice == "A 3 was rolled, but nobody asked for it.")
    clock.now_s = 0.2
    assert spelt(devices.pixels()) == "? ? ?"
    assert session.state == before
    clock.now_s = 60
    assert devices.notice is None


def test_a_double_press_ends_one_turn(new_cable, journal, devices):
    cable = new_cable()
    session = start(indignity(), journal, devices)
    devices.connect(Port(str(cable.path)), Kind.BOARD)
    wait_for(lambda: cable.write(seal("HELLO 1 button 0")) or cable.answer())
    cable.write(seal("END aa 1") + seal("END aa 2"))
    assert "twice" in wait_for(lambda: devices.notice)
    assert (session.state.to_act, session.state.turn) == ("Bo", 2)


def test_the_mirror_needs_no_device_and_follows_only_the_attached_game(journal, devices):
    old = start(skirmish(), journal, devices)
    start(indignity(), journal, devices)
    played(old, Dice("Ann", (1, 2)))
    assert spelt(devices.pixels()) == "rrr rrr"
    devices.detach()
    assert devices.pixels() == (DARK,) * 16


def test_devices_and_settings_are_remembered_until_forgotten(new_cable):
    port = Port(str(new_cable().path))
    with Devices() as devices:
        devices.connect(port, Kind.BOARD)
        devices.connect(port, Kind.DIE, 9600)
        wait_for(lambda: devices.has_dice)
        devices.length, devices.brightness = 5000, -1
    with Devices() as devices:
        wait_for(lambda: devices.has_dice)
        assert [(each.port, each.kind, each.baud) for each in devices.connected] == [(port, Kind.DIE, 9600)]
        assert (devices.length, devices.brightness) == (300, 0)
        devices.forget(port)
        assert devices.connected == []
    assert load_device_settings().devices == ()


def test_the_first_format_still_opens(fixtures, data_home):
    data_home.mkdir()
    shutil.copy(fixtures / "formats" / "devices-v1.json", data_home / "devices.json")
    settings = load_device_settings()
    assert (settings.length, settings.brightness, settings.devices[0].port.usb_id) == (60, 0.5, "2341:0043")


@pytest.mark.parametrize(
    ("stored", "said", "kept"),
    [(b'{"version": 2}', "newer release", True), (b'{"length": 0}', "damaged", False), (b"\xff{", "damaged", False)],
)
def test_an_unusable_file_stops_nothing_and_a_newer_one_is_left_untouched(data_home, stored, said, kept):
    data_home.mkdir()
    (data_home / "devices.json").write_bytes(stored)
    with Devices() as devices:
        assert said in devices.trouble
        devices.length = 40
        assert len(devices.pixels()) == 40
    assert ((data_home / "devices.json").read_bytes() == stored) == kept
