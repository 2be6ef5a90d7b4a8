"""The referee for Dizzy Dancing: a change on the printed board becomes a step, a turn or a throw."""

from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import cast

from companion.play.disputes import Disputes
from companion.play.recorder import Checkpoint, GameRecorder
from companion.play.referee.fits import Corrections, Fit, distinct, label_of, play_likeliest
from companion.play.updates import Call, Ghost
from companion.rules import Facing, State, name_of
from companion.rules.commands import Command, End, Lay, Step, Throw, Turn
from companion.rules.events import TurnBegan
from companion.rules.queries import choices, occupants, squares, state_after, unplaced
from companion.vision import SeenBoard

Layout = dict[str, tuple[str, Facing]]  # Each tile's square and facing.


def _differing(state: State, layout: Layout) -> list[str]:
    return [name for name, place in layout.items() if (state.figures[name].square, state.figures[name].facing) != place]


def _plays(state: State) -> Iterator[tuple[tuple[Command, ...], State]]:
    """Every way to go on with a turn, with the state after it: a move, a throw, or both."""
    for command in choices(state):
        if isinstance(command, Turn | Step | Throw) and (later := state_after(state, [command])):
            yield (command,), later
            if not isinstance(command, Throw):
                yield from (((command, *more), last) for more, last in _plays(later))


def _label(state: State, commands: tuple[Command, ...]) -> str:
    last = commands[-1]
    assert isinstance(last, Turn | Step | Throw)
    verb = f"threw {label_of(last)}" if isinstance(last, Throw) else "turned" if isinstance(last, Turn) else "stepped"
    return f"{name_of(state, last.figure)} {verb}"


