"""Where the markers lie on Dizzy Dancing's printed board and tiles.

Board millimetres run east and north from the outer corner of square a1. Every square has a marker of its own on its
floor. So a square shows its floor, or a tile, or it is hidden; and any part of any size of board locates the rest.
"""

Point = tuple[float, float]
Square = tuple[int, int]  # Column and row, from 0.

# Its first 50 ids are those of the table's dictionary. They are left unused, so neither is taken for the other.
DICTIONARY = "DICT_4X4_250"
FIRST_FACE_ID = 50
FACES = 100  # Characters and props are numbered from 0 to one less than this.
BACK_ID = FIRST_FACE_ID + FACES  # Every tile has the same back, which tells its facing and nothing else.
FIRST_FLOOR_ID = BACK_ID + 1
LONGEST_SIDE = 9  # In squares: as many as the dictionary has ids left for.

SQUARE_MM = 60.0  # Three by four of these fit inside any printer's margins, on A4 and on Letter.
FLOOR_MARKER_MM = 30.0  # Upright, in the middle of its square.
TILE_MM = 57.0
TILE_MARKER_MM = 20.5  # Upright when the tile faces north.
FACE_MARKER_AT_MM: Point = (
    15.0,
    -15.0,
)  # From the tile's middle, clear of the marks on its edges. A back's is central.


def floor_id(square: Square) -> int:
    return FIRST_FLOOR_ID + square[1] * LONGEST_SIDE + square[0]


def floor_square(marker_id: int) -> Square | None:
    """The square whose floor has this marker, if any has."""
    row, column = divmod(marker_id - FIRST_FLOOR_ID, LONGEST_SIDE)
    return (column, row) if 0 <= row < LONGEST_SIDE else None


def square_centre_mm(square: Square) -> Point:
    return (square[0] + 0.5) * SQUARE_MM, (square[1] + 0.5) * SQUARE_MM


def square_name(square: Square) -> str:
    return f"{chr(ord('a') + square[0])}{square[1] + 1}"
