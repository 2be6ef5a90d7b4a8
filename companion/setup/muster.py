"""The armies on a real table before a game: what the camera sees, and what the players say of each figure."""

import dataclasses
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from companion.journal import Journal, name_figure, veterans
from companion.rules import Content, Figure, Setup, options
from companion.rules.spelling import key
from companion.setup import naming
from companion.setup.armies import PLAIN_FIGHTER, fighters_for
from companion.setup.draft import SetupDraft
from companion.setup.known_armies import known_armies, named_looks, remember
from companion.setup.lineup import Correction, Lineup, Seen, corrected, line_up, named
from companion.vision import Army, Look


class Muster:
    """Give it each new reading with `take`. If the armies are `declared`, they were chosen beforehand."""

    def __init__(self, draft: SetupDraft, content: Callable[[], Content], journal: Journal, declared: bool) -> None:
        self.declared = declared
        self.corrections: tuple[Correction, ...] = ()
        self._draft, self._content, self._journal = draft, content, journal
        self._things: Sequence[Seen] = ()
        self._armies: Sequence[Army] = ()
        self._names: dict[int, str] = {}  # What the players called each thing, by number, the latest last.
        self._declined: set[tuple[int, str]] = set()  # The seat and name of each figure that was wrongly known again.
        self._kings: dict[int, int] = {}  # The number of the figure that each seat crowned.
        self._fighters: dict[int, dict[str, Figure]] = {}  # Those made here, by seat.
        self._looks = named_looks()

    def take(self, things: Sequence[Seen], armies: Sequence[Army]) -> None:
        self._things, self._armies = things, armies

    def correct(self, said: Correction) -> None:
        if said.counted and said.kind not in self.kinds(said.seat):  # It was given to an army that has no such kind.
            said = dataclasses.replace(said, kind=next(iter(self.kinds(said.seat)), said.kind))
        self.corrections += (said,)

    def name(self, seen: Seen, old: str, name: str) -> None:
        """Give a figure a name, which any other loses, or with "" none."""
        self._names.pop(seen.number, None)
        self._names[seen.number] = name
        if old and not name:
            self._declined.add((seen.seat, key(old)))

    def crown(self, seen: Seen) -> None:
        self._kings[seen.seat] = seen.number

    def add_fighter(self, seat: int, fighter: Figure) -> str:
        """Let a seat have a fighter of its own, and give its name. The plain fighter stays as it is."""
        name, others = fighter.kind, self.kinds(seat)
        if fighter != PLAIN_FIGHTER and name == PLAIN_FIGHTER.kind:
            name = next(each for n in range(1, len(others) + 1) if (each := f"Hero {n}") not in others)
        self._fighters.setdefault(seat, {})[name] = replace(fighter, kind=name)
        return name

    def swap(self) -> None:
        """Each player takes the army of the one before."""
        draft = self._draft
        players, seats = list(draft.players), len(draft.players)
        for seat in range(seats):
            draft.players[seat] = replace(players[seat], foil_frogs=players[seat - 1].foil_frogs)
            draft.paint(seat, players[seat - 1].colour)
        self.corrections = tuple(dataclasses.replace(each, seat=(each.seat + 1) % seats) for each in self.corrections)
        self._kings = {(seat + 1) % seats: number for seat, number in self._kings.items()}
        self._fighters = {(seat + 1) % seats: made for seat, made in self._fighters.items()}

    def kinds(self, seat: int) -> dict[str, Figure]:
        """A figure of each kind that a player may have."""
        draft, content = self._draft, self._content()
        if self.declared:
            return {figure.kind: figure for figure in draft.army(draft.players[seat])}
        if draft.ruleset.uses_fingers:
            return {kind: Figure("", None, kind) for kind in content.creatures}
        return fighters_for(draft, content, draft.players[seat]) | self._fighters.get(seat, {})

    @property
    def seen(self) -> tuple[Seen, ...]:
        """With the latest taps, which the camera's thread may not have had yet."""
        things = corrected(self._things, self.corrections)
        if self.declared:
            return tuple(things)
        kinds = [self.kinds(seat) for seat in range(len(self._draft.players))]
        before = {} if self._draft.ruleset.uses_fingers else self._fighters_again(things)
        return tuple(
            each
            if each.kind in kinds[each.seat]
            else dataclasses.replace(each, kind=before.get(each.number) or next(iter(kinds[each.seat])))
            for each in things
        )

    def lineup(self, base: Setup) -> Lineup:
        """The game as it would start now."""
        seen, seats = self.seen, range(len(base.players))
        if not options.uses_fingers(base):
            return line_up(base, seen, self.declared, [self.kinds(seat) for seat in seats])
        lineup = line_up(base, seen, self.declared)
        there = [dataclasses.replace(each, kind=f.kind) for each in seen if (f := lineup.figures.get(each.number))]
        names, kings = dict[int, str](), list[int | None]()
        for seat in seats:
            army = [each for each in there if each.seat == seat]
            names |= self._names_in(seat, army)
            kings += [self._king_in(seat, army, names)] if options.mission(base) == "king" else []
        lineup = named(lineup, names, [number for number in kings if number is not None])
        return Lineup(self._draft.fitted(lineup.setup), lineup.figures)

    def offers(self, lineup: Lineup) -> dict[int, str]:
        """A name for each figure that has none, by number. Taking one changes no other."""
        players = [player.name for player in lineup.setup.players]
        taken = [each.name for player in players for each in veterans(self._journal, player)]
        offers = {}
        for number, figure in sorted(lineup.figures.items()):
            others = [each.name for each in lineup.figures.values() if each is not figure]
            offers[number] = next(naming.offered_names(figure.player or "", figure.kind, [*taken, *others]))
            taken.append(offers[number])
        return offers

    def keep(self, lineup: Lineup) -> None:
        """The game is starting: remember each player's army and its named figures. May raise CompanionError."""
        draft, setup = self._draft, lineup.setup
        there = [(lineup.figures[each.number], each) for each in self.seen if each.number in lineup.figures]
        for player in draft.players:  # In the order of their looks, by which toys are known again.
            hidden = [each for each in setup.figures if each.player == player.name and not each.at]
            draft.set_army(player, [figure for figure, _ in there if figure.player == player.name] + hidden)
        looks: dict[str, Look | None] = {
            each.id: None
            for seat, player in enumerate(draft.players)
            for each in veterans(self._journal, player.name)
            if (seat, key(each.name)) in self._declined
        }
        for figure, seen in there:
            if figure.name and figure.player:
                named_id = name_figure(self._journal, figure.player, figure.name, figure.kind).id
                if seen.look:  # One that could not be made out today keeps the look that it had.
                    looks[named_id] = seen.look
        remember(known_armies(setup, [(figure, seen.look) for figure, seen in there]), looks)

    def _fighters_again(self, things: Sequence[Seen]) -> dict[int, str]:
        before: dict[int, str] = {}
        for seat, army in enumerate(self._armies):
            own = [each for each in things if each.counted and each.seat == seat]
            last = self._draft.army(self._draft.players[seat])
            before |= naming.fighters_again(own, last, [each.look for each in army.known])
        return before

    def _names_in(self, seat: int, army: Sequence[Seen]) -> dict[int, str]:
        player, numbers = self._draft.players[seat], {each.number for each in army}
        holders = {key(name): number for number, name in self._names.items() if name and number in numbers}
        expected = naming.expected(self._journal, player.name, self._draft.army(player), self._looks)
        free = [
            each for each in expected if key(each.name) not in holders and (seat, key(each.name)) not in self._declined
        ]
        known = naming.known_again([each for each in army if each.number not in self._names], free)
        return known | {number: self._names[number] for number in holders.values()}

    def _king_in(self, seat: int, army: Sequence[Seen], names: dict[int, str]) -> int | None:
        """The one chosen here, or else last game's, known by its name or its kind."""
        if any(each.number == self._kings.get(seat) for each in army):
            return self._kings[seat]
        last = next((each for each in self._draft.army(self._draft.players[seat]) if each.king), None)
        heirs = [each for each in army if last and each.kind == last.kind]
        heirs.sort(key=lambda each: not last or names.get(each.number, "") != last.name)
        return heirs[0].number if heirs else None
