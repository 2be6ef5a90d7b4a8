import json

import pytest

from tests.ui.helpers import Driver
from tests.ui.setup.helpers import Phone


@pytest.fixture(scope="session")
def oak(fixtures):
    return fixtures / "scenes" / "1-oak-daylight"


@pytest.fixture(scope="session")
def truth(oak):
    return json.loads((oak / "truth.json").read_text())


@pytest.fixture
def phone(oak):
    phone = Phone()
    phone.show(oak / "empty.jpg")
    yield phone
    phone.close()


@pytest.fixture
def live(phone, monkeypatch):
    """The app on a computer that has no webcam of its own, with the phone in reach."""
    monkeypatch.setattr("companion.ui.setup.camera.cameras.cameras", list)
    with Driver() as driver:
        yield driver
