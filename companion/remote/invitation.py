"""Telling the players where to point a device, and why none may have come."""

import io
import sys
from functools import cache

import segno

HELP_AFTER_S = 40.0  # Long enough to fetch a phone and get past the warning.
PUBLIC_WIFI = (
    "Windows calls a new Wi-Fi Public, and shuts devices out. "
    "In Settings, open Network & internet, then this Wi-Fi's properties, and choose Private."
)
_WHITE_ON_BLACK, _PLAIN = "\x1b[97;40m", "\x1b[0m"  # The code's blocks are its light parts, whatever the theme.


@cache
def announce(purpose: str, address: str) -> None:
    """Print a pairing address on standard error, with its QR code. Each is printed once."""
    code = io.StringIO()
    segno.make(address, error="l").terminal(code, compact=True)
    before, after = (_WHITE_ON_BLACK, _PLAIN) if sys.stderr.isatty() else ("", "")
    lines = [
        *(before + row + after for row in code.getvalue().splitlines()),
        f"Scan this with {purpose}, on the same Wi-Fi. Its browser will warn that the connection is not private,",
        "because this computer made its own certificate. Choose Advanced or Show Details, and go on to the site.",
        address,
    ]
    print("\n".join(lines), file=sys.stderr, flush=True)


def why_nobody_came(host: str, system: str = sys.platform) -> list[str]:
    """The usual causes, each with its cure. `host` is the address and port that the server is on."""
    firewall = f"This computer's firewall may be in the way. Allow Python, or open port {host.rpartition(':')[2]}."
    return [
        "It may be on another Wi-Fi, or on mobile data. Join the same Wi-Fi as this computer.",
        "A guest network keeps its devices apart. Use the main one, and turn off any VPN.",
        *([PUBLIC_WIFI] if system == "win32" else []),
        firewall,
    ]
