"""Serial devices on ptys."""

import itertools

import pytest

from tests.hardware.helpers import Cable


@pytest.fixture
def new_cable(tmp_path):
    """Makes plugged-in ptys, and unplugs them afterwards."""
    cables, numbers = [], itertools.count()

    def make():
        cables.append(Cable(tmp_path / f"tty{next(numbers)}").plug())
        return cables[-1]

    yield make
    for cable in cables:
        cable.unplug()


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr("hardware.link.RETRY_EVERY_S", 0.1)
