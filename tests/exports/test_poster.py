"""The poster, read back from its PDF."""

import numpy as np
import pypdfium2
import pytest

from companion import journal as log
from companion.exports.saving import exported
from companion.rules.commands import Concede
from companion.rules.notation.reading import read_game
from tests.journal.helpers import logged

MARGIN_PT = 24  # What no printer reaches.


def poster(journal, game_id, paper="a4"):
    """Its text and its number of photos, once it is known to be one page with nothing in the margins."""
    (page,) = pypdfium2.PdfDocument(exported(journal, journal.summary(game_id), "poster", paper=paper))
    ink = np.asarray(page.render(scale=1).to_pil().convert("L")) < 250
    assert ink.sum() == ink[MARGIN_PT:-MARGIN_PT, MARGIN_PT:-MARGIN_PT].sum()
    photos = sum(isinstance(each, pypdfium2.PdfImage) for each in page.get_objects())
    return " ".join(page.get_textpage().get_text_range().split()), photos


def test_it_has_the_folds_under_todays_names_three_moments_and_a_medal_each(journal):
    game_id, _ = logged(journal, tiger="Stripes", crane="<Beaky>")
    log.keep_portraits(journal, game_id, {"frog": np.full((64, 64, 3), 90, np.uint8)})
    log.rename_figure(journal, log.veterans(journal, "Ann")[0].id, "Tigger")
    text, photos = poster(journal, game_id, "letter")
    for words in ("Ann won!", "Tigger the Bold", "<Beaky>", "Unbeaten", "Troublemaker", "Tigger attacks <Beaky>"):
        assert words in text
    assert (photos, "Stripes" in text) == (1, False)


@pytest.mark.parametrize("case", ["dizzy-train", "dizzy-indignity", "generated/skirmish-00", "missions/pond"])
def test_every_game_has_one(journal, fixtures, case):
    game = read_game((fixtures / "cases" / f"{case}.game").read_bytes(), case).game
    text, _ = poster(journal, journal.begin(game))
    assert all(player.name.lower() in text.lower() for player in game.setup.players)


def test_six_players_with_long_names_fit(journal):
    names = [f"Bartholomew Featherstonehaugh-Cholmondeley {n}" for n in range(6)]
    armies = [f'figure f{n}{m} "{name}" at {n * 200} {m * 50}' for n, name in enumerate(names) for m in range(9)]
    lines = ["game skirmish", *(f'player "{name}"' for name in names), *armies, "start anywhere"]
    game = read_game("\n".join(lines).encode(), "brawl.game").game
    for name in names[1:]:
        game.play(Concede(name))
    assert poster(journal, journal.begin(game))[0].count("Good Sport") == 5


def test_a_game_that_was_logged_afterwards_shows_its_photo_and_notes(journal):
    game_id = log.log_game(journal, "dizzy", ["Ann", "Bob"], "Bob", notes="Gran cheered. " * 500)
    log.set_photo(journal, game_id, np.full((900, 500, 3), 90, np.uint8))
    text, photos = poster(journal, game_id)
    assert (photos, "Bob won!" in text, "Gran cheered." in text) == (1, True, True)
