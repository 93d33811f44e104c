import pytest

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
