"""Renaming a player, and forgetting one."""

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.journal.journal import Journal
from companion.journal.names import storable, tidy_name
from companion.journal.records import PlayerProfile, Summary
from companion.journal.storage.sql import Tables
from companion.rules.spelling import counted, key, suggestion


def would_join(journal: Journal, old: str, new: str) -> bool:
    """Whether the new name is another player's, so that renaming would make one player of the two."""
    return key(old) != key(new) and None not in (journal.player(old), journal.player(new))


def rename_player(journal: Journal, old: str, new: str) -> int:
    """Rename a player everywhere, and say in how many games. Stored steps keep the name that they were played under."""
    new = tidy_name(new)

    def rename(tables: Tables) -> int:
        profile, games = _profile_and_games(tables, old)
        for summary in games:
            players = tuple(new if key(name) == key(old) else name for name in summary.players)
            if len(set(map(key, players))) < len(players):
                raise CompanionError(f"{profile.name} and {new} have played each other. Choose another name.")
            tables.put_summary(replace(summary, players=players))
        tables.drop_player(old)
        other = tables.player(new)
        tables.put_player(replace(profile.joined(other) if other else profile, name=new))
        return len(games)

    return journal.writer.write(rename)


def forget_player(journal: Journal, name: str) -> str:
    """Remove a player who has no games, with their finger's measurements. Gives their name as it was stored."""

    def forget(tables: Tables) -> str:
        profile, games = _profile_and_games(tables, name)
        if games:
            raise CompanionError(
                f"{profile.name} is in {counted(len(games), 'game')}, so cannot be forgotten. "
                "Rename them to the player that was meant, or first edit or delete those games."
            )
        tables.drop_player(name)
        return profile.name

    return journal.writer.write(forget)


def _profile_and_games(tables: Tables, name: str) -> tuple[PlayerProfile, list[Summary]]:
    profile = tables.player(storable(name))
    if profile is None:
        names = [each.name for each in tables.players()]
        raise CompanionError(f"Nobody called {name} has played. {suggestion(name, names)}")
    return profile, [summary for summary in tables.search([], None) if key(name) in map(key, summary.players)]
