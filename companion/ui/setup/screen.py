"""Setting up a game, and setting up the camera alone: the order of the steps."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from kivy.uix.widget import Widget

from calibration.hands.landmarks import load_hand_model
from calibration.table import Table
from companion.errors import CompanionError
from companion.journal import current_name
from companion.rules import Setup, options
from companion.setup import naming, placement
from companion.setup.known_armies import hand_over
from companion.ui.games import GAME_SCREENS, step_classes
from companion.ui.setup.camera.aiming import AimStep
from companion.ui.setup.camera.board import BoardStep
from companion.ui.setup.camera.cameras import PickStep
from companion.ui.setup.camera.clearing import BareStep
from companion.ui.setup.camera_wizard import CameraWizard
from companion.ui.setup.choosing import GameStep, WayStep
from companion.ui.setup.family_rules import FamilyStep
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.house_rules import HouseRules
from companion.ui.setup.players.armies import ArmyStep
from companion.ui.setup.players.players import PlayersStep
from companion.ui.setup.players.rosters import RosterStep
from companion.ui.setup.wizard import Step
from companion.ui.widgets.buttons import ToolButton

if TYPE_CHECKING:
    from companion.ui.shell import Shell


class SetupScreen(GameWizard):
    """With `rematch`, it opens on the last step, unless the camera needs something first."""

    def __init__(self, app: Shell, rematch: Setup | None = None) -> None:
        super().__init__(app, rematch)
        if (camera := app.camera) and app.session:
            camera.follow(None)  # Clearing the table is no move in the last game.
            if os.path.isfile(camera.spec):  # noqa: PTH113 (Path's own raises on an address that is too long.)
                self.open_camera(camera.spec, camera.table)  # A recording starts again from its beginning.
        if not self.may_use_camera and self.draft.way == "camera":
            self.draft.way = "touch"
        for old, new in self.draft.follow_renames(partial(current_name, app.journal)).items():
            with suppress(CompanionError):  # The camera then learns that army afresh.
                hand_over(old, new)
        if rematch:
            self._repeat(rematch)
        naming.follow_figures(self.draft, app.journal)
        naming.drop_strangers(self.draft, app.journal)
        self.draft.catch_up(self.known)
        self.draft.fill_colours()
        self.go(next(step for step in self.route() if not step.is_settled()))

    def route(self) -> list[Step[Any]]:
        routes = GAME_SCREENS[self.draft.game].routes
        steps = step_classes(routes.get(self.draft.way, routes["touch"]))
        if self.draft.way == "camera" and not self.in_secret:
            steps = [step for step in steps if step not in (ArmyStep, RosterStep)]
        return self.steps([GameStep, PlayersStep, WayStep, *[FamilyStep] * self.draft.ruleset.uses_fingers, *steps])

    def go(self, step: Step[Any], forward: bool = True) -> None:
        draft = self.draft
        if isinstance(step, AimStep | BoardStep) and not self.app.camera:
            self.open_camera(self.usual_camera)
        if isinstance(step, AimStep) and draft.ruleset.uses_fingers and not all(map(draft.has_finger, draft.players)):
            # It takes seconds, which pass while the camera is aimed. Any failure is told when a hand is measured.
            self.app.in_background(load_hand_model, lambda _: None, lambda _: None)
        super().go(step, forward)

    def board_size(self) -> tuple[int, int]:
        return options.board_size(self.draft.setup(self.content))

    def adopt(self, table: Table, is_new: bool) -> None:
        super().adopt(table, is_new)
        if is_new:
            self.clear_table()

    def without_camera(self) -> None:
        self.drop_camera()
        self.draft.way = "touch"
        self.clear_table()
        later = self.steps(step_classes(GAME_SCREENS[self.draft.game].routes["touch"]))
        self.go(next(step for step in later if not step.is_settled()))

    def tools(self) -> tuple[Widget, ...]:
        if isinstance(self.step, GameStep):
            return (ToolButton("print", "Print kit", lambda: self.app.show("print"), name="Print the kit"),)
        return (
            ToolButton("book", "Rules", lambda: self.app.show("rules", game=self.draft.game)),
            ToolButton("sliders", "House rules", lambda: HouseRules(self).open(), wide=88),
        )

    def back(self) -> None:
        self.is_rematch = False
        super().back()

    def _repeat(self, setup: Setup) -> None:
        app, draft = self.app, self.draft
        draft.repeat(setup)
        if not options.has_places(setup):
            draft.way = "tracker"
        elif app.camera or (draft.way == "camera" and self.usual_camera):
            draft.way = "camera"
        else:
            draft.way = "touch"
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
        if session and self.mid_game:
            return self.steps(step_classes(GAME_SCREENS[session.state.setup.game].camera_route))
        return self.steps([PickStep, AimStep, BareStep])

    def board_size(self) -> tuple[int, int]:
        assert self.app.session is not None
        return options.board_size(self.app.session.state.setup)

    def without_camera(self) -> None:
        self.drop_camera()
        self.app.change_settings(use_camera=False)
        self.app.back()
