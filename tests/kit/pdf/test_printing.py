"""The PDF, rasterised and put through the real detectors."""

from functools import cache

import cv2
import numpy as np
import pypdfium2
import pytest

from calibration.errors import CalibrationError
from calibration.fitting.fit import fit_table
from calibration.markers import dizzy_layout
from calibration.markers.detect import find_markers
from companion.errors import CompanionError
from companion.kit.pdf import cradle_page, dizzy_pages
from companion.kit.pdf.fonts import runs
from companion.kit.pdf.printing import FIRST_GAME, page_count, write_kit
from companion.rules.content import Character
from companion.rules.model.setup import Player
from tests.calibration.helpers import BOX
from tests.kit.helpers import PX_PER_MM, WOOD, cut, page_texts, photograph, printed, rasterise

FINE = 8  # Pixels to a millimetre, for measuring.
WITHIN_MM = 0.2
both_papers = pytest.mark.parametrize("paper", ["a4", "letter"])


@cache
def kit(paper):
    return printed(paper=paper, players=[Player("Zoë", 62, 35), Player("Łukasz", 88.5)], cast=[dancer(3)])


def dancer(marker, name="Tester"):
    return Character(name, marker=marker, throw_range=2, endurance=7, catches=("front",), caughts=("left",))


def to_mm(points_px, page):
    return (np.asarray(points_px) + 0.5 - np.array(page.shape[1::-1]) / 2) / FINE * (1, -1)


def table_markers(page):
    """The corners that calibration finds, refined to a fraction of a pixel, in millimetres."""
    grey, stop = cv2.cvtColor(page, cv2.COLOR_BGR2GRAY), (cv2.TERM_CRITERIA_COUNT, 20, 0)
    return {
        number: to_mm(cv2.cornerSubPix(grey, corners_px.astype(np.float32), (7, 7), (-1, -1), stop), page)
        for number, corners_px in find_markers(page).items()
    }


def assert_square(corners_mm, side_mm, centre_mm=None):
    """Upright, of this size, and here."""
    centre_mm = corners_mm.mean(axis=0) if centre_mm is None else centre_mm
    assert np.linalg.norm(corners_mm - np.roll(corners_mm, 1, axis=0), axis=1) == pytest.approx(side_mm, abs=WITHIN_MM)
    upright = np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) * side_mm / 2
    assert np.abs(corners_mm - upright - centre_mm).max() < WITHIN_MM


def markers_of(page, dictionary=dizzy_layout.DICTIONARY):
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    codes = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, dictionary))
    corners, ids, _ = cv2.aruco.ArucoDetector(codes, settings).detectMarkers(page)
    return {int(number): to_mm(quad[0], page) for number, quad in zip(ids.ravel(), corners, strict=True)}


def ink_runs_mm(strip):
    """The middle of each dark line that a one-pixel strip crosses."""
    dark = np.flatnonzero(strip.max(axis=-1) < 190)
    return np.array([run.mean() for run in np.split(dark, np.flatnonzero(np.diff(dark) > 1) + 1)]) / FINE


@pytest.mark.parametrize(("paper", "size_mm"), [("a4", (210, 297)), ("Letter", (215.9, 279.4))])
def test_pages_are_the_papers_size_and_all_vector(paper, size_mm):
    for page in pypdfium2.PdfDocument(kit(paper)):
        assert np.array(page.get_size()) * 25.4 / 72 == pytest.approx(size_mm, abs=0.01)
        assert not list(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))


@both_papers
def test_nothing_is_printed_where_printers_cannot_reach(paper):
    for number in range(len(page_texts(kit(paper)))):
        page = rasterise(kit(paper), number, 2, (220, 300))
        rows, columns = np.nonzero(page.min(axis=-1) < 240)
        assert np.abs(columns + 0.5 - 220).max() / 2 <= 95.5, number
        assert np.abs(rows + 0.5 - 300).max() / 2 <= 127.5, number


