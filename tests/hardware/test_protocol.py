"""The parser and the drivers, with no port: bytes in, meaning out."""

import random
import re
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardware import adalight, protocol
from hardware.adalight import Adalight
from hardware.board import Board
from hardware.driver import EndTurn, Health, Roll
from hardware.pixels import BLUE, DARK, GREEN, RED, for_leds, pips
from hardware.plain_die import PlainDie
from hardware.protocol import LineSplitter, parse, seal, unseal

HELLO = seal("HELLO 1 dice,button,lights 8")
colours = st.tuples(*[st.sampled_from([0, 7, 255])] * 3)


def red(_):
    return (RED,)


def greeted(hello=HELLO):
    board = Board()
    board.receive(hello, 0)
    assert board.transmit(red, 0).startswith(b"HI 1 1 ")
    board.receive(seal("OK 1"), 0)
    return board


def conversation(board, paint, now_s):
    """What the driver says at one moment to a device that answers at once."""
    said = []
    while line := unseal(board.transmit(paint, now_s)):
        word, number, *rest = line.split()
        said.append(" ".join([word, *rest]))
        board.receive(seal(f"OK {number}"), now_s)
    return said


def test_the_checksum_is_crc16_xmodem():
    assert seal("123456789") == b"123456789*31C3\n"  # The catalogued check value.


def test_every_line_in_the_manual_is_sound():
    manual = (Path(__file__).parents[2] / "docs" / "protocol.md").read_bytes()
    lines = re.findall(rb"^(device|app) +([A-Z].*\*\w{4})", manual, re.MULTILINE)
    assert len(lines) > 8
    assert all(parse(line) if speaker == b"device" else unseal(line) for speaker, line in lines)


def test_no_damaged_byte_turns_a_roll_into_something_else():
    line = seal("ROLL 1a2b3c4d 17 4").strip()
    damaged = (line[:at] + bytes([byte]) + line[at + 1 :] for at in range(len(line)) for byte in range(256))
    assert {parse(each) for each in damaged} == {None, protocol.Press("1a2b3c4d 17", 4)}


@pytest.mark.parametrize(
    "text", ["ROLL a 1 0", "ROLL a 1 7", "ROLL a 1", "ROLL a -1 3", "END a", "OK", "HELLO 1", "X 1"]
)
def test_a_sound_line_that_makes_no_sense_is_ignored(text):
    assert parse(seal(text)) is None


words = st.sampled_from(["HELLO", "OK", "ROLL", "END", "1", "2", "6", "0", "9999", "lights", "dice", "a", "", "-1"])
pieces = st.one_of(st.binary(max_size=90), st.just(HELLO), st.lists(words, max_size=5).map(" ".join).map(seal))


@settings(max_examples=400)
@given(st.lists(pieces, max_size=25))
def test_fuzzed_input_never_breaks_a_driver(chunks):
    for driver in (Board(), PlainDie(9600), Adalight(9600)):
        driver.opened(0)
        for now_s, chunk in enumerate(chunks):
            assert set(driver.receive(chunk, now_s)) <= {EndTurn(), *map(Roll, range(1, 7))}
            assert len(driver.transmit(red, now_s)) <= 64


@given(st.lists(st.binary(max_size=90) | st.just(b"\n"), max_size=12))
def test_lines_do_not_depend_on_how_the_bytes_arrive(chunks):
    splitter = LineSplitter()
    assert [line for chunk in chunks for line in splitter.feed(chunk)] == LineSplitter().feed(b"".join(chunks))


@pytest.mark.parametrize("seed", range(5))
def test_over_a_terrible_wire_every_roll_counts_exactly_once(seed):
    chance = random.Random(seed)
    faces = chance.choices(range(1, 7), k=60)
    board, device_lines, counted, acked, now_s = Board(), LineSplitter(), [], 0, 0.0

    def wire(data):
        cut = chance.randrange(len(data) + 1)
        return chance.choice([data] * 4 + [b"", data * 2, data[:cut], data[:cut] + chance.randbytes(3) + data[cut:]])

    while acked < len(faces):
        now_s += 0.3
        assert now_s < 10_000
        if chance.random() < 0.02:
            board.opened(now_s)
        if board.status.health is not Health.READY:
            board.receive(wire(HELLO), now_s)
        counted += board.receive(wire(seal(f"ROLL ab {acked} {faces[acked]}")), now_s)
        for text in filter(None, map(unseal, device_lines.feed(wire(board.transmit(red, now_s))))):
            word, number, *rest = text.split()
            acked += [word, *rest] == ["ACK", "ab", str(acked)]
            counted += board.receive(wire(seal(f"OK {number}")), now_s)
    assert counted == list(map(Roll, faces))


def test_a_late_duplicate_is_acknowledged_but_a_restarted_device_counts_afresh():
    board = greeted()
    lines = ["ROLL aa 1 4", "END aa 2", "ROLL aa 1 4", "END aa 2", "ROLL bb 1 4"]
    assert board.receive(b"".join(map(seal, lines)), 0) == [Roll(4), EndTurn(), Roll(4)]
    assert conversation(board, red, 0)[:3] == ["ACK aa 1", "ACK aa 2", "ACK bb 1"]


@pytest.mark.parametrize(("hello", "cure"), [("HELLO 2 anything at all", "Update the app"), ("HELLO 0", "firmware")])
def test_a_wrong_version_is_named_and_neither_heard_nor_spoken_to(hello, cure):
    board = Board()
    assert board.receive(seal(hello) + seal("ROLL aa 1 4"), 0) == []
    assert board.transmit(red, 60) == b""
    assert board.status.health is Health.TROUBLE
    assert cure in board.status.text


