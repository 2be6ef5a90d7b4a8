"""Choosing Dizzy Dancing teams, and props, from the cast."""

from __future__ import annotations

from functools import lru_cache, partial

from kivy.uix.widget import Widget

from companion.kit.art.marks import edge_marks
from companion.kit.art.portraits import portrait
from companion.kit.art.shapes import INK, WHITE, Drawing, Shape, placed, points
from companion.rules import Character
from companion.rules.setups import SKILLS, TILES_A_PLAYER, as_tile
from companion.rules.spelling import counted, listed
from companion.setup import armies
from companion.setup.armies import Army
from companion.ui import theme
from companion.ui.setup.players.armies import EachPlayerStep
from companion.ui.setup.players.players import badge
from companion.ui.setup.wizard import aside, pane
from companion.ui.widgets.buttons import Act, Button, Tappable
from companion.ui.widgets.dialogs import Dialog
from companion.ui.widgets.layout import Column, Flow, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text


@lru_cache(maxsize=128)
def _tile(character: Character) -> Drawing:
    paper = Shape(points("-.48,-.48 .48,-.48 .48,.48 -.48,.48"), WHITE, INK, 0.02)
    face = placed(portrait(character.name, character.endurance is None), 0.2, 0.2, 0.6)
    return (*placed([paper, *edge_marks(character.catches, character.caughts, 0.07)], 0.5, 0.5), *face)


def _card(character: Character, chosen: bool, sign: Widget | None, act: Act) -> Widget:
    numbers = (
        f"Throws {counted(character.throw_range, 'square')}. Energy {character.endurance}. "
        if character.endurance
        else ""
    )
    words = Column(
        Text(character.name, "label", one_line=True),
        aside(numbers + SKILLS.get(character.skill, f"“{character.motto}”" if character.motto else "")),
        gap=0,
    )
    colour = theme.GOLD if chosen else theme.CARD
    return Tappable(Art(_tile(character), 88), words, sign, on_tap=act, name=character.name, colour=colour, tall=104)


class TeamStep(EachPlayerStep):
    def title(self) -> str:
        return f"Dancers for {self.player.name}"

    def about(self, army: Army) -> str:
        return listed([tile.kind for tile in army])

    def take(self, army: Army) -> None:
        """There is one tile of each character, so it leaves whichever team had it."""
        draft, names = self.wizard.draft, {tile.kind for tile in army}
        for player in draft.players:
            draft.set_army(player, (tile for tile in draft.army(player) if tile.kind not in names))
        super().take(army)

    def done(self) -> None:
        armies.fill_armies(self.wizard.draft, self.wizard.content)
        super().done()

    def build(self) -> Widget:
        draft, short = self.wizard.draft, TILES_A_PLAYER - len(self.army)
        owners = armies.owners(draft)
        cards = []
        for name, character in self.wizard.content.characters.items():
            owner = owners.get(name)
            sign = Art(badge(draft, draft.players.index(owner)), 28) if owner else None
            cards.append(_card(character, owner is self.player, sign, partial(self._toggle, character)))
        tally = f"Tap {short} more." if short > 0 else f"{len(self.army)} chosen. Tap a dancer to take or leave them."
        buttons = Row(
            Button("Ready-made", self.offer_ready_made, icon="book", hug=True, tall=58),
            Button(f"Props: {len(draft.props)}", self._offer_props, hug=True, tall=58),
            self.onward("Done", self.done, short <= 0),
        )
        head = Row(Art(badge(draft, self.seat), 34), Text(tally, "label"))
        return pane(head, self.scroll(Flow(*cards, cell=380)), buttons)

    def _toggle(self, character: Character) -> None:
        self.take(_toggled(self.army, character))

    def _offer_props(self) -> None:
        draft, dialog = self.wizard.draft, Dialog("Props, for experts", on_close=self.refresh)

        def fill(prop: Character | None = None) -> None:
            draft.props = _toggled(draft.props, prop) if prop else draft.props
            chosen = {tile.kind for tile in draft.props}
            cards = (
                _card(each, name in chosen, Icon("tick") if name in chosen else None, partial(fill, each))
                for name, each in self.wizard.content.props.items()
            )
            dialog.body.show(aside("Props belong to nobody, and anybody may throw them."), *cards)

        fill()
        dialog.footer.show(dialog.button("Done", tone="primary"))
        dialog.open()


def _toggled(tiles: Army, character: Character) -> Army:
    rest = tuple(tile for tile in tiles if tile.kind != character.name)
    return rest if len(rest) < len(tiles) else (*tiles, as_tile(character, "", None))
