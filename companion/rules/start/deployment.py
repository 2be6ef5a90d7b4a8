"""Whether a game may start as it is set up."""

from collections import Counter
from collections.abc import Iterator

from companion.rules import options
from companion.rules.errors import RulesError
from companion.rules.mechanics import mechanics
from companion.rules.model import limits
from companion.rules.model.setup import Figure, Setup
from companion.rules.model.verdicts import Problem
from companion.rules.rulesets import ruleset
from companion.rules.spelling import key, keyword, sentence, suggestion
from companion.rules.start import validation
from companion.rules.start.defaults import completed, known_creatures

TILES_A_PLAYER = 3


def problems(setup: Setup) -> list[Problem]:
    """Everything that keeps a game from starting. Empty if it may."""
    try:
        options.filled(setup)
    except RulesError as error:
        return [Problem(str(error))]
    if len(setup.figures) > limits.MOST_FIGURES or len(setup.terrain) > limits.MOST_TERRAIN:
        return [
            Problem(f"A game holds at most {limits.MOST_FIGURES} figures and {limits.MOST_TERRAIN} terrain pieces.")
        ]
    found = list(_unsound(setup))
    if not found:
        whole = completed(setup)
        found = [*_missing(whole), *mechanics(whole).problems(whole)]
    return [Problem(sentence(problem.why), problem.figure) for problem in found]


def army_cost(setup: Setup, player: str) -> int:
    """What a player's Indignity figures cost together."""
    cost = {kind: creature.cost for kind, creature in known_creatures(setup).items()}
    return sum(cost.get(keyword(figure.kind), 0) for figure in army_of(setup, player))


def army_of(setup: Setup, player: str) -> list[Figure]:
    """A player's figures."""
    return [figure for figure in setup.figures if figure.player == player]


def _unsound(setup: Setup) -> Iterator[Problem]:
    seats, names = ruleset(setup).players, [player.name for player in setup.players]
    if len(names) not in seats:
        yield Problem(f"{ruleset(setup).title} is for {seats[0]} to {seats[-1]} players, not {len(names)}.")
    for what, all_names in (("players", names), ("figures", [figure.id for figure in setup.figures])):
        for name, count in Counter(map(key, all_names)).items():
            if count > 1:
                yield Problem(f"Two {what} are called '{name}'. Give each a name of its own.")
    if setup.first is not None and setup.first not in names:
        yield Problem(f"'{setup.first}' is to go first, but is not playing. {suggestion(setup.first, names)}")
    reasons = [
        *map(validation.bad_player, setup.players),
        *map(validation.bad_creature, setup.creatures),
        *map(limits.bad_terrain, setup.terrain),
        limits.bad_shape(setup.field, "The field"),
    ]
    yield from (Problem(why) for why in reasons if why)
    kinds = known_creatures(setup)
    for figure in setup.figures:
        if why := validation.bad_figure(setup, figure, kinds):
            yield Problem(why, figure.id)


def _missing(setup: Setup) -> Iterator[Problem]:
    playing = {figure.player for figure in setup.figures if figure.state == "standing"} - {None}
    for player in setup.players:
        if player.name not in playing and not (setup.anywhere and playing):
            yield Problem(f"{player.name} has no figures. Give them at least one.")
