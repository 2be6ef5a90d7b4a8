"""The likeliest hypotheses, table after table, and reading the past again when a later table shows it was misseen."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import msgspec

from companion.play.referee.hypothesis import Hypothesis, fork, parted_in
from companion.play.referee.model import NUDGE_MM, OFTEN, SHIFT_MM, SOMETIMES, STILL_MM, USUAL, Prior
from companion.play.referee.observed import Observation, Table, apart_mm, centre_of, differs
from companion.play.referee.search import identity
from companion.play.referee.search.ranking import MARGIN, rank
from companion.rules import State
from companion.vision import Tracked

WIDTH = 10  # Hypotheses kept. The time for a table grows with it.
MOST_ALIKE = 3  # Of those, how many may differ only in who has moved from where. More would crowd out real rivals.
MOST_TABLES = 60  # How far back the past can be read again: about two rounds of full armies.
HYSTERESIS = 0.3  # The record is rewritten only for a hypothesis that is likelier by this much, so it does not flicker.

Tap = Callable[[Hypothesis], Sequence[Hypothesis]]  # What something that the players said makes of a hypothesis.
Rewrite = dict[str, tuple[int, Tracked | None]]  # By label: from which moment a piece is taken to have lain how.


class _Moment(NamedTuple):
    hypotheses: Sequence[Hypothesis]  # Before it.
    news: Observation | Tap


class Beam:
    """`hypotheses` holds the likeliest first."""

    def __init__(self, *hypotheses: Hypothesis) -> None:
        self.hypotheses: Sequence[Hypothesis] = hypotheses
        self._moments: list[_Moment] = []

    @classmethod
    def first_look(cls, state: State, seen: Observation) -> "Beam":
        """The figures that are out of place have either to be put back, or were played while the camera was away."""
        table, labels = seen.table, {name: name for name in state.figures}
        before = {name: piece for name, piece in table.items() if not state.figures[name].on_table}
        for figure in (figure for figure in state.figures.values() if figure.at and figure.on_table):
            assert figure.at
            piece = table.get(figure.id) or Tracked(figure.id, figure.player or "", figure.kind, figure.at, ())
            before[figure.id] = replace(piece, centre_mm=figure.at, hidden=False)
        off_mm = {name: apart_mm(centre_of(table.get(name)), piece.centre_mm) for name, piece in before.items()}
        astray = frozenset(name for name, mm in off_mm.items() if mm > SHIFT_MM)
        nudged = {name: before.get(name) for name in table if STILL_MM < off_mm.get(name, SHIFT_MM) <= SHIFT_MM}
        tidy = Hypothesis(state, table, labels, unexplained=nudged, astray=astray.union(nudged), tidying=bool(astray))
        tidy = rank([tidy], Observation(table))[0]
        if not astray:
            return cls(tidy)
        seen = msgspec.structs.replace(seen, after_gap=True, first_look=True)
        played = [
            each
            for each in rank([Hypothesis(state, before, labels)], seen)
            if 2 * len(each.astray | set(each.missing())) < len(astray) and (each.steps or not each.unrolled)
        ]
        # Until play goes on or somebody says otherwise, a table out of place is only that.
        return cls(*_likeliest([tidy.but(cost=played[0].cost - HYSTERESIS), *played], [])) if played else cls(tidy)

    @property
    def best(self) -> Hypothesis:
        return self.hypotheses[0]

    def see(self, seen: Observation) -> None:
        """Take in a settled table."""
        before = self.hypotheses
        self._moments.append(_Moment(before, seen))
        self.hypotheses = _advance(before, seen)
        for rewrite, cost in self._rewrites(before[0], seen.table):
            if rewrite:
                self._read_again(rewrite, cost, before[0])
        del self._moments[:-MOST_TABLES]

    def tap(self, tap: Tap) -> None:
        """Take in something that the players said. Hypotheses that it cannot be true of are dropped."""
        self._moments = [*self._moments[-MOST_TABLES:], _Moment(self.hypotheses, tap)]
        self.hypotheses = _advance(self.hypotheses, tap)

    def _rewrites(self, before: Hypothesis, table: Table) -> Iterator[tuple[Rewrite, float]]:
        """Other things that earlier tables may really have held, each with its cost."""
        changed = [label for label, piece in before.table.items() if differs(piece, table.get(label))]
        if len(changed) > identity.CROWD:
            return
        surprise = self.best.cost - before.cost
        # A piece that is back was never gone.
        back = [label for label in table if label not in before.table]
        yield self._runs(back, lambda _, piece: piece is None, table), Prior.UNSEEN

        # A piece that shows changed may have changed as soon as it was hidden.
        shown = [label for label in changed if before.table[label].hidden]
        hidden = self._runs(shown, lambda _, piece: piece is not None and piece.hidden, table)
        since = [self._moments[start].hypotheses[0] for start, _ in hidden.values()]
        if hidden:  # So may the others that the same hand hid, though they showed sooner, and any taken for one.
            start = min(start for start, _ in hidden.values())
            covered = [p for p in self._moments[start + 1].hypotheses[0].table.values() if p.hidden]
            covered += filter(None, (before.piece(name) for name in before.calls if before.may_be_hidden_twin(name)))
            hidden = {p.id: (start, table.get(p.id)) for p in covered if differs(p, table.get(p.id))} | hidden
        if any(then.state is not before.state or before.unexplained for then in since):
            yield hidden, OFTEN
        if hidden and self.best.calls:  # Or with a like piece, which was taken for it.
            for number, (hypotheses, news) in list(enumerate(self._moments))[start + 1 : -1]:
                if isinstance(news, Observation) and identity.changed(hypotheses[0], news):
                    yield {label: (max(first, number), piece) for label, (first, piece) in hidden.items()}, USUAL

        # A piece that makes no sense now was never at its last place: it rolled there, paused there, or was misseen.
        if surprise > Prior.FOUL:
            moved_on = [label for label in changed if label in table]
            stays = self._runs(moved_on, lambda label, piece: not differs(piece, before.table[label]), table)
            for label, (start, _) in stays.items():
                then = self._moments[start].hypotheses[0]
                earlier = then.table.get(label)
                away_mm, home_mm = (
                    apart_mm(centre_of(earlier), each[label].centre_mm) for each in (before.table, table)
                )
                is_back = home_mm <= NUDGE_MM and then.state.turn >= before.state.turn - 1
                is_brief = start >= len(self._moments) - 3
                if away_mm > SHIFT_MM and (is_back or is_brief):
                    yield {label: (start, earlier)}, Prior.UNSEEN

    def _runs(self, labels: list[str], holds: Callable[[str, Tracked | None], bool], table: Table) -> Rewrite:
        """Put each piece as it is now back through the unbroken run of earlier tables of which something holds."""
        rewrite: Rewrite = {}
        for label in labels:
            for number in reversed(range(len(self._moments) - 1)):
                if isinstance(news := self._moments[number].news, Observation):
                    if not holds(label, news.table.get(label)):
                        break
                    rewrite[label] = number, table.get(label)
        return rewrite

    def _read_again(self, rewrite: Rewrite, cost: float, recorded: Hypothesis) -> None:
        """Read the past as rewritten. It takes the place of the old past if it is likelier."""
        start, moments = min(since for since, _ in rewrite.values()), list[_Moment]()
        latest = self._moments[-1].news
        assert isinstance(latest, Observation)
        hypotheses: Sequence[Hypothesis] = [each.costing(cost) for each in self._moments[start].hypotheses[:MOST_ALIKE]]
        for number, (_, news) in enumerate(self._moments[start:], start):
            if isinstance(news, Observation) and number < len(self._moments) - 1:
                news = _rewritten(news, {label: p for label, (since, p) in rewrite.items() if since <= number}, latest)
            moments.append(_Moment(hypotheses, news))
            hypotheses = _advance(hypotheses, news)
            if not hypotheses or hypotheses[0].cost > self.best.cost + MARGIN:
                return
        if hypotheses[0].cost < self.best.cost:
            self._moments[start:] = moments
        self.hypotheses = _likeliest([*self.hypotheses, *hypotheses], [recorded])


def _rewritten(seen: Observation, pieces: Mapping[str, Tracked | None], latest: Observation) -> Observation:
    """An earlier table with these pieces in it. Who else they may be is as the latest table has it."""
    costs = {pair: cost for pair, cost in seen.match_costs.items() if pair[0] not in pieces}
    costs |= {pair: cost for pair, cost in latest.match_costs.items() if pair[0] in pieces}
    table = {label: piece for label, piece in {**seen.table, **pieces}.items() if piece}
    return msgspec.structs.replace(seen, table=table, match_costs=costs)


def _advance(hypotheses: Sequence[Hypothesis], news: Observation | Tap) -> list[Hypothesis]:
    if isinstance(news, Observation):
        return _likeliest(rank(hypotheses, news), hypotheses[:1])
    return _likeliest([later for each in hypotheses for later in news(each)], hypotheses[:1])


def _toll(rival: Hypothesis, recorded: Sequence[Hypothesis]) -> float:
    """How much likelier a rival must be to rewrite the record. Players who let that stand for long bear it out."""
    turns = max((old.state.turn - parted_in(old, rival) for old in recorded), default=0)
    return min(HYSTERESIS * (1 + turns), SOMETIMES)


def _likeliest(hypotheses: Sequence[Hypothesis], recorded: Sequence[Hypothesis]) -> list[Hypothesis]:
    """The few worth keeping. Of those that have come to the same thing, one that goes on from the record stands."""
    if len(hypotheses) < 2:
        return list(hypotheses)

    def goes_on(hypothesis: Hypothesis) -> bool:
        return any(fork(hypothesis, old) == len(old.steps) for old in recorded)

    merged: dict[Hashable, Hypothesis] = {}
    for each in sorted(hypotheses, key=lambda each: each.cost)[: WIDTH * MOST_ALIKE]:
        first = merged.setdefault(key := each.signature(), each)
        if each is not first and each.cost < first.cost + SOMETIMES and not goes_on(first) and goes_on(each):
            merged[key] = each.but(cost=first.cost)
    best, *rivals = sorted(
        merged.values(), key=lambda each: each.cost + (0 if goes_on(each) else _toll(each, recorded))
    )
    kept, alike = [best], Counter([best.outcome()])
    for rival in rivals:
        stale = len(best.steps) - fork(best, rival) > 2 * MOST_TABLES
        if (
            rival.cost < best.cost + MARGIN
            and (best.unrolled or not rival.unrolled)
            and not stale
            and len(kept) < WIDTH
        ):
            alike[outcome := rival.outcome()] += 1
            kept += [rival] * (alike[outcome] <= MOST_ALIKE)
    return kept
