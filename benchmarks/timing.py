"""Timing that several benchmarks share."""

import statistics
import time
from collections.abc import Callable


def cpu_ms(runs: int, work: Callable[[], object]) -> float:
    """The median CPU time of some work."""
    times = []
    for _ in range(runs):
        began = time.process_time()
        work()
        times.append(1000 * (time.process_time() - began))
    return statistics.median(times)
