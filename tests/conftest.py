import os

import pytest
from hypothesis import settings

from mdl_ls.syntax import rows

pytest.register_assert_rewrite("tests.cli.windows_cases", "tests.markup", "tests.snapshots")

from tests.lsp import client  # noqa: E402, F401

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


os.environ.pop("MDL_LS_GAME_DATA", None)  # A developer's own would change what is found.


@pytest.fixture
def small_chunks(monkeypatch):
    """Makes a small model's tables span many chunks."""
    monkeypatch.setattr(rows, "CHUNK_BYTES", 150)


@pytest.fixture(autouse=True)
def no_check_fails(caplog):
    """The checker logs a check that raises, and goes on. In a test that is a failure."""
    yield
    assert not [record.exc_text or record.message for record in caplog.get_records("call") if record.exc_info]
