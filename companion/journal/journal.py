"""The game log, as the rest of the app uses it."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.journal.names import party_of, renamed, search_terms, storable, without_folders
from companion.journal.records import (
    DEMO,
    GUESS,
    GameRecord,
    LoggedAction,
    Measurement,
    PlayerProfile,
    Summary,
    new_id,
    now,
    tidy_notes,
)
from companion.journal.storage.errors import UnwritableError
from companion.journal.storage.pending import OpenGame
from companion.journal.storage.photos import Album
from companion.journal.storage.sql import Tables, is_resumable, words_of
from companion.journal.storage.writer import RetryingWriter
from companion.rules import Action, Game, Player, State, spelling

MAX_SEARCH_TERMS = 50  # SQLite limits the depth of a query.
BREAK_SECONDS = 20 * 60  # A longer gap between actions is a break, and is not counted as playing time.
SAME_FINGER_MM = 0.05  # A length that went through a text box and back is not a new measurement.


def record_of(game: Game, source: str, game_id: str | None = None) -> GameRecord:
    """A new record of a game's actions so far, all stamped with the present time."""
    moment, setup = now(), game.state.setup
    names = tuple(player.name for player in setup.players)
    summary = Summary(game_id or new_id(), setup.game, names, moment, moment, without_folders(storable(source)))
    return GameRecord(
        summary.reached(game.state, len(game.actions)), tuple(LoggedAction(moment, each) for each in game.actions)
    )


def starting_names(record: GameRecord) -> dict[str, str]:
    """Maps each player's current name to the one in the game's steps, which a rename does not touch."""
    players = Game.replay([record.steps[0].action]).state.setup.players
    return {today: player.name for today, player in zip(record.summary.players, players, strict=True)}


def actions_of(record: GameRecord) -> list[Action]:
    """A game's actions, with the players' current names."""
    if not record.steps:
        raise CompanionError(f"Game {record.summary.id} was logged afterwards, so it has a result but no moves.")
    today = {first: name for name, first in starting_names(record).items()}
    return [renamed(step.action, today) for step in record.steps]


