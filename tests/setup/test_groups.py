"""What each pair of players, and each player, finds again at their next game."""

from functools import partial

from msgspec.structs import replace

from companion.journal import Journal, current_name, log_game, name_figure, rename_figure, rename_player, retire_figure
from companion.rules import built_in, options
from companion.setup import naming
from companion.setup.armies import creatures, with_count
from companion.setup.draft import SetupDraft, load_draft, save_draft


def pair():
    draft = SetupDraft()
    draft.choose_game("indignity")
    for seat, (name, finger_mm, kind) in enumerate((("Ada", 62, "tiger"), ("Bo", 88, "crane"))):
        draft.name_player(seat, name, None)
        draft.set_finger(seat, finger_mm)
        draft.set_army(draft.players[seat], creatures([kind]))
    return draft


def played(draft):
    draft.keep()
    save_draft(draft)
    return load_draft()


def test_a_pair_gets_its_own_options_papers_and_armies_back_after_other_games():
    draft = pair()
    draft.options.update(shared_finger="short", mission="king", wounds="gentle")
    draft.extra["ada"] = 5
    draft.paint(0, "green")
    first = draft.setup(built_in())
    draft = played(draft)

    draft.seat_computer(1, "easy")
    assert draft.options == {"wounds": "gentle"} and not draft.extra_of(draft.players[0])
    draft.paint(0, "blue")
    draft.paint(1, "green")
    draft = played(draft)
    draft.choose_game("skirmish")
    draft.name_player(1, "Cy", None)
    draft = played(draft)

    draft.choose_game("indignity")
    draft.name_player(1, "Bo", None)
    draft.set_finger(1, 88)
    assert draft.setup(built_in()) == first
    assert [player.points for player in first.players] == [35, None]


def test_gentle_wounds_pass_to_the_other_game_of_folds():
    draft = pair()
    draft.options.update(wounds="gentle", rounds="3")
    draft.choose_game("dizzy-indignity")
    assert draft.options == {"wounds": "gentle"}


def test_mismatched_fingers_are_shared_unless_the_players_say_no():
    draft = pair()
    assert draft.setup(built_in()).options["shared_finger"] == "on"
    draft.options["shared_finger"] = "off"
    again = SetupDraft()
    again.repeat(draft.setup(built_in()))
    assert options.word(again.setup(built_in()), "shared_finger") == "off"


def test_a_renamed_player_comes_back_under_the_new_name_with_all_that_was_theirs(tmp_path):
    draft = pair()
    draft.options["rounds"], draft.extra["ada"] = "5", 10
    draft = played(draft)
    with Journal(tmp_path) as journal:
        log_game(journal, "indignity", ["Ada", "Bo"], "Bo")
        rename_player(journal, "Ada", "Adeline")
        assert draft.follow_renames(partial(current_name, journal)) == {"ada": "Adeline"}
    draft.seat_computer(1, "easy")
    draft.name_player(1, "Bo", None)
    setup = draft.setup(built_in())
    assert (setup.figures[0].player, setup.figures[0].kind) == ("Adeline", "tiger")
    assert (setup.players[0].points, setup.options["rounds"]) == (40, "5")


def test_remembered_armies_follow_figures_that_are_renamed_or_retired(tmp_path):
    draft = pair()
    with Journal(tmp_path) as journal:
        named = [name_figure(journal, player.name, "Stripes", "tiger") for player in draft.players]
        for player in draft.players:
            draft.change_figure(player, 0, "Stripes")
        draft.veterans = {each.id: each.name for each in named}
        rename_figure(journal, named[0].id, "Fang")
        retire_figure(journal, named[1].id)
        naming.follow_figures(draft, journal)
    assert [figure.name for figure in draft.setup(built_in()).figures] == ["Fang", ""]


def test_a_named_figure_is_the_last_of_its_kind_to_leave_an_army():
    frog, plain, crane = creatures(["frog", "tiger", "crane"])
    named = replace(plain, name="Stripes")
    assert with_count((frog, plain, named, crane), "tiger", 1) == (frog, named, crane)
