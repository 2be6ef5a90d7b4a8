"""A stream's address, read as phone apps show it and people type it."""

import os
import re
import unicodedata
from dataclasses import dataclass, field
from urllib.parse import unquote

BROWSER = "browser"  # A phone, by the camera page. A file of this name is ./browser.
_SCHEME = re.compile(r"([a-z][a-z0-9+]+)://|(https?)(?::/?|//)", re.IGNORECASE)
_IP = r"(?:\d{1,3}(?:\.\d{1,3}){3}|\[[0-9a-f:.]+\]|localhost)"
_END = r"(?=[/?#]|$)"
# What can only be a host, and so marks the end of a password that itself holds @, /, ? or #.
_SURE_HOST = re.compile(rf"(?:{_IP}(?::\d*)?|[\w.-]+\.(?:local|lan|home)(?::\d+)?|[\w-]+\.[\w.-]+:\d+){_END}", re.I)
_HOST_AND_PORT = re.compile(rf"[\w.-]+:\d+{_END}")


@dataclass(frozen=True)
class Address:
    """Where a stream is, and the logins to try: a password may be typed as it is, or with URL escapes."""

    scheme: str
    host: str  # With its port.
    target: str  # The path and the query.
    logins: tuple[tuple[str, str], ...] = field(default=(), repr=False)

    @property
    def name(self) -> str:
        """The address without its login or query, fit to show and to log."""
        return f"{self.scheme}://" + (self.host + self.target.partition("?")[0]).rpartition("@")[2]


def parse_address(spec: str) -> Address | None:
    """The address in a SOURCE. None if the SOURCE does not look like one.

    >>> parse_address("ann:p@ss/word@192.168.1.7:8080")
    Address(scheme='http', host='192.168.1.7:8080', target='')
    """
    text = "".join(letter for letter in spec if unicodedata.category(letter) != "Cf").strip()
    scheme = _SCHEME.match(text)
    rest = text[scheme.end() :] if scheme else text
    starts = [0, *(at.end() for at in re.finditer("@", rest))]
    start = next((start for start in starts if _SURE_HOST.match(rest, start)), None)
    if start is None:
        has_login = "@" in rest and re.match(r"[^/\\:]*:(?![/\\])", rest)  # But not C:\me@home\table.jpg.
        if not (scheme or has_login or _HOST_AND_PORT.match(rest)):
            return None
        authority = re.split(r"[/?#]", rest)[0]
        start = authority.rfind("@") + 1 or (starts[-1] if has_login and not _HOST_AND_PORT.match(rest) else 0)
    host, target = re.split(r"(?=[/?#]|$)", rest[start:], maxsplit=1)
    user, _, password = rest[: max(start - 1, 0)].partition(":")
    logins = dict.fromkeys([(unquote(user), unquote(password)), (user, password)] if start else [])
    return Address((scheme[1] or scheme[2]).lower() if scheme else "http", host, target.partition("#")[0], (*logins,))


def source_name(spec: str) -> str:
    """Any SOURCE, fit to show and to log: an address loses its password, and the rest are unchanged."""
    address = parse_address(spec)
    return address.name if address and not os.path.isfile(spec) else spec  # noqa: PTH113 (Path's raises on a long name.)


def is_browser(spec: str) -> bool:
    return spec.strip().lower() == BROWSER
