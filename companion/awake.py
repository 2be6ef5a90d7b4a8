"""Keeping the computer from falling asleep during a game, when nobody touches it."""

from contextlib import AbstractContextManager


def stay_awake() -> AbstractContextManager[object]:
    """Enter and leave it on one thread. A desktop that offers no way is left alone, and a shut lid still sleeps."""
    from wakepy import keep

    return keep.running(on_fail="pass")
