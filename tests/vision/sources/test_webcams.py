"""Against a stand-in for OpenCV's capture: no test here has a camera."""

import time
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from companion.errors import CompanionError
from companion.vision.sources import live, webcam
from companion.vision.sources.source import cameras, open_source


@pytest.fixture
def usb(monkeypatch):
    bus = SimpleNamespace(plugged={0: "Integrated Camera", 2: "HD Pro Webcam C920"}, asked=[], busy=set())

    class Capture:
        def __init__(self, number, _backend):
            self.number = number

        def isOpened(self):
            return self.number in bus.plugged and self.number not in bus.busy

        def set(self, setting, value):
            bus.asked.append((setting, value))

        def grab(self):
            time.sleep(0.01)
            return self.isOpened()

        def retrieve(self):
            return True, np.full((48, 64, 3), self.number, np.uint8)

        def release(self):
            pass

    def listed(_backend):
        return [SimpleNamespace(index=number, name=name) for number, name in bus.plugged.items()]

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", listed)
    monkeypatch.setattr(webcam, "PERMISSION_S", 0)
    return bus


@pytest.mark.parametrize("spec", ["2", "c920", "920", " HD Pro Webcam C920 ", "/dev/video2"])
def test_a_camera_is_chosen_by_number_or_name(usb, spec):
    with open_source(spec) as source:
        assert (source.name, next(iter(source)).image.max()) == ("HD Pro Webcam C920", 2)


def test_it_asks_for_mjpg_before_1080p(usb):
    open_source("0").close()
    assert [value for _, value in usb.asked] == [cv2.VideoWriter.fourcc(*"MJPG"), 1920, 1080]


def test_twins_are_told_apart_by_number(usb):
    usb.plugged[4] = usb.plugged[2]
    assert [camera.spec for camera in cameras()] == ["Integrated Camera", "2", "4"]


def test_a_replugged_camera_is_found_under_its_new_number(usb, monkeypatch):
    monkeypatch.setattr(live, "STALL_S", 0.2)
    with open_source("2") as source:
        name, said = usb.plugged.pop(2), []
        source.on_trouble = lambda trouble: (said.append(trouble), usb.plugged.update({5: name}))
        assert next(frame for frame in source if said).image.max() == 5
    assert "Check its cable" in said[0]


@pytest.mark.parametrize(
    ("spec", "cure"),
    [("7", "Choose one of: Integrated"), ("logi", "The cameras are"), ("cam", "more of"), ("0", "Close other")],
)
def test_a_camera_that_cannot_be_had_gets_its_cure(usb, spec, cure):
    usb.busy.add(0)
    with pytest.raises(CompanionError, match=cure):
        open_source(spec)


def test_no_camera_at_all(usb):
    usb.plugged.clear()
    with pytest.raises(CompanionError, match="No camera is plugged in"):
        open_source("0")
