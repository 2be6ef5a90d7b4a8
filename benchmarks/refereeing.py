"""Whole games of full armies, self-played by careless hands and refereed from sightings, with no pictures.

A play is recorded rightly if the record has its every effect: the move, the wounds and the dizziness, on figures of the
right player and kind, in the right place. Nobody answers a question.
 With dice, what a camera cannot see is tapped: dice, blows, throws that
hit a third figure, idle goes, and moves too short to show; and calls are allowed.
Run from the project's root: python benchmarks/refereeing.py [--games N] [--only KIND] [--seed N]
"""

import argparse
import math
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, cast

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from msgspec.structs import replace
from scipy.optimize import linear_sum_assignment

from benchmarks.sloppy import Camera, Habits, Hands, between, step
from companion.computer import greedy
from companion.journal import Journal
from companion.play.disputes import Disputes
from companion.play.recorder import GameRecorder, unwrap
from companion.play.referee.figures import FigureReader
from companion.play.referee.observed import apart_mm
from companion.rules import Action, Figure, Game, Player, Point, Setup, State, after, options
from companion.rules import commands as do
from companion.rules import events as ev
from companion.rules.content import army_figures, built_in, roster_figures
from companion.rules.queries import (
    body,
    creature_of,
    dice_due,
    enemies,
    finger_of,
    full_move_mm,
    gap_mm,
    standing,
    survives,
)
from companion.rules.setups import lay_out

RIGHT_SHARE = 0.997
KINDS = {"indignity": 0.8, "three-players": 0.08, "skirmish": 0.06, "dizzy-indignity": 0.06}  # Shares of the games.
POINTS = 30
FIELD = ((-650.0, -420.0), (650.0, -420.0), (650.0, 420.0), (-650.0, 420.0))
SQUARE_FIELD = ((-550.0, -550.0), (550.0, -550.0), (550.0, 550.0), (-550.0, 550.0))
SKIRMISH_FIELD = ((-300.0, -200.0), (300.0, -200.0), (300.0, 200.0), (-300.0, 200.0))
SHOWS_MM = 45  # A move this long cannot be taken for a nudge.
SAME_PLACE_MM = 45  # A figure may be crumpled and nudged before the camera next sees it.
STANDING_MM = 28  # A figure this near to its target attacks without moving.
ROOM_MM = 15
TRUSTED_MM = 8
THROWS = 0.3  # Of the blows in Dizzy Indignity.
MOST_CALLS = 3
MOST_TURNS = 400
IDLE = 0.1  # The chance that a figure sits a turn out.
RASH = 0.05  # And that it would make an attack that is the end of it.
PATIENT_ROUNDS = 12  # After these it always would, so that every game ends.


def setup_of(kind: str, rng: Random) -> Setup:
    """Armies of the full thirty points, about a third of them in frogs; or ten fighters a side."""
    content, names = built_in(), ("red", "blue", "green")[: 3 if kind == "three-players" else 2]
    players = tuple(Player(name, rng.randint(70, 90)) for name in names)
    if kind == "skirmish":
        rosters = [rng.choice(list(content.rosters.values())) for _ in names]
        teams = [roster_figures(name, rng.choices(roster, k=10)) for name, roster in zip(names, rosters, strict=True)]
        rows = zip(teams, (-150.0, 150.0), strict=True)
        figures = [replace(f, at=(n * 55.0 - 250, y)) for team, y in rows for n, f in enumerate(team)]
        return Setup("skirmish", players, tuple(figures), field=SKIRMISH_FIELD, anywhere=True)
    figures = []
    for name in names:
        army: list[str] = []
        while (left := POINTS - sum(content.creatures[each].cost for each in army)) > 0:
            dear = [each for each, creature in content.creatures.items() if 1 < creature.cost <= left]
            army.append(rng.choice(dear) if dear and left > POINTS / 3 else "frog")
        figures += army_figures(name, army)
    game = cast(Any, "dizzy-indignity" if kind == "dizzy-indignity" else "indignity")
    field = SQUARE_FIELD if len(names) > 2 else FIELD
    return lay_out(Setup(game, players, tuple(figures), {"deploy": "3.5"}, field=field))


