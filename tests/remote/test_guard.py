"""Wrong secrets, other sites, floods, and requests that are too large or make no sense."""

import re
import socket
import struct
import tracemalloc
from collections import Counter
from contextlib import ExitStack, suppress

import pytest

from companion.remote import camera_link, guard, open_camera, open_screen, routes, server
from companion.remote.static import static_files
from tests.remote.client import UNVERIFIED, Client, jpeg, until


@pytest.fixture
def camera():
    with open_camera() as lease:
        yield lease


@pytest.fixture
def phone(camera):
    with Client(camera.address("camera")) as client:
        yield client


@pytest.fixture
def stopped_clock(monkeypatch):
    """So that no allowance comes back, however slow the machine."""
    monkeypatch.setattr(routes, "time", type("Clock", (), {"monotonic": staticmethod(lambda: 0.0)}))


def test_without_the_secret_only_the_pages_are_served(camera, phone):
    with open_screen() as screen:
        every_route = [*camera.link.routes, *screen.link.routes]
        for key in ("", phone.key[:-1], phone.key + "é"):
            assert {phone.politely(*route, key=key)[0] for route in every_route} == {403}
        assert {phone.politely(*route)[0] for route in screen.link.routes} == {403}, "a camera sees no screen"
        assert (camera.link.shot, screen.link.seated) == (None, None)
    for path in ("/camera", "/screen", "/screen.js", "/display.ttf"):
        status, body = phone.ask("GET", path, key="")
        assert status == 200 and phone.key.encode() not in body
        assert "default-src 'self'" in phone.response.headers["Content-Security-Policy"]
    for path in ("/../pairing.py", "/%2e%2e/pairing.py", "/pages/camera.html", "/"):
        assert (phone.politely("GET", path, key="")[0], phone.politely("GET", path)[0]) == (403, 404)


def test_the_pages_name_no_other_site():
    assert [url for url, (body, kind) in static_files().items() if "text" in kind and re.search(rb"\w://", body)] == []


@pytest.mark.parametrize(
    "headers",
    [{"Host": "else.test"}, {"Host": "127.0.0.1"}, {"Origin": "https://else.test"}, {"Origin": "null"}],
)
def test_another_host_or_origin_is_refused_even_with_the_secret(camera, phone, headers):
    assert phone.ask("POST", "/camera/picture", jpeg(), headers)[0] == 403
    assert phone.ask("GET", "/camera", None, headers)[0] == 403
    assert camera.link.shot is None
    assert phone.ask("POST", "/camera/picture", jpeg(), {"Origin": f"https://{phone.host}"})[0] == 200


def claiming(width, height):
    """A small JPEG whose header states another size."""
    whole = jpeg()
    at = whole.index(b"\xff\xc0") + 5
    return whole[:at] + struct.pack(">HH", height, width) + whole[at + 4 :]


def test_a_damaged_or_enormous_picture_is_refused_before_it_is_decoded(camera, phone):
    bad = [b"", b"GIF89a", b"\xff\xd8\xff", jpeg()[:-40], jpeg()[:100], jpeg((8, 8)), jpeg(progressive=True)]
    for picture in (*bad, claiming(65_000, 65_000), claiming(4096, 4096), claiming(0, 0)):
        assert phone.post_picture(picture)[0] == 400
    assert phone.post_picture(jpeg(), motion="sideways")[0] == 400
    assert camera.link.shot is None
    assert phone.post_picture(jpeg())[0] == 200


def test_a_body_that_is_too_long_or_of_no_stated_length_is_not_read(camera, phone):
    for header, value, status in (("Content-Length", 1 << 40, 413), ("Transfer-Encoding", "chunked", 411)):
        connection = phone.connect()
        connection.request("POST", phone.url("/camera/picture"), headers={header: value})
        assert connection.getresponse().status == status
    assert camera.link.shot is None


def test_an_upload_that_stalls_is_given_up(phone, monkeypatch):
    monkeypatch.setattr(guard, "BODY_S", 0.05)
    assert phone.ask("POST", "/camera/picture", b"\xff\xd8", {"Content-Length": "5000"})[0] == 408


