"""`companion hardware`, run as a user would."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager

from hardware.protocol import seal
from tests.hardware.emulator import ROLL_PIN, EmulatedBoard
from tests.hardware.helpers import PATIENCE_S, wait_for


@contextmanager
def trying(port, kind, seconds=600):
    command = [sys.executable, "-m", "companion", "hardware", "test", "--json", "--seconds", str(seconds)]
    with subprocess.Popen(
        [*command, "--port", port, "--kind", kind], stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def test_a_plain_die_prints_a_line_a_roll(new_cable):
    cable = new_cable()
    with trying(cable.path, "die") as process:
        assert "Connected" in process.stderr.readline()
        cable.write(b"ready\r\n3\r\n9\r\n3\r\n6\r\n")
        assert [json.loads(process.stdout.readline()) for _ in range(3)] == [{"roll": 3}, {"roll": 3}, {"roll": 6}]


def test_a_strip_gets_whole_frames_and_the_command_ends_by_itself(new_cable):
    cable, heard = new_cable(), bytearray()
    with trying(cable.path, "adalight", seconds=0.5) as process:
        wait_for(lambda: heard.extend(cable.read()) or process.poll() is not None)
        assert (process.returncode, process.stdout.read()) == (0, "")
    heard += cable.read()
    frames = [heard[at : at + 96] for at in range(0, len(heard), 96)]
    assert all(len(frame) == 96 and frame.startswith(b"Ada\x00\x1d\x48") for frame in frames)
    assert any(frames[0][6:])
    assert not any(frames[-1][6:])


def test_the_board_runs_the_pattern_and_its_roll_is_printed(tmp_path):
    with EmulatedBoard(tmp_path) as board, trying(board.path, "board") as process:
        wait_for(lambda: (board.leds[0], board.leds[15], board.leds[29]) == ((76, 0, 0), (0, 76, 0), (0, 0, 76)))
        board.press(ROLL_PIN)
        face = json.loads(process.stdout.readline())["roll"]
        wait_for(lambda: any(sum(map(any, frame)) == face for frame in board.frames))


def test_a_wrong_version_gets_one_line(new_cable):
    cable = new_cable()
    with trying(cable.path, "board") as process:
        wait_for(lambda: cable.write(seal("HELLO 9")) or process.poll() is not None)
        out, err = process.communicate(timeout=PATIENCE_S)
    assert (process.returncode, out, err.count("\n")) == (1, "", 1)
    assert "version 9" in err


def test_a_missing_port_or_an_ordinary_file_gets_one_line_and_is_not_written_to(companion, tmp_path):
    (tmp_path / "notes").write_text("mine")
    for name in ("absent", "notes"):
        done = companion("hardware", "test", "--port", tmp_path / name, "--kind", "adalight")
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
        assert "companion hardware list" in done.stderr
    assert (tmp_path / "notes").read_text() == "mine"


def test_list_shows_a_remembered_device_that_is_unplugged(companion, fixtures, data_home):
    data_home.mkdir()
    shutil.copy(fixtures / "formats" / "devices-v1.json", data_home / "devices.json")
    rows = [json.loads(line) for line in companion("hardware", "list", "--json").stdout.splitlines()]
    assert [(row["port"], row["plugged_in"]) for row in rows if row["kind"] == "board"] == [("COM7", False)]
