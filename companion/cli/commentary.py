"""A watched game, told in the terminal."""

import math
from contextlib import nullcontext
from pathlib import Path

from calibration.errors import CalibrationError
from calibration.fitting.view import check_view
from calibration.table import Table
from companion.awake import stay_awake
from companion.cli.output import report, warn
from companion.play.camera.headless import Follower, Report
from companion.play.session import Session
from companion.play.updates import Call, Question, Snapshot
from companion.rules import name_of, orders, prompt, tell
from companion.rules.notation.writing import summary
from companion.rules.spelling import counted, listed, sentence
from companion.vision import Frame, Recorder, Source
from companion.voice.script import Script, within_limit
from companion.voice.speaker import GET_A_VOICE, NO_VOICE
from companion.voice.voice import Voice

LAST_PHOTO_S = 10.0  # How long a camera waits after the game for the hands to leave the last photo.


def commentate(
    referee: Follower,
    source: Source,
    as_json: bool,
    record: Path | None = None,
    speak: bool = False,
    logged: bool = True,
) -> None:
    """Referee a source until it ends, or a live one until the game does, and print each settled table."""
    voice = Voice("all" if speak else "off")
    if speak and voice.is_missing:
        warn(f"{NO_VOICE} {GET_A_VOICE}")
    commentary, fitted = _Commentary(referee, as_json, voice), referee.table
    if source.notice:
        warn(source.notice)
    source.on_trouble = lambda trouble: warn(trouble or f"{source.name} is back.")
    ended_t = math.inf
    try:
        awake = stay_awake(with_screen=False) if source.live else nullcontext()
        with awake, Recorder(record) if record else nullcontext() as recorder:
            for number, frame in enumerate(source):
                if recorder:
                    recorder.write(frame)
                if settled := referee.feed(frame):
                    commentary.tell(settled)
                source.next_look = 0 if recorder else referee.next_look
                session = referee.session
                source.playing = session is not None
                logging = session.journal.trouble if session else None
                doubts = [] if number or not fitted else _first_doubts(fitted, frame)
                commentary.mention(*referee.troubles, recorder.trouble if recorder else None, logging, *doubts)
                if source.live and referee.loop and referee.loop.session.state.outcome:
                    ended_t = min(ended_t, frame.t)
                    if not referee.loop.owes_photo or frame.t > ended_t + LAST_PHOTO_S:
                        break
        if last := referee.finish():
            commentary.tell(last)
        voice.close(finish=True)
    finally:
        voice.close()
        referee.close()
        if referee.session and logged and not as_json:
            state, game_id = referee.session.state, referee.session.journal.stored_id(referee.session.game_id)
            print(f"{'' if state.outcome else 'The game is not over. '}It is in the log as {game_id}.")


def _first_doubts(table: Table, frame: Frame) -> list[str]:
    """How the first picture differs from the one that the table was fitted to."""
    try:
        return check_view(table, frame.image)[1]
    except CalibrationError as error:
        return [str(error)]


def _call(call: Call) -> dict[str, object]:
    return {"call": call.call, "figure": call.figure, "why": sentence(call.why), "detail": call.detail}


def _question(question: Question) -> dict[str, object]:
    return {"text": question.text, "answers": question.answers, "figure": question.figure}


class _Commentary:
    def __init__(self, referee: Follower, as_json: bool, voice: Voice) -> None:
        self._referee, self._as_json, self._voice = referee, as_json, voice
        self._script = Script()
        self._troubles: set[str] = set()
        self._called: set[str] = set()
        self._question: Question | None = None

    def mention(self, *troubles: str | None) -> None:
        """Say each trouble once, when it starts."""
        now = set(filter(None, troubles))
        for trouble in sorted(now - self._troubles):
            warn(trouble)
        self._troubles = now

    def tell(self, settled: Report) -> None:
        session, sighting = self._referee.session, settled.sighting
        story = self._story(session, settled) if session else [f"{counted(len(sighting.figures), 'figure')} in view."]
        question = session.question if session else None
        spoken = self._speak(session.snapshot, settled) if session else []
        data = {
            "t": round(sighting.t, 3),
            "figures": [
                {
                    "id": figure.id,
                    "army": figure.army,
                    "kind": session.state.figures[figure.id].kind if session else figure.kind,
                    "centre_mm": [round(float(mm), 1) for mm in figure.centre_mm],
                    "hidden": figure.hidden,
                }
                for figure in sighting.figures
                if not session or figure.id in session.state.figures
            ],
            "calls": [_call(call) for update in settled.updates for call in update.new_calls],
            "open_calls": [_call(call) for call in session.snapshot.calls] if session else [],
            "question": question and _question(question),
            "questions": [_question(each) for each in session.snapshot.questions] if session else [],
            "state": session and summary(session.game),
            "story": story,
            "spoken": spoken,
            "to_act": session and session.state.to_act,
            "game": session and session.game_id,
        }
        if story or self._as_json:
            minutes, seconds = divmod(int(sighting.t), 60)
            report(self._as_json, data, f"{minutes:2}:{seconds:02}  " + "\n       ".join(story))

    def _speak(self, now: Snapshot, settled: Report) -> list[str]:
        lines = self._script.opening(now) if settled.began else []
        lines += [line for update in settled.updates for line in self._script.lines(update)]
        lines = within_limit([line for line in lines if line.stands(now)])
        self._voice.queue(lines, now)
        return [line.text for line in lines]

    def _story(self, session: Session, settled: Report) -> list[str]:
        state, lines = session.state, []
        if settled.began:
            sizes = [
                f"{player.name} has {sum(figure.player == player.name for figure in state.figures.values())}"
                for player in state.setup.players
            ]
            lines.append(f"The figures are deployed: {listed(sizes)}. {sentence(prompt(session.game.states[0]))}")
            lines += [f"Playing the table as it stands. {sentence(remark)}" for remark in self._referee.remarks]
        if settled.sighting.bumped:
            lines.append("The camera was bumped, and has found the table again.")
        for update in settled.updates:
            for before, action in zip(update.states, update.actions, strict=True):
                lines += tell(before, action) + orders(before, action)
            lines += [f"CALL: {sentence(call.why)} Put it back." for call in update.new_calls]
            lines += [update.notice] if update.notice else []
        called = {call.figure for call in session.snapshot.calls}
        lines += [f"The call on {name_of(state, name)} is cleared." for name in sorted(self._called - called)]
        if session.question and session.question != self._question:
            lines.append(f"{sentence(session.question.text)} Taken as: {session.question.answers[0].lower()}.")
        self._called, self._question = called, session.question
        return lines
