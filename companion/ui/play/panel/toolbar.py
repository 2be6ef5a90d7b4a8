"""The five buttons that are always there, and two that come when they are needed."""

from functools import partial

from kivy.uix.widget import Widget

from companion.play import intents
from companion.play.computer.moves import computer_to_act
from companion.rules import queries
from companion.ui.play import evidence, menus
from companion.ui.play.modes.computer import Hinting
from companion.ui.play.modes.mode import Host, Tool
from companion.ui.play.modes.tools import Lasso
from companion.ui.widgets.buttons import Button, Tone, ToolButton

TOOL_DP = 58


def fixed_buttons(screen: Host) -> list[Widget | None]:
    state, button = screen.state, partial(ToolButton, wide=TOOL_DP if screen.app.landscape else TOOL_DP * 1.3)

    def tool(icon: str, word: str, kind: type[Tool]) -> Widget | None:
        tone: Tone = "chosen" if isinstance(screen.mode, kind) else "plain"
        made = button(icon, word, partial(screen.toggle, kind), tone, disabled=not kind.is_usable(state))
        return made if kind.is_offered(state) else None

    wrong = button("warning", "Wrong!", partial(evidence.that_was_wrong, screen), name="That was wrong")
    is_done = queries.is_spent(state) or not queries.queue(state)
    may_end = state.phase == "act" and not computer_to_act(state)
    return [
        button("menu", "Menu", partial(menus.menu, screen)),
        tool("bulb", "Hint", Hinting),
        wrong if screen.snapshot.by_hand else tool("lasso", "Gang", Lasso),
        button("undo", "Undo", partial(screen.ask, intents.TakeBack()), disabled=not screen.snapshot.can_undo),
        Button("End turn", lambda: screen.mode.end_go(), "good" if is_done else "plain", tall=54, disabled=not may_end),
    ]


def spare_buttons(screen: Host) -> list[Widget | None]:
    """For when the mode has none of its own."""
    return [
        Button("Redo", partial(screen.ask, intents.PlayAgain()), icon="redo") if screen.snapshot.can_redo else None,
        None if screen.table.is_fitted else Button("Whole table", screen.table.fit, icon="fit"),
    ]
