"""Starting a game of tiles when nobody is at a screen: from the board, once every tile on it is face up."""

from typing import cast

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.rules import Content, Facing, Figure, Setup
from companion.rules.setups import TILES_A_PLAYER, problems, ready_made, roster_figures, tile_figures
from companion.rules.spelling import listed
from companion.setup.camera.settled_board import SettledBoard
from companion.setup.camera.unattended import Confirmed, Proposal
from companion.vision import Army, Frame, SeenBoard


class UnattendedBoard(SettledBoard):
    """The set-up's tiles are those that were declared. Each other player has the next ready-made team on the board."""

    armies: tuple[Army, ...] = ()
    warnings: tuple[str, ...] = ()
    proposal: Proposal | None = None

    def __init__(self, setup: Setup, content: Content) -> None:
        super().__init__(setup)
        self._setup, self._content = setup, content

    def look(self, frame: Frame) -> Confirmed | None:
        """Take the next frame, until the game can start."""
        board = self.read(frame)
        if board is None or board.hidden:
            return None
        if len(board.tiles) < 2 or any(tile.marker is None for tile in board.tiles):
            self.trouble = "Lay the tiles. The game starts when they are all face up."
            return None
        try:
            setup = self._as_laid(board)
        except CompanionError as error:
            self.trouble = str(error)
            return None
        broken = [problem.why for problem in problems(setup)]
        return Confirmed(replace(setup, anywhere=bool(broken)), Proposal((), frame.image, None), tuple(broken[:1]))

    def confirm(self) -> None:
        """The footage is over, and never showed a board that a game could start from."""
        if self.trouble:
            raise CompanionError(f"The game never started. {self.trouble}")

    def _as_laid(self, board: SeenBoard) -> Setup:
        lying, tiles = {tile.marker: tile for tile in board.tiles}, list(self._setup.figures)
        if absent := [tile.kind for tile in tiles if tile.marker not in lying]:
            raise CompanionError(f"Lay {listed(absent)} on the board too, or leave it out of --roster.")
        for player in self._setup.players:
            if all(tile.player != player.name for tile in tiles):
                tiles += roster_figures(player.name, self._team(lying.keys() - {t.marker for t in tiles}, player.name))
        tiles += tile_figures(None, (prop for prop in self._content.props.values() if prop.marker in lying))
        owned = {tile.marker for tile in tiles}
        if spare := [tile.square for tile in board.tiles if tile.marker not in owned]:
            raise CompanionError(f"The tile on {spare[0]} is nobody's. Take it off, or name it in a --roster.")
        laid = (replace(t, square=lying[t.marker].square, facing=cast(Facing, lying[t.marker].facing)) for t in tiles)
        return replace(self._setup, figures=tuple(laid))

    def _team(self, free: set[int | None], player: str) -> tuple[Figure, ...]:
        for team in ready_made(self._setup.game, self._content).values():
            if all(tile.marker in free for tile in team):
                return team
        names = ",".join(list(self._content.characters)[:TILES_A_PLAYER])
        raise CompanionError(f'Lay a ready-made team for {player}, or name theirs, as in --roster "{player}={names}".')
