"""The folding instructions: the easy ones, and the order of them all."""

from companion.kit.art.picture import Picture
from companion.kit.art.shapes import ORANGE, RED, TEAL, line, pair
from companion.kit.content import crane_steps, cut_outs
from companion.kit.content.step_parts import Model, finished_creature, fold, move, paper, step, waste


def pages() -> tuple[tuple[Model, ...], ...]:
    """The models, grouped as they are printed. The last page's are cut from the templates, which come next."""
    return (
        (_square(), _frog(), _indignities()),
        (crane_steps.square_base(),),
        (crane_steps.bird_base(),),
        (crane_steps.crane_legs(),),
        (crane_steps.crane_head(),),
        (crane_steps.flapping_crane(),),
        (cut_outs.tiger(), cut_outs.crab()),
    )


def _square() -> Model:
    return Model(
        "First, a square",
        "Origami paper is square already. Any other paper needs these steps. Use one colour for your whole army.",
        (
            step(
                "Fold a corner across, so that the short edge lies along the long edge.",
                paper("20,8 80,8 80,93 20,93", RED),
                fold("20,93 80,33"),
                move("76,89 23,37"),
            ),
            step(
                "Cut off the strip that sticks out. Open the triangle: it is a square.",
                waste("20,8 80,8 80,33 20,33"),
                paper("20,33 80,33 20,93", RED, 0.7),
            ),
            step(
                "For small squares, fold a big one in half both ways, open it and cut along the creases.",
                paper("14,14 86,14 86,86 14,86", RED),
                line("50,8 50,92", 1.2),
                line("8,50 92,50", 1.2),
            ),
        ),
    )


def _frog() -> Model:
    return Model(
        "Frog",
        "Paper or kitchen foil, as big as your hand. One indignity, and it is tossed off the table.",
        (
            step(
                "Tear off a scrap. Neatness will not help.",
                paper("20,24 48,19 78,25 83,52 77,80 52,76 23,82 26,55", TEAL),
            ),
            step(
                "Squash it. Roll it between your palms until it is as big as a grape.",
                paper("32,36 46,40 54,28 62,42 72,48 62,58 64,72 50,64 36,70 38,56 27,50", TEAL),
                line("46,40 50,52 62,58", 0.5),
                line("38,56 50,52 50,64", 0.5),
                pair(*move("2,50 23,50", 0)),
            ),
            step("That is a frog. Anyone who says otherwise may be attacked by it.", finished_creature("frog", TEAL)),
        ),
    )


def _indignities() -> Model:
    def suffering(caption: str, kind: str, damage: int) -> Picture:
        return step(caption, finished_creature(kind, ORANGE, damage))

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
