"""Giving a player another name."""

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.journal.journal import Journal
from companion.journal.names import tidy_name
from companion.journal.storage.sql import Tables
from companion.rules.spelling import key, suggestion


def would_join(journal: Journal, old: str, new: str) -> bool:
    """Whether the new name is another player's, so that renaming would make one player of the two."""
    return key(old) != key(new) and None not in (journal.player(old), journal.player(new))


def rename_player(journal: Journal, old: str, new: str) -> int:
    """Rename a player everywhere, and say in how many games. Stored steps keep the name that they were played under."""
    new = tidy_name(new)

    def rename(tables: Tables) -> int:
        known = tables.player(old)
        if known is None:
            names = [each.name for each in tables.players()]
            raise CompanionError(f"Nobody called {old} has played. {suggestion(old, names)}")
        games = [summary for summary in tables.search([], None) if key(old) in map(key, summary.players)]
        for summary in games:
            players = tuple(new if key(name) == key(old) else name for name in summary.players)
            if len(set(map(key, players))) < len(players):
                raise CompanionError(f"{known.name} and {new} have played each other. Choose another name.")
            tables.put_summary(replace(summary, players=players))
        tables.drop_player(old)
        other = tables.player(new)
        tables.put_player(replace(known.joined(other) if other else known, name=new))
        return len(games)

    return journal.keeper.write(rename)
