"""Putting into words how two stories differ: as a question with a yes and a no, or as a correction."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from companion.play.recorder import unwrap
from companion.play.referee import costs
from companion.play.referee.fits import label_of
from companion.play.referee.story import CAMERA, Step, Story, fork, parted_in, profile
from companion.rules import State, kind_name, name_of, options
from companion.rules import events as ev
from companion.rules.commands import Attack, Move, Place, Throw
from companion.rules.spelling import counted, listed, sentence

ASKED_ROUNDS = 2  # Nobody remembers further back.


@dataclass(frozen=True)
class Doubt:
    """The first answer is the best story's, and the second its rival's. `claim` sorts other stories between them."""

    text: str
    answers: tuple[str, str]
    figure: str | None
    claim: Callable[[Story], Hashable]


def is_worth_asking(best: Story, rival: Story) -> bool:
    """Whether a rival is close, and parted lately enough to be remembered. Less doubt will do if much hangs on it."""
    lately = best.state.turn - parted_in(best, rival) <= ASKED_ROUNDS * len(best.state.setup.players)
    grave = _stakes(best) != _stakes(rival)
    close = rival.cost < best.cost + (costs.ASK_GRAVE if grave else costs.ASK) or best.tidying
    return close and (lately or grave) and not best.unrolled


def _stakes(story: Story) -> object:
    """Who has won, and what kind of figure each piece is."""
    kinds = {label: story.state.figures[name].kind for name, label in story.labels.items()}
    return story.state.outcome and story.state.outcome.winner, kinds if options.uses_fingers(story.state.setup) else {}


def doubt_between(best: Story, rival: Story) -> Doubt | None:
    """What to ask so as to choose between two stories, or None if they are the same game."""
    if best.outcome() == rival.outcome():
        return None
    shared = fork(best, rival)
    finders = (_about_gap, _about_identity, _about_throw, _about_attack, _about_turn, _about_fate)
    return next((doubt for find in finders if (doubt := find(best, rival, shared))), None)


def correction(old: Story, new: Story) -> str | None:
    """One sentence on how the record has been rewritten, unless only places were."""
    shared = fork(old, new)
    if old.tidying and not new.tidying:
        return f"Caught up: {_summary(new.steps)}."
    if all(isinstance(step.action.command, Place) for step in old.steps[shared:]):
        return None
    was = {old.labels[name]: figure for name, figure in old.state.figures.items()}
    for name, now in new.state.figures.items():
        before, called = was[new.labels[name]], name_of(new.state, name)
        if now.on_table and not before.on_table:
            return f"I was wrong: {called} is still in the game."
        if now.on_table and now.kind == before.kind and now.damage < before.damage:
            return f"I was wrong: {called} was not hit."
    if _blows(new, shared) - _blows(old, shared) and new.outcome() != old.outcome():
        return "I was wrong about who attacked whom, and have put the record right."
    return "I misread the last moves, and have put the record right."


def standing_attacks(steps: tuple[Step, ...]) -> list[str]:
    """A sentence for each attack that was read from its victim alone, since nobody saw the attacker move."""
    said = []
    for step in steps:
        attack, state = unwrap(step.action.command), step.before
        if isinstance(attack, Attack) and step.source == CAMERA and attack.at == state.figures[attack.figures[0]].at:
            names = name_of(state, attack.figures[0]), name_of(state, attack.target)
            said.append(sentence("{} attacked {} where it stood. Undo if it did not.".format(*names)))
    return said


def _yes_first(so: bool, yes: str = "Yes", no: str = "No") -> tuple[str, str]:
    return (yes, no) if so else (no, yes)


def _about_gap(best: Story, rival: Story, _: int) -> Doubt | None:
    if best.tidying == rival.tidying:
        return None
    text = (
        f"Did play go on while the camera was away? It looks as if {_summary((rival if best.tidying else best).steps)}."
    )
    answers = _yes_first(rival.tidying, "Yes, catch up", "No, put the figures back")
    return Doubt(text, answers, None, lambda story: story.tidying)


def _summary(steps: tuple[Step, ...]) -> str:
    turns: dict[tuple[int, str | None], Counter[type]] = {}
    for step in steps:
        kind = type(unwrap(step.action.command))
        if kind in (Move, Attack, Throw):
            turns.setdefault((step.before.turn, step.before.to_act), Counter())[kind] += 1
    words: dict[type, tuple[str, str]] = {
        Move: ("move", "moves"),
        Attack: ("attack", "attacks"),
        Throw: ("throw", "throws"),
    }
    told = [
        f"{who} made {listed([counted(n, *words[k]) for k, n in acts.items()])}" for (_, who), acts in turns.items()
    ]
    return ", then ".join(told) or "figures were moved"


def _about_identity(best: Story, rival: Story, _: int) -> Doubt | None:
    theirs = {label: rival.state.figures[name] for name, label in rival.labels.items()}
    for name, label in best.labels.items():
        mine, other = best.state.figures[name], theirs[label]
        if other.id == name or not mine.on_table or label not in best.table or profile(mine) == profile(other):
            continue
        text = f"Is the marked figure {name_of(best.state, name)}?"
        if mine.kind == other.kind and not other.on_table:
            text = f"Is the marked {kind_name(mine.kind) or 'figure'} still in the game, and not a casualty?"
        elif mine.kind == other.kind and mine.damage != other.damage:
            text = (
                f"Is the marked {kind_name(mine.kind)} the {'more' if mine.damage > other.damage else 'less'} hurt one?"
            )
        elif mine.kind == other.kind and mine.die != other.die:
            text = f"Is the marked {kind_name(mine.kind) or 'figure'} the one with the {mine.die}?"

        def claim(story: Story, label: str = label) -> Hashable:
            return next(profile(story.state.figures[n]) for n, own in story.labels.items() if own == label)

        return Doubt(text, ("Yes", "No, swap them"), name, claim)
    return None


def _throws(story: Story, since: int) -> tuple[Throw, ...]:
    return tuple(c for step in story.steps[since:] if isinstance(c := unwrap(step.action.command), Throw))


def _about_throw(best: Story, rival: Story, shared: int) -> Doubt | None:
    mine, theirs = _throws(best, shared), _throws(rival, shared)
    throw = next((throw for throw in (*mine, *theirs) if (throw in mine) != (throw in theirs)), None)
    if throw is None:
        return None
    other = next((each for each in theirs if each.target == throw.target and each not in mine), None)
    answers = _yes_first(throw in mine, no=f"No, {label_of(other)}" if other and throw in mine else "No")
    text = f"Was {name_of(best.state, throw.target)} thrown {label_of(throw)}?"
    return Doubt(text, answers, throw.target, lambda story: throw in _throws(story, shared))


def _blows(story: Story, since: int) -> Counter[tuple[str, str]]:
    events = (event for step in story.steps[since:] for event in step.action.events)
    return Counter((event.figure, event.target) for event in events if isinstance(event, ev.Attacked))


def _about_attack(best: Story, rival: Story, shared: int) -> Doubt | None:
    mine, theirs = _blows(best, shared), _blows(rival, shared)
    blow = next(iter((mine - theirs) or (theirs - mine)), None)
    if blow is None:
        return None
    again = " again" * bool(mine[blow] and theirs[blow])
    text = f"Did {name_of(best.state, blow[0])} attack {name_of(best.state, blow[1])}{again}?"
    return Doubt(text, _yes_first(mine[blow] > theirs[blow]), blow[0], lambda story: _blows(story, shared)[blow])


def _about_turn(best: Story, rival: Story, _: int) -> Doubt | None:
    if best.state.turn == rival.state.turn:
        return None
    early, late = sorted((best, rival), key=lambda story: story.state.turn)
    skipped = next((step.before for step in late.steps if step.before.turn == early.state.turn + 1), late.state)
    called = next(iter(best.calls or rival.calls), None)
    return Doubt(f"Has {skipped.to_act} had a turn?", _yes_first(late is best), called, lambda story: story.state.turn)


def _about_fate(best: Story, rival: Story, _: int) -> Doubt | None:
    def is_in(state: State, name: str) -> bool:
        return state.figures[name].on_table

    name = next((n for n in best.state.figures if is_in(best.state, n) != is_in(rival.state, n)), None)
    if name is None or name in best.missing():  # A missing figure has a question of its own.
        return None
    text = f"Is {name_of(best.state, name)} still in the game?"
    return Doubt(text, _yes_first(is_in(best.state, name)), name, lambda story: is_in(story.state, name))
