"""The printed markers: their ids, sizes and places. Sizes are of the black square."""

DICTIONARY = "DICT_4X4_50"
MARKER_CELLS = 6  # Four by four bits, inside a black border one cell wide.

CORNER_IDS = (0, 1, 2, 3)
CORNER_MARKER_MM = 100.0

SHEET_MARKER_MM = 40.0
# Table coordinates: millimetres from the middle of the centre sheet, +x to its right, +y to its top.
SHEET_CENTRES_MM = {10: (-75.0, 105.0), 11: (75.0, 105.0), 12: (75.0, -105.0), 13: (-75.0, -105.0)}
SHEET_IDS = tuple(SHEET_CENTRES_MM)

CARD_IDS = {"yes": 20, "no": 21, "end": 22, "undo": 23}  # Shown to the camera in place of a tap.
CARD_MM = 60.0

RULER_MM = 200.0  # The printed ruler, which shows whether the printer shrank the page.

PAPER_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}  # Width, height.
