"""A phone's MJPEG stream over HTTP.

It is read here and not by FFmpeg, which follows redirects and playlists: the app talks to the given address alone.
"""

import base64
import http.client
import re
import ssl
import time
from urllib.parse import quote, unquote, urlsplit

import cv2
import numpy as np

from companion.errors import CompanionError
from companion.vision.sources.pictures import SMALLEST_SIDE_PX, Picture

TIMEOUT_S = 4.0
SHOT_GAP_S = 0.03  # Between single JPEGs, to spare the phone.
CHUNK_BYTES = 1 << 16
LARGEST_FRAME_BYTES = 1 << 24  # Several times a 4K frame.
START = b"\xff\xd8\xff"
END_CODE = 0xD9
MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")  # The other pairs that begin with FF belong to the picture's data.
CURE = "Give the MJPEG address that the phone's camera app shows, which often ends in /video."


def stream_name(url: str) -> str:
    """The URL without its password or query, fit to show and to log."""
    return re.sub(r"//.*@", "//", url).partition("?")[0]


class StreamFeed:
    """One connection to a stream. An address that serves single JPEGs is asked again for each."""

    def __init__(self, url: str) -> None:
        self._url, self._name = url, stream_name(url)
        self._buffer = bytearray()
        self._frame = b""
        self._request()

    def _request(self) -> None:
        try:
            parts = urlsplit(self._url)
            if parts.scheme not in ("http", "https") or not parts.hostname:
                raise CompanionError(f"Cannot read {self._name}: it must begin with http:// or https://. {CURE}")
            connect = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
            self._connection = connect(parts.hostname, parts.port or connect.default_port, timeout=TIMEOUT_S)
            headers = {}
            if parts.username:
                login = unquote(f"{parts.username}:{parts.password or ''}")
                headers["Authorization"] = "Basic " + base64.b64encode(login.encode()).decode()
            target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
            self._connection.request("GET", quote(target, safe="/?&=%:+,;@"), headers=headers)
            self._response = self._connection.getresponse()
        except ssl.SSLError as error:
            raise CompanionError(f"{self._name} has no certificate to trust. Give its http:// address.") from error
        except (ValueError, http.client.InvalidURL) as error:
            raise CompanionError(f"{self._name} is not a whole address. {CURE}") from error
        except (OSError, http.client.HTTPException) as error:
            cure = "Start the phone's camera app, and put both devices on the same Wi-Fi."
            raise CompanionError(f"Nothing answers at {self._name}. {cure}") from error
        if refusal := self._refusal():
            self.release()
            raise CompanionError(f"{self._name} {refusal}")

    def _refusal(self) -> str | None:
        status, kind = self._response.status, self._response.headers.get_content_type()
        if status in (401, 403):
            return "wants a password. Write it as http://NAME:PASSWORD@ADDRESS."
        if 300 <= status < 400:
            return f"points to another address, and the app follows none. {CURE}"
        if status != 200:
            return f"answers with error {status}. {CURE}"
        if not kind.startswith("multipart/") and kind not in ("image/jpeg", "video/x-motion-jpeg"):
            return f"is not an MJPEG stream. {CURE}"
        return None

    def grab(self) -> None:
        if self._frame and self._response.headers.get_content_type() == "image/jpeg":
            self.release()
            time.sleep(SHOT_GAP_S)
            self._request()
        unused = 0
        while not (frame := take_jpeg(self._buffer)):
            try:
                chunk = self._response.read1(CHUNK_BYTES)
            except (OSError, ValueError, http.client.HTTPException):
                chunk = b""
            unused += len(chunk)
            if not chunk or unused > LARGEST_FRAME_BYTES:
                raise CompanionError(f"{self._name} has stopped. Start the phone's camera app again.")
            self._buffer += chunk
        self._frame = frame

    def decode(self) -> Picture | None:
        try:
            image: Picture | None = cv2.imdecode(np.frombuffer(self._frame, np.uint8), cv2.IMREAD_COLOR)
        except cv2.error:
            return None
        return image if image is not None and min(image.shape[:2]) >= SMALLEST_SIDE_PX else None

    def release(self) -> None:
        self._response.close()
        self._connection.close()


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
