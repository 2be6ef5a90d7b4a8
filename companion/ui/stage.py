"""The surface that the app is laid out on: the computer's window, or a tablet while one is the screen."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from kivy.core.window import Window
from kivy.metrics import Metrics


@dataclass(frozen=True)
class Tablet:
    size_px: tuple[int, int]
    density: float
    outbox: Path  # Where a file for the tablet is written.
    download: Callable[[Path], None]


tablet: Tablet | None = None  # Set by the mirror alone.


def size_px() -> tuple[int, int]:
    """Use this, and not Window.size."""
    return tablet.size_px if tablet else tuple(Window.size)


def density() -> float:
    return tablet.density if tablet else float(Metrics.density)
