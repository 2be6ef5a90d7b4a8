"""Trying a command before it is sent, to show what would come of it."""

from dataclasses import dataclass

from msgspec.structs import replace

from companion.play.orders import summed
from companion.play.recorder import unwrap, with_roll
from companion.rules import FACES, Action, Refusal, State, decide, options, tell
from companion.rules import commands as do
from companion.rules import events as ev
from companion.rules.queries import readied

_CONSEQUENCES = (ev.Hurt, ev.Healed, ev.Dizzied, ev.Fell, ev.Ended)


@dataclass(frozen=True)
class CommandPreview:
    """`before` is the state that `command` meets, once the `preamble` is done."""

    preamble: tuple[do.Command, ...]
    before: State
    command: do.Command
    refusal: Refusal | None
    events: tuple[ev.Event, ...]  # If any roll hits, and any measurement is overruled.

    @property
    def possible(self) -> bool:
        return self.refusal is None or self.refusal.can_overrule

    @property
    def blow(self) -> ev.Attacked | None:
        return next((each for each in self.events if isinstance(each, ev.Attacked)), None)

    @property
    def commands(self) -> tuple[do.Command, ...]:
        return (*self.preamble, do.Overrule(self.command) if self.refusal else self.command)

    @property
    def consequences(self) -> list[str]:
        """Who would be hurt, in words: first whatever is certain, and then whatever hangs on the die."""
        events = [each for each in summed(Action(self.command, self.events)).events if isinstance(each, _CONSEQUENCES)]
        by_chance = self.blow and self.blow.needed is not None and self.blow.target
        hits = (n for n, each in enumerate(events) if isinstance(each, ev.Hurt) and each.figure == by_chance)
        cut = next(hits, len(events))
        certain, chancy = (
            " ".join(tell(self.before, Action(self.command, tuple(part)))) for part in (events[:cut], events[cut:])
        )
        return list(filter(None, [certain, chancy and f"On a hit: {chancy}"]))


def preview(state: State, figure_id: str, command: do.Command) -> CommandPreview:
    preamble, before = readied(state, figure_id)
    rolls = options.uses_dice(state.setup) and isinstance(unwrap(command), do.Attack | do.Melee | do.Shoot)
    trial = with_roll(command, FACES[-1]) if rolls else command
    verdict = decide(before, trial)
    refusal = verdict if isinstance(verdict, Refusal) else None
    if refusal and refusal.can_overrule:
        verdict = decide(before, do.Overrule(trial))
    if isinstance(verdict, Refusal):
        return CommandPreview(preamble, before, command, replace(refusal or verdict, cause="rule"), ())
    return CommandPreview(preamble, before, command, refusal, verdict.events)
