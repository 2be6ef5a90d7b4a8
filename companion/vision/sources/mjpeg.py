"""A phone's MJPEG stream over HTTP.

It is read here and not by FFmpeg, which follows redirects and playlists: the app talks to the given host alone.
"""

import math
import re
import sys
import time
from contextlib import suppress

import requests
import simplejpeg
import urllib3
from requests.auth import HTTPBasicAuth, HTTPDigestAuth

from companion.errors import CompanionError
from companion.vision.imaging.masks import Picture
from companion.vision.sources.address import Address
from companion.vision.sources.pictures import SMALLEST_SIDE_PX

TIMEOUT_S = 4.0
SHOT_GAP_S = 0.03  # Between single JPEGs, to spare the phone.
CHUNK_BYTES = 1 << 20  # A whole frame, if that much has arrived.
LARGEST_FRAME_BYTES = 1 << 24  # Several times a 4K frame.
MOST_PIXELS = 50_000_000  # More than any phone streams.
MOST_DAMAGED = 20  # So many frames in a row are no passing fault of the Wi-Fi.
MISSING_GREY = 128  # What a JPEG decoder fills in once a frame's data has run out.
START = b"\xff\xd8\xff"
END_CODE = 0xD9
MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")  # The other pairs that begin with FF belong to the picture's data.

STREAM_TYPES = ("multipart/", "image/jpeg", "image/jpg", "video/x-motion-jpeg")
BUSY_STATUSES = (409, 423, 429, 503)
BUSY_WORDS = re.compile(rb"\bbusy\b|\bin use\b|another client|too many (?:clients|connections)", re.IGNORECASE)
DROIDCAM_PORT = ":4747"  # DroidCam sends 640 x 480 unless the path names a size.
CURE = "Give the MJPEG address that the phone's camera app shows, which often ends in /video."
BUSY = "is busy: it serves one viewer at a time. Close any browser tab or other app that shows its picture."


class StreamFeed:
    """One connection to a stream. An address that serves single JPEGs is asked again for each."""

    def __init__(self, address: Address) -> None:
        self._address, self._name = address, address.name
        self._buffer = bytearray()
        self._frame = b""
        self._damaged = 0
        if address.scheme not in ("http", "https"):
            raise CompanionError(f"Cannot read {self._name}: it must begin with http:// or https://. {CURE}")
        self._session = requests.Session()
        self._session.trust_env = False  # No proxy, and no passwords from ~/.netrc.
        self._session.headers["Accept-Encoding"] = "identity"
        self._open(_targets(address))

    def _open(self, targets: list[str]) -> None:
        """Connect to the first of these paths that gives pictures."""
        refusals = []
        for self._target in targets:
            self._log_in()
            if not (refusal := self._refusal()):
                return
            self.release()
            refusals.append(refusal)
        telling = [refusal for refusal in refusals if CURE not in refusal]  # A guessed path's 404 explains nothing.
        raise CompanionError(f"{self._name} {(telling or refusals)[0]}")

    def _log_in(self) -> None:
        for user, password in self._address.logins:
            self._request(HTTPBasicAuth(user.encode(errors="replace"), password.encode(errors="replace")))
            if self._response.status_code == 401 and "digest" in self._header("WWW-Authenticate"):
                self._response.close()
                self._request(HTTPDigestAuth(user, password))
            if self._response.status_code not in (401, 403):
                return
            self._response.close()
        if not self._address.logins:
            self._request(None)

    def _request(self, login: HTTPBasicAuth | HTTPDigestAuth | None) -> None:
        url = f"{self._address.scheme}://{self._address.host}{self._target}"
        try:
            self._response = self._session.get(url, auth=login, stream=True, allow_redirects=False, timeout=TIMEOUT_S)
        except requests.exceptions.SSLError:
            raise CompanionError(f"{self._name} has no certificate to trust. Give its http:// address.") from None
        except ValueError:
            raise CompanionError(f"{self._name} is not a whole address. {CURE}") from None
        except OSError:
            cure = "Start the phone's camera app, and put both devices on the same Wi-Fi."
            if ":" not in self._address.host:
                cure += " Type the port too, as in 192.168.1.7:8080."
            if sys.platform == "darwin":
                cure += " Allow your terminal in System Settings > Privacy & Security > Local Network."
            raise CompanionError(f"Nothing answers at {self._name}. {cure}") from None

    def _header(self, name: str) -> str:
        return self._response.headers.get(name, "").lower()

    def _refusal(self) -> str | None:
        status = self._response.status_code
        if status == 200 and self._header("Content-Type").startswith(STREAM_TYPES):
            return None
        if status in (401, 403) and self._address.logins:
            return "says that the name or password is wrong. Check both in the phone's camera app."
        if status in (401, 403):
            return "wants a password. Write it as http://NAME:PASSWORD@ADDRESS."
        if 300 <= status < 400:
            return f"points to another address, and the app follows none. {CURE}"
        if status in BUSY_STATUSES or BUSY_WORDS.search(self._read()):
            return BUSY
        return f"is not an MJPEG stream. {CURE}" if status == 200 else f"answers with error {status}. {CURE}"

    def _read(self) -> bytes:
        """What has arrived. Nothing if the connection has ended."""
        with suppress(OSError, ValueError, urllib3.exceptions.HTTPError):
            return bytes(self._response.raw.read1(CHUNK_BYTES))
        return b""

    def grab(self) -> None:
        if self._frame and self._header("Content-Type").startswith("image/"):
            self._response.close()
            time.sleep(SHOT_GAP_S)
            self._open([self._target])
        unused, cut_off, chunk = 0, 0, b""
        while not (frame := take_jpeg(self._buffer)):
            unused, cut_off = unused + len(chunk), cut_off + chunk.count(START)  # The last one ended no frame.
            if unused > LARGEST_FRAME_BYTES or cut_off > MOST_DAMAGED:
                raise self._damage()
            chunk = self._read()
            if not chunk and unused and not self._frame:
                raise self._damage()
            if not chunk:
                raise CompanionError(f"{self._name} has stopped. Start the phone's camera app again.")
            self._buffer += chunk
        self._frame = frame

    def decode(self) -> Picture | None:
        image = whole_picture(self._frame)
        self._damaged = self._damaged + 1 if image is None else 0
        if self._damaged >= MOST_DAMAGED:
            raise self._damage()
        return image

    def _damage(self) -> CompanionError:
        return CompanionError(
            f"{self._name} sends damaged pictures. Lower the video size or quality in the phone's camera app, "
            "or move nearer the router."
        )

    def release(self) -> None:
        self._response.close()
        self._session.close()


