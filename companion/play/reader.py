"""What a game in progress asks of the referee that reads the camera for it."""

from collections.abc import Callable, Mapping
from typing import Protocol

from companion.play.updates import Ghost
from companion.rules.commands import Command


class Reader(Protocol):
    """It plays and revises through the recorder. Other inputs go straight to the record, and it is told afterwards."""

    def catch_up(self) -> None:
        """Something other than the camera may have changed the record, or rolled the die that was awaited."""

    def discard_pending_moves(self) -> None:
        """A player undid or redid. What differs from the table now is no move, and is shown as ghosts."""

    def close_turn(self, source: str) -> None:
        """A player is about to end the turn: settle whatever was waiting. That may itself end it."""

    def reconsider(self, command: Command) -> Command:
        """The record refuses this command, so the record may be wrong. Revise it if so, and give what to try again."""

    def cancel_attack(self) -> None:
        """The attack that waits for its die was none."""

    def overrule(self, name: str) -> None:
        """Let a called figure stay where it lies."""

    def accept_table(self) -> None:
        """Make the record match the table."""

    def corrections(self) -> Mapping[str, Callable[[], object]]:
        """What else the last change may have been, likeliest first, in words and as the act that records it."""

    def ghosts(self) -> tuple[Ghost, ...]:
        """The figures that do not lie where the game has them."""
