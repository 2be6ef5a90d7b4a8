"""Small games for the lights to show."""

from companion.rules.commands import Assign, Dice
from companion.rules.game import Game
from companion.rules.model.setup import Figure, Player, Setup
from companion.rules.model.verdicts import Action
from hardware.pixels import DARK

PLAYERS = (Player("Ann", 80, colour="#ff0000"), Player("Bo", 90, colour="#0000ff"))


def skirmish(**options):
    """Ann's a1 touches Bo's b1."""
    places = {"a1": (0, 0), "a2": (0, 200), "b1": (25, 0), "b2": (300, 200)}
    figures = [Figure(name, {"a": "Ann", "b": "Bo"}[name[0]], at=at, radius_mm=12) for name, at in places.items()]
    return Setup("skirmish", PLAYERS, tuple(figures), options, anywhere=True)


def indignity():
    frogs = [Figure(f"a{n}", "Ann", "frog", at=(0, 100 * n)) for n in range(3)]
    return Setup("indignity", PLAYERS, (*frogs, Figure("b0", "Bo", "frog", at=(150, 0))), anywhere=True)


def played(game, *commands):
    for command in commands:
        verdict = game.play(command)
        assert isinstance(verdict, Action), verdict
    return game


def assigned(a1, a2, b1, b2, **options):
    dice = {"a1": a1, "b1": b1, "a2": a2, "b2": b2}
    rolls = Dice("Ann", (a1, a2)), Dice("Bo", (b1, b2))
    return played(Game(skirmish(**options)), *rolls, *(Assign(*pair) for pair in dice.items()))


def spelt(frame):
    """A letter for each lit LED: r, b, w for white, and ? for any other colour."""
    letters = {(True, False, False): "r", (False, False, True): "b", (True, True, True): "w"}
    return "".join(" " if led == DARK else letters.get(tuple(map(bool, led)), "?") for led in frame).rstrip()
