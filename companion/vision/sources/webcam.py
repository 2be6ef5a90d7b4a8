"""Opening a webcam, and asking it for its best picture."""

import os
import time

import cv2

from companion.errors import CompanionError
from companion.vision.imaging.masks import Picture
from companion.vision.sources import webcam_list
from companion.vision.sources.webcam_controls import ControlHolder
from companion.vision.sources.webcam_list import WebcamInfo, cameras, choose

WANTED_PX = (1920, 1080)
# On macOS a grab gives up after one second, so one failure is only a late frame.
FIRST_GRAB_S = 10.0  # An iPhone used as a webcam takes several seconds to wake.
LATER_GRAB_S = 3.0
PERMISSION_S = 60.0  # How long macOS's question may stay unanswered.
ASK_AGAIN_S = 0.1
UNDECIDED, AUTHORISED = 0, 3  # AVAuthorizationStatus. The others are refusals.

_MJPG = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # Over USB 2, 1080p comes at full speed only so.
_SIZE = ((cv2.CAP_PROP_FRAME_WIDTH, WANTED_PX[0]), (cv2.CAP_PROP_FRAME_HEIGHT, WANTED_PX[1]))
# The order matters. Media Foundation and macOS choose the format by themselves.
REQUESTS = {cv2.CAP_V4L2: (_MJPG, *_SIZE), cv2.CAP_DSHOW: (*_SIZE, _MJPG)}

PRIVACY = {
    "win32": "turn on “Let desktop apps access your camera” in Settings > Privacy & security > Camera",
    "darwin": "allow your terminal in System Settings > Privacy & Security > Camera",
}


class WebcamFeed:
    """An open webcam that has sent a frame. It is looked up afresh each time, as numbers change on replugging."""

    def __init__(self, spec: str) -> None:
        camera = choose(spec)
        if camera is None:
            raise CompanionError(f"{spec} is not plugged in. Plug it in.")
        self._name = camera.name
        if webcam_list.SYSTEM == "darwin" and not _macos_allows():
            raise CompanionError(f"macOS does not let this app use {camera.name}. To mend it, {PRIVACY['darwin']}.")
        for index, backend in camera.routes:
            self._capture = cv2.VideoCapture(index, backend)
            if self._capture.isOpened():
                for setting, value in REQUESTS.get(backend, _SIZE):
                    self._capture.set(setting, value)
                if self._grabs_within(FIRST_GRAB_S):  # Windows opens a busy or forbidden camera, and sends nothing.
                    self._controls = ControlHolder(self._capture, backend)
                    return
            self._capture.release()
        raise CompanionError(_why_shut(camera))

    def _grabs_within(self, patience_s: float) -> bool:
        give_up = time.monotonic() + patience_s
        while not self._capture.grab():
            if time.monotonic() >= give_up:
                return False
            time.sleep(ASK_AGAIN_S)
        return True

    def grab(self) -> None:
        if not self._grabs_within(LATER_GRAB_S):
            raise CompanionError(f"{self._name} has stopped. Check its cable, or plug it in again.")

    def decode(self) -> Picture | None:
        try:
            got, image = self._capture.retrieve()
        except cv2.error:  # A cable pulled out in the middle of a frame.
            return None
        if not got:
            return None
        self._controls.see(image, time.monotonic())
        return image

    def release(self) -> None:
        self._controls.release()
        self._capture.release()


def _macos_allows() -> bool:
    """Whether the camera may be used, asking the user if need be. OpenCV could ask only on the screen's thread."""
    try:
        from AVFoundation import AVCaptureDevice, AVMediaTypeVideo
    except ImportError:
        return True  # OpenCV will ask.
    give_up = time.monotonic() + PERMISSION_S
    if AVCaptureDevice.authorizationStatusForMediaType_(AVMediaTypeVideo) == UNDECIDED:
        AVCaptureDevice.requestAccessForMediaType_completionHandler_(AVMediaTypeVideo, lambda _granted: None)
    while (status := AVCaptureDevice.authorizationStatusForMediaType_(AVMediaTypeVideo)) == UNDECIDED:
        if time.monotonic() >= give_up:
            break
        time.sleep(ASK_AGAIN_S)
    return bool(status == AUTHORISED)


def _why_shut(camera: WebcamInfo) -> str:
    plugged, device = cameras(), webcam_list.DEVICES / f"video{camera.number}"
    if webcam_list.SYSTEM == "linux" and device.exists() and not os.access(device, os.R_OK | os.W_OK):
        return f"You may not use {camera.name}. Run `sudo usermod -aG video $USER`, then log out and in again."
    if camera in plugged:
        privacy = PRIVACY.get(webcam_list.SYSTEM, "plug it in again")
        return f"{camera.name} sends no pictures. Close other apps that use it, such as a video call, and {privacy}."
    if plugged:
        return f"There is no camera {camera.number}. Choose one of: {', '.join(each.spec for each in plugged)}."
    return "No camera is plugged in. Plug in a webcam, or give a phone's stream URL or a video file."
