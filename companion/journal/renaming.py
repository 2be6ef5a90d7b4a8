"""Renaming a player, and forgetting one."""

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.journal.journal import Journal
from companion.journal.names import storable, tidy_name
from companion.journal.records import PlayerProfile, Summary, Veteran, later_than
from companion.journal.storage.sql import Tables
from companion.journal.storage.veterans import merge_veterans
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
        profile = replace(profile, formerly=(*profile.formerly, profile.name))
        profile = profile.joined(other) if other else profile
        formerly = tuple(dict.fromkeys(name for name in profile.formerly if key(name) != key(new)))
        tables.put_player(replace(profile, name=new, formerly=formerly))
        theirs = _veterans_of(tables, old)
        merge_veterans(tables, [replace(each, player=new, updated=later_than(each.updated)) for each in theirs])
        return len(games)

    return journal.writer.write(rename)


def current_name(journal: Journal, name: str) -> str:
    """What the player who had this name is called today. A name that somebody goes by, or nobody had, stays theirs."""
    players = journal.players()
    holders = [profile for profile in players if key(profile.name) == key(name)]
    holders += [profile for profile in players if key(name) in map(key, profile.formerly)]
    return holders[0].name if holders else name


def forget_player(journal: Journal, name: str) -> str:
    """Remove a player who has no games, with their fingers and figures. Gives their name as it was stored."""

    def forget(tables: Tables) -> str:
        profile, games = _profile_and_games(tables, name)
        if games:
            raise CompanionError(
                f"{profile.name} is in {counted(len(games), 'game')}, so cannot be forgotten. "
                "Rename them to the player that was meant, or first edit or delete those games."
            )
        tables.drop_player(name)
        for veteran_id in (each for veteran in _veterans_of(tables, name) for each in veteran.ids):
            tables.drop_veteran(veteran_id)
            tables.drop_pictures(veteran_id)
        return profile.name

    return journal.writer.write(forget)


def _veterans_of(tables: Tables, player: str) -> list[Veteran]:
    return [veteran for veteran in tables.veterans() if key(veteran.player) == key(player)]


def _profile_and_games(tables: Tables, name: str) -> tuple[PlayerProfile, list[Summary]]:
    profile = tables.player(storable(name))
    if profile is None:
        names = [each.name for each in tables.players()]
        raise CompanionError(f"Nobody called {name} has played. {suggestion(name, names)}")
    return profile, [summary for summary in tables.search([], None) if key(name) in map(key, summary.players)]
