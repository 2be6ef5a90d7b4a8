"""The real app, worked from the real screen page in Chromium."""

import io
import json

import numpy as np
import pytest
from PIL import Image

from tests.remote.browser import TABLET, chromium, open_page, screenshot
from tests.ui.helpers import Driver, Window, dialogs
from tests.ui.setup.helpers import accept_armies

from companion.rules import queries  # isort: skip
from companion.ui import stage  # isort: skip

pytestmark = pytest.mark.slow

# Notes what would be heard. The tests' browser has no voice, so each sentence ends at once.
EARS = """
window.heard = [];
speechSynthesis.speak = (utterance) => { heard.push(utterance.text); setTimeout(() => utterance.onend()); };
AudioBufferSourceNode.prototype.start = function () { heard.push(this.buffer.duration); };
"""


class Tablet(Driver):
    """Finds its targets in the app, and touches them in the browser."""

    page = None

    def join(self, browser, size=TABLET):
        self.app.pair_tablet()
        self.address, self.link = dialogs()[0].address, self.app.mirror.lease.link
        self.taken, take = [], self.link.inputs.take
        self.link.inputs.take = lambda: (each := take()) and (self.taken.append(each) or each)
        self.page = open_page(browser, self.address, size, script=EARS)
        self.touchscreen = self.page.context.new_cdp_session(self.page)
        self.wait_for(lambda: stage.size_px() == size and not dialogs())
        self.look()

    def lifts(self):
        return sum(getattr(each, "phase", "") == "up" for each in self.taken)

    def look(self, page=None):
        """Draw, and wait until the page has that picture."""
        page = page or self.page
        for _ in range(8):
            self.frame()
        self.paint()
        version = str(self.link._showing.picture.version)
        self.wait_for(lambda: page.locator("#picture").get_attribute("data-version") == version)

    def tap_at(self, x, y):
        before = self.lifts()
        self.page.touchscreen.tap(x, stage.size_px()[1] - y)
        self.wait_for(lambda: self.lifts() > before)

    def slide(self, *fingers):
        """Each finger is its start and its end, in the app's pixels."""
        before, height = self.lifts(), stage.size_px()[1]
        for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
            spots = [np.add(start, np.subtract(end, start) * share) for start, end in fingers]
            points = [{"id": number, "x": x, "y": height - y} for number, (x, y) in enumerate(spots)]
            self.touchscreen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self.touchscreen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self.wait_for(lambda: self.lifts() == before + len(fingers))

    def assert_mirrored(self, name):
        self.look()
        screenshot(self.page, name)
        shown = np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"), int)
        drawn = np.ascontiguousarray(self.link._showing.picture.pixels).view(np.uint8).reshape(*shown.shape[:2], 4)
        assert drawn.std() > 20 and np.quantile(np.abs(shown - drawn[..., :3]), 0.999) < 40


@pytest.fixture
def ui():
    with chromium() as browser, Tablet(no_camera=True) as driver:
        driver.join(browser)
        driver.browser = browser
        yield driver
        assert driver.page.faults == []


def test_from_the_home_screen_to_a_result_through_a_turn_a_reload_and_a_lost_answer(ui):
    page = ui.page
    assert stage.size_px() != tuple(Window.size)
    ui.assert_mirrored("tablet-home")
    for name in ("New game", "Indignity", "Name 1"):
        ui.tap(name)
    ui.look()
    page.locator("input:focus").wait_for()
    page.keyboard.type("Zoë")
    screenshot(page, "tablet-typing")
    page.keyboard.press("Enter")
    ui.wait_for(lambda: ui.sees("Zoë") and not dialogs())
    for name in ("Next", "On the screen", "Child"):
        ui.tap(name)
    ui.tap("Grown-up", 1)
    ui.tap("Next")

    watcher = open_page(ui.browser, ui.address, (800, 600))
    ui.look(watcher)
    curtain = watcher.locator("#picture").get_attribute("data-version")
    screenshot(watcher, "watcher")
    ui.tap("Nobody is peeking")
    ui.assert_mirrored("tablet-army")
    watcher.get_by_text("No peeking").wait_for()
    screenshot(watcher, "watcher-veiled")
    assert watcher.locator("#picture").get_attribute("data-version") == curtain

    page.set_viewport_size({"width": TABLET[1], "height": TABLET[0]})
    ui.wait_for(lambda: not ui.app.landscape)
    page.reload()
    ui.assert_mirrored("tablet-army-upright")
    assert ui.sees("Army for Zoë") and ui.flaws() == []
    accept_armies(ui)
    ui.tap("Start!")
    ui.look(watcher)
    assert watcher.locator("#message").is_hidden() and watcher.faults == []
    watcher.close()

    session = ui.app.session
    mover = next(each for each in session.state.figures.values() if each.player == session.state.to_act)
    step_mm = queries.allowance_mm(session.state, mover.id) / 2 * -np.sign(mover.at[0])
    x, y = ui.table.center
    ui.slide(((x - 30, y), (x - 60, y)), ((x + 30, y), (x + 60, y)))
    assert ui.table.zoom == pytest.approx(2, rel=0.1)
    ui.table.bring_into_view(mover.id)
    ui.settle()
    ui.slide((ui.table.where(mover.id), ui.table.to_px((mover.at[0] + step_mm, mover.at[1]))))
    ui.wait_for(lambda: session.state.figures[mover.id].at != mover.at)
    assert session.state.figures[mover.id].at[0] == pytest.approx(mover.at[0] + step_mm, abs=3)

    # The computer gets the tap, but its answer is lost on the way back, so the page sends the tap again.
    lost, turn = [], session.state.turn

    def lose_the_answer(route):
        if '"up"' in route.request.post_data and not lost:
            lost.append(route.fetch().status)
            route.abort()
        else:
            route.continue_()

    page.route("**/screen/input*", lose_the_answer)
    before = ui.lifts()
    with page.expect_response(lambda response: '"up"' in (response.request.post_data or "")):
        page.touchscreen.tap(ui.find("End turn").center_x, stage.size_px()[1] - ui.find("End turn").center_y)
    page.unroute("**/screen/input*")
    ui.wait_for(lambda: ui.lifts() > before)
    ui.look()
    assert (lost, ui.lifts(), session.state.turn) == ([200], before + 1, turn + 1)

    for name in ("Menu", "End the game", "Blue concedes"):
        ui.tap(name)
    ui.assert_mirrored("tablet-result")
    assert session.state.outcome.winner == "Zoë"
    ui.wait_for(lambda: {str, float} <= set(map(type, heard := page.evaluate("heard"))) and "Zoë" in str(heard))

    from companion.ui.history.sharing import save_game

    downloads = []
    page.on("download", lambda download: downloads.append(download))
    save_game(ui.app, ui.app.journal.games()[0], "json")
    ui.wait_for(lambda: page.locator("#file").is_visible() and downloads)
    screenshot(page, "tablet-download")
    assert "Zoë" in json.dumps(json.loads(downloads[0].path().read_bytes()), ensure_ascii=False)

    stranger = open_page(ui.browser, ui.address[:-1] + "!", (600, 800))
    stranger.get_by_text("This device is not paired").wait_for()
    assert stranger.locator("#picture").get_attribute("data-version") is None