@both_papers
@pytest.mark.parametrize(("number", "ids"), [(1, [0, 1]), (2, [2, 3])])
def test_corner_markers_are_100_mm(paper, number, ids):
    found = table_markers(rasterise(kit(paper), number, FINE))
    assert list(found) == ids
    for corners_mm in found.values():
        assert_square(corners_mm, 100)


@both_papers
def test_centre_sheet_markers_are_40_mm_and_in_their_places(paper):
    found = table_markers(rasterise(kit(paper), 3, FINE))
    places = {10: (-75, 105), 11: (75, 105), 12: (75, -105), 13: (-75, -105)}
    assert set(found) == set(places)
    for number, centre_mm in places.items():
        assert_square(found[number], 40, centre_mm)


@both_papers
def test_the_check_ruler_is_200_mm(paper):
    page = rasterise(kit(paper), 3, FINE)
    ticks_mm = ink_runs_mm(page[30 * FINE : -30 * FINE, round((100 + 42.5) * FINE)])
    assert np.diff(ticks_mm) == pytest.approx([10] * 20, abs=WITHIN_MM)
    assert ticks_mm[-1] - ticks_mm[0] == pytest.approx(200, abs=WITHIN_MM)


@both_papers
def test_the_four_cards_are_60_mm_with_a_white_margin(paper):
    page = rasterise(kit(paper), 5, FINE)
    found = markers_of(page, "DICT_4X4_50")
    assert set(found) == {20, 21, 22, 23}
    for corners_mm in found.values():
        assert_square(corners_mm, 60)
        column, row = np.round(corners_mm[0] * (FINE, -FINE) + np.array(page.shape[1::-1]) / 2).astype(int)
        with_margin = page[row - 10 * FINE : row + 70 * FINE, column - 10 * FINE : column + 70 * FINE].copy()
        with_margin[9 * FINE : -9 * FINE, 9 * FINE : -9 * FINE] = 255
        assert with_margin.min() == 255


def test_no_other_page_could_be_taken_for_a_table_marker():
    for number in (0, 4, *range(6, len(page_texts(kit("a4"))))):
        assert find_markers(rasterise(kit("a4"), number, 2)) == {}, number


def test_the_printed_markers_calibrate_a_table():
    table = np.full((700 * PX_PER_MM, 1000 * PX_PER_MM, 3), WOOD, np.uint8)
    pages = [rasterise(kit("a4"), number) for number in (1, 2, 3)]
    cards = [cut(page, -95, north, 125, 125) for page in pages[:2] for north in (126.5, 1.5)]
    places = [(-400, 250), (410, 240), (380, -260), (-390, -230), (0, 0)]
    for piece, (x, y) in zip([*cards, pages[2]], places, strict=True):
        height, width = np.array(piece.shape[:2]) / PX_PER_MM
        cut(table, x - width / 2, y + height / 2, width, height)[:] = piece
    fitted = fit_table(photograph(table, turn_deg=3, mm_per_px=0.75, size_px=(1920, 1080)))
    for number, place in enumerate(places[:4]):
        assert fitted.marker_corners_mm[number].mean(axis=0) == pytest.approx(place, abs=2)


@both_papers
def test_board_and_tile_markers_are_the_sizes_the_reader_expects(paper):
    pages = len(page_texts(kit(paper)))
    floors = markers_of(rasterise(kit(paper), pages - 2, FINE))
    assert len(floors) == 12
    for number, corners_mm in floors.items():
        centre_mm = np.array(dizzy_layout.square_centre_mm(dizzy_layout.floor_square(number))) - (90, 120)
        assert_square(corners_mm, dizzy_layout.FLOOR_MARKER_MM, centre_mm)
    tile = markers_of(rasterise(kit(paper), pages - 1, FINE))
    assert set(tile) == {dizzy_layout.FIRST_FACE_ID + 3, dizzy_layout.BACK_ID}
    x, y = dizzy_pages.fold_middle(0)
    face_mm = np.array([x, y - dizzy_layout.TILE_MM / 2]) + dizzy_layout.FACE_MARKER_AT_MM
    assert_square(tile[dizzy_layout.FIRST_FACE_ID + 3], dizzy_layout.TILE_MARKER_MM, face_mm)
    upside_down = np.roll(tile[dizzy_layout.BACK_ID], 2, axis=0)
    assert_square(upside_down, dizzy_layout.TILE_MARKER_MM, (x, y + dizzy_layout.TILE_MM / 2))


