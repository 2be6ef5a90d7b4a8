"""Learn to play: a small game of Indignity against the easy level, whose first turn teaches four rules.

The lesson of the moment is read from the game alone, so an undo takes it back too.
"""

from collections.abc import Callable
from dataclasses import dataclass

from companion.computer import LEVELS
from companion.rules import Figure, Player, Point, Setup, State, queries

LEARNER, RIVAL = "Red", LEVELS["easy"].name
FINGER_MM = 70

SETUP = Setup(
    "indignity",
    (Player(LEARNER, FINGER_MM, colour="red"), Player(RIVAL, FINGER_MM, colour="blue", computer="easy")),
    (
        Figure("scout", LEARNER, "frog", at=(-330, 190)),
        Figure("biter", LEARNER, "tiger", at=(-190, 90)),
        Figure("pouncer", LEARNER, "tiger", at=(-170, -50)),
        Figure("wounded", LEARNER, "giant_crab", at=(-110, -215), damage=6),
        Figure("guard", LEARNER, "frog", at=(40, -115)),
        Figure("snack", RIVAL, "frog", at=(-30, 130)),
        Figure("pecker", RIVAL, "crane", at=(10, 10)),
        Figure("prowler", RIVAL, "tiger", at=(130, -215)),
        Figure("hopper", RIVAL, "frog", at=(300, 120)),
        Figure("lurker", RIVAL, "frog", at=(330, -40)),
    ),
    field=((-400, -300), (400, -300), (400, 250), (-400, 250)),
    anywhere=True,
    first=LEARNER,
)


@dataclass(frozen=True)
class Lesson:
    """What to do and why, and what to point at: a figure, and its target or a spot for it."""

    title: str
    task: str
    why: str
    figure: str | None = None
    target: str | None = None
    spot: Point | None = None


def _is_slain(name: str) -> Callable[[State], bool]:
    return lambda state: state.figures[name].state == "slain"


def _is_shielded(state: State) -> bool:
    return queries.reach(state, "prowler").targets["wounded"].verdict != "in_reach"


_COURSE: tuple[tuple[Lesson, Callable[[State], bool]], ...] = (
    (
        Lesson(
            "Moving in fingers",
            "Drag your frog to the ring.",
            "Everything is measured in your own finger. A frog hops up to three fingers, and a tiger walks two.",
            "scout",
            spot=(-150, 205),
        ),
        lambda state: state.figures["scout"].acted,
    ),
    (
        Lesson(
            "Attacking",
            "Tap your tiger, tap the blue frog, and attack.",
            "A figure attacks whatever it can walk up to. There are no dice: a frog falls at the first indignity.",
            "biter",
            "snack",
        ),
        _is_slain("snack"),
    ),
    (
        Lesson(
            "Retaliation",
            "Attack the crane with your other tiger.",
            "A crane hits back first, for one indignity. A tiger can take that, but a frog would fall.",
            "pouncer",
            "pecker",
        ),
        _is_slain("pecker"),
    ),
    (
        Lesson(
            "Shielding",
            "Drag your other frog to the ring.",
            f"{RIVAL}'s tiger could finish your crumpled crab. But nobody may pass within half a finger of an enemy.",
            "guard",
            spot=(5, -215),
        ),
        _is_shielded,
    ),
)
_END_TURN = Lesson("Your crab is safe", "Tap End turn.", f"Each figure acts once a turn. Now it is {RIVAL}'s go.")
_FREE_PLAY = Lesson(
    "Now win!", "Crumple the rest of the blue army.", "Tap End turn when you have moved. If you are stuck, tap Hint."
)


def is_guided(state: State) -> bool:
    """Whether this is the guided game."""
    return state.figures.keys() == {figure.id for figure in SETUP.figures}


def lesson(state: State) -> Lesson | None:
    """What the learner should do now. None in the rival's turn, and once the game is over."""
    if state.to_act != LEARNER:
        return None
    if state.turn > 1:
        return _FREE_PLAY
    for number, (taught, is_learnt) in enumerate(_COURSE, 1):
        if is_learnt(state):
            continue
        title, figure = f"{number} of {len(_COURSE)}: {taught.title}", state.figures[taught.figure or ""]
        if figure.attacked or not figure.on_table or (figure.acted and taught.target):
            return Lesson(title, "Not quite. Tap Undo, and try again.", taught.why)
        return Lesson(title, taught.task, taught.why, taught.figure, taught.target, taught.spot)
    return _END_TURN
