"""The voice's tests start their games as those of `play` do."""

from tests.play.conftest import start as start
