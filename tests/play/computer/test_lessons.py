"""The guided first game."""

import math
from random import Random

import pytest

from benchmarks.players import play_out, player_at
from companion.play import intents
from companion.play.computer.hints import hint_for
from companion.play.computer.lessons import COURSE, LEARNER, RING_MM, RIVAL, SETUP, GuidedGame, lesson
from companion.rules import Action, Game, decide, queries
from companion.rules import commands as do


@pytest.fixture
def at_lesson(journal):
    """Gives the guided game when so many lessons have been learnt, and a list of its notices."""

    def begin(learnt):
        session, notices = GuidedGame.start(SETUP, journal), []
        for each in COURSE[:learnt]:
            session.play(each.command)
        session.listen(lambda update: notices.append(update.notice))
        return session, notices

    return begin


def test_a_hint_is_the_lesson_and_each_teaches_what_it_says(at_lesson):
    session, _ = at_lesson(0)
    for taught in COURSE[:-1]:
        assert lesson(session.state) is taught
        assert queries.reach(session.state, "prowler").targets["wounded"].verdict == "in_reach"
        session.play(*hint_for(session.snapshot).commands)
    figures = session.state.figures
    assert (figures["snack"].state, figures["pecker"].state, figures["pouncer"].damage) == ("slain", "slain", 1)
    assert queries.reach(session.state, "prowler").targets["wounded"].verdict != "in_reach"
    session.do(intents.EndGo())
    assert (lesson(session.state), session.state.to_act) == (None, RIVAL)


@pytest.mark.parametrize(
    ("learnt", "intent", "words"),
    [
        (0, intents.EndGo(), "Not yet! Drag your frog"),
        (0, intents.Play((do.Move("scout", (-300, 120)),)), "outside the ring"),
        (1, intents.Play((do.Move("biter", (-250, 60)),)), "Not yet! Attack the blue frog"),
        (2, intents.Play((do.Attack(("guard",), "pecker"),)), "Your frog would fall"),
        (3, intents.Play((do.Concede(LEARNER),)), "Not yet!"),
        (4, intents.Play((do.Move("wounded", (-150, -215)),)), "Tap End turn."),
    ],
)
def test_anything_else_is_explained_and_changes_nothing(at_lesson, learnt, intent, words):
    session, notices = at_lesson(learnt)
    before = session.state
    session.do(intent)
    assert (session.state, words in notices[0]) == (before, True)


@pytest.mark.parametrize("learnt", [0, 3])
def test_the_whole_of_a_ring_will_do(at_lesson, learnt):
    (session, _), taught = at_lesson(learnt), COURSE[learnt]
    for eighth in range(8):
        way = complex(math.cos(eighth * math.tau / 8), math.sin(eighth * math.tau / 8)) * (RING_MM - 0.1)
        move = do.Move(taught.figure, (taught.spot[0] + way.real, taught.spot[1] + way.imag))
        assert isinstance(decide(session.state, move), Action), move
        session.play(move)
        assert lesson(session.state) is COURSE[learnt + 1]
        session.do(intents.TakeBack())


def test_a_beginner_wins_it_soon():
    for seed in range(5):
        game = Game(SETUP)
        for taught in COURSE:
            game.play(taught.command)
        play_out(game, {name: player_at("easy", game, seed) for name in (LEARNER, RIVAL)}, Random(seed))
        assert (game.state.outcome.winner, game.state.round <= 8) == (LEARNER, True)
