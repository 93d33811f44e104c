import pytest
from click.testing import CliRunner

from mdl_ls.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs `mdl-ls` in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda *args, **options: CliRunner().invoke(main, args, catch_exceptions=False, **options)


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
