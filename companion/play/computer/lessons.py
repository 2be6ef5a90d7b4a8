"""Learn to play: a small game of Indignity against the easy level, whose first turn teaches four rules.

The lesson of the moment is read from the game alone, so an undo takes it back too. Nothing else can be played until
it has been learnt, so the game never leaves the course.
"""

import math
from dataclasses import dataclass

from msgspec.structs import replace

from companion.computer import LEVELS
from companion.play import intents
from companion.play.desk import Verdict
from companion.play.recorder import unwrap
from companion.play.session import Session
from companion.rules import Action, Figure, Player, Point, Setup, State, decide
from companion.rules import commands as do
from companion.rules import events as ev

LEARNER, RIVAL = "Red", LEVELS["easy"].name
FINGER_MM = 70
RING_MM = 30.0  # A figure that is let go in the ring is set down in its middle. The rules allow every place in it.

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
    """What to do and why. It has a figure with its target or its spot, or else it is to end the turn."""

    title: str
    task: str
    why: str
    figure: str | None = None
    target: str | None = None
    spot: Point | None = None
    shield: Point | None = None  # Where to draw a frog's shield.

    @property
    def command(self) -> do.Command:
        if self.figure and self.target:
            return do.Attack((self.figure,), self.target)
        return do.Move(self.figure, self.spot) if self.figure and self.spot else do.End()


_SHIELD_AT = (5.0, -215.0)
COURSE = (
    Lesson(
        f"1 of 4: You are {LEARNER}",
        "Drag your frog to the ring.",
        "The red figures are yours. Beat all the blue ones to win. They move in fingers: a frog hops up to three.",
        "scout",
        spot=(-160, 205),
    ),
    Lesson(
        "2 of 4: Attack",
        "Attack the blue frog with your tiger.",
        "Each bite is an indignity: the paper gets crumpled a bit. One is enough to finish a frog.",
        "biter",
        "snack",
    ),
    Lesson(
        "3 of 4: Cranes hit back",
        "Attack the blue crane with your other tiger.",
        "A crane hits back first. That would finish a frog, but a tiger is tough enough.",
        "pouncer",
        "pecker",
    ),
    Lesson(
        "4 of 4: Shields",
        "Drag your other frog to the ring.",
        "The blue tiger wants your crumpled crab! Every figure has a shield round it, and no enemy can walk through.",
        "guard",
        spot=_SHIELD_AT,
        shield=_SHIELD_AT,
    ),
    Lesson(
        "Your crab is safe",
        "Tap End turn.",
        f"The tiger cannot get round your frog's shield. Each figure has one go in a turn. Now let {RIVAL} play.",
        shield=_SHIELD_AT,
    ),
)
FREE_PLAY = Lesson(
    "Now win!", "Beat the rest of the blue figures.", "Tap End turn when you have moved. If you are stuck, tap Hint."
)
# These leave the game on the course.
_HARMLESS = intents.TakeBack | intents.PlayAgain | intents.OrderDone | intents.CarryOn


def is_guided(state: State) -> bool:
    """Whether this is the guided game."""
    return state.figures.keys() == {figure.id for figure in SETUP.figures}


def lesson(state: State) -> Lesson | None:
    """What the learner must do now. None in any other game, and once the first turn is over."""
    if state.turn > 1 or not is_guided(state):
        return None
    return next(each for each in COURSE if each.figure is None or not state.figures[each.figure].acted)


class GuidedGame(Session):
    """Whatever is not the lesson is answered with a notice that says what is, and changes nothing."""

    def _apply(self, intent: intents.Intent) -> Verdict:
        taught, nothing = lesson(self.state), intents.Play((), source=intents.APP)
        if isinstance(intent, intents.Equip) or intent.source == intents.CAMERA:  # It is played on the screen alone.
            return super()._apply(nothing)
        if taught is None or isinstance(intent, _HARMLESS) or intent.source == intents.APP:
            return super()._apply(intent)
        if isinstance(intent, intents.EndGo) and taught.figure is None:
            return super()._apply(intent)
        tried = unwrap(intent.commands[-1]) if isinstance(intent, intents.Play) and intent.commands else None
        if _is_as_taught(taught, tried):
            return super()._apply(replace(intent, commands=(taught.command,)))
        self._desk.disputes.notice = f"{_objection(self.state, taught, tried)} {taught.task}"
        return super()._apply(nothing)


def _is_as_taught(taught: Lesson, tried: do.Command | None) -> bool:
    if isinstance(tried, do.Move) and tried.figure == taught.figure and tried.to and taught.spot:
        return math.dist(tried.to, taught.spot) <= RING_MM
    return tried == taught.command


def _objection(state: State, taught: Lesson, tried: do.Command | None) -> str:
    verdict = decide(state, tried) if isinstance(tried, do.Attack | do.Move) else None
    for event in verdict.events if isinstance(verdict, Action) else ():
        if isinstance(event, ev.Fell) and (figure := state.figures[event.figure]).player == LEARNER:
            return f"Careful! Your {figure.kind.replace('_', ' ')} would fall."
    is_missed = isinstance(tried, do.Move) and tried.figure == taught.figure and taught.spot
    return "That is outside the ring." if is_missed else "Not yet!"
