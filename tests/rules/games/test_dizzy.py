"""Each rule and ruling of Dizzy Dancing. A line that ends in ! must be refused."""

from companion.rules.commands import Throw
from companion.rules.content import built_in
from companion.rules.queries import preview_throw
from companion.rules.text.narration import tell
from tests.rules.helpers import play

ALL_ROUND = "caught front right back left"


def dance(tiles, commands="", options=""):
    """Tiles are written "id player square facing", and may go on with their own marks and numbers."""
    lines = []
    for tile in tiles.split(","):
        name, player, square, facing, *rest = tile.split()
        usual = {"range": "9", "endurance": "20", "catch": "front", "caught": "front right back left"}
        given = " ".join([*rest, *(f"{word} {value}" for word, value in usual.items() if word not in rest)])
        lying = f"at {square} facing {facing}"
        lines.append(f"prop {name} {lying} {ALL_ROUND}" if player == "-" else f"tile {name} {player} {lying} {given}")
    return play(f"game dizzy; {options}; player red; player blue; {'; '.join(lines)}; start anywhere; {commands}")


def fates(game):
    return {name: (tile.square, tile.endurance) for name, tile in game.state.figures.items() if name != "T"}


def test_the_board_is_three_by_four_and_may_be_larger():
    dance("T red c4 east, A blue a1 north", "step T!; step T left before!")
    dance("T red c4 east, A blue a1 north", "step T", "option board 5x5")


def test_each_player_needs_three_characters():
    tiles = [f"tile {p}{n} {p} is Disco Llama" for n in range(3) for p in ("a", "b")]
    play(f"game dizzy; player a; player b; {'; '.join(tiles[:-1])}; start!; {tiles[-1]}; start")


def test_range_is_from_one_to_nine():
    tile = "tile T a at a1 facing north endurance 5 catch front range"
    play(f"game dizzy; player a; player b; {tile} 0!; {tile} 10!; {tile} 9; start anywhere")


def test_the_second_player_places_first_face_down_and_then_all_are_flipped():
    tiles = "; ".join(f"tile {p}{n} {p} is Disco Llama" for n in range(3) for p in ("a", "b"))
    lays = "; ".join(f"lay {p}{n} at {p}{n + 1} facing east" for n in range(1, 3) for p in ("b", "a"))
    game = play(
        f"game dizzy; player a; player b; {tiles}; start; lay a0 at a1 facing north!; lay b0 at b1 facing north; "
        f"turn b0 left!; lay a0 at b1 facing north!; lay a0 at a1 facing north; {lays}"
    )
    assert game.states[1].figures["b0"].face_down
    assert tell(game.states[0], game.standing[1]) == ["B's tile goes on b1, face down."]
    assert game.state.to_act == "a" and not any(tile.face_down for tile in game.state.figures.values())


def test_a_turn_is_one_move_and_then_one_throw():
    dance("T red b2 north, A blue b3 north", "turn A left!; throw T A cw 8; throw T A cw 1!; turn T left!; end")
    dance("T red b2 north, U red a1 north, A blue c4 north", "turn T left; turn T left!; step U!")


def test_a_step_goes_on_to_the_empty_square_faced_with_one_turn_before_or_after():
    dance("T red b2 north, A blue b3 north", "step T!")
    for how, square in (("right before", "c2"), ("right after", "b3")):
        tile = dance("T red b2 north, A blue a4 north", f"step T {how}").state.figures["T"]
        assert (tile.square, tile.facing) == (square, "east")


def test_a_catch_must_lie_edge_to_edge_with_a_caught_and_marks_turn_with_the_tile():
    dance("T red b2 north, A blue b3 north caught front", "throw T A cw 1!; end; turn A left; end; end; turn A left; "
          "end; throw T A cw 1")  # fmt: skip
    dance("T red b2 north, A blue c3 north", "throw T A cw 1!")


def test_a_friend_may_be_thrown():
    assert fates(dance("T red b2 north, U red b3 north, A blue a1 north", "throw T U cw 1"))["U"] == ("c3", 19)


def test_a_throw_is_from_one_square_up_to_the_range():
    dance("T red b2 north range 3, A blue b3 north", "throw T A cw 0!; throw T A cw 4!; throw T A cw 3")


def test_nothing_is_caught_across_the_boards_edge():
    dance("T red b4 north, A blue b1 north", "throw T A cw 1!")


def test_only_the_character_that_moved_may_throw():
    dance("T red b2 north, U red a1 north, A blue b3 north", "turn U left; throw T A cw 1!")


def test_a_turn_alone_or_after_a_step_fixes_the_throws_direction():
    dance("T red b2 west, A blue b3 north", "turn T right; throw T A ccw 1!; throw T A cw 1")
    dance("T red c2 west, A blue b1 north", "step T left after; throw T A cw 1!; throw T A ccw 1")


def test_otherwise_a_throw_goes_either_way():
    dance("T red b1 west, A blue b3 north", "step T right before; throw T A ccw 1; undo; throw T A cw 1")