def _targets(address: Address) -> list[str]:
    """The paths to try. Phone apps show the address of a web page, and serve their pictures beside it."""
    if address.target not in ("", "/"):
        return [address.target]
    return ["/video/1280x720", "/video"] if address.host.endswith(DROIDCAM_PORT) else ["/", "/video"]


def whole_picture(frame: bytes) -> Picture | None:
    """A JPEG's picture. None if it is garbled, or part of it is missing."""
    try:
        if math.prod(simplejpeg.decode_jpeg_header(frame, strict=False)[:2]) > MOST_PIXELS:
            return None
        # Pillow takes twice as long, and OpenCV prints its complaints. Many cameras send harmless stray bytes.
        pixels: Picture = simplejpeg.decode_jpeg(frame, "BGR", strict=False)
    except (ValueError, KeyError):  # The second is for a header that names no known sampling.
        return None
    ran_out = (pixels[-2:, -SMALLEST_SIDE_PX:] == MISSING_GREY).all() and not (pixels[:2] == MISSING_GREY).all()
    return None if ran_out or min(pixels.shape[:2]) < SMALLEST_SIDE_PX else pixels


def take_jpeg(buffer: bytearray) -> bytes | None:
    """Cut the first whole JPEG out of the buffer, with whatever came before it.

    Phone apps disagree about part headers and boundaries, so this walks the JPEG's own segments.
    """
    start = buffer.find(START)
    del buffer[: start if start >= 0 else -len(START)]
    at = 2
    while start >= 0 and (marker := MARKER.search(buffer, at)):
        at = marker.end()
        if buffer[at - 1] == END_CODE:
            frame = bytes(buffer[:at])
            del buffer[:at]
            return frame
        if buffer[at - 1] == START[1]:  # The frame was cut short, and the next begins.
            del buffer[: marker.start()]
            at = 2
        else:
            at += int.from_bytes(buffer[at : at + 2], "big")  # Skips a thumbnail, which has an end of its own.
    return None
