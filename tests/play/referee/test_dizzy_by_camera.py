"""Dizzy Dancing, read from the printed board."""

from companion.play import intents
from companion.play.camera.feeds import TileFeed
from companion.vision.sources.frames import Frame
from companion.vision.types import SeenTile
from tests.kit.helpers import board_picture

DANCE = """
tile T red at b2 facing north range 5 endurance 9 catch front caught back marker 1
tile A blue at b3 facing north range 1 endurance 9 catch left caught back marker 2
tile C red at a4 facing east range 1 endurance 9 catch front caught back marker 3
"""


def test_a_step_and_then_the_other_players_turn(start):
    table = start(DANCE, "dizzy").board().board(C="b4 east").board(A="b3 west")
    assert (table.played, table["C"].square, table["A"].facing) == (["step", "end", "turn"], "b4", "west")


def test_a_step_gains_its_turn_after_a_pause(start):
    table = start(DANCE, "dizzy").board().board(C="b4 east").board(C="b4 south")
    assert (table.played, table["C"].facing, table.to_act) == (["step"], "south", "red")


def test_a_throw_is_recognised(start):
    table = start(DANCE, "dizzy").board().board(A="c2 north")
    assert (table.played, table["A"].endurance, table.session.question) == (["throw"], 7, None)


def test_two_throws_that_fit_and_differ_are_asked_about(start):
    table = start(DANCE, "dizzy").board().board(A="c1 north")
    assert table["A"].endurance == 6
    table.answer("5 squares anticlockwise")
    assert (table["A"].endurance, table.played, table.ghosts) == (4, ["throw"], [])


def test_a_tile_set_down_wrongly_is_pointed_out(start):
    lines = DANCE.replace("at a4", "at c3")
    table = start(lines, "dizzy").board().board(A="c3 north", C="c2 west")
    assert (table.calls, table.played) == ([("misplaced", "C")], [])
    assert (table.session.snapshot.ghosts[0].square, table.session.snapshot.ghosts[0].facing) == ("c2", "east")
    assert (table.board(C="c2 east").calls, table.played, table["C"].endurance) == ([], ["throw"], 7)


def test_a_wrong_board_can_be_accepted(start):
    table = start(DANCE, "dizzy").board().board(C="b2 south", T="a4 west")
    table.session.do(intents.AcceptTable())
    assert (table.calls, table.ghosts, table["C"].square, table["T"].square) == ([], [], "b2", "a4")


def test_a_lifted_or_covered_tile_is_waited_for(start):
    table = start(DANCE, "dizzy").board().board(C=None).board(C="a4 east", hidden=["a4", "b3"])
    assert (table.played, table.calls, table.ghosts) == ([], [], [])


def test_tiles_are_placed_face_down_and_known_only_when_flipped(start):
    lines = DANCE
    for place in ("at b2 facing north ", "at b3 facing north ", "at a4 facing east "):
        lines = lines.replace(place, "")
    table = start(lines, "dizzy").board(backs="TAC", A="a1 east")
    assert table.to_act == "red"
    table.board(backs="TAC", C="b1 west").board(backs="TAC", T="c4 south")
    assert (table.session.state.phase, table.news[-1].notice) == ("place", "All the tiles are down. Flip them!")
    table.board()
    assert [table[name].square for name in "TAC"] == ["c4", "a1", "b1"]
    assert (table.session.state.phase, table.board(T="c3 south").played[-1]) == ("act", "step")


def test_a_throw_is_refereed_from_pictures_of_the_printed_board(start):
    table = start(DANCE, "dizzy")
    feed, others = TileFeed(table.session), [SeenTile(1, "b2", "north"), SeenTile(3, "a4", "east")]
    pictures = [
        board_picture([*others, SeenTile(2, "b3", "north")]),
        board_picture(others, hand_over=["b3", "c2"]),
        board_picture([*others, SeenTile(2, "c2", "north")]),
    ]
    for look in range(30):
        feed.feed(Frame(pictures[look // 10], look / 10))
    assert (table.played, table["A"].square, table["A"].endurance) == (["throw"], "c2", 7)
