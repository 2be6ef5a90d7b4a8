"""Adding a game to a store that may hold some of it already.

Importing, restoring, repairing, saving late and two copies of the app playing on all come down to this.
"""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from companion.journal.records import MAX_NOTES, GameRecord, PlayerProfile, Summary, id_from
from companion.journal.storage import rows
from companion.journal.storage.sql import Tables


class Merged(NamedTuple):
    """Where a game now lies, and what the store gained."""

    game_id: str
    change: Literal["added", "updated", "unchanged"]


def merge_game(tables: Tables, entry: GameRecord) -> Merged:
    """Keep the longer telling of a game. If the two went different ways, keep both."""
    incoming = entry.summary
    stored = tables.entry(incoming.id)
    if stored is None:
        tables.forget_deletion(rows.DeletedRow("game", incoming.id))
        tables.put_summary(incoming)
        tables.add_steps(incoming.id, entry.steps, 0)
        for name in incoming.players:
            merge_player(tables, PlayerProfile(name, incoming.started))
        return Merged(incoming.id, "added")

    parting = _parting(stored, entry)
    if parting is not None:
        # The same parting always gives the same id, so merging twice makes no third game.
        other_id = id_from(incoming.id.encode() + parting)
        return merge_game(tables, replace(entry, summary=replace(incoming, id=other_id, split_from=incoming.id)))

    summary = stored.summary
    if len(entry.steps) > len(stored.steps):
        tables.add_steps(summary.id, entry.steps[len(stored.steps) :], len(stored.steps))
        summary = caught_up(summary, incoming)
    notes = _both_notes(summary.notes, incoming.notes)
    summary = replace(summary, notes=notes, closes_series=summary.closes_series or incoming.closes_series)
    if summary == stored.summary:
        return Merged(summary.id, "unchanged")
    tables.put_summary(summary)
    return Merged(summary.id, "updated")


def merge_player(tables: Tables, known: PlayerProfile) -> None:
    """Add a player, or what is new about them."""
    stored = tables.player(known.name)
    joined = stored.joined(known) if stored else known
    if joined != stored:
        tables.put_player(joined)


def caught_up(stored: Summary, further: Summary) -> Summary:
    """The names, notes and marks of one summary, with the progress of another."""
    progress = ("updated", "actions", "turn", "seconds", "finished", "winner_seat", "scores", "put_away")
    return replace(stored, **{field: getattr(further, field) for field in progress})


def _parting(stored: GameRecord, incoming: GameRecord) -> bytes | None:
    """What the incoming game has where it first differs from the stored one."""
    if not (stored.steps and incoming.steps):
        ours, theirs = (
            (each.game, each.started, each.winner_seat, each.scores) for each in (stored.summary, incoming.summary)
        )
        return None if ours == theirs else rows.encode(theirs)
    for number, (our_step, their_step) in enumerate(zip(stored.steps, incoming.steps, strict=False)):
        if our_step.action != their_step.action:
            return rows.encode((number, their_step.at))
    return None


def _both_notes(stored: str, incoming: str) -> str:
    if incoming in stored:
        return stored
    return incoming if stored in incoming else f"{stored}\n\n{incoming}"[:MAX_NOTES]
