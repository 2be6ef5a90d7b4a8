"""Setting up each game with no camera, through the real window."""

import math

import pytest

from companion.rules import options
from companion.rules.commands import Concede
from companion.rules.model.setup import Figure, Player, Setup
from companion.userdata.content_files import content_folder
from tests.ui.helpers import Driver
from tests.ui.setup.helpers import accept_armies, choose, key_in, to_last_page, type_in

AWKWARD = ("[b]Zoë[/b]", "Wolfeschlegelsteinhausenbergerdorff WWWW")


def started(ui, button="Start!"):
    ui.tap(button)
    return ui.app.session.game.setup


def name_players(ui, names):
    for seat, name in enumerate(names, 1):
        ui.tap(f"Name {seat}")
        type_in(ui, name)


@pytest.mark.parametrize("game", options.TITLES)
def test_a_rematch_is_two_taps(ui, game):
    to_last_page(ui, options.TITLES[game])
    ui.check(f"ready-{game}")
    first = started(ui)
    assert first.game == game
    ui.app.session.play(Concede("Red"))
    ui.app.go_home()
    ui.wait_for("Rematch")
    ui.tap("Rematch")
    again = started(ui)
    assert (again.players, again.figures, again.options) == (first.players, first.figures, first.options)


def test_every_page_of_indignity_fits_with_awkward_names(ui):
    ui.tap("New game")
    ui.check("game")
    ui.tap("Indignity")
    name_players(ui, AWKWARD)
    ui.tap("Add a player")
    ui.tap("Add a player")
    assert "Add a player" not in ui.buttons()
    ui.check("players")
    ui.check("paper-colour", lambda: ui.tap("Paper 2"))
    ui.tap("Close")
    ui.tap("Next")
    assert "With a camera" not in ui.buttons()
    ui.tap("On the screen")
    ui.check("family")
    ui.tap("Next")
    for seat, who in enumerate(("Child", "Grown-up", "Child", "Child")):
        ui.tap(who, seat)
    ui.check("fingers")
    ui.check("house-rules", lambda: ui.tap("House rules"))
    ui.tap("Done")
    ui.tap("Next")
    ui.check("curtain")
    ui.tap("Nobody is peeking")
    ui.check("army")
    ui.check("ready-made", lambda: ui.tap("Ready-made"))
    ui.tap("Close")
    accept_armies(ui)
    ui.check("deploy-four")
    ui.check("toss", lambda: ui.tap("Who goes first"))
    assert AWKWARD[1] not in ui.buttons(), "the longest finger cannot go first"
    ui.tap("Yellow")
    assert [player.name for player in started(ui).players] == [*AWKWARD, "Green", "Yellow"]
    assert ui.app.session.state.to_act == "Yellow"


def test_the_ways_of_playing_fit():
    with Driver() as ui:
        for name in ("New game", "Indignity", "Next"):
            ui.tap(name)
        ui.check("way")
        assert {"With a camera", "On the screen", "Just keep score"} <= set(ui.buttons())


def test_typed_fingers_bring_the_suggestion_to_share_only_when_due(ui):
    choose(ui, "Indignity")
    assert "Next" not in ui.buttons()
    for seat, length_mm in ((0, 80), (1, 88.5)):
        ui.tap("Type it", seat)
        key_in(ui, length_mm)
    assert not ui.sees("Share one finger")
    ui.tap("Type it", 0)
    key_in(ui, 60)
    ui.tap("For grown-ups")
    assert ui.sees("30 mm from the middle knuckle")
    ui.tap("Change half a finger")
    key_in(ui, 33)
    assert ui.sees("Share one finger")
    ui.tap("Next")
    accept_armies(ui)
    setup = started(ui)
    assert [(each.finger_mm, each.half_finger_mm) for each in setup.players] == [(60, 33), (88.5, 44.25)]
    assert setup.options["shared_finger"] == "on"


