"""Putting into words how two hypotheses differ: as a question, as a correction to offer, or as one that was made."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from companion.play.recorder import unwrap
from companion.play.referee.fits import label_of
from companion.play.referee.hypothesis import Hypothesis, Step, blow_in, fork, harmed, profile
from companion.rules import State, kind_name, name_of
from companion.rules.commands import Attack, Move, Place, Throw
from companion.rules.events import Dizzied
from companion.rules.spelling import counted, listed, sentence


@dataclass(frozen=True)
class Doubt:
    """The first answer is the best hypothesis's, and the second its rival's."""

    text: str
    answers: tuple[str, str]
    figure: str | None
    claim: Callable[[Hypothesis], Hashable]  # Sorts other hypotheses between the two.
    instead: str  # What the rival holds, as the players would say it.


def doubt_between(best: Hypothesis, rival: Hypothesis) -> Doubt | None:
    """What to ask so as to choose between two hypotheses, if they differ in anything that players could answer for."""
    shared = fork(best, rival)
    finders = (_about_gap, _about_identity, _about_throw, _about_train, _about_attack, _about_fate, _about_turn)
    return next((doubt for find in finders if (doubt := find(best, rival, shared))), None)


def correction(old: Hypothesis, new: Hypothesis) -> str | None:
    """One sentence on how the record has been rewritten, unless only places were."""
    shared = fork(old, new)
    if old.tidying and not new.tidying:
        return f"Caught up: {_summary(new.steps)}."
    if all(isinstance(step.action.command, Place) for step in old.steps[shared:]):
        return None
    was = {old.labels[name]: figure for name, figure in old.state.figures.items()}
    for name, now in new.state.figures.items():
        before = was[new.labels[name]]
        if now.on_table and not before.on_table:
            return f"I was wrong: {name_of(new.state, name)} is still in the game."
        if now.on_table and now.kind == before.kind and now.damage < before.damage:
            return f"I was wrong: {name_of(new.state, name)} was not hit."
    if new.state.turn < old.state.turn and new.state.phase == "act":
        return f"That was no move. It is still {new.state.to_act}'s turn."
    if _blows(new, shared) - _blows(old, shared) and new.outcome() != old.outcome():
        return "I was wrong about who attacked whom, and have put the record right."
    return "I misread the last moves, and have put the record right."


def inferences(steps: Iterable[Step]) -> list[str]:
    """A sentence for each blow that was read from its victim alone."""
    said = []
    for step in (step for step in steps if step.inferred):
        state, blow = step.before, blow_in(step)
        if blow is None:
            said.append(
                f"{name_of(state, harmed(step.action)[0])} was taken off, so it has fallen. Undo if it has not."
            )
        else:
            stood = getattr(unwrap(step.action.command), "at", None) == state.figures[blow[0]].at
            what = f"{name_of(state, blow[0])} attacked {name_of(state, blow[1])}{' where it stood' * stood}"
            said.append(f"{what}. Undo if it did not.")
    return [sentence(each) for each in said]


def joined(old: State, new: State) -> list[str]:
    """A sentence for each figure that was hidden at deployment, and has just shown."""
    back = [f for f in new.figures.values() if f.surrendered and f.on_table and not old.figures[f.id].on_table]
    return [f"Now I can see {name_of(new, figure.id)}, so it joins the game." for figure in back]


def attack_question(state: State, attacker: str, target: str, again: bool = False) -> str:
    return f"Did {name_of(state, attacker)} attack {name_of(state, target)}{' again' * again}?"


def attack_claim(state: State, attacker: str, target: str, did: bool) -> str:
    return sentence(f"{name_of(state, attacker)} {'attacked' if did else 'did not attack'} {name_of(state, target)}")


def _yes_first(so: bool, yes: str = "Yes", no: str = "No") -> tuple[str, str]:
    return (yes, no) if so else (no, yes)


def _about_gap(best: Hypothesis, rival: Hypothesis, _: int) -> Doubt | None:
    if best.tidying == rival.tidying:
        return None
    played = rival if best.tidying else best
    text = f"Did play go on while the camera was away? It looks as if {_summary(played.steps)}."
    answers = _yes_first(rival.tidying, "Yes, catch up", "No, put the figures back")
    instead = f"{'We played on' if best.tidying else 'Nobody played'} while the camera was away."
    return Doubt(text, answers, None, lambda each: each.tidying, instead)


def _summary(steps: tuple[Step, ...]) -> str:
    turns: dict[tuple[int, str | None], Counter[str]] = {}
    for step in steps:
        if isinstance(command := unwrap(step.action.command), Move | Attack | Throw):
            turns.setdefault((step.before.turn, step.before.to_act), Counter())[type(command).__name__.lower()] += 1
    told = [
        f"{who} made {listed([counted(n, word) for word, n in plays.items()])}" for (_, who), plays in turns.items()
    ]
    return ", then ".join(told) or "figures were moved"


def _about_identity(best: Hypothesis, rival: Hypothesis, _: int) -> Doubt | None:
    theirs = {label: rival.state.figures[name] for name, label in rival.labels.items()}
    for name, label in best.labels.items():
        mine, other = best.state.figures[name], theirs[label]
        if other.id == name or not mine.on_table or label not in best.table or profile(mine) == profile(other):
            continue
        if profile(best.state.figures[other.id]) == profile(mine):
            continue  # They are alike, so it is what befell them that differs.
        text, marked = f"Is the marked figure {name_of(best.state, name)}?", kind_name(mine.kind) or "figure"
        if mine.kind == other.kind and not other.on_table:
            text = f"Is the marked {marked} still in the game, and not a fallen one?"
        elif mine.kind == other.kind and mine.king != other.king:
            text = f"Is the marked {marked} {'the king' if mine.king else 'a plain one, and not the king'}?"
        elif mine.kind == other.kind and mine.damage != other.damage:
            text = f"Is the marked {marked} the {'more' if mine.damage > other.damage else 'less'} hurt one?"
        elif mine.kind == other.kind and mine.die != other.die:
            text = f"Is the marked {marked} the one with the {mine.die}?"

        def claim(each: Hypothesis, label: str = label) -> Hashable:
            return next(profile(each.state.figures[n]) for n, own in each.labels.items() if own == label)

        instead = f"You mixed up {name_of(best.state, name)} and {name_of(best.state, other.id)}."
        return Doubt(text, ("Yes", "No, swap them"), name, claim, instead)
    return None


def _throws(hypothesis: Hypothesis, since: int) -> tuple[Throw, ...]:
    return tuple(c for step in hypothesis.steps[since:] if isinstance(c := unwrap(step.action.command), Throw))


def _about_throw(best: Hypothesis, rival: Hypothesis, shared: int) -> Doubt | None:
    mine, theirs = _throws(best, shared), _throws(rival, shared)
    throw = next((throw for throw in (*mine, *theirs) if (throw in mine) != (throw in theirs)), None)
    if throw is None:
        return None
    other = next((each for each in theirs if each.target == throw.target and each not in mine), None)
    answers = _yes_first(throw in mine, no=f"No, {label_of(other)}" if other and throw in mine else "No")
    victim = name_of(best.state, throw.target)
    instead = sentence(f"{victim} was thrown {label_of(other)}" if other else f"{victim} was not thrown")
    text = f"Was {victim} thrown {label_of(throw)}?"
    return Doubt(text, answers, throw.target, lambda each: throw in _throws(each, shared), instead)


def _riders(hypothesis: Hypothesis, since: int) -> Counter[str]:
    """The figures of the trains in turns that are over. Until then, hands may yet set them down."""
    steps = (step for step in hypothesis.steps[since:] if step.before.turn < hypothesis.state.turn)
    return Counter(event.figure for step in steps for event in step.action.events if isinstance(event, Dizzied))


def _about_train(best: Hypothesis, rival: Hypothesis, shared: int) -> Doubt | None:
    mine, theirs = _riders(best, shared), _riders(rival, shared)
    name = next(iter((mine - theirs) or (theirs - mine)), None)
    if name is None or best.state.turn != rival.state.turn:
        return None
    called, was_hit = name_of(best.state, name), mine[name] > theirs[name]
    text, instead = f"Was {called} in the way of the throw?", sentence(f"{called} was{' not' * was_hit} in the way")
    return Doubt(text, _yes_first(was_hit), name, lambda each: _riders(each, shared)[name], instead)


def _blows(hypothesis: Hypothesis, since: int) -> Counter[tuple[str, str]]:
    return Counter(filter(None, map(blow_in, hypothesis.steps[since:])))


def _about_attack(best: Hypothesis, rival: Hypothesis, shared: int) -> Doubt | None:
    mine, theirs = _blows(best, shared), _blows(rival, shared)
    blow = next(iter((mine - theirs) or (theirs - mine)), None)
    if blow is None:
        return None
    text = attack_question(best.state, *blow, again=bool(mine[blow] and theirs[blow]))
    other = next(iter(theirs - mine), None)
    instead = attack_claim(best.state, *(other or blow), did=bool(other))
    return Doubt(text, _yes_first(mine[blow] > theirs[blow]), blow[0], lambda each: _blows(each, shared)[blow], instead)


def _about_fate(best: Hypothesis, rival: Hypothesis, _: int) -> Doubt | None:
    def is_in(hypothesis: Hypothesis, name: str) -> bool:
        return hypothesis.state.figures[name].on_table

    same = (name for name, label in best.labels.items() if rival.labels[name] == label)
    name = next((name for name in same if is_in(best, name) != is_in(rival, name)), None)
    if name is None or name in best.missing():  # A missing figure has a question of its own.
        return None
    called = name_of(best.state, name)
    instead = sentence(f"{called} {'is still in the game' if is_in(rival, name) else 'has fallen'}")
    text = f"Is {called} still in the game?"
    return Doubt(text, _yes_first(is_in(best, name)), name, lambda each: is_in(each, name), instead)


def _about_turn(best: Hypothesis, rival: Hypothesis, _: int) -> Doubt | None:
    if best.state.turn == rival.state.turn:
        return None
    early, late = sorted((best, rival), key=lambda each: each.state.turn)
    skipped = next((step.before for step in late.steps if step.before.turn == early.state.turn + 1), late.state)
    text, called = f"Has {skipped.to_act} had a turn?", next(iter(best.calls or rival.calls), None)
    instead = f"{skipped.to_act} has had a turn" if late is rival else f"it is still {rival.state.to_act}'s turn"
    return Doubt(text, _yes_first(late is best), called, lambda each: each.state.turn, sentence(instead))
