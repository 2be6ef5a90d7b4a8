"""Units, spellings and titles in game files and content files."""

import pytest

from companion.rules.content import built_in, read_content
from companion.rules.errors import RulesError
from companion.rules.notation.reading import play_file, read_game
from tests.rules.helpers import FINGERS, indignity, play, typed

BODY = f"{FINGERS}; figure r red frog at 0 0; figure b blue frog at 900 0; start anywhere"


def refusals(text):
    return play_file(typed(text), "test.game").refused


@pytest.mark.parametrize(
    ("length", "mm"),
    [
        ("80", 80), ("80mm", 80), ("80 millimeters", 80), ("8 cm", 80), ("8CM", 80), ("8,5 cm", 85), ("8.1cm.", 81),
        ("8 centimetres", 80), ("0.08 m", 80), ("3 in", 76.2), ("3.1in", 78.74), ("3 inches", 76.2), ('3"', 76.2),
        ("3”", 76.2), ("3″", 76.2), ("3''", 76.2), ("3 1/4 in", 82.55), ('3-1/4"', 82.55), ("3¼in", 82.55),
        ("3 ½ in", 88.9), ("８ｃｍ", 80),
    ],
)  # fmt: skip
def test_a_length_takes_any_unit(length, mm):
    game = indignity("r red frog 0 0", options=f"player c finger {length} half {length}")
    assert (game.setup.players[2].finger_mm, game.setup.players[2].half_finger_mm) == (mm, mm)
    creature = f"creature moth cost 1 radius {length} move 2 fingers falls_at 1 inflicts 1"
    assert read_content(creature.encode(), "mine.txt", built_in()).creatures["moth"].radius_mm == mm


@pytest.mark.parametrize(
    ("point", "mm"),
    [
        ("-4cm 12cm", (-40, 120)), ("-4 cm 12 cm", (-40, 120)), ("-4 12 cm", (-40, 120)), ("(-4, 12) cm", (-40, 120)),
        ("(-4 cm, 12 cm)", (-40, 120)), ("-4cm,12cm", (-40, 120)), ("-4,12 cm", (-40, 120)), ("-4cm 0", (-40, 0)),
        ("1,5 cm 2 cm", (15, 20)), ('2" 30mm', (50.8, 30)), ("40mm 30", (40, 30)), ("-1 1/2 2 in", (-38.1, 50.8)),
    ],
)  # fmt: skip
def test_a_point_takes_any_unit(point, mm):
    assert play(f"game indignity; {BODY}; move r to {point}").state.figures["r"].at == mm


@pytest.mark.parametrize("corners", ["-1 -1 1 -1 0 1 m", "-1m -1m 100 -100 cm 0 1000"])
def test_a_field_takes_one_unit_for_all_or_one_for_each_point(corners):
    game = play(f"game indignity; field {corners}; {BODY.replace('900', '90')}")
    assert game.setup.field == ((-1000, -1000), (1000, -1000), (0, 1000))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("move r to 4cm 12", "12 has no unit"),
        ("move r to 4 furlongs 12", "'furlongs' is not a number"),
        ("correct r damage 1cm", "not a length. Take 'cm' off"),
        ("correct r damage 1 in", "not a length. Take 'in' off"),
    ],
)
def test_a_unit_that_is_missing_or_out_of_place_is_refused(line, cause):
    [(_, why)] = refusals(f"game indignity; {BODY}; {line}")
    assert cause in why


@pytest.mark.parametrize(
    ("typed_option", "stored"),
    [("bounds 6 ft", "1828.8"), ("bounds 1,5m", "1500"), ('tolerance 1/8"', "3.175"), ("deploy 4,5 fingers", "4.5")],
)
def test_an_option_takes_its_unit(typed_option, stored):
    assert play(f"game indignity; option {typed_option}; {BODY}").setup.options[typed_option.split()[0]] == stored


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("option deploy 40 cm", "not a length, so take 'cm' off. Fingers"),
        ("option tolerance 3 in", "from 0 to 50 mm"),
        ("player c finger 8 cm half 4", "half-finger cannot be 4 mm"),
    ],
)
def test_a_set_up_line_in_the_wrong_unit_is_refused(line, cause):
    [(number, why)] = refusals(f"game indignity; {line}; {BODY}")
    assert number == 2 and cause in why


def test_a_creature_moves_in_fingers_and_not_in_centimetres():
    with pytest.raises(RulesError, match=r"line 1.*not a length"):
        read_content(b"creature moth cost 1 move 20 cm falls_at 1 inflicts 1", "mine.txt", built_in())


@pytest.mark.parametrize("finger", ["8", "3.2", "0.08", "800", "80 cm", "8 in"])
def test_an_impossible_finger_is_refused_on_its_own_line(finger):
    refused = refusals(f"game indignity; {BODY}".replace("finger 80 half 40", f"finger {finger}"))
    assert refused[0][0] == 2 and "finger cannot be" in refused[0][1]
    assert refused[1] == (4, "red is not playing, because their 'player' line was refused. Mend that line.")


@pytest.mark.parametrize("apostrophe", "’‘ʼ`´′")
def test_every_apostrophe_is_the_same(apostrophe):
    name = f"O{apostrophe}Neil"
    game = play(
        f"game indignity; {BODY}; concede O'Neil".replace("player red", f"player {name}").replace("red", "o'neil")
    )
    assert (game.setup.players[0].name, game.state.outcome.winner) == (name, "blue")
    content = read_content(f"character {name} range 1 endurance 5\nteam T of O'Neil".encode(), "mine.txt", built_in())
    assert content.teams["T"] == (name,)


def test_a_comma_or_colon_after_a_name_is_no_part_of_it():
    listed = BODY.replace("red finger 80", "red: finger 80,").replace("blue ", "blue, ").replace("frog", "frog,")
    assert play(f"game indignity; {listed}").actions == play(f"game indignity; {BODY}").actions


@pytest.mark.parametrize(("words", "colour"), [("color red", "red"), ("Color: #00ff80", "#00ff80")])
def test_color_is_colour(words, colour):
    player = indignity("r red frog 0 0", options=f"player c {words} finger 99").setup.players[2]
    assert (player.name, player.colour, player.finger_mm) == ("c", colour, 99)


@pytest.mark.parametrize(
    "title",
    ["Game night", "GAME 3", "Game: Ann v Bo", "Game", "Game skirmish, then tea", "Start of the season", "Format wars",
     "Saturday; Game of the year; ======"],
)  # fmt: skip
def test_a_title_is_skipped(title):
    plain = play(f"game indignity; {BODY}")
    assert play(f"{title}; game indignity; {BODY}").actions == plain.actions
    assert "T" in read_content(typed(f"{title}; army T of 2 frogs"), "mine.txt", built_in()).armies


def test_a_misspelt_line_is_not_taken_for_a_title():
    [(line, why)] = refusals(f"optoin shielding off; game indignity; {BODY}")
    assert line == 1 and "'option'" in why
    with pytest.raises(RulesError, match=r"line 2.*Did you mean 'skirmish'"):
        read_game(b"Game night\ngame skrimish", "test.game")
    for text in (b"amry A of 1 frog\narmy B of 1 frog", b"a shopping list"):
        with pytest.raises(RulesError, match=r"line 1"):
            read_content(text, "mine.txt", built_in())
