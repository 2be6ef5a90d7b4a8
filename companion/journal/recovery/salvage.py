"""Putting games together from the rows found in damaged stores and in backups."""

from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path

from msgspec.structs import replace

from companion.journal.records import GameRecord, PlayerProfile, Summary, Veteran, id_from
from companion.journal.recovery.sqlite_pages import intact_rows
from companion.journal.storage import rows
from companion.journal.storage.merging import merge_game, merge_picture, merge_player
from companion.journal.storage.rows import DeletedRow, GameRow, PictureRow, PlayerRow, StepRow, VeteranRow
from companion.journal.storage.sql import Tables, decode_step
from companion.journal.storage.veterans import merge_veterans
from companion.rules import Game, spelling


class Salvage:
    """Rows rescued from several files. Where two files have the same row, the one read first is kept."""

    def __init__(self) -> None:
        self.summaries: dict[str, Summary] = {}
        self.players: dict[str, PlayerProfile] = {}
        self.veterans: dict[str, Veteran] = {}
        self.pictures: dict[tuple[str, str], bytes] = {}  # By owner and slot.
        self._steps: defaultdict[str, dict[int, StepRow]] = defaultdict(dict)
        self._deleted: set[DeletedRow] = set()

    def read(self, store: Path) -> None:
        """Add the intact rows of one more file."""
        found: dict[str, Container[str]] = {"game": self.summaries, "player": self.players, "veteran": self.veterans}
        for data in intact_rows(store):
            match rows.decode_with_crc(data):
                case GameRow(summary) if DeletedRow("game", summary.id) not in self._deleted:
                    self.summaries.setdefault(summary.id, summary)
                case StepRow() as row if DeletedRow("game", row.game_id) not in self._deleted:
                    self._steps[row.game_id].setdefault(row.number, row)
                case PlayerRow(profile) if DeletedRow("player", spelling.key(profile.name)) not in self._deleted:
                    self.players.setdefault(spelling.key(profile.name), profile)
                case VeteranRow(veteran) if DeletedRow("veteran", veteran.id) not in self._deleted:
                    self.veterans.setdefault(veteran.id, veteran)
                case PictureRow(owner, slot, jpeg):
                    self.pictures.setdefault((owner, slot), jpeg)
                case DeletedRow(kind, key) if key not in found[kind]:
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
        merge_veterans(tables, self.veterans.values())
        veterans = {veteran.id for veteran in tables.veterans()}
        for row in self._deleted:
            if not (tables.player(row.key) if row.kind == "player" else tables.summary(row.key) or row.key in veterans):
                tables.note_deletion(row)
        games = {merge_game(tables, record).game_id for record in self.records()}
        self.merge_pictures_into(tables)
        return len(games & self._ids())

    def merge_pictures_into(self, tables: Tables) -> None:
        """Fill in the pictures that a store's games and named figures lack."""
        veterans = {each for veteran in tables.veterans() for each in veteran.ids}
        for (owner, slot), jpeg in self.pictures.items():
            if owner in veterans or tables.summary(owner):
                merge_picture(tables, owner, slot, jpeg)

    def _ids(self) -> set[str]:
        return (self.summaries.keys() | self._steps.keys()) - {row.key for row in self._deleted if row.kind == "game"}

    def _unbroken(self, game_id: str) -> int:
        steps = self._steps[game_id]
        return next(number for number in range(len(steps) + 1) if number not in steps)
