"""Put the paper down, and confirm: the camera shows the armies that it sees, and the players put it right."""

import dataclasses
import math
from collections import Counter
from collections.abc import Sequence
from functools import partial

from kivy.uix.widget import Widget
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.play.camera.deployment_reader import SAME_SPOT_MM, Deployment, DeploymentReader, Request
from companion.play.camera.live_calibration import FrameWorker
from companion.play.referee.reserves import with_reserves
from companion.play.setup import placement
from companion.play.setup.armies import wished_for
from companion.play.setup.draft import is_nameless
from companion.play.setup.from_camera import army_of, field_of
from companion.play.setup.known_armies import known_armies, remember
from companion.play.setup.lineup import Correction, Lineup, Seen, corrected, line_up, mismatch, points_in
from companion.rules import Figure, Point, Setup, Terrain, kind_name, options, ruleset
from companion.rules.setups import Problem, fitting_deploy, problems
from companion.rules.spelling import counted, listed, sentence
from companion.ui import theme
from companion.ui.armies import drawing_of
from companion.ui.error_handler import explain
from companion.ui.setup.camera import ground_tools
from companion.ui.setup.camera.army_tally import army_tally
from companion.ui.setup.camera.figure_tiles import TILE_DP, figure_tile, spare_tile
from companion.ui.setup.camera.ground_tools import Tool
from companion.ui.setup.camera.live import trouble_note
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.players.armies import ArmyStep
from companion.ui.setup.players.players import badge, choose_paper
from companion.ui.setup.ready import DeployStep
from companion.ui.setup.wizard import aside, note, pane, short
from companion.ui.table.marks import Mark, Tag, Trail
from companion.ui.table.view import TableView
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.dialogs import Dialog, ask, toast
from companion.ui.widgets.layout import Column, Flow, Row
from companion.ui.widgets.pictures import Art
from companion.ui.widgets.text import Text
from companion.vision import colour_at, dice_size_warning

TABLE_SHARE = 0.37  # Of the page. The rest is for the pictures of the figures.
NOTICED_MM = 10


def _summary(deployment: Deployment) -> object:
    """The page is rebuilt only when this changes. A rebuild for mere noise could drop a tap."""
    places = [(each.number, *(round(mm / NOTICED_MM) for mm in each.centre_mm)) for each in deployment.seen]
    return (
        deployment.armies,
        deployment.warnings,
        places,
        [(each.seat, each.kind, each.counted) for each in deployment.seen],
    )


def _present(setup: Setup) -> Setup:
    return replace(setup, figures=tuple(figure for figure in setup.figures if figure.at))


