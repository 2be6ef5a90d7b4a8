"""Keeping games, finding them, and remembering players."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import numpy as np
import pytest

from companion.errors import CompanionError
from companion.journal import journal as store
from companion.journal.journal import Journal
from companion.journal.manual_entry import log_game, read_day
from companion.journal.records import now
from companion.journal.renaming import rename_player, would_join
from companion.journal.storage.photos import MAX_PHOTO_BYTES, Album
from companion.rules.commands import Concede, End, Move, Redo, Undo
from tests.journal.helpers import AWKWARD_NAMES, TO_THE_END, contents, duel, jpeg, logged, play


def test_a_game_comes_back_as_it_was_with_its_undos(journal):
    game_id, game = logged(journal, commands=(*TO_THE_END[:3], Undo(), Undo(), Redo()))
    with Journal(journal.folder) as later:
        resumed = later.load(later.unfinished().id)
        assert (resumed.actions, resumed.state, resumed.can_redo) == (game.actions, game.state, True)
        play(later, game_id, resumed, *TO_THE_END[2:])
        summary = later.summary(game_id)
        assert (summary.winner, summary.scores, later.unfinished()) == ("Ann", (6, 0), None)


def test_undoing_the_last_blow_makes_a_game_unfinished_again(journal):
    game_id, _ = logged(journal, commands=(*TO_THE_END, Undo()))
    assert (journal.summary(game_id).winner, journal.unfinished().id) == (None, game_id)


def test_a_game_that_is_put_away_is_offered_again_only_once_it_is_resumed(journal):
    game_id, game = logged(journal, commands=())
    journal.put_away(game_id)
    play(journal, game_id, game, End())
    assert journal.unfinished() is None
    play(journal, game_id, journal.load(game_id), End())
    assert journal.unfinished().id == game_id


def test_steps_say_where_they_came_from_and_take_the_cameras_numbers(journal):
    game_id, game = logged(journal, commands=())
    action = game.play(Move("tiger", tuple(np.array([-200.5, 0.0]))))
    journal.append(game_id, action, game.state, "camera", "app")
    step = contents(journal.folder)[game_id].steps[-1]
    assert (step.source, step.dice_from, step.action.command.to) == ("camera", "app", (-200.5, 0))


def test_playing_time_leaves_out_long_breaks(journal, monkeypatch):
    game_id, game = logged(journal, commands=())
    start = now()
    for minutes in (3, 5, 600, 604):
        monkeypatch.setattr(store, "now", lambda minutes=minutes: start + timedelta(minutes=minutes))
        play(journal, game_id, game, End())
    assert journal.summary(game_id).minutes == 9


def test_search_and_paging(journal):
    zoe, _ = logged(journal, "Zoë", "Bob")
    ann, _ = logged(journal, commands=())
    dizzy = log_game(journal, "dizzy", ["Ann", "Cy"], None, day=date(2020, 3, 1), notes="100% the cat's fault")

    def found(*arguments):
        return [summary.id for summary in journal.games(*arguments)]

    assert found() == [ann, zoe, dizzy]
    assert found("", 1, 1) == [zoe]
    assert found("ZOE bob") == [zoe]
    assert found("unfinished") == [ann]
    assert found("%") == found("cat's") == found("2020-03") == found("dancing draw") == [dizzy]
    assert found("_") == found("x " * 3000) == found("\udcff") == []


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_awkward_names_stay_text(journal, name):
    game_id, _ = logged(journal, name)
    journal.set_notes(game_id, name)
    assert [(each.players[0], each.notes) for each in journal.games(name)] == [(name, name)]
    assert journal.player(name).finger_mm == 80
    with pytest.raises(CompanionError, match="no game"):
        journal.delete(name)


def test_any_thread_may_write(journal):
    with ThreadPoolExecutor(4) as pool:
        games = dict(pool.map(lambda number: logged(journal, f"P{number}"), range(8)))
    assert {game_id: journal.replay(game_id).actions for game_id in games} == {i: g.actions for i, g in games.items()}


def test_a_deleted_game_leaves_nothing_in_the_file(journal):
    game_id, _ = logged(journal, commands=())
    journal.set_notes(game_id, "a secret")
    journal.add_photo(game_id, 1, jpeg())
    journal.delete(game_id)
    journal.close()
    assert contents(journal.folder) == {}
    assert journal.album.used_bytes() == 0
    assert b"secret" not in (journal.folder / "games.sqlite").read_bytes()


def test_fingers_are_remembered_over_time(journal):
    journal.remember_finger("Ann", 80, 42, 1.5)
    logged(journal, "ANN")
    logged(journal, "ann", finger_mm=83)
    ann = journal.player("Ann")
    assert (ann.name, ann.colour, [each.finger_mm for each in ann.measurements]) == ("Ann", "red", [80, 83])


def test_renaming_reaches_old_games_and_games_in_play(journal):
    over, _ = logged(journal, commands=(Concede("Bob"),))
    going, game = logged(journal, commands=TO_THE_END[:2])
    assert rename_player(journal, "ann", "Zoë") == rename_player(journal, "Bob", "Ann") == 2
    play(journal, going, game, TO_THE_END[2])
    resumed = journal.load(going)
    play(journal, going, resumed, Concede("Zoë"))
    rename_player(journal, "Ann", "Cy")
    assert [journal.replay(each).state.outcome.winner for each in (over, going)] == ["Zoë", "Cy"]
    assert journal.replay(over).state.score == {"Zoë": 6, "Cy": 0}
    assert "Bob" not in repr(journal.replay(over).state)
    assert {profile.name: profile.finger_mm for profile in journal.players()} == {"Zoë": 80, "Cy": 90}
    assert len(journal.games()) == 2


def test_renaming_can_join_two_players_unless_they_have_met(journal):
    logged(journal, "Ann")
    logged(journal, "Anne", finger_mm=82)
    with pytest.raises(CompanionError, match="played each other"):
        rename_player(journal, "Ann", "bob")
    assert would_join(journal, "Anne", "ann")
    assert not would_join(journal, "Ann", "ANN")
    rename_player(journal, "Anne", "Ann")
    assert [each.players for each in journal.games()] == [("Ann", "Bob")] * 2
    assert [each.finger_mm for each in journal.player("Ann").measurements] == [80, 82]


@pytest.mark.parametrize(
    ("players", "winner", "scores"),
    [(["A"], "A", ()), (["A", "a"], "A", ()), (["A", " "], "A", ()), (["A", "B"], "C", ()), (["A", "B"], "A", (1,)),
     (["A", "B"], "A", (1, float("nan")))],
)  # fmt: skip
def test_a_result_that_makes_no_sense_is_not_logged(journal, players, winner, scores):
    with pytest.raises(CompanionError):
        log_game(journal, "indignity", players, winner, scores)
    assert journal.games() == journal.players() == []


def test_a_typed_day_is_never_guessed():
    assert read_day(" 2020/3/1 ") == date(2020, 3, 1)
    for text in ("01/02/2020", "20-1-2", "2020-02-30", "2999-01-01", "0001-01-01"):
        with pytest.raises(CompanionError):
            read_day(text)


def test_photos_are_shrunk_and_the_oldest_make_room(tmp_path):
    album = Album(tmp_path / "photos", allowance_bytes=5 * len(jpeg()))
    for turn in range(12):
        album.add("a", turn, jpeg(turn))
        assert album.used_bytes() <= album.allowance_bytes
    assert (album.photo("a", 0), album.photo("a", 11)) == (None, jpeg(11))
    roomy = Album(tmp_path / "more")
    roomy.add("a", 0, jpeg(size=(1500, 1000)))
    assert 0 < roomy.used_bytes() <= MAX_PHOTO_BYTES
    assert not roomy.add("a", 1, jpeg()[:2000])


def test_looking_at_a_game_does_not_move_the_place_where_it_goes_on(journal):
    game = duel()
    game_id = journal.begin(game)
    with Journal(journal.folder) as other:
        play(other, game_id, other.load(game_id), End())
    journal.replay(game_id)
    play(journal, game_id, game, TO_THE_END[0])
    assert journal.replay(journal.stored_id(game_id)).actions == game.actions
