"""The `companion games` commands about players: statistics, series and names."""

import gc
from typing import TYPE_CHECKING, Annotated

import typer

from companion.cli.games.log_access import YesFlag, columns, confirm, game_named, open_log, say
from companion.cli.output import JsonFlag, warn
from companion.errors import CompanionError

if TYPE_CHECKING:
    from companion.journal import Statistics


def stats(
    game: Annotated[str, typer.Option(help="Only indignity, skirmish, dizzy or dizzy-indignity.")] = "",
    as_json: JsonFlag = False,
) -> None:
    """Wins, indignities and fingers travelled: by player, head to head and by creature."""
    import msgspec

    from companion.journal import statistics

    gc.freeze()  # Or reading thousands of games has every loaded module searched for garbage, and again at exit.
    with open_log() as journal:
        totals = statistics(journal, game_named(game) if game else None)
    lines = _tables(totals, "")
    if totals.against_computer:
        lines += ["", *_tables(totals.against_computer, " against the computer")]
    say(as_json, msgspec.to_builtins(totals), *lines)


def _tables(totals: "Statistics", against: str) -> list[str]:
    import msgspec

    from companion.rules.spelling import counted

    lines = [counted(totals.games, "finished game") + against]
    for heading, tallies in (("Player", totals.players), ("Armies with", totals.creatures)):
        if tallies:
            headings = (heading, "Played", "Won", "Drawn", "Lost", "Indignities dealt", "Suffered", "Fingers travelled")
            lines += ["", *columns([headings, *map(msgspec.structs.astuple, tallies)])]
    if totals.head_to_head:
        rows = [(" v ".join(each.players), each.played, "{}-{}".format(*each.wins)) for each in totals.head_to_head]
        lines += ["", *columns([("Head to head", "Played", "Wins"), *rows])]
    return lines


def series(
    players: Annotated[list[str] | None, typer.Argument(help="Only the series between these players.")] = None,
    new: Annotated[bool, typer.Option("--new", help="End their series: the next game begins a new one.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Indignity's points, tallied from game to game."""
    from companion.journal import every_series, series_between, start_afresh
    from companion.rules.spelling import counted

    if new and not players:
        raise CompanionError("--new needs to know whose series it is. Name its players.")
    with open_log() as journal:
        if new and players:
            start_afresh(journal, players)
        found = [series_between(journal, players)] if players else every_series(journal)
    for each in found:
        data = {"players": each.players, "points": each.points, "wins": each.wins, "games": [g.id for g in each.games]}
        standing = ", ".join(f"{name} {points:g}" for name, points in each.points.items())
        say(as_json, data, f"{standing}, after {counted(len(each.games), 'game')}")
    if not found and not as_json:
        warn("No series is under way. A finished game of Indignity begins one.")


def players(as_json: JsonFlag = False) -> None:
    """List the players, and their fingers over time."""
    import msgspec

    from companion.journal import day

    with open_log() as journal:
        everyone = journal.players()
    for profile in everyone:
        data = {
            "finger_mm": profile.finger_mm,
            "half_finger_mm": profile.half_finger_mm,
            **msgspec.to_builtins(profile),
        }
        lengths = [f"  {day(each.at)}: {each.finger_mm:.0f} mm" for each in profile.measurements]
        say(as_json, {"measurements": [], **data}, profile.name, *lengths)
    if not everyone and not as_json:
        warn("Nobody has played yet.")


def figures(as_json: JsonFlag = False) -> None:
    """List the named figures, with their battles, wins, enemies felled and titles."""
    from companion.journal import careers
    from companion.rules import kind_name

    with open_log() as journal:
        found = careers(journal)
    rows: list[tuple[object, ...]] = [("Name", "Player", "Kind", "Battles", "Won", "Felled", "Titles")]
    for career in found:
        who = career.veteran
        name, titles = who.name + " (retired)" * who.retired, ", ".join(career.titles)
        rows.append((name, who.player, kind_name(who.kind), career.battles, career.won, career.felled, titles))
    heading, *lines = columns(rows)
    if found and not as_json:
        say(False, {}, heading)
    elif not as_json:
        warn("No figure has a name yet. Name one as you set up a game.")
    for career, line in zip(found, lines, strict=True):
        about = {
            field: getattr(career.veteran, field) for field in ("id", "name", "player", "kind", "retired", "folds")
        }
        say(as_json, about | {field: getattr(career, field) for field in ("battles", "won", "felled", "titles")}, line)


def rename(old: str, new: str, yes: YesFlag = False, as_json: JsonFlag = False) -> None:
    """Rename a player in every game. Another player's name makes one player of the two, after asking."""
    from companion.journal import rename_player, would_join
    from companion.rules.spelling import counted

    with open_log() as journal:
        if would_join(journal, old, new):
            confirm(f"{new} is already a player. Make {old} and {new} one player?", yes)
        games = rename_player(journal, old, new)
    say(as_json, {"old": old, "new": new, "games": games}, f"{old} is now {new}, in {counted(games, 'game')}.")


def forget(name: str, as_json: JsonFlag = False) -> None:
    """Remove a player who has no games, such as a mistyped name."""
    from companion.journal import forget_player

    with open_log() as journal:
        forgotten = forget_player(journal, name)
    say(as_json, {"forgotten": forgotten}, f"{forgotten} is forgotten.")


COMMANDS = (stats, series, players, figures, rename, forget)