class ConfirmStep(DeployStep):
    def __init__(self, wizard: GameWizard) -> None:
        super().__init__(wizard)
        self._reader: DeploymentReader | None = None
        self._worker: FrameWorker[Deployment | None] | None = None
        self._sampled_seat = 0
        self._facts: object = None
        self._photo: object = None
        self.arrive(True)

    def title(self) -> str:
        return "Armies, fall in!"

    def arrive(self, forward: bool) -> None:
        self._tool: Tool | None = None
        self._deployment: Deployment | None = None
        self._corrections: tuple[Correction, ...] = ()
        self._chosen: set[int] = set()  # The seats whose paper was picked here, and is no longer guessed.
        self._starting = False
        self._reader = None

    def enter(self) -> None:
        self.leave()
        if self.app.camera and self.wizard.table:
            self._reader = self._reader or DeploymentReader(self.wizard.table, self._request())
            self._worker = FrameWorker(self.app.camera, self._reader.look, explain)

    def leave(self) -> None:
        if self._worker:
            self._worker.stop()
        self._worker = None

    @property
    def declared(self) -> bool:
        """Whether the armies were chosen beforehand. Toy soldiers always are: their numbers cannot be seen."""
        return self.wizard.in_secret or not self.wizard.draft.ruleset.uses_fingers

    @property
    def seen(self) -> tuple[Seen, ...]:
        """With the latest taps, which the camera's thread may not have had yet."""
        things = self._deployment.seen if self._deployment else ()
        kinds = self.wizard.content.creatures
        return tuple(
            each if self.declared or each.kind in kinds else dataclasses.replace(each, kind=next(iter(kinds)))
            for each in corrected(things, self._corrections)
        )

    @property
    def trouble(self) -> str | None:
        camera, reader, worker = self.app.camera, self._reader, self._worker
        return (camera and camera.trouble) or (reader and reader.trouble) or (worker and worker.failure) or None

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

    def lineup(self) -> Lineup:
        return line_up(self.base(), self.seen, self.declared)

    def setup(self) -> Setup:
        return self.lineup().setup

    def faults(self, setup: Setup) -> list[Problem]:
        """That a figure has not been set out yet is no fault."""
        present = _present(setup)
        everybody = len({figure.player for figure in present.figures}) == len(setup.players)
        return [problem for problem in problems(present) if problem.figure or everybody]

    def build(self) -> Widget:
        self._panel, self._foot = self.scroll(), Column()
        page = self.wizard.split(self.stage(), pane(self._panel, self._foot), TABLE_SHARE)
        self.update()
        return page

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
        if not (self._reader and self._worker):
            return
        request, deployment = self._request(), self._worker.result
        self._reader.request = request
        if deployment and deployment is not self._deployment and deployment.request == request:
            self._deployment = deployment
            self._take_papers(deployment)
        if self._starting and self._deployment and self._deployment.request == self._request():
            self._starting = False
            self.start()
        elif (facts := (self.trouble, self._deployment and _summary(self._deployment))) != self._facts:
            self._facts = facts
            self.update()

    def _request(self) -> Request:
        setup = self.base()
        armies = placement.armies_of(setup) if self.declared else map(army_of, setup.players)
        fixed = frozenset(setup.players[seat].name for seat in self._chosen)
        return Request(tuple(armies), setup.field, fixed, options.uses_dice(setup), self._corrections)

    def _take_papers(self, deployment: Deployment) -> None:
        """Give each player the paper that the camera saw on their side."""
        draft = self.wizard.draft
        for seat, army in enumerate(deployment.armies):
            draft.players[seat] = replace(draft.players[seat], foil_frogs=army.foil_frogs)
            if army.colour != draft.players[seat].colour:
                draft.paint(seat, army.colour)

    def update(self) -> None:
        setup = self.base()
        self.view.on_stroke = self._stroke if self._tool not in (None, "paper") else None
        if self._tool is None:
            self._show_armies(self.setup())
        else:
            self.draw(setup if self._tool == "paper" else self.setup())
            self.say(
                [note(ground_tools.PROMPTS[self._tool], icon="pencil")],
                Button("Cancel", partial(self._pick_up, None), tall=58),
            )

    def _show_armies(self, setup: Setup) -> None:
        """What is wrong with the armies goes by the button, so that the pictures stay put as they are tapped."""
        faults, weaker = self.faults(setup), mismatch(points_in(setup))
        self.draw(setup, faults)
        remarks = note(weaker) if weaker else None, note(faults[0].why, colour=theme.BAD_WASH) if faults else None
        panel = [*self.alarms(setup), *self.advice(setup), *self.questions(setup), *self.extras(setup)]
        self.say(panel, Column(*remarks, self.starter(setup, faults), gap=6))

    def marks(self, setup: Setup) -> list[Mark]:
        named = [] if options.uses_fingers(setup) else [each for each in setup.figures if each.at]
        wished = replace(setup, figures=(*setup.figures, *wished_for(setup, self.wizard.content)))
        return [*super().marks(wished), *(Tag(each.id, short(each.kind)) for each in named)]

    def alarms(self, setup: Setup) -> list[Widget | None]:
        warnings = self._deployment.warnings if self._deployment else ()
        return [trouble_note(self.wizard, self.trouble), self._smaller_ring(setup), *map(note, warnings)]

    def dice_warning(self) -> str | None:
        table, field = self.wizard.table, self.base().field
        return dice_size_warning(table, field or None) if table else None

    def advice(self, setup: Setup) -> list[Widget | None]:
        lineup, seen = self.lineup(), self.seen
        wrong = "Wrong kind? Tap its picture." if options.uses_fingers(setup) else "Tap a picture to say who it is."
        parts: list[Widget | None] = [Text(wrong if lineup.figures else "Put your figures down, a little apart.")]
        for seat, player in enumerate(setup.players):
            own = [(each, figure) for each in seen if (figure := lineup.figures.get(each.number))]
            tiles = [self._tile(setup, each, figure) for each, figure in own if figure.player == player.name]
            parts += [self._tally(setup, seat), Flow(*tiles, cell=TILE_DP, gap=6) if tiles else None]
            if wish := Counter(
                each.kind for each in wished_for(setup, self.wizard.content) if each.player == player.name
            ):
                kinds = listed([counted(count, kind_name(kind)) for kind, count in wish.items()])
                parts.append(Text(f"{short(player.name)} would like {kinds}, but will take what you have."))
        spares = [
            spare_tile(each, partial(self._correct, each.number, each.seat, each.kind))
            for each in seen
            if each.number not in lineup.figures and (each.number > 0 or each.counted)
        ]
        if spares:
            parts += [Text("Not counted", "label"), Flow(*spares, cell=TILE_DP, gap=6)]
        return [*parts, aside(f"Missed one? Tap it on the table. {self.rule(setup)}")]

    def _tile(self, setup: Setup, seen: Seen, figure: Figure) -> Widget:
        seat = [player.name for player in setup.players].index(figure.player or "")
        kinds = list(self._kinds(setup, seat))
        following = kinds[(kinds.index(figure.kind) + 1) % len(kinds)]
        cost = next((counted(each.cost, "point") for each in setup.creatures if each.kind == figure.kind), "")
        change = partial(self._correct, seen.number, seat, following)
        remove = partial(self._correct, seen.number, seat, figure.kind, counted=False)
        return figure_tile(seen, short(sentence(kind_name(figure.kind))), cost, change, remove)

    def _kinds(self, setup: Setup, seat: int) -> dict[str, Figure]:
        """A figure of each kind that a player may have."""
        name = setup.players[seat].name
        if self.declared:
            return {figure.kind: figure for figure in setup.figures if figure.player == name}
        return {kind: Figure("", name, kind) for kind in self.wizard.content.creatures}

    def extras(self, setup: Setup) -> list[Widget | None]:
        wizard, terrain = self.wizard, ruleset(setup).has_terrain
        return [
            Flow(
                Button("Swap armies", self._swap, icon="cw") if self._may_swap() else None,
                Button("Build in secret", self._build_in_secret, icon="tablet") if not self.declared else None,
                Button("Redraw the field", partial(self._pick_up, "field"), icon="lasso"),
                Button("Rough ground", partial(self._pick_up, "rough"), icon="pencil") if terrain else None,
                Button("Blocking", partial(self._pick_up, "blocking"), icon="pencil") if terrain else None,
                Button("Rub out", self._rub_out, icon="erase") if wizard.field or wizard.terrain else None,
            )
        ]

    def starter(self, setup: Setup, faults: Sequence[Problem]) -> Widget:
        present = _present(setup)
        everybody = len({figure.player for figure in present.figures}) == len(setup.players)
        if not everybody or (not faults and len(present.figures) == len(setup.figures)):
            return self.onward("Start!", self._accept, everybody)
        return Button("Start anyway", self._confirm, tall=58)

    def _accept(self) -> None:
        """Start once the camera has measured the figures as the players last corrected them."""
        self._starting = True
        self.tick()

    def start(self) -> None:
        lineup, draft = self.lineup(), self.wizard.draft
        setup, seen = _present(lineup.setup), self.seen
        try:
            remember(
                known_armies(setup, [(lineup.figures[f.number], f.look) for f in seen if f.number in lineup.figures])
            )
        except CompanionError as error:
            toast(str(error), bad=True)
        for player in () if self.declared else setup.players:
            draft.set_army(player, (figure for figure in setup.figures if figure.player == player.name))
        setup = replace(setup, anywhere=bool(self.faults(setup)))
        if options.uses_fingers(setup):
            setup = with_reserves(setup, {army.name: army.roster for army in placement.armies_of(lineup.setup)})
        self.wizard.begin(setup)

    def _may_swap(self) -> bool:
        return bool(self.seen) and not all(is_nameless(player.name) for player in self.wizard.draft.players)

    def _swap(self) -> None:
        """Each player takes the army of the one before."""
        draft = self.wizard.draft
        players, seats = list(draft.players), len(draft.players)
        for seat in range(seats):
            draft.players[seat] = replace(players[seat], foil_frogs=players[seat - 1].foil_frogs)
            draft.paint(seat, players[seat - 1].colour)
        self._corrections = tuple(dataclasses.replace(each, seat=(each.seat + 1) % seats) for each in self._corrections)
        self.update()

    def _build_in_secret(self) -> None:
        self.wizard.in_secret, self.wizard.is_rematch = True, False
        self.wizard.go(self.wizard.steps([ArmyStep])[0])

    def _confirm(self) -> None:
        setup = self.setup()
        present, faults = _present(setup), self.faults(setup)
        missing = len(setup.figures) - len(present.figures)
        later = " Any that shows later will join in." * options.uses_fingers(setup)
        lines = [f"I will leave out {counted(missing, 'figure')} that I cannot see.{later}"] * bool(missing)
        lines += ["The table breaks a set-up rule. I saw nothing."] * bool(faults)
        ask("Start as it lies?", " ".join(lines), {"Start!": self._accept, "Not yet": None})

    def _smaller_ring(self, setup: Setup) -> Widget | None:
        if not options.uses_fingers(setup) or (fingers := fitting_deploy(setup)) >= options.number(setup, "deploy"):
            return None

        def shrink() -> None:
            self.wizard.draft.options["deploy"] = f"{fingers:g}"
            self.update()

        offer = Button(f"Use a ring of {counted(fingers, 'finger')}", shrink, "chosen")
        return note("This table is too small for that ring.", offer)

    def _tally(self, setup: Setup, seat: int) -> Widget:
        chosen, sample = partial(self._paper_chosen, seat), partial(self._pick_up, "paper", seat)
        draft = self.wizard.draft
        return army_tally(draft, setup, seat, self.declared, partial(choose_paper, draft, seat, chosen, sample))

    def _paper_chosen(self, seat: int) -> None:
        self._chosen.add(seat)
        self._pick_up(None)

    def _pick_up(self, tool: Tool | None, seat: int = 0) -> None:
        self._tool, self._sampled_seat = tool, seat
        self.update()

    def _rub_out(self) -> None:
        ground_tools.rub_out(self.wizard)
        self.update()

    def _stroke(self, points: Sequence[Point], done: bool) -> None:
        if not done:
            self.view.marks = (Trail(tuple(points), theme.ACCENT),)
            return
        try:
            ground_tools.draw(self.wizard, self._tool, points)
            self._tool = None
        except CompanionError as error:
            toast(str(error), bad=True)
        self.update()

    def _tap(self, at: Point, figure_id: str | None) -> None:
        if self._tool == "paper":
            self._sample(at)
        elif self._tool in ("rough", "blocking"):
            ground_tools.lay(self.wizard, Terrain(self._tool, at, placement.PATCH_RADIUS_MM))
            self._pick_up(None)
        elif self._tool is None:
            self._ask_what(at, figure_id)

    def _sample(self, at: Point) -> None:
        camera, seat = self.app.camera, self._sampled_seat

        def sampled(colour: str) -> None:
            self.wizard.draft.paint(seat, colour)
            self._paper_chosen(seat)

        if camera and camera.table and camera.frame:
            u, v = camera.table.to_px(at)[0]
            self.work(partial(colour_at, camera.frame.image, (u, v)), sampled)

    def _ask_what(self, at: Point, figure_id: str | None) -> None:
        lineup, seen = self.lineup(), self.seen
        setup, tapped = lineup.setup, {each.id: number for number, each in lineup.figures.items()}.get(figure_id or "")
        near = [each for each in seen if each.number == tapped] or [
            each for each in seen if math.dist(each.centre_mm, at) < SAME_SPOT_MM
        ]
        number = near[0].number if near else -1 - len(self._corrections)
        figure = lineup.figures.get(number)
        dialog = Dialog("What is it really?" if figure else "Did I miss one here?", wide=660)
        for seat, player in enumerate(setup.players):
            buttons = (
                dialog.button(
                    short(sentence(kind_name(kind))),
                    partial(self._correct, number, seat, kind, at=None if near else at),
                    "chosen" if figure and (figure.player, figure.kind) == (player.name, kind) else "plain",
                    art=drawing_of(setup, like),
                )
                for kind, like in self._kinds(setup, seat).items()
            )
            head = Row(Art(badge(self.wizard.draft, seat), 26), Text(player.name, "label", one_line=True))
            dialog.body.column.add(head, Flow(*buttons, stretch=False))
        if figure:
            remove = partial(self._correct, number, near[0].seat, figure.kind, counted=False)
            dialog.footer.show(dialog.button("Not a figure", remove, icon="close"))
        dialog.open()

    def _correct(self, number: int, seat: int, kind: str, counted: bool = True, at: Point | None = None) -> None:
        self._corrections += (Correction(number, seat, kind, counted, at),)
        self._starting = False
        self.update()
