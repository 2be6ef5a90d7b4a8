"""From the things that the camera sees to a set-up, and keeping what was learnt."""

import json
import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.errors import CompanionError
from companion.rules import Figure, Player, Setup
from companion.rules.setups import roster_figures
from companion.setup.camera.deployment_reader import DeploymentReader, Request
from companion.setup.known_armies import ARMIES_FILE, recalled, remember
from companion.setup.lineup import Correction, Seen, corrected, line_up, mismatch
from companion.vision import Army, Finder, Frame, KnownFigure
from tests.vision.detection.helpers import OAK, PAPERS, PaperTable, disc, paint, picture, score, table

PLAYERS = Player("Red"), Player("Blue")
PAIR = [Figure("", None, "crane"), Figure("", None, "tiger")]
DUEL = Setup("indignity", PLAYERS, tuple(each for player in PLAYERS for each in roster_figures(player.name, PAIR)))
THINGS = st.tuples(st.integers(0, 1), st.sampled_from(["crane", "tiger"]))


def lying(*things):
    return [Seen(number, seat, kind, True, 0, (100 * number, 0)) for number, (seat, kind) in enumerate(things, 1)]


def places(seen, declared):
    return {each.id: each.at and each.at[0] for each in line_up(DUEL, seen, declared).setup.figures}


def test_saying_that_the_crane_is_the_tiger_swaps_them_only_in_a_declared_army():
    seen = corrected(lying((0, "crane"), (0, "tiger")), [Correction(1, 0, "tiger")])
    assert places(seen, True) == {"red-crane-1": 200, "red-tiger-1": 100, "blue-crane-1": None, "blue-tiger-1": None}
    assert places(seen, False) == {"red-tiger-1": 100, "red-tiger-2": 200}


@given(
    st.lists(THINGS, min_size=1, max_size=6), st.lists(st.tuples(st.integers(0, 5), THINGS), min_size=1), st.booleans()
)
def test_no_two_figures_get_one_place_and_the_last_word_stands(things, words, declared):
    said = [Correction(1 + index % len(things), *thing) for index, thing in words]
    lineup = line_up(DUEL, corrected(lying(*things), said), declared)
    taken, last = [each.at for each in lineup.setup.figures if each.at], lineup.figures[said[-1].number]
    assert len(taken) == len(set(taken))
    assert (last.player, last.kind) == (PLAYERS[said[-1].seat].name, said[-1].kind)


def test_only_a_far_weaker_army_that_has_begun_to_deploy_is_warned_of():
    assert [mismatch({"Ann": points, "Bob": 30}) is not None for points in (0, 12, 24)] == [False, True, False]


def test_a_correction_follows_its_figure_and_a_missed_one_is_measured():
    call, seconds = (
        DeploymentReader(table(OAK), Request((Army("Ann", "red"), Army("Bob", "blue")), fixed=frozenset(["Bob"]))),
        iter(range(99)),
    )

    def look(red_x):
        image = picture(OAK, "empty.jpg")
        paint(image, OAK, [(red_x, -45), (red_x + 22, 0), (red_x, 30), (red_x - 22, 0)], (190, 45, 45))
        paint(image, OAK, disc(300, 0, 40), (50, 150, 80))  # Too like a mug to be offered.
        return [call.look(Frame(image, next(seconds))) for _ in range(3)][-1].seen

    [kite] = look(-200)
    said = Correction(kite.number, 0, "giant_crab"), Correction(-1, 1, "tiger", at=(310, 10))
    call.request = replace(call.request, corrections=said)
    moved, added = look(-50)
    assert (moved.number, moved.kind, round(moved.centre_mm[0] / 50)) == (kite.number, "giant_crab", -1)
    assert added.look and added.centre_mm == pytest.approx((300, 0), abs=8)


def test_the_stored_sample_still_names_its_figures(fixtures):
    ARMIES_FILE.path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(fixtures / "formats" / "known-armies-v1.json", ARMIES_FILE.path)
    paper = PaperTable(PAPERS / "small")
    result = score(
        paper.there("scene-2.jpg"), Finder(recalled(paper.armies), paper.table).find(paper.picture("scene-2.jpg"))
    )
    assert (result.missed, result.false, result.misnamed) == (0, 0, 0)


def test_an_army_is_recalled_for_its_player_colour_and_sort_of_figure_only():
    folded, toys = (KnownFigure("crane"),), (KnownFigure("figure"),)
    remember([Army("Zoë", "red", known=folded), Army("Zoë", "red", roster=("figure",), known=toys)])
    asked = [Army("ZOË", "red"), Army("Zoë", "red", roster=("figure",)), Army("Zoë", "blue"), Army("Bob", "red")]
    assert [army.known for army in recalled(asked)] == [folded, toys, (), ()]


@pytest.mark.parametrize(
    "damage", [{"kind": 7}, {"kind": "frog", "look": {"silhouette": "AAAA", "slant": 0, "tones": ""}}]
)
def test_one_damaged_figure_costs_no_other(fixtures, damage):
    stored = json.loads((fixtures / "formats" / "known-armies-v1.json").read_text())
    stored["armies"][0]["figures"][0] = damage
    stored["armies"].append({"player": None})
    ARMIES_FILE.path.parent.mkdir(parents=True, exist_ok=True)
    ARMIES_FILE.path.write_text(json.dumps(stored))
    remember([Army("Zoë", "red", known=(KnownFigure("crane"),))])
    asked = [Army("pink", "pink"), Army("blue", "blue"), Army("Zoë", "red")]
    assert [len(army.known) for army in recalled(asked)] == [8, 9, 1]


def test_a_damaged_file_stops_no_game_and_a_newer_one_is_kept():
    blue = Army("blue", "blue")
    ARMIES_FILE.path.parent.mkdir(parents=True, exist_ok=True)
    for text in ("{", '{"version": 99}'):
        ARMIES_FILE.path.write_text(text)
        assert recalled([blue]) == [blue]
    with pytest.raises(CompanionError, match="newer"):
        remember([blue])
