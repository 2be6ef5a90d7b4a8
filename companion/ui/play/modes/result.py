"""The end of a game."""

import zlib
from functools import partial

from kivy.uix.widget import Widget

from companion.journal import series_between
from companion.rules import options, result
from companion.rules.spelling import counted, sentence
from companion.ui import armies, theme
from companion.ui.play import cards
from companion.ui.play.modes.mode import Mode
from companion.ui.table.marks import Halo, Mark
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.layout import Card, Column, Row
from companion.ui.widgets.pictures import Art
from companion.ui.widgets.text import Text

PARADED = 3
_QUIPS = (
    "The losers will be recycled with full honours.",
    "Somebody fetch the iron.",
    "It looked easier on paper.",
    "Songs will be sung. Short ones.",
)


class Result(Mode):
    def _winners(self) -> list[str]:
        winner = self.state.outcome.winner if self.state.outcome else None
        return [each.id for each in self.state.figures.values() if each.player == winner and each.state == "standing"]

    def marks(self) -> list[Mark]:
        return [Halo(each) for each in self._winners()]

    def cards(self) -> list[Widget | None]:
        state = self.state
        if state.outcome is None:
            return []
        parade = [Art(armies.drawing_of(state.setup, state.figures[each])) for each in self._winners()[:PARADED]]
        quip = _QUIPS[zlib.crc32(self.screen.session.game_id.encode()) % len(_QUIPS)]
        verdict = Card(
            Row(*parade, fill=True, size_hint_y=None, height=theme.dp(76)) if parade else None,
            Text(result(state.outcome), "label", align="center"),
            Text(quip if state.outcome.winner else "Equally undignified.", "small", theme.SOFT_INK, "center"),
            colour=theme.WARN_WASH,
            pad=cards.PAD_DP,
            gap=4,
        )
        return [verdict, self._ways_on(), self._tally() if options.uses_fingers(state.setup) else None]

    def _tally(self) -> Widget:
        setup = self.state.setup
        so_far = series_between(self.screen.session.journal, [player.name for player in setup.players])
        rows = []
        for name in so_far.players:
            tally = f"{counted(self.state.score.get(name, 0), 'point')} this game, {so_far.points[name]:g} in all"
            about = Column(
                Text(sentence(name), "label", one_line=True),
                cards.hint(f"{tally}, {counted(so_far.wins[name], 'win')}"),
                gap=0,
            )
            rows.append(Row(Art(armies.emblem_of(setup, name), 26), about))
        return Card(Text(f"Series, after {counted(len(so_far.games), 'game')}", "label"), *rows, pad=cards.PAD_DP)

    def _ways_on(self) -> Widget:
        """Not pinned: that is where Attack! was, and one tap too many would skip the result."""
        app = self.screen.app
        again = partial(app.show, "setup", rematch=self.screen.snapshot.game.setup)
        return Row(Button("Rematch", again, "primary", "cw"), Button("Home", app.go_home, icon="home"))
