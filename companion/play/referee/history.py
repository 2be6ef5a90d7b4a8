"""The likeliest stories, table after table, and reading the past again when a later table shows it was misseen."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec

from companion.play.referee import costs
from companion.play.referee.observed import CLEAR_MM, STILL_MM, Table, apart_mm, centre_of, differs
from companion.play.referee.search.change import Evidence
from companion.play.referee.search.readings import rank
from companion.play.referee.story import Story, fork
from companion.rules import State
from companion.vision import Tracked

MOST_STORIES = 10
MOST_ALIKE = 3  # Of those, how many may differ only in who has moved from where.
MOST_TABLES = 60  # How far back the past can be read again: about two rounds of full armies.
MOST_UNDONE = 150  # A story that parted from the best more actions ago than this is given up.
PREFER_TIDYING = 0.5  # Until play goes on or somebody says otherwise, a table out of place is only that.
STEADINESS = 0.2  # The record is rewritten only for a story that is likelier by this much...
NOT_WORTH_REWRITING = 2.0  # ...or by this much, if both have come to the same thing.

Tap = Callable[[Story], Sequence[Story]]  # What something that the players said makes of a story.
Rewrite = dict[str, tuple[int, Tracked | None]]  # By label: from which moment a piece is taken to have lain how.


class _Moment(NamedTuple):
    stories: Sequence[Story]  # Before it.
    news: Evidence | Tap


class History:
    """`stories` holds the likeliest first."""

    def __init__(self, *stories: Story) -> None:
        self.stories: Sequence[Story] = stories
        self._moments: list[_Moment] = []

    @classmethod
    def first_look(cls, state: State, table: Table, doubts: Sequence[tuple[str, str]]) -> "History":
        """The figures that are out of place have either to be put back, or were played while the camera was away."""
        labels = {name: name for name in state.figures}
        recorded = {f.id: Tracked(f.id, f.player or "", f.kind, f.at, ()) for f in state.figures.values() if f.at}
        same = {
            name: piece for name, piece in table.items() if name not in recorded or not state.figures[name].on_table
        }
        before = {
            name: replace(piece, pose=table[name].pose) if name in table else piece
            for name, piece in recorded.items()
            if state.figures[name].on_table
        } | {name: piece for name, piece in same.items() if name in recorded}
        off_mm = {name: apart_mm(centre_of(table.get(name)), piece.centre_mm) for name, piece in before.items()}
        astray = frozenset(name for name, mm in off_mm.items() if mm > CLEAR_MM)
        nudged = {name: before.get(name) for name in table if STILL_MM < off_mm.get(name, CLEAR_MM) <= CLEAR_MM}
        tidy = Story(state, table, labels, unread=nudged, astray=astray.union(nudged), tidying=bool(astray))
        tidy = rank([tidy], Evidence(table))[0]
        if not astray:
            return cls(tidy)
        played = rank([Story(state, before, labels)], Evidence(table, doubts, after_gap=True, first_look=True))
        played = [story for story in played if 2 * len(story.astray | set(story.missing())) < len(astray)]
        played = [story for story in played if not story.unrolled or story.steps]
        return cls(*_likeliest([tidy.but(cost=played[0].cost - PREFER_TIDYING), *played], [])) if played else cls(tidy)

    @property
    def best(self) -> Story:
        return self.stories[0]

    def see(self, evidence: Evidence) -> None:
        """Take in a settled table."""
        before = self.stories
        self._moments.append(_Moment(before, evidence))
        self.stories = _advance(before, evidence)
        for rewrite, cost in self._second_thoughts(before[0], evidence.table):
            self._read_again(rewrite, cost, before[0])
        del self._moments[:-MOST_TABLES]

    def tap(self, tap: Tap) -> None:
        """Take in something that the players said. Stories that it cannot be true of are dropped."""
        self._moments = [*self._moments[-MOST_TABLES:], _Moment(self.stories, tap)]
        self.stories = _advance(self.stories, tap)

    def _second_thoughts(self, before: Story, table: Table) -> Iterator[tuple[Rewrite, float]]:
        """Other things that earlier tables may really have held, each with its cost."""
        back = [label for label in table if label not in before.table]
        if missed := self._rewrite(back, lambda _, piece: piece is None, table):
            yield missed, costs.CAMERA_MISSED

        shown = [label for label, was in before.table.items() if was.hidden and differs(was, table.get(label))]
        unseen = self._rewrite(shown, lambda _, piece: piece is not None and piece.hidden, table)
        since = (self._moments[start].stories[0] for start, _ in unseen.values())
        if any(len(then.steps) < len(before.steps) or before.unread for then in since):
            yield unseen, costs.CHANGED_UNSEEN

        attackers = [before.labels[name] for name, figure in before.state.figures.items() if figure.attacked]
        gone_on = [label for label in attackers if label in table and differs(before.table.get(label), table[label])]
        if self.best.cost - before.cost > costs.FOUL:
            paused = self._rewrite(gone_on, lambda label, piece: not differs(piece, before.table.get(label)), table)
            for label, (start, _) in paused.items():
                yield {label: (start, self._moments[start].stories[0].table.get(label))}, costs.PAUSE

    def _rewrite(self, labels: list[str], holds: Callable[[str, Tracked | None], bool], table: Table) -> Rewrite:
        """Put each piece as it is now back through the unbroken run of earlier tables of which something holds."""
        rewrite: Rewrite = {}
        for label in labels:
            for number in reversed(range(len(self._moments) - 1)):
                news = self._moments[number].news
                if isinstance(news, Evidence):
                    if not holds(label, news.table.get(label)):
                        break
                    rewrite[label] = number, table.get(label)
        return rewrite

    def _read_again(self, rewrite: Rewrite, cost: float, recorded: Story) -> None:
        """Read the past as rewritten. It takes the place of the old past if it is likelier."""
        start, moments = min(since for since, _ in rewrite.values()), list[_Moment]()
        stories: Sequence[Story] = [story.costing(cost) for story in self._moments[start].stories]
        for number, moment in enumerate(self._moments[start:-1], start):
            news = moment.news
            if isinstance(news, Evidence):
                pieces = {
                    **news.table,
                    **{label: piece for label, (since, piece) in rewrite.items() if since <= number},
                }
                news = msgspec.structs.replace(news, table={label: piece for label, piece in pieces.items() if piece})
            moments.append(_Moment(stories, news))
            if not (stories := _advance(stories, news)):
                return
        moments.append(_Moment(stories, self._moments[-1].news))
        stories = _advance(stories, moments[-1].news)
        if stories[0].cost < self.best.cost:
            self._moments[start:] = moments
        self.stories = _likeliest([*self.stories, *stories], [recorded])


def _advance(stories: Sequence[Story], news: Evidence | Tap) -> list[Story]:
    if isinstance(news, Evidence):
        return _likeliest(rank(stories, news), stories[:1])
    return _likeliest([later for story in stories for later in news(story)], stories[:1])


def _likeliest(stories: Sequence[Story], recorded: Sequence[Story]) -> list[Story]:
    """The few worth keeping. Of those that have come to the same thing, one that goes on from the record stands."""
    if len(stories) < 2:
        return list(stories)

    def goes_on(story: Story) -> bool:
        return any(fork(story, old) == len(old.steps) for old in recorded)

    merged: dict[Hashable, Story] = {}
    for story in sorted(stories, key=lambda story: story.cost):
        first = merged.setdefault(key := story.signature(), story)
        if story.cost < first.cost + NOT_WORTH_REWRITING and not goes_on(first) and goes_on(story):
            merged[key] = story.but(cost=first.cost)
    best, *rivals = sorted(merged.values(), key=lambda story: story.cost - STEADINESS * goes_on(story))
    kept, alike = [best], Counter([best.outcome()])
    for story in rivals:
        stale = len(best.steps) - fork(best, story) > MOST_UNDONE
        if story.cost < best.cost + costs.KEEP and (best.unrolled or not story.unrolled) and not stale:
            alike[outcome := story.outcome()] += 1
            kept += [story] * (alike[outcome] <= MOST_ALIKE)
    return kept[:MOST_STORIES]
