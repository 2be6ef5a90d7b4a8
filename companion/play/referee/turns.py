"""Passing the turn, and asking about the attacks that a camera cannot see."""

from functools import partial

from companion.play.disputes import Answer, Disputes
from companion.play.recorder import GameRecorder
from companion.play.referee.observed import opponent
from companion.rules import Action, Refusal, State, kind_name, name_of, options
from companion.rules.commands import Attack, Command, End, Seen
from companion.rules.queries import standing

MOST_NAMED = 4  # Answers that name one attacker each. More would not fit beside the table.


def standing_attacks(state: State, player: str | None) -> list[Attack]:
    """The attacks that a player's figures could make without moving, and have not."""
    idle = [figure for figure in standing(state, player) if not figure.attacked and not figure.acted]
    return [Attack((figure.id,), enemy.id, figure.at) for figure in idle if (enemy := opponent(state, figure))]


def end_turn(recorder: GameRecorder, disputes: Disputes, source: str = "camera") -> Action | Refusal:
    """End the turn, and ask once whether its engaged figures attacked standing still."""
    state, before = recorder.state, recorder.mark()
    unseen = options.uses_fingers(state.setup) and not options.uses_dice(state.setup)  # With dice, an attack is rolled.
    attacks = [each for each in standing_attacks(state, state.to_act) if recorder.allows(Seen(each))] if unseen else []
    verdict = recorder.play(End(), source)
    if attacks and isinstance(verdict, Action):
        ended = recorder.mark()

        def answer(made: list[Attack]) -> Answer:
            commands: list[Command] = [Seen(attack) for attack in made]
            return partial(recorder.amend, before, commands)

        answers: dict[str, Answer] = {"No": None, "Yes" if len(attacks) == 1 else "Yes, all": answer(attacks)}
        for attack in attacks[:MOST_NAMED] if len(attacks) > 1 else ():
            kinds = [kind_name(state.figures[name].kind) for name in (attack.figures[0], attack.target)]
            answers.setdefault("Only a {} on the {}".format(*kinds), answer([attack]))
        one = attacks[0]
        text = f"Did {state.to_act}'s {len(attacks)} figures in a fight attack where they stood?"
        if len(attacks) == 1:
            text = f"Did {name_of(state, one.figures[0])} attack {name_of(state, one.target)} where it stood?"
        disputes.ask(
            f"stood {state.to_act}",
            text,
            answers,
            lambda: recorder.holds(ended) and recorder.state.turn <= state.turn + len(state.setup.players),
            one.figures[0],
        )
    return verdict


def pass_to(recorder: GameRecorder, disputes: Disputes, player: str | None) -> None:
    """End this turn, and any that went by unseen, until it is a player's."""
    for _ in recorder.state.setup.players:
        end_turn(recorder, disputes)
        if recorder.state.to_act == player or recorder.state.phase != "act":
            return
