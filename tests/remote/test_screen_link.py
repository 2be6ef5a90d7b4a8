"""The screen's protocol: patches, the seat, secrets, and inputs that arrive once."""

import random
import time

import numpy as np
import pytest

from companion.remote import inputs, open_screen, screen_link
from tests.remote.client import Client, until

SIZE = 330, 200
KEY = {"type": "key", "name": "e"}


@pytest.fixture
def lease():
    with open_screen() as opened:
        yield opened


@pytest.fixture
def tablet(lease):
    with Client(lease.address("screen"), "tablet") as client:
        assert client.join()["seated"]
        assert lease.link.inputs.take() == inputs.Seated("tablet")
        yield client


def show(lease, *squares, only_for=None, shrink=1):
    """A white picture with a black square at each of these points from its top left."""
    pixels = np.full((*SIZE[::-1], 4), 255, np.uint8)
    for x, y in squares:
        pixels[y : y + 8, x : x + 8, :3] = 0
    lease.link.show(pixels[::shrink, ::shrink][::-1].tobytes(), SIZE, only_for, shrink)
    return pixels[..., :3]


def taken(lease):
    return [each for each in iter(lease.link.inputs.take, None) if not isinstance(each, inputs.LetGo)]


def test_only_what_changed_is_sent_and_the_same_picture_is_no_news(lease, tablet):
    show(lease)
    assert (tablet.event()["version"], tablet.catch_up()) == (1, [(0, 0, *SIZE)])
    show(lease)
    expected = show(lease, (8, 8), (320, 192))
    assert tablet.event()["version"] == 2
    assert tablet.catch_up() == [(0, 0, 32, 32), (320, 192, 10, 8)]
    assert np.abs(np.asarray(tablet.image, int) - expected).max() < 8


def test_whatever_drafts_are_seen_or_missed_the_next_sharp_picture_is_exact(lease, tablet):
    chance, places = random.Random(1), [(x, y) for x in range(3, 320, 45) for y in range(3, 190, 45)]
    for _ in range(120):
        shrink = chance.choice((1, 2, 2))
        expected = show(lease, *chance.sample(places, chance.randrange(3)), shrink=shrink)
        if chance.random() < 0.7:
            tablet.catch_up()
            assert shrink == 2 or np.abs(np.asarray(tablet.image, int) - expected).max() < 30


def test_a_slow_reader_holds_nobody_up_and_gets_one_picture_when_it_is_ready(lease, tablet):
    for step in range(2000):
        expected = show(lease, (step % 40 * 8, step % 24 * 8))
        lease.link.notify(say="word " * 200)
    assert len(lease.link._viewers["tablet"].notices) <= screen_link.MOST_NOTICES
    assert len(tablet.catch_up()) == 1 and tablet.version == 2000
    assert np.abs(np.asarray(tablet.image, int) - expected).max() < 8


def test_a_reader_that_has_stopped_is_dropped(lease, tablet, monkeypatch):
    monkeypatch.setattr(screen_link, "SENDING_S", 0.05)
    until(lambda: lease.link.notify(say="a" * 1_000_000) or not lease.link.browsers)
    assert lease.link.seated == "tablet"


def test_inputs_that_are_sent_again_count_once(lease, tablet):
    keys = [{"type": "key", "name": name} for name in "abcd"]
    for first, last in ((0, 2), (0, 2), (1, 3), (0, 1), (3, 4)):
        assert tablet.send(*keys[first:last], first=first) == 200
    assert [key.name for key in taken(lease)] == list("abcd")


def test_a_flood_of_inputs_waits_and_loses_none(lease, tablet):
    statuses = [tablet.send(*[KEY] * 100) for _ in range(8)]
    assert statuses == [200] * 5 + [429] * 3 and len(taken(lease)) == 500
    assert tablet.send(*[KEY] * 100) == 200 and len(taken(lease)) == 100


def test_nonsense_is_refused(lease, tablet):
    size = {"type": "size", "width": 800, "height": 600, "density": 2}
    for bad in (
        {**size, "width": 0},
        {**size, "density": 1e9},
        {**size, "height": np.nan},
        {"type": "Seated"},
        7,
    ):
        assert tablet.send(bad) == 400
    for body in (b"", b"\xff", b'{"x":' + b"[" * 60_000, b'{"page": "\xff", "first": 0, "inputs": []}'):
        assert tablet.ask("POST", "/screen/input", body)[0] == 400
    assert tablet.send(*[KEY] * 129) == 400
    assert taken(lease) == []


