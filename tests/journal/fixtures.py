import multiprocessing

import pytest

from companion.journal.journal import Journal


@pytest.fixture
def journal(data_home):
    with Journal(data_home) as opened:
        yield opened


@pytest.fixture
def elsewhere(tmp_path):
    """Another tablet's log."""
    with Journal(tmp_path / "elsewhere") as opened:
        yield opened


@pytest.fixture(scope="session")
def processes():
    """Starts other copies of the app, where possible without importing everything for each."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["pytest", "tests.journal.helpers", "companion.rules.engine"])
    return context
