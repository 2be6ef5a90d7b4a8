"""A pair of hands and a perfect camera, for testing the referee without pictures."""

import math
import random
from collections import Counter
from functools import partial

from companion.journal.journal import Journal
from companion.play import intents
from companion.play.recorder import unwrap
from companion.play.session import Session
from companion.rules import FACES
from companion.rules.commands import Place
from companion.rules.notation.reading import read_game
from companion.vision.tiles.board import SeenBoard
from companion.vision.types import SeenTile, Sighting, Tracked

PLAYERS = "player red finger 80 half 42\nplayer blue finger 90 half 46\n"


def show_card(session, card):
    return session.do(intents.CARDS[card](source="card", version=session.snapshot.version))


class Table:
    """A game in the notation, up to its `start`, and the figures lying on its table."""

    def __init__(self, folder, text, app_rolls=True):
        setup = read_game(f"{text}\nstart anywhere".encode(), "test.game").game.setup
        self.journal = Journal(folder)
        self.session = Session.start(
            setup, self.journal, app_rolls=app_rolls, dice=partial(random.Random(1).choice, FACES)
        )
        self.news = []
        self.session.listen(self.news.append)
        self.lying = {figure.id: figure.at for figure in setup.figures}
        self.poses = Counter()
        self.error_mm = 0.0
        self.tiles = {figure.id: (figure.square, figure.facing) for figure in setup.figures}

    def hands(self, doubts=(), crumpled=(), hidden=(), after_gap=False, **places):
        """Set figures down, or with None take them off, and let the table settle."""
        self.lying.update(places)
        self.poses.update(crumpled)
        figures = []
        for name, at in self.lying.items():
            figure = self.session.game.states[0].figures[name]
            if at:
                turns = [n * math.tau / 24 for n in range(24)]
                ring = [(at[0] + figure.radius_mm * math.cos(a), at[1] + figure.radius_mm * math.sin(a)) for a in turns]
                figures.append(
                    Tracked(
                        name,
                        figure.player,
                        figure.kind,
                        at,
                        tuple(ring),
                        name in hidden,
                        self.poses[name],
                        self.error_mm,
                    )
                )
        costs = {pair: 0.0 for one, other in doubts for pair in ((one, other), (other, one))}
        self.session.do(
            intents.SeeFigures(
                Sighting(0.0, tuple(figures), match_costs=costs, after_gap=after_gap), source=intents.CAMERA
            )
        )
        return self

    def board(self, hidden=(), backs=(), **places):
        """The same for tiles, each given as "b2 north"."""
        self.tiles.update({name: tuple(place.split()) if place else (None, None) for name, place in places.items()})
        tiles = [
            SeenTile(None if name in backs else self[name].marker, square, facing)
            for name, (square, facing) in self.tiles.items()
            if square and square not in hidden
        ]
        self.session.do(
            intents.SeeBoard(SeenBoard(tuple(tiles), frozenset(hidden), frozenset(), ()), source=intents.CAMERA)
        )
        return self

    def answer(self, words):
        question = self.session.question
        index = next(n for n, label in enumerate(question.answers) if words in label)
        self.session.do(intents.Answer(question.text, index))

    def __getitem__(self, name):
        return self.session.state.figures[name]

    @property
    def to_act(self):
        return self.session.state.to_act

    @property
    def calls(self):
        return [(call.call, call.figure) for call in self.session.snapshot.calls]

    @property
    def ghosts(self):
        return [ghost.figure for ghost in self.session.snapshot.ghosts]

    @property
    def played(self):
        """The kinds of command in force, re-seating aside."""
        commands = [unwrap(action.command) for action in self.session.game.standing[1:]]
        return [type(command).__name__.lower() for command in commands if not isinstance(command, Place)]
