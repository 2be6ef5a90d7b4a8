"""The family rules, names and the creature maker with no camera, through the real window."""

from companion.journal import log_game, rename_player, veterans
from companion.rules import built_in, options
from companion.rules.commands import Concede
from companion.rules.setups import suggested_cost
from companion.userdata.content_files import content_folder, load_content
from tests.ui.helpers import Driver
from tests.ui.setup.helpers import accept_armies, choose, key_in, to_last_page, type_in


def started(ui):
    ui.tap("Start!")
    return ui.app.session.game.setup


def rematch(ui):
    ui.wait_for("Rematch")
    ui.tap("Rematch")


def test_the_cards_choose_a_mission_wounds_rounds_and_a_handicap_and_a_tap_the_king(ui):
    for name in ("New game", "Indignity", "Next", "Just keep score"):
        ui.tap(name)
    assert ui.sees("Clips save a lot of folding!") and "Hold the pond" not in ui.buttons()
    ui.check("family-first")
    for name in ("Guard the king", "Paper clips", "More for Red", "Other"):
        ui.tap(name)
    key_in(ui, 12)
    for name in ("Next", "Nobody is peeking"):
        ui.tap(name)
    assert ui.sees("13 of 35 points")
    accept_armies(ui)
    assert ui.sees("12 rounds. Paper clips. Red has 35 points.")
    ui.check("ready-king")
    ui.check("pick-king", lambda: ui.tap("King for Blue"))
    ui.tap("blue-frog-2")
    setup = started(ui)
    assert [each.id for each in setup.figures if each.king] == ["red-crane-1", "blue-frog-2"]
    assert (options.is_gentle(setup), options.round_limit(setup)) == (True, 12)
    assert [options.points_of(setup, name) for name in ("Red", "Blue")] == [35, 30]


def test_extra_points_are_suggested_after_three_losses_in_a_row(ui):
    for _ in range(2):
        log_game(ui.app.journal, "indignity", ["Red", "Blue"], "Red")
    to_last_page(ui, "Indignity")
    assert not ui.sees("in a row")
    started(ui)
    ui.app.session.play(Concede("Blue"))
    ui.app.go_home()
    rematch(ui)
    assert ui.sees("Blue has lost 3 in a row")
    ui.check("handicap")
    for name in ("Give Blue 5 extra points", "Nobody is peeking", "More tiger", "Done"):
        ui.tap(name)
    assert not ui.sees("in a row")
    setup = started(ui)
    assert setup.players[1].points == 35 and sum(each.kind == "tiger" for each in setup.figures) == 3


def test_a_name_given_on_the_screen_survives_a_restart_and_a_renamed_player():
    with Driver(no_camera=True) as ui:
        to_last_page(ui, "Indignity")
        ui.tap_figure("red-tiger-1")
        ui.check("name-new")
        ui.tap("Type a name")
        type_in(ui, "[b]Tigger")
        ui.check("name-list", lambda: ui.tap("Name a figure"))
        ui.tap("red-crane-1")
        ui.tap("Type a name")
        type_in(ui, "[B]TIGGER")
        assert ui.sees("Another figure is called")
        started(ui)
        ui.app.session.play(Concede("Blue"))
        rename_player(ui.app.journal, "Red", "Ada")
    with Driver(no_camera=True) as ui:
        choose(ui, "Indignity")
        accept_armies(ui)
        ui.check("name-known", lambda: ui.tap_figure("ada-tiger-1"))
        ui.tap("Rename")
        type_in(ui, "Fang")
        ui.tap_figure("ada-tiger-1")
        ui.tap("Folded anew")
        assert [(each.player, each.name) for each in started(ui).figures if each.name] == [("Ada", "Fang")]
        assert [(each.name, each.folds) for each in veterans(ui.app.journal, "Ada")] == [("Fang", 2)]

        ui.app.show("setup", rematch=ui.app.session.game.setup)
        ui.settle()
        ui.tap_figure("ada-tiger-1")
        ui.tap("Retire")
        ui.tap("Retire")
        assert not any(each.name for each in started(ui).figures) and not veterans(ui.app.journal, "Ada")


def test_a_creature_is_made_priced_and_played_with_no_restart(ui):
    choose(ui, "Dizzy Indignity", "Just keep score")
    ui.tap("Nobody is peeking")
    assert ui.sees("Energy 9. Throws 3 spots")
    ui.check("army-dizzy")
    ui.check("maker", lambda: ui.tap("Make a creature"))
    ui.tap("Its name")
    type_in(ui, "Giant Crab")
    assert ui.sees("There is a Giant Crab already")
    ui.tap("Its name")
    type_in(ui, 'McZoë\'s "yak" #1')
    for name in ("More Toughness", "Flies", "More Energy"):
        ui.tap(name)
    ui.tap("Keep it")
    yak = load_content().creatures['McZoë\'s "yak" #1']
    assert (yak.falls_at, yak.flies, yak.endurance, yak.cost) == (4, True, 10, suggested_cost(yak))
    ui.tap("Change McZoë")
    while not ui.sees("Far too cheap!"):
        ui.tap("Less Cost")
    ui.check("maker-cheap")
    ui.tap("Close")
    accept_armies(ui)
    setup = started(ui)
    assert yak in setup.creatures and [each.player for each in setup.figures if each.kind == yak.kind] == ["Red"]


def test_a_built_in_kind_is_changed_as_a_house_rule_and_put_back(ui):
    content_folder().mkdir(parents=True)
    (content_folder() / "mine.txt").write_text("creature frog cost 2 move 3 falls_at 1 inflicts 1\n")
    choose(ui, "Indignity", "Just keep score")
    for name in (
        "Nobody is peeking",
        "Change frog",
        "More Move",
        "Keep it",
        "Change giant crab",
        "More Move",
        "Keep it",
    ):
        ui.tap(name)
    assert [load_content().creatures[kind].move_fingers for kind in ("frog", "giant_crab")] == [4, 2]
    ui.tap("Change giant crab")
    ui.tap("Usual numbers")
    assert load_content().creatures["giant_crab"] == built_in().creatures["giant_crab"]
    assert ui.sees("Moves 1 finger. Toughness 8")


def test_a_game_that_is_put_away_says_where_it_went(ui):
    to_last_page(ui, "Indignity")
    started(ui)
    ui.app.go_home()
    ui.wait_for("Carry on")
    ui.tap("Carry on")
    ui.tap("Put it away")
    assert ui.sees("find it in History")