def quick_turn(game: Game, rng: Random, frantic: bool) -> Iterator[Action]:
    """A turn of Indignity by a player who attacks what is nearest, or else advances. It asks little of the rules."""
    figures, acted = standing(game.state, game.state.to_act), False
    for name in rng.sample([figure.id for figure in figures], len(figures)):
        if game.state.outcome or (acted and rng.random() < IDLE):
            continue
        verdicts = (game.decide(command) for command in _ideas(game.state, game.state.figures[name], rng))
        legal = (verdict for verdict in verdicts if isinstance(verdict, Action))
        if action := next((each for each in legal if frantic or _has_room(game.state, each)), None):
            acted = True
            yield action
    if not game.state.outcome:
        yield cast(Action, game.decide(do.End()))


def _has_room(state: State, action: Action) -> bool:
    """Whether an attacker ends on no other figure, and plainly nearer to its target than to any other enemy."""
    walk, blow = (next((e for e in action.events if isinstance(e, kind)), None) for kind in (ev.Moved, ev.Attacked))
    if not (isinstance(walk, ev.Moved) and isinstance(blow, ev.Attacked)):
        return True
    figure = state.figures[walk.figure]
    others = (f for f in state.figures.values() if f.on_table and f.id not in (figure.id, blow.target))
    there = body(figure, walk.path[-1])
    return not any(there.is_within(body(other), ROOM_MM * (other.player != figure.player)) for other in others)


def _ideas(state: State, figure: Figure, rng: Random) -> Iterator[do.Command]:
    foes = sorted(enemies(state, figure), key=lambda foe: gap_mm(figure, foe))
    allowance_mm = full_move_mm(state, figure)
    rash = rng.random() < RASH or state.round > PATIENT_ROUNDS
    prey = [foe for foe in foes if rash or survives(state, figure, foe)]
    for foe in (foe for foe in prey[:3] if gap_mm(figure, foe) <= allowance_mm):
        attack = do.Attack((figure.id,), foe.id)
        yield do.Seen(replace(attack, at=figure.at)) if gap_mm(figure, foe) < STANDING_MM else attack
    assert figure.at is not None
    goal = (prey or foes)[0].at or (0, 0)
    for _ in range(6):
        length_mm, aim = rng.uniform(SHOWS_MM, allowance_mm), step(goal, rng.uniform(0, 150), rng)
        to = between(figure.at, aim, length_mm / max(math.dist(figure.at, aim), 1))
        there, half_mm = body(figure, to), finger_of(state, figure.player)[1]
        others = [other for other in state.figures.values() if other.on_table and other.id != figure.id]
        inside = all(abs(to[axis]) < max(corner[axis] for corner in state.field) - 30 for axis in (0, 1))
        if inside and not any(there.is_within(body(o), half_mm * (o.player != figure.player)) for o in others):
            yield do.Move(figure.id, to)


def _dizzy_ideas(state: State, figure: Figure, rng: Random) -> Iterator[do.Command]:
    for idea in map(unwrap, _ideas(state, figure, rng)):
        if isinstance(idea, do.Attack) and rng.random() < THROWS:
            squares = rng.randint(1, creature_of(state, figure).throw_range)
            yield do.Throw(figure.id, idea.target, rng.choice(("cw", "ccw")), squares)
        elif isinstance(idea, do.Attack):
            yield replace(idea, at=None, roll=rng.randint(1, 6))
        elif not (figure.travelled_mm or figure.attacked):
            yield idea


def dice_turn(game: Game, rng: Random) -> Iterator[Action]:
    """The next commands of a game with dice: Skirmish by the greedy player, Dizzy Indignity by the quick one."""
    state = game.state
    if state.active and options.uses_fingers(state.setup):
        figure = state.figures[state.active]
        ideas = _dizzy_ideas(state, figure, rng) if figure.state == "standing" and state.actions_left else ()
        legal = (verdict for verdict in map(game.decide, ideas) if isinstance(verdict, Action))
        yield next((each for each in legal if _has_room(state, each)), None) or cast(Action, game.decide(do.End()))
        return
    due = [do.Dice(name, tuple(rng.randint(1, 6) for _ in range(n))) for name, n in dice_due(game.state).items()]
    for command in due or greedy(game.state, rng):
        rolled = isinstance(command, do.Attack | do.Melee | do.Shoot)
        yield cast(Action, game.decide(replace(command, roll=rng.randint(1, 6)) if rolled else command))


class _NoJournal:
    def append(self, *_: object) -> None:
        """Nothing is stored: the record is compared in memory."""


