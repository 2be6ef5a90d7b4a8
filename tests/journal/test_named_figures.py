"""Named figures and their portraits: known from game to game, and never lost."""

import io

import numpy as np
import pytest
from PIL import Image

from companion import journal as log
from companion.errors import CompanionError
from companion.journal import Journal
from companion.rules.commands import Concede, Undo
from tests.journal.helpers import TO_THE_END, jpeg, logged


def close_up(shade, side_px=64):
    return np.full((side_px, side_px, 3), shade, np.uint8)


def shade_of(picture):
    return round(np.asarray(Image.open(io.BytesIO(picture))).mean(), -1)


def hall(journal):
    return [(c.veteran.name, c.veteran.player, c.battles, c.won, c.felled) for c in log.careers(journal)]


def stripes(journal):
    return next(each for each in log.veterans(journal, "ann") if each.kind == "tiger")


def exported(journal, tmp_path):
    path = tmp_path / f"{len(list(tmp_path.iterdir()))}.json"
    path.write_bytes(log.export_games(journal, "json"))
    return path


def test_a_career_counts_finished_games_as_they_stand(journal):
    logged(journal, tiger="Stripes", crane="Beaky")
    logged(journal, tiger="STRIPES", crane="Beaky", commands=(*TO_THE_END, Undo(), Concede("Ann")))
    logged(journal, tiger="Stripes", commands=TO_THE_END[:2])
    logged(journal, "Cy", tiger="Stripes")
    logged(journal)
    assert sorted(hall(journal)) == [
        ("Beaky", "Bob", 2, 1, 0),
        ("Stripes", "Ann", 2, 1, 1),
        ("Stripes", "Cy", 1, 1, 1),
    ]


def test_a_title_is_new_only_in_the_game_that_earned_it(journal):
    games = [logged(journal, tiger="Stripes", crane="Beaky")[0] for _ in range(5)]
    assert [log.careers_in(journal, each)["tiger"].new_titles for each in games] == [
        ("the Bold",), (), (), (), ("the Champion",),
    ]  # fmt: skip
    assert log.careers_in(journal, games[2])["crane"].new_titles == ("the Plucky",)
    under_way, _ = logged(journal, tiger="Stripes", commands=())
    career = log.careers_in(journal, under_way)["tiger"]
    assert (career.styled, career.record) == ("Stripes the Champion", "5 battles, 5 won, 5 enemies beaten")
    assert not career.new_titles


def test_a_career_survives_both_renamings_and_the_old_name_is_free(journal):
    logged(journal, tiger="Stripes")
    log.rename_figure(journal, stripes(journal).id, "Tigger")
    log.rename_player(journal, "Ann", "Anna")
    logged(journal, "Anna", tiger="Tigger")
    logged(journal, "Anna", tiger="Stripes")
    assert hall(journal) == [("Tigger", "Anna", 2, 2, 2), ("Stripes", "Anna", 1, 1, 1)]
    assert [log.current_name(journal, name) for name in ("ann", "Bob", "Zed")] == ["Anna", "Bob", "Zed"]
    with pytest.raises(CompanionError, match="already has a figure called tigger"):
        log.rename_figure(journal, log.careers(journal)[1].veteran.id, "tigger")


def test_joining_two_players_joins_their_namesakes(journal):
    first, _ = logged(journal, "Anne", tiger="Stripes")
    log.keep_portraits(journal, first, {"tiger": close_up(50)})
    logged(journal, "Ann", tiger="Stripes")
    ids = [career.veteran.id for career in log.careers(journal)]
    log.rename_player(journal, "Anne", "Ann")
    assert hall(journal) == [("Stripes", "Ann", 2, 2, 2)]
    assert [shade_of(log.portrait_of(journal, each)) for each in ids] == [50, 50]


def test_retiring_and_refolding(journal):
    logged(journal, tiger="Stripes")
    old = log.retire_figure(journal, stripes(journal).id)
    assert (log.veterans(journal, "Ann"), hall(journal)) == ([], [("Stripes", "Ann", 1, 1, 1)])
    heir = log.refold_figure(journal, old.id, close_up(200, 900))
    assert (heir.folds, stripes(journal)) == (2, heir)
    assert Image.open(io.BytesIO(log.portrait_of(journal, old.id))).size == (320, 320)


def test_a_game_keeps_its_own_portraits_and_borrows_a_face_where_it_has_none(journal):
    first, second, third = (logged(journal, tiger="Stripes")[0] for _ in range(3))
    log.keep_portraits(journal, first, {"tiger": close_up(50), "frog": close_up(90)})
    log.keep_portraits(journal, second, {"tiger": close_up(200)})
    shades = [{k: shade_of(v) for k, v in log.portraits(journal, each).items()} for each in (first, second, third)]
    assert shades == [{"tiger": 50, "frog": 90}, {"tiger": 200}, {"tiger": 200}]
    journal.delete(second)
    assert shade_of(log.portrait_of(journal, stripes(journal).id)) == 200


