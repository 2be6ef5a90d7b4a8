"""A card that is shown counts exactly once, and one that lies about never does."""

import cv2
import pytest

from calibration.markers.layout import CARD_IDS
from companion.vision.cards import CardFinder, CardReader, SeenCard
from companion.vision.sources.frames import Frame
from companion.vision.sources.pictures import read_picture
from tests.vision.printed_cards import with_card

HERE, THERE = SeenCard("undo", (500, 500), 70), SeenCard("undo", (900, 300), 70)
LIFTED = SeenCard("undo", (700, 400), 100)


def counted(*spells):
    """How many times a card counts, given spells of (seconds, the cards in view...)."""
    reader, views = CardReader(), [cards for seconds, *cards in spells for _ in range(round(seconds * 5))]
    return sum(reader.follow(cards, look / 5) is not None for look, cards in enumerate(views))


@pytest.mark.parametrize(
    ("times", "spells"),
    [
        pytest.param(1, [(1,), (1, HERE), (3,)], id="shown"),
        pytest.param(1, [(1,), (60, HERE)], id="laid down and left"),
        pytest.param(2, [(1,), (1, HERE), (2,), (1, HERE)], id="shown twice"),
        pytest.param(1, [(1,), (1, HERE), (1,), (1, HERE), (1, THERE), (1, LIFTED)], id="waved about, behind fingers"),
        pytest.param(1, [(1,), (1, LIFTED), (3,), (30, THERE)], id="shown, then put down"),
        pytest.param(0, [(1,), (0.2, HERE), (0.2, LIFTED), (0.2, THERE), (1,)], id="carried past"),
        pytest.param(0, [(0.2, HERE), (40,), (5, HERE)], id="lying from the start, under an arm for a while"),
        pytest.param(0, [(5, HERE), (0.6,), (5, THERE)], id="pushed aside"),
        pytest.param(1, [(5, HERE), (0.6,), (1, LIFTED), (0.6,), (9, THERE)], id="picked up, shown and put down"),
        pytest.param(1, [(5, HERE), (1, HERE, THERE), (5, HERE)], id="shown while its twin lies about"),
        pytest.param(0, [(1,), (5, HERE, SeenCard("yes", (600, 500), 70))], id="two brought in together"),
    ],
)
def test_each_showing_counts_once(times, spells):
    assert counted(*spells) == times


@pytest.mark.parametrize("name", CARD_IDS)
@pytest.mark.parametrize(
    ("scene", "px_per_mm", "light", "mirror"),
    [("1-oak-daylight", 0.9, 0.9, False), ("4-gingham-dim", 0.6, 0.35, False), ("2-cloth-mixed", 3, 0.7, True)],
)
def test_the_printed_cards_are_read(fixtures, name, scene, px_per_mm, light, mirror):
    table = read_picture(fixtures / "scenes" / scene / "scene-3.jpg")
    shown = with_card(table, name, (600, 350), px_per_mm, degrees=50 * CARD_IDS[name], light=light)
    images = [cv2.flip(image, 1) if mirror else image for image in (table, shown)]
    reader = CardReader()
    read = [reader.feed(Frame(images[5 <= n < 20], n / 10)) for n in range(30)]
    assert list(filter(None, read)) == [name]


def test_a_card_is_not_lost_when_something_moves_elsewhere_and_goes_when_it_is_taken(fixtures):
    table = read_picture(fixtures / "scenes/1-oak-daylight/empty.jpg")
    one = with_card(table, "yes", (500, 500))
    finder, views = CardFinder(), (table, one, with_card(one, "no", (1400, 500)), one, table)
    assert [sorted(card.name for card in finder.find(view)) for view in views] == [
        [],
        ["yes"],
        ["no", "yes"],
        ["yes"],
        [],
    ]
