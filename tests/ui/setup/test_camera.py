"""The camera's pages, through the real window, with a stream on loopback for a camera."""

import math
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.fitting.fit import fit_table
from companion.journal import portraits
from companion.rules.model.setup import Figure, Player
from companion.setup.armies import creatures
from companion.setup.camera.saved_table import load_table, save_table
from companion.setup.draft import SetupDraft, save_draft
from companion.userdata.settings import Settings, save_settings
from companion.vision.imaging.colours import too_alike
from companion.vision.sources.pictures import read_picture
from companion.vision.sources.source import WebcamInfo
from tests.calibration.helpers import BOX, KITCHEN, Rig
from tests.calibration.helpers import picture as rendered
from tests.kit.helpers import board_picture
from tests.ui.helpers import Driver
from tests.ui.setup.helpers import (
    accept_armies,
    choose,
    key_in,
    tap_picture,
    to_last_page,
    type_in,
    use_phone,
    wait_to_tap,
)

OAK_ARMY = ["frog"] * 3 + ["crane"] * 2 + ["giant_crab", "tiger", "flapping_crane"]


def remember(phone, table, army, game="indignity", **options):
    """As if Red and Blue had played on this table before."""
    save_table(table)
    save_settings(Settings(camera=phone.url))
    draft = SetupDraft(game=game, players=[Player("Red", 88, colour="red"), Player("Blue", 80, colour="blue")])
    draft.options.update(options)
    for player in draft.players:
        draft.set_army(player, army)
    save_draft(draft)


def to_the_table(ui, game="Indignity"):
    choose(ui, game, "With a camera")
    ui.wait_for(lambda: "Done" in ui.buttons() or ui.sees("Set out your armies"))
    accept_armies(ui)


def wait_for_everybody(ui):
    ui.wait_for(lambda: sum(text.startswith(("8 of 8", "8 figures")) for text in ui.texts()) == 2)


def start(ui, button="Start!"):
    before = ui.app.session
    wait_to_tap(ui, button)
    ui.wait_for(lambda: ui.app.session is not before)


def figure_at(figures, at):
    return min((figure for figure in figures if figure.at), key=lambda figure: math.dist(figure.at, at))


def lying(truth, figure_id):
    return next(tuple(each["centre_mm"]) for each in truth["scenes"]["scene-1.jpg"] if each["id"] == figure_id)


def test_from_first_launch_to_the_first_move(live, phone, oak, truth):
    ui = live
    choose(ui, "Indignity", "With a camera")
    assert ui.sees("I cannot find a camera")
    ui.check("camera-none")
    use_phone(ui, phone)

    ui.wait_for("Lay the centre sheet")
    assert ui.sees("Corners: 4 of 4") and ui.sees("On a cereal box") and "Next" not in ui.buttons()
    ui.check("aim")
    phone.show(oak / "sheet.jpg")

    ui.wait_for("Red: lay one hand flat")
    phone.show(oak / "hand-2.jpg")
    ui.wait_for(lambda: ui.sees("Hold still") or ui.sees("Blue is next"))
    ui.wait_for("Blue is next")
    ui.check("hands")
    assert "?" in ui.texts(), "the same hand was taken for Blue's too"
    phone.show(oak / "sheet.jpg")
    ui.wait_for("Blue: lay one hand flat")
    ui.tap("Type it", 1)
    key_in(ui, 80)
    ui.tap("Next")

    ui.wait_for(lambda: ui.app.screen.step.result)
    assert "It is bare: snap!" not in ui.buttons()
    ui.check("bare")
    phone.show(oak / "empty.jpg")
    ui.wait_for("Set out your armies")

    ui.tap("House rules")
    ui.tap("Army points")
    key_in(ui, 35)
    ui.tap("Done")
    ui.tap("Build in secret")
    for _ in range(2):
        ui.tap("Nobody is peeking")
        for name in ("Less frog", "Less frog", "More tiger", "More flapping crane", "More giant crab"):
            ui.tap(name)
        ui.tap("Done")
    assert ui.sees("Looking for 3 frogs, 2 cranes") and "Start anyway" not in ui.buttons()
    ui.check("confirm-empty")
    phone.show(oak / "scene-1.jpg")
    wait_for_everybody(ui)
    assert ui.sees("must start")
    ui.check("confirm-found")
    start(ui, "Start anyway")

    state = ui.app.session.state
    assert state.setup.players[0].finger_mm == pytest.approx(truth["hands"]["hand-2.jpg"]["finger_mm"], rel=0.1)
    for real in truth["scenes"]["scene-1.jpg"]:
        figure = figure_at(state.figures.values(), real["centre_mm"])
        assert math.dist(figure.at, real["centre_mm"]) < 12 and figure.player.lower() == real["army"]
    assert load_table().empty is not None
    assert ui.app.settings.camera == phone.url
    assert ui.app.journal.player("Red").plus_minus_mm


