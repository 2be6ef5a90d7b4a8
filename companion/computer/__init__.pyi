from .armies import choose_army
from .levels import LEVELS
from .mind import MARGIN_MM, Decision, InterruptedThinkingError
from .player import plan
from .words import advice, announcement, march, redirection

__all__ = [
    "LEVELS",
    "MARGIN_MM",
    "Decision",
    "InterruptedThinkingError",
    "advice",
    "announcement",
    "choose_army",
    "march",
    "plan",
    "redirection",
]
