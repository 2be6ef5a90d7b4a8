"""Games as people really type and save them."""

import codecs
import unicodedata

import pytest

from companion.rules.commands import Attack
from companion.rules.errors import RulesError
from companion.rules.game import Game
from companion.rules.model.setup import Figure, Player, Setup
from companion.rules.notation.reading import read_game
from companion.rules.notation.writing import summary, write_game
from tests.rules.helpers import FINGERS, indignity, play, typed

TEXT = """game indignity  # a comment
player Zoë finger 80.5
player Mary Ann finger 90
figure Big Tom Zoë flapping_crane at -100 0
figure r2 Zoë frog at -100 90
figure b1 Mary Ann tiger at 100 0
start anywhere
move r2 to 9000 0
attack Big Tom,r2 b1
"""
START = f"game indignity; {FINGERS}; figure r1 red frog at 0 0; figure b1 blue frog at 900 0; start anywhere; "


def outcome(data):
    played = read_game(data, "test.game")
    return [line for line, _ in played.refused], list(summary(played.game)["figures"].values())


def why(text):
    return read_game(typed(text), "test.game").refused[0][1]


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.encode("cp1252"),
        TEXT.replace(" ", "\t ").encode(),
        TEXT.replace(" ", "\u00a0").replace("-1", "\u22121").encode(),
        TEXT.replace("80.5", "80,5 mm").replace(",r2", " , r2").replace("flapping_", "Flapping ").encode(),
        TEXT.replace("at 100 0", "at (100, 0)").replace("at -100 0", "at -100,0").encode(),
        TEXT.replace("Big Tom", "“Big Tom”").replace("Mary Ann", '"Mary Ann"').encode(),
        TEXT.replace("Zoë frog", unicodedata.normalize("NFD", "ZOË FROG")).replace("attack Big", "ATTACK bIG").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved_or_typed(data):
    assert outcome(data) == outcome(TEXT.encode())
    assert outcome(data)[0] == [8] and outcome(data)[1][2]["damage"] == 2


def test_names_are_printed_as_first_written():
    game = play("GAME Dizzy Dancing; Player McFly; player b; tile Tom MCFLY is disco llama at A1; START anywhere")
    assert (game.state.to_act, list(game.state.figures)) == ("McFly", ["Tom"])


@pytest.mark.parametrize(
    ("text", "nearest"),
    [
        (START + "atack r1 b1", "attack"),
        (START + "attack r1 b11", "b1"),
        (START + "move r1 too 1 1", "to"),
        (START.replace("blue frog", "blue frogg"), "frog"),
        (START.replace("blue frog", "bleu frog"), "blue"),
        (START.replace("start", "option sheilding off; start"), "shielding"),
        (START.replace("start", "option shielding of; start"), "off"),
        (START.replace("start", "player green fingre 70; start"), "finger"),
    ],
)
def test_an_unknown_word_gets_the_nearest_known_one(text, nearest):
    assert why(text).endswith(f"Did you mean '{nearest}'?")


@pytest.mark.parametrize("number", ["nan", "inf", "1e999", "1.2.3", "1,200", "twelve", ""])
def test_a_number_that_is_not_one_or_is_ambiguous_is_refused(number):
    play(START + f"move r1 to 5 {number}!")


@pytest.mark.parametrize(
    "line",
    ["player c finger -80", "player c finger 0", "player RED finger 80", "figure x red frog at 0 0 radius -1",
     "figure R1 red frog at 0 0", "option tolerance -1", "option damage two", "field 0 0 1 1", "field 0 0 1 1 2 2",
     "terrain rough at 0 0 radius 5", "figure x red frog at 0 0 at 1 1", "end"],
)  # fmt: skip
def test_a_bad_set_up_line_is_refused_and_the_rest_is_read(line):
    assert len(play(START.replace("start", f"{line}!; start")).state.figures) == 2


def test_set_up_lines_come_in_any_order_but_before_start():
    play(f"figure r red frog at 0 0; {FINGERS}; game indignity; start anywhere; option tolerance 1!; start!")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a game"),
        (bytes(range(256)) * 9, "not a game"),
        (b"game skrimish", "line 1.*Did you mean 'skirmish'"),
        (b"game indignity\nformat 4", "line 2.*newer"),
        (b"game indignity\n", "never starts"),
        (b"game indignity\n" + b"#" * 5_000_000, "larger than 5 MB"),
        (b"game indignity\n" + b"figure a b frog\n" * 501, "more than 500"),
        (b"game indignity\n" + b"x\n" * 1001, "bad lines"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_game_gets_one_line_with_its_name(data, cause):
    with pytest.raises(RulesError, match=f"odd.game.*{cause}"):
        read_game(data, "odd.game")


@pytest.mark.parametrize(
    "name", ['say "hi"', "a # b", "finger", "12", "back\\slash", "two\nlines", "O'Neil, Jr.", "鶴"]
)
def test_any_name_survives_export(name):
    players = (Player(name, 80, colour="#a0b0c0"), Player("other", 90))
    figures = (Figure(name, name, "frog", (0, 0)), Figure("at", "other", "frog", (50, 0)))
    game = Game(Setup("indignity", players, figures, anywhere=True))
    game.play(Attack((name,), "at"))
    assert game.state.outcome
    assert read_game(write_game(game).encode(), "test.game").game.actions == game.actions


def test_a_colour_may_be_typed_with_its_hash():
    game = indignity("r red frog 0 0", options="player c finger 99 colour #00ff80 foil # a comment")
    assert (game.setup.players[2].colour, game.setup.players[2].foil_frogs) == ("#00ff80", True)


def test_the_frozen_sample_of_format_1_still_plays(fixtures):
    played = read_game((fixtures / "formats" / "notation-1.game").read_bytes(), "notation-1.game")
    assert (played.refused, played.game.state.score) == ([], {"Zoë B": 0, "Dad": 5})
