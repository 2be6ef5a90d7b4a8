"""`watch` in the games with dice and tiles, and from a deployment that was marked beforehand."""

import json
import math

import cv2
import numpy as np
import pytest

from calibration.fitting.fit import fit_table
from companion.cli.armies import marked_in, parse_armies
from companion.cli.watched_game import chosen_rules, with_armies, with_dancers
from companion.play.camera.headless import HeadlessReferee
from companion.rules import built_in
from companion.vision import Frame, read_picture
from companion.vision.types import SeenTile
from tests.kit.helpers import board_picture


def shown(referee, *pictures):
    """The reports that come of holding each picture still for a second and a half."""
    frames = (Frame(pictures[look // 15], look / 10) for look in range(15 * len(pictures)))
    return list(filter(None, map(referee.feed, frames)))


@pytest.mark.slow
def test_a_round_of_real_dice_is_taken_as_read(fixtures, journal):
    truth = json.loads((fixtures / "dice/truth.json").read_text())
    table = fit_table(read_picture(fixtures / "dice/sheet.jpg"), read_picture(fixtures / "dice/empty.jpg"))
    rosters = [f"{figure['army']}=figure" for figure in truth["figures"]]
    armies = parse_armies(["red", "blue"], rosters=rosters)
    referee = HeadlessReferee(table, with_armies(chosen_rules("Dice Skirmish", ()), armies, ()), armies, journal, "")
    shown(referee, read_picture(fixtures / "dice/scene.jpg"))
    figures, faces = referee.session.state.figures.values(), {die["figure"]: die["value"] for die in truth["dice"]}
    dealt = {
        each["id"]: min(figures, key=lambda figure: math.dist(figure.at, each["centre_mm"])).die
        for each in truth["figures"]
    }
    assert dealt == {name: faces[name] for name in dealt}


def test_dancers_start_from_the_board_and_a_player_with_no_roster_has_a_team(journal):
    content = built_in()
    theirs, mine = ([content.characters[name] for name in team] for team in list(content.teams.values())[:2])
    roster = "Ann=" + ",".join(each.name.upper() for each in mine)
    setup = with_dancers(chosen_rules("dizzy", ()), ["Ann,Bo"], [roster], content)
    tiles = [SeenTile(each.marker, f"{column}1", "north") for each, column in zip(mine, "abc", strict=True)]
    tiles += [SeenTile(each.marker, f"{column}4", "south") for each, column in zip(theirs, "abc", strict=True)]
    face_down = [SeenTile(None, tile.square, tile.facing) for tile in tiles]
    stepped = [SeenTile(mine[0].marker, "a2", "north"), *tiles[1:]]
    referee = HeadlessReferee(None, setup, [], journal, "")
    reports = shown(referee, *map(board_picture, (face_down, tiles, stepped)))
    places = {(tile.player, tile.kind): tile.square for tile in referee.session.state.figures.values()}
    assert (places["Ann", mine[0].name], places["Bo", theirs[2].name], len(places)) == ("a2", "c4", 6)
    assert [report.began for report in reports] == [True, False]


def test_marks_are_the_deployment_on_their_own_table_alone(fixtures, oak_table, journal, tmp_path):
    oak = fixtures / "scenes/1-oak-daylight"
    figures = json.loads((oak / "truth.json").read_text())["scenes"]["scene-1.jpg"]
    marks = [{key: each[key] for key in ("army", "kind", "centre_px")} for each in figures]
    marks[0] |= {"centre_mm": oak_table.to_mm([marks[0]["centre_px"]], 20.0)[0].tolist()}
    marks[1] |= {"centre_mm": [9, 9]}  # Left over from before its mark was moved.
    (tmp_path / "known.json").write_text(json.dumps({"image": str(oak / "scene-1.jpg"), "figures": marks}))
    armies = parse_armies("red,blue")
    marked = marked_in(tmp_path / "known.json", armies, oak_table, models=False)
    dimmer = cv2.convertScaleAbs(read_picture(oak / "scene-1.jpg"), alpha=0.75)
    assert marked.is_shown_by(cv2.resize(dimmer, (1280, 720)))
    assert not marked.is_shown_by(read_picture(oak / "empty.jpg"))

    setup = with_armies(chosen_rules("indignity", ()), armies, ["80", "88"])
    referee = HeadlessReferee(oak_table, setup, marked.taught(armies), journal, "", marked)
    assert referee.feed(Frame(dimmer, 0.0)).began
    wanted = [marks[0]["centre_mm"], *oak_table.to_mm([each["centre_px"] for each in marks[1:]]).tolist()]
    places = [figure.at for figure in referee.session.state.figures.values()]
    assert np.array(sorted(places)) == pytest.approx(np.array(sorted(wanted)), abs=0.1)
