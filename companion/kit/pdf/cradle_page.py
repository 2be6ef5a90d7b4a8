"""A cradle, cut from a cereal box: a channel whose two walls are slotted for a phone that leans forward."""

import math

import shapely

from companion.kit.art.rigs import on_a_box
from companion.kit.art.shapes import CREAM, INK, Point, Shape, placed
from companion.kit.pdf.sheet import FAINT, LEFT, RIGHT, Page, Sheet

TILT_DEG = 40.0  # Below level. From 40 cm up at the end of a 120 cm table, both ends are then equally well in view.
LENGTH_MM = 70.0  # From back to front: the depth of a cereal box's top.
FLOOR_MM = 80.0  # Between the walls. The lens, at one end of the phone, looks past them.
WALL_MM = 50.0
SLOT_MM = 12.0  # A phone in its case.
SLOT_FOOT_MM = (20.0, 14.0)  # From the back and from the floor. The phone's weight then falls well inside the floor.
STEPS = (
    "Glue this page to a side of a cereal box. Cut round the shape, and cut out the two slots. For a heavy phone, "
    "glue two layers of card together first.",
    "Fold both walls up on the dashes. Put a strip of tape across their tops, at the back, to hold them upright.",
    "Stand a full cereal box on a thick book at the end of the table. Tape the cradle on top, with its front at the "
    "box's edge, facing the table.",
    "Slide the phone into both slots on its long edge, with its back to the table and its camera at the top. "
    "Trim the slots, or pack them with paper, until it fits snugly.",
    "Hold the phone until you are sure that nothing tips. Then do as its screen says.",
)


def cradle_pages() -> list[Page]:
    return [_page]


def slot_mm() -> tuple[Point, Point]:
    """The ends of a slot's middle line, from a wall's bottom back corner."""
    x, y = SLOT_FOOT_MM
    return (x, y), (x + (WALL_MM - y) * math.tan(math.radians(TILT_DEG)), WALL_MM)


def _page(sheet: Sheet) -> None:
    top = sheet.heading(
        "A cradle for the phone",
        f"It tips a phone forward by {TILT_DEG:g}°, to see a kitchen table from its end. It is worked out on paper: "
        "nobody has built one yet, so try it over something soft.",
    )
    with sheet.at(LEFT + 4, top - 6 - WALL_MM - FLOOR_MM / 2):
        _template(sheet)
    x, y = LEFT + LENGTH_MM + 26, top - 6
    for number, step in enumerate(STEPS, 1):
        sheet.step_number(number, x - 6, y - 3, 3.4)
        y = sheet.paragraph(step, x, y, 4, RIGHT - x) - 5
    sheet.draw(placed(on_a_box(), x - 4, y - 90, 92))


def _template(sheet: Sheet) -> None:
    """Laid flat, from the middle of the floor's back edge."""
    foot, mouth = slot_mm()
    beyond = (2 * mouth[0] - foot[0], 2 * mouth[1] - foot[1])
    card = shapely.box(0, -FLOOR_MM / 2 - WALL_MM, LENGTH_MM, FLOOR_MM / 2 + WALL_MM)
    for side in (1, -1):
        middle = shapely.LineString([(x, side * (FLOOR_MM / 2 + y)) for x, y in (foot, beyond)])
        card -= middle.buffer(SLOT_MM / 2, cap_style="flat")
    sheet.draw([Shape(tuple(card.exterior.coords), CREAM, INK, 0.5)])
    for side in (1, -1):
        sheet.fold_line((0, side * FLOOR_MM / 2), (LENGTH_MM, side * FLOOR_MM / 2))
        sheet.text("wall", LENGTH_MM - 14, side * (FLOOR_MM / 2 + 9) - 1.2, 3.6, "centre", colour=FAINT)
    sheet.text("floor", LENGTH_MM / 2 - 4, -1.2, 3.6, "centre", colour=FAINT)
    with sheet.at(LENGTH_MM - 3, 0, 90):
        sheet.text("FRONT: towards the table", 0, 0, 4, "centre", bold=True)
