import pytest

from tests.editors.drawing import pages
from tests.editors.nvim import started
from tests.editors.vscode import CodeServer


@pytest.fixture(scope="module")
def code_server(request, tmp_path_factory):
    """With the package that the module names as `PACKAGE`."""
    with CodeServer(tmp_path_factory.mktemp("vscode"), request.module.PACKAGE).running() as server:
        yield server


@pytest.fixture
def window(code_server, tmp_path, request):
    with code_server.window(tmp_path / "карта 1" / "My Map", request.node.name) as window:
        yield window


@pytest.fixture(params=["nvim", "nvim-oldest"])
def tool(request):
    return request.param


@pytest.fixture
def nvim(tool, tmp_path):
    with started(tool, tmp_path) as nvim:
        yield nvim


@pytest.fixture(scope="module")
def drawing(tmp_path_factory):
    """A browser for the preview's model view."""
    with pages.started(tmp_path_factory.mktemp("page")) as browser:
        yield browser
