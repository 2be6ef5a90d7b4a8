"""Answering with no screen: what a card, or a button on the board, does to a game."""

from companion.play.computer.seats import computer_to_act
from companion.play.dice.dealing import needing_dice
from companion.play.session import Session
from companion.play.updates import Snapshot
from companion.rules import Refusal, name_of, queries
from companion.rules.commands import Command, End, Undo


def awaits_an_answer(shown: Snapshot) -> bool:
    """Whether a call or a question is open, and no die is wanted first."""
    return bool(shown.calls or shown.question) and not shown.awaited


def show_card(session: Session, card: str, source: str = "card") -> None:
    """Do what the tap of the same name would, and acknowledge it. `card` is yes, no, end or undo."""
    shown = session.snapshot
    if card in ("yes", "no"):
        session.acknowledge(_answer(session, shown, card == "yes"))
    elif card == "end" and (computer := computer_to_act(shown.state)):
        session.acknowledge(f"{computer.name} has not finished.")
    elif card == "end" and shown.awaited:  # Ending the go would throw away the attack that waits for its die.
        session.acknowledge(f"{shown.awaited} first.")
    else:
        verdict = session.play_all(_ending(shown) if card == "end" else [Undo()], source, shown.version)
        session.acknowledge(verdict.why if isinstance(verdict, Refusal) else None)


def _answer(session: Session, shown: Snapshot, yes: bool) -> str | None:
    """Answer what the screen shows first: a call, a question, the dice, or a table that does not match."""
    if shown.calls:
        if not yes:
            return "Then put it back."
        session.overrule(shown.calls[0])
        return "Allowed."
    if question := shown.question:
        index = question.yes if yes else question.no
        if index is not None:
            session.answer(index, question)
        return None
    if shown.laid_dice and not shown.pending_dice:
        return _confirm_dice(session, shown, yes)
    if shown.ghosts and yes:
        session.accept_table()
        return "The table stands as it is."
    return "Nothing was asked."


def _confirm_dice(session: Session, shown: Snapshot, yes: bool) -> str | None:
    laid, due = shown.laid_dice or {}, needing_dice(shown.state)
    if not laid.keys() >= set(due):
        return "Not all the dice are down."
    faces = {name: face for name, face in laid.items() if face}
    if unread := [name for name in due if name not in faces]:
        return f"I cannot read the die of {name_of(shown.state, unread[0])}. Tap its number."
    if not yes:
        return "Tap any that I have misread."
    session.deal(faces)
    return None


def _ending(shown: Snapshot) -> list[Command]:
    """With dice, a figure that is to do nothing is activated first."""
    state = shown.state
    idle = [command for each in queries.queue(state)[:1] for command in queries.readied(state, each)[0]]
    return [*idle, End()]
