"""Games for the log's tests to keep."""

import io
import random

from PIL import Image

from companion.journal.journal import Journal
from companion.rules.commands import Attack, End, Move
from companion.rules.game import Game
from companion.rules.model.setup import Figure, Player, Setup
from companion.rules.model.verdicts import Action

AWKWARD_NAMES = ("=1+1", "<script>", "O'Neil; --", "../x")


def duel(first="Ann", second="Bob", finger_mm=80, tiger="", crane=""):
    """The first player's tiger and frog face the second's crane."""
    players = (Player(first, finger_mm, 42, "red"), Player(second, 90, 46, "blue"))
    figures = (
        Figure("tiger", first, "tiger", (-300, 0), 40, name=tiger),
        Figure("frog", first, "frog", (-300, 300), 12),
        Figure("crane", second, "crane", (60, 0), 40, name=crane),
    )
    return Game(Setup("indignity", players, figures, anywhere=True))


# The tiger goes two fingers, the crane one; then the tiger takes one indignity and deals two.
TO_THE_END = (Move("tiger", (-140, 0)), End(), Move("crane", (60, 90)), End(), Attack(("tiger",), "crane"))


def play(journal, game_id, game, *commands):
    for command in commands:
        action = game.play(command)
        assert isinstance(action, Action), action
        journal.append(game_id, action, game.state)


def logged(journal, *names, commands=TO_THE_END, **set_up):
    """Plays a duel into the log. The first player wins it, with 6 points."""
    game = duel(*names, **set_up)
    game_id = journal.begin(game)
    play(journal, game_id, game, *commands)
    return game_id, game


def contents(folder):
    """Every game in a log, as a new copy of the app finds it."""
    with Journal(folder) as journal:
        return {summary.id: journal.record(summary.id) for summary in journal.games()}


def jpeg(seed=0, size=(160, 120)):
    picture = io.BytesIO()
    Image.frombytes("RGB", size, random.Random(seed).randbytes(size[0] * size[1] * 3)).save(picture, "JPEG")
    return picture.getvalue()


def write_until_killed(folder, confirmations):
    """Goes on with the unfinished game, or starts one, and confirms each action once the log has it."""
    journal = Journal(folder)
    unfinished = journal.unfinished()
    game = journal.load(unfinished.id) if unfinished else duel()
    game_id = unfinished.id if unfinished else journal.begin(game)
    while True:
        play(journal, game_id, game, End())
        confirmations.send((game_id, len(game.actions), journal.trouble))


def write_games(folder, name, count):
    with Journal(folder) as journal:
        for _ in range(count):
            logged(journal, name)
    assert journal.all_saved, journal.trouble
