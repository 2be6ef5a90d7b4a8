"""`companion unpair`: revoke the codes that phones and tablets have scanned."""

import typer

from companion import remote


def register(app: typer.Typer) -> None:
    app.command()(unpair)


def unpair() -> None:
    """Forget every paired phone and tablet. Each has to scan a new code."""
    remote.forget_devices()
    print("Every phone and tablet is forgotten. The old codes no longer work.")
