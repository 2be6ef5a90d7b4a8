"""The dialogs in which the players take charge."""

from functools import partial
from itertools import islice
from typing import Any

from kivy.uix.widget import Widget

from companion.play import intents
from companion.rules import FACES, Figure, goal, kind_name, options, queries, ruleset
from companion.rules import commands as do
from companion.rules.queries import state_after
from companion.rules.spelling import sentence
from companion.ui import armies, theme
from companion.ui.play import cards, story
from companion.ui.play.modes.mode import Host
from companion.ui.play.modes.placing import FACINGS
from companion.ui.play.modes.tools import Fence, Reseat, Ruler
from companion.ui.table import places
from companion.ui.widgets.buttons import Act, Choice, Stepper
from companion.ui.widgets.dialogs import Dialog, ask
from companion.ui.widgets.layout import Column, Flow, Row
from companion.ui.widgets.text import Text

STORY_LINES = 80  # The whole story is in the history.


Entry = tuple[str, str, Act, bool]  # Its words, its icon, what it does, and whether it is offered.


def _open(title: str, *entries: Entry, note: str) -> None:
    dialog = Dialog(title, wide=560)
    buttons = (dialog.button(text, act, icon=icon, align="left") for text, icon, act, offered in entries if offered)
    dialog.body.show(Text(note), Flow(*buttons, cell=230))
    dialog.open()


def menu(screen: Host) -> None:
    app, state, live = screen.app, screen.state, screen.state.outcome is None
    _open(
        options.TITLES[state.setup.game],
        ("Rules", "book", partial(app.show, "rules", game=state.setup.game), True),
        ("Ruler", "ruler", partial(screen.toggle, Ruler), live and Ruler.is_usable(state)),
        ("Turn the map", "cw", screen.turn_view, not places.is_tracker(state)),
        ("Put a figure right", "pencil", partial(choose_figure, screen), live and not screen.snapshot.by_hand),
        ("End the game", "flag", partial(_endings, screen), live),
        ("For grown-ups", "sliders", partial(_for_grown_ups, screen), True),
        ("Home", "home", app.go_home, True),
        note=goal(state.setup),
    )


def _for_grown_ups(screen: Host) -> None:
    app, state = screen.app, screen.state
    has_field = state.outcome is None and options.uses_positions(state.setup)
    _open(
        "For grown-ups",
        ("Mute", "mute", screen.toggle_sound, app.settings.sound),
        ("Unmute", "sound", screen.toggle_sound, not app.settings.sound),
        ("Options", "tick", partial(_options, screen), True),
        ("The story so far", "clock", partial(_story, screen), True),
        ("Redraw the field", "lasso", partial(screen.use, Fence(screen)), has_field),
        ("Camera", "camera", partial(app.show, "camera"), not places.is_tracker(state)),
        ("Camera off", "close", partial(app.set_camera, None), app.camera is not None),
        ("Use a tablet", "tablet", app.pair_tablet, True),
        ("Devices", "bulb", partial(app.show, "devices"), True),
        ("Settings", "sliders", partial(app.show, "settings"), True),
        note="The game is saved after every move.",
    )


def _options(screen: Host) -> None:
    setup = screen.state.setup
    rows = (
        Column(Text(f"{option.title}: {options.word(setup, option.name)}", "label"), cards.hint(option.help), gap=0)
        for option in ruleset(setup).options
        if options.applies(setup, option)
    )
    who = Choice(
        {False: "We do", True: "The app"}, screen.snapshot.app_rolls, lambda app: screen.ask(intents.WhoRolls(app))
    )
    dice = (Text("Who rolls the dice?", "label"), who) if options.uses_dice(setup) else ()
    Dialog("Options", *dice, Text("These were chosen at set-up, and hold for the whole game."), *rows).open()


def _story(screen: Host) -> None:
    lines = islice(story.newest_first(screen.snapshot.game), STORY_LINES)
    Dialog("The story so far, newest first", *map(Text, lines)).open()


