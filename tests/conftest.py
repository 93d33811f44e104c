import pytest
from hypothesis import settings

from mdl_ls.syntax import rows

pytest.register_assert_rewrite("tests.markup", "tests.snapshots")

from tests.lsp import client  # noqa: E402, F401

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture
def small_chunks(monkeypatch):
    """Makes a small model's tables span many chunks."""
    monkeypatch.setattr(rows, "CHUNK_BYTES", 150)