class Match:
    """One true game, and the referee's record of it."""

    def __init__(self, kind: str, seed: int, habits: Habits) -> None:
        self._rng, self._habits = Random(f"{kind} {seed}"), habits
        setup = setup_of(kind, self._rng)
        self.truth, self.record = Game(setup), Game(setup)
        self._recorder = GameRecorder(self.record, cast(Journal, _NoJournal()), "", self._rng)
        self._recorder.app_rolls = False
        self._disputes = Disputes()
        self._reader = FigureReader(self._recorder, self._disputes)
        self._hands = Hands(self.truth, self._rng, habits)
        self._camera = Camera(self.truth.state, self._rng, habits)
        self._dice = options.uses_dice(self.truth.setup)
        self._unshown = True
        self._carried: set[str] = set()  # Moved, and not yet seen where they are.
        self.counts: Counter[str] = Counter(games=1)
        self.questions: list[tuple[int, str]] = []
        self._open: set[str] = set()

    def play(self) -> Counter[str]:
        """Play to the end, and count what went right."""
        self._show(clear=True)
        while not self.truth.state.outcome and self.truth.state.turn < MOST_TURNS:
            truth, rng = self.truth, self._rng
            for action in dice_turn(truth, rng) if self._dice else quick_turn(truth, rng, self._habits.frantic):
                self._carry_out(action)
        self._show(clear=True)
        missed, invented = self.mistakes()
        winners = {game.state.outcome and game.state.outcome.winner for game in (self.truth, self.record)}
        unasked = len(winners) > 1 and not self._asked_about(missed + invented)
        return self.counts + Counter(
            plays=_plays(effects_of(self.truth)),
            wrong=max(_plays(missed), _plays(invented)),
            wrong_winner=len(winners) > 1,
            wrong_winner_unasked=unasked,
            questions=len(self.questions),
        )

    def mistakes(self) -> tuple[list["Effect"], list["Effect"]]:
        """The true effects that the record lacks, and those in the record that never happened."""
        true, recorded = effects_of(self.truth), effects_of(self.record)
        fit = [[_fit(one, other) for other in recorded] for one in true]
        missed, invented = dict(enumerate(true)), dict(enumerate(recorded))
        for n, k in zip(*linear_sum_assignment(fit, maximize=True), strict=True):
            if fit[n][k]:
                del missed[n], invented[k]
        return [e for e in missed.values() if not e.slight], [e for e in invented.values() if not e.slight]

    def _asked_about(self, mistakes: list["Effect"]) -> bool:
        """Whether a question came within a round of the first mistake."""
        first = min((effect.turn for effect in mistakes), default=0)
        return any(0 <= turn - first <= len(self.truth.setup.players) for turn, _ in self.questions)

    def _carry_out(self, action: Action) -> None:
        landings = {event.figure: event.at for event in action.events if isinstance(event, ev.Dizzied)}
        flights_mm = [apart_mm(at, self.truth.state.figures[name].at) for name, at in landings.items()]
        tapped_throw = len(landings) > 1 or any(flight_mm < SHOWS_MM for flight_mm in flights_mm)
        tapped_throw |= isinstance(action.command, do.Throw) and not landings  # The thrower fell to retaliation.
        if tapped_throw:
            self._trust_the_screen()
            if not isinstance(verdict := self.truth.decide(action.command), Action):
                return
            action = verdict
        before, command = self.truth.state, action.command
        later = after(before, action)
        walks = [e for e in action.events if isinstance(e, ev.Moved) and e.path]
        shows = not tapped_throw and any(math.dist(e.path[0], e.path[-1]) > SHOWS_MM for e in walks)
        idle = isinstance(command, do.End) and isinstance(self.truth.standing[-1].command, do.Activate)
        if self._dice and not shows and (idle or not isinstance(command, do.End | do.Activate)):
            self._tap(command)
        if isinstance(command, do.End) and not self._dice and not any(f.acted for f in before.figures.values()):
            self._pass(later.to_act)
        struck = {event.target for event in action.events if isinstance(event, ev.Attacked)}
        if struck & self._carried and not self._habits.frantic:
            self._show(clear=True)
        self.truth.commit(action)
        for walk in walks:
            for foul in self._hands.carry(before, walk.figure, walk.path[-1]):
                self._show(clear=foul, foul=foul)
        self._carried |= {walk.figure for walk in walks}
        if shows and self._dice and isinstance(command, do.Attack):
            self._roll(command)
        for event in action.events:
            if isinstance(event, ev.Dizzied):
                self._hands.places[event.figure] = later.figures[event.figure].at
        hurt = [
            e.figure for e in action.events if isinstance(e, ev.Hurt | ev.Fell) and getattr(e, "state", "") != "fainted"
        ]
        for name in dict.fromkeys(hurt):
            if name in self._carried and not (later.figures[name].on_table or self._habits.frantic):
                self._show(clear=True)
            elif walks:
                self._settle()
            if options.uses_fingers(before.setup) or not later.figures[name].on_table:
                self._hands.handle(name, take_away=not (walks or self._habits.frantic))
        for walk in walks:
            self._hands.brush(walk.figure)
        if walks or hurt or isinstance(command, do.Throw):
            self._settle()

    def _trust_the_screen(self) -> None:
        """Who is in a throw's way hangs on a millimetre, so players tap it, and go by the companion's measurements."""
        self._show(clear=True)
        pieces = self._reader.pieces()
        for name, figure in self.truth.state.figures.items():
            at = self.record.state.figures[pieces[self._camera.labels[name]].id].at
            if figure.on_table and figure.at and at and 0 < math.dist(at, figure.at) < TRUSTED_MM:
                self.truth.play(do.Place(name, at))

    @property
    def _is_given_up(self) -> bool:
        """Players switch off a referee that is so far out of step. Every later play counts as wrong."""
        return len(self._disputes.calls) > MOST_CALLS

    def _settle(self) -> None:
        self._unshown = True
        if self._rng.random() >= self._habits.merged:
            self._show()

    def _show(self, clear: bool = False, foul: bool = False) -> None:
        sighting = self._camera.look(self._hands.places, self._hands.poses, clear)
        if not self._is_given_up:
            self._reader.read(sighting)
        self._unshown = not clear
        self._carried = {name for name in self._carried if not self._camera.has_seen(name)}
        called = [call for call in self._hear() if call.call == "too_far"]
        self.counts["false_calls"] += max(0, len(called) - foul)
        self.counts["fouls"] += foul
        for name in list(self._disputes.calls) if self._dice and clear else ():  # They are at the screen, and allow it.
            self._reader.overrule(name)
        self.counts["missed_calls"] += foul and not self._disputes.calls

    def _hear(self) -> tuple[Any, ...]:
        calls, _ = self._disputes.take_announcements()
        self._recorder.take_fresh()
        texts = {question.text for question in self._disputes.questions}
        self.questions += [(self.truth.state.turn, text) for text in sorted(texts - self._open)]
        self._open = texts
        return calls

    def _pass(self, following: str | None) -> None:
        """A player who does nothing at all says so, until the screen shows the next player."""
        self._show(clear=True)
        for _ in self.truth.setup.players:
            if self.record.state.to_act == following and self.record.state.turn > self.truth.state.turn:
                break
            self._reader.play(do.End(), "tap")

    def _roll(self, attack: do.Attack) -> None:
        """The attacker has come up. The players say that it does not throw, and roll when they are asked to."""
        self._show(clear=True)
        for question in self._disputes.questions:
            if "throw?" in question.text:
                self._disputes.answer(question, question.yes)
                self.questions = [asked for asked in self.questions if asked[1] != question.text]
        if self._recorder.offer_roll(attack.roll or 1, "typed"):
            self._reader.catch_up()

    def _tap(self, command: do.Command) -> None:
        """Players who tap take their hands away, and first end or begin any go that the screen has not."""
        if self._unshown:
            self._show(clear=True)
        state, taps = self.truth.state, list[do.Command]()
        names = {label: figure.id for label, figure in self._reader.pieces().items()}
        ours = {name: names[label] for name, label in self._camera.labels.items()}
        for turn in range(self.record.state.turn, state.turn + 1):
            begun = [n for n, then in enumerate(self.truth.states) if then.turn == turn and then.active]
            if begun and not (turn == self.record.state.turn and self.record.state.active):
                taps.append(do.Activate(ours[self.truth.states[begun[0]].active or ""]))
            if begun and (turn < state.turn or not state.active):
                taps.append(do.End())
        fields: dict[str, object] = {
            key: ours[value] for key in ("figure", "target") if (value := getattr(command, key, None))
        }
        fields |= {"figures": tuple(ours[name] for name in command.figures)} if isinstance(command, do.Attack) else {}
        tapped = replace(command, **fields)
        taps.append(tapped if isinstance(command, do.End | do.Throw) else do.Seen(tapped))
        for each in () if self._is_given_up else taps:
            self._reader.play(each, "tap")
        self._hear()