class Journal:
    """The log in one folder. Any thread may use it, and so may other copies of the app.

    A disk failure never stops play: what cannot be written waits in memory, and `trouble` says so.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.writer = RetryingWriter(folder)
        self.album = Album(folder / "photos")
        self._open: dict[str, OpenGame] = {}
        self.writer.try_read(lambda _: None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Try to save what is unsaved, and close the store."""
        self.writer.close()

    @property
    def trouble(self) -> str | None:
        """What the players should know about the log, in a line or two."""
        if isinstance(failure := self.writer.failure, UnwritableError):
            return f"Play goes on, but is not being saved: {failure.cause}. {failure.cure}, and it all will be."
        return str(self.failure) if self.failure else self.notice

    @property
    def failure(self) -> CompanionError | None:
        """Why something is not saved, or why the log cannot be read."""
        return self.writer.failure or self.writer.unreadable

    @property
    def notice(self) -> str | None:
        """A message that needs no action, such as that the log was repaired."""
        return self.writer.database.notice

    @property
    def all_saved(self) -> bool:
        """Whether closing the app now would lose nothing."""
        return not self.writer.failure

    def dismiss_trouble(self) -> None:
        """Drop the notice."""
        self.writer.database.notice = None

    def begin(self, game: Game, source: str = "") -> str:
        """Store a new game's actions so far, remember its players if they are real people, and give its id."""
        with self.writer.lock:
            for player in game.state.setup.players:
                if not player.computer and source != DEMO:
                    self._remember(player)
            return self.add(record_of(game, source))

    def add(self, record: GameRecord) -> str:
        """Store a new game, and give its id."""
        game_id = record.summary.id
        with self.writer.lock:
            self._open[game_id] = OpenGame(record.summary, list(record.steps))
            self._save(self._open[game_id])
        return game_id

    def load(self, game_id: str) -> Game:
        """Open a stored game for more play through `append`. To only read a game, use `replay`."""
        with self.writer.lock:
            record = self.record(game_id)
            game = Game.replay(actions_of(record))
            waiting = self.writer.unsaved.games.get(game_id)
            opened = self._open[game_id] = waiting or OpenGame(record.summary, list(record.steps), len(record.steps))
            opened.summary, opened.starting_names = replace(opened.summary, put_away=False), starting_names(record)
            return game

    def append(
        self, game_id: str, action: Action, state_after: State, source: str = "tap", dice_from: str | None = None
    ) -> None:
        """Add one action."""
        self.extend(game_id, [(action, source, dice_from)], state_after)

    def extend(self, game_id: str, actions: Iterable[tuple[Action, str, str | None]], state_after: State) -> None:
        """Add actions, each with its source and who rolled, in one transaction.

        They are on disk when this returns, unless `trouble` says otherwise.
        """
        with self.writer.lock:
            if game_id not in self._open:
                self.load(game_id)
            game, moment = self._open[game_id], now()
            game.steps += [
                LoggedAction(moment, renamed(action, game.starting_names), by, dice) for action, by, dice in actions
            ]
            pause = (moment - game.summary.updated).total_seconds()
            seconds = game.summary.seconds + (round(pause) if 0 < pause < BREAK_SECONDS else 0)
            game.summary = replace(game.summary.reached(state_after, len(game.steps)), updated=moment, seconds=seconds)
            self._save(game)

    def stored_id(self, game_id: str) -> str:
        """The id under which a game in play is being saved: a new one, if another copy of the app played on too."""
        return self._open[game_id].summary.id if game_id in self._open else game_id

    def add_photo(self, game_id: str, turn: int, jpeg: bytes) -> None:
        """Store a photo of the table for a turn, replacing any earlier one."""
        self.album.add(self.stored_id(game_id), turn, jpeg)

    def games(self, search: str = "", limit: int | None = None, offset: int = 0) -> list[Summary]:
        """The games whose players, title, date, id or notes hold every word of the search, newest first."""
        terms = search_terms(search)[:MAX_SEARCH_TERMS]
        end = None if limit is None else offset + limit
        found = self._summaries(
            lambda tables: tables.search(terms, end), lambda summary: all(term in words_of(summary) for term in terms)
        )
        return found[offset:end]

    def games_between(self, players: Iterable[str]) -> list[Summary]:
        """The games between exactly these players, newest first."""
        names = tuple(players)
        return self._summaries(
            lambda tables: tables.between(names), lambda summary: party_of(summary.players) == party_of(names)
        )

    def unfinished(self) -> Summary | None:
        """The game to offer for resuming."""
        return max(self._summaries(Tables.resumable, is_resumable), key=lambda summary: summary.updated, default=None)

    def summary(self, game_id: str) -> Summary:
        """One game's summary."""
        game_id = storable(game_id)
        for summary in self._summaries(
            lambda tables: tables.summary_checking_index(game_id), lambda each: each.id == game_id
        ):
            return summary
        missing = f"There is no game {game_id} in the log. `companion games list` shows their ids."
        raise self.writer.unreadable or CompanionError(missing)

    def record(self, game_id: str) -> GameRecord:
        """A game's summary and steps, without its photos."""
        with self.writer.lock:
            summary = self.summary(game_id)
            if waiting := self.writer.unsaved.games.get(game_id):
                return GameRecord(summary, tuple(waiting.steps))
            record = self.writer.read(lambda tables: tables.record(game_id))
            if record is None:
                raise CompanionError(f"Game {game_id} has just gone from the log. Restore a backup to bring it back.")
            return replace(record, summary=replace(record.summary, **self.writer.unsaved.edits.get(game_id, {})))

    def replay(self, game_id: str) -> Game:
        """A stored game, for reading only."""
        return Game.replay(actions_of(self.record(game_id)))

    def set_notes(self, game_id: str, notes: str) -> None:
        """Replace a game's notes."""
        self._edit(game_id, notes=tidy_notes(notes))

    def note_hint(self, game_id: str, player: str, turn: int) -> None:
        """Add to a game's notes that a player took a hint. Each player has one line, which lists the turns."""
        with self.writer.lock:
            game_id, lead = self.stored_id(game_id), f"Hints for {player}, by turn: "
            lines = self.summary(game_id).notes.splitlines()
            place = next((n for n, line in enumerate(lines) if line.startswith(lead)), len(lines))
            turns = [each for line in lines[place : place + 1] for each in line.removeprefix(lead).split(", ")]
            lines[place : place + 1] = [lead + ", ".join(dict.fromkeys([*turns, str(turn)]))]
            self.set_notes(game_id, "\n".join(lines))

    def put_away(self, game_id: str) -> None:
        """Stop offering to resume a game. It stays in the history, and can be resumed from there."""
        with self.writer.lock:
            if game := self._open.get(game_id):
                game.summary = replace(game.summary, put_away=True)
            self._edit(self.stored_id(game_id), put_away=True)

    def set_who_rolls(self, game_id: str, app_rolls: bool) -> None:
        """Keep with a game whether the app rolls its dice."""
        with self.writer.lock:
            if game := self._open.get(game_id):
                game.summary = replace(game.summary, app_rolls=app_rolls)
            self._edit(self.stored_id(game_id), app_rolls=app_rolls)

    def app_rolls(self, game_id: str) -> bool:
        """Whether the app rolls a game's dice. In one from before that was kept, it does unless a player has."""
        record = self.record(self.stored_id(game_id))
        kept = record.summary.app_rolls
        return all(step.dice_from in (None, "app") for step in record.steps) if kept is None else kept

    def close_series(self, game_id: str) -> None:
        """Make a game the last of its series."""
        self._edit(game_id, closes_series=True)

    def delete(self, game_id: str) -> None:
        """Remove a game and its photos. Ask the players first."""
        self.summary(game_id)
        self.writer.write(lambda tables: tables.delete(game_id))
        self.album.delete(game_id)

    def players(self) -> list[PlayerProfile]:
        """The returning players, the most recent first."""
        with self.writer.lock:
            found = {spelling.key(profile.name): profile for profile in self.writer.try_read(Tables.players) or ()}
            for profile in self.writer.unsaved.players:
                found[spelling.key(profile.name)] = found.get(spelling.key(profile.name), profile).joined(profile)
        return sorted(found.values(), key=lambda profile: profile.seen, reverse=True)

    def player(self, name: str) -> PlayerProfile | None:
        """The returning player of this name, in any letter case."""
        return next((profile for profile in self.players() if spelling.key(profile.name) == spelling.key(name)), None)

    def remember_finger(
        self, name: str, finger_mm: float, half_finger_mm: float | None = None, plus_minus_mm: float | None = None
    ) -> None:
        """Add a measurement to a player, who may be new."""
        moment = now()
        with self.writer.lock:
            measurement = _measurement(moment, finger_mm, half_finger_mm, plus_minus_mm)
            self.writer.unsaved.players.append(PlayerProfile(storable(name), moment, measurements=(measurement,)))
            self.writer.save()

    def _remember(self, player: Player) -> None:
        moment, profile = now(), self.player(player.name)
        last_mm = profile.finger_mm if profile else None
        measurements: tuple[Measurement, ...] = ()
        if player.finger_mm is not None and (last_mm is None or abs(player.finger_mm - last_mm) > SAME_FINGER_MM):
            measurements = (_measurement(moment, player.finger_mm, player.half_finger_mm, None),)
        self.writer.unsaved.players.append(PlayerProfile(player.name, moment, player.colour, measurements))

    def _save(self, game: OpenGame) -> None:
        game.summary = replace(game.summary, guessed=game.summary.finished and _ends_on_a_guess(game.steps))
        self.writer.unsaved.games[game.summary.id] = game
        self.writer.save()
        if game.summary.finished:
            self.writer.back_up_soon()

    def _edit(self, game_id: str, **changes: Any) -> None:
        with self.writer.lock:
            self.summary(game_id)
            self.writer.unsaved.edits.setdefault(game_id, {}).update(changes)
            self.writer.save()

    def _summaries(self, query: Callable[[Tables], list[Summary]], wanted: Callable[[Summary], bool]) -> list[Summary]:
        """Run a query, with unsaved changes applied. `wanted` is the same condition, for the unsaved games."""
        with self.writer.lock:
            unsaved = self.writer.unsaved
            changed = {*unsaved.games, *unsaved.edits}
            stored = self.writer.try_read(lambda tables: query(tables) + _stored(tables, list(changed)))
            found = unsaved.over(stored or [])
        return [summary for summary in found if summary.id not in changed or wanted(summary)]


def _ends_on_a_guess(steps: Sequence[LoggedAction]) -> bool:
    last = Game.in_force(step.action for step in steps)[-1:]
    return any(step.source == GUESS and step.action is action for step in steps for action in last)


def _stored(tables: Tables, game_ids: Sequence[str]) -> list[Summary]:
    return [summary for game_id in game_ids if (summary := tables.summary(game_id))]


def _measurement(moment: datetime, finger_mm: float, *others_mm: float | None) -> Measurement:
    return Measurement(moment, float(finger_mm), *(None if mm is None else float(mm) for mm in others_mm))
