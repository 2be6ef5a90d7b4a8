"""The SOURCE `browser`: the pictures that a phone posts from the camera page."""

import sys
import threading
import time
from collections.abc import Generator

from calibration.fitting.aim import check_aim
from companion import remote
from companion.errors import CompanionError
from companion.vision.imaging.masks import Picture
from companion.vision.sources.frames import LOOKS_PER_S, Frame, Source
from companion.vision.sources.mjpeg import whole_picture

ARRIVAL_S = 600.0  # How long to listen for a phone that never comes.
AIM_EVERY_S = 0.5
WAITING = "Waiting for the phone. Scan the code with it, or open its camera page again."
LOST = "No picture from the phone. Unlock it, and check its Wi-Fi: watching goes on when it is back."


def invite_phone(lease: remote.Lease[remote.CameraLink]) -> None:
    """Print the camera's pairing address and its QR code."""
    remote.announce("the phone that is to be the camera", lease.address("camera"))


class BrowserSource(Source):
    """Opens at once, and waits for the phone when it is first read. Its time starts with the first picture."""

    live = True

    def __init__(self) -> None:
        super().__init__("Phone")
        self.trouble = WAITING
        self._image: Picture | None = None
        self._lease = remote.open_camera()
        invite_phone(self._lease)
        threading.Thread(target=self._guide, name="aiming", daemon=True).start()

    def close(self) -> None:
        super().close()
        self._lease.close()

    def _read(self) -> Generator[Frame, None, None]:
        link = self._lease.link
        self._await_phone()
        self.trouble, began_s = None, time.monotonic()
        shot, image, seen_s = None, None, began_s
        while not self._closed.is_set():
            newest = link.wait(shot, 1 / LOOKS_PER_S)
            is_new, shot = newest is not shot, newest
            if shot and is_new:
                image = whole_picture(shot.jpeg)
            # A phone that sees no movement sends little, and its last picture stands for those between.
            if shot and image is not None and (is_new or (shot.motion == "still" and link.connected)):
                self._image, self.handheld, seen_s = image, shot.motion == "shaken", time.monotonic()
                self.grabbed += 1
                self._tell(None)
                yield Frame(image, round(seen_s - began_s, 4))
            elif not link.connected or time.monotonic() - seen_s > remote.GONE_S:
                self._tell(None if self._closed.is_set() else LOST)

    def _await_phone(self) -> None:
        link, began_s, helped = self._lease.link, time.monotonic(), False
        while not (link.connected or self._closed.is_set()):
            link.wait(link.shot, 1 / LOOKS_PER_S)
            waited_s = time.monotonic() - began_s
            if waited_s > remote.HELP_AFTER_S and not helped:
                print("No phone yet.", *remote.why_nobody_came(self._lease.host), sep="\n  ", file=sys.stderr)
                helped = True
            if waited_s > ARRIVAL_S:
                raise CompanionError("No phone came. Scan the code with one on the same Wi-Fi as this computer.")

    def _guide(self) -> None:
        """Tell the phone what it is looking at, until the game starts."""
        link, judged, host = self._lease.link, None, self._lease.host
        while not self._closed.wait(AIM_EVERY_S):
            if host != (host := self._lease.host):
                invite_phone(self._lease)
            if self.playing or self.advice:
                link.guidance, judged = remote.Guidance(self.advice or "", playing=self.playing), None
            elif (image := self._image) is not None and image is not judged:
                link.guidance, judged = _guidance(image), image
        link.guidance = remote.STANDING_BY


def _guidance(image: Picture) -> remote.Guidance:
    aim, size_px = check_aim(image, needs_sheet=False), image.shape[1::-1]  # The app asks for any sheet.
    markers = tuple((corners_px / size_px).round(4).tolist() for corners_px in aim.markers_px.values())
    return remote.Guidance(aim.advice, aim.ready, markers, suggest_wide=aim.wants_wider)
