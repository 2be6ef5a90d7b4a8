"""Against stand-ins that behave as OpenCV's source says each system does: no test here has a camera."""

import subprocess
import sys
import time
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from companion.errors import CompanionError
from companion.vision.sources import live, webcam, webcam_list
from companion.vision.sources.source import cameras, open_source
from companion.vision.sources.webcam_controls import ControlHolder
from companion.vision.sources.webcam_list import likeliest

MJPG = cv2.VideoWriter.fourcc(*"MJPG")


@pytest.fixture
def usb(monkeypatch, tmp_path):
    """Linux's cameras. The feed's clock moves only when it sleeps, or when a grab fails, which takes a second."""
    bus = SimpleNamespace(plugged={0: "Integrated Camera", 2: "HD Pro Webcam C920"}, direct_show={}, busy=set())
    vars(bus).update(asked=[], opened=[], silent=set(), late_grabs=0, now=0.0)

    def wait(seconds):
        bus.now += seconds

    def plugged(backend):
        return bus.direct_show if backend == cv2.CAP_DSHOW else bus.plugged

    class Capture:
        def __init__(self, number, backend):
            self.number, self.backend = number, backend
            bus.opened.append((number, backend))

        def isOpened(self):
            return self.number in plugged(self.backend) and self.number not in bus.busy

        def set(self, setting, value):
            bus.asked.append((setting, value))

        def grab(self):
            time.sleep(0.002)
            if bus.late_grabs or self.backend in bus.silent:
                bus.late_grabs = max(bus.late_grabs - 1, 0)
                wait(1)
                return False
            return self.isOpened()

        def retrieve(self):
            return True, np.full((48, 64, 3), self.number, np.uint8)

        def release(self):
            pass

    def listed(backend):
        return [SimpleNamespace(index=number, name=name) for number, name in plugged(backend).items()]

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", listed)
    monkeypatch.setattr(webcam, "time", SimpleNamespace(monotonic=lambda: bus.now, sleep=wait))
    monkeypatch.setattr(webcam_list, "SYSTEM", "linux")
    monkeypatch.setattr(webcam_list, "DEVICES", tmp_path)
    monkeypatch.setattr(webcam_list, "DEVICE_FACTS", tmp_path / "facts")
    return bus


@pytest.fixture
def windows(usb, monkeypatch):
    monkeypatch.setattr(webcam_list, "SYSTEM", "win32")
    usb.plugged, usb.direct_show = {0: "C920"}, {0: "OBS Virtual Camera", 1: "C920"}
    return usb


@pytest.fixture
def mac(usb, monkeypatch):
    def devices(kind):
        ids = {"video": {"c": "FaceTime HD Camera", "b": "Ann's iPhone"}, "muxed": {"a": "Camcorder"}}[kind]
        return [SimpleNamespace(uniqueID=key.__str__, localizedName=name.__str__) for key, name in ids.items()]

    usb.plugged, usb.status, usb.answer = dict.fromkeys(range(3)), 3, 3
    av = SimpleNamespace(
        AVMediaTypeVideo="video",
        AVMediaTypeMuxed="muxed",
        NSDate=SimpleNamespace(date=float),
        NSRunLoop=SimpleNamespace(currentRunLoop=lambda: SimpleNamespace(runUntilDate_=float)),
        AVCaptureDevice=SimpleNamespace(
            devicesWithMediaType_=devices,
            authorizationStatusForMediaType_=lambda _: usb.status,
            requestAccessForMediaType_completionHandler_=lambda *_: setattr(usb, "status", usb.answer),
        ),
    )
    monkeypatch.setitem(sys.modules, "AVFoundation", av)
    monkeypatch.setattr(webcam_list, "SYSTEM", "darwin")
    return usb


@pytest.mark.parametrize("spec", ["2", "c920", "920", " HD Pro Webcam C920 ", "{}/video2"])
def test_a_camera_is_chosen_by_number_or_name(usb, spec, tmp_path):
    with open_source(spec.format(tmp_path)) as source:
        assert (source.name, next(iter(source)).image.max()) == ("HD Pro Webcam C920", 2)


def test_it_asks_for_mjpg_before_1080p(usb):
    open_source("0").close()
    assert [value for _, value in usb.asked[:3]] == [MJPG, 1920, 1080]


def test_twins_are_told_apart_by_number(usb):
    usb.plugged[4] = usb.plugged[2]
    assert [camera.spec for camera in cameras()] == ["Integrated Camera", "2", "4"]


def test_a_replugged_camera_is_found_under_its_new_number(usb, monkeypatch):
    monkeypatch.setattr(live, "STALL_S", 0.2)
    with open_source("2") as source:
        name, said = usb.plugged.pop(2), []
        source.on_trouble = lambda trouble: (said.append(trouble), usb.plugged.update({5: name}))
        assert next(frame for frame in source if said).image.max() == 5
    assert "C920" in said[0]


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


def test_opencv_is_configured_before_it_is_loaded():
    check = (
        "import companion, os, sys; print('cv2' in sys.modules, os.environ['OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS'])"
    )
    assert subprocess.check_output([sys.executable, "-c", check], text=True).split() == ["False", "0"]