class Effect(NamedTuple):
    """What became of a figure, and where. It goes by player and kind, since like figures may go by either name."""

    what: tuple[object, ...]
    at: Point
    play: object  # The same for all the effects of one play.
    turn: int
    slight: bool = False  # A move so short that it may fairly be recorded as none.


def effects_of(game: Game) -> list[Effect]:
    """Every move, wound and throw of a game. A figure's moves in one go count as one."""
    effects, moves, began = [], dict[object, Effect](), dict[object, Point]()
    for number, (before, action) in enumerate(zip(game.states, game.standing[1:], strict=False)):
        for event in action.events:
            if not isinstance(event, ev.Moved | ev.Hurt | ev.Dizzied):
                continue
            figure, go = before.figures[event.figure], (before.turn, event.figure)
            who = figure.player, figure.kind
            if isinstance(event, ev.Moved) and event.path:
                slight = math.dist(began.setdefault(go, event.path[0]), event.path[-1]) < SHOWS_MM
                slight |= not game.states[number + 1].figures[figure.id].on_table
                moves[go] = Effect((*who, "moved"), event.path[-1], number, before.turn, slight)
            elif isinstance(event, ev.Hurt):
                harm = min(event.amount, (figure.falls_at or 1) - figure.damage)
                at = moves[go].at if event.retaliation and go in moves and moves[go].play == number else figure.at
                effects.append(Effect((*who, "hurt", harm), at or (0, 0), number, before.turn))
            elif isinstance(event, ev.Dizzied):
                effects.append(Effect((*who, "dizzied", event.amount), event.at or (0, 0), number, before.turn))
    return sorted([*effects, *moves.values()], key=lambda effect: effect.turn)


