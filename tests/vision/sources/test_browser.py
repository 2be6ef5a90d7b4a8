"""The SOURCE `browser`, with a plain client in the phone's place."""

import json
import threading

import pytest

from calibration.fitting.aim import ALL_IN_VIEW
from companion import remote
from companion.errors import CompanionError
from companion.remote import camera_link
from companion.vision import open_source, steadiest
from companion.vision.sources import browser
from tests.remote.client import Client, jpeg, until


@pytest.fixture
def paired(capsys, monkeypatch):
    """The source, and a phone that has opened the address that it printed."""
    monkeypatch.setattr(camera_link, "GONE_S", 1e9)
    with open_source(" Browser") as source, Client(capsys.readouterr().err.splitlines()[-1]) as phone:
        yield source, phone


def brightness(frame):
    return round(frame.image.mean() / 255)


def test_a_still_table_is_repeated_and_a_lost_phone_is_waited_for(paired, monkeypatch):
    source, phone = paired
    troubles, frames = [], iter(source)
    phone.post_picture(jpeg(), motion="still")
    first, second = next(frames), next(frames)
    assert second.image is first.image and second.t > first.t and source.trouble is None

    phone.post_picture(jpeg(colour="black"))
    assert brightness(next(frames)) == 0

    def come_back(trouble):
        troubles.append(trouble)
        phone.post_picture(jpeg(), page="reopened")

    source.on_trouble = come_back
    monkeypatch.setattr(camera_link, "GONE_S", 0.0)
    assert brightness(next(frames)) == 1, "a picture with a hand in it must not be repeated"
    assert troubles == [browser.LOST, None]


def test_a_picture_that_is_damaged_inside_is_passed_over(paired, fixtures):
    source, phone = paired
    whole = (fixtures / "scenes/1-oak-daylight/sheet.jpg").read_bytes()
    assert phone.post_picture(whole[: len(whole) // 2] + b"\xff\xd9")[0] == 200
    later = threading.Timer(0.3, phone.post_picture, [jpeg()])
    later.start()
    assert next(iter(source)).image.shape == (48, 64, 3)
    later.join()


def test_the_phone_is_told_how_to_aim_and_then_that_the_game_is_on(paired, fixtures):
    source, phone = paired

    def told(picture):
        answer = json.loads(phone.post_picture((fixtures / "scenes/1-oak-daylight" / picture).read_bytes())[1])
        next(iter(source))
        return answer

    aimed = until(lambda: (answer := told("sheet.jpg"))["ready"] and answer)
    assert len(aimed["markers"]) == 8 and all(0 < x < 1 and 0 < y < 1 for each in aimed["markers"] for x, y in each)
    aimed = until(lambda: len((answer := told("empty.jpg"))["markers"]) == 4 and answer)
    assert aimed["advice"] == ALL_IN_VIEW
    source.playing = True
    until(lambda: told("empty.jpg")["playing"])


def test_a_still_is_not_taken_while_the_phone_is_in_a_hand(paired, monkeypatch):
    source, phone = paired
    monkeypatch.setattr("companion.vision.sources.source.WARM_UP_S", 0)
    monkeypatch.setattr("companion.vision.sources.source.CHOICE_S", 0.01)
    phone.post_picture(jpeg(colour="black"), motion="shaken")
    mounting = threading.Thread(
        target=lambda: until(lambda: source.grabbed) and phone.post_picture(jpeg(), motion="still")
    )
    mounting.start()
    monkeypatch.setattr(remote, "GONE_S", 1e9)
    assert steadiest(source).min() > 250
    mounting.join()


def test_when_no_phone_comes_it_says_why_and_gives_up(paired, monkeypatch, capsys):
    monkeypatch.setattr(remote, "HELP_AFTER_S", 0)
    monkeypatch.setattr(browser, "ARRIVAL_S", 0)
    with pytest.raises(CompanionError, match="No phone came"):
        next(iter(paired[0]))
    assert "firewall" in capsys.readouterr().err
