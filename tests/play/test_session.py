"""The journal comes first, and dice come from the app, a device or a tap."""

import threading

from companion.journal.journal import Journal
from companion.play import intents
from companion.play.camera.pointer import pointed_at
from companion.play.session import Session
from companion.rules.commands import Activate, Assign, End, Melee, Move, Redo, Undo
from companion.rules.model.verdicts import Refusal

DUEL = "figure r red frog at 0 0 radius 12\nfigure b blue frog at 400 0 radius 12"
TOE_TO_TOE = "option damage locations\nfigure r red at 0 0 radius 12\nfigure b blue at 26 0 radius 12"


def deal(table):
    for name in "rb":
        table.session.play(Assign(name, table.session.state.dice[table[name].player][0]))
    table.session.play(Activate("r"))


def test_an_action_is_on_disk_before_anyone_hears_of_it(start, data_home):
    table, stored = start(DUEL), []

    def look(_):
        with Journal(data_home) as other:
            stored.append(other.replay(table.session.game_id).state.figures["r"].at)

    table.session.listen(look)
    table.session.play(Move("r", (100, 0)))
    assert stored == [(100, 0)]


def test_a_game_resumes_with_its_undos(start, data_home):
    table = start(DUEL)
    for command in (Move("r", (100, 0)), End(), Undo()):
        table.session.play(command)
    with Journal(data_home) as journal:
        resumed = Session.resume(table.session.game_id, journal)
        assert (resumed.state, resumed.snapshot.can_redo) == (table.session.state, True)


def test_a_listener_can_leave(start):
    table, heard = start(DUEL), []
    table.session.listen(heard.append)()
    table.session.play(End())
    assert (heard, len(table.news)) == ([], 1)


def test_the_app_rolls_what_is_due_and_the_log_says_who_rolled(start):
    table = start(TOE_TO_TOE, "skirmish")
    deal(table)
    table.session.play(Melee("r", "b"))
    steps = table.journal.record(table.session.game_id).steps
    assert [step.dice_from for step in steps if step.dice_from] == ["app"] * 3


def test_undo_and_redo_step_over_the_apps_dice(start):
    table = start(TOE_TO_TOE, "skirmish")
    assert isinstance(table.session.play(Undo()), Refusal)
    deal(table)
    for command in (End(), Activate("b"), End()):
        table.session.play(command)
    second_round = table.session.state
    table.session.play(Undo())
    assert table.session.state.active == "b"
    table.session.play(Redo())
    assert table.session.state == second_round


def test_offered_dice_fill_the_round_and_then_an_attack(start):
    table = start(TOE_TO_TOE + "\nfigure far blue at 300 0 radius 12", "skirmish", app_rolls=False)
    session = table.session
    assert [session.do(intents.Roll(face, "a die")) is None for face in (2, 7, 6)] == [True, False, True]
    assert (session.snapshot.awaited, session.snapshot.pending_dice) == ("Roll die 2 of 2 for blue", (6,))
    session.do(intents.Roll(1))
    for command in (Assign("r", 2), Assign("b", 6), Assign("far", 1), Activate("r")):
        session.play(command)
    session.do(intents.Roll(5, "a die", source="device"))
    assert "nobody asked" in table.news[-1].notice
    assert session.play(Melee("r", "b")).cause == "needs_roll"
    assert [session.do(intents.Roll(5, "a die")) is None for _ in range(2)] == [True, False]
    assert table["b"].damage == 1


def test_an_attack_that_waits_for_its_die_can_be_cancelled(start):
    table = start(TOE_TO_TOE, "skirmish")
    deal(table)
    table.session.do(intents.WhoRolls(False))
    table.session.play(Melee("r", "b"))
    table.session.do(intents.CancelRoll())
    assert table.session.snapshot.awaited is None and isinstance(table.session.do(intents.Roll(6)), Refusal)


def test_many_threads_play_one_game(start):
    table = start(DUEL)
    threads = [threading.Thread(target=lambda: [table.session.play(End()) for _ in range(10)]) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [news.state.turn for news in table.news] == list(range(2, 42))


def test_a_fingertip_selects_the_acting_players_figure_first(start):
    state = start(DUEL.replace("400 0", "60 0")).session.state
    assert [pointed_at(state, tip) for tip in ((35, 0), (90, 0), (0, 200))] == ["r", "b", None]
