"""The three opponents. They share one way of thinking, and differ in how much of it they use."""

from dataclasses import dataclass

from companion.rules import ComputerLevel


@dataclass(frozen=True)
class Level:
    """An opponent's name, character and skill."""

    name: str
    character: str
    greeting: str
    on_winning: str
    on_losing: str
    attention: float  # The chance that it notices an attack that it must walk to, or strikes a second time.
    stride: float  # The share of a full move that it uses.
    caution: float  # What a likely loss weighs against a gain now. At 0 it ignores threats.
    noise: float  # How far it may misjudge a choice, in army points.
    plans: bool  # It focuses its blows, shields its friends and searches the reply to a dance.
    weighs_dice: bool


LEVELS: dict[ComputerLevel, Level] = {
    "easy": Level(
        "Pip", "is new to this, and easily distracted.",
        "Hello! I am Pip. I have played this twice.", "I won? I won! Shall we go again?", "You are good at this!",
        attention=0.45, stride=0.75, caution=0.0, noise=1.5, plans=False, weighs_dice=False,
    ),
    "fair": Level(
        "Marigold", "takes every chance, but does not plan.",
        "I am Marigold. May the best paper win.", "Good game. That was close.", "Well played. You earned that.",
        attention=1.0, stride=1.0, caution=0.4, noise=0.2, plans=False, weighs_dice=True,
    ),
    "hard": Level(
        "Count Crease", "looks ahead, and has never been crumpled.",
        "I am Count Crease. Do sit up straight.", "Just as I had folded it.", "Crumpled! Me! I demand a rematch.",
        attention=1.0, stride=1.0, caution=1.0, noise=0.03, plans=True, weighs_dice=True,
    ),
}  # fmt: skip
