"""Creatures, rosters, characters, props and saved armies, read from files that players can edit."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from importlib import resources
from typing import TypeVar

from msgspec.structs import replace

from companion.rules.errors import RulesError
from companion.rules.model.limits import MOST_FIGURES
from companion.rules.model.setup import Creature, Edge, Figure, Record
from companion.rules.notation import pieces
from companion.rules.notation.text import FORMAT, Fields, Words, check, is_title, lines_of, quoted, text_of
from companion.rules.spelling import key, keyword
from companion.rules.start import validation

Named = TypeVar("Named")

MARKERS = range(100)
OWN_MARKERS = range(40, 100)  # The numbers below these are kept for the built-in cast.
MOST_ENTRIES = 2000
BUILT_IN_FILES = ("creatures.txt", "rosters.txt", "cast.txt")
_FIRST_WORDS = ("format", "creature", "army", "roster", "fighter", "character", "prop", "team")


class Character(Record, frozen=True):
    """A Dizzy Dancing character, or a prop, which has no endurance."""

    name: str
    marker: int
    throw_range: int = 0
    endurance: int | None = None
    catches: tuple[Edge, ...] = ()
    caughts: tuple[Edge, ...] = ()
    skill: str = ""
    motto: str = ""


class Content(Record, frozen=True):
    """Everything that players can choose from, by name."""

    creatures: dict[str, Creature]
    rosters: dict[str, tuple[Figure, ...]]  # Skirmish figures, without ids of their own or a player.
    characters: dict[str, Character]
    props: dict[str, Character]
    armies: dict[str, tuple[str, ...]]  # The kind of each figure.
    teams: dict[str, tuple[str, ...]]  # The name of each character.
    mistakes: tuple[str, ...] = ()  # A line for each of the players' files that could not be read.


@cache
def built_in() -> Content:
    """The content that comes with the app."""
    content = Content({}, {}, {}, {}, {}, {})
    for name in BUILT_IN_FILES:
        content = _read(resources.files("companion.rules").joinpath("data", name).read_text("utf-8"), name, content)
    return content


def read_content(data: bytes, file_name: str, base: Content) -> Content:
    """The base with a file's entries added, each replacing any of the same name. A mistake raises RulesError."""
    return _read(text_of(data, file_name), file_name, base)


def _read(text: str, file_name: str, base: Content) -> Content:
    reader, lines = _Reader(base), lines_of(text, file_name)
    if len(lines) > MOST_ENTRIES:
        raise RulesError(f"{file_name} has more than {MOST_ENTRIES} entries. Check that it is the right file.")
    # Titles are skipped only above an entry, so that a file of something else is still reported.
    first_entry = next((n for n, (_, line) in enumerate(lines) if not is_title(line, _FIRST_WORDS)), 0)
    for number, line in lines[first_entry:]:
        try:
            reader.read(Words(line))
        except RulesError as error:
            raise RulesError(f"{file_name}, line {number}: {error}") from None
    return reader.content


def write_army(name: str, kinds: Iterable[str]) -> str:
    """A content file that holds one saved army."""
    members = ", ".join(f"{count} {quoted(kind)}" for kind, count in Counter(kinds).items())
    return f"format {FORMAT}\narmy {quoted(name)} of {members}\n"


def write_creature(creature: Creature) -> str:
    """A content file that holds one kind."""
    return f"format {FORMAT}\n{pieces.creature_line(creature)}\n"


def army_figures(player: str, kinds: Iterable[str]) -> tuple[Figure, ...]:
    """A player's Indignity figures, not yet placed, with ids such as "red-frog-2"."""
    return _numbered(player, (Figure("", None, kind) for kind in kinds))


def roster_figures(player: str, roster: Iterable[Figure]) -> tuple[Figure, ...]:
    """A player's Skirmish figures, not yet placed."""
    return _numbered(player, roster)


def tile_figures(player: str | None, characters: Iterable[Character]) -> tuple[Figure, ...]:
    """A player's tiles, or with None some props, not yet placed."""
    return _numbered(player, (as_tile(character, "", player) for character in characters))


def as_tile(character: Character, tile_id: str, player: str | None) -> Figure:
    """A character as a tile in a game."""
    return Figure(
        tile_id,
        player,
        character.name,
        catches=character.catches,
        caughts=character.caughts,
        throw_range=character.throw_range,
        skill=character.skill,
        marker=character.marker,
        endurance=character.endurance,
    )


def spellings(names: Iterable[str]) -> dict[str, str]:
    """Names by their spelling as keywords, for `Words.existing_name`."""
    return {keyword(name): name for name in names}