def test_the_circle_goes_on_at_the_opposite_edge_and_may_end_there():
    assert fates(dance("T red a1 north, A blue a2 north", "throw T A ccw 3")) == {"A": ("c4", 17)}


def test_the_circle_is_eight_squares():
    assert fates(dance("T red b2 north, A blue b3 north", "throw T A cw 8")) == {"A": ("b3", 12)}


def test_one_square_into_another_tile_deals_two_each_and_pushes_it_on():
    game = dance("T red b2 north, A blue b3 north, B blue c3 north", "throw T A cw 1")
    assert fates(game) == {"A": ("c3", 18), "B": ("c2", 18)}


def test_one_square_into_two_tiles_deals_four_three_and_two():
    game = dance("T red b2 north, A blue b3 north, B blue c3 north, C blue c2 north", "throw T A cw 1")
    assert fates(game) == {"A": ("c3", 16), "B": ("c2", 17), "C": ("c1", 18)}


def test_a_throw_is_previewed_square_by_square():
    game = dance("T red b2 north, A blue b3 north, B blue c2 north")
    steps = preview_throw(game.state, Throw("T", "A", "cw", 2))
    assert [[(r.figure, r.square, r.damage) for r in step] for step in steps] == [
        [("A", "c3", 1)],
        [("A", "c2", 3), ("B", "c1", 2)],
    ]
    assert preview_throw(game.state, Throw("T", "B", "cw", 2)) == []


def test_a_throw_changes_nobodys_facing():
    game = dance("T red b2 north, A blue b3 east", "throw T A cw 3")
    assert [tile.facing for tile in game.state.figures.values()] == ["north", "east"]


def test_a_character_faints_at_zero_or_with_the_option_only_below_it():
    tiles = "T red b2 north, A blue b3 north endurance 8"
    assert dance(tiles, "throw T A cw 8").state.figures["A"].state == "fainted"
    game = dance(tiles, "throw T A cw 8; end; end; throw T A cw 1", "option faint below")
    assert [(s.figures["A"].state, s.figures["A"].endurance) for s in game.states[-2:]] == [
        ("standing", 0),
        ("fainted", 0),
    ]


def test_a_fainted_character_cannot_act_but_blocks_and_can_be_thrown():
    tiles = "T red b2 north, A blue b3 south endurance 0, B blue a4 north"
    game = dance(tiles, "step T!; end; turn A left!; throw A T cw 1!; end; throw T A cw 1")
    assert fates(game)["A"] == ("c3", 0)


def test_props_are_ownerless_and_thrown_and_hit_like_characters():
    game = dance("T red b2 north, P - b3 north, A blue c3 north", "turn P left!; throw T P cw 1")
    assert fates(game) == {"P": ("c3", None), "A": ("c2", 18)}


def test_a_straight_throw_goes_away_wraps_and_hops_over_the_thrower():
    game = dance("T red b2 north skill straight, A blue b3 north", "throw T A ccw 3")
    assert [step[0].square for step in preview_throw(game.states[0], Throw("T", "A", "cw", 3))] == ["b4", "b1", "b3"]


def test_a_compass_throw_goes_that_way_wherever_the_catch_is():
    assert fates(dance("T red a1 east skill north, A blue b1 north", "throw T A cw 2")) == {"A": ("b3", 18)}


def test_a_contrary_character_throws_against_its_turn():
    dance("T red b2 west skill contrary, A blue b3 north", "turn T right; throw T A ccw 1")


def test_a_padded_character_takes_one_less():
    assert fates(dance("T red b2 north, A blue b3 north skill padded", "throw T A cw 2")) == {"A": ("c2", 19)}


def test_the_only_player_standing_wins_at_once():
    assert dance("T red b2 north, A blue b3 north endurance 1", "throw T A cw 1").state.outcome.winner == "red"


def test_the_dance_ends_when_nobody_standing_has_a_catch():
    tile = "facing north range 1 endurance"
    game = play(f"game dizzy; player a; player b; tile x a at a1 {tile} 5; tile y b at c4 {tile} 6; start anywhere")
    assert game.state.outcome.winner == "b"


def test_the_dance_ends_when_each_player_has_passed_three_times_running():
    game = dance("T red b2 north, A blue a4 north", "end; end; end; turn A left; end; " + "end; " * 6)
    assert [bool(state.outcome) for state in game.states[-2:]] == [False, True]


def test_on_stopping_more_standing_wins_then_more_endurance_else_it_is_a_draw():
    for blue, winner in (("endurance 1, B blue c4 north endurance 1", "blue"), ("endurance 19", "red"), ("", None)):
        assert dance(f"T red b2 north, A blue a4 north {blue}", "stop").state.outcome.winner == winner


def test_the_cast_has_twelve_characters_four_props_and_skills():
    content = built_in()
    cast = [*content.characters.values(), *content.props.values()]
    assert len(content.characters) >= 12 and len(content.props) >= 4
    assert len({character.marker for character in cast}) == len(cast)
    assert {character.skill for character in cast} >= {"north", "straight", "contrary"}
