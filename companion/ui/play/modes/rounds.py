"""The start of a round: rolling the dice, and giving them out."""

from functools import partial

from kivy.uix.widget import Widget

from companion.play.computer.seats import computer_to_act
from companion.rules import FACES, Point, name_of, queries
from companion.rules import commands as do
from companion.rules.queries import standing, without_die
from companion.rules.spelling import counted
from companion.ui import armies, theme
from companion.ui.play import cards
from companion.ui.play.modes.mode import Host, Mode
from companion.ui.table.marks import Halo, Mark, Tag
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.layout import Card, Row
from companion.ui.widgets.pictures import Art
from companion.ui.widgets.text import Text


def _die_for(mode: Mode, figure_id: str, faces: list[int]) -> Widget:
    state = mode.state
    who = Row(
        Art(armies.drawing_of(state.setup, state.figures[figure_id]), 40),
        Text(f"Which die for {name_of(state, figure_id)}?", "label"),
    )
    return Card(who, cards.dice_row(faces, mode.number), pad=8)


class RealDice(Mode):
    """The players roll and give out real dice, and then say which lies behind each figure."""

    def __init__(self, screen: Host) -> None:
        super().__init__(screen)
        self._noted: dict[str, int] = {}
        self.changed()

    def _due(self) -> list[str]:
        return [figure.id for player in queries.dice_due(self.state) for figure in standing(self.state, player)]

    def changed(self) -> None:
        self.selected = tuple([each for each in self._due() if each not in self._noted][:1])

    def select(self, figure_id: str) -> None:
        if figure_id in self._due():
            self.selected = (figure_id,)

    def tap(self, point: Point, figure_id: str | None) -> None:
        self.select(figure_id or "")

    @property
    def _by_device(self) -> bool:
        return self.screen.app.devices.has_dice or bool(self.screen.session.pending_dice)

    def number(self, face: int) -> None:
        if self._by_device:
            self.screen.session.offer_roll(face)
            return
        self._noted |= dict.fromkeys(self.selected, face)
        self.changed()
        self.screen.update()
        if not self.selected:
            self._send()

    def _send(self) -> None:
        for player in queries.dice_due(self.state):
            faces = tuple(self._noted[figure.id] for figure in standing(self.state, player))
            self.screen.send(do.Dice(player, faces))
        while self.state.phase == "assign":
            figure = without_die(self.state, self.state.to_act or "")[0]
            if figure.id not in self._noted or not self.screen.send(do.Assign(figure.id, self._noted[figure.id])):
                break

    def _roll_for_them(self) -> None:
        self.screen.session.app_rolls = True
        self.screen.session.app_rolls = self.screen.app.app_rolls

    def headline(self) -> tuple[str, str | None]:
        """The rules await one player's roll, but every player's dice are asked for before any is sent."""
        player = self.state.figures[self.selected[0]].player if self.selected and not self._by_device else None
        if player is None:
            return super().headline()
        return f"{player}, roll {counted(queries.dice_due(self.state)[player], 'die', 'dice')}.", player

    def marks(self) -> list[Mark]:
        return [*map(Halo, self.selected), *(Tag(each, str(face), theme.GOLD) for each, face in self._noted.items())]

    def cards(self) -> list[Widget | None]:
        session = self.screen.session
        if self._by_device:
            so_far = (
                cards.hint("So far: " + ", ".join(map(str, session.pending_dice))) if session.pending_dice else None
            )
            return [cards.note("die", session.awaited or "", cards.dice_row(FACES, self.number), so_far)]
        return [
            *(_die_for(self, each, list(FACES)) for each in self.selected),
            cards.hint("Everybody rolls, and puts a die behind each figure. Then tap each figure, and its number."),
        ]

    def buttons(self) -> list[Widget]:
        return [Button("Roll for us", self._roll_for_them, icon="die")]


class Assigning(Mode):
    """One die to each figure. In secret, nothing shows until the right player has the tablet."""

    def __init__(self, screen: Host) -> None:
        super().__init__(screen)
        self.holder: str | None = None
        self.changed()

    @property
    def _player(self) -> str:
        return self.state.to_act or ""

    @property
    def _veiled(self) -> bool:
        return self._has_onlookers and self.holder != self._player

    @property
    def _has_onlookers(self) -> bool:
        """Whether the dice are secret from another person. The computer does not peek."""
        return queries.dice_secret(self.state) and sum(not player.computer for player in self.state.setup.players) > 1

    @property
    def secret(self) -> bool:
        return self._has_onlookers and not self._veiled

    def conceal(self) -> None:
        self.set("holder", None)

    def changed(self) -> None:
        self.holder = self.holder if self.holder == self._player else None
        self.selected = tuple(figure.id for figure in without_die(self.state, self._player)[:1])

    def select(self, figure_id: str) -> None:
        if self.state.figures[figure_id] in without_die(self.state, self._player):
            self.selected = (figure_id,)

    def tap(self, point: Point, figure_id: str | None) -> None:
        if figure_id:
            self.select(figure_id)

    def number(self, face: int) -> None:
        if self.selected and not self._veiled:
            self.screen.send(do.Assign(self.selected[0], face))

    def _suggest(self) -> None:
        """In secret, for this player's dice. In turns, for everybody's."""
        player, secret = self._player, queries.dice_secret(self.state)
        while self.state.phase == "assign" and (self._player == player or not (secret or computer_to_act(self.state))):
            if not self.screen.send(queries.suggest_assignment(self.state, self._player)[0]):
                break

    def marks(self) -> list[Mark]:
        if self._veiled:
            return []
        own = [each for each in self.state.figures.values() if each.player == self._player and each.die]
        given = [Tag(each.id, str(each.die), theme.GOLD) for each in own if queries.dice_secret(self.state)]
        return [*map(Halo, self.selected), *given]

    def cards(self) -> list[Widget | None]:
        if self._veiled:
            return [
                cards.note("hand", f"Pass the tablet to {self._player}.", cards.hint("Everybody else: no peeking."))
            ]
        left = sorted(self.state.dice.get(self._player, ()))
        return [
            *(_die_for(self, each, sorted(set(left))) for each in self.selected),
            Text("Still to give: " + ", ".join(map(str, left)), "label"),
            cards.hint("A low die goes early and is hard to hit. A high die has more actions."),
        ]

    def buttons(self) -> list[Widget]:
        suggest = Button("Suggest the rest", self._suggest, "plain" if self._veiled else "primary")
        if self._veiled:
            return [Button("Show my dice", partial(self.set, "holder", self._player), "primary", "die"), suggest]
        return [suggest]
