"""The rules' answers, as marks on the table."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from companion.play.updates import Ghost
from companion.rules import Point, State
from companion.rules import events as ev
from companion.rules.queries import Area, Reach
from companion.ui import theme
from companion.ui.play.cards import distance
from companion.ui.table.marks import Mark, Phantom, Region, Tag, Trail
from companion.ui.table.places import square_centre

NEAR_MISSES = 4  # Enemies further off than this many others that are short are left to be tapped, or tags would swarm.


def _rings(areas: Iterable[Area]) -> tuple[tuple[Point, ...], ...]:
    return tuple(ring for area in areas for ring in (area.outline, *area.holes))


def reach_marks(reach: Reach, verdicts: bool) -> list[Mark]:
    marks: list[Mark] = [Region(_rings(reach.region), theme.GOOD), Region(_rings(reach.zones), theme.BAD, 0.1, True)]
    order = ("in_reach", "shielded", "short")
    ranked = sorted(reach.targets.items(), key=lambda each: (order.index(each[1].verdict), each[1].short_mm))
    near = {enemy for enemy, _ in [each for each in ranked if each[1].verdict == "short"][:NEAR_MISSES]}
    for enemy, target in ranked if verdicts else ():
        if target.verdict == "in_reach":
            marks += [Trail(target.path, theme.GOOD), Tag(enemy, "in reach", theme.GOOD_WASH, "sword")]
        elif target.verdict == "shielded":
            marks.append(Tag(enemy, "shielded", theme.WARN_WASH, "shield"))
        else:
            marks.append(Tag(enemy, f"{target.short_mm:.0f} mm short" if enemy in near else "", theme.CARD, "close"))
    return marks


def foreseen(state: State, events: Sequence[ev.Event], allowed: bool) -> Iterator[Mark]:
    """Where figures would go, and what they would suffer."""
    colour, harm, fates = theme.INK if allowed else theme.BAD, Counter[str](), {}
    for event in events:
        match event:
            case ev.Moved() if event.path:
                figure = state.figures[event.figure]
                yield from (Trail(event.path, colour, dashed=not allowed), Phantom(figure, event.path[-1]))
                if len(events) == 1 or not allowed:
                    far = distance(state, event.length_mm, figure.player)
                    yield Tag(event.path[-1], far, icon="tick" if allowed else "close", beside=figure.id)
            case ev.Placed():
                yield Phantom(state.figures[event.figure], event.at)
            case ev.Attacked(how="shoot"):
                ends = state.figures[event.figure].at, state.figures[event.target].at
                yield Trail(tuple(end for end in ends if end), colour, dashed=True, arrow=True)
            case ev.Hurt():
                harm[event.figure] += event.amount
            case ev.Fell(state="slain" | "retreated"):
                fates[event.figure] = event.state
    for figure_id in {**harm, **fates}:
        yield Tag(figure_id, fates.get(figure_id) or f"takes {harm[figure_id]}", theme.BAD_WASH)


def ghost_marks(state: State, ghosts: Iterable[Ghost]) -> Iterator[Mark]:
    for ghost in ghosts:
        figure = state.figures[ghost.figure]
        if at := square_centre(ghost.square) if ghost.square else ghost.at:
            yield Phantom(replace(figure, facing=ghost.facing or figure.facing), at)
            if ghost.seen_at:
                yield Trail((ghost.seen_at, at), theme.BAD, dashed=True, arrow=True)
                yield Tag(ghost.seen_at, "", theme.BAD_WASH, "warning", figure.id)
            yield Tag(at, "goes here", theme.GOLD, beside=figure.id)
        elif ghost.seen_at:
            yield Tag(ghost.seen_at, "take this off", theme.BAD_WASH, "warning", figure.id)