def test_every_tiles_back_is_the_same():
    def back(tile):
        x, y = dizzy_pages.fold_middle(0)
        return cut(rasterise(printed(cast=[tile], only=["tiles"]), 0), x - 30, y + 60, 60, 60)

    assert np.array_equal(back(dancer(1, "One")), back(Character("A prop", marker=2, caughts=("back",))))


def test_finger_rulers_are_as_long_as_the_fingers():
    page = rasterise(kit("a4"), 4, FINE)
    crossings = {tuple(np.diff(ink_runs_mm(row)).round(1)) for row in page[::4] if row.max(axis=-1).min() < 190}
    for lengths_mm in ([62] * 3, [35], [88.5] * 2, [44.25]):
        assert any(len(seen) == len(lengths_mm) and np.allclose(seen, lengths_mm, atol=WITHIN_MM) for seen in crossings)


@pytest.mark.parametrize("name", ["Zoë", "Łukasz", "Nguyễn Thị Ánh", "Даша", "Νίκος", "Արամ", "<b>Bo & (Co)\\"])
def test_names_are_spelt_properly(name):
    assert name in page_texts(printed(players=[Player(name, 70)], only=["rulers"]))[0]


def glyphs_of(text):
    return [glyph.number for run in runs(text, True) for glyph in run.glyphs]


def test_arabic_is_joined_and_runs_leftward():
    (run,) = runs("محمد", True)
    alone = [glyphs_of(letter)[0] for letter in "محمد"]
    assert len(run.glyphs) == 4 and not set(glyphs_of("محمد")) & set(alone)
    assert glyphs_of("ورد") == [glyphs_of(letter)[0] for letter in "درو"]  # These three never join.
    assert [run.text for run in runs("Al علي حسن 12", True)] == ["Al 12", " ", "حسن", " ", "علي"]


@pytest.mark.parametrize("name", ["さくら", "小明", "지민", "髙橋", "𠮷田"])
def test_east_asian_names_are_drawn_from_a_font_that_has_every_character(name):
    (run,) = runs(name, True)
    assert run.text == name and len(set(glyphs_of(name)) - {0}) == len(name)


def test_a_devanagari_vowel_sign_goes_before_its_consonant():
    assert glyphs_of("कि")[1:] == glyphs_of("क")


@pytest.mark.parametrize(("name", "spelt"), [("Frog 🐸", "Frog ☆"), ("👩🏽‍🚀!", "☆!"), ("ক", "□"), ("❤️", "❤")])
def test_what_no_font_has_gets_one_stand_in(name, spelt):
    assert "".join(run.text for run in runs(name, True)).replace("\ufe0f", "") == spelt


def test_every_script_leaves_ink_on_a_ruler_and_prints_on_a_tile():
    names = ["प्रिया", "محمد", "שָׂרָה", "สมชาย", "🐸", "😀", "𐐀𠮷", "\u0301\u200d\u2067x\U000e0067", "\u0378", "தமிழ்"]
    pdf = printed(
        players=[Player(name, 100) for name in names],
        cast=[dancer(*pair) for pair in enumerate(names)],
        only=["rulers", "tiles"],
    )
    unnamed = rasterise(printed(players=[Player(" ", 100)] * 5, only=["rulers"]), 0)
    for page in (0, 1):
        rows = np.flatnonzero((rasterise(pdf, page) != unnamed)[: -15 * PX_PER_MM].any(axis=(1, 2)))
        assert np.count_nonzero(np.diff(rows) > 8 * PX_PER_MM) + 1 == 10  # Five fingers, and five half-fingers.


