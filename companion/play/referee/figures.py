"""The referee for games with figures. It keeps the record, the calls and the questions to the likeliest story."""

from collections.abc import Callable, Mapping
from functools import partial

from companion.play.disputes import Answer, Disputes
from companion.play.recorder import Entry, GameRecorder
from companion.play.referee import costs, doubts
from companion.play.referee.history import History
from companion.play.referee.observed import CLEAR_MM, apart_mm, centre_of, infers_attacks
from companion.play.referee.reserves import is_reserve
from companion.play.referee.search.change import Evidence
from companion.play.referee.search.turns import end_turn
from companion.play.referee.story import Step, Story, fork, parted_in, without
from companion.play.referee.taps import after_tap, allows, as_meant
from companion.play.updates import Ghost
from companion.rules import Action, Figure, name_of
from companion.rules.commands import Command, Correct, End, Place, Retreat, Seen
from companion.vision import Sighting


class FigureReader:
    """Reads only what hands have changed since the last look, so an undo or a tap is never taken for a move."""

    def __init__(self, recorder: GameRecorder, disputes: Disputes) -> None:
        self._recorder, self._disputes = recorder, disputes
        self._history: History | None = None  # None until the camera has looked.
        self._base = self._latest = recorder.mark()  # Where on the record the stories' steps begin and end.
        self._recorded = Story(recorder.state, {}, {name: name for name in recorder.state.figures})
        self._held: Evidence | None = None  # A table that waits for a die to be rolled.
        self._topics: set[str] = set()  # Of the questions that stand.
        self._first_answers: dict[tuple[str, str], str] = {}
        self._thrower: str | None = None  # The players have said that it is about to throw.

    def read(self, sighting: Sighting) -> None:
        """Take in a settled table."""
        table = {piece.id: piece for piece in sighting.figures if piece.id in self._recorded.labels}
        if self._history is None:
            self._base, state = self._recorder.mark(), self._recorder.state
            deployed = {name: piece for name, piece in table.items() if not is_reserve(state, state.figures[name])}
            self._history = History.first_look(state, deployed, sighting.doubts)
            self._record()
            if len(deployed) < len(table):  # A reserve is in view already, and joins as if it had just shown.
                self.read(sighting)
        else:
            self._held = Evidence(table, sighting.doubts, sighting.after_gap)
            self.catch_up()

    def pieces(self) -> dict[str, Figure]:
        """The figure that each of the camera's labels stands for, as it lies."""
        return {label: self.as_observed(name) for name, label in self._recorded.labels.items()}

    def as_observed(self, name: str) -> Figure:
        """A figure as it lies. One that is not seen is given as recorded."""
        table = self._held.table if self._held else self._recorded.table
        return self._recorded.but(state=self._recorder.state, table=table).lying(name)

    def catch_up(self) -> None:
        """Take in what has been played without the camera, and read whatever waited for that."""
        self._notice_record()
        while self._history and not self._recorder.pending_attack:
            evidence, self._held = self._held, None
            if evidence or self._recorded.unread:
                self._history.see(evidence or Evidence(self._recorded.table, is_new=False))
            if not self._record():
                break

    def discard_pending_moves(self) -> None:
        """Call after undo or redo. What differs from the table now is shown as ghosts."""
        if self._history:
            story = self._recorded
            table, self._held = self._held.table if self._held else story.table, None
            self._restart(Story(self._recorder.state, table, story.labels, astray=story.astray, laxness=story.laxness))

    def cancel_attack(self) -> None:
        """The attack that waits for its die was none. Go on with the likeliest story that lacks it, if there is one."""
        self._notice_record()
        self._recorder.pending_attack = None
        stories = self._history.stories if self._history and self._recorded.unrolled else ()
        if others := [story for story in stories if not (story.unrolled or story.waiting)]:
            self._choose(others)
            self.catch_up()
        else:
            self.discard_pending_moves()

    def overrule(self, name: str) -> None:
        """Let a called figure stay where it lies. The log says that the call was overruled."""
        self._notice_record()
        call, recorder = self._recorded.calls.get(name), self._recorder
        if call:
            self._restart(self._recorded)
            verdicts = [recorder.insist(command, "tap") for command in call.remedy]
            if not (verdicts and isinstance(verdicts[-1], Action)) and not recorder.pending_attack:
                recorder.play(self._recorded.seat(name), "tap")
            self._restart(self._recorded.settled(name), rebase=False)
            self.catch_up()

    def accept_table(self) -> None:
        """Play the likeliest legal turns that explain the table, and record any other figure where it lies."""
        self._notice_record()
        if not self._history:
            return
        self._choose([story for story in self._history.stories if not story.tidying] or [self._recorded])
        self.catch_up()
        for _ in self._recorder.state.figures:  # Letting one call stand may bring on another.
            for name in list(self._recorded.calls)[:1]:
                self.overrule(name)
        story, ghosts = self._recorded, self.ghosts()
        for ghost in ghosts:
            if ghost.seen_at:
                self._recorder.play(story.seat(ghost.figure), "tap")
        unread = {**story.unread, **{ghost.figure: None for ghost in ghosts if not ghost.seen_at}}
        self._restart(story.but(state=self._recorder.state, astray=frozenset(), tidying=False, unread=unread))

    def corrections(self) -> dict[str, Callable[[], object]]:
        return {}

    def ghosts(self) -> tuple[Ghost, ...]:
        """The figures that do not lie where the game has them, but for any in the middle of an attack."""
        story, state = self._recorded, self._recorder.state
        if not self._history or state.phase == "over":
            return ()
        places = {name: centre_of(story.piece(name)) for name, f in state.figures.items() if f.on_table and f.at}
        return tuple(
            Ghost(name, state.figures[name].at, seen_at=at and story.lying(name).at)
            for name, at in places.items()
            if name in story.calls
            or (apart_mm(at, state.figures[name].at) > CLEAR_MM and (at is None or name not in story.unread))
        )

    # Between the stories and the record.

    def _restart(self, story: Story, rebase: bool = True) -> None:
        """Go on with one story and no past."""
        if rebase:
            self._base = self._latest = self._recorder.mark()
            story = story.but(steps=())
        self._history, self._recorded = History(story), story
        self._show()

    def _notice_record(self) -> None:
        """Add to every story the actions that have gone on the record without the camera."""
        if not self._history:
            return
        if not self._recorder.holds(self._latest):
            self.discard_pending_moves()
        done = self._recorder.game.standing
        for number in range(self._base.count + len(self._recorded.steps), len(done)):
            shown = self._recorded
            _, source, dice_from = self._recorder.entry(done[number])
            step = Step(done[number], source, shown.state, dice_from)
            self._history.tap(partial(after_tap, step, shown))
            self._keep(shown.after(step.action, source))
            self._recorded = self._history.best
        self._latest = self._recorder.mark()

    def _keep(self, recorded: Story) -> None:
        """A tap never rewrites the record, so the story that is on it stays first."""
        assert self._history
        stories = self._history.stories
        self._history.stories = sorted(stories, key=lambda story: fork(story, recorded) < len(recorded.steps))

    def _record(self) -> bool:
        """Make the record tell the best story. True if a die was then rolled, so that there may be more to read."""
        assert self._history
        old, new, recorder = self._recorded, self._history.best, self._recorder
        shared = fork(old, new)
        if old.unrolled:
            recorder.pending_attack = None
        entries = [Entry(step.action.command, step.source, step.dice_from) for step in new.steps[shared:]]
        recorder.revise(recorder.mark(len(old.steps) - shared), entries, lenient=True)
        told = {step.action.command for step in old.steps[shared:]}
        added = tuple(step for step in new.steps[shared:] if step.action.command not in told)
        said = [doubts.correction(old, new), *doubts.standing_attacks(added), *_joined(old, new)]
        self._disputes.notice = " ".join(filter(None, said)) or self._disputes.notice
        self._recorded, self._latest = new, recorder.mark()
        rolled = new.unrolled is not None and isinstance(recorder.play(new.unrolled), Action)
        self._notice_record()
        self._show()
        return rolled

    def reconsider(self, command: Command) -> Command:
        """If the record refuses a command and a likely story allows it, the record is what was wrong."""
        shown = self._recorded
        if not self._history or len(self._history.stories) == 1 or allows(shown, command):
            return command
        likely = [story for story in self._history.stories if story.cost < shown.cost + costs.WRONG_TAP]
        if willing := [story for story in likely if allows(story, as_meant(command, shown, story))]:
            self._choose(willing)
        return as_meant(command, shown, self._recorded)

    def close_turn(self, source: str) -> None:
        """End the turn, with any attack that was waiting to be told from a throw."""
        self._decide()
        recorder = self._recorder
        if self._history and not recorder.pending_attack and isinstance(recorder.game.decide(End()), Action):
            self._history.tap(partial(end_turn, source=source))
            self._record()

    def _decide(self) -> None:
        """A figure that has come up to an enemy is not going to throw it."""
        if self._recorded.waiting:
            self._history = History(self._recorded)
            self._held = Evidence(self._recorded.table, may_wait=False, is_new=False)
            self.catch_up()

    def _choose(self, stories: list[Story]) -> None:
        self._history = History(*stories)
        self._record()

    # Calls and questions.

    def _show(self) -> None:
        story, disputes = self._recorded, self._disputes
        for name in disputes.calls.keys() - story.calls.keys():
            del disputes.calls[name]
        for call in story.calls.values():
            disputes.call(call)
        self._topics, asked = set(), self._topics
        self._ask_rivals(asked)
        if story.state.phase != "over":
            self._ask_ignored(story)
            self._ask_missing(story, asked)
        self._thrower = self._thrower if self._thrower == story.waiting else None
        if story.waiting and not self._thrower:
            text = f"Does {name_of(story.state, story.waiting)} attack, and not throw?"
            throws = partial(setattr, self, "_thrower", story.waiting)
            self._ask("throw", text, {"No, it throws": throws, "Yes, it attacks": self._decide}, story.waiting)

    def _ask(self, topic: str, text: str, answers: Mapping[str, Answer], figure: str | None) -> None:
        self._topics.add(topic)
        self._disputes.ask(topic, text, answers, lambda: topic in self._topics, figure)

    def _ask_rivals(self, asked: set[str]) -> None:
        """One question for each turn that a close rival tells differently."""
        assert self._history
        (best, *rivals), texts = self._history.stories, set[str]()
        for rival in (rival for rival in rivals if doubts.is_worth_asking(best, rival)):
            topic = f"doubt {parted_in(best, rival)}"
            soon_shown = best.due != rival.due and infers_attacks(best.state) and best.state.phase != "over"
            if topic in self._topics or (soon_shown and topic not in asked and not best.tidying):
                continue  # A figure that was hit is about to be crumpled or cleared away, which will tell.
            if (doubt := doubts.doubt_between(best, rival)) and doubt.text not in texts:
                texts.add(doubt.text)
                if self._first_answers.setdefault((topic, doubt.text), doubt.answers[0]) != doubt.answers[0]:
                    continue  # A later table has answered it the other way, and the players have been told.
                sides = [partial(self._side_with, doubt, story) for story in (best, rival)]
                self._ask(topic, doubt.text, dict(zip(doubt.answers, sides, strict=True)), doubt.figure)

    def _side_with(self, doubt: doubts.Doubt, chosen: Story) -> None:
        assert self._history
        self._notice_record()
        stories = [story for story in self._history.stories if doubt.claim(story) == doubt.claim(chosen)]
        self._choose(stories or [self._recorded])
        self._disputes.notice = None

    def _ask_ignored(self, story: Story) -> None:
        for name, (call, _) in story.ignored.items():
            if call.ghost.at and story.state.figures[name].on_table:
                answers: dict[str, Answer] = {
                    "Yes, let it stand": partial(self._say, name),
                    "No, it goes back": partial(self._say, name, Place(name, call.ghost.at)),
                }
                self._ask(f"ignored {name}", f"Play went on after a call. {call.why} Does it stand?", answers, name)

    def _ask_missing(self, story: Story, asked: set[str]) -> None:
        state = story.state
        for name in story.missing():
            topic = f"gone {name}"
            if topic not in asked and story.is_near_hidden_enemy(name):
                continue  # Its attacker may be under the hand.
            answers: dict[str, Answer] = {
                "Yes, only lifted": partial(self._say, name),
                "No, slain": partial(self._say, name, Correct(name, state="slain")),
                "No, retreated": partial(self._say, name, Seen(Retreat(name)), Correct(name, state="retreated")),
            }
            self._ask(topic, f"Is {name_of(state, name)} still in the game? It has left the field.", answers, name)

    def _say(self, name: str, *commands: Command) -> None:
        """The players have settled what became of a figure. The first of the commands that is allowed is played."""
        self._notice_record()
        story = self._recorded
        self._restart(story.settled(name).but(ignored=without(story.ignored, [name])))
        any(isinstance(self._recorder.play(command, "tap"), Action) for command in commands)


def _joined(old: Story, new: Story) -> list[str]:
    back = [
        f for f in new.state.figures.values() if f.surrendered and f.on_table and not old.state.figures[f.id].on_table
    ]
    return [f"Now I can see {name_of(new.state, figure.id)}, so it joins the game." for figure in back]
