"""The real app, worked from the real screen page in Chromium."""

import io
import json
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from tests.remote.browser import TABLET, chromium, open_page, screenshot
from tests.ui.games import MELEE, begin, written
from tests.ui.helpers import Driver, Window, dialogs
from tests.ui.setup.helpers import accept_armies

from companion.remote import inputs, screen_link  # isort: skip
from companion.rules import queries  # isort: skip
from companion.ui import stage  # isort: skip

pytestmark = pytest.mark.slow

# Notes what would be heard. The tests' browser has no voice, so each sentence ends at once.
EARS = """
window.heard = [];
speechSynthesis.speak = (utterance) => { heard.push(utterance.text); setTimeout(() => utterance.onend()); };
const urlOf = URL.createObjectURL;
URL.createObjectURL = (blob) => { window.typed = blob.type; return urlOf(blob); };
AudioBufferSourceNode.prototype.start = function () { heard.push(this.buffer.duration); };
"""
# Safari drops speech until the page has been tapped, and calls every voice the default.
IPAD = """
window.said = [];
navigator.audioSession = { type: "auto" };
let tapped = false;
addEventListener("pointerup", () => (tapped = true), true);
speechSynthesis.getVoices = () => [{ name: "Bubbles", lang: "en-US", default: true, localService: true }];
speechSynthesis.speak = ({ text, lang, voice }) => tapped && said.push([text, lang, voice]);
"""
# Timers of two seconds or more wait for `pass`.
SLOW_TIMERS = """
const [start, stop, held] = [setTimeout, clearTimeout, new Set()];
window.setTimeout = (act, ms) => (ms >= 2000 ? [...held.add({ act, ms })].pop() : start(act, ms));
window.clearTimeout = (timer) => held.delete(timer) || stop(timer);
window.pass = (ms) => [...held].forEach((timer) => timer.ms <= ms && held.delete(timer) && timer.act());
"""
SILENCE_S = screen_link.SILENCE_S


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
        self.look()
        before = self.lifts()
        self.page.touchscreen.tap(x, stage.size_px()[1] - y)
        self.wait_for(lambda: self.lifts() > before)

    def slide(self, *fingers):
        """Each finger is its start and its end, in the app's pixels."""
        self.look()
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
def ui(monkeypatch):
    monkeypatch.setattr(screen_link, "SILENCE_S", 1e6)  # However slow the machine, no tap is late.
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
    for name in ("Next", "On the screen", "Next", "Child"):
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

    ui.look()
    page.route("**/screen/input*", lose_the_answer)
    before = ui.lifts()
    with page.expect_response(lambda response: '"up"' in (response.request.post_data or "")):
        page.touchscreen.tap(ui.find("End turn").center_x, stage.size_px()[1] - ui.find("End turn").center_y)
    page.unroute("**/screen/input*")
    ui.wait_for(lambda: ui.lifts() > before)
    ui.look()
    assert (lost, ui.lifts(), session.state.turn) == ([200], before + 1, turn + 1)

    for name in ("Menu", "End the game", "Blue gives up"):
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
    assert page.evaluate("typed") == "application/json" and page.locator("#file").bounding_box()["y"] < 50
    ui.tap_at(2, 2)
    assert page.locator("#file").is_hidden()

    stranger = open_page(ui.browser, ui.address[:-1] + "!", (600, 800))
    stranger.get_by_text("This device is not paired").wait_for()
    assert stranger.locator("#picture").get_attribute("data-version") is None


@contextmanager
def cut_off(link):
    """As when the Wi-Fi goes or the computer sleeps: nothing is answered, nothing fails, and what was sent waits."""
    restored = threading.Event()
    next(iter(link._viewers.values())).loop.call_soon_threadsafe(restored.wait)
    try:
        yield
    finally:
        restored.set()


def test_a_tablet_that_is_cut_off_says_so_and_its_taps_are_dropped(ui, monkeypatch):
    page, clock = ui.page, SimpleNamespace(s=1000.0)
    begin(ui, written(MELEE))
    # From here on, time passes for the page and for the computer only when the test says.
    monkeypatch.setattr(screen_link, "_now", lambda: clock.s)
    monkeypatch.setattr(screen_link, "SILENCE_S", SILENCE_S)
    page.add_init_script(SLOW_TIMERS)
    page.reload()
    ui.look()
    turn, (x, y) = ui.app.session.state.turn, ui.find("End turn").center
    with cut_off(ui.link):
        for _ in range(3):
            page.touchscreen.tap(x, TABLET[1] - y)
        page.evaluate("pass(5000)")
        assert page.get_by_text("Cut off").is_visible() and page.get_by_text("Reload", exact=True).is_visible()
        screenshot(page, "tablet-cut-off")
        page.touchscreen.tap(x, TABLET[1] - y)
        clock.s += 25
        ui.taken.clear()
    ui.wait_for(lambda: page.locator("#message").is_hidden() and inputs.Size in map(type, ui.taken))
    assert (ui.lifts(), ui.app.session.state.turn) == (0, turn)
    ui.tap("End turn")
    ui.wait_for(lambda: ui.app.session.state.turn == turn + 1)


def test_an_ipad_asks_for_the_tap_that_it_needs_to_speak_and_an_old_one_says_that_it_is_old(ui):
    page = ui.page
    page.add_init_script(IPAD)
    page.reload()
    ui.look()
    ui.app.voice.speaker.start("Red to move.")
    page.get_by_text("Tap here for sound").click()
    assert page.evaluate("[said, navigator.audioSession.type]") == [[["Red to move.", "en-US", None]], "playback"]
    assert page.locator("#unmute").is_hidden()

    old = open_page(ui.browser, ui.address, (800, 600), script="delete window.createImageBitmap")
    old.get_by_text("too old").wait_for()
