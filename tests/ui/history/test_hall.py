"""The hall of fame, by touch."""

import numpy as np

from companion import journal as log
from companion.ui.widgets.pictures import Picture
from tests.journal.helpers import logged
from tests.ui.history.test_history import LONG, MARKUP, visit


def test_a_figure_is_renamed_retired_and_folded_again(ui):
    journal = ui.app.journal
    visit(ui, "Hall of fame")
    assert ui.sees("No figure has a name yet")
    game_id, _ = logged(journal, "Ann", LONG, tiger="Stripes", crane=MARKUP)
    log.keep_portraits(journal, game_id, {"tiger": np.full((64, 64, 3), (40, 40, 200), np.uint8)})
    visit(ui, "Hall of fame")
    assert ui.sees("Stripes the Bold") and ui.sees("1 battle, 1 won, 1 enemy beaten") and ui.sees(MARKUP)
    assert len(ui.widgets(Picture)) == 1
    ui.check("hall")
    ui.tap("Ann's Stripes")
    ui.check("career")
    ui.tap("Rename")
    ui.type("Tigger", into="New name")
    ui.tap("Done")
    ui.tap("Retire")
    assert ui.sees("Tigger the Bold") and log.veterans(journal, "Ann") == []
    ui.tap("Folded again")
    ui.tap("Yes, pass it on")
    assert [(each.name, each.folds) for each in log.veterans(journal, "Ann")] == [("Tigger", 2)]
    visit(ui, game_id, "Replay", "Next step")
    assert ui.sees("Tigger moves")
