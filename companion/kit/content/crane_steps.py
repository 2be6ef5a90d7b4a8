"""How to fold the crane and the flapping crane. Both start as a bird base."""

from collections.abc import Sequence
from dataclasses import replace

from companion.kit.art.picture import Picture
from companion.kit.art.shapes import (
    BLUE,
    INK,
    RED,
    TEAL,
    WHITE,
    YELLOW,
    Drawing,
    Point,
    Shape,
    arc,
    between,
    mirrored,
    oval,
    pair,
    shade,
)
from companion.kit.content.half_folded import KITE_X, KITE_Y, ROOT_2, Bird, View, collapse, petal
from companion.kit.content.step_parts import (
    Model,
    crease,
    cropped,
    finished_creature,
    fold,
    move,
    paper,
    step,
    turn_over,
)
from companion.primitives import Rgb

PAPER = shade(RED, 0.5)
NARROW = Bird(shoulder=(0.38, 0.497), hip=(0.267, -0.072))  # The crane, whose legs are folded to half their width.
WIDE = Bird(shoulder=(KITE_X, 0), hip=(0.5, -0.207))  # The flapping crane.
UPRIGHT = View(50, 50, 33)
RAISED = View(50, 26, 42)  # For a bird with both legs up.


def square_base() -> Model:
    square, diamond = "14,14 86,14 86,86 14,86", "50,96 4,50 50,4 96,50"
    diagonals = (crease("14,14 86,86"), crease("14,86 86,14"))
    view = View(50, 52, 46, tilt_deg=22)
    return Model(
        "Both cranes, part 1: a small square",
        "One square, about 12 cm wide. A bigger one is easier for your first try.",
        (
            step(
                "Coloured side up. Fold one corner to the corner opposite. Open it again.",
                paper(square, RED),
                fold("14,14 86,86"),
                move("20,80 80,20", -0.16),
            ),
            step(
                "Do the same with the other two corners. Open it, and turn it over.",
                paper(square, RED),
                diagonals[0],
                fold("14,86 86,14"),
                move("80,80 20,20", 0.16),
                turn_over(70, 6),
            ),
            step(
                "White side up. Fold one edge to the edge opposite. Open it again.",
                paper(square, WHITE),
                diagonals,
                fold("50,14 50,86"),
                move("18,56 82,56"),
            ),
            step(
                "Do the same with the other two edges. Open it again.",
                paper(square, WHITE),
                (*diagonals, crease("50,14 50,86")),
                fold("14,50 86,50"),
                move("56,82 56,18"),
            ),
            step(
                "Point a corner at you. It stays on the table. Pinch the two corners with blue dots, and lift them.",
                paper(diamond, WHITE),
                tuple(map(crease, ("50,96 50,4", "4,50 96,50", "27,27 73,73", "27,73 73,27"))),
                _dots([(4, 50), (96, 50), (50, 96)]),
                pair(*move("6,44 40,6", -0.16)),
            ),
            _collapsing("Bring the blue corners towards each other. The far corner rises by itself.", view, 55),
            _collapsing(
                "Keep going. Lay both blue corners on the corner that points at you.", View(50, 56, 58, tilt_deg=26), 95
            ),
            _collapsing(
                "Bring the yellow corner down on top of them, like a lid.", View(50, 76, 76, tilt_deg=26), 138, lid=True
            ),
            step(
                "Press it flat. All four corners are now together, pointing at you. That is the open end.",
                _small_square(),
                oval(50, 8, 2.6, 2.6, YELLOW),
            ),
        ),
    )


def bird_base() -> Model:
    creased = (*_small_square(), *pair(crease("50,8 25.4,67.4")))
    view = View(50, 37, 33, tilt_deg=12)
    flat = View(50, 37, 33)
    one_side = (
        flat.panel(((0, 1), (-1, 0), (0, -1), (1, 0)), shade(PAPER, -0.12)),
        *_long_diamond(View(*flat.at((0, KITE_Y)), 33), PAPER),
    )
    return Model(
        "Both cranes, part 2: a long diamond",
        "Keep the open end towards you all through this page.",
        (
            step(
                "Take the top flap on each side. Fold its lower edge in to the middle line.",
                _small_square(),
                pair(*fold("50,8 25.4,67.4"), *move("14,48 47,58")),
            ),
            step(
                "It looks like an ice cream. Fold the top triangle down, and press hard.",
                paper("50,92 8,50 50,8 92,50", RED, 0.3),
                paper("50,92 25.4,67.4 74.6,67.4", RED),
                pair(paper("50,8 25.4,67.4 50,67.4", RED, 0.65)),
                fold("18,68.4 82,68.4"),
                move("52,88 54,50", 0.3),
            ),
            step(
                "Open the triangle and both flaps again. Find the top layer of the corner that points at you.",
                creased,
                crease("25.4,67.4 74.6,67.4"),
                oval(50, 8, 2.6, 2.6, YELLOW),
            ),
            _lifting("Lift just that one layer. Hold the others down. It opens like a mouth.", view, 55),
            _lifting("Swing it right up and over. It hinges on the crease from step 11.", view, 115),
            _lifting(
                "Now it is a boat. Push its two sides in until they meet, and press it flat.", view, 155, sides=True
            ),
            step("One side is done. Turn it over.", one_side, turn_over(82, 82)),
            step(
                "Do steps 10 to 15 again on this side.",
                flat.panel(((0, KITE_Y + ROOT_2), (-KITE_X, KITE_Y), (KITE_X, KITE_Y)), shade(PAPER, -0.12)),
                flat.panel(((0, 1), (-1, 0), (0, -1), (1, 0)), PAPER),
                crease([flat.at((0, 1)), flat.at((0, -1))]),
                pair(*fold([flat.at((0, -1)), flat.at((-KITE_X, KITE_Y))]), *move("22,36 48,43")),
            ),
            step(
                "It has two wings at the top and two thin legs at the bottom. Now choose your crane.",
                _long_diamond(UPRIGHT, PAPER),
            ),
        ),
        first_number=10,
    )


