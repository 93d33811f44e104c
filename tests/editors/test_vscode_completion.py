"""Completing a whole block in real VS Code."""

import pytest
from playwright.sync_api import expect

from tests.editors.files import TORCH, replaced
from tests.edits.test_add import assert_only_added

PACKAGE = "linux-x64"
WITH_ROOM = replaced(TORCH, b'\nAttachment "Origin Ref"', b'\n\nAttachment "Origin Ref"')


@pytest.mark.parametrize("by", ["mouse", "keyboard"])
def test_a_node_is_whole_however_soon_it_is_chosen(window, by):
    window.start({"torch.mdl": WITH_ROOM})
    window.open("torch.mdl")
    window.is_served()
    window.go_to(WITH_ROOM, '|\nAttachment "Origin Ref"')
    window.keyboard.type("Attach")
    window.suggestion("Ref")
    rows = window.page.locator(".suggest-widget.visible .monaco-list-row")
    expect(rows.first).to_contain_text("Attachment")

    with window.server_paused():
        if by == "mouse":
            rows.nth(1).click()
        else:
            window.keyboard.press("ArrowDown")
            window.keyboard.press("Enter")
        expect(window.line("AttachmentID 1")).to_be_visible()
    window.save()
    saved = (window.folder / "torch.mdl").read_bytes()
    assert b"PivotPoints 5" in saved
    assert_only_added(TORCH, saved)
