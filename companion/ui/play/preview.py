"""Trying a command before it is sent, to show what would come of it."""

from dataclasses import dataclass

from msgspec.structs import replace

from companion.play.orders import summed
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
    def commands(self) -> tuple[do.Command, ...]:
        return (*self.preamble, do.Overrule(self.command) if self.refusal else self.command)

    @property
    def consequences(self) -> list[str]:
        """Who would be hurt, in words: first whatever is certain, and then whatever hangs on the die."""
        events = [each for each in summed(Action(self.command, self.events)).events if isinstance(each, _CONSEQUENCES)]
        blow = next((each for each in self.events if isinstance(each, ev.Attacked) and each.needed is not None), None)
        hits = (n for n, each in enumerate(events) if blow and isinstance(each, ev.Hurt) and each.figure == blow.target)
        cut = next(hits, len(events))
        certain, chancy = (
            " ".join(tell(self.before, Action(self.command, tuple(part)))) for part in (events[:cut], events[cut:])
        )
        return list(filter(None, [certain, chancy and f"On a hit: {chancy}"]))


def preview(state: State, figure_id: str, command: do.Command) -> CommandPreview:
    preamble, before = readied(state, figure_id)
    trial = _lucky(command) if options.uses_dice(state.setup) else command
    verdict = decide(before, trial)
    refusal = verdict if isinstance(verdict, Refusal) else None
    if refusal and refusal.can_overrule:
        verdict = decide(before, do.Overrule(trial))
    if isinstance(verdict, Refusal):
        return CommandPreview(preamble, before, command, replace(refusal or verdict, cause="rule"), ())
    return CommandPreview(preamble, before, command, refusal, verdict.events)


def _lucky(command: do.Command) -> do.Command:
    if isinstance(command, do.Seen):
        return do.Seen(_lucky(command.command))
    return replace(command, roll=FACES[-1]) if isinstance(command, do.Attack | do.Melee | do.Shoot) else command
