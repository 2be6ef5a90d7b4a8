"""The rules' answers, as marks on the table."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from companion.play.updates import Ghost, Question
from companion.rules import Point, State, queries, shortfall
from companion.rules import events as ev
from companion.rules.queries import Area, Reach, Target
from companion.rules.spelling import counted
from companion.ui import theme
from companion.ui.play.cards import distance
from companion.ui.table.marks import Goal, Halo, Mark, Phantom, Region, Ring, Tag, Trail
from companion.ui.table.places import square_centre
from companion.ui.theme import Colour

NEARLY_UNITS = {"finger": 1.0, "step": 2.0}  # An enemy that is short by more than this gets no label.


def _rings(areas: Iterable[Area]) -> tuple[tuple[Point, ...], ...]:
    return tuple(ring for area in areas for ring in (area.outline, *area.holes))


def disc(at: Point, radius_mm: float, colour: Colour, alpha: float) -> list[Mark]:
    outline = tuple(queries.Body(at, radius_mm).grown().exterior.coords)
    return [Region((outline,), colour, alpha), Ring(at, radius_mm, dashed=False)]


def is_nearly_in_reach(state: State, player: str | None, target: Target) -> bool:
    unit = queries.unit(state, player)
    return target.short_mm <= NEARLY_UNITS[unit.name] * unit.mm


def reach_marks(state: State, player: str | None, reach: Reach, verdicts: bool) -> list[Mark]:
    marks: list[Mark] = [Region(_rings(reach.region), theme.GOOD), Region(_rings(reach.zones), theme.BAD, 0.1, True)]
    order = ("in_reach", "shielded", "short")
    ranked = sorted(reach.targets.items(), key=lambda each: (order.index(each[1].verdict), each[1].short_mm))
    for enemy, target in ranked if verdicts else ():
        if target.verdict == "in_reach":
            marks += [Trail(target.path, theme.GOOD), Tag(enemy, "in reach", theme.GOOD_WASH, "sword")]
        elif target.verdict == "shielded":
            marks.append(Tag(enemy, "shielded", theme.WARN_WASH, "shield"))
        elif is_nearly_in_reach(state, player, target):
            marks.append(Tag(enemy, shortfall(state, target.short_mm, player), theme.CARD, "close"))
    return marks


def foreseen(state: State, events: Sequence[ev.Event], allowed: bool, missed: str | None) -> Iterator[Mark]:
    """Where figures would go, and what they would suffer. The figure that was just `missed` says so instead."""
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
                fates[event.figure] = "slain" if event.state == "slain" else "runs away"
    by_chance = {event.target for event in events if isinstance(event, ev.Attacked) and event.needed is not None}
    for figure_id in {**harm, **fates}:
        fate = fates.get(figure_id) or f"loses {counted(harm[figure_id], 'heart')}"
        if figure_id == missed:
            yield Tag(figure_id, "missed!", theme.CARD)
        else:
            yield Tag(figure_id, f"{fate} if hit" if figure_id in by_chance else fate, theme.BAD_WASH)


def question_marks(state: State, question: Question | None) -> list[Mark]:
    """Pick out what is asked about, since an army may have ten figures alike."""
    if question and question.at:
        return [Tag(question.at, "this paper", theme.GOLD, "question")]
    if not (question and question.figure and state.figures[question.figure].on_table):
        return []
    return [Halo(question.figure), Tag(question.figure, "this one", theme.GOLD, "question")]


def ghost_marks(state: State, ghosts: Iterable[Ghost]) -> Iterator[Mark]:
    for ghost in ghosts:
        figure = state.figures[ghost.figure]
        if at := square_centre(ghost.square) if ghost.square else ghost.at:
            yield Phantom(replace(figure, facing=ghost.facing or figure.facing), at)
            if ghost.furthest and ghost.seen_at:
                yield from (Trail((at, ghost.seen_at), theme.BAD, dashed=True), Goal(ghost.furthest, figure.id))
                yield Tag(ghost.furthest, "this far", theme.GOOD_WASH, beside=figure.id)
            elif ghost.seen_at:
                yield Trail((ghost.seen_at, at), theme.BAD, dashed=True, arrow=True)
            if ghost.seen_at:
                yield Tag(ghost.seen_at, "", theme.BAD_WASH, "warning", figure.id)
            yield Tag(at, "from here" if ghost.furthest else "goes here", theme.GOLD, beside=figure.id)
        elif ghost.seen_at:
            yield Tag(ghost.seen_at, "take this off", theme.BAD_WASH, "warning", figure.id)
