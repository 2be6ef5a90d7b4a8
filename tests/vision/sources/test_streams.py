import base64
import threading
import time
from contextlib import suppress

import numpy as np
import pytest

from companion.errors import CompanionError
from companion.vision.sources import live
from companion.vision.sources.address import parse_address, source_name
from companion.vision.sources.mjpeg import take_jpeg
from companion.vision.sources.pictures import jpeg
from companion.vision.sources.source import open_source, still


@pytest.mark.parametrize("path", ["/video", "/shot.jpg"])
def test_frames_come_in_order(phones, path):
    with open_source(phones().url + path) as source:
        frames = [frame for _, frame in zip(range(3), source, strict=False)]
    assert source.live
    assert frames[0].image.shape == (48, 64, 3)
    assert frames[0].t <= frames[2].t
    assert frames[0].image.mean() <= frames[2].image.mean()


def test_a_slow_reader_gets_the_newest_frame(phones):
    phone = phones()
    with open_source(phone.url + "/video") as source:
        first = next(iter(source))
        behind = source.grabbed + 20
        while source.grabbed < behind:
            time.sleep(0.01)
        assert next(iter(source)).image.mean() >= min(first.image.mean() + 19, 254)


@pytest.mark.parametrize("fault", ["stall", "drop"])
def test_a_lost_stream_pauses_says_so_and_resumes(phones, monkeypatch, fault):
    monkeypatch.setattr(live, "STALL_S", 0.3)
    phone, said = phones(), []

    def hear(trouble):
        said.append(trouble)
        phone.flowing.set()
        phone.dropping.clear()

    with open_source(phone.url + "/video") as source:
        source.on_trouble = hear
        phone.flowing.clear() if fault == "stall" else phone.dropping.set()
        for _ in source:
            if said:
                break
    assert ("No picture from" if fault == "stall" else "has stopped") in said[0]
    assert said[-1] is None
    assert source.trouble is None


def test_closing_from_another_thread_ends_a_stalled_loop(phones):
    phone = phones()
    with open_source(phone.url + "/video") as source:
        phone.flowing.clear()
        threading.Timer(0.2, source.close).start()
        assert len(list(source)) < 20


@pytest.mark.parametrize("path", ["/moved", "/list.m3u8"])
def test_a_stream_cannot_lead_to_another_address(phones, path):
    phone, other = phones(), phones()
    phone.redirect = other.url + "/video"
    with pytest.raises(CompanionError, match="MJPEG address"):
        open_source(phone.url + path)
    assert other.requests == []