def test_macos_waits_for_a_slow_start_and_a_late_frame(mac):
    mac.late_grabs = 6
    feed = webcam.WebcamFeed("iphone")
    mac.late_grabs = 2
    feed.grab()
    assert mac.opened == [(1, cv2.CAP_AVFOUNDATION)]  # Opened once, and numbered by id with the muxed device.
    mac.late_grabs = 5
    with pytest.raises(CompanionError, match="has stopped"):
        feed.grab()


def test_macos_asks_once_and_a_refusal_opens_nothing(mac):
    mac.status, mac.answer = 0, 2
    with pytest.raises(CompanionError, match="Privacy & Security > Camera"):
        webcam.WebcamFeed("0")
    assert (mac.opened, mac.now) == ([], 0)
    mac.status, mac.answer = 0, 3
    webcam.WebcamFeed("0")
    assert len(mac.opened) == 1


def test_macos_opens_a_camera_by_number_when_pyobjc_is_broken(mac, monkeypatch):
    monkeypatch.setitem(sys.modules, "AVFoundation", None)
    assert cameras() == []
    assert webcam.WebcamFeed("2").decode().max() == 2


def test_windows_falls_back_to_directshow_and_then_names_its_privacy_switch(windows):
    windows.silent.add(cv2.CAP_MSMF)
    webcam.WebcamFeed("C920")
    assert windows.opened == [(0, cv2.CAP_MSMF), (1, cv2.CAP_DSHOW)]
    assert [value for _, value in windows.asked[:5]] == [1920, 1080, 1920, 1080, MJPG]
    windows.silent.add(cv2.CAP_DSHOW)
    with pytest.raises(CompanionError, match="Let desktop apps access your camera"):
        open_source("C920")


def test_windows_lists_a_virtual_camera_and_prefers_a_real_one(windows):
    assert [camera.name for camera in cameras()] == ["C920", "OBS Virtual Camera"]
    assert likeliest(cameras()).name == "C920"
    webcam.WebcamFeed("obs")
    assert windows.opened == [(0, cv2.CAP_DSHOW)]


def test_the_camera_in_the_lid_is_not_preferred_for_coming_last(mac):
    assert likeliest(cameras()).name == "Ann's iPhone"


def test_linux_leaves_out_an_infrared_camera_and_knows_twins_by_socket(usb, monkeypatch, tmp_path):
    usb.plugged |= {1: "Integrated Camera", 4: usb.plugged[2]}
    monkeypatch.setattr(webcam_list, "_pixel_formats", lambda node: {b"GREY" if node.name == "video1" else b"MJPG"})
    (sockets := tmp_path / "v4l/by-path").mkdir(parents=True)
    (sockets / "left").symlink_to("../../video2")
    (sockets / "right").symlink_to("../../video4")
    assert [camera.spec for camera in cameras()] == ["Integrated Camera", f"{sockets}/left", f"{sockets}/right"]
    assert webcam.WebcamFeed(f"{sockets}/right").decode().max() == 4


def test_linux_names_the_video_group(usb, monkeypatch, tmp_path):
    usb.busy.add(0)
    (tmp_path / "video0").touch()
    monkeypatch.setattr(webcam.os, "access", lambda *_: False)
    with pytest.raises(CompanionError, match="usermod -aG video"):
        webcam.WebcamFeed("0")


class Controls(dict):
    def set(self, setting, value):
        self[setting] = value
        return True


def watch_for(holder, picture, start_s, end_s):
    for look in range(start_s * 10, end_s * 10):
        holder.see(picture(), look / 10)


FOCUS, EXPOSURE, WHITE = cv2.CAP_PROP_AUTOFOCUS, cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTO_WB
GRAIN = np.random.default_rng(0).integers(80, 160, (360, 640, 3), np.uint8)


def test_controls_are_held_under_a_hand_and_freed_by_a_new_lamp():
    holder = ControlHolder(controls := Controls(), cv2.CAP_V4L2)
    watch_for(holder, lambda: GRAIN, 0, 6)
    handled = GRAIN.copy()
    handled[:, :250] = 20
    watch_for(holder, lambda: handled, 6, 16)
    assert controls == {FOCUS: 0, EXPOSURE: 1, WHITE: 0}
    watch_for(holder, lambda: GRAIN + 90, 16, 19)
    assert controls == {FOCUS: 1, EXPOSURE: 3, WHITE: 1}
    watch_for(holder, lambda: GRAIN + 90, 19, 26)
    assert controls[EXPOSURE] == 1
    holder.release()
    assert controls == {FOCUS: 1, EXPOSURE: 3, WHITE: 1}


@pytest.mark.parametrize(
    ("setting", "held", "spoilt"),
    [(FOCUS, 0, cv2.blur(GRAIN, (5, 5))), (EXPOSURE, 1, GRAIN // 2)],
    ids=["blur", "dark"],
)
def test_a_hold_that_spoils_the_picture_is_taken_back(setting, held, spoilt):
    holder = ControlHolder(controls := Controls(), cv2.CAP_V4L2)
    watch_for(holder, lambda: spoilt if controls[setting] == held else GRAIN, 0, 20)
    assert controls == {FOCUS: 0, EXPOSURE: 1, WHITE: 0} | {setting: {FOCUS: 1, EXPOSURE: 3}[setting]}