def _numbered(player: str | None, figures: Iterable[Figure]) -> tuple[Figure, ...]:
    seen: Counter[str] = Counter()
    numbered = []
    for figure in figures:
        stem = f"{key(player or 'prop')[:40]}-{keyword(figure.kind or 'figure')[:40]}"
        seen[stem] += 1
        numbered.append(replace(figure, id=f"{stem}-{seen[stem]}", player=player))
    return tuple(numbered)


def _with(entries: Mapping[str, Named], name: str, entry: Named) -> dict[str, Named]:
    """The entries with one more, which takes the place of any whose name is spelt alike."""
    old = spellings(entries).get(keyword(name), name)
    return {(name if each == old else each): value for each, value in {**entries, old: entry}.items()}


class _Reader:
    """Adds one line at a time to some content."""

    def __init__(self, content: Content) -> None:
        self.content = content
        self.roster: str | None = None

    def read(self, words: Words) -> None:
        content = self.content
        match words.one_of(_FIRST_WORDS):
            case "format":
                words.format("This file")
            case "creature":
                creature = pieces.read_creature(words)
                creature = replace(
                    creature, kind=spellings(content.creatures).get(keyword(creature.kind), creature.kind)
                )
                self.content = replace(content, creatures=_with(content.creatures, creature.kind, creature))
            case "army":
                self.content = replace(
                    content, armies=_with(content.armies, *_members(words, "kind", content.creatures))
                )
            case "team":
                team = _members(words, "character", content.characters)
                self.content = replace(content, teams=_with(content.teams, *team))
            case "roster":
                self.roster = words.name("the roster's name")
                self.content = replace(content, rosters=_with(content.rosters, self.roster, ()))
            case "fighter":
                self._fighter(words)
            case "character":
                character = self._character(words, pieces.TILE_FIELDS, content.characters)
                self.content = replace(content, characters=_with(content.characters, character.name, character))
            case "prop":
                prop = self._character(words, pieces.PROP_FIELDS, content.props)
                self.content = replace(content, props=_with(content.props, prop.name, prop))
        words.finish()

    def _fighter(self, words: Words) -> None:
        if self.roster is None:
            raise RulesError("A fighter belongs to a roster. Put a line such as 'roster Pirates' above it.")
        name = words.name_before("the fighter's name", pieces.FIGURE_WORDS)
        found = words.fields({**pieces.FIGHTER_FIELDS, "count": Words.whole}, repeats=("ability",))
        count, roster = found.pop("count", 1), self.content.rosters[self.roster]
        _check_size(len(roster) + count)
        fighter = Figure(name, None, name, **pieces.figure_changes(found, is_tile=False))
        check(validation.bad_name(name) or validation.bad_fighter(fighter))
        self.content = replace(self.content, rosters={**self.content.rosters, self.roster: roster + (fighter,) * count})

    def _character(self, words: Words, fields: Fields, existing: Mapping[str, Character]) -> Character:
        fields = {**fields, "motto": lambda words: words.name("the motto")}
        name = words.name_before("a name", fields)
        found = pieces.figure_changes(words.fields(fields), is_tile=True)
        old = existing.get(spellings(existing).get(keyword(name), ""))
        cast = (*self.content.characters.values(), *self.content.props.values())
        taken = {other.marker: other.name for other in cast if other is not old}
        free = [number for number in OWN_MARKERS if number not in taken]
        if "marker" not in found and not old and not free:
            raise RulesError("Every marker number is taken. Take a character or a prop away.")
        marker = found.setdefault("marker", old.marker if old else free[0] if free else None)
        if marker in taken or marker not in MARKERS:
            cause = f"belongs to {taken[marker]}" if marker in taken else f"is over {MARKERS[-1]}"
            raise RulesError(f"Marker {marker} {cause}." + (f" Use {free[0]}, which is free." if free else ""))
        character = Character(name, **found)
        check(
            validation.bad_name(name)
            or validation.bad_tile(as_tile(character, name, name if "catch" in fields else None))
        )
        return character


def _members(words: Words, what: str, choices: Iterable[str]) -> tuple[str, tuple[str, ...]]:
    """`NAME of [COUNT] MEMBER, ...`"""
    name, names = words.name_before("a name", ("of",)), spellings(choices)
    names |= {f"{spelt}s": one for spelt, one in names.items() if f"{spelt}s" not in names}
    check(validation.bad_name(name))
    words.expect("of")
    words.split_commas()
    members: list[str] = []
    while words or not members:
        count = words.whole() if words.at_number() and not words.words_in_name(names, keyword) else 1
        _check_size(len(members) + count)
        members += [words.existing_name(what, names, keyword)] * count
        words.comma()
        words.take("and")
    return name, tuple(members)


def _check_size(figures: int) -> None:
    if figures > MOST_FIGURES:
        raise RulesError(f"That makes {figures} figures, and a game holds at most {MOST_FIGURES}. Use fewer.")
