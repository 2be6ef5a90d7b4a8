"""Opening a SOURCE: a camera's number or name, a stream's URL, a video file, a picture, or `browser`."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from companion.errors import CompanionError
from companion.vision.imaging.masks import Picture
from companion.vision.sources.address import is_browser, parse_address
from companion.vision.sources.footage import PictureFile, VideoFile
from companion.vision.sources.frames import Frame, Source
from companion.vision.sources.live import LiveSource
from companion.vision.sources.pictures import NotAPictureError, read_picture
from companion.vision.sources.webcam import WebcamFeed
from companion.vision.sources.webcam_list import WebcamInfo, cameras, choose

__all__ = ["Frame", "Source", "WebcamInfo", "cameras", "open_source", "still"]

MOUNTING_S = 120.0  # How long a still waits for a phone to be put in its place.
WARM_UP_S = 1.0  # A webcam's exposure and focus take about this long to come to rest.
CHOICE_S = 0.7  # How much footage a still is chosen from.


def open_source(spec: str, paced: bool = False) -> Source:
    """Open any SOURCE. With `paced`, a video plays at its own speed."""
    cv2.setLogLevel(0)  # Each problem gets one line of ours on standard error, and none of OpenCV's.
    if is_browser(spec):
        from companion.vision.sources.browser import BrowserSource  # It brings the web server with it.

        return BrowserSource()
    path = Path(os.path.expanduser(spec))  # noqa: PTH111 (Path's own raises on an unknown user.)
    if not os.path.isfile(path):  # noqa: PTH113 (Path's own raises on a name that is too long.)
        if address := parse_address(spec):
            from companion.vision.sources.mjpeg import StreamFeed  # Slow to import, and most sources never need it.

            return LiveSource(address.name, partial(StreamFeed, address))
        if camera := choose(spec):
            return LiveSource(camera.name, partial(WebcamFeed, camera.spec))
        if not path.suffix and len(path.parts) <= 1 and not os.path.isdir(spec):  # noqa: PTH112
            names = ", ".join(camera.spec for camera in cameras())
            cure = f"The cameras are: {names}." if names else "Plug in a webcam, or give a video file."
            raise CompanionError(f"There is no camera or file called “{spec}”. {cure}")
    try:
        return PictureFile(path.name, read_picture(path))
    except NotAPictureError:
        return VideoFile(path, paced)


def still(spec: str, warn: Callable[[str], None] | None = None) -> Picture:
    """One good picture of any SOURCE. `warn` is told of any flaw in the source."""
    with open_source(spec) as source:
        if warn and source.notice:
            warn(source.notice)
        return steadiest(source)


def steadiest(source: Source) -> Picture:
    """Of the next moment's frames, the one that differs least from the one before it."""
    if isinstance(source, PictureFile):
        return source.image
    source.on_trouble = lambda _: source.close() if source.live else None
    best, least, before, until = None, np.inf, None, None
    for frame in source:
        if source.live and frame.t < (MOUNTING_S if source.handheld else WARM_UP_S):
            continue
        small = cv2.resize(frame.image, (160, 90), interpolation=cv2.INTER_AREA)
        change = np.inf if before is None else cv2.norm(small, before, cv2.NORM_L1)
        if change <= least:
            best, least = frame.image, change
        before, until = small, until or frame.t + CHOICE_S
        if frame.t >= until:
            break
    if best is None:
        raise CompanionError(f"{source.name} stopped before it gave a picture. Connect it again.")
    return best