def _endings(screen: Host) -> None:
    state = screen.state

    def ending(words: str, icon: str, command: do.Command, is_offered: bool = True) -> Entry:
        return words, icon, partial(screen.send, command), is_offered and queries.is_allowed(state, command)

    counted_up = state_after(state, [do.Stop()])
    winner = counted_up and counted_up.outcome and counted_up.outcome.winner
    count = f"If you stop and count now, {f'{winner} wins' if winner else 'it is a draw'}. " if counted_up else ""
    _open(
        "End the game",
        ending("Stop and count", "clock", do.Stop()),
        *(
            ending(sentence(f"{each.name} gives up"), "flag", do.Concede(each.name), not each.computer)
            for each in state.setup.players
        ),
        ending("Call it a draw", "hand", do.Draw()),
        note=f"{count}Undo takes back even this.",
    )


def choose_figure(screen: Host) -> None:
    state, dialog = screen.state, Dialog("Which figure?", wide=620)

    def button(figure: Figure) -> Widget:
        text = cards.title_of(state, figure.id) + (
            "" if figure.state == "standing" else f" ({cards.STATES[figure.state]})"
        )
        art = armies.drawing_of(state.setup, figure)
        return dialog.button(text, partial(screen.put_right, figure.id), art=art, align="left")

    known = [
        each for each in state.figures.values() if not each.face_down and (each.square or not places.is_board(state))
    ]
    buttons = Flow(*map(button, sorted(known, key=lambda figure: figure.on_table)), cell=260)
    dialog.body.show(buttons, cards.hint("Two alike? Tap the one on the table instead, and then its pencil."))
    dialog.open()


def offer_overrule(screen: Host, why: str, command: do.Command) -> None:
    ask("The rules say no", why, {"Fair enough": None, "Allow it anyway": partial(screen.send, do.Overrule(command))})


class Correction(Dialog):
    """Each change is made at once, and can be undone."""

    def __init__(self, screen: Host, figure_id: str) -> None:
        super().__init__("Put it right")
        self._screen, self._id = screen, figure_id
        self.footer.show(self.button("Done", None, "primary"))
        self._fill()

    def _send(self, command: do.Command) -> None:
        self._screen.send(command, then=self._fill)

    def _fill(self) -> None:
        screen, state = self._screen, self._screen.state
        figure = state.figures[self._id]
        rows: list[Widget] = [Text(cards.title_of(state, figure.id), "label", theme.SOFT_INK)]
        if figure.falls_at:
            name = sentence(ruleset(state.setup).harm[1])
            damage, change = min(figure.damage, figure.falls_at), partial(self._set, "damage")
            rows.append(Row(Text(name, "label"), Stepper(name.lower(), damage, change, 0, figure.falls_at)))
        if figure.endurance is not None:
            most, change = figure.full_endurance or 0, partial(self._set, "endurance")
            rows.append(Row(Text("Energy", "label"), Stepper("energy", figure.endurance, change, 0, most)))
        if figure.die and state.phase == "act" and not screen.snapshot.app_rolls:
            rows += [Text(f"Its die is not a {figure.die} but a", "label"), cards.dice_row(FACES, self._die)]
        states = queries.possible_states(figure)
        if len(states) > 1:
            labels = {each: sentence(cards.STATES[each]) for each in states}
            rows.append(Choice(labels, figure.state, partial(self._set, "state")))
        if options.uses_fingers(state.setup):
            kinds = {each.kind: sentence(kind_name(each.kind)) for each in state.setup.creatures}
            rows.append(Text("It is really a", "label"))
            rows.append(Choice(kinds, figure.kind, partial(self._set, "kind")))
        if square := figure.square:
            rows.append(Text("It faces", "label"))
            rows.append(Choice(FACINGS, figure.facing, lambda way: self._send(do.Lay(figure.id, square, way))))
        if figure.on_table and not places.is_tracker(state):
            rows.append(
                self.button("It is somewhere else", partial(screen.use, Reseat(screen, figure.id)), icon="hand")
            )
        self.body.show(*rows)

    def _die(self, face: int) -> None:
        self._screen.ask(intents.CorrectDie(self._id, face), self._fill)

    def _set(self, name: str, value: Any) -> None:
        self._send(do.Correct(self._id, **{name: value}))
