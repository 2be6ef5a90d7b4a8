"""The lines before `start`, which make a set-up."""

from typing import get_args

from msgspec.structs import replace

from companion.rules import options
from companion.rules.content import Content, as_tile, built_in, spellings
from companion.rules.errors import RulesError
from companion.rules.model import limits
from companion.rules.model.setup import ComputerLevel, Creature, Figure, Player, Setup
from companion.rules.notation import orders, pieces
from companion.rules.notation.text import MOST_WORDS_IN_A_NAME, Fields, Words, check, flag
from companion.rules.rulesets import ruleset
from companion.rules.spelling import key, keyword
from companion.rules.start import validation
from companion.rules.start.defaults import known_creatures

# In the order in which they are read, whichever order they were written in.
SETUP_WORDS = ("format", "game", "option", "player", "first", "creature", "field", "terrain", "figure", "tile", "prop")

_PLAYER: Fields = {
    "finger": Words.length,
    "half": Words.length,
    "colour": lambda words: words.name_before("a colour", _PLAYER),
    "points": Words.whole,
    "foil": flag,
    "autoplay": lambda words: words.one_of(get_args(ComputerLevel)),
}
_CONDITION: Fields = {"damage": Words.whole, "state": lambda words: words.one_of(orders.STATES)}
_ON_TABLE: Fields = {**_CONDITION, "at": Words.point, "radius": Words.length, "outline": Words.points}
_FOLD: Fields = {
    **_ON_TABLE,
    "endurance": Words.whole,
    "name": lambda words: words.name_before("a name", _FOLD),
    "king": flag,
    "absent": flag,
}