@both_papers
def test_the_templates_are_full_size(paper):
    ink = rasterise(printed(paper=paper, only=["templates"]), 0).min(axis=-1) < 200
    _, _, boxes, _ = cv2.connectedComponentsWithStats(ink.astype(np.uint8))
    sizes_mm = sorted(box[2:4].tolist() for box in boxes[1:] / PX_PER_MM if box[3] > 60)
    assert np.allclose(sizes_mm, [(44, 92), (59, 110), (88, 92), (118, 110)], atol=1.5)


def test_the_quick_start_is_one_page_and_progress_counts_every_page():
    steps = []
    texts = page_texts(printed(only=["quickstart", "cards"], progress=lambda *step: steps.append(step)))
    assert "A frog goes 3 fingers" in texts[1]
    assert steps == [(1, 2), (2, 2)]


def test_the_first_game_is_five_pages_as_counted_beforehand():
    assert len(page_texts(printed(only=["first"]))) == page_count(FIRST_GAME) == 5


def test_the_pond_is_the_size_that_the_rules_give_it():
    page = rasterise(printed(only=["missions"]), 0)
    blue = page[:, page.shape[1] // 2, 0].astype(int) - page[:, page.shape[1] // 2, 2] > 15
    rows = np.flatnonzero(blue)
    assert np.ptp(rows[rows < 0.85 * len(page)]) / PX_PER_MM == pytest.approx(200, abs=1.5)


def test_the_cradle_holds_a_phone_at_the_tilt_of_the_box_rig_without_toppling():
    (foot_x, foot_y), (top_x, top_y) = cradle_page.slot_mm()
    assert np.degrees(np.arctan2(top_x - foot_x, top_y - foot_y)) == pytest.approx(90 - BOX.tilt_deg, abs=5)
    middle_of_phone_mm = foot_x + 40 * np.sin(np.radians(cradle_page.TILT_DEG))
    assert middle_of_phone_mm < cradle_page.LENGTH_MM - 15


def test_an_accent_typed_separately_joins_its_letter():
    assert "Zoë" in page_texts(printed(players=[Player("Zoe\u0308\n", 70)], only=["rulers"]))[0]


@pytest.mark.parametrize("name", ["Maximiliana Wolfeschlegelsteinhausen of the Seven Frogs", "W" * 80])
def test_a_long_name_stays_on_its_ruler(name):
    long, short = (rasterise(printed(players=[Player(text, 100, 30)], only=["rulers"]), 0) for text in (name, "Al"))
    changed_mm = np.nonzero((long != short).any(axis=-1))[1] / PX_PER_MM - 5
    assert 0 < changed_mm.min() < changed_mm.max() < 100


def test_every_measured_player_gets_a_ruler():
    players = [Player(f"Player{number}x", 60 + number) for number in range(11)]
    texts = page_texts(printed(players=[*players, Player("Unmeasured")], only=["rulers"]))
    assert len(texts) == 3
    assert all(player.name in "".join(texts) for player in players)
    assert "Unmeasured" not in "".join(texts)


def test_the_cover_lists_the_right_pages():
    texts = page_texts(printed(board=(4, 5), cast=[dancer(3)]))
    assert "23–26 Dizzy Dancing board" in texts[0]
    assert [number for number, text in enumerate(texts, 1) if "tape the sheets" in text] == [23, 24, 25, 26]


@pytest.mark.parametrize(
    ("options", "cure"),
    [
        ({"paper": "a3"}, "a4 or letter"),
        ({"board": (10, 4)}, "9x9"),
        ({"only": ["hats"]}, "markers, rulers"),
    ],
)
def test_a_refusal_names_the_cure_and_leaves_the_old_file(tmp_path, options, cure):
    path = tmp_path / "kit.pdf"
    path.write_bytes(b"old")
    with pytest.raises((CalibrationError, CompanionError), match=cure):
        write_kit(path, **options)
    assert path.read_bytes() == b"old"
