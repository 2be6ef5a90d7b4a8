"""What the players should attend to before anything else: calls, questions, a die that is wanted, and trouble."""

from collections.abc import Iterator
from functools import partial

from kivy.uix.widget import Widget

from companion.play import intents
from companion.play.updates import Snapshot
from companion.rules import FACES, name_of
from companion.rules.spelling import listed
from companion.ui import theme
from companion.ui.play import cards
from companion.ui.play.evidence import look_button
from companion.ui.play.modes.mode import Host
from companion.ui.shell import Shell
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.layout import Card, Flow, Row
from companion.ui.widgets.text import Text

NAMES_LISTED = 3
MISMATCH = "The table does not match."


def wants_a_roll(shown: Snapshot) -> bool:
    """Whether an attack is waiting for its die."""
    return shown.state.phase == "act" and shown.awaited is not None


def strays(shown: Snapshot) -> list[str]:
    """The figures that lie in the wrong place, with no call or question about it and no order to move them."""
    called = {call.figure for call in shown.calls} | {shown.question and shown.question.figure}
    return [each.figure for each in shown.ghosts if each.figure not in called and not shown.awaits_hands]


def disputes(screen: Host) -> Iterator[Widget]:
    """The ways to answer. The stage has the words of the first, so only those after it repeat theirs."""
    shown, ask, staged = screen.snapshot, screen.ask, False

    def card(text: str, *answers: Widget | None, colour: theme.Colour) -> Widget:
        nonlocal staged
        words, staged = Text(text, "label") if staged else None, True
        return Card(words, *answers, colour=colour, pad=cards.PAD_DP, gap=6)

    if wants_a_roll(shown):
        dice = cards.dice_row(FACES, lambda face: ask(intents.Roll(face)))
        call_off = Button("Call it off", partial(ask, intents.CancelRoll()))
        yield card(shown.awaited or "", dice, call_off, colour=theme.GOLD)
    for call in shown.calls:
        allow = Button("Allow it", partial(ask, intents.Allow(call.figure)), icon="tick", style="heading", tall=54)
        cure = "Move it to the green ring, or:" if call.ghost.furthest else "Put it back, or:"
        look = look_button(screen, call.figure, call.why, call.detail)
        yield card(call.why, Text(cure, "label"), Row(allow, look, gap=6), colour=theme.BAD_WASH)
    if question := shown.question:
        answers = (
            Button(text, partial(ask, intents.Answer(question.text, at))) for at, text in enumerate(question.answers)
        )
        look = look_button(screen, question.figure, question.text)
        yield card(question.text, Row(Flow(*answers, gap=6), look, gap=6), colour=theme.SKY_WASH)
    if astray := [name_of(shown.state, each) for each in strays(shown)]:
        names = astray[:NAMES_LISTED] + [f"{len(astray) - NAMES_LISTED} more"] * (len(astray) > NAMES_LISTED)
        advice = cards.hint(f"The map shows what to do with {listed(names)}.")
        accept = Button("Accept the table", partial(ask, intents.AcceptTable()))
        yield card(MISMATCH, advice, accept, colour=theme.WARN_WASH)


def trouble_lines(app: Shell) -> tuple[str | None, str | None]:
    """The camera's and the log's."""
    camera = app.camera
    ended = "The recording has ended." if camera and camera.ended else None
    return (camera.trouble or ended) if camera else None, app.journal.trouble


def troubles(app: Shell) -> Iterator[Widget]:
    camera, log = trouble_lines(app)
    if camera:
        cures = Flow(
            Button("Camera", partial(app.show, "camera")), Button("Play by touch", partial(app.set_camera, None))
        )
        yield Card(Text(camera, "small"), cures, colour=theme.WARN_WASH, pad=cards.PAD_DP)
    if log:
        dismiss = None if app.journal.failure else Button("OK", app.journal.dismiss_trouble)
        yield Card(Text(log, "small"), dismiss, colour=theme.WARN_WASH, pad=cards.PAD_DP)
