"""Typing a small game, and asking what came of it."""

from companion.rules.model.verdicts import Refusal
from companion.rules.notation.reading import read_game

FINGERS = "player red finger 80 half 40; player blue finger 90 half 45"


def typed(text):
    """Lines parted by semicolons or line ends."""
    return "\n".join(line.strip() for line in text.replace(";", "\n").splitlines()).encode()


def play(text):
    """Play a game, in which the lines that end in ! must be refused, and no others."""
    lines = typed(text).decode().splitlines()
    played = read_game("\n".join(line.removesuffix("!") for line in lines).encode(), "test.game")
    assert [(lines[n - 1], why) for n, why in played.refused if not lines[n - 1].endswith("!")] == []
    assert [n for n, _ in played.refused] == [n for n, line in enumerate(lines, 1) if line.endswith("!")]
    return played.game


def indignity(figures, commands="", options="", game="indignity"):
    """Figures are written "id player kind x y"."""
    lines = ["figure {} {} {} at {} {} ".format(*f.split()) + " ".join(f.split()[5:]) for f in figures.split(",")]
    return play(f"game {game}; {FINGERS}; {options}; {';'.join(lines)}; start anywhere; {commands}")


def refusal(game, command):
    verdict = game.decide(command)
    assert isinstance(verdict, Refusal)
    return verdict