class TileReader:
    """Finds every command that fits the board. A tile that is covered or in someone's hand is waited for."""

    def __init__(self, recorder: GameRecorder, disputes: Disputes) -> None:
        self._recorder, self._disputes = recorder, disputes
        self._layout: Layout = {}
        self._in_step = False  # The board has matched the game, so a change to it is a move and not tidying up.
        self._nearest: Fit | None = None  # While the board is wrong, what the players most likely meant.
        self._placing_began: Checkpoint | None = None
        self._corrections: Callable[[], Corrections] = dict

    def read(self, board: SeenBoard) -> None:
        """Take in a settled board."""
        state = self._recorder.state
        names = {tile.marker: tile.id for tile in state.figures.values() if tile.marker is not None}
        faces = [tile for tile in board.tiles if tile.marker in names]
        layout = {names[cast(int, tile.marker)]: (tile.square, cast(Facing, tile.facing)) for tile in faces}
        if state.phase == "place":
            self._place(board, layout)
            return
        hidden = {tile.id: tile for tile in state.figures.values() if tile.id not in layout and tile.marker in names}
        if any(tile.square not in board.hidden for tile in hidden.values()):
            return
        if hidden and _differing(state, layout) and not self._fits(layout)[0]:
            return  # The rest of the move may be under the hand.
        if layout != self._layout:
            self._layout = layout
            self._read_layout()
        for tile in faces:
            if tile.square in board.crooked and not self._disputes.calls:
                self._disputes.notice = f"The tile on {tile.square} is crooked. Set it straight."

    def close_turn(self, source: str) -> None:
        """Nothing waits for the end of a turn."""

    def reconsider(self, command: Command) -> Command:
        return command

    def cancel_attack(self) -> None:
        """There are no dice."""

    def discard_pending_moves(self) -> None:
        """The game has changed under the board. Until the two match again, the difference is shown as ghosts."""
        self._clear_calls()
        self._in_step = bool(self._layout) and not _differing(self._recorder.state, self._layout)

    def catch_up(self) -> None:
        """An answer may have changed what the game holds."""
        if not self._disputes.calls or self._recorder.has_played:
            self.discard_pending_moves()

    def overrule(self, name: str) -> None:
        """A board is right or wrong as a whole, so overruling one call accepts it all."""
        self.accept_table()

    def accept_table(self) -> None:
        """Play what was most likely meant, and then record each tile where it lies."""
        recorder = self._recorder
        if self._nearest:
            play_likeliest(recorder, self._disputes, [self._nearest])
        for _ in range(2 * len(self._layout)):
            wrong, taken = _differing(recorder.state, self._layout), occupants(recorder.state)
            free = [name for name in wrong if taken.get(self._layout[name][0], recorder.state.figures[name]).id == name]
            spare = [square for square in squares(recorder.state.setup) if square not in taken]
            if free:
                recorder.play(Lay(free[0], *self._layout[free[0]]), "tap")
            elif wrong and spare:  # Tiles have changed places, so one must stand aside for a moment.
                recorder.play(Lay(wrong[0], spare[0], self._layout[wrong[0]][1]), "tap")
        self.discard_pending_moves()

    def corrections(self) -> Corrections:
        """The other readings that fit the latest change of the board."""
        return self._corrections()

    def ghosts(self) -> tuple[Ghost, ...]:
        """Where the tiles that lie wrongly belong."""
        state = self._nearest.state if self._nearest else self._recorder.state
        tiles = [state.figures[name] for name in _differing(state, self._layout) if self._recorder.state.phase == "act"]
        return tuple(Ghost(tile.id, square=tile.square, facing=tile.facing) for tile in tiles)

    def _clear_calls(self) -> None:
        self._disputes.calls.clear()
        self._nearest = None

    def _read_layout(self) -> None:
        state, called = self._recorder.state, set(self._disputes.calls)
        if state.phase != "act" or not _differing(state, self._layout):
            self.discard_pending_moves()
            return
        if not self._in_step:
            return
        fits, self._nearest = self._fits(self._layout)
        if fits:
            self._corrections = play_likeliest(self._recorder, self._disputes, fits)
            self._clear_calls()
            return
        for ghost in self.ghosts():
            why = f"{name_of(state, ghost.figure)} belongs on {ghost.square}, facing {ghost.facing}."
            self._disputes.call(Call("misplaced", ghost.figure, why, ghost, ()))
            called.discard(ghost.figure)
        for name in called:
            del self._disputes.calls[name]

    def _fits(self, layout: Layout) -> tuple[list[Fit], Fit | None]:
        """The readings that fit, the likeliest first; and if none does, the one that leaves least out of place."""
        fewest, nearest = len(_differing(self._recorder.state, layout)), None
        for starts in self._starts():
            fits = []
            for undoes, ends, state in starts:
                for commands, later in _plays(state):
                    fit = Fit((*ends, *commands), later, _label(state, commands), undoes)
                    wrong = len(_differing(later, layout))
                    if not wrong:
                        fits.append(fit)
                    elif wrong < fewest:
                        fewest, nearest = wrong, fit
            if fits:
                return distinct(sorted(fits, key=lambda fit: fit.cost)), None
        return [], nearest

    def _starts(self) -> Iterator[list[tuple[int, tuple[Command, ...], State]]]:
        """Where a reading may begin: in this turn or the next; failing that, after some have passed."""
        game = self._recorder.game
        done = list(takewhile(lambda action: TurnBegan not in map(type, action.events), reversed(game.standing)))
        amendable = len(done) if all(isinstance(action.command, Turn | Step | Throw) for action in done) else 0
        here: list[tuple[int, tuple[Command, ...], State]] = [(0, (), game.state)]
        later = []
        for count in range(1, len(game.setup.players) + 1):
            if (state := state_after(game.state, [End()] * count)) and state.phase == "act":
                later.append((0, (End(),) * count, state))
        # Set down is not final: a step may still gain its turn, and a train its last square.
        amended = [(count, (), game.states[-1 - count]) for count in range(1, amendable + 1)]
        yield [*here, *later[:1]] if done else here
        yield [*amended]
        yield [*later[1 if done else 0 :]]

    def _place(self, board: SeenBoard, layout: Layout) -> None:
        """Nobody knows which tile is which until all are flipped, so stand-ins keep the turns until then."""
        recorder = self._recorder
        if self._placing_began is None or not recorder.holds(self._placing_began):
            self._placing_began = recorder.mark()
        if all(name in layout for name in recorder.state.figures):
            recorder.revise(self._placing_began, ())
            for _ in layout:
                for tile in (
                    unplaced(recorder.state, recorder.state.to_act)[:1] if recorder.state.phase == "place" else ()
                ):
                    recorder.play(Lay(tile.id, *layout[tile.id]))
            self._layout = layout
            self.discard_pending_moves()
            return
        for seen in board.tiles:
            state = recorder.state
            left = sum(tile.square is None for tile in state.figures.values())
            if seen.square in occupants(state):
                continue
            if left > 1:
                recorder.play(Lay(unplaced(state, state.to_act)[0].id, seen.square, cast(Facing, seen.facing)))
            elif seen.marker is None:
                self._disputes.notice = "All the tiles are down. Flip them!"
