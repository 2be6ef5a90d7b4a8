"""The frozen export that holds the fields which older releases ignore."""

from companion.journal import import_file


def test_an_export_with_a_computer_seat_and_a_call_opens(fixtures, journal):
    import_file(journal, fixtures / "formats" / "games-1-computer.json")
    [summary] = journal.games()
    game = journal.replay(summary.id)
    assert [player.computer for player in game.setup.players] == [None, "easy"]
    assert [(call.figure, call.why) for call in game.actions[-1].calls] == [("t", "Half a finger too far.")]
