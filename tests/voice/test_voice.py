"""When the voice speaks, and how the words reach the system."""

import os
import shutil
import sys
import wave

import numpy as np
import pytest

from companion.doctor.checks import check_voice
from companion.rules.commands import End
from companion.voice import speaker
from companion.voice.speaker import SystemSpeaker
from companion.voice.voice import STALE_S, Voice
from tests.hardware.helpers import wait_for

DUEL = "figure r red frog at 0 0 radius 12\nfigure b blue frog at 600 0 radius 12"
REAL_START = SystemSpeaker.start


class SlowSpeaker:
    """Goes on speaking until it is stopped."""

    def __init__(self):
        self.said, self.busy = [], False

    def start(self, text):
        self.busy = True
        self.said.append(text)

    def stop(self):
        self.busy = False


@pytest.fixture
def speaking(start):
    """A table, and a voice that is in the middle of saying whose turn it is."""
    table, voice = start(DUEL).hands(), Voice(speaker=SlowSpeaker())
    voice.follow(table.session)
    wait_for(lambda: voice.speaker.said)
    yield table, voice
    voice.close()


def next_said(voice):
    count = len(voice.speaker.said)
    voice.speaker.stop()
    return wait_for(lambda: voice.speaker.said[count:])[0]


def test_a_call_interrupts(speaking):
    table, voice = speaking
    table.hands(r=(-400, 0))
    wait_for(lambda: "too far" in voice.speaker.said[-1])


def test_turns_that_have_gone_by_are_not_announced(speaking):
    table, voice = speaking
    for _ in range(2):
        table.session.play(End())
    assert "red" in next_said(voice).lower()


def test_old_news_is_dropped():
    now_s = [0.0]
    voice = Voice(speaker=SlowSpeaker(), clock=lambda: now_s[0])
    voice.say("First.")
    wait_for(lambda: voice.speaker.said)
    voice.say("Old.")
    now_s[0] += STALE_S + 1
    voice.say("New.")
    assert next_said(voice) == "New."
    voice.close()


@pytest.mark.parametrize(("level", "count"), [("off", 0), ("calls", 1)])
def test_the_setting_limits_what_is_said(start, spoken, level, count):
    table, voice = start(DUEL).hands(), Voice(level)
    voice.follow(table.session)
    table.session.play(End())
    table.hands(b=(600, 500))
    voice.close(finish=True)
    assert ["too far" in text for text in spoken] == [True] * count


def test_a_name_reaches_the_child_process_as_plain_words(tmp_path):
    copy = "import sys, pathlib; pathlib.Path(sys.argv[1]).write_bytes(sys.stdin.buffer.read())"
    system = SystemSpeaker((sys.executable, "-c", copy, str(tmp_path / "said")))
    REAL_START(system, "--help $(Zoë) [[rate 1]]\n!-!<b>\x01, your turn.")
    wait_for(lambda: not system.busy)
    assert (tmp_path / "said").read_text("utf-8") == "help $(Zoë) rate 1 !-! b , your turn.\n"


@pytest.mark.skipif(not (shutil.which("espeak-ng") or os.environ.get("CI")), reason="needs espeak-ng")
def test_a_call_is_rendered_to_sound(tmp_path):
    system = SystemSpeaker((*speaker.PROGRAMS[1], "-w", str(tmp_path / "call.wav")))
    REAL_START(system, "That is half a finger too far for Zoë's tiger.")
    wait_for(lambda: not system.busy)
    with wave.open(str(tmp_path / "call.wav")) as sound:
        seconds, samples = sound.getnframes() / sound.getframerate(), np.frombuffer(sound.readframes(10**6), np.int16)
    assert 2 < seconds < 5 and samples.std() > 1000


@pytest.mark.parametrize(("system", "program"), [("darwin", "say"), ("linux", "espeak-ng"), ("win32", sys.executable)])
def test_each_system_has_its_voice(monkeypatch, system, program):
    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(sys, "platform", system)
    assert speaker.voice_command()[0] == program


def test_the_doctor_says_how_to_get_a_voice(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    monkeypatch.setattr(sys, "platform", "linux")
    assert (check_voice().status, "espeak-ng" in check_voice().cure, Voice().is_missing) == ("warning", True, True)
