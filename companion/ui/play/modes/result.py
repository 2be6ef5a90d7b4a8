"""The last blow of a game, while it plays out on the map. The victory page follows."""

from companion.rules.spelling import sentence
from companion.ui.play.modes.mode import Mode


class Result(Mode):
    def headline(self) -> tuple[str, str | None]:
        winner = self.state.outcome.winner if self.state.outcome else None
        return sentence(f"{winner} wins!") if winner else "A draw!", winner
