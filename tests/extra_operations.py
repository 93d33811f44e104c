"""Makes the operations in `edits/extra_ops` part of the package, as if their file had been put there."""

import sys
from pathlib import Path

import pytest

from mdl_ls import ops
from mdl_ls.ops.engine.registry import operations

FOLDER = str(Path(__file__).parent / "edits" / "extra_ops")


@pytest.fixture
def extra_operations(monkeypatch):
    monkeypatch.setattr(ops, "__path__", [*ops.__path__, FOLDER])
    operations.cache_clear()
    yield
    operations.cache_clear()


def program_in(folder):
    """An `mdl-ls` that has them."""
    path = folder / "mdl-ls"
    path.write_text(
        f"#!{sys.executable}\nfrom mdl_ls import cli, ops\nops.__path__.append({FOLDER!r})\n"
        "if __name__ == '__main__':\n    cli.main()\n"
    )
    path.chmod(0o755)
    return path