def test_a_playlist_file_cannot_lead_to_an_address(phones, tmp_path):
    other, playlist = phones(), tmp_path / "game.m3u8"
    playlist.write_text(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{other.url}/video.ts\n#EXT-X-ENDLIST\n")
    with pytest.raises(CompanionError, match="not a picture or a video"):
        open_source(str(playlist))
    assert other.requests == []


def test_nor_can_one_that_begins_with_a_local_clip(phones, tmp_path, fixtures):
    other, playlist = phones(), tmp_path / "game.m3u8"
    clips = (fixtures / "habits/lingering-hand.mp4", f"{other.url}/video.ts")
    playlist.write_text(
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n" + "".join(f"#EXTINF:1,\n{each}\n" for each in clips) + "#EXT-X-ENDLIST\n"
    )
    with suppress(CompanionError), open_source(str(playlist)) as source:
        list(source)
    assert other.requests == []


def test_a_proxy_setting_is_not_followed(phones, monkeypatch):
    phone, proxy = phones(), phones()
    monkeypatch.setenv("http_proxy", proxy.url)
    monkeypatch.setenv("no_proxy", "")
    assert still(phone.url + "/video").shape == (48, 64, 3)
    assert proxy.requests == []


def test_a_password_is_sent_and_never_shown(phones):
    phone = phones()
    with open_source(phone.url.replace("//", "//ann:s%40cret@") + "/locked") as source:
        assert source.name == phone.url + "/locked"
    assert phone.requests[0][1] == "Basic " + base64.b64encode(b"ann:s@cret").decode()


@pytest.mark.parametrize(("path", "why"), [("/list.m3u8", "not an"), ("/vidéo x", "404"), ("/locked", "password")])
def test_a_wrong_page_gets_its_cure(phones, path, why):
    with pytest.raises(CompanionError, match=why):
        open_source(phones().url + path)


def test_other_protocols_are_refused_unopened(phones):
    phone = phones()
    with pytest.raises(CompanionError, match="must begin with http"):
        open_source(phone.url.replace("http", "rtsp"))
    with pytest.raises(CompanionError, match="not a whole address"):
        open_source(phone.url + "x/video")
    assert phone.requests == []


def test_a_phone_that_has_gone_gets_its_cure(phones):
    phone = phones()
    phone.stop()
    with pytest.raises(CompanionError, match="same Wi-Fi"):
        open_source(phone.url + "/video")


def test_frames_are_cut_whole_however_the_bytes_arrive():
    plain = jpeg(np.random.default_rng(0).integers(0, 255, (40, 40, 3), np.uint8))
    thumbnailed = plain[:2] + b"\xff\xe1" + (len(plain) + 2).to_bytes(2, "big") + plain + plain[2:]
    sent = b"--x\r\n\r\n" + thumbnailed + b"\r\n--x\r\n\r\n" + plain[:-200] + b"\r\n--x\r\n\r\n" + plain
    for size in (1, 7, len(sent)):
        buffer, frames = bytearray(), []
        for at in range(0, len(sent), size):
            buffer += sent[at : at + size]
            while frame := take_jpeg(buffer):
                frames.append(frame)
        assert frames == [thumbnailed, plain]


@pytest.mark.parametrize("typed", ["{}", "{}/", " HTTP://{} ", "http://{}", "{}/video", "http:/{}", "\u200e{}/video"])
def test_an_address_is_taken_as_the_phone_shows_it(phones, typed):
    phone = phones()
    with open_source(typed.format(phone.url.removeprefix("http://"))) as source:
        assert next(iter(source)).image.shape == (48, 64, 3)
    assert phone.requests[-1][0] == "/video"


@pytest.mark.parametrize("digest", [False, True])
@pytest.mark.parametrize("password", ["p@ss/w?rd#1", "12/34", "50%25 off", "pässwörd:[]", "a@b.org/c"])
def test_any_password_is_typed_as_it_is(phones, password, digest):
    phone = phones()
    phone.login, phone.digest = ("ann", password), digest
    with open_source(phone.url.replace("http://", f"ann:{password}@")) as source:
        assert source.name == phone.url


@pytest.mark.parametrize("digest", [False, True])
def test_a_wrong_password_is_called_wrong(phones, digest):
    phone = phones()
    phone.login, phone.digest = ("ann", "right"), digest
    with pytest.raises(CompanionError, match="password is wrong") as error:
        open_source(phone.url.replace("//", "//ann:hunter2@"))
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("typed", "host", "name"),
    [
        ("ann:hunter2@phone", "phone", "http://phone"),
        ("ann:hun/ter2@phone:8080/video", "phone:8080", "http://phone:8080/video"),
        ("rtsp://ann:hunter2@[::1]:554/live", "[::1]:554", "rtsp://[::1]:554/live"),
        ("phone.local/video?user=ann&pwd=hunter2", "phone.local", "http://phone.local/video"),
        ("http://phone:8080/video?mail=ann@example.org", "phone:8080", "http://phone:8080/video"),
    ],
)
def test_the_host_is_found_and_the_password_left_out(typed, host, name):
    assert (parse_address(typed).host, source_name(typed)) == (host, name)


@pytest.mark.parametrize("spec", ["table.jpg", r"C:\me@home\a.jpg", "shots/a@2x.png", "Webcam: Integrated C", "0"])
def test_files_and_cameras_are_not_addresses(spec):
    assert parse_address(spec) is None


@pytest.mark.parametrize(("status", "path"), [(200, "/video"), (503, "/video"), (200, "")])
def test_a_busy_phone_is_called_busy(phones, status, path):
    phone = phones()
    phone.busy = status
    with pytest.raises(CompanionError, match="is busy"):
        open_source(phone.url + path)


@pytest.mark.parametrize(
    "spoil",
    [lambda whole: whole[:900], lambda whole: whole[:900] + b"\xff\xd9", lambda whole: whole[:20] + whole[-900:]],
    ids=["no end", "half missing", "no header"],
)
def test_damaged_frames_are_named_and_never_shown(phones, spoil, capfd):
    phone, whole = phones(), jpeg(np.random.default_rng(0).integers(0, 255, (48, 64, 3), np.uint8))
    phone.picture = lambda: spoil(whole)
    with pytest.raises(CompanionError, match="damaged pictures"):
        open_source(phone.url + "/video")
    assert capfd.readouterr().err == ""
