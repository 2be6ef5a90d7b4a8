"""The webcams that are plugged in, numbered as OpenCV numbers them on each system, and choosing one by name."""

import re
import struct
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import cv2

from companion.errors import CompanionError

SYSTEM: str = sys.platform
BACKENDS = {"win32": cv2.CAP_MSMF, "darwin": cv2.CAP_AVFOUNDATION, "linux": cv2.CAP_V4L2}

DEVICES = Path("/dev")
DEVICE_FACTS = Path("/sys/class/video4linux")
VIDIOC_ENUM_FMT = 0xC0405602  # From linux/videodev2.h.
FORMAT_QUERY = struct.Struct("III32s4s16x")  # struct v4l2_fmtdesc: index, type, flags, description, pixel format.
GREY_FORMATS = {b"GREY", b"Y8I ", b"Y10 ", b"Y12 ", b"Y12I", b"Y16 ", b"Z16 "}  # Infrared and depth cameras.

BUILT_IN = re.compile(r"integrated|built.?in|internal|facetime|macbook|imac|front|rear|user.facing|truevision", re.I)
VIRTUAL = re.compile(r"virtual|\bobs\b|dummy|loopback", re.I)


@dataclass(frozen=True)
class WebcamInfo:
    """A webcam that is plugged in."""

    name: str
    number: int
    spec: str  # What to give as a SOURCE: its name, which outlasts replugging, unless another has the same.
    routes: tuple[tuple[int, int], ...] = ()  # Each index and backend by which OpenCV may open it, the best first.


def cameras() -> list[WebcamInfo]:
    """The webcams that are plugged in now."""
    try:
        found = {"win32": _on_windows, "darwin": _on_macos, "linux": _on_linux}.get(SYSTEM, list)()
    except (ImportError, OSError):  # A camera can still be opened by its number.
        return []
    names = [camera.name for camera in found]
    return [replace(camera, spec=camera.name) if names.count(camera.name) == 1 else camera for camera in found]


def likeliest(webcams: Sequence[WebcamInfo]) -> WebcamInfo | None:
    """The one most likely to be over the table: one that was plugged in, before the one in the lid."""
    ranked = sorted(webcams, key=lambda camera: (not VIRTUAL.search(camera.name), not BUILT_IN.search(camera.name)))
    return ranked[-1] if ranked else None


def choose(spec: str) -> WebcamInfo | None:
    """The webcam with this number, this device file, this name, or this part of a name."""
    plugged, wanted = cameras(), spec.strip().casefold()
    if spec.startswith(f"{DEVICES}/") and (device := re.fullmatch(r"video(\d+)", Path(spec).resolve().name)):
        wanted = device[1]
    if wanted.isdecimal() and len(wanted) <= 2:  # A longer number is part of a name, as in "C920".
        number = int(wanted)
        unlisted = WebcamInfo(f"Camera {number}", number, wanted, ((number, BACKENDS.get(SYSTEM, cv2.CAP_ANY)),))
        return next((camera for camera in plugged if camera.number == number), unlisted)
    matches = [camera for camera in plugged if wanted == camera.name.casefold()]
    matches = matches or [camera for camera in plugged if wanted and wanted in camera.name.casefold()]
    if len({camera.name for camera in matches}) > 1:
        names = " and ".join(camera.name for camera in matches)
        raise CompanionError(f"“{spec}” fits {names}. Give more of the camera's name.")
    return matches[0] if matches else None


def _listed(backend: int) -> list[tuple[int, str]]:
    from cv2_enumerate_cameras import enumerate_cameras

    return sorted((camera.index, camera.name) for camera in enumerate_cameras(backend))


def _on_windows() -> list[WebcamInfo]:
    """Media Foundation's cameras, then those that only DirectShow has, such as OBS's."""
    found, direct_show = [], _listed(cv2.CAP_DSHOW)
    for number, name in _listed(cv2.CAP_MSMF):
        routes = [(number, cv2.CAP_MSMF)]
        if same := next((entry for entry in direct_show if entry[1] == name), None):
            direct_show.remove(same)
            routes.append((same[0], cv2.CAP_DSHOW))
        found.append(WebcamInfo(name, number, str(number), tuple(routes)))
    for number, (index, name) in enumerate(direct_show, len(found)):
        found.append(WebcamInfo(name, number, str(number), ((index, cv2.CAP_DSHOW),)))
    return found


def _on_macos() -> list[WebcamInfo]:
    """The same call and order as OpenCV's own. A discovery session finds another set, and so other numbers."""
    import AVFoundation as av

    av.NSRunLoop.currentRunLoop().runUntilDate_(av.NSDate.date())  # Delivers the news of cameras just plugged in.
    kinds = (av.AVMediaTypeVideo, av.AVMediaTypeMuxed)
    devices = [device for kind in kinds for device in av.AVCaptureDevice.devicesWithMediaType_(kind)]
    return [
        WebcamInfo(str(device.localizedName()), number, str(number), ((number, cv2.CAP_AVFOUNDATION),))
        for number, device in enumerate(sorted(devices, key=lambda device: str(device.uniqueID())))
    ]


def _on_linux() -> list[WebcamInfo]:
    """The colour cameras. Two of one name are told apart by the sockets that they are in, since numbers move."""
    sockets = {link.resolve().name: str(link) for link in sorted(DEVICES.glob("v4l/by-path/*"))}
    return [
        WebcamInfo(name, number, sockets.get(f"video{number}", str(number)), ((number, cv2.CAP_V4L2),))
        for number, name in _listed(cv2.CAP_V4L2)
        if _gives_colour(f"video{number}")
    ]


def _gives_colour(node: str) -> bool:
    try:
        formats = _pixel_formats(DEVICES / node)
    except OSError:  # It cannot be asked. A webcam's first node has its pictures, and its second only metadata.
        with suppress(OSError):
            return (DEVICE_FACTS / node / "index").read_text().strip() == "0"
        return True
    return not formats or not formats <= GREY_FORMATS


def _pixel_formats(device: Path) -> set[bytes]:
    formats: set[bytes] = set()
    if sys.platform != "win32":
        import fcntl

        with device.open("rb", buffering=0) as file, suppress(OSError):  # The list ends in an error.
            for index in range(64):
                answer = fcntl.ioctl(file, VIDIOC_ENUM_FMT, FORMAT_QUERY.pack(index, 1, 0, b"", b""))
                formats.add(FORMAT_QUERY.unpack(answer)[4])
    return formats
