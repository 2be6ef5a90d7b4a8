"""Taking turns to put down tiles, or figures and terrain."""

import random
from collections.abc import Sequence
from functools import partial
from typing import Literal

from kivy.uix.widget import Widget

from companion.rules import Facing, Point, State, Terrain, queries
from companion.rules import commands as do
from companion.rules.queries import state_after
from companion.setup.placement import PATCH_RADIUS_MM, drawn_terrain, home_strip, outline_of
from companion.ui import armies, theme
from companion.ui.play import cards
from companion.ui.play.modes.mode import Mode
from companion.ui.table import places
from companion.ui.table.marks import Mark, Region, Trail
from companion.ui.widgets.buttons import Button, Choice
from companion.ui.widgets.layout import Flow

FACINGS: dict[Facing, str] = {"north": "North", "east": "East", "south": "South", "west": "West"}
Ground = Literal["rough", "blocking"]


class Placing(Mode):
    piece = ""
    facing: Facing = "north"
    ground: Ground | None = None
    _line: Sequence[Point] = ()

    def changed(self) -> None:
        self.piece = next((figure.id for figure in queries.to_place(self.state)), "")
        self._choose_ground(None)

    def _choose_ground(self, ground: Ground | None) -> None:
        self.draws = ground is not None
        self.set("ground", ground)

    def tap(self, point: Point, figure_id: str | None) -> None:
        if self.ground:
            self.screen.send(do.Build(Terrain(self.ground, point, PATCH_RADIUS_MM)))
        elif not places.is_board(self.state):
            self.screen.attempt(do.Place(self.piece, point))
        elif square := places.square_at(self.state, point):
            self.screen.send(do.Lay(self.piece, square, self.facing))

    def stroke(self, points: Sequence[Point], done: bool) -> None:
        self._line = () if done else points
        if done and self.ground and (outline := outline_of(points)):
            self.screen.send(do.Build(drawn_terrain(self.ground, outline)))

    def _place_the_rest(self) -> None:
        state: State | None = self.state
        commands: list[do.Command] = []
        while state and state.phase == "place":
            if not (offers := queries.choices(state, queries.to_place(state)[0].id)):
                self.screen.refuse("I can find no room for the next one. Tap a place for it.")
                break
            commands.append(random.choice(offers))
            state = state_after(state, commands[-1:])
        self.screen.send(*commands)

    def marks(self) -> list[Mark]:
        if self.ground:
            return [Trail(tuple(self._line))]
        if len(self.state.field) < 3:
            return []
        return [Region(home_strip(self.state.field), theme.GOOD, 0.15, True)]

    def cards(self) -> list[Widget | None]:
        setup = self.state.setup
        pieces = Flow(
            *(
                Button(
                    figure.kind or figure.id,
                    partial(self.set, "piece", figure.id),
                    "chosen" if figure.id == self.piece else "plain",
                    "tick" if figure.id == self.piece else None,
                    None if figure.id == self.piece else armies.drawing_of(setup, figure),
                )
                for figure in queries.to_place(self.state)
            ),
            gap=6,
        )
        if places.is_board(self.state) and self.screen.app.camera:
            return [cards.note("camera", "Take turns laying the tiles face down, then turn them all over.")]
        if places.is_board(self.state):
            advice = cards.hint("Pick a tile and the way it faces, then tap a square. No peeking, the rest of you.")
            facings = Choice(FACINGS, self.facing, partial(self.set, "facing"), gap=6, cell=150)
            return [advice, pieces, cards.hint(cards.powers(self.state, self.state.figures[self.piece])), facings]
        kinds: dict[Ground | None, str] = {None: "Figure", "rough": "Rough", "blocking": "Wall"}
        text = "Draw round it with a finger." if self.ground else "Tap a place in the green strip by your own edge."
        return [
            Choice(kinds, self.ground, self._choose_ground, gap=6),
            cards.hint(text),
            None if self.ground else pieces,
        ]

    def buttons(self) -> list[Widget]:
        return [Button("Place the rest for us", self._place_the_rest)]
