"""The game log's speed, with 1,000 games in it and with 10,000."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from companion.journal.journal import Journal, record_of
from companion.journal.records import new_id
from companion.journal.storage.merging import merge_game
from companion.journal.storage.sql import Tables
from companion.rules.commands import Command, Concede, End, Move, Redo, Undo
from companion.rules.game import Game
from companion.rules.model.setup import Figure, Player, Setup
from companion.rules.model.verdicts import Action
from companion.ui.app import launch
from companion.ui.environment import prepare

SIZES = (1_000, 10_000)
ACTIONS_A_GAME = 60
LONG_GAME_EVENTS = 2_000
HISTORY_MS, RESUME_MS = 200, 1000
SAVE_MS = 200
STATS_MS = 1000
NO_SLOWER = 1.5  # A ratio of two medians wanders this much on a busy machine.
ROUNDS = 200


def played(actions: int) -> Game:
    """Two armies of ten that pace up and down."""
    players = (Player("Ann", 80), Player("Bob", 90))
    figures = tuple(
        Figure(f"{player.name}{n}", player.name, "frog", (x, 100 * n - 450))
        for player, x in zip(players, (-600, 600), strict=True)
        for n in range(10)
    )
    game = Game(Setup("indignity", players, figures))
    while len(game.actions) < actions:
        state = game.state
        figure = next((each for each in state.figures.values() if each.player == state.to_act and not each.acted), None)
        step_mm = 50.5 if state.turn % 4 < 2 else -50.5
        carry_out(game, Move(figure.id, (figure.at[0] + step_mm, figure.at[1])) if figure and figure.at else End())
    return game


def carry_out(game: Game, command: Command) -> Action:
    action = game.play(command)
    if not isinstance(action, Action):
        raise SystemExit(action.why)
    return action


def fill(folder: Path, games: int) -> None:
    game = played(ACTIONS_A_GAME - 1)
    carry_out(game, Concede("Bob"))
    record = record_of(game, "benchmark")

    def add(tables: Tables) -> None:
        for number in range(games):
            summary = replace(record.summary, id=new_id(), players=(f"Player {number % 7}", "Bob"))
            merge_game(tables, replace(record, summary=summary))

    with Journal(folder) as journal:
        journal.writer.write(add)


def timed_ms(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def saver(journal: Journal, game: Game) -> Callable[[], None]:
    """Undoes and saves, then redoes and saves, and so on."""
    game_id = journal.begin(game)
    return lambda: journal.append(game_id, carry_out(game, Redo() if game.can_redo else Undo()), game.state)


def medians_ms(*works: Callable[[], object]) -> list[float]:
    """Taken in turns, so that a busy spell slows each alike."""
    rounds = [[timed_ms(work) for work in works] for _ in range(ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def open_history(folder: Path, search: str) -> None:
    with Journal(folder) as journal:
        journal.unfinished()
        journal.games(search, limit=13)


def show_history_ms(folder: Path) -> list[float]:
    """CPU time from a tap on the home screen until the list is laid out, five times over. Painting is not counted."""
    os.environ["COMPANION_HOME"] = str(folder)
    os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")
    prepare(size_px=(1024, 600))
    from kivy.clock import Clock
    from kivy.core.window import Window

    def lay_out() -> None:
        for _ in range(3):
            Clock.tick()
            Clock.tick_draw()

    app, times_ms = launch(no_camera=True), []
    for _ in range(5):
        app.go_home()
        lay_out()
        start = time.thread_time()
        app.show("history")
        lay_out()
        times_ms.append((time.thread_time() - start) * 1000)
    app.close()
    Window.remove_widget(app)
    return times_ms


def stats_command_ms(folder: Path) -> float:
    """CPU time of `companion games stats`, from starting Python. On Windows, which lacks it, wall time."""
    command = [sys.executable, "-m", "companion", "games", "stats"]
    run = partial(
        subprocess.run, command, env=os.environ | {"COMPANION_HOME": str(folder)}, check=True, capture_output=True
    )
    before = os.times()
    wall_ms = timed_ms(run)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    ) * 1000 or wall_ms


def resume(folder: Path, game_id: str) -> None:
    with Journal(folder) as journal:
        journal.load(game_id)


def measure(root: Path) -> list[tuple[str, float, float]]:
    figures: list[tuple[str, float, float]] = []
    for size in SIZES:
        fill(root / str(size), size)
        figures.append(
            (f"{size:,} games: `games stats`, first run, CPU ms", stats_command_ms(root / str(size)), STATS_MS)
        )
        for label, search in (("opening the log and listing", ""), ("a search that finds nothing", "zebra")):
            worst_ms = max(timed_ms(partial(open_history, root / str(size), search)) for _ in range(5))
            figures.append((f"{size:,} games: {label}, worst of 5, ms", worst_ms, HISTORY_MS))
        figures.append(
            (f"{size:,} games: the screen, worst of 5, CPU ms", max(show_history_ms(root / str(size))), HISTORY_MS)
        )

    long_game = played(LONG_GAME_EVENTS)
    with Journal(root / "0") as empty, Journal(root / "1000") as small, Journal(root / "10000") as large:
        saves = [saver(journal, played(20)) for journal in (empty, small, large)]
        empty_ms, *others_ms = medians_ms(*saves)
        for size, save_ms in zip(SIZES, others_ms, strict=True):
            figures.append((f"{size:,} games: saving an action, ms", save_ms, SAVE_MS))
            figures.append((f"{size:,} games: saving an action, times an empty log's", save_ms / empty_ms, NO_SLOWER))

        long_id = large.begin(long_game)
        short_ms, long_ms = medians_ms(saves[-1], saver(large, long_game))
        figures.append(
            (f"undo and save after {LONG_GAME_EVENTS:,} actions, times that after 20", long_ms / short_ms, NO_SLOWER)
        )

        backup = threading.Thread(target=large.writer.back_up)
        backup.start()
        during_ms = [timed_ms(saves[-1])]
        while backup.is_alive():
            time.sleep(0.02)
            during_ms.append(timed_ms(saves[-1]))
        figures.append(("10,000 games: saving during a backup, median ms", statistics.median(during_ms), SAVE_MS))
        figures.append(("10,000 games: saving during a backup, worst ms", max(during_ms), SAVE_MS))

    events = sum(len(action.events) for action in long_game.actions[:LONG_GAME_EVENTS])
    figures.append(
        (f"a game of {events:,} events resumes, ms", timed_ms(partial(resume, root / "10000", long_id)), RESUME_MS)
    )
    return figures


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        figures = measure(Path(folder))
    for label, figure, target in figures:
        print(f"{label}: {figure:.2f} (target {target:g}){'' if figure <= target else '  MISSED'}")
    return int(any(figure > target for _, figure, target in figures))


if __name__ == "__main__":
    sys.exit(main())
