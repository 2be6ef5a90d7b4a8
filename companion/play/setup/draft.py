"""A set-up while it is being chosen. It is kept between launches, so that the next one starts from it."""

from collections.abc import Iterable, Sequence
from typing import Literal

import msgspec
from msgspec.structs import replace

from companion.computer import LEVELS
from companion.errors import CompanionError
from companion.journal import PlayerProfile, tidy_name
from companion.rules import RULESETS, ComputerLevel, Content, Figure, GameName, Player, Ruleset, Setup, options
from companion.rules.errors import RulesError
from companion.rules.setups import bad_player, check, roster_figures
from companion.rules.spelling import key
from companion.userdata.versioned import VersionedFile
from companion.vision import colour_rgb

VERSION = 1
PAPERS = ("red", "blue", "green", "yellow", "purple", "orange", "pink", "brown", "teal", "grey", "black", "white")
TYPICAL_MM = {"Child": 65.0, "Grown-up": 85.0}  # Fingers for players with no ruler, and no real table to be fair to.
_SUFFIXES = ("", " II", " III", " IV", " V", " VI")  # For computer seats of one level.
Way = Literal["camera", "touch", "tracker"]


class SetupDraft(msgspec.Struct):
    """Options and armies are kept for each game, and an army for each player who has ever had one."""

    version: int = VERSION
    game: GameName = "indignity"
    way: Way = "camera"
    players: list[Player] = []
    chosen: dict[GameName, dict[str, str]] = {}
    armies: dict[GameName, dict[str, tuple[Figure, ...]]] = {}
    props: tuple[Figure, ...] = ()
    guessed: set[str] = set()  # Players whose finger is a typical one, and not their own.

    @property
    def ruleset(self) -> Ruleset:
        return RULESETS[self.game]

    @property
    def options(self) -> dict[str, str]:
        """Those chosen for this game, to read or to change."""
        return self.chosen.setdefault(self.game, {})

    def choose_game(self, game: GameName) -> None:
        """Play this game, with as many of the players as it takes."""
        self.game, seats = game, RULESETS[game].players
        del self.players[seats[-1] :]
        while len(self.players) < seats[0]:
            self.add_player()
        if self.ruleset.on_board and self.way == "tracker":
            self.way = "touch"

    def add_player(self) -> None:
        """Seat somebody, named for a colour that is free."""
        names = {key(player.name) for player in self.players}
        word = next(word for word in (*self._free_colours(), *PAPERS) if word not in names)
        self.players.append(Player(word.title(), colour=next(iter(self._free_colours()), word)))
        self._regroup()

    def remove_player(self, seat: int) -> None:
        del self.players[seat]
        self._regroup()

    def name_player(self, seat: int, name: str, known: PlayerProfile | None) -> None:
        """Put somebody else in a seat. A returning player brings their finger, and their colour if it is free."""
        name = known.name if known else tidy_name(name)
        others = self.players[:seat] + self.players[seat + 1 :]
        if any(key(other.name) == key(name) for other in others):
            raise CompanionError(f"{name} is already playing. Choose another name.")
        before = self.players[seat]
        player = before if key(before.name) == key(name) else Player(name, colour=before.colour)
        if known and _is_colour(known.colour) and all(other.colour != known.colour for other in others):
            player = replace(player, colour=known.colour)
        if known:
            player = replace(player, finger_mm=known.finger_mm, half_finger_mm=known.half_finger_mm)
        self.players[seat] = replace(player, name=name)
        self._regroup()

    def seat_computer(self, seat: int, level: ComputerLevel | None) -> None:
        """Give a seat to the computer, or with None give it back to somebody who goes by their colour."""
        taken = {key(player.name) for n, player in enumerate(self.players) if n != seat}
        colour = self.players[seat].colour
        names = [f"{LEVELS[level].name}{suffix}" for suffix in _SUFFIXES] if level else []
        names += [word.title() for word in (colour, *PAPERS) if word in PAPERS]
        name = next(name for name in names if key(name) not in taken)
        self.players[seat] = Player(name, colour=colour, computer=level)
        self._regroup()

    @property
    def has_computer(self) -> bool:
        return any(player.computer for player in self.players)

    def welcome(self, known: PlayerProfile) -> None:
        """Seat a returning player: in place of a nameless one, or else in a new seat, or else in the last."""
        nameless = [seat for seat, player in enumerate(self.players) if is_nameless(player.name)]
        if not nameless and len(self.players) + 1 in self.ruleset.players:
            self.add_player()
        self.name_player(nameless[0] if nameless else len(self.players) - 1, known.name, known)

    def paint(self, seat: int, colour: str) -> None:
        """Give a player another paper. Those who go only by a colour take their paper's name, once no two clash."""
        self.players[seat] = replace(self.players[seat], colour=colour)
        names = [p.colour.title() if is_nameless(p.name) and p.colour in PAPERS else p.name for p in self.players]
        if len(set(map(key, names))) < len(names):
            return
        before = [(self.army(player), key(player.name) in self.guessed) for player in self.players]
        self.players = [replace(player, name=name) for player, name in zip(self.players, names, strict=True)]
        for player, (army, guessed) in zip(self.players, before, strict=True):
            self.set_army(player, army)
            (self.guessed.add if guessed else self.guessed.discard)(key(player.name))

    def set_finger(self, seat: int, finger_mm: float, half_mm: float | None = None, guessed: bool = False) -> None:
        player = self.players[seat] = replace(self.players[seat], finger_mm=finger_mm, half_finger_mm=half_mm)
        (self.guessed.add if guessed else self.guessed.discard)(key(player.name))

    def has_finger(self, player: Player) -> bool:
        """A guess does for play by touch, but not on a real table. The computer borrows one."""
        if player.computer:
            return True
        return bool(player.finger_mm) and not (self.way == "camera" and key(player.name) in self.guessed)

    def army(self, player: Player) -> tuple[Figure, ...]:
        return self.armies.get(self.game, {}).get(key(player.name), ())

    def set_army(self, player: Player, figures: Iterable[Figure]) -> None:
        self.armies.setdefault(self.game, {})[key(player.name)] = tuple(map(_recruit, figures))

    def setup(self, content: Content) -> Setup:
        """The game as chosen so far, with nothing placed."""
        figures = [figure for player in self.players for figure in roster_figures(player.name, self.army(player))]
        if self.ruleset.on_board:
            props = roster_figures("prop", self.props)
            figures += (replace(prop, player=None) for prop in props)
            return Setup(self.game, tuple(self.players), tuple(figures), dict(self.options))
        chosen = {**self.options, "positions": "off" if self.way == "tracker" else "on"}
        creatures = tuple(content.creatures.values()) if self.ruleset.uses_fingers else ()
        players = self._with_fingers_lent()
        if self.way == "tracker" and not all(player.finger_mm for player in players):  # Then a coin says who starts.
            players = [replace(player, finger_mm=None, half_finger_mm=None) for player in players]
        return Setup(self.game, tuple(players), tuple(figures), chosen, creatures=creatures)

    def repeat(self, setup: Setup) -> None:
        """Take the players, armies and options of an earlier game."""
        self.game = setup.game
        self.players = [replace(p, finger_mm=None, half_finger_mm=None) if p.computer else p for p in setup.players]
        self.chosen[self.game] = {name: value for name, value in setup.options.items() if name != "positions"}
        for player in setup.players:
            self.set_army(player, (figure for figure in setup.figures if figure.player == player.name))
        if self.ruleset.on_board:
            self.props = tuple(_recruit(figure) for figure in setup.figures if figure.player is None)

    def catch_up(self, known: Sequence[PlayerProfile]) -> None:
        """Take each player's latest finger from the log."""
        latest = {key(each.name): each for each in known}
        for seat, player in enumerate(self.players):
            if (each := latest.get(key(player.name))) and each.finger_mm and not player.computer:
                guessed = key(player.name) in self.guessed and each.finger_mm in TYPICAL_MM.values()
                self.set_finger(seat, each.finger_mm, each.half_finger_mm, guessed)

    def fill_colours(self) -> None:
        """Give a paper to each player who has none, as in a game that was typed or imported."""
        for seat, player in enumerate(self.players):
            colour = next(filter(_is_colour, (player.colour, key(player.name), *self._free_colours(), *PAPERS)))
            self.players[seat] = replace(player, colour=colour)

    def _with_fingers_lent(self) -> list[Player]:
        """The computer borrows the longest finger at the table."""
        people = [player for player in self.players if not player.computer and player.finger_mm]
        lender = max(people, key=lambda player: player.finger_mm or 0, default=Player("", TYPICAL_MM["Grown-up"]))
        lent = {"finger_mm": lender.finger_mm, "half_finger_mm": lender.half_finger_mm}
        return [replace(p, **lent) if p.computer and self.ruleset.uses_fingers else p for p in self.players]

    def _free_colours(self) -> list[str]:
        return [word for word in PAPERS if all(player.colour != word for player in self.players)]

    def _regroup(self) -> None:
        """Whether to share a finger is a question for each new group of players."""
        for chosen in self.chosen.values():
            chosen.pop("shared_finger", None)


