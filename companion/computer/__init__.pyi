from .armies import choose_army
from .levels import LEVELS
from .mind import MARGIN_MM, InterruptedThinkingError, Step
from .player import plan
from .selfplay import careless, greedy, play_out, player_at
from .words import advice, announcement

__all__ = [
    "LEVELS",
    "MARGIN_MM",
    "InterruptedThinkingError",
    "Step",
    "advice",
    "announcement",
    "careless",
    "choose_army",
    "greedy",
    "plan",
    "play_out",
    "player_at",
]
