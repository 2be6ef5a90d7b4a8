import pytest

from tests.vision.stage import Stage


@pytest.fixture
def stage(fixtures):
    return Stage(fixtures / "scenes/1-oak-daylight", "scene-1.jpg")
