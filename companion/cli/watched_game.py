"""The game that `watch` is asked to referee: its rules, its players and what they bring."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.cli.armies import items, named, split_roster
from companion.errors import CompanionError
from companion.rules import RULESETS, Character, Content, Player, Setup, options, ruleset
from companion.rules.setups import tile_figures
from companion.rules.spelling import keyword, suggestion
from companion.setup import lengths as parse
from companion.vision import MODEL, Army


def chosen_rules(game: str, chosen: Sequence[str]) -> Setup:
    """A game with its options, and nobody playing it yet."""
    names = {keyword(word): name for name, each in RULESETS.items() for word in (name, each.title)}
    if keyword(game) not in names:
        raise CompanionError(f"--game cannot be '{game}'. {suggestion(game, RULESETS)}")
    setup, values = Setup(names[keyword(game)], (), ()), dict[str, str]()
    for each in chosen:
        name, _, value = each.partition("=")
        value = options.checked(setup.game, keyword(name), value)
        if values.setdefault(keyword(name), value) != value:
            raise CompanionError(f"--option gives {keyword(name)} twice, with different values. Give it once.")
    setup = replace(setup, options=values)
    if not options.has_places(setup):
        raise CompanionError("A game without positions needs taps. Play it in the app: companion")
    return setup


def with_armies(setup: Setup, armies: Sequence[Army], fingers: Sequence[str]) -> Setup:
    """A game of figures, with a player for each army."""
    rules = ruleset(setup)
    _check_seats(setup, len(armies))
    lengths: Sequence[tuple[float | None, float | None]] = [(None, None)] * len(armies)
    if rules.uses_fingers:
        each_holds = len(armies) if len(fingers) == 1 else 1
        lengths = [length for each in fingers for length in parse.finger_list_mm(each, each_holds)]
    if len(lengths) != len(armies):
        raise CompanionError(f"--fingers needs one length for each of the {len(armies)} armies, as in --fingers 80,88.")
    if rules.uses_fingers and any(MODEL in army.roster for army in armies):
        raise CompanionError(f"{rules.title} needs each figure's kind, as in --roster red=frog,frog,crane.")
    if not rules.uses_fingers and any(kind != MODEL for army in armies for kind in army.roster):
        raise CompanionError(f"{rules.title} has plain fighters. List them as in --roster red={MODEL},{MODEL}.")
    players = (
        Player(army.name, *length, army.colour, army.foil_frogs) for army, length in zip(armies, lengths, strict=True)
    )
    return replace(setup, players=tuple(players))


def with_dancers(setup: Setup, armies: Sequence[str], rosters: Sequence[str], content: Content) -> Setup:
    """A game of tiles, with its players and the characters that they have declared."""
    names = [item.partition("=")[0].strip() for item in items(armies)]
    _check_seats(setup, len(names))
    if len({name.casefold() for name in names}) < len(names):
        raise CompanionError("--armies names one player twice. Give each their own name.")
    cast_by_name = {keyword(name): character for name, character in content.characters.items()}
    teams: dict[str, list[Character]] = {name: [] for name in names}
    for roster in rosters:
        player, listed = split_roster(roster)
        for name in listed:
            if keyword(name) not in cast_by_name:
                raise CompanionError(f"No dancer is called '{name}'. {suggestion(name, content.characters)}")
            if any(cast_by_name[keyword(name)] in team for team in teams.values()):
                raise CompanionError(f"--roster names {name} twice. There is one tile of each dancer.")
            teams[named(player, names, "--roster")].append(cast_by_name[keyword(name)])
    tiles = (tile for player, team in teams.items() for tile in tile_figures(player, team))
    return replace(setup, players=tuple(map(Player, names)), figures=tuple(tiles))


def _check_seats(setup: Setup, count: int) -> None:
    title, seats = ruleset(setup).title, ruleset(setup).players
    if count not in seats:
        raise CompanionError(f"{title} is for {seats[0]} to {seats[-1]} armies. List them, as in --armies red,blue.")