def test_a_recording_goes_straight_to_the_armies_and_a_rematch_is_two_taps(oak, oak_table):
    save_table(oak_table)
    with Driver(source=str(oak / "game.mp4")) as ui:
        ui.app.journal.remember_finger("Red", 88)
        ui.app.journal.remember_finger("Blue", 80)
        choose(ui, "Indignity", "With a camera")
        start(ui)
        first = ui.app.session
        ui.wait_for(lambda: first.snapshot.can_undo)

        ui.app.show("setup", rematch=first.game.setup)
        start(ui)
        for figure in ui.app.session.game.setup.figures:
            assert math.dist(figure.at, figure_at(first.game.setup.figures, figure.at).at) < 5


def test_on_the_second_evening_four_dropped_corners_lead_to_the_armies_with_no_tap(phone, oak):
    remember(phone, fit_table(rendered(BOX, KITCHEN)), creatures(OAK_ARMY), points="35")
    phone.show(oak / "scene-1.jpg")
    with Driver() as ui:
        to_the_table(ui)
        wait_for_everybody(ui)
        assert load_table().empty is None and load_table().size_px == (1920, 1080) and load_table().error_mm < 2


def test_figures_in_the_picture_of_the_bare_table_do_no_harm(phone, oak, oak_table):
    remember(phone, oak_table, creatures(OAK_ARMY), points="35")
    phone.show(oak / "sheet.jpg")
    with Driver() as ui:
        choose(ui, "Indignity", "With a camera")
        ui.wait_for("Take the sheet away")
        phone.show(oak / "scene-1.jpg")
        ui.wait_for("Figures are down already")
        accept_armies(ui)
        wait_for_everybody(ui)
        assert load_table().empty is None


def test_figures_in_a_remembered_picture_of_the_bare_table_do_no_harm(phone, oak, oak_table):
    remember(phone, replace(oak_table, empty=read_picture(oak / "scene-1.jpg")), creatures(OAK_ARMY), points="35")
    phone.show(oak / "scene-1.jpg")
    with Driver() as ui:
        to_the_table(ui)
        wait_for_everybody(ui)


def test_with_a_phone_hands_may_be_measured_from_close_above_first(live, phone, oak, truth, monkeypatch):
    monkeypatch.setattr("companion.ui.setup.camera.aiming.is_browser", lambda _: True)
    ui = live
    ui.app.journal.remember_finger("Blue", 80)
    choose(ui, "Indignity", "With a camera")
    use_phone(ui, phone)
    wait_to_tap(ui, "Measure hands from close above")
    ui.wait_for("Hold the phone flat")
    ui.check("close-up")
    phone.show(oak / "closeup.jpg")
    ui.wait_for("Show me the table")
    assert ui.app.journal.player("Red").finger_mm == pytest.approx(truth["hands"]["closeup.jpg"]["finger_mm"], rel=0.1)
    assert "Measure hands from close above" not in ui.buttons()


@pytest.fixture
def deployed(phone, oak, oak_table):
    remember(phone, oak_table, creatures(OAK_ARMY), points="35")
    phone.show(oak / "scene-1.jpg")
    with Driver() as ui:
        to_the_table(ui)
        wait_for_everybody(ui)
        yield ui


def test_a_tap_corrects_a_kind_and_a_colour(deployed, truth):
    ui, crab, frog = deployed, lying(truth, "red-giant_crab-1"), lying(truth, "red-frog-1")
    ui.tap_table(crab)
    ui.check("correct")
    ui.tap("Tiger")
    ui.tap_table(frog)
    ui.tap("Give it to Blue")
    start(ui, "Start anyway")
    figures = ui.app.session.state.figures.values()
    assert (figure_at(figures, crab).player, figure_at(figures, crab).kind) == ("Red", "tiger")
    assert (figure_at(figures, frog).player, figure_at(figures, frog).kind) == ("Blue", "frog")


def test_a_redrawn_field_leaves_figures_out_and_gets_a_smaller_ring(deployed):
    ui = deployed
    ui.tap("Redraw the field")
    ui.drag_table((-20, -20), (40, 40))
    assert ui.sees("too small to play on")
    ui.drag_table((-450, -400), (450, 400))
    ui.wait_for(lambda: 0 < len(ui.table.state.figures) < 16)
    ui.check("small-table")
    assert ui.sees("starting ring, 3 fingers from the middle")
    assert all(abs(each.at[0]) < 460 for each in ui.table.state.figures.values() if each.at)
    ui.tap("Rub out")
    wait_for_everybody(ui)


