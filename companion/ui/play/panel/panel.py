"""The play screen's widgets, and where they go in each orientation."""

from functools import partial

from kivy.uix.widget import Widget

from companion.rules import commands as do
from companion.rules import options, queries
from companion.rules.queries import is_spent
from companion.ui import theme
from companion.ui.devices.strip import LightStrip
from companion.ui.play import menus, story
from companion.ui.play.controls import Controls
from companion.ui.play.modes.tools import Lasso, Ruler, Tool
from companion.ui.play.panel import alerts
from companion.ui.play.panel.track import Track, banner
from companion.ui.table import places
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Button, IconButton, Tone
from companion.ui.widgets.layout import Column, Flow, Row, Space
from companion.ui.widgets.scroll import Scroll

ZOOM_STEP = 1.5
PANEL_DP = 356
PORTRAIT_TABLE_SHARE = 0.43  # Of the window's height. It is fixed, so that figures never shift as the words change.


class Panel:
    """Each part is made again only when what it shows has changed, so that a tap is answered quickly."""

    def __init__(self, screen: Controls) -> None:
        self._screen = screen
        self._shown: dict[str, object] = {}
        landscape = screen.app.landscape
        self._banner, self._cards, self.pinned = Column(), Scroll(), Flow(gap=6)
        self._track = Track(screen.pick, steady=landscape)
        self._footer = Row(gap=6)
        self._tools = Column(fill=True, gap=6, width=dp(48)) if landscape else Row(gap=6)
        strip = LightStrip(screen.app)
        if landscape:
            middle = Column(screen.table, strip, self._track, fill=True, gap=6)
            width = (dp(PANEL_DP) + theme.sp(PANEL_DP)) / 2
            side = Column(self._banner, self._cards, self.pinned, self._footer, fill=True, gap=6, width=width)
            self.root: Widget = Row(self._tools, middle, side, fill=True, pad=8)
        else:
            parts = (
                self._tools,
                screen.table,
                strip,
                self._track,
                self._banner,
                self._cards,
                self.pinned,
                self._footer,
            )
            self.root = Column(*parts, fill=True, gap=6, pad=8)
            screen.table.size_hint_y = None
            self.root.bind(height=lambda _, height: setattr(screen.table, "height", height * PORTRAIT_TABLE_SHARE))

    def _differs(self, part: str, *facts: object) -> bool:
        differs, self._shown[part] = self._shown.get(part) != facts, facts
        return differs

    def show(self) -> None:
        screen = self._screen
        state, shown, mode = screen.state, screen.snapshot, screen.mode
        self._track.follow(state)
        if self._differs("banner", state):
            self._banner.show(banner(state))
        if self._differs("footer", state, shown.can_undo, shown.can_redo):
            self._footer.show(*self._footer_buttons())
        if self._differs("tools", type(mode), screen.app.settings.sound):
            self._tools.show(*self._tool_buttons())
        if self._differs("subject", mode, mode.selected, state, shown.calls, shown.question, shown.awaited):
            self._cards.offset = 0
        rolling = alerts.wants_a_roll(shown)
        orders = story.orders_card(screen.orders)
        self._cards.show(
            *alerts.disputes(screen.session, shown),
            orders if screen.orders_are_fresh else None,
            *(() if rolling else mode.cards()),
            None if screen.orders_are_fresh or mode.busy else orders,
            *alerts.troubles(screen.app),
            None if mode.busy else story.recent(shown.game),
        )
        self.pinned.show(*(() if rolling else mode.buttons()))

    def _footer_buttons(self) -> list[Widget]:
        screen = self._screen
        state, shown = screen.state, screen.snapshot
        done = is_spent(state) or not queries.queue(state)
        text = "End go" if options.uses_dice(state.setup) else "End turn"
        return [
            IconButton("undo", "Undo", partial(screen.send, do.Undo()), disabled=not shown.can_undo),
            IconButton("redo", "Redo", partial(screen.send, do.Redo()), disabled=not shown.can_redo),
            Button(text, screen.end_go, "good" if done else "plain", disabled=state.phase != "act"),
        ]

    def _tool_buttons(self) -> list[Widget | None]:
        screen = self._screen
        state, table, sound = screen.state, screen.table, screen.app.settings.sound

        def tool(icon: str, kind: type[Tool]) -> Widget:
            tone: Tone = "chosen" if isinstance(screen.mode, kind) else "plain"
            return IconButton(icon, kind.__name__, partial(screen.toggle, kind), tone)

        return [
            IconButton("menu", "Menu", partial(menus.menu, screen)),
            tool("ruler", Ruler) if screen.offers(Ruler) else None,
            tool("lasso", Lasso) if screen.offers(Lasso) else None,
            Space(),
            IconButton("plus", "Zoom in", partial(table.zoom_by, ZOOM_STEP)),
            IconButton("minus", "Zoom out", partial(table.zoom_by, 1 / ZOOM_STEP)),
            IconButton("fit", "Whole table", table.fit),
            None if places.is_tracker(state) else IconButton("cw", "Turn the view", screen.turn_view),
            IconButton("sound" if sound else "mute", "Mute" if sound else "Sound on", screen.toggle_sound),
        ]
