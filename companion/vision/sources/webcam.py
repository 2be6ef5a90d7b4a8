"""Webcams: listing them, choosing one by name, and asking it for its best picture."""

import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import cv2

from companion.errors import CompanionError
from companion.vision.sources.pictures import Picture

WANTED_PX = (1920, 1080)
PERMISSION_S = 10.0  # On macOS the first open fails while the user is being asked.
ASK_AGAIN_S = 0.5
BACKEND = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION, "linux": cv2.CAP_V4L2}.get(sys.platform, cv2.CAP_ANY)


@dataclass(frozen=True)
class WebcamInfo:
    """A webcam that is plugged in."""

    name: str
    number: int
    spec: str  # What to give as a SOURCE: its name, which outlasts replugging, unless another has the same.


def cameras() -> list[WebcamInfo]:
    """The webcams that are plugged in now."""
    from cv2_enumerate_cameras import enumerate_cameras

    try:
        found = sorted((camera.index, camera.name) for camera in enumerate_cameras(BACKEND))
    except (OSError, NotImplementedError):
        return []
    names = [name for _, name in found]
    return [WebcamInfo(name, number, name if names.count(name) == 1 else str(number)) for number, name in found]


def choose(spec: str) -> WebcamInfo | None:
    """The webcam with this number, this name, or this part of a name."""
    plugged, wanted = cameras(), spec.strip().casefold()
    if wanted.isdecimal() and len(wanted) <= 2:  # A longer number is part of a name, as in "C920".
        unlisted = WebcamInfo(f"Camera {int(wanted)}", int(wanted), wanted)
        return next((camera for camera in plugged if camera.number == unlisted.number), unlisted)
    matches = [camera for camera in plugged if wanted == camera.name.casefold()]
    matches = matches or [camera for camera in plugged if wanted and wanted in camera.name.casefold()]
    if len({camera.name for camera in matches}) > 1:
        names = " and ".join(camera.name for camera in matches)
        raise CompanionError(f"“{spec}” fits {names}. Give more of the camera's name.")
    return matches[0] if matches else None


def ask_permission(spec: str) -> None:
    """Have macOS ask whether this app may use a webcam, which it does only for the main thread."""
    if BACKEND == cv2.CAP_AVFOUNDATION:
        with suppress(CompanionError):  # Opening it in earnest will say what is wrong.
            if camera := choose(spec):
                cv2.VideoCapture(camera.number, BACKEND).release()


class WebcamFeed:
    """An open webcam. It is looked up afresh each time, because numbers change on replugging."""

    def __init__(self, spec: str) -> None:
        camera = choose(spec)
        if camera is None:
            raise CompanionError(f"{spec} is not plugged in. Plug it in.")
        self._name = camera.name
        self._capture = cv2.VideoCapture(camera.number, BACKEND)
        give_up = time.monotonic() + (PERMISSION_S if BACKEND == cv2.CAP_AVFOUNDATION and cameras() else 0)
        while not self._capture.isOpened() and time.monotonic() < give_up:
            time.sleep(ASK_AGAIN_S)
            self._capture = cv2.VideoCapture(camera.number, BACKEND)
        if not self._capture.isOpened():
            raise CompanionError(_why_shut(camera))
        # Over USB 2, 1080p comes at full speed only as MJPG, and the format must be asked for before the size.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_PX[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_PX[1])

    def grab(self) -> None:
        if not self._capture.grab():
            raise CompanionError(f"{self._name} has stopped. Plug it in again.")

    def decode(self) -> Picture | None:
        try:
            got, image = self._capture.retrieve()
        except cv2.error:  # A cable pulled out in the middle of a frame.
            return None
        return image if got else None

    def release(self) -> None:
        self._capture.release()


def _why_shut(camera: WebcamInfo) -> str:
    plugged = cameras()
    if camera in plugged:
        return f"Cannot open {camera.name}. Close other apps that use it, and allow this one to use the camera."
    if plugged:
        return f"There is no camera {camera.number}. Choose one of: {', '.join(each.spec for each in plugged)}."
    return "No camera is plugged in. Plug in a webcam, or give a phone's stream URL or a video file."