def crane_legs() -> Model:
    narrowing = step(
        "Fold the lower edges of the top layer in to the middle. Turn over, and do it again.",
        _long_diamond(UPRIGHT, PAPER),
        pair(*fold(_places(UPRIGHT, NARROW.whole()[:2])), *move("26,44 47,44")),
    )
    return Model(
        "Crane, part 3: the neck and the tail",
        "Start from step 18. The part that moves is drawn yellow. Go slowly: this is the hardest page.",
        tuple(cropped(picture, 22, 62) for picture in (narrowing, *_reverse_fold(NARROW, PAPER))),
        first_number=19,
    )


def crane_head() -> Model:
    view = View(50, 16, 54)
    body = _body(NARROW, view, PAPER)
    neck, tail = (paper(_places(view, NARROW.leg(raised=True), side), RED, 0.3) for side in (-1, 1))
    return Model(
        "Crane, part 4: the head and the wings",
        "In a game, each indignity crumples a wing.",
        (
            step(
                "Both legs are up. Choose one to be the neck. The next three pictures show its tip, close up.",
                (neck, tail, *body),
                Shape(arc(15, 72, 13, 13, 0, 360), None, BLUE, 0.8),
            ),
            *_head(PAPER),
            step(
                "Fold one wing down towards you, and the other away. Lift both until they are level.",
                (*_headed(neck), tail, *body),
                fold([view.at((-0.46, 0.42)), view.at((0.46, 0.42))]),
                move("51,84 52,3", 0.14),
            ),
            step("Pull the wings gently apart to puff up its back.", finished_creature("crane", RED)),
        ),
        first_number=25,
        columns=2,
    )


def flapping_crane() -> Model:
    colour = shade(TEAL, 0.5)
    neck, tail = (paper(_places(RAISED, WIDE.leg(raised=True), side), TEAL, 0.3) for side in (-1, 1))
    bird = (*_headed(neck), tail, *_body(WIDE, RAISED, colour))
    return Model(
        "Flapping crane",
        "Start from step 18, and leave the legs wide. The folds are the crane's: its pages show them larger.",
        (
            *_reverse_fold(WIDE, colour),
            *_head(colour),
            step(
                "Curl each wing down towards the head, on a slant. Do not press this one flat.",
                bird,
                fold("25,28 68,48"),
                move("53,80 78,14", 0.3),
            ),
            step(
                "Hold it at the dot. Pull the tail gently out and let it back. It flaps!",
                bird,
                oval(32, 24, 3, 3, INK),
                move("80,36 99,36", 0),
            ),
            step(
                "Spread its wings wide, so that nobody takes it for a plain crane.",
                finished_creature("flapping_crane", TEAL),
            ),
        ),
        first_number=19,
    )


def _small_square() -> Drawing:
    return paper("50,92 8,50 50,8 92,50", RED), crease("50,92 50,8")


def _dots(corners: Sequence[Point]) -> Drawing:
    """Marks on the left, right and top corners, so that they can be followed from picture to picture."""
    return tuple(oval(x, y, 2.6, 2.6, colour) for (x, y), colour in zip(corners, (BLUE, BLUE, YELLOW), strict=True))


def _collapsing(caption: str, view: View, angle_deg: float, lid: bool = False) -> Picture:
    shapes, corners = collapse(view, angle_deg, PAPER)
    (x, y), (_, top_y) = corners[0], corners[2]
    arrows = move([(54, top_y), (55, 9)], 0.6) if lid else pair(*move([(x + 1, y - 5), (45, 13)], -0.12))
    return step(caption, shapes, _dots(corners), arrows)