def is_nameless(name: str) -> bool:
    """Whether a player goes only by a colour."""
    return key(name) in PAPERS


def _is_colour(text: str) -> bool:
    try:
        colour_rgb(text)
    except CompanionError:
        return False
    return True


def _recruit(figure: Figure) -> Figure:
    """What a figure is, without whose it is, where it lies or how it fares."""
    is_tile = bool(figure.catches or figure.caughts) or figure.marker is not None
    return Figure(
        "",
        None,
        figure.kind or figure.id,
        catches=figure.catches,
        caughts=figure.caughts,
        skill=figure.skill,
        marker=figure.marker,
        throw_range=figure.throw_range if is_tile else 0,
        endurance=(figure.full_endurance or figure.endurance) if is_tile else None,
        melee=figure.melee,
        ranged=figure.ranged,
        max_range=figure.max_range,
        abilities=figure.abilities,
    )


def _check(draft: SetupDraft) -> None:
    """Put stored names and options in their standard spelling, and refuse what the rules would."""
    draft.guessed = set(map(key, draft.guessed))
    for game, armies in draft.armies.items():
        draft.armies[game] = {key(name): army for name, army in armies.items()}
    try:
        for game, chosen in draft.chosen.items():
            chosen |= {name: options.checked(game, name, value) for name, value in chosen.items()}
        for player in draft.players:
            check(bad_player(player))
    except RulesError as error:
        raise ValueError(error) from error


DRAFT_FILE = VersionedFile("last-setup.json", SetupDraft, VERSION, "Set up a game to write it afresh.", _check)
load_draft, save_draft = DRAFT_FILE.load, DRAFT_FILE.save
