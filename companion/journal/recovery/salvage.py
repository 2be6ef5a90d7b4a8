"""Putting games together from the rows found in damaged stores and in backups."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from companion.journal.records import GameRecord, PlayerProfile, Summary, id_from
from companion.journal.recovery.sqlite_pages import intact_rows
from companion.journal.storage import rows
from companion.journal.storage.merging import merge_game, merge_player
from companion.journal.storage.rows import DeletedRow, GameRow, PlayerRow, StepRow
from companion.journal.storage.sql import Tables, decode_step
from companion.rules import Game, spelling


class Salvage:
    """Rows rescued from several files. Where two files have the same row, the one read first is kept."""

    def __init__(self) -> None:
        self.summaries: dict[str, Summary] = {}
        self.players: dict[str, PlayerProfile] = {}
        self._steps: defaultdict[str, dict[int, StepRow]] = defaultdict(dict)
        self._deleted: set[DeletedRow] = set()

    def read(self, store: Path) -> None:
        """Add the intact rows of one more file."""
        for data in intact_rows(store):
            match rows.decode_with_crc(data):
                case GameRow(summary) if DeletedRow("game", summary.id) not in self._deleted:
                    self.summaries.setdefault(summary.id, summary)
                case StepRow() as row if DeletedRow("game", row.game_id) not in self._deleted:
                    self._steps[row.game_id].setdefault(row.number, row)
                case PlayerRow(profile) if DeletedRow("player", spelling.key(profile.name)) not in self._deleted:
                    self.players.setdefault(spelling.key(profile.name), profile)
                case DeletedRow(kind, key) if key not in (self.summaries if kind == "game" else self.players):
                    self._deleted.add(DeletedRow(kind, spelling.key(key)))  # Older apps kept ’ in a key.

    def incomplete(self) -> set[str]:
        """The games of which some steps are known to be missing."""
        return {
            game_id
            for game_id in self._ids()
            if self._unbroken(game_id)
            < max(len(self._steps[game_id]), self.summaries[game_id].actions if game_id in self.summaries else 0)
        }

    def records(self) -> Iterator[GameRecord]:
        """Each game, as far as its first missing step."""
        for game_id in sorted(self._ids()):
            steps = tuple(decode_step(self._steps[game_id][n].step) for n in range(self._unbroken(game_id)))
            summary = self.summaries.get(game_id)
            if summary and summary.actions == len(steps):
                yield GameRecord(summary, steps)
                continue
            if summary and summary.finished and summary.actions > len(steps):
                # The result stands as if logged afterwards, and the moves before the gap are kept beside it.
                yield GameRecord(replace(summary, actions=0))
                summary = replace(summary, id=id_from(game_id.encode()), split_from=game_id, put_away=True)
            if steps:
                state = Game.replay([step.action for step in steps]).state
                names = tuple(player.name for player in state.setup.players)
                summary = summary or Summary(game_id, state.setup.game, names, steps[0].at, steps[0].at)
                yield GameRecord(replace(summary.reached(state, len(steps)), updated=steps[-1].at), steps)

    def merge_into(self, tables: Tables) -> int:
        """Merge it all into a store, and say how many games there were."""
        for profile in self.players.values():
            merge_player(tables, profile)
        for row in self._deleted:
            if not (tables.summary(row.key) if row.kind == "game" else tables.player(row.key)):
                tables.note_deletion(row)
        return len({merge_game(tables, record).game_id for record in self.records()} & self._ids())

    def _ids(self) -> set[str]:
        return (self.summaries.keys() | self._steps.keys()) - {row.key for row in self._deleted if row.kind == "game"}

    def _unbroken(self, game_id: str) -> int:
        steps = self._steps[game_id]
        return next(number for number in range(len(steps) + 1) if number not in steps)
