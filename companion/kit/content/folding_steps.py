"""How to make each creature, step by step. Each step shows the paper as it is, and what to do to it next."""

from dataclasses import dataclass

from companion.kit.art.creatures import creature
from companion.kit.art.picture import Picture, arrow, dashes
from companion.kit.art.shapes import (
    GRID,
    INK,
    ORANGE,
    RED,
    TEAL,
    WHITE,
    Drawing,
    Rgb,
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

KEY = "Dashes: fold here.  Thin line: an old crease.  Grey: cut away.  Press every fold flat with a fingernail."
REVERSE_FOLD = "Open one side a little. Push its leg up inside, between front and back. Flatten. Do the other leg."
WASTE: Rgb = (205, 203, 206)


@dataclass(frozen=True)
class Model:
    title: str
    paper: str
    steps: tuple[Picture, ...]


def _step(caption: str, *parts: Shape | Drawing) -> Picture:
    shapes = tuple(shape for part in parts for shape in (part if isinstance(part, tuple) else (part,)))
    return Picture(GRID, GRID, shapes, caption=caption)


def _paper(corners: str, colour: Rgb, light: float = 0.5) -> Shape:
    return polygon(corners, shade(colour, light), INK, 0.8)


def _fold(ends: str) -> Drawing:
    start, end = points(ends)
    return dashes(start, end, 2.6, 1.1)


def _crease(ends: str) -> Shape:
    return line(ends, 0.3)


def _move(ends: str, bend: float = 0.22) -> Drawing:
    start, end = points(ends)
    return arrow(start, end, bend, 1.3)


def _cut(corners: str) -> Shape:
    return polygon(corners, WASTE, INK, 1.2)


def _done(kind: str, colour: Rgb) -> Drawing:
    return placed(creature(kind, 0, colour), size=GRID)


def _square() -> Model:
    return Model(
        "First, a square",
        "Origami paper is square already. Any other paper needs these steps. Use one colour for your whole army.",
        (
            _step(
                "Fold a corner across, so that the short edge lies along the long edge.",
                _paper("20,8 80,8 80,93 20,93", RED),
                _fold("20,93 80,33"),
                _move("76,89 23,37"),
            ),
            _step(
                "Cut off the strip that sticks out. Open the triangle: it is a square.",
                _cut("20,8 80,8 80,33 20,33"),
                _paper("20,33 80,33 20,93", RED, 0.7),
            ),
            _step(
                "For small squares, fold a big one in half both ways, open it and cut along the creases.",
                _paper("14,14 86,14 86,86 14,86", RED),
                line("50,8 50,92", 1.2),
                line("8,50 92,50", 1.2),
            ),
        ),
    )


def _bird_base() -> Model:
    diamond, square = "50,92 8,50 50,8 92,50", "14,14 86,14 86,86 14,86"
    small = (_paper(diamond, RED), _crease("50,92 50,8"))
    return Model(
        "Both cranes start like this",
        "One square, about 12 cm wide. A bigger one is easier for your first try.",
        (
            _step(
                "Coloured side up. Fold corner to corner and open it again. Do the same with the other two corners.",
                _paper(square, RED),
                _fold("14,14 86,86"),
                _fold("14,86 86,14"),
                _move("20,76 76,20", -0.16),
            ),
            _step(
                "Turn it over. Fold edge to edge and open it again. Do the same with the other two edges.",
                polygon(square, WHITE, INK, 0.8),
                _crease("14,14 86,86"),
                _crease("14,86 86,14"),
                _fold("50,14 50,86"),
                _fold("14,50 86,50"),
                _move("18,60 82,60"),
            ),
            _step(
                "Point a corner at you. Bring both side corners down to it. The top follows: press it flat on them.",
                polygon("50,96 4,50 50,4 96,50", WHITE, INK, 0.8),
                _crease("50,96 50,4"),
                _crease("4,50 96,50"),
                _fold("27,27 73,73"),
                _fold("27,73 73,27"),
                pair(*_move("5,44 43,5", -0.16)),
                _move("52,90 52,14", 0.1),
            ),
            _step(
                "Keep the open end towards you. Fold the lower edges of the top flaps in to the middle line.",
                small,
                pair(*_fold("50,8 25.4,67.4"), *_move("14,48 47,58")),
            ),
            _step(
                "Fold the top triangle down and press hard. Then open it, and the two flaps, again.",
                _paper(diamond, RED, 0.25),
                _paper("50,92 25.4,67.4 74.6,67.4", RED),
                pair(_paper("50,8 25.4,67.4 50,67.4", RED, 0.65)),
                _fold("18,68.4 82,68.4"),
                _move("52,88 54,50", 0.3),
            ),
            _step(
                "Lift just one layer of the bottom corner. Swing it right up, like a mouth opening.",
                small,
                pair(_crease("50,8 25.4,67.4")),
                _fold("25.4,67.4 74.6,67.4"),
                _move("52,13 56,98", -0.2),
            ),
            _step(
                "It looks like a boat. Push its long sides in to the middle line, and press it flat.",
                _paper("50,76 15,41 50,6 85,41", RED, 0.25),
                polygon("50,97 33,54 50,6 67,54", WHITE, INK, 0.8),
                _crease("33,55.5 67,55.5"),
                _crease("50,97 50,6"),
                pair(_paper("50,97 29.5,55.5 38,51", RED, 0.65), _paper("50,6 29.5,55.5 38,51", RED)),
                pair(*_move("10,62 46,58", 0.15)),
            ),
            _step(
                "Turn it over, and do steps 4 to 7 again on that side.",
                _paper("50,69 17.5,36.5 50,4 82.5,36.5", RED, 0.25),
                _long_diamond(),
                _move("72,78 98,78", 0.5),
            ),
            _step(
                "Now it has two thin legs. Point them at you, and go on to the crane or the flapping crane.",
                _long_diamond(),
            ),
        ),
    )


def _long_diamond(colour: Rgb = RED) -> Drawing:
    return (_paper("50,96 31,50 69,50", colour), _crease("50,96 50,50"), *pair(_paper("31,50 48.6,4 50,50", colour)))


def _head(colour: Rgb, body: Drawing, neck: str, fold: str, move: str) -> Picture:
    caption = "Bend one tip down for the head. Tuck it between the two sides of the neck, and pinch."
    return _step(
        caption, mirrored([_paper(neck, colour, 0.3)]), _paper(neck, colour, 0.3), body, _fold(fold), _move(move, -0.4)
    )


def _crane() -> Model:
    thin = (_paper("50,96 37.6,66 50,54 62.4,66", RED), *pair(_paper("37.6,66 48.8,4 50,54", RED, 0.65)))
    body = (_paper("50,82 35,46 39,24 50,20 61,24 65,46", RED), _crease("50,82 50,20"))
    neck, headed = "39,24 10,76 48,34", (_paper("39,24 16,65 19,67 48,34", RED, 0.3), _paper("19,67 4,56 16,62", RED))
    return Model(
        "Crane",
        "Start from step 9 on the page before. Each indignity crumples a wing.",
        (
            _step(
                "Fold the lower edges of the top layer in to the middle. Turn over and do it again.",
                _long_diamond(),
                pair(*_fold("49,4 37.6,66"), *_move("22,44 47,44")),
            ),
            _step(
                "Fold each leg up and out along the dashes. Press hard, then put it back.",
                thin,
                pair(*_fold("39,43 50,47"), *_move("44,12 18,66", 0.25)),
            ),
            _step(
                REVERSE_FOLD,
                _paper("42,43 18,86 48,52", RED, 0.3),
                _paper("50,96 37.6,66 42,43 50,48 50,54 62.4,66", RED),
                mirrored([_paper("37.6,66 48.8,4 50,54", RED, 0.65)]),
                _move("56,10 80,76", -0.25),
            ),
            _head(RED, body, neck, "10,68 25,65", "9,79 3,58"),
            _step(
                "Fold one wing down towards you and the other away. Lift both until they are level.",
                mirrored([_paper(neck, RED, 0.3)]),
                headed,
                body,
                _fold("32,42 68,42"),
                _move("52,76 54,10", 0.25),
            ),
            _step("Pull the wings gently apart to puff up its back. Stand it on the table.", _done("crane", RED)),
        ),
    )


def _flapping_crane() -> Model:
    body = (_paper("50,86 31,40 36,28 50,36 64,28 69,40", TEAL), _crease("50,86 50,36"))
    neck = "36,28 4,58 46,44"
    headed = (_paper("36,28 12,50.5 16,54 46,44", TEAL, 0.3), _paper("16,54 1,42 13,49", TEAL))
    bird = (mirrored([_paper(neck, TEAL, 0.3)]), headed, body)
    return Model(
        "Flapping crane",
        "Start with the same nine steps as the crane. Leave the legs wide. Each indignity crumples a wing.",
        (
            _step(
                "Fold each leg out sideways and a little up. Press hard, then put it back.",
                _long_diamond(TEAL),
                pair(*_fold("33,37 50,46"), *_move("44,10 10,58", 0.25)),
            ),
            _step(
                REVERSE_FOLD,
                _paper("36,38 4,68 46,54", TEAL, 0.3),
                _paper("50,96 31,50 36,38 50,46 50,50 69,50", TEAL),
                mirrored([_paper("31,50 48.6,4 50,50", TEAL)]),
                _move("56,10 90,60", -0.25),
            ),
            _head(TEAL, body, neck, "4,53 20,52", "4,62 1,42"),
            _step(
                "Curl each wing down towards the head, on a slant. Do not press this one flat.",
                *bird,
                _fold("31,40 62,60"),
                _move("53,82 76,24", 0.3),
            ),
            _step(
                "Hold it at the dot. Pull the tail gently out and let it back. It flaps!",
                *bird,
                oval(37, 34, 3, 3, INK),
                _move("78,40 99,40", 0),
            ),
            _step(
                "Leave its wings spread wide, so that nobody takes it for a plain crane.", _done("flapping_crane", TEAL)
            ),
        ),
    )


def _tiger() -> Model:
    outline = "6,70 6,56 12,48 26,48 26,26 38,26 40,48 62,48 64,26 76,26 76,63 94,63 94,70"
    stripes = tuple(polygon(f"{x},70 {x + 3},55 {x + 6},70", INK, None) for x in (36, 47, 58))
    return Model(
        "Tiger",
        "One square, about 10 cm wide, and scissors. Each indignity crumples a leg.",
        (
            _step(
                "Coloured side down. Fold the top edge to the bottom edge. The fold is the tiger's back.",
                polygon("14,14 86,14 86,86 14,86", WHITE, INK, 0.8),
                _fold("14,50 86,50"),
                _move("50,82 50,18"),
            ),
            _step(
                "Keep the fold at the top. Copy this shape, and cut the three grey bits from both layers at once.",
                _cut("6,26 94,26 94,70 6,70"),
                polygon(outline, shade(ORANGE, 0.4), INK, 1.2),
            ),
            _step(
                "Bend the tail up. For ears, snip a little way into the fold and bend that corner up.",
                _paper(outline, ORANGE, 0.4),
                line("16,70 24,62", 1.6),
                _fold("76,63 83,70"),
                _move("95,72 80,90", -0.3),
                _move("24,68 28,86", -0.3),
            ),
            _step(
                "Draw eyes and a few thin stripes. Open it like a tent, and it stands on four legs.",
                polygon("31,50 33,29 43,29 45,50", shade(ORANGE, -0.1), INK, 0.8),
                polygon("68,50 70,29 81,29 76,60", shade(ORANGE, -0.1), INK, 0.8),
                _paper(outline.replace("76,63 94,63 94,70", "76,63 83,63 83,81 76,81 76,70"), ORANGE, 0.4),
                _paper("19,70 25,79 27,70", ORANGE, 0.1),
                stripes,
                oval(14, 61, 1.8, 1.8, INK),
                line("8,54 17,53"),
            ),
        ),
    )


def _crab() -> Model:
    half = "50,66 38,66 32,72 38,92 26,82 14,92 16,70 32,58 30,54 6,54 6,43 30,43 32,39 6,20 13,10 39,30 50,30"
    whole = pair(_paper(half, RED))
    return Model(
        "Giant crab",
        "One square, about 12 cm wide, and scissors. Each indignity crumples half a leg.",
        (
            _step(
                "Coloured side down. Fold the right edge over to the left edge.",
                polygon("14,14 86,14 86,86 14,86", WHITE, INK, 0.8),
                _fold("50,14 50,86"),
                _move("82,50 18,50", -0.22),
            ),
            _step(
                "Keep the fold on the right. Copy one claw and two legs, and cut the grey from both layers at once.",
                placed([_cut("6,6 50,6 50,94 6,94"), polygon(half, shade(RED, 0.5), INK, 1.2)], x=22),
            ),
            _step(
                "Open it out. Bend each leg up a little at the body, then down at the knee.",
                whole,
                pair(*_fold("30,54 30,43"), *_fold("17,54 17,43"), *_fold("32,39 39,30"), *_fold("18,29 25,19")),
            ),
            _step("Bend the claws up. Draw two eyes and the crossest eyebrows you can.", _done("giant_crab", RED)),
        ),
    )


def _frog() -> Model:
    return Model(
        "Frog",
        "Paper or kitchen foil, as big as your hand. One indignity, and it is tossed off the table.",
        (
            _step(
                "Tear off a scrap. Neatness will not help.",
                _paper("20,24 48,19 78,25 83,52 77,80 52,76 23,82 26,55", TEAL),
            ),
            _step(
                "Squash it. Roll it between your palms until it is as big as a grape.",
                _paper("32,36 46,40 54,28 62,42 72,48 62,58 64,72 50,64 36,70 38,56 27,50", TEAL),
                line("46,40 50,52 62,58", 0.5),
                line("38,56 50,52 50,64", 0.5),
                pair(*_move("2,50 23,50", 0)),
            ),
            _step("That is a frog. Anyone who says otherwise may be attacked by it.", _done("frog", TEAL)),
        ),
    )


def _indignities() -> Model:
    def suffering(caption: str, kind: str, damage: int) -> Picture:
        return _step(caption, placed(creature(kind, damage, ORANGE), size=GRID))

    return Model(
        "How to suffer an indignity",
        "Pick the figure up, do the deed, and put it back where it was.",
        (
            suffering("Scrunch up one wing. It fights on, but it will not forget this.", "crane", 1),
            suffering("Scrunch up one leg. If it will not stand, let it lean.", "tiger", 1),
            suffering(
                "Scrunch a leg up to the knee, and next time the rest. This crab has had three.", "giant_crab", 3
            ),
        ),
    )


def pages() -> tuple[tuple[Model, ...], ...]:
    """The models, grouped as they are printed."""
    return (_square(), _frog(), _tiger()), (_bird_base(),), (_crane(), _indignities()), (_flapping_crane(), _crab())