def _lifting(caption: str, view: View, angle_deg: float, sides: bool = False) -> Picture:
    shapes, ((x, y), _, tip) = petal(view, angle_deg, PAPER)
    arrows = pair(*move([(x - 24, y + 8), (x - 2, y + 1)], 0.1)) if sides else move([(54, tip[1] + 3), (56, 99)], -0.2)
    return step(caption, shapes, oval(*tip, 2.6, 2.6, YELLOW), arrows)


def _long_diamond(view: View, colour: Rgb) -> Drawing:
    """The bird base, about the point where its legs part."""
    wing = view.panel(((0, ROOT_2), (-KITE_X, 0), (KITE_X, 0)), colour)
    leg = view.panel(((-KITE_X, 0), (-0.04, -ROOT_2), (0, 0)), colour)
    return wing, crease([view.at((0, ROOT_2)), view.at((0, 0))]), *pair(leg)


def _places(view: View, corners: Sequence[Point], side: int = 1) -> list[Point]:
    """Corners of a bird's right half in the picture; with a side of -1, of its left half."""
    return [view.at((side * x, y)) for x, y in corners]


def _body(bird: Bird, view: View, colour: Rgb) -> Drawing:
    return pair(paper(_places(view, bird.body()), colour, 0))


def _reverse_fold(bird: Bird, colour: Rgb) -> tuple[Picture, ...]:
    """Both legs go up, inside, to be the neck and the tail."""
    body, yellow = paper(_places(UPRIGHT, bird.body()), colour, 0), shade(YELLOW, 0.2)
    down, up = (paper(_places(UPRIGHT, bird.leg(raised)), yellow, 0) for raised in (False, True))
    left, right = (paper(_places(UPRIGHT, bird.whole(), side), colour, 0) for side in (-1, 1))
    outline = Shape((*right.points, right.points[0]), None, INK, right.width)
    x, y = UPRIGHT.at(bird.raised_tip(0))
    aslant = View(46, 50, 33, turn_deg=48)
    halfway_deg = 68
    tip_x, tip_y = aslant.at(bird.raised_tip(halfway_deg))
    return (
        step(
            "Fold one leg up and out along the dashes.",
            (left, right, replace(down, stroke=None), outline),
            fold([UPRIGHT.at((0, 0)), UPRIGHT.at((1.8 * bird.hip[0], 1.8 * bird.hip[1]))]),
            move([(54, 6), (x + 2, y - 7)], -0.15),
        ),
        step(
            "Press hard, then put it back down. That was only to make a crease.",
            (body, left, up),
            move([(x + 2, y - 7), (56, 8)], 0.15),
        ),
        step(
            "Put your thumb into that side, between the front and the back. Open it like a book. Dark is inside.",
            bird.opened(aslant, halfway_deg, False, colour, yellow),
            move("82,62 50,60", -0.1),
        ),
        step(
            "Push the leg up into the gap. It bends at your crease, and turns inside out.",
            bird.opened(aslant, halfway_deg, True, colour, yellow),
            move([(48, 6), (tip_x, tip_y - 5)], -0.25),
        ),
        step(
            "When it points up, close the book on it and press flat. Then do the other leg.",
            (up, body, left),
            mirrored(move([(54, 6), (x + 2, y - 7)], -0.15)),
        ),
    )


def _head(colour: Rgb) -> tuple[Picture, ...]:
    """Close views of the neck's tip."""
    yellow = shade(YELLOW, 0.2)
    neck = paper("62,4 84,12 53,62 44,54", colour, 0)
    return (
        step(
            "For the head, bend one tip down on the dashes. Press, and put it back.",
            neck,
            paper("44,54 53,62 31,96", yellow, 0),
            fold("38,48.7 60,68.2"),
            move("27,92 8,56", -0.3),
        ),
        step(
            "Open the neck a little. Push the tip down into the gap, just like the leg.",
            paper("56,8 84,12 53,62 38,60", colour, -0.2),
            paper("53,62 38,60 12,72", yellow, -0.12),
            paper("53,62 45,51 12,72", yellow, 0),
            paper("64,3 84,12 53,62 45,51", colour, 0),
            move("22,94 20,73", 0),
        ),
        step(
            "Close the neck on it, and pinch hard.",
            paper("53,62 44,54 12,52", yellow, 0),
            neck,
            move("72,78 56,64", 0),
            move("28,34 43,50", 0),
        ),
    )


def _headed(neck: Shape) -> Drawing:
    """A raised neck, with its last quarter turned down as the head."""
    root, tip, hip = neck.points
    nape, throat = between(root, tip, 0.8), between(hip, tip, 0.72)
    beak = (nape[0] - 14, nape[1] - 7)
    return replace(neck, points=(nape, throat, beak)), replace(neck, points=(root, nape, throat, hip))
