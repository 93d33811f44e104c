"""The package without a server."""

import json
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.editors.files import MISTAKES

PACKAGE = "universal"
INSTALLED = Path(sys.executable).with_name("mdl-ls")


@pytest.fixture(autouse=True)
def nothing_installed(code_server):
    (code_server.home / "bin/mdl-ls").unlink(missing_ok=True)
    code_server.set_machine_settings({})


def test_it_says_what_to_do_until_the_program_is_on_the_path(window, code_server):
    window.start({"torch.mdl": MISTAKES})
    window.open("torch.mdl")
    window.go_to(MISTAKES, "GlobalSeqId |1")
    message = window.notification("mdl-ls could not start")
    expect(message).to_contain_text("Install the win32-x64 or linux-x64 package")
    expect(window.page.locator(".notifications-center .notification-list-item", has_text="mdl-ls")).to_have_count(1)

    (code_server.home / "bin/mdl-ls").symlink_to(INSTALLED)
    message.get_by_role("button", name="Try Again").click()
    expect(window.errors.first).to_be_visible()


def test_a_program_that_stops_at_once_is_named(window, code_server):
    code_server.set_machine_settings({"mdl-ls.serverPath": "/bin/false"})
    window.start({"torch.mdl": MISTAKES})
    window.open("torch.mdl")
    expect(window.notification("mdl-ls could not start")).to_contain_text("/bin/false")


def test_the_configured_program_serves_the_language_of_the_wurst_extension(window, code_server, tmp_path):
    rival = {"name": "rival", "publisher": "test", "version": "1.0.0", "engines": {"vscode": "*"}}
    rival["contributes"] = {"languages": [{"id": "wc3-model", "aliases": ["Rival"], "extensions": [".mdl"]}]}
    with ZipFile(tmp_path / "rival.vsix", "w") as vsix:
        vsix.writestr("extension/package.json", json.dumps(rival))
    code_server.install(tmp_path / "rival.vsix")
    code_server.set_machine_settings({"mdl-ls.serverPath": f'"{INSTALLED}"'})
    window.start({"torch.mdl": MISTAKES}, {"files.associations": {"*.mdl": "wc3-model"}})
    window.open("torch.mdl")
    expect(window.page.locator('[id="status.editor.mode"]')).to_have_text("Rival")
    window.go_to(MISTAKES, "GlobalSeqId |1")
    expect(window.errors.first).to_be_visible()
    window.hover("bad-global-seq-id")
