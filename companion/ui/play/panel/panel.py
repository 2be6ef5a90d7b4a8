"""The play screen's widgets, and where they go in each orientation."""

from kivy.clock import Clock
from kivy.uix.widget import Widget

from companion.rules import options
from companion.ui import theme
from companion.ui.devices.strip import LightStrip
from companion.ui.play import story
from companion.ui.play.modes.mode import Host
from companion.ui.play.panel import alerts, scoreboard, toolbar
from companion.ui.play.panel.stage import Stage
from companion.ui.play.panel.track import Track
from companion.ui.theme import dp
from companion.ui.widgets.layout import Column, Flow, Row
from companion.ui.widgets.scroll import Scroll

PANEL_DP = 400
PORTRAIT_TABLE_SHARE = 0.42  # Of the window's height. It is fixed, so that figures never shift as the words change.


class Panel:
    """Each part is made again only when what it shows has changed, so that a tap is answered quickly."""

    def __init__(self, screen: Host) -> None:
        self._screen = screen
        self._shown: dict[str, object] = {}
        landscape = screen.app.landscape
        self._stage, self._scoreboard = Stage(screen), scoreboard.Scoreboard(screen.app, screen.pick)
        self._cards, self.pinned = Scroll(gap=6, size_hint_y=None), Flow(gap=6)
        self._track = Track(screen.app, screen.pick, landscape) if options.uses_dice(screen.state.setup) else None
        self._footer, self._lights = Row(gap=4), Column()
        self._side = Column(self._scoreboard, self._cards, fill=True, gap=6)
        share = Clock.create_trigger(self._share_height, -1)
        self._side.bind(height=share)
        self._cards.column.bind(height=share)
        table = Column(screen.table, self._lights, fill=True, gap=0)
        if landscape:
            left = Column(table, self._track, fill=True, gap=6)
            width = dp(PANEL_DP) + (theme.sp(PANEL_DP) - dp(PANEL_DP)) / 3
            right = Column(self._side, self.pinned, self._footer, fill=True, gap=4, width=width)
            self.root: Widget = Column(self._stage, Row(left, right, fill=True), fill=True, gap=6, pad=8)
        else:
            parts = (self._stage, table, self._track, self._side, self.pinned, self._footer)
            self.root = Column(*parts, fill=True, gap=6, pad=8)
            table.size_hint_y = None
            self.root.bind(height=lambda _, height: setattr(table, "height", height * PORTRAIT_TABLE_SHARE))

    def _share_height(self, *_: object) -> None:
        """The cards take what they need, and the scoreboard has the rest."""
        room = self._side.height - self._side.spacing - dp(scoreboard.LEAST_DP)
        self._cards.height = max(0, min(self._cards.column.height, room))

    def _differs(self, part: str, *facts: object) -> bool:
        differs, self._shown[part] = self._shown.get(part) != facts, facts
        return differs

    def show(self) -> None:
        screen = self._screen
        state, shown, mode, app = screen.state, screen.snapshot, screen.mode, screen.app
        self._stage.follow()
        if self._track and self._differs("track", state):
            self._track.follow(state)
        if self._differs("scoreboard", state, to_act := mode.headline()[1]):
            self._scoreboard.follow(state, to_act)
        if self._differs("footer", state, shown.can_undo, shown.by_hand, type(mode)):
            self._footer.show(*toolbar.fixed_buttons(screen))
        if self._differs("lights", app.devices.has_lights):
            self._lights.show(LightStrip(app) if app.devices.has_lights else None)
        if self._differs("subject", mode, mode.selected, state, shown.calls, shown.question, shown.awaited):
            self._cards.offset = 0
        rolling = alerts.wants_a_roll(shown)
        disputes = list(alerts.disputes(screen))
        self._cards.show(
            *disputes,
            *(() if rolling or (disputes and not mode.busy) else mode.cards()),
            *alerts.troubles(app),
            None if mode.busy or disputes else story.latest(shown.game),
        )
        self.pinned.show(*(() if rolling else mode.buttons() or toolbar.spare_buttons(screen)))