def test_paper_colour_comes_from_a_tap_on_the_picture(deployed, truth):
    ui = deployed
    ui.tap("Paper 1")
    ui.tap("Orange")
    assert ui.app.screen.draft.players[0].name == "Orange" and len(ui.table.state.figures) == 16
    ui.tap("Paper 1")
    ui.tap("Tap it in the picture")
    ui.tap_table(lying(truth, "red-giant_crab-1"))
    colour = ui.app.screen.draft.players[0].colour
    assert colour.startswith("#") and too_alike(colour, "red")


def test_paper_that_would_be_lost_on_the_table_is_pointed_out(deployed):
    ui = deployed
    assert not ui.sees("looks too")
    ui.tap("Paper 1")
    ui.tap("Tap it in the picture")
    ui.tap_table((0, 0))
    ui.wait_for("The table looks too like the paper of Red")


def test_skirmish_starts_from_the_table_and_its_fighters_are_known_again(phone, oak, oak_table, truth):
    remember(phone, oak_table, [Figure("", None, "Grunt")] * 11 + [Figure("", None, "Boss", melee=2)], "skirmish")
    phone.show(oak / "scene-1.jpg")
    with Driver() as ui:
        to_the_table(ui, "Dice Skirmish")
        wait_for_everybody(ui)
        ui.tap_table(crab := lying(truth, "red-giant_crab-1"))
        ui.check("pick-fighter")
        ui.tap("Boss")
        ui.tap("Rough ground")
        ui.drag_table((-60, -60), (60, -60), (60, 60), (-60, 60))
        ui.check("confirm-skirmish")
        start(ui, "Start anyway")
        state = ui.app.session.state
        assert Counter(figure.kind for figure in state.figures.values()) == {"Fighter": 15, "Boss": 1}
        assert figure_at(state.figures.values(), crab).melee == 2
        assert [ground.kind for ground in state.setup.terrain] == ["rough"]
        assert len(portraits(ui.app.journal, ui.app.session.game_id)) == 16

        ui.app.show("setup", rematch=state.setup)
        wait_for_everybody(ui)
        assert figure_at(ui.table.state.figures.values(), crab).kind == "Boss"


def test_dizzy_dancing_needs_only_the_board(live, phone):
    ui = live
    choose(ui, "Dizzy Dancing", "With a camera")
    use_phone(ui, phone)
    assert ui.sees("Lay the printed board") and "Next" not in ui.buttons()
    phone.show(board_picture([]))
    ui.wait_for("I can see every square")
    ui.check("board")
    ui.tap("Next")
    accept_armies(ui)
    start(ui)
    assert ui.app.session.state.phase == "place" and ui.app.camera and load_table() is None


def test_the_measured_ruler_rescales_the_table(live, phone, oak, oak_table):
    ui = live
    phone.show(oak / "sheet.jpg")
    ui.tap("Camera")
    use_phone(ui, phone)
    wait_to_tap(ui, "For grown-ups")
    ui.tap("Ruler: 200 mm")
    key_in(ui, 180)
    ui.tap("For grown-ups")
    assert ui.sees("Ruler: 180 mm")
    ui.tap("OK")
    ui.tap("Next")
    assert load_table().camera_mm[2] == pytest.approx(0.9 * oak_table.camera_mm[2], rel=0.03)


def test_webcams_are_told_apart_by_their_pictures(live, phone, monkeypatch, tmp_path):
    ui, face = live, tmp_path / "face.png"
    cv2.imwrite(str(face), np.zeros((90, 160, 3), np.uint8))
    webcams = [WebcamInfo("Over the table", 0, phone.url), WebcamInfo("In the lid", 1, str(face))]
    monkeypatch.setattr("companion.ui.setup.camera.cameras.cameras", lambda: webcams)
    ui.tap("Camera")
    ui.wait_for(lambda: ui.app.screen.step.view.frame)
    assert not ui.app.screen.step.view.frame.image.any()
    ui.tap("Over the table")
    wait_to_tap(ui, "Use this camera")
    ui.wait_for("Corners: 4 of 4")
    assert ui.app.settings.camera == phone.url


def test_too_low_a_camera_is_warned_of_but_may_be_used(live, phone):
    ui = live
    phone.show(rendered(Rig.low(1020, 310, 70), KITCHEN))
    ui.tap("Camera")
    use_phone(ui, phone)
    ui.wait_for("Four more books")
    ui.tap("Good enough")
    ui.wait_for("Got it!")
    assert ui.sees("too low") and "Next" in ui.buttons()
    ui.check("slant")


