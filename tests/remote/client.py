"""A plain HTTPS client that does what the pages do, and what they never would."""

import http.client
import io
import json
import ssl
import struct
import time
from ipaddress import ip_address
from urllib.parse import urlencode, urlsplit

from PIL import Image

PATIENCE_S = 300  # Only a hang takes this long.
UNVERIFIED = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
UNVERIFIED.check_hostname, UNVERIFIED.verify_mode = False, ssl.CERT_NONE


def until(is_so):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := is_so()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def jpeg(size=(64, 48), colour="white", **options):
    file = io.BytesIO()
    Image.new("RGB", size, colour).save(file, "JPEG", **options)
    return file.getvalue()


class Client:
    """One browser tab, given a pairing address."""

    def __init__(self, address, name="tab"):
        parts = urlsplit(address)
        assert ip_address(parts.hostname).is_loopback
        self.host, self.key, self.name = parts.netloc, parts.fragment, name
        self.version, self.image, self._sent, self._open = 0, None, 0, []
        self.sharp = 0
        self.connection = self.connect()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.hang_up()

    def connect(self):
        self._open.append(http.client.HTTPSConnection(self.host, context=UNVERIFIED, timeout=PATIENCE_S))
        return self._open[-1]

    def hang_up(self):
        for each in self._open:
            each.close()

    def url(self, path, **query):
        return f"{path}?{urlencode({'key': self.key, 'client': self.name, 'page': self.name, **query})}"

    def ask(self, method, path, body=None, headers=(), **query):
        """The status and the body."""
        self.connection.request(method, self.url(path, **query), body, dict(headers))
        self.response = self.connection.getresponse()
        return self.response.status, self.response.read()

    def politely(self, *arguments, **query):
        """Ask again for as long as the rate limit refuses."""
        return until(lambda: (answer := self.ask(*arguments, **query))[0] != 429 and answer)

    def post_picture(self, picture, **query):
        return self.politely("POST", "/camera/picture", picture, **query)

    def join(self, new=True):
        """Open the screen's stream of events, and give the first state."""
        connection = self.connect()
        connection.request("GET", self.url("/screen/events", new=str(new).lower()))
        self.stream = connection.getresponse()
        self._open.append(self.stream)
        return self.event()

    def event(self):
        """The next that is not a heartbeat."""
        return until(lambda: "beat" not in (event := self.any_event()) and event)

    def any_event(self):
        _name, data, _blank = (self.stream.readline() for _ in range(3))
        return json.loads(data.removeprefix(b"data: "))

    def event_with(self, **wanted):
        return until(lambda: wanted.items() <= (event := self.event()).items() and event)

    def send(self, *inputs, first=None):
        """Unless an input says otherwise, it is made just after a heartbeat, on the picture last fetched."""
        seen = {"version": self.version, "beat": time.time() + PATIENCE_S}
        inputs = [seen | each if isinstance(each, dict) else each for each in inputs]
        batch = {"page": self.name, "first": self._sent if first is None else first, "inputs": inputs}
        status, _ = self.ask("POST", "/screen/input", json.dumps(batch))
        if first is None and status == 200:
            self._sent += len(inputs)
        return status

    def catch_up(self):
        """Fetch what has changed into `image`. Gives the patches' boxes, or None if there is nothing to be seen."""
        status, body = self.politely("GET", "/screen/picture", since=self.version, sharp=self.sharp)
        if status == 204:
            return None
        file = io.BytesIO(body)
        header = json.loads(file.read(struct.unpack(">I", file.read(4))[0]))
        size, self.version, boxes = tuple(header["size"]), header["version"], []
        self.sharp = self.version if header["shrink"] == 1 else self.sharp
        if self.image is None or self.image.size != size:
            self.image = Image.new("RGB", size)
        for patch in header["patches"]:
            part = Image.open(io.BytesIO(file.read(patch["bytes"])))
            part = part.resize([side * header["shrink"] for side in part.size])
            self.image.paste(part, (patch["x"], patch["y"]))
            boxes.append((patch["x"], patch["y"], *part.size))
        return boxes
