"""Indignity's moves, attacks and throws."""

from functools import partial

from kivy.uix.widget import Widget

from companion.rules import Figure, Point, options, queries
from companion.rules import commands as do
from companion.ui.play.modes.goes import Goes
from companion.ui.play.modes.mode import Host
from companion.ui.play.modes.throwing import Aim, throw_marks
from companion.ui.play.preview import CommandPreview, preview
from companion.ui.table.marks import Mark
from companion.ui.widgets.buttons import Button, Choice
from companion.ui.widgets.layout import Flow


class Indignities(Goes):
    def __init__(self, screen: Host) -> None:
        super().__init__(screen)
        self.throwing = False
        self._aim = Aim(screen)

    def move_to(self, goal: Point) -> do.Command:
        if len(self.selected) == 1:
            return (do.Adjust if queries.would_amend(self.state, self.selected[0]) else do.Move)(self.selected[0], goal)
        x, y = self.middle()
        places = {each: at for each in self.selected if (at := self.state.figures[each].at)}
        return do.MoveGroup(
            tuple(do.Move(each, (at[0] + goal[0] - x, at[1] + goal[1] - y)) for each, at in places.items())
        )

    def strike_at(self, figure_ids: tuple[str, ...], target: str) -> do.Command:
        throws = self.throwing and len(figure_ids) == 1
        command = self._aim.throw(figure_ids[0], target) if throws else do.Attack(figure_ids, target)
        return do.Seen(command) if queries.would_amend(self.state, figure_ids[0]) else command

    def standing_strike(self, figure_id: str, target: str) -> do.Command:
        return do.Attack((figure_id,), target)

    def strike_button(self, aimed: CommandPreview) -> tuple[str, str]:
        return ("Throw!", self._aim.spin) if self.throwing and len(self.selected) == 1 else ("Attack!", "sword")

    def strike_cards(self, forecast: Widget | None) -> list[Widget | None]:
        if not options.is_on(self.state.setup, "throws") or len(self.selected) > 1:
            return [forecast]
        return [
            Choice({False: "Crumple", True: "Throw"}, self.throwing, partial(self.set, "throwing")),
            self._aim.controls(self.selected[0]) if self.throwing else None,
            forecast,
        ]

    def other_deeds(self, figure: Figure) -> list[Widget | None]:
        deeds: list[tuple[str, str, do.Command]] = [] if self.measured else [("It moved", "tick", do.Move(figure.id))]
        retreat = do.Retreat(figure.id)
        if queries.is_near_edge(self.state, figure):
            deeds.append(
                ("Run away", "flag", do.Seen(retreat) if queries.would_amend(self.state, figure.id) else retreat)
            )
        buttons = [
            Button(text, partial(self.order, command), icon=icon)
            for text, icon, command in deeds
            if not preview(self.state, figure.id, command).refusal
        ]
        return [Flow(*buttons)] if buttons else []

    def marks(self) -> list[Mark]:
        aimed = self.preview()
        return [*super().marks(), *(throw_marks(aimed) if aimed else ())]
