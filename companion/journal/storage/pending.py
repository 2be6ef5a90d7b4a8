"""Changes that are not yet on disk. They stay here until a write succeeds."""

from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from companion.journal.records import FACE, PORTRAIT, GameRecord, LoggedAction, PlayerProfile, Summary
from companion.journal.storage.merging import caught_up, merge_game, merge_player
from companion.journal.storage.sql import Tables


@dataclass(eq=False)
class OpenGame:
    """A game that this copy of the app is writing."""

    summary: Summary
    steps: list[LoggedAction]
    saved: int = 0  # How many of the steps are known to be on disk.
    starting_names: dict[str, str] = field(default_factory=dict)  # Each player's name when the game began.

    def save(self, tables: Tables) -> str:
        """Write what is new, and give the id that the game now has."""
        stored = tables.summary(self.summary.id)
        last = self.saved - 1
        if stored and 0 < self.saved == stored.actions and tables.steps(stored, last) == (self.steps[last],):
            tables.put_game(caught_up(stored, self.summary), self.steps, self.saved)
            return stored.id
        summary = replace(self.summary, notes=stored.notes) if stored else self.summary
        return merge_game(tables, GameRecord(summary, tuple(self.steps))).game_id


@dataclass
class Unsaved:
    """All the changes that are waiting to be written."""

    games: dict[str, OpenGame] = field(default_factory=dict)
    edits: dict[str, dict[str, Any]] = field(default_factory=dict)  # New values for a summary's fields, by game.
    players: list[PlayerProfile] = field(default_factory=list)
    portraits: dict[str, dict[str, bytes]] = field(default_factory=dict)  # JPEGs, by game and then by figure.

    def __bool__(self) -> bool:
        return bool(self.games or self.edits or self.players or self.portraits)

    def save(self, tables: Tables) -> dict[str, str]:
        """Write it all, and give each game's id as stored. Nothing here changes, since the commit may yet fail."""
        for profile in self.players:
            merge_player(tables, profile)
        stored_as = {game_id: game.save(tables) for game_id, game in self.games.items()}
        for game_id, changes in self.edits.items():
            if summary := tables.summary(stored_as.get(game_id, game_id)):
                tables.put_summary(replace(summary, **changes))
        for game_id, jpegs in self.portraits.items():
            if summary := tables.summary(stored_as.get(game_id, game_id)):
                _put_portraits(tables, summary, jpegs)
        return stored_as

    def over(self, stored: list[Summary]) -> list[Summary]:
        """Stored summaries with the unsaved changes applied, plus those of unsaved games, newest first."""
        by_id = {summary.id: summary for summary in stored}
        for game_id, game in self.games.items():
            by_id[game_id] = caught_up(by_id[game_id], game.summary) if game_id in by_id else game.summary
        for game_id in self.edits.keys() & by_id.keys():
            by_id[game_id] = replace(by_id[game_id], **self.edits[game_id])
        return sorted(by_id.values(), key=lambda summary: (summary.started, summary.id), reverse=True)


def _put_portraits(tables: Tables, game: Summary, jpegs: dict[str, bytes]) -> None:
    for figure_id, jpeg in jpegs.items():
        tables.put_picture(game.id, PORTRAIT + figure_id, jpeg)
    for figure_id, veteran_id in game.veterans:
        if figure_id in jpegs:
            tables.put_picture(veteran_id, FACE, jpegs[figure_id])
