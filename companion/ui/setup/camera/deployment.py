"""Deployment under the camera: figures are ticked off as they are set out, and anything misread can be put right."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from kivy.uix.widget import Widget
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.play.setup import placement
from companion.play.setup.from_camera import field_of
from companion.rules import Figure, Point, Setup, Terrain, kind_name, options, ruleset
from companion.rules.setups import MOST_TERRAIN, Problem, fitting_deploy, problems
from companion.rules.spelling import counted, sentence
from companion.ui import theme
from companion.ui.armies import drawing_of
from companion.ui.setup.camera.live import trouble_note
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.players.players import badge, choose_paper
from companion.ui.setup.ready import DeployStep
from companion.ui.setup.wizard import aside, note, short
from companion.ui.table.marks import Mark, Tag, Trail
from companion.ui.table.view import TableView
from companion.ui.widgets.buttons import Button, Tappable
from companion.ui.widgets.dialogs import Dialog, ask, toast
from companion.ui.widgets.layout import Column, Flow, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text
from companion.vision import Army, Finder, Tracked, colour_at, dice_size_warning

Tool = Literal["field", "rough", "blocking", "paper"]
_TOOLS: dict[Tool, str] = {
    "field": "Draw a loop round the play area. I will ignore whatever lies outside it.",
    "rough": "Draw round the rough ground.",
    "blocking": "Draw round whatever blocks the way.",
    "paper": "Tap the middle of one of that army's figures.",
}


def _present(setup: Setup) -> Setup:
    return replace(setup, figures=tuple(figure for figure in setup.figures if figure.at))


class MusterStep(DeployStep):
    def __init__(self, wizard: GameWizard) -> None:
        super().__init__(wizard)
        self._lineup = placement.Lineup()
        self._seen: Sequence[Tracked] = ()
        self._tool: Tool | None = None
        self._sampled_seat = 0
        self._told: object = None
        self._facts: object = None
        self._photo: object = None
        self._warnings: list[str] = []

    def title(self) -> str:
        return "Armies, fall in!"

    def arrive(self, forward: bool) -> None:
        self._lineup, self._seen, self._tool, self._told = placement.Lineup(), (), None, None

    def back(self) -> bool:
        tool, self._tool = self._tool, None
        return tool is not None

    def base(self) -> Setup:
        setup, table = super().base(), self.wizard.table
        if setup.field or table is None:
            return setup
        # Markers that lie askew give the field many short sides, and a Dice Skirmish army needs a whole one.
        field = field_of(table)
        return replace(setup, field=placement.squared(field) if ruleset(setup).starts_on_edges else field)

    def setup(self) -> Setup:
        return self._lineup.placed(self.base(), self._seen)

    def faults(self, setup: Setup) -> list[Problem]:
        """That a figure has not been set out yet is no fault."""
        present = _present(setup)
        everybody = len({figure.player for figure in present.figures}) == len(setup.players)
        return [problem for problem in problems(present) if problem.figure or everybody]

    def stage(self) -> Widget:
        self.view, self._photo = TableView(on_tap=self._tap), None
        return self.view

    def tick(self) -> None:
        camera = self.app.camera
        if camera is None:
            return
        if (photo := camera.overhead()) and photo is not self._photo:
            self._photo = photo
            self.view.show_photo(*photo)
        sighting = camera.sighting
        seen = sighting.figures if sighting else ()
        facts = camera.trouble, [(each.army, each.kind, each.centre_mm) for each in seen]
        if facts != self._facts:
            self._facts, self._seen = facts, seen
            self.update()

    def update(self) -> None:
        setup = self.base()
        if self.app.camera and (wanted := (placement.armies_of(setup), setup.field)) != self._told:
            self._told = wanted
            self.app.camera.deploy(*wanted, dice=options.uses_dice(setup))
            self._check_paper(wanted[0])
        self.view.on_stroke = self._stroke if self._tool not in (None, "paper") else None
        if self._tool is None:
            super().update()
        else:
            self.draw(setup if self._tool == "paper" else self.setup())
            self.say([note(_TOOLS[self._tool], icon="pencil")], Button("Cancel", partial(self._pick_up, None), tall=58))

    def _check_paper(self, armies: Sequence[Army]) -> None:
        """Warn of armies that look like each other, or like the table."""

        def checked(lines: list[str]) -> None:
            if lines != self._warnings and armies == placement.armies_of(self.base()):
                self._warnings = lines
                self.update()

        camera, table = self.app.camera, self.wizard.table
        if camera and table and (frame := camera.frame):
            self.work(lambda: Finder(armies, table).warnings(frame.image), checked)

    def marks(self, setup: Setup) -> list[Mark]:
        named = [] if options.uses_fingers(setup) else [each for each in setup.figures if each.at]
        return [*super().marks(setup), *(Tag(each.id, short(each.kind)) for each in named)]

    def alarms(self, setup: Setup) -> list[Widget | None]:
        trouble = trouble_note(self.wizard, self.app.camera.trouble if self.app.camera else None)
        return [trouble, self._smaller_ring(setup), *map(note, self._warnings)]

    def dice_warning(self) -> str | None:
        table, field = self.wizard.table, self.base().field
        return dice_size_warning(table, field or None) if table else None

    def advice(self, setup: Setup) -> list[Widget | None]:
        wrong = "Got one wrong? Tap it." if options.uses_fingers(setup) else "Tap a figure to say who it is."
        return [*(self._tally(setup, seat) for seat in range(len(setup.players))), Text(f"{self.rule(setup)} {wrong}")]

    def extras(self, setup: Setup) -> list[Widget | None]:
        wizard, terrain = self.wizard, ruleset(setup).has_terrain
        return [
            Flow(
                Button("Redraw the field", partial(self._pick_up, "field"), icon="lasso"),
                Button("Rough ground", partial(self._pick_up, "rough"), icon="pencil") if terrain else None,
                Button("Blocking", partial(self._pick_up, "blocking"), icon="pencil") if terrain else None,
                Button("Rub out", self._rub_out, icon="erase") if wizard.field or wizard.terrain else None,
            )
        ]

    def starter(self, setup: Setup, faults: Sequence[Problem]) -> Widget:
        present = _present(setup)
        if not faults and len(present.figures) == len(setup.figures):
            return super().starter(setup, faults)
        everybody = len({figure.player for figure in present.figures}) == len(setup.players)
        return Button("Start anyway", self._confirm, tall=58, disabled=not everybody)

    def _confirm(self) -> None:
        setup = self.setup()
        present, faults = _present(setup), self.faults(setup)
        missing = len(setup.figures) - len(present.figures)
        lines = [f"I will leave out {counted(missing, 'figure')} that I cannot see."] * bool(missing)
        lines += ["The table breaks a set-up rule. I saw nothing."] * bool(faults)
        start = partial(self.wizard.begin, replace(present, anywhere=bool(faults)))
        ask("Start as it lies?", " ".join(lines), {"Start!": start, "Not yet": None})

    def _smaller_ring(self, setup: Setup) -> Widget | None:
        if not options.uses_fingers(setup) or (fingers := fitting_deploy(setup)) >= options.number(setup, "deploy"):
            return None

        def shrink() -> None:
            self.wizard.plan.options["deploy"] = f"{fingers:g}"
            self.update()

        offer = Button(f"Use a ring of {counted(fingers, 'finger')}", shrink, "chosen")
        return note("This table is too small for that ring.", offer)

    def _tally(self, setup: Setup, seat: int) -> Widget:
        plan, name = self.wizard.plan, setup.players[seat].name
        army = [figure for figure in setup.figures if figure.player == name]
        missing = placement.still_missing(setup, name)
        count = Text(f"{sum(figure.at is not None for figure in army)} of {len(army)}", "label", hug=True)
        head = Row(Text(name, "label", one_line=True), count, Icon("search" if missing else "tick"))
        return Tappable(
            Art(badge(plan, seat), 32),
            Column(head, aside(f"Looking for {missing}.") if missing else None, gap=0),
            on_tap=partial(choose_paper, plan, seat, self.update, partial(self._pick_up, "paper", seat)),
            name=f"Paper {seat + 1}",
            colour=theme.CARD if missing else theme.GOOD_WASH,
        )

    def _pick_up(self, tool: Tool | None, seat: int = 0) -> None:
        self._tool, self._sampled_seat = tool, seat
        self.update()

    def _rub_out(self) -> None:
        """The last piece of terrain, or when there is none, the redrawn field."""
        if self.wizard.terrain:
            self.wizard.terrain = self.wizard.terrain[:-1]
        else:
            self.wizard.field = ()
        self.update()

    def _stroke(self, points: Sequence[Point], done: bool) -> None:
        if not done:
            self.view.marks = (Trail(tuple(points), theme.ACCENT),)
            return
        try:
            if self._tool == "field":
                self.wizard.field = placement.drawn_field(points, four_sided=self.wizard.plan.ruleset.starts_on_edges)
            elif self._tool in ("rough", "blocking") and (outline := placement.outline_of(points)):
                self._lay(placement.drawn_terrain(self._tool, outline))
            self._tool = None
        except CompanionError as error:
            toast(str(error), bad=True)
        self.update()

    def _lay(self, ground: Terrain) -> None:
        self.wizard.terrain = (*self.wizard.terrain, ground)[:MOST_TERRAIN]

    def _tap(self, at: Point, figure_id: str | None) -> None:
        if self._tool == "paper":
            self._sample(at)
        elif self._tool in ("rough", "blocking"):
            self._lay(Terrain(self._tool, at, placement.PATCH_RADIUS_MM))
            self._pick_up(None)
        elif self._tool is None:
            self._ask_what(at, figure_id)

    def _sample(self, at: Point) -> None:
        camera, seat = self.app.camera, self._sampled_seat

        def sampled(colour: str) -> None:
            self.wizard.plan.paint(seat, colour)
            self._pick_up(None)

        if camera and camera.table and camera.frame:
            u, v = camera.table.to_px(at)[0]
            self.work(partial(colour_at, camera.frame.image, (u, v)), sampled)

    def _ask_what(self, at: Point, figure_id: str | None) -> None:
        setup = self.setup()
        tapped = next((figure for figure in setup.figures if figure.id == figure_id), None)
        at = tapped.at if tapped and tapped.at else at
        dialog = Dialog("What is it really?" if tapped else "Did I miss one here?", wide=660)
        for seat, player in enumerate(setup.players):
            kinds = {figure.kind: figure for figure in setup.figures if figure.player == player.name}
            buttons = (
                dialog.button(
                    short(sentence(kind_name(kind))),
                    partial(self._correct, at, like),
                    "chosen" if tapped and (tapped.player, tapped.kind) == (player.name, kind) else "plain",
                    art=drawing_of(setup, like),
                )
                for kind, like in kinds.items()
            )
            head = Row(Art(badge(self.wizard.plan, seat), 26), Text(player.name, "label", one_line=True))
            dialog.body.column.add(head, Flow(*buttons, stretch=False))
        dialog.open()

    def _correct(self, at: Point, like: Figure) -> None:
        setup = self.base()
        self._lineup.say(setup, self._seen, at, like)
        if self.app.camera and (tracked := placement.nearest(self._seen, at)):
            kind = placement.seen_as(setup, like)
            if (kind, like.player) != (tracked.kind, tracked.army):
                self.app.camera.correct(tracked.id, kind, like.player if like.player != tracked.army else None)
        self.update()
