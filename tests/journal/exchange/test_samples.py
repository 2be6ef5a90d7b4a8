"""The frozen logs and exports."""

import shutil

import pytest

from companion import journal as log
from companion.journal import Journal, import_file


def test_an_export_with_a_computer_seat_and_a_call_opens(fixtures, journal):
    import_file(journal, fixtures / "formats" / "games-1-computer.json")
    [summary] = journal.games()
    game = journal.replay(summary.id)
    assert [player.computer for player in game.setup.players] == [None, "easy"]
    assert [(call.figure, call.why) for call in game.actions[-1].calls] == [("t", "Half a finger too far.")]


@pytest.mark.parametrize("sample", ["games-2.json", "games-2.sqlite"])
def test_version_2_opens_with_its_figures_pictures_and_family_rules(fixtures, tmp_path, sample):
    if sample.endswith("sqlite"):
        shutil.copy(fixtures / "formats" / sample, tmp_path / "games.sqlite")
    with Journal(tmp_path) as journal:
        if sample.endswith("json"):
            import_file(journal, fixtures / "formats" / sample)
        typed, pond, duel = journal.games()
        hall = [(each.styled, each.veteran.player, each.won, each.veteran.retired) for each in log.careers(journal)]
        assert hall == [("Tigger the Bold", "Zoë", 1, False), ("Beaky", "Bob", 0, True)]
        assert sorted(log.portraits(journal, duel.id)) == ["frog", "tiger"] and log.photo_of(journal, typed.id)
        assert (pond.family.mission, pond.family.extra_points, pond.counts) == ("pond", (0, 5), ((2, 0), (0, 1)))
        assert (log.current_name(journal, "Anne"), journal.trouble) == ("Zoë", None)
