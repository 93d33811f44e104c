"""Faded keys, and "Fix all of this kind" with the mouse, in real VS Code."""

import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import mdl_ls
from tests.editors.files import until
from tests.wasteful import WASTEFUL, in_stretches

PACKAGE = "universal"


@pytest.fixture(autouse=True)
def with_this_server(code_server):
    code_server.set_machine_settings({"mdl-ls.serverPath": str(Path(sys.executable).with_name("mdl-ls"))})


def faded(window, text):
    return window.line(text).locator(".squiggly-inline-unnecessary")


def test_all_of_a_kind_go_in_one_undo(window):
    window.start({"banner.mdl": (data := WASTEFUL.encode())})
    window.open("banner.mdl")
    window.is_served()
    window.go_to(data, "|1200:")
    expect(faded(window, "3100:").first).to_be_visible()
    expect(faded(window, "2000:")).to_have_count(0)
    window.line("3100:").get_by_text("3100").click()
    row = window.point_at_code_action("Fix all of this kind")
    window.screenshot("dead-keys")
    row.click()
    window.is_dirty()
    window.save()
    path = window.folder / "banner.mdl"
    assert [finding.code for finding in mdl_ls.check(path.read_bytes())] == ["redundant-key"]
    window.keyboard.press("Control+z")
    window.is_dirty()
    window.save()
    until(lambda: path.read_bytes() == data)


def test_fading_follows_the_screen_in_a_view_with_very_many(window):
    binary = mdl_ls.mdl_to_mdx(in_stretches(50_000).encode())
    window.start({"banner.mdx": binary})
    window.open("banner.mdx", "banner.mdx.mdl")
    window.is_served()
    window.go_to(mdl_ls.mdx_to_mdl(binary), "|400001:")
    expect(faded(window, "400012:").first).to_be_visible()
    expect(faded(window, "400013:")).to_have_count(0)
    window.screenshot("dead-keys-far")
