"""The real camera page in Chromium, with the fake phones of phones.js."""

import json
from pathlib import Path

import pytest

from companion.remote import Guidance, open_camera
from tests.remote.browser import PHONE, chromium, open_page, screenshot
from tests.remote.client import until

pytestmark = pytest.mark.slow

MAIN, WIDE = "camera2 0, facing back", "camera2 2, facing back"
SAMSUNG = {
    "cameras": [
        {"label": "camera2 1, facing front", "front": True},
        {"label": WIDE},
        {"label": "camera2 4, facing back", "blind": True},
        {"label": MAIN},
    ],
    "ideal": 1,
    "oneAtATime": True,
    "isAndroid": True,
}
PIXEL = {"cameras": [{"label": MAIN, "zoom": 0.5}], "ideal": 0, "oneAtATime": True, "isAndroid": True}
GERMAN_IPHONE = {
    "cameras": [
        {"label": "Frontkamera", "front": True},
        {"label": "Rückseitige Triple-Kamera"},
        {"label": "Rückseitige Ultra-Weitwinkelkamera"},
        {"label": "Rückkamera"},
        {"label": "Rückseitige Telefotokamera"},
    ],
    "ideal": 1,
}
AUTOMATIC = {"focus": "auto", "exposure": "auto", "whiteBalance": "auto", "zoom": 1}


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def film(browser):
    """Gives the link, and a page whose first picture has arrived."""
    pages = []
    with open_camera() as lease:

        def start(phone):
            script = f"{(Path(__file__).parent / 'phones.js').read_text()}; fakePhone({json.dumps(phone)});"
            pages.append(page := open_page(browser, lease.address("camera"), PHONE, script=script))
            page.get_by_role("button").first.click()
            page.get_by_text("I have found the computer").wait_for()
            return lease.link, page

        yield start
    for page in pages:
        assert page.faults == []
        page.context.close()


def lens(page):
    return page.evaluate("window.phone.sensor && [phone.open, phone.sensor.zoom]")


@pytest.mark.parametrize(
    ("phone", "main", "wide"),
    [
        (SAMSUNG, [MAIN, 1], [WIDE, 1]),
        (PIXEL, [MAIN, 1], [MAIN, 0.5]),
        (GERMAN_IPHONE, ["Rückkamera", 1], ["Rückseitige Ultra-Weitwinkelkamera", 1]),
    ],
)
def test_the_main_lens_opens_and_the_wide_one_is_suggested_chosen_and_kept(film, phone, main, wide):
    link, page = film(phone)
    assert lens(page) == main and page.locator("#wider").is_hidden()
    link.guidance = Guidance("Two more books.", suggest_wide=True)
    page.get_by_text("A wide lens sees more").wait_for()
    assert page.get_by_text("Two more books.").is_visible()
    screenshot(page, "phone-wide")
    page.get_by_text("Try another lens").click()
    until(lambda: lens(page) == wide and page.evaluate("localStorage.lens"))
    page.reload()
    until(lambda: lens(page) == wide)
    page.evaluate("phone.track.stop(); phone.sensor = null")  # As a locked screen does.
    until(lambda: lens(page) == wide)
    link.guidance = Guidance(playing=True)
    page.locator("#dimmer").wait_for()
    assert page.locator("#lens").is_hidden() and lens(page) == wide


def test_a_phone_with_one_lens_is_offered_no_other(film):
    link, page = film(PIXEL | {"cameras": [{"label": MAIN}]})
    link.guidance = Guidance("Two more books.", suggest_wide=True)
    page.get_by_text("Two more books.").wait_for()
    assert page.locator("#wider").is_hidden() and page.locator("#lens").is_hidden()


def test_a_game_on_android_holds_only_the_white_balance_until_the_light_changes(film):
    link, page = film(SAMSUNG)
    link.guidance = Guidance(playing=True)
    until(lambda: page.evaluate("phone.sensor") != AUTOMATIC)
    assert page.evaluate("phone.sensor") == AUTOMATIC | {"whiteBalance": "locked"}
    page.evaluate("phone.light = '#b08050'")
    until(lambda: page.evaluate("phone.sensor") == AUTOMATIC)
