"""A set-up while it is being chosen. It is kept between launches, so that the next one starts from it."""

from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import Literal

import msgspec
from msgspec.structs import replace

from companion.computer import LEVELS
from companion.errors import CompanionError
from companion.journal import PlayerProfile, tidy_name
from companion.rules import RULESETS, ComputerLevel, Content, Figure, GameName, Player, Point, Ruleset, Setup, options
from companion.rules.errors import RulesError
from companion.rules.setups import MOST_POINTS, bad_player, check, roster_figures, suggest_shared_finger
from companion.rules.spelling import key
from companion.setup import room
from companion.setup.groups import (
    MOST_GROUPS,
    PAPERS,
    UNNAMED,
    Chosen,
    Group,
    as_before,
    is_nameless,
    names_of,
    pieces_of,
)
from companion.userdata.versioned import VersionedFile
from companion.vision import colour_rgb

VERSION = 1
TYPICAL_MM = {"Child": 65.0, "Grown-up": 85.0}  # Fingers for players with no ruler, and no real table to be fair to.
_SUFFIXES = ("", " II", " III", " IV", " V", " VI")  # For computer seats of one level.
HOUSEHOLD = ("wounds",)  # Options that pass to a new group or the other paper game: the folds are the same.
Way = Literal["camera", "touch", "tracker"]