def test_four_tapped_corners_fit_a_table_and_state_the_error(live, phone, oak_table, tmp_path):
    ui, corners_mm = live, [(-600, -400), (600, -400), (600, 400), (-600, 400)]
    ui.tap("Camera")
    use_phone(ui, phone)
    ui.tap("No printer?")
    ui.check("no-printer")
    ui.tap("Tap the table's four corners")
    for corner_px in oak_table.to_px(corners_mm):
        tap_picture(ui, corner_px)
    for side, cm in (("Length", 120), ("Width", 20)):
        ui.tap(side)
        key_in(ui, cm)
    ui.tap("Measure")
    assert ui.sees("do not make a table")
    ui.check("corners")
    ui.tap("Width")
    key_in(ui, 80)
    ui.tap("Measure")
    ui.tap("For grown-ups")
    assert ui.sees("Lengths are good to about")
    ui.tap("OK")
    cards = np.zeros(oak_table.empty.shape[:2], np.uint8)  # Whoever has no printer has no markers on the table.
    for corners in oak_table.marker_corners_mm.values():
        cv2.fillConvexPoly(cards, oak_table.to_px(corners + 0.7 * (corners - corners.mean(axis=0))).astype(int), 1)
    cv2.imwrite(str(tmp_path / "bare.jpg"), cv2.inpaint(oak_table.empty, cards, 3, cv2.INPAINT_TELEA))
    phone.show(tmp_path / "bare.jpg")
    ui.tap("Next")
    wait_to_tap(ui, "It is bare: snap!")
    ui.wait_for(lambda: load_table() and load_table().empty is not None)
    table = load_table()
    assert table.method == "corners" and table.error_mm > oak_table.error_mm
    assert math.dist(*table.to_mm(oak_table.to_px([(-200, 0), (200, 0)]))) == pytest.approx(400, abs=table.error_mm)


def test_a_plain_sheet_fits_a_table(live, phone, oak, oak_table):
    ui, picture = live, read_picture(oak / "empty.jpg")
    ui.tap("Camera")
    use_phone(ui, phone)
    ui.tap("No printer?")
    ui.tap("Use a plain sheet")
    ui.tap("Measure")
    assert ui.sees("No sheet of that size")
    ui.check("paper")
    sheet_px = oak_table.to_px([(-105, -148.5), (105, -148.5), (105, 148.5), (-105, 148.5)])
    phone.show(cv2.fillConvexPoly(picture, np.int32(sheet_px * 16), (240, 240, 240), cv2.LINE_AA, 4))
    ui.wait_for(lambda: ui.app.camera.frame.image[540, 960].min() > 230)
    ui.tap("Measure")
    ui.tap("Next")
    assert load_table().method == "paper"


def test_the_camera_comes_on_mid_game_after_a_bump_and_goes_off(live, phone, oak, oak_table):
    ui = live
    save_table(oak_table)
    to_last_page(ui, "Indignity")
    start(ui)
    session = ui.app.session
    phone.show(cv2.warpAffine(read_picture(oak / "scene-1.jpg"), np.float32([[1, 0, 14], [0, 1, -9]]), (1920, 1080)))
    ui.app.show("camera")
    ui.settle()
    use_phone(ui, phone)
    ui.wait_for("I know this table")
    ui.check("known")
    ui.tap("Next")
    assert ui.app.session is session and type(ui.app.screen).__name__ == "PlayScreen"
    assert ui.app.camera.table.to_px((0, 0)) == pytest.approx(oak_table.to_px((0, 0)) + np.array((14, -9)), abs=1.5)
    ui.wait_for(lambda: ui.app.camera.sighting)

    ui.app.show("camera")
    ui.settle()
    ui.check("camera-pick")
    ui.tap("Type an address")
    type_in(ui, phone.url + "?other")
    ui.tap("Back")
    assert ui.app.camera.spec == phone.url and ui.app.camera.table, "looking through another camera lost this one"
    ui.app.show("camera")
    ui.settle()
    ui.tap("Camera off")
    assert ui.app.camera is None and not ui.app.settings.use_camera and ui.app.session is session


def test_a_camera_that_will_not_open_leads_on_to_touch(tmp_path):
    with Driver(source=str(tmp_path / "gone.mp4")) as ui:
        choose(ui, "Dice Skirmish", "With a camera")
        ui.wait_for("gone.mp4")
        ui.check("no-camera")
        ui.tap("Play by touch")
        accept_armies(ui)
        start(ui)
        assert ui.app.session.state.setup.game == "skirmish" and ui.app.camera is None
