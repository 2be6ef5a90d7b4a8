"""Players' own creatures, rosters, characters and armies."""

import pytest

from companion.errors import CompanionError
from companion.rules.content import army_figures, built_in, read_content, roster_figures, tile_figures
from companion.rules.errors import RulesError
from companion.rules.model.setup import Ability, Player, Setup
from companion.rules.notation.reading import read_game
from companion.rules.notation.writing import write_game
from companion.rules.setups import lay_out, problems
from companion.userdata.content_files import content_folder, load_content, save_army
from tests.rules.helpers import FINGERS, typed

PLAYERS = (Player("a", 80), Player("b", 90))
MOTH = "creature Moth cost 2 move 3,5 falls at 1 inflicts 1 flies"


def keep(name, text):
    content_folder().mkdir(parents=True, exist_ok=True)
    (content_folder() / name).write_text(text, encoding="utf-16")


def test_the_frozen_sample_of_format_1_is_read(fixtures):
    content = read_content((fixtures / "formats" / "content-1.txt").read_bytes(), "content-1.txt", built_in())
    assert content.armies["Here Be Dragons"] == ("paper dragon",) * 2 + ("frog",) * 6
    assert content.rosters["Gnomes"][0].abilities == (Ability("rage", 1), Ability("War Cry", 2))
    assert (len(content.rosters["Gnomes"]), content.props["Teapot"].marker) == (4, 41)
    assert content.characters[content.teams["Aunts"][0]].skill == "east"


def test_every_built_in_army_roster_and_team_can_start_a_game():
    content = built_in()
    teams = [[content.characters[name] for name in team] for team in content.teams.values()]
    for game, make, sides in (
        ("indignity", army_figures, content.armies.values()),
        ("skirmish", roster_figures, content.rosters.values()),
        ("dizzy", tile_figures, teams),
    ):
        for side in sides:
            setup = lay_out(Setup(game, PLAYERS, make("a", side) + make("b", side)))
            assert problems(setup) == [] and all(figure.at or figure.square for figure in setup.figures)


def test_the_starter_armies_cost_the_same_and_the_starter_teams_share_no_tile():
    content = built_in()
    for name in ("A Bit of Everything", "Stripes and Feathers"):
        assert sum(content.creatures[kind].cost for kind in content.armies[name]) == 30
    one, other = map(set, content.teams.values())
    assert len(one) == len(other) == 3 and not one & other


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("creatur moth", "Did you mean 'creature'"),
        ("creature moth cost 2 move 3", "lacks 'falls_at' and 'inflicts'"),
        ("creature moth cost 2 move -3", "negative"),
        (MOTH + " flys", "Did you mean 'flies'"),
        ("army Mine of 2 tigres", "Did you mean 'tiger'"),
        ("army Mine of 9999 frogs", "at most 500"),
        ("fighter Lone", "belongs to a roster"),
        ("character Al range 12 endurance 5", "range from 1 to 9"),
        ("character Al range 1 endurance 5 marker 3", "belongs to Disco Llama. Use 40"),
        ("format 2", "newer"),
    ],
)
def test_a_mistake_is_reported_by_file_line_and_cause(line, cause):
    with pytest.raises(RulesError, match=f"^mine.txt, line 3: .*{cause}"):
        read_content(f"# mine\n\n{line}".encode(), "mine.txt", built_in())


def test_a_character_without_a_marker_gets_a_free_one_and_a_changed_one_keeps_its_own():
    content = read_content(
        b"character Al range 1 endurance 5\ncharacter disco llama range 1 endurance 5", "", built_in()
    )
    assert (content.characters["Al"].marker, content.characters["disco llama"].marker) == (40, 3)
    assert len(content.characters) == len(built_in().characters) + 1


def test_a_file_with_a_mistake_is_left_out_and_named_and_the_others_are_read():
    keep("a.txt", "army Night of 3 moths")
    keep("bad.txt", "creature oops")
    keep("z.TXT", MOTH)
    content = load_content()
    assert (content.armies["Night"], content.creatures["Moth"].move_fingers) == (("Moth",) * 3, 3.5)
    assert [mistake.partition(":")[0] for mistake in content.mistakes] == ["bad.txt, line 1"]


def test_a_game_with_own_creatures_exports_whole():
    keep("mine.txt", MOTH)
    text = typed(f"game indignity; {FINGERS}; figure m red moth at 0 0; start anywhere; move m to 280 0")
    game = read_game(text, "test.game", load_content()).game
    assert read_game(write_game(game).encode(), "elsewhere.game").game.state == game.state
    assert game.state.figures["m"].at == (280, 0)


def test_a_saved_army_comes_back_and_replaces_one_of_the_same_name():
    save_army('Zoë\'s "best"/worst', ["frog"])
    path = save_army('zoë\'s "BEST"/worst', ["tiger", "frog", "tiger"])
    assert list(content_folder().iterdir()) == [path]
    assert load_content().armies['zoë\'s "BEST"/worst'] == ("tiger", "tiger", "frog")
    for name, kinds in ((" ", ["frog"]), ("Empty", []), ("Odd", ["moose"])):
        with pytest.raises(CompanionError, match="cannot be saved"):
            save_army(name, kinds)
