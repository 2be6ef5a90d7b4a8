"""The tiger and the giant crab, which are cut from folded paper: their templates, and how to use them."""

from dataclasses import dataclass

from companion.kit.art.picture import dashes
from companion.kit.art.shapes import (
    INK,
    ORANGE,
    RED,
    WHITE,
    Drawing,
    Point,
    Shape,
    line,
    mirrored,
    oval,
    pair,
    placed,
    points,
    polygon,
    shade,
)
from companion.kit.content.step_parts import Model, finished_creature, fold, move, paper, step, waste
from companion.primitives import Rgb


@dataclass(frozen=True)
class Template:
    """The left half of a creature, in millimetres. The paper's fold is the line x = 0."""

    outline: tuple[Point, ...]  # From the fold, round, and back to the fold.
    bends: tuple[tuple[Point, ...], ...]  # Each is a line's two ends.
    markings: Drawing

    def half(self, colour: Rgb, pen: float) -> Drawing:
        return (Shape(self.outline, colour, INK, pen),)

    def details(self, pen: float) -> Drawing:
        """The half's markings, and dashes where it is bent."""
        return (*self.markings, *(dash for start, end in self.bends for dash in dashes(start, end, 1.8, pen)))

    def whole(self, colour: Rgb, pen: float) -> Drawing:
        outline = (*self.outline, *((-x, y) for x, y in reversed(self.outline)))
        return Shape(outline, colour, INK, pen), *self.details(pen), *mirrored(self.details(pen), 0)


# The tiger's nose is at the top, and its back lies along the fold.
TIGER = Template(
    points("0,46 -11,46 -20,41 -22,31 -19,25 -44,25 -44,12 -24,11 -24,-10 -44,-12 -44,-25 -7,-25 -5,-46 0,-46"),
    (points("-7,-25 0,-32"),),
    (
        oval(-9, 38, 1.5, 1.5, INK),
        line("-12,43.5 -15,41 -14.5,37", 0.6),
        line("-8,31 -1.5,28.5 -8,25.5", 0.6),
        *(polygon(f"0,{y + 1.3} -15,{y} 0,{y - 1.3}", INK, None) for y in (15, 3, -9, -19)),
    ),
)
CRAB = Template(
    points(
        "0,20 -16,20 -24,28 -16,55 -32,42 -48,55 -46,26 -24,10 -27,4 -59,4 -59,-11 -27,-11 -24,-16 -59,-42 -50,-55 "
        "-15,-28 0,-28"
    ),
    tuple(map(points, ("-16,20 -24,10", "-27,4 -27,-11", "-44,4 -44,-11", "-24,-16 -15,-28", "-42,-29.4 -33,-41.9"))),
    (
        oval(-7, 10, 3, 3, WHITE, INK, 0.5),
        oval(-7, 10, 1.3, 1.3, INK),
        line("-12,17 -3,13.5", 0.8),
        line("-6,-1 0,2", 0.8),
    ),
)
SQUARE = "14,14 86,14 86,86 14,86"


def tiger() -> Model:
    def sideways(shapes: Drawing) -> Drawing:
        return placed(shapes, 50, 72, 0.92, turn_deg=90)

    sheet, pale = "4,26 96,26 96,72 4,72", shade(ORANGE, 0.5)
    tailless = Shape((*TIGER.outline[:-2], (0, -32)), pale, INK, 0.9)
    raised = (polygon("-7,-25 14,-27 14,-32 0,-32", shade(ORANGE, 0.2), INK, 0.9), tailless)
    far_legs = placed([Shape(TIGER.outline[4:12], shade(ORANGE, -0.1), INK, 0.9)], 3, -5)
    return Model(
        "Tiger",
        "A square 10 cm wide or more, a pencil, scissors, and the templates. Each indignity crumples a leg.",
        (
            step(
                "Coloured side down. Fold the top edge to the bottom edge.",
                paper(SQUARE, WHITE),
                fold("14,50 86,50"),
                move("50,82 50,18"),
            ),
            step(
                "Cut out the half tiger. Lay its back exactly on your fold, and draw round it.",
                paper(sheet, ORANGE),
                sideways(TIGER.half(WHITE, 0.9)),
                move("50,92 50,74", 0),
            ),
            step(
                "Cut on your line, through both layers at once. Do not cut the fold.",
                waste(sheet),
                sideways(TIGER.half(pale, 1.3)),
            ),
            step(
                "Bend the tail up on the dashes, and press.",
                sideways((*TIGER.half(pale, 0.9), *dashes(TIGER.bends[0][0], TIGER.bends[0][1], 1.8, 1.1))),
                move("93,75 80,92", -0.3),
            ),
            step("Draw eyes, ears and a few thin stripes on both sides.", sideways((*raised, *TIGER.markings))),
            step(
                "Open it like a tent. It stands on four legs.",
                sideways((*far_legs, *raised, *TIGER.markings)),
                line("6,31 94,31", 0.4),
            ),
        ),
    )


def crab() -> Model:
    def upright(shapes: Drawing, fold_x: float) -> Drawing:
        return placed(shapes, fold_x, 50, 0.75)

    sheet, pale = "26,4 73,4 73,96 26,96", shade(RED, 0.5)
    whole = upright(CRAB.whole(pale, 1.1), 50)
    return Model(
        "Giant crab",
        "A square 12 cm wide or more, a pencil, scissors, and the templates. Each indignity crumples half a leg.",
        (
            step(
                "Coloured side down. Fold the right edge to the left edge.",
                paper(SQUARE, WHITE),
                fold("50,14 50,86"),
                move("82,50 18,50", -0.22),
            ),
            step(
                "Cut out the half crab. Lay its straight edge exactly on your fold, and draw round it.",
                paper(sheet, RED),
                upright(CRAB.half(WHITE, 1.1), 73),
                move("95,48 75,48", 0),
            ),
            step(
                "Cut on your line, through both layers at once. Do not cut the fold.",
                waste(sheet),
                upright(CRAB.half(pale, 1.6), 73),
            ),
            step("Open it out. Draw two eyes and the crossest eyebrows you can.", whole),
            step(
                "From the front: bend each leg up at the body, then down at the knee.",
                line("4,32 96,32", 0.4),
                line("10,33 18,60 34,46 66,46 82,60 90,33", 3.4),
                line("10,33 18,60 34,46 66,46 82,60 90,33", 2, pale),
                pair(*move("30,56 24,72", -0.2), *move("8,62 3,40", -0.2)),
            ),
            step("Bend the claws up. It is ready.", finished_creature("giant_crab", RED)),
        ),
    )