class Preamble:
    """A set-up, as far as it has been read. A line that raises RulesError changes nothing."""

    def __init__(self, setup: Setup, content: Content) -> None:
        self.setup = setup
        self.content = content
        self.players: dict[str, str] = {}
        self.figures: dict[str, str] = {}
        self._refused_players: dict[str, str] = {}

    def read(self, word: str, words: Words) -> None:
        """Add a line to the set-up. `word` is its first word, one of SETUP_WORDS."""
        setup = self.setup
        match word:
            case "option":
                self.setup = replace(setup, options={**setup.options, **self._option(words)})
            case "player":
                self._player(words)
            case "first":
                first = words.existing_name("player", self.players)
                words.finish()
                self.setup = replace(setup, first=first)
            case "creature" if options.uses_fingers(setup):
                self.setup = replace(setup, creatures=(*setup.creatures, pieces.read_creature(words)))
            case "field" if not ruleset(setup).on_board:
                corners = orders.read_field(words)
                check(limits.bad_shape(corners, "The field"))
                self.setup = replace(setup, field=corners)
            case "terrain" if ruleset(setup).has_terrain:
                ground = orders.read_terrain(words)
                check(limits.bad_terrain(ground))
                self.setup = replace(setup, terrain=(*setup.terrain, ground))
            case "figure" if not ruleset(setup).on_board:
                self._figure(words)
            case "tile" | "prop" if ruleset(setup).on_board:
                self._tile(words, is_prop=word == "prop")
            case "place":
                self._place(words)
            case _:
                raise RulesError(f"There is no '{word}' in {options.TITLES[setup.game]}.")

    def _option(self, words: Words) -> dict[str, str]:
        name = words.one_of(option.name for option in options.OPTIONS[self.setup.game])
        value = words.name("the option's value")
        words.finish()
        return {name: options.checked(self.setup.game, name, value)}

    def _player(self, words: Words) -> None:
        # A number that follows a word shows the word to be a misspelt keyword, unless the line ends there: "Player 1".
        name = words.name(
            "the player's name", lambda: words.peek() in _PLAYER or (words.at_number(1) and not words.at_number())
        )
        self._refused_players[key(name)] = name  # Until the line has passed every check.
        found = words.fields(_PLAYER)
        player = Player(name, found.get("finger"), found.get("half"), found.get("colour", ""), "foil" in found)
        player = replace(player, computer=found.get("autoplay"), points=found.get("points"))
        check(validation.bad_player(player))
        if key(name) in self.players:
            raise RulesError(f"There is already a player called {name}. Choose another name.")
        if len(self.players) >= (most := options.PLAYERS[self.setup.game][-1]):
            raise RulesError(f"{options.TITLES[self.setup.game]} is for at most {most} players.")
        self.players[key(name)] = self._refused_players.pop(key(name))
        self.setup = replace(self.setup, players=(*self.setup.players, player))

    def _id_and_player(self, words: Words) -> tuple[str, str]:
        """Read an id and its player. The id is every word before a player's name, or one word if there is none."""
        whole = list(words.rest)
        figure_id = words.name(
            "an id",
            lambda: bool(words.words_in_name(self.players)) or len(whole) - len(words.rest) >= MOST_WORDS_IN_A_NAME,
        )
        if not words.words_in_name(self.players):
            words.rest = whole[1:]
            if words.words_in_name(self._refused_players):
                name = words.existing_name("player", self._refused_players)
                raise RulesError(f"{name} is not playing, because their 'player' line was refused. Mend that line.")
        return figure_id, words.existing_name("player", self.players)

    def _figure(self, words: Words) -> None:
        figure_id, player = self._id_and_player(words)
        if not ruleset(self.setup).uses_fingers:
            named: Fields = {"name": lambda words: words.name_before("a name", pieces.FIGURE_WORDS)}
            found = words.fields({**_ON_TABLE, **pieces.FIGHTER_FIELDS, **named}, repeats=("ability",))
            self._add(Figure(figure_id, player, **pieces.figure_changes(found, is_tile=False)))
            return
        listed = {keyword(creature.kind): creature.kind for creature in self.setup.creatures}
        kind = words.existing_name("kind", spellings(self.content.creatures) | listed, keyword)
        is_own = keyword(kind) not in listed and self.content.creatures[kind] != built_in().creatures.get(kind)
        found = words.fields(_FOLD)
        name = found.pop("name", "")
        if found.pop("absent", False):
            found |= {"state": "retreated", "surrendered": True}
        fold = Figure(figure_id, player, kind, name=name, **pieces.figure_changes(found, is_tile=False))
        self._add(fold, (self.content.creatures[kind],) if is_own else ())

    def _tile(self, words: Words, is_prop: bool) -> None:
        cast = self.content.props if is_prop else self.content.characters
        fields: Fields = {
            **(pieces.PROP_FIELDS if is_prop else pieces.TILE_FIELDS),
            **orders.SQUARE,
            "is": lambda words: words.existing_name("prop" if is_prop else "character", spellings(cast), keyword),
            "name": lambda words: words.name_before("a name", fields),
            "state": lambda words: words.one_of(("standing", "fainted")),
            "hidden": flag,
        }
        tile_id, player = (words.name_before("an id", fields), None) if is_prop else self._id_and_player(words)
        found = words.fields(fields)
        plain = as_tile(cast[found.pop("is")], tile_id, player) if "is" in found else Figure(tile_id, player)
        tile = replace(plain, **pieces.figure_changes(found, is_tile=True))
        if other := next((other for other in self.setup.figures if tile.square and other.square == tile.square), None):
            raise RulesError(f"{other.id} is already on {tile.square}. Choose another square.")
        self._add(tile)

    def _add(self, figure: Figure, own: tuple[Creature, ...] = ()) -> None:
        if key(figure.id) in self.figures:
            raise RulesError(f"There is already a figure called {figure.id}. Choose another id.")
        setup = replace(self.setup, figures=(*self.setup.figures, figure), creatures=(*self.setup.creatures, *own))
        check(validation.bad_figure(setup, figure, known_creatures(setup)))
        self.figures[key(figure.id)] = figure.id
        self.setup = setup

    def _place(self, words: Words) -> None:
        """Put a figure somewhere else before the game starts, as after a refused `start`."""
        figure_id, is_tile = words.existing_name("figure", self.figures), ruleset(self.setup).on_board
        changes = pieces.figure_changes(words.fields(orders.SQUARE if is_tile else {"at": Words.point}), is_tile)
        figures = tuple(replace(f, **changes) if f.id == figure_id else f for f in self.setup.figures)
        self.setup = replace(self.setup, figures=figures)