class SetupDraft(msgspec.Struct):
    """Options are kept for each game and each group of players, and an army for each player who has had one."""

    version: int = VERSION
    game: GameName = "indignity"
    way: Way = "camera"
    players: list[Player] = []
    chosen: Chosen = {}
    armies: dict[GameName, dict[str, tuple[Figure, ...]]] = {}
    props: tuple[Figure, ...] = ()
    guessed: set[str] = set()  # Players whose finger is a typical one, and not their own.
    groups: list[Group] = []  # Those that have played, the latest first.
    extra: dict[str, int] = {}  # The handicap: each player's points beyond everybody's allowance.
    chosen_by: list[str] = []  # The group whose options and handicaps `chosen` and `extra` hold.
    veterans: dict[str, str] = {}  # What each named figure is called in `armies`, by its id in the log.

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
        self._regroup()
        self._take_papers()
        if self.ruleset.uses_fingers:
            usual = {name: each[name] for each in self.chosen.values() for name in HOUSEHOLD if name in each}
            self.chosen[game] = usual | self.options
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
        self.extra = {key(name): self.extra_of(player) for player, name in zip(self.players, names, strict=True)}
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

    def change_figure(self, player: Player, place: int, name: str | None = None, king: bool = False) -> None:
        """Name or crown the figure at a place in an army. Any other that had the name or the crown loses it."""
        army = list(self.army(player))
        for index, figure in enumerate(army):
            if name is not None and (index == place or key(figure.name) == key(name)):
                figure = replace(figure, name=name if index == place else "")
            army[index] = replace(figure, king=index == place) if king else figure
        self.set_army(player, army)

    def extra_of(self, player: Player) -> int:
        return self.extra.get(key(player.name), 0)

    def setup(self, content: Content, field: tuple[Point, ...] = ()) -> Setup:
        """The game as chosen so far, with nothing placed."""
        figures = [figure for player in self.players for figure in roster_figures(player.name, self.army(player))]
        if self.ruleset.on_board:
            props = roster_figures("prop", self.props)
            figures += (replace(prop, player=None) for prop in props)
            return Setup(self.game, tuple(self.players), tuple(figures), dict(self.options))
        chosen = {**self.options, "positions": "off" if self.way == "tracker" else "on"}
        if self.way == "tracker" and chosen.get("mission") == "pond":  # Nobody would see who is in it.
            del chosen["mission"]
        creatures = tuple(content.creatures.values()) if self.ruleset.uses_fingers else ()
        players = self._with_fingers_lent()
        if self.way == "tracker" and not all(player.finger_mm for player in players):  # Then a coin says who starts.
            players = [replace(player, finger_mm=None, half_finger_mm=None) for player in players]
        return self.fitted(Setup(self.game, tuple(players), tuple(figures), chosen, field=field, creatures=creatures))

    def fitted(self, setup: Setup) -> Setup:
        """A set-up with the ring, points and finger that suit its field and its figures, and with the handicap."""
        if not options.uses_fingers(setup):
            return setup

        def handicapped(setup: Setup) -> Setup:
            usual = int(options.number(setup, "points"))
            points = [min(MOST_POINTS, max(1, usual + n)) if (n := self.extra_of(p)) else None for p in setup.players]
            return replace(
                setup, players=tuple(replace(p, points=n) for p, n in zip(setup.players, points, strict=True))
            )

        chosen = {name: value for name, value in setup.options.items() if name not in room.FITTED}
        chosen |= {name: value for name, value in self.options.items() if name in room.FITTED}
        return handicapped(room.fitted(handicapped(replace(setup, options=chosen))))

    def repeat(self, setup: Setup) -> None:
        """Take the players, armies and options of an earlier game."""
        self.game = setup.game
        self.players = [replace(p, finger_mm=None, half_finger_mm=None) if p.computer else p for p in setup.players]
        self.players = [replace(player, points=None) for player in self.players]
        self._regroup(same_papers=True)
        usual = int(options.number(setup, "points"))
        self.extra = {key(p.name): p.points - usual for p in setup.players if p.points is not None}
        self.chosen[self.game] = {name: value for name, value in room.chosen_in(setup).items() if name != "positions"}
        for player in setup.players:
            self.set_army(player, (figure for figure in setup.figures if figure.player == player.name))
        if self.ruleset.on_board:
            self.props = tuple(_recruit(figure) for figure in setup.figures if figure.player is None)

    def keep(self) -> None:
        """These players are starting a game: remember their options and their papers for their next."""
        self.chosen_by = names_of(player.name for player in self.players)
        group = self._group(self.chosen_by) or Group(self.chosen_by)
        group.chosen, group.extra = deepcopy(self.chosen), dict(self.extra)
        group.papers[pieces_of(self.game)] = list(self.players)
        self.groups = [group, *(other for other in self.groups if other is not group)][:MOST_GROUPS]

    def follow_renames(self, today: Callable[[str], str]) -> dict[str, str]:
        """Call everybody by the name that `today` gives for them. Gives the new name for each old one that changed."""
        names = {name for group in self.groups for name in group.names if name != UNNAMED}
        names |= {key(player.name) for player in self.players} | {
            name for each in self.armies.values() for name in each
        }
        new = {name: now for name in names if (now := today(name)) != name}

        def renamed(players: list[Player]) -> list[Player]:
            return [replace(player, name=new.get(key(player.name), player.name)) for player in players]

        def keyed(name: str) -> str:
            return key(new.get(name, name))

        self.players = renamed(self.players)
        self.guessed, self.chosen_by = set(map(keyed, self.guessed)), names_of(each.name for each in self.players)
        self.extra = {keyed(name): points for name, points in self.extra.items()}
        self.armies = {game: {keyed(name): army for name, army in each.items()} for game, each in self.armies.items()}
        for group in self.groups:
            group.names = names_of(map(keyed, group.names))
            group.papers = {pieces: renamed(players) for pieces, players in group.papers.items()}
            group.extra = {keyed(name): points for name, points in group.extra.items()}
        return {old: now for old, now in new.items() if key(now) != old}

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

    def _group(self, names: list[str]) -> Group | None:
        return next((group for group in self.groups if group.names == names), None)

    def _regroup(self, same_papers: bool = False) -> None:
        """Other players have sat down. If they have played together they get their own options, and else the usual."""
        before, names = self.chosen_by, names_of(player.name for player in self.players)
        if names == before:
            return
        self.chosen_by, self.extra = names, {}
        if group := self._group(names):
            self.chosen, self.extra = deepcopy(group.chosen), dict(group.extra)
        elif self._group(before) and UNNAMED not in before:
            self.chosen = {
                game: {n: v for n, v in each.items() if n in HOUSEHOLD} for game, each in self.chosen.items()
            }
        else:  # Whoever chose these is still being seated, or has only now given a name.
            for chosen in self.chosen.values():
                chosen.pop("shared_finger", None)
        if not same_papers:
            self._take_papers()

    def _take_papers(self) -> None:
        """Give everybody the paper that they last had for this game: in this company, or failing that in any."""
        groups = sorted(self.groups, key=lambda group: group.names != self.chosen_by)
        before: dict[str, Player] = {}
        for group in groups:
            for player in group.papers.get(pieces_of(self.game), ()):
                is_free = all(other.colour != player.colour for other in before.values())
                if is_free and key(player.name) in self.chosen_by:
                    before.setdefault(key(player.name), player)
        self.players = as_before(self.players, list(before.values()))
        for seat, player in enumerate(self.players):
            self.paint(seat, player.colour)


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
        name=figure.name,
        king=figure.king,
    )


def _check(draft: SetupDraft) -> None:
    """Put stored names and options in their standard spelling, and refuse what the rules would."""
    draft.guessed = set(map(key, draft.guessed))
    for game, armies in draft.armies.items():
        draft.armies[game] = {key(name): army for name, army in armies.items()}
    try:
        for each in (draft.chosen, *(group.chosen for group in draft.groups)):
            for game, chosen in each.items():
                chosen |= {name: options.checked(game, name, value) for name, value in chosen.items()}
        for player in draft.players:
            check(bad_player(player))
    except RulesError as error:
        raise ValueError(error) from error
    if draft.players and not draft.chosen_by:  # It was written before groups were kept.
        for chosen in draft.chosen.values():
            if chosen.get("shared_finger") == "off" and not suggest_shared_finger(draft.players):  # Nobody chose it.
                del chosen["shared_finger"]
        draft.keep()


DRAFT_FILE = VersionedFile("last-setup.json", SetupDraft, VERSION, "Set up a game to write it afresh.", _check)
load_draft, save_draft = DRAFT_FILE.load, DRAFT_FILE.save
