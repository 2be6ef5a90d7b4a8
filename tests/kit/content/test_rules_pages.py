"""The players' rules: one text, in the PDF and in the docs."""

import pytest

from companion.kit.content import diagrams, rules_text
from companion.rules.games.dizzy.train import run
from companion.rules.options import TITLES
from scripts import draw_docs
from tests.kit.helpers import page_texts, printed


def test_each_game_is_printed_whole_on_one_page_with_its_rulings_marked():
    pages = rules_text.pages()
    assert set(pages) == set(TITLES)
    for page, text in zip((*pages.values(), rules_text.FAMILY), page_texts(printed(only=["rules"])), strict=True):
        assert text.startswith(page.title)
        for rule in (rule for section in page.sections for rule in section.rules):
            assert rule.text in text
            assert (f"Ruling: {rule.text}" in text) == rule.ruling


@pytest.mark.parametrize(("name", "text"), draw_docs.documents().items(), ids=list(draw_docs.documents()))
def test_the_docs_are_up_to_date(name, text):
    assert (draw_docs.DOCS / name).read_text(encoding="utf-8") == text, "Run: python scripts/draw_docs.py"


def test_no_two_pictures_share_a_file():
    pictures = {section.picture for page in rules_text.pages().values() for section in page.sections} - {None}
    assert len({draw_docs._picture_path(picture) for picture in pictures}) == len(pictures)


def test_the_pictured_throws_agree_with_the_referee():
    landed = run("A", [["A"], ["B"], ["C"], *[[]] * 5], 1)[-1]
    assert {name: damage for name, (_, damage) in landed.items()} == diagrams.TRAIN_DAMAGE
    landed = run("crane", [["crane"], [], ["frog"], *[[]] * 5], 2)[-1]
    (_, crane), (spot, frog) = landed["crane"], landed["frog"]
    words = " ".join(label.text for label in diagrams.throw_spots().labels)
    assert f"the crane {crane} and the frog {frog}, and push the frog on to spot {spot}" in words
