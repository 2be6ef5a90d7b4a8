"""Python's full garbage collection takes longer than a tap may, so it is done while nobody is touching the screen."""

import gc

from kivy.clock import Clock

QUIET_S = 1.5
RARELY = 100  # Young collections to each full one that Python starts by itself. Its own choice is 10.


def _sweep(_: float) -> None:
    gc.collect()


_sweep_soon = Clock.create_trigger(_sweep, QUIET_S)


def put_off(*_: object) -> None:
    """Something is happening: collect once it has been quiet for a while."""
    _sweep_soon.cancel()
    _sweep_soon()


def spare_what_is_loaded() -> None:
    """Call after a large import. Code never becomes garbage, and need not be searched again."""
    gc.freeze()
    gc.set_threshold(*gc.get_threshold()[:2], RARELY)
