"""What the players should attend to before anything else: calls, questions, a die that is wanted, and trouble."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from companion.rules import FACES, name_of
from companion.rules.spelling import listed
from companion.ui import theme
from companion.ui.play import cards
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.layout import Card, Flow
from companion.ui.widgets.text import Text

if TYPE_CHECKING:
    from companion.play.session import Session
    from companion.play.updates import Snapshot
    from companion.ui.shell import Shell

NAMES_LISTED = 3


def wants_a_roll(shown: Snapshot) -> bool:
    """Whether an attack is waiting for its die."""
    return shown.state.phase == "act" and shown.awaited is not None


def disputes(session: Session, shown: Snapshot) -> Iterator[Widget]:
    if wants_a_roll(shown):
        dice = cards.dice_row(FACES, session.offer_roll)
        yield cards.note(
            "die", shown.awaited or "", dice, Button("Call it off", session.cancel_roll), colour=theme.GOLD
        )
    for call in shown.calls:
        allow = Button("Allow it", partial(session.overrule, call))
        yield cards.note("warning", call.why, cards.hint("Put it back, or:"), allow, colour=theme.BAD_WASH, loud=True)
    if question := shown.question:
        answers = (Button(text, partial(session.answer, at, question)) for at, text in enumerate(question.answers))
        yield cards.note("question", question.text, Flow(*answers, gap=6), colour=theme.WARN_WASH)
    called = {call.figure for call in shown.calls} | {question and question.figure}
    if strays := [name_of(shown.state, each.figure) for each in shown.ghosts if each.figure not in called]:
        names = strays[:NAMES_LISTED] + [f"{len(strays) - NAMES_LISTED} more"] * (len(strays) > NAMES_LISTED)
        advice = cards.hint(f"The ghosts show where to put {listed(names)}.")
        accept = Button("Accept the table", session.accept_table)
        yield cards.note("hand", "The table does not match.", advice, accept, colour=theme.WARN_WASH)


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
