"""Seeded set-ups for self-play."""

from random import Random

from companion.rules import options
from companion.rules.content import army_figures, built_in, roster_figures, tile_figures
from companion.rules.model.setup import Figure, GameName, Player, Setup, Terrain
from companion.rules.setups import crowned, lay_out

NAMES = ("red", "blue", "green", "gold", "pink", "grey")
SQUARE_FIELD = ((-450.0, -450.0), (450.0, -450.0), (450.0, 450.0), (-450.0, 450.0))
SKIRMISH_FIELD = ((-200.0, -200.0), (200.0, -200.0), (200.0, 200.0), (-200.0, 200.0))
DEFAULT_SHARE = 0.6  # How often an option keeps its default.


def any_setup(game: GameName, rng: Random) -> Setup:
    """A small game with drawn players, figures and options."""
    content, seats = built_in(), rng.choice((2, 2, 2, 3, options.PLAYERS[game][-1]))
    players = tuple(Player(name, rng.randint(60, 95)) for name in NAMES[:seats])
    chosen = {
        option.name: rng.choice(option.choices)
        for option in options.OPTIONS[game]
        if option.choices and option.name not in ("dice", "throws") and rng.random() > DEFAULT_SHARE
    }
    figures: list[Figure] = []
    if game == "dizzy":
        for player in players:
            figures += tile_figures(player.name, rng.sample(list(content.characters.values()), 3))
        figures += tile_figures(None, rng.sample(list(content.props.values()), rng.randint(0, 2)))
        board = {"board": "4x5"} if seats > 2 else {}
        return Setup(game, players, tuple(figures), chosen | board, first=rng.choice(players).name)
    if game == "skirmish":
        most = 1 if chosen.get("damage") == "locations" or seats > 3 else 4
        for player in players:
            roster = rng.choice(list(content.rosters.values()))
            figures += roster_figures(player.name, rng.sample(roster, rng.randint(1, most)))
        terrain = (Terrain("rough", (rng.randint(-60, 0), 30), 35), Terrain("blocking", (50, rng.randint(-50, 0)), 20))
        return Setup(game, players, tuple(figures), chosen, terrain, SKIRMISH_FIELD)
    for player in players:
        figures += army_figures(player.name, rng.choices(list(content.creatures), k=rng.randint(2, 3)))
    if game == "dizzy-indignity" and rng.random() > DEFAULT_SHARE:
        chosen[rng.choice(("dice", "throws"))] = "off"
    if chosen.get("positions") == "off" and chosen.get("mission") == "pond":
        del chosen["mission"]
    return lay_out(crowned(Setup(game, players, tuple(figures), chosen | {"deploy": "2.5"}, field=SQUARE_FIELD)))


def starter_dance(first: int) -> Setup:
    """The two starter teams on the usual board, not yet placed."""
    content, players = built_in(), (Player(NAMES[0]), Player(NAMES[1]))
    teams = [[content.characters[name] for name in team] for team in content.teams.values()]
    tiles = [tile for player, team in zip(players, teams, strict=False) for tile in tile_figures(player.name, team)]
    return Setup("dizzy", players, tuple(tiles), first=NAMES[first])


def starter_battle(first: int) -> Setup:
    """Two different built-in armies at Dizzy Indignity, with equal fingers and every option at its default."""
    armies, players = built_in().armies, (Player(NAMES[0], 80), Player(NAMES[1], 80))
    figures = army_figures(NAMES[0], armies["A Bit of Everything"]) + army_figures(
        NAMES[1], armies["Stripes and Feathers"]
    )
    return lay_out(Setup("dizzy-indignity", players, figures, first=NAMES[first]))
