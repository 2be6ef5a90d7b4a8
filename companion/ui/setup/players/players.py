"""Who is playing, and in what paper."""

from functools import partial

from kivy.uix.widget import Widget
from msgspec.structs import replace

from companion.computer import LEVELS
from companion.errors import CompanionError
from companion.journal import PlayerProfile
from companion.kit.art.shapes import Drawing
from companion.rules import ComputerLevel
from companion.rules.spelling import key
from companion.setup.draft import SetupDraft
from companion.setup.from_camera import army_of
from companion.setup.groups import PAPERS, is_nameless
from companion.ui import theme
from companion.ui.armies import emblem, seat_colour
from companion.ui.games import GAME_SCREENS, sketch
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.wizard import Step, aside, note, pane, short
from companion.ui.widgets.buttons import Act, Button, Tappable, Toggle, Tone, ToolButton
from companion.ui.widgets.dialogs import Dialog, toast
from companion.ui.widgets.entry import ask_text
from companion.ui.widgets.layout import Column, Flow, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text
from companion.vision import colour_rgb, colour_warnings

LONGEST_NAME = 40
MOST_RETURNING = 12  # Anyone else is found by typing their name.


def badge(draft: SetupDraft, seat: int) -> Drawing:
    player = draft.players[seat]
    return emblem(seat, seat_colour(seat, player.colour, player.name))


def _champion(draft: SetupDraft, seat: int) -> Drawing:
    player = draft.players[seat]
    kinds = GAME_SCREENS[draft.game].champions
    return sketch(draft.game, kinds[seat % len(kinds)], 0, seat_colour(seat, player.colour, player.name))


def choose_paper(draft: SetupDraft, seat: int, changed: Act, sample: Act | None = None) -> Dialog:
    """Ask for a player's colour. `sample` lets them point at it in the camera's picture instead."""
    player = draft.players[seat]

    def paint(word: str) -> None:
        try:
            colour_rgb(word)
        except CompanionError as error:
            toast(str(error), bad=True)
            return
        draft.paint(seat, word.strip().lower())
        changed()

    def foil(wanted: bool) -> None:
        draft.players[seat] = replace(draft.players[seat], foil_frogs=wanted)
        changed()

    dialog = Dialog(f"Paper for {short(player.name)}", wide=640)
    swatches = (
        dialog.button(
            word.title(),
            partial(paint, word),
            "chosen" if word == player.colour else "plain",
            art=emblem(seat, colour_rgb(word)),
        )
        for word in PAPERS
    )
    has_frogs = draft.ruleset.uses_fingers
    dialog.body.show(Flow(*swatches, cell=145), Toggle("Frogs of foil", player.foil_frogs, foil) if has_frogs else None)
    dialog.footer.show(
        dialog.button("Tap it in the picture", sample, icon="camera") if sample else None,
        dialog.button("Another colour", partial(ask_text, "A colour, such as light blue", "", paint), icon="pencil"),
    )
    return dialog.open()


