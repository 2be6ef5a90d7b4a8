"""What set-up remembers, and how it matches figures, without a window."""

import dataclasses
import math
import shutil

import pytest
from msgspec.structs import replace

from calibration.errors import CalibrationError
from companion.errors import CompanionError
from companion.rules.content import built_in
from companion.rules.options import PLAYERS, TITLES
from companion.rules.start.deployment import problems
from companion.setup import armies as recruiting
from companion.setup import placement
from companion.setup.camera.saved_table import load_table, recognise, save_table, table_path
from companion.setup.draft import DRAFT_FILE, SetupDraft, load_draft, save_draft
from companion.vision.sources.pictures import read_picture


def plan_for(game, players=2):
    draft = SetupDraft(way="touch")
    draft.choose_game(game)
    while len(draft.players) < players:
        draft.add_player()
    for seat in range(players):
        draft.set_finger(seat, 70 + 5 * seat)
    recruiting.fill_armies(draft, built_in())
    return draft


@pytest.mark.parametrize(("game", "players"), [(game, count) for game in TITLES for count in PLAYERS[game]])
def test_what_is_offered_is_a_legal_game(game, players):
    assert problems(placement.suggested(plan_for(game, players).setup(built_in()), {})) == []


def test_the_frozen_sample_opens(fixtures, data_home):
    data_home.mkdir()
    shutil.copy(fixtures / "formats" / "last-setup-v1.json", DRAFT_FILE.path)
    draft = load_draft()
    assert [player.name for player in draft.players] == ["Zoë", "Blue"]
    assert draft.options == {"points": "13"} and len(draft.setup(built_in()).figures) == 4


@pytest.mark.parametrize(("path", "load"), [(lambda: DRAFT_FILE.path, load_draft), (table_path, load_table)])
def test_a_newer_file_is_refused_and_left_alone(path, load, data_home, oak_table):
    data_home.mkdir()
    path().write_text(newer := '{"format": "indignity-table", "version": 99}')
    with pytest.raises((CompanionError, CalibrationError), match="newer"):
        load()
    with pytest.raises(CompanionError, match="newer"):
        save_draft(SetupDraft()) if load is load_draft else save_table(oak_table)
    assert path().read_text() == newer


@pytest.mark.parametrize(
    "data", [b"", b"\xff\xfe", b"[]", b'{"game": "chess"}', b'{"chosen": {"dizzy": {"board": "x"}}}']
)
def test_a_damaged_set_up_is_named_and_then_written_afresh(data, data_home):
    data_home.mkdir()
    DRAFT_FILE.path.write_bytes(data)
    with pytest.raises(CompanionError, match="damaged"):
        load_draft()
    save_draft(draft := plan_for("dizzy"))
    assert load_draft() == draft


def test_players_named_for_colours_swap_names_with_their_paper_and_keep_their_armies():
    draft = plan_for("skirmish")
    armies = list(map(draft.army, draft.players))
    draft.paint(0, "blue")
    draft.paint(1, "white")
    assert [player.name for player in draft.players] == ["Blue", "White"]
    assert list(map(draft.army, draft.players)) == armies and armies[0] != armies[1]


def test_a_guessed_finger_does_not_count_on_a_real_table():
    draft = plan_for("indignity")
    draft.set_finger(0, 65, guessed=True)
    assert draft.has_finger(draft.players[0])
    draft.way = "camera"
    assert [draft.has_finger(player) for player in draft.players] == [False, True]


@pytest.mark.parametrize(
    ("picture", "known"),
    [("1-oak-daylight/scene-3.jpg", True), ("3-pine-lamp/empty.jpg", False), ("2-cloth-mixed/empty.jpg", False)],
)
@pytest.mark.parametrize("markers", [True, False])
def test_only_the_same_table_is_recognised(picture, known, markers, oak_table, fixtures):
    table = oak_table if markers else dataclasses.replace(oak_table, marker_corners_mm={}, method="paper")
    assert (recognise(table, read_picture(fixtures / "scenes" / picture)) is not None) == known


def duel():
    draft = plan_for("indignity")
    for player in draft.players:
        draft.set_army(player, recruiting.creatures(["crane", "tiger"]))
    return draft.setup(built_in())


def test_a_drawn_field_is_the_loop_or_the_box_round_a_diagonal():
    loop = [(400 * math.cos(step / 10), 300 * math.sin(step / 10)) for step in range(63)]
    assert len(placement.drawn_field(loop, four_sided=False)) > 4 == len(placement.drawn_field(loop, four_sided=True))
    assert set(placement.drawn_field([(0, 0), (150, 160), (300, 300)], False)) == {
        (0, 0),
        (0, 300),
        (300, 0),
        (300, 300),
    }


def test_an_old_deployment_that_is_no_longer_legal_is_replaced():
    setup = duel()
    old = placement.places_in(placement.suggested(setup, {}))
    assert placement.places_in(placement.suggested(setup, old)) == old
    assert problems(placement.suggested(replace(setup, options={"deploy": "9"}), old)) == []


def test_an_army_stored_under_a_curly_apostrophe_is_still_remembered(data_home):
    data_home.mkdir()
    army = '{"indignity": {"d\\u2019arcy": [{"id": "", "player": null, "kind": "tiger"}]}}'
    stored = f'{{"version": 1, "players": [{{"name": "D\\u2019Arcy"}}], "armies": {army}}}'
    (data_home / "last-setup.json").write_text(stored, encoding="utf-8")
    draft = load_draft()
    assert [figure.kind for figure in draft.army(draft.players[0])] == ["tiger"]