@pytest.mark.parametrize("way", ["export", "restore", "repair"])
def test_names_portraits_and_own_photos_travel(journal, elsewhere, tmp_path, way):
    game_id, _ = logged(journal, tiger="Stripes")
    log.keep_portraits(journal, game_id, {"tiger": close_up(50), "frog": close_up(90)})
    log.rename_figure(journal, stripes(journal).id, "Tigger")
    unplayed = log.name_figure(journal, "Ann", "Puff", "dragon", close_up(120))
    typed = log.log_game(journal, "indignity", ["Ann", "Bob"], "Bob")
    log.set_photo(journal, typed, close_up(150))
    before = hall(journal), log.portraits(journal, game_id)
    if way == "export":
        for _ in range(2):
            log.import_file(elsewhere, exported(journal, tmp_path))
    elif way == "restore":
        log.restore_backup(elsewhere, log.read_backup(elsewhere, journal.writer.back_up().path))
    else:
        journal.close()
        with (journal.folder / "games.sqlite").open("r+b") as file:
            file.write(bytes(4096))
    with Journal(journal.folder if way == "repair" else elsewhere.folder) as there:
        assert (hall(there), log.portraits(there, game_id)) == before
        assert (shade_of(log.portrait_of(there, unplayed.id)), shade_of(log.photo_of(there, typed))) == (120, 150)


def test_an_old_export_undoes_no_renaming_but_a_restore_does(journal, tmp_path):
    logged(journal, tiger="Stripes")
    old, backup = exported(journal, tmp_path), journal.writer.back_up()
    log.rename_figure(journal, stripes(journal).id, "Tigger")
    log.rename_player(journal, "Ann", "Anna")
    log.import_file(journal, old)
    assert hall(journal) == [("Tigger", "Anna", 1, 1, 1)]
    assert log.restore_backup(journal, log.read_backup(journal, backup.path)) == {"restored": 1}
    assert hall(journal) == [("Stripes", "Ann", 1, 1, 1)]


def test_two_tablets_that_each_named_a_figure_agree_that_it_is_one(journal, elsewhere, tmp_path):
    for each in (journal, elsewhere):
        logged(each, tiger="Stripes")
    for source, target in ((journal, elsewhere), (elsewhere, journal), (journal, elsewhere)):
        log.import_file(target, exported(source, tmp_path))
    assert hall(journal) == hall(elsewhere) == [("Stripes", "Ann", 2, 2, 2)]


def test_a_players_own_photo_outlives_pruning(journal):
    typed = log.log_game(journal, "indignity", ["Ann", "Bob"], "Bob")
    log.set_photo(journal, typed, close_up(150))
    journal.album.allowance_bytes = 0
    journal.add_photo(logged(journal)[0], 1, jpeg())
    assert (journal.album.used_bytes(), shade_of(log.photo_of(journal, typed))) == (0, 150)


def test_an_own_photo_that_version_1_left_in_the_album_is_taken_in(journal):
    typed, (refereed, _) = log.log_game(journal, "indignity", ["Ann", "Bob"], "Bob"), logged(journal)
    for game_id in (typed, refereed):
        journal.album.add(game_id, 0, jpeg())
    journal.close()
    with Journal(journal.folder) as again:
        assert (again.album.turns(typed), again.album.turns(refereed)) == ([], [0])
        assert log.photo_of(again, typed) == jpeg()


def test_a_forgotten_players_figures_go_too(journal):
    journal.remember_finger("Anm", 80)
    puff = log.name_figure(journal, "Anm", "Puff", "dragon", close_up(120))
    log.forget_player(journal, "Anm")
    assert (hall(journal), log.portrait_of(journal, puff.id)) == ([], None)


@pytest.mark.parametrize(
    ("winners", "streak"),
    [("BBB", ("Ann", 3)), ("ABBBB", ("Ann", 4)), ("BB", None), ("BBBA", None), ("BB-B", None), ("BAAA", ("Bob", 3))],
)
def test_a_losing_streak(journal, winners, streak):
    for winner in winners:
        log.log_game(journal, "indignity", ["Ann", "Bob"], {"A": "Ann", "B": "Bob"}.get(winner))
    log.log_game(journal, "indignity", ["Ann", "Cy"], "Ann")
    assert log.losing_streak(journal, ["Ann", "Bob"]) == streak