def test_nothing_is_written_before_a_hello():
    board = Board()
    board.receive(b"start\nMarlin 2.1\n", 1)
    assert board.transmit(red, 1) == board.transmit(red, 9) == b""
    assert "has not said hello" in board.status.text


def test_only_changes_are_sent_until_a_refresh_or_a_restart():
    board = greeted()
    whole = ["SET 0 ff0000 000000/7", "SHOW"]
    assert conversation(board, red, 0) == whole
    assert conversation(board, red, 0.5) == []
    assert conversation(board, red, 1.1) == whole
    board.receive(HELLO, 1.2)
    assert conversation(board, red, 1.2)[1:] == whole


def test_a_device_without_lights_is_only_pinged():
    assert conversation(greeted(seal("HELLO 1 dice 0")), red, 0) == ["PING"]


@given(st.lists(colours, min_size=1, max_size=300))
def test_set_lines_fit_an_arduino_and_paint_the_frame(frame):
    painted = []
    for arguments in protocol.set_arguments(tuple(frame)):
        assert len(seal(f"SET 255 {arguments}")) <= 63
        first, *runs = arguments.split()
        assert int(first) == len(painted)
        for run in runs:
            painted += [tuple(bytes.fromhex(run[:6]))] * int(run[7:] or 1)
    assert painted == frame


def test_endless_lines_and_endless_rolls_from_a_deaf_device_take_bounded_memory():
    board, die = greeted(), PlainDie(9600)
    tracemalloc.start()
    for step in range(10_000):
        board.receive(seal(f"ROLL aa {step} 1"), step)
        board.transmit(red, step)
    for _ in range(500):
        assert board.receive(b"1" * 4096, 0) == die.receive(b"1" * 4096, 0) == []
    peak, _ = tracemalloc.get_traced_memory()[1], tracemalloc.stop()
    assert peak < 300_000
    assert "stopped answering" in board.status.text
    assert die.receive(b"\n2\n", 0) == [Roll(2)]


def test_a_plain_die_counts_only_lone_faces():
    die = PlainDie(9600)
    data = b"1\n 2 \r\n3\r3\n0\n7\n12\n4.0\n-5\nrolled 6\n\xff6\n\n5"
    assert die.receive(data, 0) == [Roll(1), Roll(2), Roll(3), Roll(3)]
    die.opened(1)  # The half line belonged to the last connection.
    assert die.receive(b"\n6\n", 1) == [Roll(6)]


def test_a_plain_die_at_the_wrong_speed_gets_a_hint():
    die = PlainDie(115200)
    die.receive(b"\x00\x80\x00", 0)
    assert "115200 baud" in die.status.text


def test_adalight_bytes_are_what_wled_reads():
    assert adalight.encode((RED, GREEN, (1, 2, 3))) == b"Ada\x00\x02\x57\xff\x00\x00\x00\xff\x00\x01\x02\x03"
    assert adalight.encode((BLUE,) * 300) == b"Ada\x01\x2b\x7f" + b"\x00\x00\xff" * 300


def test_adalight_waits_out_the_reset_then_repeats_whole_frames_before_they_lapse():
    strip = Adalight(115200)
    strip.opened(0)
    sent = {tick / 10: data for tick in range(100) if (data := strip.transmit(red, tick / 10))}
    times = list(sent)
    assert times[0] == 2
    assert max(later - earlier for earlier, later in zip(times, [*times[1:], 10], strict=True)) < 1
    assert set(sent.values()) == {adalight.encode((RED,)), b"v"}
    assert "has not answered" in strip.status.text
    assert strip.farewell() == adalight.encode((DARK,))


def test_adalight_starts_on_a_greeting_and_puts_out_what_a_shorter_strip_leaves():
    strip = Adalight(115200)
    strip.opened(0)
    strip.receive(b"A", 0)
    strip.receive(b"da\n", 0)
    assert strip.transmit(lambda _: (RED, RED), 0.1) == adalight.encode((RED, RED))
    assert strip.transmit(red, 0.2) == adalight.encode((RED, DARK))


def test_wled_proves_itself_and_gets_no_level_that_it_would_lose():
    strip = Adalight(115200)
    strip.opened(0)
    assert [strip.transmit(red, now_s)[:1] for now_s in (2, 3)] == [b"A", b"v"]
    assert "Connected" not in strip.status.text
    strip.receive(b"WL", 3)
    strip.receive(b"ED 2405180\r\n", 3)
    assert strip.transmit(lambda _: ((0, 1, 1),), 9)[6:] == b"\x00\x02\x02"
    assert strip.status.text == "Connected: WLED lights."
    for length in range(170, 240):  # No byte, in the header or after it, may be one of WLED's changes of speed.
        sent = strip.transmit(lambda _, n=length: tuple((level, 0, 0) for level in range(n)), length)
        assert sent
        assert not set(sent) & set(range(0xB0, 0xB8))


def test_adalight_never_outruns_a_slow_wire():
    strip = Adalight(9600)
    sent = sum(len(strip.transmit(lambda _, t=tick: ((t % 256, 0, 0),) * 100, tick / 100)) for tick in range(1000))
    assert 5000 < sent < 9600


def test_brightness_scales_but_never_hides_a_lit_led():
    assert for_leds((RED, (255, 128, 0), DARK), 0.2) == ((51, 0, 0), (51, 11, 0), DARK)
    assert for_leds(((0, 0, 40),), 0.01) == ((0, 0, 1),)
    assert for_leds((RED,), 0) == (DARK,)


@pytest.mark.parametrize("length", [8, 11, 30])
def test_every_face_fits_every_strip(length):
    assert [pips(face, RED, length).count(RED) for face in range(1, 7)] == [1, 2, 3, 4, 5, 6]
