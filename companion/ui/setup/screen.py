"""Setting up a game, and setting up the camera alone: the order of the steps, and what they share."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from kivy.uix.widget import Widget
from msgspec.structs import replace

from calibration.hands.landmarks import load_hand_model
from calibration.table import Table
from companion.errors import CompanionError
from companion.play.setup import placement
from companion.play.setup.draft import SetupDraft, load_plan, save_plan
from companion.rules import Content, Point, Setup, Terrain, options
from companion.ui.setup.camera.aiming import AimStep, BareStep
from companion.ui.setup.camera.board import BoardStep
from companion.ui.setup.camera.cameras import PickStep
from companion.ui.setup.camera.deployment import MusterStep
from companion.ui.setup.camera.live import CameraWizard
from companion.ui.setup.camera.measuring import MeasureStep
from companion.ui.setup.choosing import GameStep, WayStep
from companion.ui.setup.house_rules import HouseRules
from companion.ui.setup.players.armies import ArmyStep
from companion.ui.setup.players.fingers import FingersStep
from companion.ui.setup.players.players import PlayersStep
from companion.ui.setup.players.rosters import RosterStep
from companion.ui.setup.players.teams import TeamStep
from companion.ui.setup.ready import DancingStep, ReadyStep, TouchStep
from companion.ui.setup.wizard import Step
from companion.ui.widgets.buttons import IconButton
from companion.ui.widgets.dialogs import toast
from companion.userdata.content_files import load_content

if TYPE_CHECKING:
    from companion.ui.shell import Shell


class SetupScreen(CameraWizard):
    """With `rematch`, it opens on the last step, unless the camera needs something first."""

    def __init__(self, app: Shell, rematch: Setup | None = None) -> None:
        super().__init__(app)
        self.is_rematch = rematch is not None
        self._borrowed = {each.kind: each for each in rematch.creatures} if rematch else {}
        self.take_content(load_content())
        self.mistakes = list(self.content.mistakes)
        try:
            self.plan = load_plan()
        except CompanionError as error:
            self.plan = SetupDraft()
            self.mistakes.append(str(error))
        self.known = app.journal.players()
        self.clear_table()
        if (camera := app.camera) and app.session:
            camera.follow(None)  # Clearing the table is no move in the last game.
            if os.path.isfile(camera.spec):  # noqa: PTH113 (Path's own raises on an address that is too long.)
                self.open_camera(camera.spec, camera.table)  # A recording starts again from its beginning.
        if not self.may_use_camera and self.plan.way == "camera":
            self.plan.way = "touch"
        if rematch:
            self._repeat(rematch)
        self.plan.catch_up(self.known)
        self.plan.fill_colours()
        self.go(next(step for step in self.route() if not step.is_settled()))

    def take_content(self, content: Content) -> None:
        """A rematch keeps any creature of the last game's that is in no file here."""
        self.content: Content = replace(content, creatures=self._borrowed | content.creatures)

    def clear_table(self) -> None:
        self.field: tuple[Point, ...] = ()
        self.terrain: tuple[Terrain, ...] = ()
        self.places: dict[str, Point] = {}

    @property
    def may_use_camera(self) -> bool:
        return not self.app.no_camera or self.app.camera is not None

    def route(self) -> list[Step[Any]]:
        plan = self.plan
        armies = {"dizzy": TeamStep, "skirmish": RosterStep}.get(plan.game, ArmyStep)
        fingers = armies is ArmyStep
        rest: list[type[Step[Any]] | None]
        if plan.game == "dizzy":
            rest = [PickStep, BoardStep, armies, DancingStep] if plan.way == "camera" else [armies, DancingStep]
        elif plan.way == "camera":
            rest = [PickStep, AimStep, MeasureStep if fingers else None, BareStep, armies, MusterStep]
        elif plan.way == "touch":
            rest = [FingersStep if fingers else None, armies, TouchStep]
        else:
            rest = [armies, ReadyStep]
        return self.steps([GameStep, PlayersStep, WayStep, *filter(None, rest)])

    def go(self, step: Step[Any], forward: bool = True) -> None:
        plan = self.plan
        if isinstance(step, AimStep | BoardStep) and not self.app.camera:
            self.open_camera(self.usual_camera)
        if isinstance(step, AimStep) and plan.game != "skirmish" and not all(map(plan.has_finger, plan.players)):
            # It takes seconds, which pass while the camera is aimed. Any failure is told when a hand is measured.
            self.app.in_background(load_hand_model, lambda _: None, lambda _: None)
        super().go(step, forward)

    def board_size(self) -> tuple[int, int]:
        return options.board_size(self.plan.setup(self.content))

    def adopt(self, table: Table, is_new: bool) -> None:
        super().adopt(table, is_new)
        if is_new:
            self.clear_table()

    def without_camera(self) -> None:
        self.drop_camera()
        self.plan.way = "touch"
        self.clear_table()
        self.go(next(step for step in self.route()[3:] if not step.is_settled()))

    def tools(self) -> tuple[Widget, ...]:
        if isinstance(self.step, GameStep):
            return (IconButton("print", "Print the kit", lambda: self.app.show("print")),)
        return (
            IconButton("book", "Rules", lambda: self.app.show("rules", game=self.plan.game)),
            IconButton("sliders", "House rules", lambda: HouseRules(self.plan, self.content, self.refresh).open()),
        )

    def back(self) -> None:
        self.is_rematch = False
        super().back()

    def begin(self, setup: Setup) -> None:
        """Start the game, and remember how it was set up."""
        if self.plan.way != "camera":
            self.drop_camera()
        self.app.begin(setup)
        try:
            save_plan(self.plan)
        except CompanionError as error:
            toast(str(error), bad=True)

    def _repeat(self, setup: Setup) -> None:
        app, plan = self.app, self.plan
        plan.repeat(setup)
        if setup.game != "dizzy" and not options.uses_positions(setup):
            plan.way = "tracker"
        elif app.camera or (plan.way == "camera" and self.usual_camera):
            plan.way = "camera"
        else:
            plan.way = "touch"
        self.field, self.terrain, self.places = setup.field, setup.terrain, placement.places_in(setup)


class CameraScreen(CameraWizard):
    """Switches the camera on or off, or fits it again. A game may be under way, with its figures on the table."""

    is_quick = False

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.mid_game = app.session is not None and app.session.state.phase != "over"
        self.go(self.route()[0])

    def route(self) -> list[Step[Any]]:
        session = self.app.session
        if session and self.mid_game and session.state.setup.game == "dizzy":
            return self.steps([PickStep, BoardStep])
        return self.steps([PickStep, AimStep, BareStep])

    def board_size(self) -> tuple[int, int]:
        assert self.app.session is not None
        return options.board_size(self.app.session.state.setup)

    def without_camera(self) -> None:
        self.drop_camera()
        self.app.change_settings(use_camera=False)
        self.app.back()
