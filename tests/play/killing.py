"""Run as a program: rewrites a game's past again and again, and is killed at each SQL statement of it in turn."""

import itertools
import os
import signal
import sqlite3
import sys
from pathlib import Path

from companion.play import intents
from companion.rules.commands import Activate, End, Melee
from tests.play.dice.test_real_dice import ARMIES, FACES
from tests.play.helpers import PLAYERS, Table
from tests.play.referee.test_indignity_by_camera import NEAR


def heal(folder):
    """A frog that was taken for slain turns up a turn later, beside its victim."""
    table = Table(folder, f"game indignity\n{PLAYERS}{NEAR.replace('-150 -300', '-150 -150')}")
    table.hands().hands(frog=None).hands(rear=(600, 0))
    return table, lambda: table.hands(frog=(-5, -55))


def _fought(folder):
    table = Table(folder, f"game skirmish\nplayer red\nplayer blue\n{ARMIES}", app_rolls=False)
    table.session.do(intents.Deal(FACES))
    table.session.play(Activate("r1"), Melee("r1", "b1", 1), End(), Activate("b1"), End())
    return table


def die(folder):
    table = _fought(folder)
    return table, lambda: table.session.do(intents.CorrectDie("r1", 4))


def roll(folder):
    table = _fought(folder)
    return table, lambda: table.session.do(intents.CorrectRoll(6))


REWRITES = {"heal": heal, "die": die, "roll": roll}


def _die_during(rewrite, folder, fatal):
    statements, connect = None, sqlite3.connect

    def hear(_):
        if statements and next(statements) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

    def traced(*arguments, **named):
        connection = connect(*arguments, **named)
        connection.set_trace_callback(hear)
        return connection

    sqlite3.connect = traced
    _, act = rewrite(folder)
    statements = itertools.count()
    act()
    os._exit(0)  # With no tidy closing, just after the last statement.


if __name__ == "__main__":
    for name, rewrite in REWRITES.items():
        for fatal in itertools.count():
            if os.fork() == 0:
                _die_during(rewrite, Path(sys.argv[1], f"{name}-{fatal:03}"), fatal)
            if os.waitstatus_to_exitcode(os.wait()[1]) != -signal.SIGKILL:
                break
