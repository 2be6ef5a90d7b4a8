"""Giving out the dice that the app or a device has rolled."""

from functools import partial

from kivy.uix.widget import Widget

from companion.play.computer.moves import computer_to_act
from companion.rules import commands as do
from companion.rules import queries
from companion.rules.queries import state_after, without_die
from companion.ui import theme
from companion.ui.play import cards
from companion.ui.play.modes.mode import Mode
from companion.ui.play.modes.real_dice import die_for
from companion.ui.table.marks import Halo, Mark, Tag
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.text import Text


class Assigning(Mode):
    """One die to each figure. In secret, nothing shows until the right player has the tablet."""

    holder: str | None = None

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

    def number(self, face: int) -> None:
        if self.selected and not self._veiled:
            self.screen.send(do.Assign(self.selected[0], face))

    def _suggest(self) -> None:
        """In secret, for this player's dice. In turns, for everybody's."""
        state, secret, commands = self.state, queries.dice_secret(self.state), list[do.Command]()
        while state.phase == "assign" and (state.to_act == self._player or not (secret or computer_to_act(state))):
            commands.append(queries.suggest_assignment(state, state.to_act or "")[0])
            if (later := state_after(state, commands[-1:])) is None:
                break
            state = later
        self.screen.send(*commands)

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
            *(die_for(self, each, sorted(set(left))) for each in self.selected),
            Text("Still to give: " + ", ".join(map(str, left)), "label"),
            cards.hint("A low die goes early and is hard to hit. A high die has more actions."),
        ]

    def buttons(self) -> list[Widget]:
        suggest = Button("Suggest the rest", self._suggest, "plain" if self._veiled else "primary")
        if self._veiled:
            return [Button("Show my dice", partial(self.set, "holder", self._player), "primary", "die"), suggest]
        return [suggest]
