"""Whether a table that is said to be bare really is."""

from dataclasses import replace

from calibration.table import Table
from companion.vision.detection.finder import Finder
from companion.vision.types import Army

ANY_PAPER = Army("any", "white")  # The finder needs an army, but counts things of every colour.


def truly_bare(table: Table) -> tuple[Table, int]:
    """The table, without its picture of the bare table if figures stand in that; and how many do.

    Against such a picture, the figures in it could never be seen.
    """
    without = replace(table, empty=None)
    figures = 0 if table.empty is None else Finder([ANY_PAPER], without).count_things(table.empty)
    return without if figures else table, figures
