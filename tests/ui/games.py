"""Games to put on the screen."""

import random
from functools import partial

from companion.play.session import Session
from companion.rules import FACES
from companion.rules.content import army_figures, built_in, roster_figures, tile_figures
from companion.rules.model.setup import Player, Setup
from companion.rules.notation.reading import read_game
from companion.rules.setups import lay_out

FIELD = ((-620.0, -450.0), (620.0, -450.0), (620.0, 450.0), (-620.0, 450.0))
ODD_NAMES = ("[b]Zoë[/b]", "Bartholomew Featherstonehaugh-Łukasiewicz")

MELEE = """
game indignity
player Ada finger 70 half 40
player Bo finger 84 half 46
figure tiger Ada tiger at -120 40
figure flapper Ada flapping_crane at -230 190
figure frog1 Ada frog at -260 -120
figure frog2 Ada frog at -300 -190
figure frog3 Ada frog at -220 -200
figure crane Bo crane at 40 70
figure crab Bo giant_crab at 330 -130
figure guard Bo frog at 10 -100
figure hider Bo tiger at 140 150
figure far Bo frog at 430 250
field -520 -380 520 -380 520 380 -520 380
start anywhere
"""

DANCE = """
game dizzy
player Ada
player Bo
tile Spinner Ada at b2 facing north range 4 endurance 10 catch front caught back
tile Walker Ada at a1 facing north range 2 endurance 10 catch front caught left
tile Victim Bo at b3 facing north range 2 endurance 9 catch left caught back
tile Bystander Bo at c2 facing west range 2 endurance 3 catch back caught right
start anywhere
"""

BRAWL = """
game skirmish
player Ada
player Bo
figure Knight Ada at -60 0 radius 12 melee 2 ability rage ability heal
figure Wizard Ada at -160 90 radius 12 ranged 2 ability teleport
figure Ogre Bo at 0 0 radius 12
figure Imp Bo at -60 120 radius 12
terrain rough at 40 -90 radius 45
terrain blocking at 90 90 radius 35
field -250 -180 250 -180 250 180 -250 180
start anywhere
"""


def written(text, *options):
    """The set-up in some notation, with options such as "dice on"."""
    lines = text.strip().split("\n")
    lines[1:1] = [f"option {option}" for option in options]
    return read_game("\n".join(lines).encode(), "test.game").game.setup


def fresh(game, names=("Ada", "Bo"), placed=True, army=None, **options):
    """A whole game as set-up would hand it over."""
    content = built_in()
    players = tuple(Player(name, 70 + 9 * seat) for seat, name in enumerate(names))
    figures = ()
    for seat, name in enumerate(names):
        if game == "dizzy":
            figures += tile_figures(name, list(content.characters.values())[seat * 3 : seat * 3 + 3])
        elif game == "skirmish":
            figures += roster_figures(name, list(content.rosters.values())[seat])
        else:
            figures += army_figures(name, army or content.armies["A Bit of Everything"])
    on_a_table = game != "dizzy" and options.get("positions") != "off"
    field = tuple((x / 2, y / 2) for x, y in FIELD) if game == "skirmish" else FIELD
    setup = Setup(game, players, figures, options, field=field if on_a_table else ())
    return lay_out(setup) if placed and options.get("positions") != "off" else setup


def begin(ui, setup, seed=1):
    """Show a game whose dice are seeded, and give its session."""
    session = Session.start(
        setup, ui.app.journal, app_rolls=ui.app.app_rolls, dice=partial(random.Random(seed).choice, FACES)
    )
    ui.app.play(session)
    ui.settle()
    return session
