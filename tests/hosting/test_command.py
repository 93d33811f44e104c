"""`mdl-ls preview` as a process, and whom its server answers."""

import re
import signal
import sys
from urllib.parse import urlsplit

import psutil
import pytest
from click.testing import CliRunner

from mdl_ls.cli import main
from mdl_ls.hosting import page
from tests.corpus import ROOT
from tests.hosting.pages import BrowserPage, fetch, previewing
from tests.maps.archives import packed_map

TORCH = ROOT / "examples" / "torch.mdl"
NEWS = '{"type": "news", "page": "a"}'


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process there")
def test_it_follows_the_file_until_it_is_stopped(page_folder, tmp_path):
    (path := tmp_path / "a.mdl").write_bytes(TORCH.read_bytes())
    with previewing(page_folder, path) as (process, address):
        assert process.stdout.readline() == f"opened {address}\n"
        browser = BrowserPage(address)
        assert browser.until("scene")["overview"]["name"] == "Torch"
        path.write_bytes(TORCH.read_bytes().replace(b'"Torch"', b'"Lamp"'))
        assert browser.until("scene", lambda scene: "overview" in scene)["overview"]["name"] == "Lamp"
        browser.ask(type="pick", pick={"kind": "geoset", "index": 0})
        process.send_signal(signal.SIGINT)
        _, messages = process.communicate(timeout=60)
        assert process.returncode == 0
        assert re.fullmatch(rf"Showing .*\n{re.escape(str(path))}:\d+\n", messages)


def test_it_answers_only_its_own_page(page_folder):
    with previewing(page_folder, TORCH, "--no-browser") as (process, address):
        url = urlsplit(address)
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{32}/", address)
        assert [each.laddr for each in psutil.Process(process.pid).net_connections()] == [("127.0.0.1", url.port)]

        shell = fetch(address)
        assert (shell.data, fetch(address, "preview.js").data) == (b"the index.html", b"the preview.js")
        stated = re.search('"(default-src[^"]*)"', (ROOT / "editors/preview/src/index.html").read_text())[1]
        assert shell.getheader("Content-Security-Policy") == f"{stated}; frame-ancestors 'none'"
        assert "unsafe" not in stated
        local = f"localhost:{url.port}"
        assert fetch(address, "ask", NEWS, {"Host": local, "Origin": f"http://{local}"}).status == 200

        for name, body in (("", None), ("ask", NEWS)):
            for headers in (
                {"Host": f"other.example:{url.port}"},
                {"Host": "127.0.0.1"},
                {"Origin": "http://other.example"},
                {"Origin": f"http://127.0.0.1:{url.port + 1}"},
                {"Origin": "null"},
            ):
                assert fetch(address, name, body, headers).status == 403, headers
            for prefix in ("/", f"{url.path[:-2]}/", f"{url.path[:-1]}x/", f"/{'x' * 32}/"):
                assert fetch(address, body=body, path=prefix + name).status == 403, prefix
        for name in ("ask", "three.js-licence", "../index.html", "%2e%2e/", "torch.mdl", str(TORCH)):
            assert fetch(address, name).status == 404, name
        for body in ("", "{", '{"type": "file", "page": "a"}', "[" * 4000, " " * 5000 + NEWS):
            assert fetch(address, "ask", body).status == 400, body
        process.kill()
        assert process.stdout.read() == ""


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.mdl", None, "no such file"),
        ("a.mdl", b"Dear diary", "not a Warcraft III text model"),
        ("a.doo", b"\0" * 20, "a.doo: "),
        ("a.w3x", packed_map({}), "name a file in it"),
    ],
    ids=["missing", "no model", "no placements", "a whole map"],
)
def test_what_cannot_be_shown_is_refused(tmp_path, name, data, reason):
    if data:
        (tmp_path / name).write_bytes(data)
    result = CliRunner().invoke(main, ["preview", "--no-browser", str(tmp_path / name)])
    assert (result.exit_code, result.stdout, reason in result.stderr) == (2, "", True), result.stderr


def test_without_its_page_it_says_what_it_needs(tmp_path, monkeypatch):
    monkeypatch.setattr(page, "FOLDER", tmp_path)
    result = CliRunner().invoke(main, ["preview", str(TORCH)])
    assert (result.exit_code, result.stdout, "Install Node.js" in result.stderr) == (2, "", True)