def test_armies_are_secret_held_to_the_points_and_can_be_saved(ui):
    choose(ui, "Indignity", "Just keep score")
    assert not ui.sees("points")
    ui.tap("Nobody is peeking")
    ui.tap("Ready-made")
    ui.tap("Pond Life")
    assert ui.sees("30 of 30 points") and "More frog" not in ui.buttons()
    ui.tap("Less crane")
    assert "More frog" in ui.buttons() and "More tiger" not in ui.buttons()
    ui.tap("Save")
    type_in(ui, "Zoë's [i]mob")
    ui.tap("Done")
    assert ui.sees("Pass the tablet") and not ui.sees("26")
    ui.tap("Nobody is peeking")
    ui.tap("Ready-made")
    ui.tap("Zoë's [i]mob")
    ui.tap("House rules")
    ui.tap("Army points")
    key_in(ui, 25)
    ui.tap("Done")
    assert ui.sees("26 of 25 points: too many!") and "Done" not in ui.buttons()
    ui.tap("Less frog")
    ui.tap("Done")
    assert ui.sees("Red's army costs 26 points") and "Start!" not in ui.buttons()
    ui.check("tracker")
    ui.tap("House rules")
    ui.tap("Usual rules")
    ui.tap("Done")
    setup = started(ui)
    assert len(setup.figures) == 17 + 16 and setup.options["positions"] == "off"


def test_a_figure_dragged_inside_the_ring_holds_up_the_start(ui):
    to_last_page(ui, "Indignity")
    crab = ui.table.state.figures["red-giant_crab-1"]
    ui.drag_table(crab.at, (-100, 0))
    assert ui.sees("Red's giant crab must start 6 fingers") and "Start!" not in ui.buttons()
    ui.check("inside-ring")
    ui.drag_table((-100, 0), (-470, 280))
    placed = next(figure for figure in started(ui).figures if figure.id == crab.id)
    assert math.dist(placed.at, (-470, 280)) < 5


def test_players_and_armies_come_back_at_the_next_launch():
    with Driver(no_camera=True) as ui:
        ui.app.journal.remember_finger("Grandad", 90)
        ui.tap("New game")
        ui.tap("Indignity")
        ui.check("returning")
        ui.tap("Grandad")
        ui.tap("Name 2")
        type_in(ui, "grandad")
        assert ui.sees("Grandad is already playing")
        ui.tap("Name 2")
        type_in(ui, "Ada")
        ui.tap("Next")
        ui.tap("On the screen")
        ui.tap("Next")
        assert ui.sees("9.0 cm")
        ui.tap("Grown-up", 1)
        ui.tap("Next")
        ui.tap("Nobody is peeking")
        ui.tap("Less giant crab")
        accept_armies(ui)
        first = started(ui)
    with Driver(no_camera=True) as ui:
        choose(ui, "Indignity")
        assert ui.sees("Pass the tablet")
        accept_armies(ui)
        again = started(ui)
        assert (again.players, again.figures) == (first.players, first.figures)


def test_paper_that_is_too_alike_is_pointed_out(ui):
    ui.tap("New game")
    ui.tap("Indignity")
    ui.tap("Paper 2")
    ui.tap("Another colour")
    type_in(ui, "crimsno")
    assert ui.sees("is not a colour I know")
    ui.tap("Paper 2")
    ui.tap("Frogs of foil")
    ui.tap("Another colour")
    type_in(ui, "Crimson")
    assert ui.sees("looks too alike") and ui.sees("Crimson, foil")
    ui.tap("Paper 2")
    ui.tap("Green")
    assert not ui.sees("looks too alike") and not ui.sees("Blue")


@pytest.mark.parametrize("game", options.TITLES)
def test_every_option_is_among_the_house_rules(ui, game):
    choose(ui, options.TITLES[game])
    ui.tap("House rules")
    if game == "indignity":
        ui.tap("Dice")
        ui.tap("Throws")
    assert not ui.sees(" mm") and not ui.sees("illimetres")
    if options.RULESETS[game].uses_fingers:
        ui.tap("Hold the pond")
    ui.tap("For grown-ups")
    listed = {each.title for each in options.OPTIONS[game] if each.heading != "family"}
    assert listed - {"Positions"} <= set(ui.texts())


