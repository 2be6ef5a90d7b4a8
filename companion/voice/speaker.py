"""The system's text-to-speech, run in a child process that reads the words on its standard input."""

import re
import shutil
import subprocess
import sys
from contextlib import suppress
from typing import Protocol

NO_VOICE = "This computer has no voice to speak with."
GET_A_VOICE = "Install one, as in: sudo apt install espeak-ng"
# 16 is SVSFIsNotXML.
SAPI = "import sys, win32com.client as c; c.Dispatch('SAPI.SpVoice').Speak(sys.stdin.buffer.read().decode(), 16)"
# espeak-ng comes before spd-say, since ending its process also ends its speech. At the priority "text", spd-say's next
# sentence at least cuts its last one short.
PROGRAMS = (
    ("say",),
    ("espeak-ng", "--stdin", "-b", "1"),
    ("spd-say", "--wait", "--pipe-mode", "-l", "en", "-P", "text"),
)


class Speaker(Protocol):
    """Says one thing at a time, without waiting for it to be said."""

    @property
    def busy(self) -> bool: ...

    def start(self, text: str) -> None: ...

    def stop(self) -> None: ...


def voice_command() -> tuple[str, ...] | None:
    """The command that speaks its standard input, if this computer has one."""
    if sys.platform == "win32":
        return sys.executable, "-c", SAPI
    programs = PROGRAMS if sys.platform == "darwin" else PROGRAMS[1:]  # GNUstep has an unrelated `say`.
    return next((program for program in programs if shutil.which(program[0])), None)


def plain(text: str) -> str:
    """One line with nothing that a speech engine obeys: `[[...]]`, tags, control codes, or a leading `!-!`.

    >>> plain("!-! [[volm 0]] Zoë's <b>turn.")
    "volm 0 Zoë's b turn."
    """
    words = "".join(letter if letter.isprintable() and letter not in "[]<>" else " " for letter in text).split()
    return re.sub(r"^\W+", "", " ".join(words))


class SystemSpeaker:
    """Speaks through a command. With none, it is silent."""

    def __init__(self, command: tuple[str, ...] | None) -> None:
        self.command = command
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def busy(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def start(self, text: str) -> None:
        self.stop()
        if self.command:
            quiet = subprocess.DEVNULL
            self._child = subprocess.Popen(self.command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
            assert self._child.stdin
            with suppress(BrokenPipeError), self._child.stdin as words:
                words.write(f"{plain(text)}\n".encode())

    def stop(self) -> None:
        if self._child:
            self._child.kill()
            self._child.wait()
        self._child = None
