"""Keeping the computer from falling asleep during a game, when nobody touches it."""

from contextlib import AbstractContextManager


def stay_awake(with_screen: bool) -> AbstractContextManager[object]:
    """Enter and leave it on one thread. A desktop that offers no way is left alone, and a shut lid still sleeps."""
    from wakepy import keep

    return (keep.presenting if with_screen else keep.running)(on_fail="pass")
