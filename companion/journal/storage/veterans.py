"""Keeping one record for each named figure, however games and figures arrive: by play, import, restore or repair."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from companion.journal.records import DEMO, GameRecord, Summary, Veteran, new_id
from companion.journal.storage.sql import Tables
from companion.rules.events import Started
from companion.rules.spelling import key


def with_id(veterans: Iterable[Veteran], veteran_id: str) -> Veteran | None:
    """The figure that has this id, or took it over."""
    return next((each for each in veterans if veteran_id in each.ids), None)


def with_name(veterans: Iterable[Veteran], player: str, name: str) -> Veteran | None:
    """A player's figure of this name, in any letter case."""
    return next((each for each in veterans if (key(each.player), key(each.name)) == (key(player), key(name))), None)


def merge_veterans(tables: Tables, incoming: Iterable[Veteran]) -> None:
    """Add or update figures. Two that end up with one player and one name become one, with both careers."""
    stored = tables.veterans()
    by_id = {each.id: each for each in stored}
    for veteran in incoming:
        same = with_id(by_id.values(), veteran.id)
        merged = same.joined(veteran) if same else veteran
        by_id[merged.id] = merged
    # Names are compared only now, since one figure may have taken a name that another gave up.
    by_name: dict[tuple[str, str], Veteran] = {}
    for veteran in by_id.values():
        name = key(veteran.player), key(veteran.name)
        if name in by_name:
            tables.drop_veteran(veteran.id)
        by_name[name] = by_name[name].joined(veteran) if name in by_name else veteran
    for veteran in set(by_name.values()) - set(stored):
        tables.put_veteran(veteran)


def enlisted(tables: Tables, record: GameRecord) -> Summary:
    """A new game's summary, with each named figure linked to its record. A name that is new gets a record."""
    summary = record.summary
    named = _named_figures(record)
    if not named or summary.source == DEMO:
        return summary
    veterans, links = tables.veterans(), dict(summary.veterans)
    for figure_id, player, name, kind in named:
        linked = links.get(figure_id)
        veteran = (linked and with_id(veterans, linked)) or with_name(veterans, player, name)
        if not veteran:
            veteran = Veteran(linked or new_id(), player, name, summary.started, kind)
            veterans.append(veteran)
            tables.put_veteran(veteran)
        links[figure_id] = veteran.id
    return replace(summary, veterans=tuple(links.items()))


def _named_figures(record: GameRecord) -> Sequence[tuple[str, str, str, str]]:
    """The id, the player as called today, the name and the kind of each figure that began the game with a name."""
    return [
        (figure.id, today, figure.name, figure.kind)
        for step in record.steps[:1]
        for event in step.action.events
        if isinstance(event, Started)
        for player, today in zip(event.setup.players, record.summary.players, strict=True)
        for figure in event.setup.figures
        if figure.name and figure.player == player.name
    ]
