"""Where stored data lives."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder for everything the app stores, which may not exist yet. COMPANION_HOME moves it."""
    moved = os.environ.get("COMPANION_HOME")
    return Path(moved).expanduser() if moved else platformdirs.user_data_path("indignity-companion", appauthor=False)
