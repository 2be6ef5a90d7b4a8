"""Put the paper down, and confirm: the camera shows the armies that it sees, and the players put it right."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import partial

from kivy.uix.widget import Widget
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.rules import Figure, Point, Setup, Terrain, kind_name, options, ruleset
from companion.rules.setups import Problem, problems
from companion.rules.spelling import counted, listed
from companion.setup import placement
from companion.setup.armies import PLAIN_FIGHTER, wished_for
from companion.setup.camera.deployment_reader import SAME_SPOT_MM, Deployment, DeploymentReader, Request
from companion.setup.camera.live_calibration import FrameWorker
from companion.setup.from_camera import army_of
from companion.setup.groups import is_nameless
from companion.setup.lineup import Correction, Lineup, Seen, mismatch, points_in
from companion.setup.muster import Muster
from companion.setup.reserves import with_reserves
from companion.ui import theme
from companion.ui.error_handler import explain
from companion.ui.setup.camera import ground_tools
from companion.ui.setup.camera.army_tally import army_tally
from companion.ui.setup.camera.figure_tiles import TILE_DP, figure_tile, spare_tile
from companion.ui.setup.camera.ground_tools import Tool
from companion.ui.setup.camera.kind_picker import ask_missed, pick_kind
from companion.ui.setup.camera.live import trouble_note
from companion.ui.setup.family_rules import handicap_offer
from companion.ui.setup.figures.names import ask_name
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.players.armies import EachPlayerStep
from companion.ui.setup.players.players import choose_paper
from companion.ui.setup.ready import DeployStep
from companion.ui.setup.wizard import aside, note, pane, short
from companion.ui.table.marks import Mark, Tag, Trail
from companion.ui.table.view import TableView
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.dialogs import toast
from companion.ui.widgets.layout import Column, Flow
from companion.ui.widgets.text import Text
from companion.vision import MODEL, Picture, colour_at, dice_size_warning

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


def _has_everybody(setup: Setup) -> bool:
    return len({figure.player for figure in setup.figures if figure.at}) == len(setup.players)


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
        return "Set out your armies"

    def arrive(self, forward: bool) -> None:
        self._tool: Tool | None = None
        self._deployment: Deployment | None = None
        wizard = self.wizard
        self._muster = Muster(wizard.draft, lambda: wizard.content, self.app.journal, wizard.in_secret)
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
    def seen(self) -> tuple[Seen, ...]:
        return self._muster.seen

    @property
    def trouble(self) -> str | None:
        camera, reader, worker = self.app.camera, self._reader, self._worker
        return (camera and camera.trouble) or (reader and reader.trouble) or (worker and worker.failure) or None

    def back(self) -> bool:
        tool, self._tool = self._tool, None
        return tool is not None

    def lineup(self) -> Lineup:
        return self._muster.lineup(self.base())

    def photos(self) -> dict[str, Picture]:
        figures = self.lineup().figures
        return {figures[one.number].id: one.crop for one in self.seen if one.number in figures and one.crop is not None}

    def crown(self, setup: Setup, figure: Figure) -> None:
        if seen := self._seen_as(figure.id):
            self._muster.crown(seen)
        self.update()

    def setup(self) -> Setup:
        return self.lineup().setup

    def faults(self, setup: Setup) -> list[Problem]:
        """That a figure has not been set out yet is no fault."""
        return [problem for problem in problems(_present(setup)) if problem.figure or _has_everybody(setup)]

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
            self._muster.take(deployment.seen, deployment.armies)
            self._take_papers(deployment)
        if self._starting and self._deployment and self._deployment.request == self._request():
            self._starting = False
            self.start()
        elif (facts := (self.trouble, self._deployment and _summary(self._deployment))) != self._facts:
            self._facts = facts
            self.update()

    def _request(self) -> Request:
        setup, muster = self.base(), self._muster
        toys = not (muster.declared or options.uses_fingers(setup))  # As many as there are, and of any shape.
        armies = placement.armies_of(setup) if muster.declared else (army_of(p, [MODEL] * toys) for p in setup.players)
        fixed = frozenset(setup.players[seat].name for seat in self._chosen)
        uncounted = frozenset(player.name for player in setup.players if toys)
        return Request(tuple(armies), setup.field, fixed, options.uses_dice(setup), muster.corrections, uncounted)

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
        faults = self.faults(setup)
        self.draw(setup, faults)
        weaker = None if any(player.points for player in setup.players) else mismatch(points_in(setup))
        missing = len(setup.figures) - len(_present(setup).figures) if _has_everybody(setup) else 0
        later = " Any that shows later will join in." * options.uses_fingers(setup)
        remarks = (
            note(weaker) if weaker else None,
            note(f"I cannot see {counted(missing, 'figure')}.{later}") if missing else None,
            note(faults[0].why, colour=theme.BAD_WASH) if faults else None,
        )
        offer = handicap_offer(self.wizard, lambda _: self.update())
        panel = [*self.alarms(setup), offer, *self.advice(setup), *self.questions(setup), *self.extras(setup)]
        self.say(panel, Column(*remarks, self.starter(setup, faults), gap=6))

    def marks(self, setup: Setup) -> list[Mark]:
        toys = [] if options.uses_fingers(setup) else [each for each in setup.figures if each.at]
        wished = replace(setup, figures=(*setup.figures, *wished_for(setup, self.wizard.content)))
        return [
            *super().marks(wished),
            *(Tag(each.id, short(each.kind)) for each in toys if each.kind != PLAIN_FIGHTER.kind),
        ]

    def alarms(self, setup: Setup) -> list[Widget | None]:
        warnings = self._deployment.warnings if self._deployment else ()
        return [trouble_note(self.wizard, self.trouble), *map(note, warnings)]

    def dice_warning(self) -> str | None:
        table, field = self.wizard.table, self.base().field
        return dice_size_warning(table, field or None) if table else None

    def advice(self, setup: Setup) -> list[Widget | None]:
        lineup, seen = self.lineup(), self.seen
        offers = self._muster.offers(lineup)
        wrong = "Wrong kind? Tap its picture. Like a name? Tap its star."
        wrong = wrong if options.uses_fingers(setup) else "Tap a picture to make it a special fighter."
        parts: list[Widget | None] = [Text(wrong if lineup.figures else "Put your figures down, a little apart.")]
        for seat, player in enumerate(setup.players):
            own = [(each, figure) for each in seen if (figure := lineup.figures.get(each.number))]
            tiles = [self._tile(setup, each, f, offers[each.number]) for each, f in own if f.player == player.name]
            parts += [self._tally(setup, seat), Flow(*tiles, cell=TILE_DP, gap=6) if tiles else None]
            if wish := Counter(
                each.kind for each in wished_for(setup, self.wizard.content) if each.player == player.name
            ):
                kinds = listed([counted(count, kind_name(kind)) for kind, count in wish.items()])
                parts.append(Text(f"{short(player.name)} would like {kinds}, but will take what you have."))
        spares = [
            spare_tile(each, partial(self._correct, Correction(each.number, each.seat, each.kind)))
            for each in seen
            if each.number not in lineup.figures and (each.number > 0 or each.counted)
        ]
        if spares:
            parts += [Text("Not counted", "label"), Flow(*spares, cell=TILE_DP, gap=6)]
        return [*parts, aside(f"Missed one? Tap it on the table. {self.rule(setup)}")]

    def _tile(self, setup: Setup, seen: Seen, figure: Figure, offer: str) -> Widget:
        def name() -> None:
            if figure.name:
                self._ask_name(setup, seen, figure)
            else:
                self._name(seen, figure, offer)
                toast(f"Hello, {offer}! Tap Name to change it.")

        cost = next((counted(each.cost, "point") for each in setup.creatures if each.kind == figure.kind), "")
        pick = partial(self._pick_kind, setup, seen, figure)
        return figure_tile(seen, figure, cost, pick, offer, name if options.uses_fingers(setup) else None)

    def _pick_kind(self, setup: Setup, seen: Seen, figure: Figure) -> None:
        name = partial(self._ask_name, setup, seen, figure) if options.uses_fingers(setup) else None
        pick_kind(self.wizard, self._muster, setup, seen, figure, self._correct, name)

    def _ask_name(self, setup: Setup, seen: Seen, figure: Figure) -> None:
        ask_name(self.wizard, setup, figure, seen.crop, partial(self._name, seen, figure))

    def _name(self, seen: Seen, figure: Figure, name: str) -> None:
        self._muster.name(seen, figure.name, name)
        self.update()

    def extras(self, setup: Setup) -> list[Widget | None]:
        wizard, terrain = self.wizard, ruleset(setup).has_terrain
        first = "Build in secret" if options.uses_fingers(setup) else "Choose fighters first"
        return [
            Flow(
                Button("Swap armies", self._swap, icon="cw") if self._may_swap() else None,
                None if self._muster.declared else Button(first, self._build_in_secret, icon="tablet"),
                Button("Redraw the field", partial(self._pick_up, "field"), icon="lasso"),
                Button("Rough ground", partial(self._pick_up, "rough"), icon="pencil") if terrain else None,
                Button("Wall", partial(self._pick_up, "blocking"), icon="pencil") if terrain else None,
                Button("Rub out", self._rub_out, icon="erase") if wizard.field or wizard.terrain else None,
            )
        ]

    def starter(self, setup: Setup, faults: Sequence[Problem]) -> Widget:
        everybody = _has_everybody(setup)
        if not everybody or (not faults and all(figure.at for figure in setup.figures)):
            return self.onward("Start!", self._accept, everybody)
        return Button("Start anyway", self._accept, tall=58)

    def _accept(self) -> None:
        """Start once the camera has measured the figures as the players last corrected them."""
        self._starting = True
        self.tick()

    def start(self) -> None:
        lineup, photos = self.lineup(), self.photos()
        try:
            self._muster.keep(lineup)
        except CompanionError as error:
            toast(str(error), bad=True)
        setup = _present(lineup.setup)
        setup = replace(setup, anywhere=bool(self.faults(setup)))
        if options.uses_fingers(setup):
            setup = with_reserves(setup, {army.name: army.roster for army in placement.armies_of(lineup.setup)})
        self.wizard.begin(setup, photos)

    def _may_swap(self) -> bool:
        return bool(self.seen) and not all(is_nameless(player.name) for player in self.wizard.draft.players)

    def _swap(self) -> None:
        self._muster.swap()
        self.update()

    def _build_in_secret(self) -> None:
        wizard = self.wizard
        wizard.in_secret, wizard.is_rematch = True, False
        wizard.go(next(step for step in wizard.route() if isinstance(step, EachPlayerStep)))

    def _tally(self, setup: Setup, seat: int) -> Widget:
        chosen, sample = partial(self._paper_chosen, seat), partial(self._pick_up, "paper", seat)
        draft = self.wizard.draft
        return army_tally(draft, setup, seat, self._muster.declared, partial(choose_paper, draft, seat, chosen, sample))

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

    def _seen_as(self, figure_id: str | None) -> Seen | None:
        numbers = {each.id: number for number, each in self.lineup().figures.items()}
        return next((each for each in self.seen if each.number == numbers.get(figure_id or "")), None)

    def _ask_what(self, at: Point, figure_id: str | None) -> None:
        lineup, muster = self.lineup(), self._muster
        near = (each for each in self.seen if math.dist(each.centre_mm, at) < SAME_SPOT_MM)
        seen = self._seen_as(figure_id) or next(near, None)
        if seen is None:
            ask_missed(muster, lineup.setup, -1 - len(muster.corrections), at, self._correct)
        elif figure := lineup.figures.get(seen.number):
            self._pick_kind(lineup.setup, seen, figure)
        else:
            ask_missed(muster, lineup.setup, seen.number, None, self._correct)

    def _correct(self, said: Correction) -> None:
        self._muster.correct(said)
        self._starting = False
        self.update()
