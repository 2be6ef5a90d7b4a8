"""Reading the printed board whenever it has come to rest."""

from companion.rules import Setup, options
from companion.vision import Frame, SeenBoard, Settler, read_board

OUT_OF_SIGHT = "The board is out of sight. Put the printed board under the camera."


class SettledBoard:
    """It needs no calibration."""

    table = None

    def __init__(self, setup: Setup) -> None:
        self.trouble: str | None = None
        self.size = options.board_size(setup)
        self._settler = Settler()

    @property
    def next_look(self) -> int:
        return self._settler.next_look

    def read(self, frame: Frame) -> SeenBoard | None:
        """Take the next frame. Gives the board, if it settled in it."""
        if not self._settler.feed(frame):
            return None
        board = read_board(frame.image, *self.size)
        self.trouble = None if board else OUT_OF_SIGHT
        return board if board and self._settler.is_still(board.corners_px) else None
