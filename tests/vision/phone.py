"""A phone's camera app, on loopback."""

import base64
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.request import parse_http_list, parse_keqv_list

import numpy as np
import pytest

from companion.vision.sources.pictures import jpeg


class Phone(ThreadingHTTPServer):
    """Serves MJPEG on loopback. Frame n is a flat grey of level n."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.sent, self.redirect = [], 0, ""
        self.login, self.digest, self.busy = None, False, None  # `busy` is the status of the page that says so.
        self.flowing, self.dropping, self.stopping = threading.Event(), threading.Event(), threading.Event()
        self.flowing.set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def picture(self):
        self.sent += 1
        return jpeg(np.full((48, 64, 3), min(self.sent, 255), np.uint8))

    def stop(self):
        self.stopping.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """The app hangs up in the middle of a stream, as it should."""


def _md5(text):
    return hashlib.md5(text.encode()).hexdigest()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        phone = self.server
        phone.requests.append((self.path, self.headers["Authorization"]))
        if phone.login and not self._logged_in():
            challenge = 'Digest realm="phone", nonce="abc", qop="auth"' if phone.digest else 'Basic realm="phone"'
            self._answer(401, "text/html", **{"WWW-Authenticate": challenge})
        elif phone.busy and self.path == "/video":
            self._answer(phone.busy, "text/html", b"<p>DroidCam is Busy</p>" if phone.busy == 200 else b"")
        elif self.path == "/moved":
            self._answer(302, "text/html", Location=phone.redirect)
        elif self.path == "/list.m3u8":
            self._answer(200, "application/vnd.apple.mpegurl", f"#EXTM3U\n#EXTINF:1,\n{phone.redirect}\n".encode())
        elif self.path == "/shot.jpg":
            self._answer(200, "image/jpeg", phone.picture())
        elif self.path == "/locked" and not self.headers["Authorization"]:
            self._answer(401, "text/html")
        elif self.path in ("/video", "/locked"):
            self._answer(200, "multipart/x-mixed-replace; boundary=frame")
            while not phone.stopping.wait(0.02) and not phone.dropping.is_set():
                if phone.flowing.is_set():
                    self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + phone.picture() + b"\r\n")
        else:
            self._answer(200 if self.path == "/" else 404, "text/html", b"<p>Camera</p>")

    def _logged_in(self):
        (user, password), (kind, _, given) = self.server.login, (self.headers["Authorization"] or "").partition(" ")
        if kind != ("Digest" if self.server.digest else "Basic"):
            return False
        if kind == "Basic":
            return base64.b64decode(given).decode() == f"{user}:{password}"
        said = parse_keqv_list(parse_http_list(given))
        secret, request = _md5(f"{user}:phone:{password}"), _md5(f"GET:{self.path}")
        return said["response"] == _md5(f"{secret}:abc:{said['nc']}:{said['cnonce']}:auth:{request}")

    def _answer(self, status, kind, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content-Type": kind, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def phones():
    """Makes phones, and stops them afterwards."""
    made = []

    def make():
        made.append(Phone())
        return made[-1]

    yield make
    for phone in made:
        phone.stop()