def _fit(one: Effect, other: Effect) -> float:
    """What pairing two effects is worth: nothing unless they are the same, and most if both need a pair."""
    if one.what != other.what or math.dist(one.at, other.at) > SAME_PLACE_MM:
        return 0.0
    return 3 - one.slight - other.slight - min(abs(one.turn - other.turn), 10) / 100


def _plays(effects: list[Effect]) -> int:
    return len({effect.play for effect in effects})


def simulate(kind: str, seeds: range, habits: Habits | None = None) -> Counter[str]:
    """The counts of so many games."""
    return sum((Match(kind, seed, habits or Habits()).play() for seed in seeds), Counter())


def main() -> int:
    """Print each figure with its target. The exit status is 1 on a miss."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--seed", type=int, default=2000, help="the first seed; tune on others")
    parser.add_argument("--frantic", action="store_true", help="add habits that often leave no way to tell")
    parser.add_argument("--only", choices=list(KINDS))
    args, total = parser.parse_args(), Counter[str]()
    for kind, share in KINDS.items():
        if args.only in (None, kind):
            began, games = time.process_time(), args.games if args.only else max(1, round(args.games * share))
            total += (counts := simulate(kind, range(args.seed, args.seed + games), Habits(frantic=args.frantic)))
            print(f"{kind}: {_told(counts)}; {time.process_time() - began:.0f} s", flush=True)
    print(f"all: {_told(total)}\ntargets: {RIGHT_SHARE:.1%} right, and no wrong winner unasked")
    return int(1 - total["wrong"] / total["plays"] < RIGHT_SHARE or total["wrong_winner_unasked"] > 0)


def _told(counts: Counter[str]) -> str:
    return (
        f"{counts['games']} games, {1 - counts['wrong'] / counts['plays']:.2%} of {counts['plays']} plays right, "
        f"{counts['wrong_winner']:d} wrong winners ({counts['wrong_winner_unasked']:d} unasked), "
        f"{counts['questions'] / counts['games']:.2f} questions a game, {counts['false_calls']} false too-far calls, "
        f"{counts['missed_calls']} of {counts['fouls']} missed"
    )


if __name__ == "__main__":
    sys.exit(main())
