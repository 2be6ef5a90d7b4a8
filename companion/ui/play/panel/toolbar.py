"""The buttons that are always there: the tools, and undo, redo and the end of a turn."""

from functools import partial

from kivy.uix.widget import Widget

from companion.play import intents
from companion.play.computer.moves import computer_to_act
from companion.rules import options, queries
from companion.ui.play import menus
from companion.ui.play.controls import Controls
from companion.ui.play.modes.computer import Hinting
from companion.ui.play.modes.tools import Lasso, Ruler, Tool
from companion.ui.table import places
from companion.ui.widgets.buttons import Button, Tone, ToolButton

ZOOM_STEP = 1.5


def tool_buttons(screen: Controls) -> list[Widget | None]:
    """They share one row, which has room for nine."""
    table, sound, button = screen.table, screen.app.settings.sound, partial(ToolButton, wide=None)

    def tool(icon: str, kind: type[Tool], word: str = "") -> Widget | None:
        tone: Tone = "chosen" if isinstance(screen.mode, kind) else "plain"
        if not kind.is_offered(screen.state):
            return None
        return button(
            icon, word or kind.__name__, partial(screen.toggle, kind), tone, disabled=not kind.is_usable(screen.state)
        )

    return [
        button("menu", "Menu", partial(menus.menu, screen)),
        tool("bulb", Hinting, "Hint"),
        tool("ruler", Ruler),
        tool("lasso", Lasso),
        button("plus", "Closer", partial(table.zoom_by, ZOOM_STEP), name="Zoom in"),
        button("minus", "Further", partial(table.zoom_by, 1 / ZOOM_STEP), name="Zoom out"),
        button("fit", "Whole", table.fit, name="Whole table"),
        None if places.is_tracker(screen.state) else button("cw", "Rotate", screen.turn_view, name="Turn the view"),
        button("sound" if sound else "mute", "Mute" if sound else "Unmute", screen.toggle_sound),
    ]


def turn_buttons(screen: Controls) -> list[Widget]:
    state, shown = screen.state, screen.snapshot
    done = queries.is_spent(state) or not queries.queue(state)
    may_end = state.phase == "act" and not computer_to_act(state)
    text = "End go" if options.uses_dice(state.setup) else "End turn"
    return [
        ToolButton("undo", "Undo", partial(screen.ask, intents.TakeBack()), disabled=not shown.can_undo),
        ToolButton("redo", "Redo", partial(screen.ask, intents.PlayAgain()), disabled=not shown.can_redo),
        Button(text, screen.end_go, "good" if done else "plain", style="heading", tall=54, disabled=not may_end),
    ]
