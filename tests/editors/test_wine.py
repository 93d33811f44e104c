"""The Windows package's server and command, under Wine."""

import asyncio
import os
import shutil
import subprocess
from contextlib import asynccontextmanager
from urllib.parse import quote, unquote
from zipfile import ZipFile

import pytest
from lsprotocol import types
from pytest_lsp import make_test_lsp_client

import mdl_ls
from editors.packaging.runtime import WINDOWS
from mdl_ls.textures import decode
from tests.cli import windows_cases
from tests.corpus import ROOT
from tests.editors.files import BAD_ID, PATIENCE, TORCH, TREES, as_json, with_life
from tests.hosting.pages import BrowserPage, fetch
from tests.lsp import CAPABILITIES, execute, opened
from tests.mapdata.builder import write_files
from tests.maps.archives import packed_map
from tests.server.test_process import assert_exits_with_its_editor
from tests.server.test_textures import pixels_in
from tests.textures.builder import dxt_dds, gradient
from tests.textures.samples import MODEL, WOOD

OAK = dxt_dds(gradient())


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    """The unpacked extension, and the environment to run it in."""
    home = tmp_path_factory.mktemp("wine")
    ZipFile(ROOT / "dist" / "mdl-ls-win32-x64.vsix").extractall(home / "My Extensions")
    extension = home / "My Extensions" / "extension"
    # Wine's own C runtime lacks functions that NumPy needs. Windows 10 and later have them.
    shutil.copy(WINDOWS.environment / "ucrtbase.dll", extension / "python")
    env = os.environ | {"WINEPREFIX": str(home / "prefix"), "WINEDEBUG": "-all", "LANG": "C.UTF-8"}
    env["WINEDLLOVERRIDES"] = "mscoree,mshtml=;winedbg.exe=d;ucrtbase=n,b"
    subprocess.run(["wine", "winecfg", "-v", "win10"], env=env, check=True)
    yield extension, env
    subprocess.run(["wineserver", "--kill"], env=env, check=False)
    shutil.rmtree(home, ignore_errors=True)


def uri_of(path):
    """As VS Code spells it on Windows."""
    return f"file:///z%3A{quote(str(path))}"


@asynccontextmanager
async def served(extension, env):
    client = make_test_lsp_client()
    async with asyncio.timeout(PATIENCE):
        await client.start_io("wine", str(extension / "python/python.exe"), "-I", "-m", "mdl_ls", "serve", env=env)
        await client.initialize_session(types.InitializeParams(capabilities=CAPABILITIES))
        yield client
        await client.shutdown_session()
        await client.stop()


async def test_the_server_checks_views_and_saves(wine, tmp_path):
    extension, env = wine
    (folder := tmp_path / "карта 1").mkdir()
    (folder / "war3map.doo").write_bytes(TREES)
    async with served(extension, env) as client:
        model = await opened(client, BAD_ID.decode().replace("\n", "\r\n"), uri_of(folder / "torch.mdl"))
        assert "bad-global-seq-id" in [diagnostic.code for diagnostic in model.diagnostics]

        uri = uri_of(folder / "war3map.doo")
        view = await execute(client, "mdl.viewDooAsJson", uri=uri)
        assert view["text"] == as_json(TREES)
        await execute(client, "mdl.saveJsonAsDoo", uri=uri, text=as_json(with_life(55)), baseHash=view["hash"])
        assert (folder / "war3map.doo").read_bytes() == with_life(55)

        await execute(client, "mdl.saveMdlAsMdx", uri=uri_of(folder / "torch.mdx"), text=TORCH.decode())
        assert (folder / "torch.mdx").read_bytes() == mdl_ls.mdl_to_mdx(TORCH)


def test_the_server_exits_with_its_editor(wine):
    extension, env = wine
    assert_exits_with_its_editor(["wine", str(extension / "python/python.exe"), "-I"], env)


def test_the_terminal_command(wine, tmp_path):
    extension, env = wine
    (tmp_path / "факел.mdl").write_bytes(BAD_ID)
    env = env | {"WINEPATH": "Z:" + str(extension / "bin").replace("/", "\\")}
    command = ["wine", "cmd", "/c", "mdl-ls.cmd", "check", "--output-format", "concise", "."]
    result = subprocess.run(command, env=env, cwd=tmp_path, input=b"", capture_output=True, timeout=PATIENCE)
    assert (result.returncode, b"bad-global-seq-id" in result.stdout) == (1, True), result


@pytest.mark.parametrize("case", windows_cases.CASES)
def test_files_and_names(wine, tmp_path, case):
    extension, env = wine

    def python(*arguments):
        command = ["wine", extension / "python/python.exe", "-I", *arguments]
        return subprocess.run(command, env=env, cwd=tmp_path, input=b"", capture_output=True, timeout=PATIENCE)

    case(tmp_path, python)


async def test_a_packed_map_is_read_and_its_texture_decoded(wine, tmp_path):
    extension, env = wine
    members = {"war3map.w3i": b"", "Факел.mdl": MODEL.encode(), "Skins\\Wood.blp": WOOD, "Дуб.dds": OAK}
    write_files(tmp_path, {"карта 1/地图.w3x": packed_map(members)})
    game_map = tmp_path / "карта 1" / "地图.w3x"
    async with served(extension, env) as client:
        listing = await execute(client, "mdl.browseMap", uri=uri_of(game_map))
        assert [entry["name"] for entry in listing["entries"]] == ["Skins", "war3map.w3i", "Дуб.dds", "Факел.mdl"]
        for name, data in ("Skins/Wood.blp", WOOD), ("Дуб.dds", OAK):
            picture = await execute(client, "mdl.viewTexture", uri=uri_of(game_map / name))
            assert (pixels_in(picture["image"])[0] == decode(data).pixels).all()

        await opened(client, MODEL, uri := uri_of(game_map / "Факел.mdl"))
        [link] = await client.text_document_document_link_async(
            types.DocumentLinkParams(types.TextDocumentIdentifier(uri))
        )
        assert unquote(link.target) == unquote(uri_of(game_map / "Skins/Wood.blp"))

    command = ["wine", extension / "python/python.exe", "-I", "-c", "import bz2"]
    subprocess.run(command, env=env, input=b"", capture_output=True, timeout=PATIENCE, check=True)


async def test_the_preview_is_served(wine, tmp_path):
    extension, env = wine
    write_files(tmp_path, {"карта 1/Skins/Wood.blp": WOOD})
    async with served(extension, env) as client:
        await opened(client, MODEL, uri := uri_of(tmp_path / "карта 1" / "Факел.mdl"))
        address = (await execute(client, "mdl.openPreview", uri=uri, browser=True))["address"]
        assert b"WebGLRenderer" in fetch(address, "preview.js").data
        assert fetch(address, headers={"Host": "other.example"}).status == 403
        texture = BrowserPage(address).until("texture", lambda message: message["picture"])
        assert texture["picture"]["width"] == decode(WOOD).pixels.shape[1]