@pytest.mark.parametrize("role", ["screen", "watch"])
def test_a_second_browser_watches_and_learns_nothing_of_a_secret(lease, tablet, role):
    show(lease)
    lease.link.download("game.json", b"{}")
    with Client(lease.address(role), "watcher") as watcher:
        state = watcher.join()
        assert (state["seated"], state["maySit"], state["downloads"]) == (False, role == "screen", {})
        watcher.catch_up()
        assert watcher.send(KEY) in (403, 409) and watcher.ask("GET", "/screen/download", name="1")[0] in (403, 409)
        for square in ((8, 8), (80, 80)):
            show(lease, square, only_for="tablet")
        assert watcher.event_with(veiled=True)["version"] == 0
        assert watcher.catch_up() is None
        assert tablet.catch_up() and tablet.image.getpixel((84, 84)) < (9, 9, 9)
        show(lease)
        assert watcher.event()["veiled"] is False
        assert watcher.catch_up() == [(0, 0, *SIZE)], "the changed tiles would show what was tapped"
        assert watcher.ask("POST", "/screen/seat")[0] == (200 if role == "screen" else 403)


def test_the_seat_outlasts_a_sleep_but_a_newcomer_may_have_it(lease, tablet):
    show(lease, (8, 8), only_for="tablet")
    tablet.hang_up()
    until(lambda: not lease.link.browsers)
    with Client(lease.address("screen"), "watcher") as watcher, Client(lease.address("watch"), "guest") as guest:
        assert not watcher.join(new=False)["seated"] and not guest.join()["seated"]
        assert tablet.join(new=False)["seated"] and taken(lease) == []
        tablet.hang_up()
        until(lambda: not lease.link.seat_is_connected)
    with Client(lease.address("screen"), "new") as new:
        assert new.join()["seated"] and new.catch_up() is None
        assert taken(lease) == [inputs.Seated("new")]


def test_a_full_house_still_has_room_for_the_tablet(lease, monkeypatch):
    monkeypatch.setattr(screen_link, "MOST_WATCHERS", 1)
    with Client(lease.address("watch"), "one") as one, Client(lease.address("watch"), "two") as two:
        one.join()
        assert two.ask("GET", "/screen/events")[0] == 503
        with Client(lease.address("screen")) as tablet:
            assert tablet.join()["seated"]


def test_a_download_waits_through_a_reload_until_it_is_taken(lease, tablet):
    lease.link.download("Zoë.pdf", b"%PDF")
    assert tablet.join()["downloads"] == {"1": "Zoë.pdf"}
    assert tablet.ask("GET", "/screen/download", name="1") == (200, b"%PDF")
    assert tablet.response.headers["Content-Type"] == "application/pdf"
    tablet.ask("DELETE", "/screen/download", name="1")
    assert tablet.event_with(downloads={})


def test_an_idle_stream_beats(lease, tablet, monkeypatch):
    monkeypatch.setattr(screen_link, "BEAT_S", 0.01)
    show(lease)
    tablet.event()
    first, second = tablet.any_event(), tablet.any_event()
    assert first["beat"] < second["beat"] and first["silenceMs"] < 5000


def test_what_was_aimed_before_a_gap_or_a_sleep_is_dropped_and_what_was_typed_is_kept(lease, tablet):
    heard = {"beat": time.time() - 25}
    touch = {"type": "touch", "finger": 1, "x": 5, "y": 5, "picture": SIZE}
    typed = {"type": "typed", "box": 1, "text": "Zoë", "stamp": "1"}
    tablet.send(touch | {"phase": "down"}, touch | heard | {"phase": "up"}, KEY | heard, typed | heard)
    kinds = [type(each) for each in iter(lease.link.inputs.take, None)]
    assert kinds == [inputs.LetGo, inputs.Touch, inputs.LetGo, inputs.LetGo, inputs.Typed]


def test_after_a_restart_the_device_that_played_plays_whoever_is_back_first():
    with open_screen() as lease, Client(lease.address("screen"), "ipad.1") as ipad:
        address = lease.address("screen")
        assert ipad.join()["seated"]
    with open_screen(), Client(address, "other.1") as other, Client(address, "ipad.2") as ipad:
        assert not other.join(new=False)["seated"]
        assert ipad.join(new=False)["seated"]


def test_a_tablet_that_wakes_does_not_take_the_game_from_the_computer(lease, tablet):
    lease.link.seat(None)
    assert not tablet.join(new=False)["seated"] and lease.link.waiting_player is None
