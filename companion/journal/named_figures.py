"""A family's named figures, known from game to game: naming, renaming, retiring and refolding them."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.journal.journal import Journal, actions_of
from companion.journal.names import tidy_name
from companion.journal.records import FACE, Veteran, later_than, new_id, now
from companion.journal.storage.photos import PORTRAIT_SIDE_PX, jpeg_of
from companion.journal.storage.sql import Tables
from companion.journal.storage.veterans import with_id, with_name
from companion.rules import Figure, Game
from companion.rules import events as ev
from companion.rules.spelling import key


def veteran(journal: Journal, veteran_id: str) -> Veteran | None:
    """A named figure as it is today."""
    return with_id(journal.writer.try_read(Tables.veterans) or (), veteran_id)


def veterans(journal: Journal, player: str) -> list[Veteran]:
    """A player's named figures that are not retired, the last changed first."""
    everyone = journal.writer.try_read(Tables.veterans) or ()
    theirs = [each for each in everyone if key(each.player) == key(player) and not each.retired]
    return sorted(theirs, key=lambda each: each.updated, reverse=True)


def name_figure(journal: Journal, player: str, name: str, kind: str, picture: Any | None = None) -> Veteran:
    """The player's figure of this name, made if it is new and brought back if it was retired.

    `picture` is a BGR close-up, and becomes its face.
    """
    player, name = tidy_name(player), tidy_name(name)

    def store(tables: Tables) -> Veteran:
        old = with_name(tables.veterans(), player, name) or Veteran(new_id(), player, name, now())
        return _put(tables, replace(old, kind=kind, retired=False), picture)

    return journal.writer.write(store)


def rename_figure(journal: Journal, veteran_id: str, name: str) -> Veteran:
    """Give a figure another name. It keeps its career, and its old games show the new name."""
    name = tidy_name(name)

    def renamed(tables: Tables, old: Veteran) -> Veteran:
        if with_name(tables.veterans(), old.player, name) not in (None, old):
            raise CompanionError(f"{old.player} already has a figure called {name}. Choose another name.")
        return _put(tables, replace(old, name=name))

    return _change(journal, veteran_id, renamed)


def retire_figure(journal: Journal, veteran_id: str, retired: bool = True) -> Veteran:
    """Stop offering a figure for new games, or bring it back. It stays in the hall."""
    return _change(journal, veteran_id, lambda tables, old: _put(tables, replace(old, retired=retired)))


def refold_figure(journal: Journal, veteran_id: str, picture: Any | None = None) -> Veteran:
    """Pass a figure's name and career on to a new fold."""

    def heir(tables: Tables, old: Veteran) -> Veteran:
        return _put(tables, replace(old, folds=old.folds + 1, retired=False), picture)

    return _change(journal, veteran_id, heir)


def replay_with_todays_names(journal: Journal, game_id: str) -> Game:
    """A stored game, for telling only. Its steps keep the names that its figures had then."""
    record = journal.record(game_id)
    everyone = journal.writer.try_read(Tables.veterans) or ()
    names = {figure_id: found.name for figure_id, link in record.summary.veterans if (found := with_id(everyone, link))}

    def named(figure: Figure) -> Figure:
        return replace(figure, name=names.get(figure.id, figure.name))

    def today(event: ev.Event) -> ev.Event:
        if isinstance(event, ev.Started):
            return replace(event, setup=replace(event.setup, figures=tuple(map(named, event.setup.figures))))
        return replace(event, record=named(event.record)) if isinstance(event, ev.Corrected) else event

    return Game.replay(replace(action, events=tuple(map(today, action.events))) for action in actions_of(record))


def _change(journal: Journal, veteran_id: str, change: Callable[[Tables, Veteran], Veteran]) -> Veteran:
    def store(tables: Tables) -> Veteran:
        old = with_id(tables.veterans(), veteran_id)
        if old is None:
            raise CompanionError("That figure is no longer in the log. Name it again.")
        return change(tables, old)

    return journal.writer.write(store)


def _put(tables: Tables, changed: Veteran, picture: Any | None = None) -> Veteran:
    changed = replace(changed, updated=later_than(changed.updated))
    tables.put_veteran(changed)
    if picture is not None:
        tables.put_picture(changed.id, FACE, jpeg_of(picture, PORTRAIT_SIDE_PX))
    return changed
