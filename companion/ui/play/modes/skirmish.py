"""Dice Skirmish's moves, attacks and abilities."""

from functools import partial

from kivy.uix.widget import Widget

from companion.rules import Ability, Figure, Point, options, queries
from companion.rules import commands as do
from companion.rules.queries import actions_of, contact, open_locations
from companion.rules.spelling import counted, key, sentence
from companion.ui.play import cards
from companion.ui.play.modes.goes import Goes
from companion.ui.play.preview import CommandPreview, preview
from companion.ui.widgets.buttons import Button, Choice, Stepper
from companion.ui.widgets.layout import Flow, Row
from companion.ui.widgets.text import Text


class Skirmishing(Goes):
    shooting: bool | None = None  # None until the players say: whichever suits the distance.
    location: str | None = None
    range = 1  # Without positions, the players say.
    leap: str | None = None  # The teleport that the next place tapped is for.

    def changed(self) -> None:
        self.leap = None
        super().changed()
        if not self.target:
            self.shooting = None

    def select(self, figure_id: str) -> None:
        self.leap = self.shooting = None
        super().select(figure_id)

    def cancel(self) -> bool:
        leaping, self.leap = self.leap, None
        self.goal = None if leaping else self.goal
        return bool(leaping) or super().cancel()

    def move_to(self, goal: Point) -> do.Command:
        return do.Use(self.selected[0], self.leap, goal) if self.leap else do.Move(self.selected[0], goal)

    def move_words(self, aimed: CommandPreview) -> str:
        return "Vanish, and turn up here" if self.leap else super().move_words(aimed)

    def _touches(self, figure_id: str, target: str) -> bool:
        return not self.measured or target in queries.engaged(self.state, figure_id)

    def _shoots(self, figure_id: str, target: str) -> bool:
        if self.shooting is not None or self._touches(figure_id, target):
            return bool(self.shooting)
        reach = self.reach()
        return not (reach and target in reach.targets and reach.targets[target].verdict == "in_reach")

    def _aimed_at(self, target: str) -> str | None:
        """The body location, where those are tracked."""
        free = open_locations(self.state.figures[target])
        if options.word(self.state.setup, "damage") != "locations" or not free:
            return None
        return self.location if self.location in free else free[0]

    def strike_at(self, figure_ids: tuple[str, ...], target: str) -> do.Command:
        figure_id = figure_ids[0]
        if self._shoots(figure_id, target):
            said = None if self.measured else self.range
            return do.Shoot(figure_id, target, location=self._aimed_at(target), range=said)
        if self._touches(figure_id, target):
            return self.standing_strike(figure_id, target)
        return do.Move(figure_id, contact(self.state.figures[figure_id], self.state.figures[target]))

    def standing_strike(self, figure_id: str, target: str) -> do.Command:
        return do.Melee(figure_id, target, location=self._aimed_at(target))

    def strike_button(self, aimed: CommandPreview) -> tuple[str, str]:
        if isinstance(aimed.command, do.Move):
            return "Charge!", "next"
        return ("Shoot!", "target") if isinstance(aimed.command, do.Shoot) else ("Strike!", "sword")

    def strike_cards(self, forecast: Widget | None) -> list[Widget | None]:
        target = self.target or ""
        shoots, location = self._shoots(self.selected[0], target), self._aimed_at(target)
        controls: list[Widget | None] = [
            Choice({False: "Up close", True: "From afar"}, shoots, partial(self.set, "shooting"))
        ]
        if shoots and not self.measured:
            controls.append(Row(Text("Steps away", "label"), Stepper("range", self.range, partial(self.set, "range"))))
        controls.append(forecast)
        if location:
            parts = {each: sentence(each) for each in open_locations(self.state.figures[target])}
            controls.append(Choice(parts, location, partial(self.set, "location"), gap=4))
        return controls

    def verdict_on(self, enemy: str, target: queries.Target) -> tuple[str, str]:
        icon, verdict = super().verdict_on(enemy, target)
        shot = preview(self.state, self.selected[0], do.Shoot(self.selected[0], enemy))
        chance = 0 if shot.refusal else queries.odds(shot.before, shot.command).hit
        return (icon, verdict) if target.verdict == "in_reach" or not chance else ("target", "can be shot at")

    def other_deeds(self, figure: Figure) -> list[Widget | None]:
        if self.leap:
            return [cards.note("star", "Tap the place to teleport to.")]
        actions = actions_of(self.state, figure)
        buttons = [
            Button(f"{sentence(each.name)}: {counted(each.cost, 'action')}", partial(self._use, each), icon="star")
            for each in figure.abilities
            if each.cost <= actions
        ]
        if not self.measured and not preview(self.state, figure.id, do.Move(figure.id, actions=1)).refusal:
            buttons.append(Button("Move: 1 action", partial(self.order, do.Move(figure.id, actions=1)), icon="next"))
        return [Flow(*buttons)] if buttons else []

    def _use(self, ability: Ability) -> None:
        if self.measured and key(ability.name) == "teleport":
            self.set("leap", ability.name)
        else:
            self.order(do.Use(self.selected[0], ability.name))