def test_six_skirmish_players_and_a_fighter_of_their_own(ui):
    ui.tap("New game")
    ui.tap("Dice Skirmish")
    while "Add a player" in ui.buttons():
        ui.tap("Add a player")
    ui.tap("Next")
    ui.tap("On the screen")
    ui.check("roster")
    ui.tap("New fighter")
    ui.tap("Rename")
    type_in(ui, AWKWARD[1])
    for name in ("Great: +2", "Shoots only so far", "More range", "Teleport", "Invent one"):
        ui.tap(name)
    type_in(ui, "Sulk")
    ui.tap("More Sulk")
    ui.tap("Keep")
    ui.check("fighter", lambda: ui.tap(AWKWARD[1]))
    ui.tap("Close")
    accept_armies(ui)
    ui.check("deploy-six")
    assert "Start!" in ui.buttons()
    setup = started(ui, "Place in turns")
    own = next(figure for figure in setup.figures if figure.kind == AWKWARD[1])
    assert (own.melee, own.ranged, own.max_range) == (2, 0, 5)
    assert [(each.name, each.cost) for each in own.abilities] == [("teleport", 3), ("Sulk", 2)]
    assert len(setup.players) == 6 and ui.app.session.state.phase == "place"


def test_dizzy_teams_never_share_a_tile_and_props_need_room(ui):
    choose(ui, "Dizzy Dancing")
    ui.tap("Sir Spinsalot")
    assert ui.sees("Tap 1 more") and "Done" not in ui.buttons()
    ui.tap("Disco Llama")
    ui.check("team")
    ui.check("props", lambda: ui.tap("Props"))
    ui.tap("Wedding Cake")
    ui.tap("Done")
    accept_armies(ui)
    ui.tap("House rules")
    ui.tap("More columns")
    ui.check("board-size")
    ui.tap("Done")
    setup = started(ui, "Start as shown")
    owners = {tile.kind: tile.player for tile in setup.figures}
    assert len(owners) == len(setup.figures) == 7 and setup.options["board"] == "4x4"
    assert (owners["Disco Llama"], owners["Wedding Cake"]) == ("Red", None)
    assert ui.app.session.state.phase == "act"


def test_a_mistake_in_a_content_file_is_shown_and_good_files_still_count(ui):
    content_folder().mkdir(parents=True)
    (content_folder() / "oops.txt").write_text("army Mine of 3 forgs\n")
    (content_folder() / "yak.txt").write_text("creature yak cost 0 move 1 falls_at 2 inflicts 1 radius 30\n")
    ui.tap("New game")
    assert ui.sees("oops.txt, line 1")
    ui.check("mistakes")
    for name in ("Indignity", "Next", "Just keep score", "Next", "Nobody is peeking", "More yak"):
        ui.tap(name)
    accept_armies(ui)
    assert "yak" in {figure.kind for figure in started(ui).figures}


def test_a_typed_game_whose_players_have_no_colours_can_be_played_again(ui):
    figures = (Figure("a", "Ada", "crane", (-600, 0)), Figure("b", "Bo", "tiger", (600, 0), damage=2))
    ui.app.show("setup", rematch=Setup("indignity", (Player("Ada", 80), Player("Bo", 84)), figures, anywhere=True))
    ui.settle()
    assert [(each.at, each.damage) for each in ui.table.state.figures.values()] == [((-600, 0), 0), ((600, 0), 0)]
    while not ui.sees("Who is playing?"):
        ui.tap("Back")
    assert {"Ada", "Red", "Bo", "Blue"} <= set(ui.texts())


def test_back_leads_through_every_page_to_the_home_screen(ui):
    to_last_page(ui, "Dizzy Indignity")
    titles = []
    while not ui.sees("New game"):
        titles.append(next(text for text in ui.texts() if text != "Back"))
        ui.press("escape")
    assert len(titles) == 8 and titles[-1] == "What shall we play?"
