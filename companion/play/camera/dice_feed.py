"""Telling a game with real dice where they lie. Other games never look for any."""

import shapely

from companion.play.dice.referee import LyingDie
from companion.play.session import Session
from companion.rules import options
from companion.vision import DiceFollower, Watcher

BEYOND_FIELD_MM = 50.0  # The die behind a figure on the field's edge lies outside it. Spare dice lie further out.


class DiceFeed:
    """Use it from the thread that feeds the watcher."""

    def __init__(self, session: Session, watcher: Watcher) -> None:
        self._session, self._watcher = session, watcher
        self._told: object = None
        self.report()

    def report(self) -> None:
        """Call after each frame, once the game has been told of the figures in it."""
        shown, watcher = self._session.snapshot, self._watcher
        if shown.app_rolls or not options.uses_dice(shown.state.setup):
            watcher.dice = None
            return
        follower = watcher.dice = watcher.dice or DiceFollower()
        if follower.has_looked and follower.dice != self._told:
            self._told = follower.dice
            field = shapely.Polygon(shown.state.field or watcher.table.field_mm).buffer(BEYOND_FIELD_MM)
            lying = [LyingDie(die.centre_mm, die.value) for die in follower.dice if die.centre_mm]
            self._session.observe_dice([die for die in lying if shapely.contains_xy(field, *die.at)])