class PlayersStep(Step[GameWizard]):
    def title(self) -> str:
        return "Who is playing?"

    def is_settled(self) -> bool:
        return self.wizard.is_rematch

    def build(self) -> Widget:
        draft = self.wizard.draft
        has_room = len(draft.players) + 1 in draft.ruleset.players
        seated = {key(player.name) for player in draft.players}
        waiting = [each for each in self.wizard.known if key(each.name) not in seated and not is_nameless(each.name)]
        body = self.scroll(
            aside("Tap a name to change it, and a colour to match your paper.", "center"),
            *map(self._seat, range(len(draft.players))),
            Flow(
                Button("Add a player", self._add, icon="plus") if has_room else None,
                None if draft.has_computer else Button("Play the computer", self._play_the_computer, icon="robot"),
                cell=260,
            ),
            *map(note, colour_warnings([army_of(player) for player in draft.players])),
            Text("Back for more?", "heading") if waiting else None,
            Flow(*map(self._returning, waiting[:MOST_RETURNING]), cell=180) if waiting else None,
            centred=True,
        )
        rivals = (Art(_champion(draft, seat)) for seat in range(len(draft.players)))
        parade = (Column if self.app.landscape else Row)(*rivals, fill=True)
        return pane(self.wizard.split(parade, body, 0.2), self.onward("Next", self._next))

    def _next(self) -> None:
        draft = self.wizard.draft
        unmeasured = {key(player.name) for player in draft.players if not player.finger_mm}
        draft.catch_up([each for each in self.wizard.known if key(each.name) in unmeasured])
        self.wizard.next()

    def _seat(self, seat: int) -> Widget:
        draft = self.wizard.draft
        player = draft.players[seat]
        colour = "Own" if player.colour.startswith("#") else player.colour.capitalize()
        paper = Button(
            colour + (", foil" if player.foil_frogs else ""),
            partial(choose_paper, draft, seat, self.refresh),
            art=badge(draft, seat),
            name=f"Paper {seat + 1}",
            tall=68,
            size_hint_x=0.6,
        )
        name = Tappable(
            Text(player.name, "title", one_line=True),
            Text(player.computer, "label", theme.SOFT_INK, hug=True) if player.computer else Icon("pencil"),
            on_tap=partial(self._ask_level if player.computer else self._ask_name, seat),
            name=f"Name {seat + 1}",
            tall=68,
        )
        may_leave = len(draft.players) > draft.ruleset.players[0]
        leave = ToolButton("close", "Remove", partial(self._remove, seat), name=f"Remove player {seat + 1}")
        tone: Tone = "chosen" if player.computer else "plain"
        level = ToolButton("robot", "Computer", partial(self._ask_level, seat), tone, 76, name=f"Computer {seat + 1}")
        return Row(name, level, paper, leave if may_leave else None)

    def _ask_level(self, seat: int) -> None:
        draft, dialog = self.wizard.draft, Dialog("Who plays this seat?", wide=620)

        def choose(level: ComputerLevel | None) -> None:
            dialog.close()
            if level != draft.players[seat].computer:
                draft.seat_computer(seat, level)
            self.refresh()

        def offer(level: ComputerLevel | None, icon: str, title: str, about: str) -> Widget:
            colour = theme.GOLD if level == draft.players[seat].computer else theme.CARD
            words = Column(Text(title, "label"), aside(about), gap=0)
            return Tappable(
                Icon(icon, side=34), words, on_tap=partial(choose, level), name=title, colour=colour, gap=12
            )

        dialog.body.show(
            *(
                offer(level, "robot", f"{who.name}: {level}", f"{who.name} {who.character}")
                for level, who in LEVELS.items()
            ),
            offer(None, "person", "A person", "Somebody with fingers of their own."),
        )
        dialog.open()

    def _play_the_computer(self) -> None:
        players = self.wizard.draft.players
        self._ask_level(max(range(len(players)), key=lambda seat: (is_nameless(players[seat].name), seat)))

    def _returning(self, known: PlayerProfile) -> Widget:
        name = Text(known.name, "label", one_line=True)
        return Tappable(Icon("person"), name, on_tap=partial(self._welcome, known), name=known.name)

    def _ask_name(self, seat: int) -> None:
        name = self.wizard.draft.players[seat].name
        ask_text("Your name", "" if is_nameless(name) else name, partial(self._rename, seat), LONGEST_NAME)

    def _rename(self, seat: int, name: str) -> None:
        try:
            if name.strip():
                self.wizard.draft.name_player(seat, name, self.app.journal.player(name))
        except CompanionError as error:
            toast(str(error), bad=True)
        self.refresh()

    def _welcome(self, known: PlayerProfile) -> None:
        self.wizard.draft.welcome(known)
        self.refresh()

    def _add(self) -> None:
        self.wizard.draft.add_player()
        self.refresh()

    def _remove(self, seat: int) -> None:
        self.wizard.draft.remove_player(seat)
        self.refresh()