def test_a_flood_is_cut_short_and_strangers_do_not_starve_the_phone(stopped_clock, phone):
    strangers = Counter(phone.ask("POST", "/camera/picture", jpeg(), key="guess")[0] for _ in range(100))
    assert strangers == {403: guard.STRANGER_PER_S * routes.BURST_S, 429: 60}
    own = Counter(phone.ask("POST", "/camera/picture", jpeg())[0] for _ in range(100))
    assert own == {200: camera_link.PICTURES_PER_S * routes.BURST_S, 429: 60}


def test_pictures_that_nobody_reads_do_not_pile_up(phone):
    large = jpeg() + bytes(1 << 20) + b"\xff\xd9"
    tracemalloc.start()
    try:
        for key in [phone.key, "guess"] * 30:
            assert phone.ask("POST", "/camera/picture", large, key=key)[0] in (200, 403, 429)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 12 * len(large)


def test_idle_strangers_make_room_and_the_phone_keeps_its_connection(phone, monkeypatch):
    monkeypatch.setattr(server, "MOST_CONNECTIONS", 5)
    assert phone.post_picture(jpeg())[0] == 200
    idle = [phone.connect() for _ in range(12)]
    for connection in idle:
        connection.request("GET", "/camera")
        connection.getresponse().read()
    for connection in idle[:8]:
        with suppress(ConnectionError):
            assert connection.sock.recv(1) == b""
    assert phone.post_picture(jpeg())[0] == 200


def test_garbage_is_survived_and_no_secret_is_printed_or_logged(camera, phone, capfd, caplog, data_home):
    address = "127.0.0.1", int(phone.host.partition(":")[2])
    lines = (b"\0" * 100, f"GET /?key={phone.key} HTTP/9\r\n\r\n".encode(), b"GET /" + b"a" * 20_000 + b"\r\n\r\n")
    with ExitStack() as sockets:
        sockets.enter_context(socket.create_connection(address)).sendall(b"GET / HTTP/1.1\r\n\r\n")
        for line in lines:
            secure = sockets.enter_context(UNVERIFIED.wrap_socket(socket.create_connection(address)))
            secure.sendall(line)
            assert b" 400 " in secure.recv(100)
    assert phone.post_picture(jpeg())[0] == 200
    assert (capfd.readouterr(), caplog.text) == (("", ""), "")
    holders = [path.name for path in data_home.rglob("*.*") if phone.key.encode() in path.read_bytes()]
    assert holders == ["pairing.json"]


def test_a_second_phone_waits_until_the_first_has_gone(camera, phone, monkeypatch):
    monkeypatch.setattr(camera_link, "GONE_S", 1e9)
    assert phone.post_picture(jpeg())[0] == 200
    assert phone.post_picture(jpeg(colour="red"), page="second")[0] == 409
    monkeypatch.setattr(camera_link, "GONE_S", 0.0)
    until(lambda: phone.post_picture(jpeg(colour="red"), page="second")[0] == 200)
    assert camera.link.shot.jpeg == jpeg(colour="red")


def test_a_low_battery_is_told_once(camera, phone, capsys):
    for level in (19, 18):
        phone.post_picture(jpeg(), battery=level)
    assert capsys.readouterr().err.count("battery is down to") == 1


def test_a_new_phone_takes_over_only_while_its_code_is_on_show(camera, phone, monkeypatch):
    monkeypatch.setattr(camera_link, "GONE_S", 1e9)
    phone.post_picture(jpeg())
    assert phone.post_picture(jpeg(), page="second", new="true")[0] == 409
    camera.link.inviting = True
    assert phone.post_picture(jpeg(), page="second", new="true")[0] == 200
    assert (phone.post_picture(jpeg())[0], camera.link.newcomers) == (409, 1)


def test_a_fault_in_a_route_reaches_the_log_without_the_secret(phone, monkeypatch, caplog):
    monkeypatch.setattr(camera_link, "_check", lambda _: 1 / 0)
    assert phone.post_picture(jpeg())[0] == 500
    assert "ZeroDivisionError" in caplog.text and "/camera/picture" in caplog.text and phone.key not in caplog.text
