"""A game cut into turns, for the replay and the report."""

from collections import Counter
from typing import NamedTuple

from companion.rules import Action, Game, State, kind_name, tell
from companion.rules import events as ev
from companion.rules.options import uses_dice
from companion.rules.spelling import counted, listed, sentence

CALLED = "The referee calls:"
MARCH = 3  # Figures that move one after another are told of together from this many on.
# What a photo can show. A re-seating is left out, since tidying up after the turn has passed is no deed of the next.
_SHIFTS = (ev.Moved, ev.Attacked, ev.Used, ev.Fell, ev.Laid, ev.Turned, ev.Stepped, ev.Dizzied)
_DEEDS = (ev.Started, ev.Attacked, ev.Threw, ev.Used, ev.Fell, ev.Overruled, ev.Held, ev.Conceded, ev.Ended)


class ReplayFrame(NamedTuple):
    """One action that stands, and what it is told as."""

    before: State
    action: Action
    after: State
    lines: list[str]

    @property
    def calls(self) -> list[str]:
        """The calls that came before it. One that it overrules is told by `lines`."""
        overruled = {event.figure for event in self.action.events if isinstance(event, ev.Overruled)}
        return [f"{CALLED} {call.why}" for call in self.action.calls if call.figure not in overruled]


class Chapter(NamedTuple):
    """A turn, or with `turn` 0 the set-up. Rolling and giving out dice belong to the turn that they lead to."""

    turn: int
    title: str
    player: str | None
    scenes: list[ReplayFrame]

    @property
    def heading(self) -> str:
        """The title, and whose turn it is."""
        return f"{self.title}: {self.player}" if self.player else self.title

    @property
    def lines(self) -> list[str]:
        """The turn in a few lines: a line an action, but none for handling and only one for a run of plain moves."""
        runs: list[list[ReplayFrame]] = []
        for scene in self.scenes:
            if scene.calls or _is_told(scene):
                marches_on = (
                    runs and not scene.calls and all(_is_only(each, ev.Moved) for each in (runs[-1][-1], scene))
                )
                runs += [[*runs.pop(), scene] if marches_on else [scene]]
        lines = []
        for run in runs:
            march = _march(run) if len(run) > 1 else None
            lines += [*run[0].calls, *([march] if march else map(_in_short, filter(_is_told, run)))]
        return lines

    @property
    def deeds(self) -> list[str]:
        """`lines` without the plain moves. A turn of nothing else has none."""
        return [
            line
            for scene in self.scenes
            for line in (*scene.calls, *([_in_short(scene)] if _is_deed(scene) else []))
            if line
        ]


def chapters(game: Game) -> list[Chapter]:
    """The game as it stands, without what was undone."""
    opening = game.states[0]
    turns = {0: [ReplayFrame(opening, game.standing[0], opening, tell(opening, _without_handover(game.standing[0])))]}
    for before, action, after in zip(game.states, game.standing[1:], game.states[1:], strict=False):
        turns.setdefault(_turn_of(before), []).append(
            ReplayFrame(before, action, after, tell(before, _without_handover(action)))
        )
    return [_chapter(turn, scenes) for turn, scenes in turns.items()]


def turn_on_the_table(game: Game) -> int:
    """The chapter whose map the table now matches, and so the one that a photo of it belongs to.

    That is not always the turn in progress: a turn's last move often passes the turn.
    """
    for before, action in zip(game.states[-2::-1], game.standing[:0:-1], strict=True):
        if any(isinstance(event, _SHIFTS) for event in action.events):
            return _turn_of(before)
    return 0


def _turn_of(before: State) -> int:
    return before.turn + 1 if before.phase in ("roll", "assign") else before.turn


def _is_told(scene: ReplayFrame) -> bool:
    return bool(scene.lines) and not _is_only(scene, ev.Assigned, ev.Placed)


def _is_deed(scene: ReplayFrame) -> bool:
    return any(isinstance(event, _DEEDS) and event != ev.Held(None) for event in scene.action.events)


def _is_only(scene: ReplayFrame, *kinds: type) -> bool:
    return all(isinstance(event, (*kinds, ev.Awaited, ev.TurnBegan)) for event in scene.action.events)


def _in_short(scene: ReplayFrame) -> str:
    """An attack is told without its approach, which the map shows."""
    action = _without_handover(scene.action)
    if not any(isinstance(event, ev.Attacked) for event in action.events):
        return " ".join(scene.lines)
    events = tuple(event for event in action.events if not isinstance(event, ev.Moved))
    return " ".join(tell(scene.before, Action(action.command, events)))


def _march(run: list[ReplayFrame]) -> str | None:
    """One line for many figures' moves, such as "Ann moves a tiger and 3 frogs"."""
    state = run[0].before
    moved = {event.figure for scene in run for event in scene.action.events if isinstance(event, ev.Moved)}
    kinds = Counter(kind_name(figure.kind or "figure") for figure in state.figures.values() if figure.id in moved)
    if len(moved) < MARCH:
        return None
    marchers = [
        f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}" if count == 1 else counted(count, kind)
        for kind, count in kinds.items()
    ]
    return sentence(f"{state.to_act} moves {listed(marchers)}.")


def _without_handover(action: Action) -> Action:
    """A chapter's title says whose turn it is, so the chapter before need not."""
    return Action(action.command, tuple(event for event in action.events if not isinstance(event, ev.TurnBegan)))


def _chapter(turn: int, scenes: list[ReplayFrame]) -> Chapter:
    if turn == 0:
        return Chapter(0, "The set-up", None, scenes)
    acting = next((scene.before for scene in scenes if scene.before.phase == "act"), None)
    state = acting or scenes[-1].before
    title = f"Round {state.round}, turn {turn}" if uses_dice(state.setup) else f"Turn {turn}"
    return Chapter(turn, title, acting.to_act if acting else None, scenes)
