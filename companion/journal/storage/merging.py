"""Adding a game to a store that may hold some of it already.

Used by import, restore and repair, and by a save that finds the game changed by another copy of the app.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from companion.journal.records import DEMO, MAX_NOTES, GameRecord, LoggedAction, PlayerProfile, Summary, id_from
from companion.journal.storage import rows
from companion.journal.storage.sql import Tables
from companion.journal.storage.veterans import enlisted
from companion.rules.events import Started


class Merged(NamedTuple):
    """The id under which a game is now stored, and how the store changed."""

    game_id: str
    change: Literal["added", "updated", "unchanged"]


def merge_game(tables: Tables, record: GameRecord) -> Merged:
    """Keep the longer copy of a game, or the later edit of a result. If two copies differ otherwise, keep both."""
    incoming = record.summary
    stored = tables.record(incoming.id)
    if stored is None:
        tables.forget_deletion(rows.DeletedRow("game", incoming.id))
        tables.put_game(enlisted(tables, record), record.steps)
        add_players_of(tables, incoming, record.steps)
        return Merged(incoming.id, "added")

    is_edited = incoming.by_hand and stored.summary.by_hand and incoming.updated != stored.summary.updated
    if not is_edited and (difference := _first_difference(stored, record)):
        # The new id comes from the difference, so merging the same copy twice makes no third game.
        other_id = id_from(incoming.id.encode() + difference)
        return merge_game(tables, replace(record, summary=replace(incoming, id=other_id, split_from=incoming.id)))

    summary = stored.summary
    if len(record.steps) > len(stored.steps):
        summary = caught_up(summary, incoming)
        tables.put_game(summary, record.steps, len(stored.steps))
    elif is_edited and incoming.updated > summary.updated:
        summary = with_result_of(summary, incoming)
        add_players_of(tables, summary)
    notes = _both_notes(summary.notes, incoming.notes)
    summary = replace(summary, notes=notes, closes_series=summary.closes_series or incoming.closes_series)
    if summary == stored.summary:
        return Merged(summary.id, "unchanged")
    tables.put_summary(summary)
    return Merged(summary.id, "updated")


def add_players_of(tables: Tables, summary: Summary, steps: Sequence[LoggedAction] = ()) -> None:
    """Make sure that each of a game's people has a profile. The computer and the demo's players get none."""
    opening = [event for step in steps[:1] for event in step.action.events if isinstance(event, Started)]
    computers = {seat for event in opening for seat, player in enumerate(event.setup.players) if player.computer}
    for seat, name in enumerate(summary.players):
        if seat not in computers and summary.source != DEMO:
            merge_player(tables, PlayerProfile(name, summary.started))


def merge_player(tables: Tables, profile: PlayerProfile) -> None:
    """Add a player's profile, or merge it into the stored one."""
    stored = tables.player(profile.name)
    joined = stored.joined(profile) if stored else profile
    if joined != stored:
        tables.put_player(joined)


def merge_picture(tables: Tables, owner: str, slot: str, jpeg: bytes) -> None:
    """Add a picture, unless the store has one in its place."""
    if not tables.picture(owner, slot):
        tables.put_picture(owner, slot, jpeg)


def caught_up(stored: Summary, further: Summary) -> Summary:
    """`stored`, with the progress and result of `further`. Its names and notes are kept."""
    progress = ("updated", "actions", "turn", "seconds", "put_away")
    result = ("finished", "winner_seat", "scores", "counts", "guessed")
    return replace(stored, **{field: getattr(further, field) for field in progress + result})


def with_result_of(stored: Summary, other: Summary) -> Summary:
    """`stored`, with every field that an edit can change taken from `other`."""
    editable = ("game", "players", "started", "updated", "source", "winner_seat", "scores")
    return replace(stored, **{field: getattr(other, field) for field in editable})


def _first_difference(stored: GameRecord, incoming: GameRecord) -> bytes | None:
    """Bytes that identify where the incoming game departs from the stored one, or None if it does not."""
    if not (stored.steps and incoming.steps):
        ours, theirs = (
            (each.game, each.started, each.winner_seat, each.scores) for each in (stored.summary, incoming.summary)
        )
        return None if ours == theirs else rows.encode(theirs)
    for number, (our_step, their_step) in enumerate(zip(stored.steps, incoming.steps, strict=False)):
        # An older app drops the calls when it passes a game on, and that is still the same game.
        if replace(our_step.action, calls=()) != replace(their_step.action, calls=()):
            return rows.encode((number, their_step.at))
    return None


def _both_notes(stored: str, incoming: str) -> str:
    if incoming in stored:
        return stored
    return incoming if stored in incoming else f"{stored}\n\n{incoming}"[:MAX_NOTES]
