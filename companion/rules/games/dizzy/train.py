"""The train: what a throw does to everything on its track."""

from collections.abc import Sequence

from companion.rules import events as ev
from companion.rules import options
from companion.rules.model.draft import Draft
from companion.rules.model.setup import Point, Record


class Rider(Record, frozen=True):
    """A member of a train, some way through a throw."""

    figure: str
    damage: int  # So far.
    square: str | None = None
    at: Point | None = None


Train = tuple[Rider, ...]  # From the thrown one to the front.


def run(thrown: str, track: Sequence[Sequence[str]], squares: int) -> list[dict[str, tuple[int, int]]]:
    """After each square of a throw, each member's place on the track and its damage so far.

    The track is a loop that starts at the thrown one, and lists whoever lies at each place.

    >>> run("A", [["A"], ["B"], ["C"], [], []], 1)
    [{'A': (1, 4), 'B': (2, 3), 'C': (3, 2)}]
    """
    place, damage = {thrown: 0}, {thrown: 0}
    front, history = 0, []
    for _ in range(squares):
        while newcomers := [other for other in track[(front + 1) % len(track)] if other not in place]:
            front += 1
            for newcomer in newcomers:
                for position, member in enumerate(place):
                    damage[member] += len(place) - position
                place[newcomer], damage[newcomer] = front, 1
        front += 1
        for member in place:
            place[member] += 1
            damage[member] += 1
        history.append({member: (place[member] % len(track), damage[member]) for member in place})
    return history


def land(draft: Draft, thrower: str, train: Train) -> None:
    """Set a train down. Its damage comes off endurance, and may make its members faint."""
    spare = options.word(draft.state.setup, "faint") == "below"
    for rider in train:
        figure = draft.figure(rider.figure)
        draft.emit(ev.Dizzied(figure.id, rider.damage, thrower, rider.square, rider.at))
        if figure.state == "standing" and figure.endurance is not None and rider.damage >= figure.endurance + spare:
            draft.emit(ev.Fell(figure.id, "fainted", thrower))
