"""The Linux package in real VS Code, on a machine with no other mdl-ls."""

import os
import re
import signal

import pytest
from playwright.sync_api import expect

import mdl_ls
from tests.editors.files import (
    BAD_ID,
    MISTAKES,
    TORCH,
    TREES,
    UNTIDY,
    place_of,
    replaced,
    until,
    until_holds,
)

PACKAGE = "linux-x64"


def test_type_a_mistake_then_hover_outline_format_and_save(window):
    window.start({"TORCH.MDL": UNTIDY})
    window.open("TORCH.MDL")
    expect(window.page.locator('[id="status.editor.mode"]')).to_have_text("Warcraft III MDL")

    window.overwrite(UNTIDY, "GlobalSeqId |0", 1, "7")
    expect(window.errors).to_have_count(1)
    expect(window.hover("bad-global-seq-id")).to_contain_text("is 7 but the model has 1 global sequence")
    window.go_to(UNTIDY, "Global|SeqId")
    window.hover("The global sequence that times these keys")
    expect(window.page.locator(".monaco-breadcrumbs:visible").first).to_contain_text("Pennant")

    window.run("Explorer: Focus on Outline View")
    window.page.locator(".outline-tree .monaco-list-row", has_text="Death").first.click()
    window.cursor_is_on(place_of(UNTIDY, '|Anim "Death"')[0])
    window.run("Fold")
    expect(window.line("NonLooping")).to_be_hidden()

    window.go_to(UNTIDY, "|TailLength")
    expect(window.line(re.compile(r"LifeSpan\s{3}0"))).to_be_visible()
    window.run("Format Document")
    expect(window.line(re.compile(r"LifeSpan\s0"))).to_be_visible()
    window.save()
    until_holds(window.folder / "TORCH.MDL", BAD_ID)


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_screenshots(window, theme):
    window.page.emulate_media(color_scheme=theme)
    window.start({"torch.mdl": MISTAKES, "pennant.mdx": mdl_ls.mdl_to_mdx(TORCH), "war3map.doo": TREES})
    window.open("torch.mdl")
    window.run("Explorer: Focus on Outline View")
    window.page.locator(".outline-tree .monaco-list-row").first.wait_for()
    window.page.locator(".sidebar .monaco-sash.horizontal:not(.disabled)").first.hover()
    window.page.mouse.down()
    window.page.mouse.move(200, 170)
    window.page.mouse.up()

    window.go_to(MISTAKES, "GlobalSeqId |1")
    expect(window.page.locator(".monaco-workbench.vs-dark")).to_have_count(int(theme == "dark"))
    expect(window.line("{ 0, 0, 80 }")).to_contain_text("Pennant")
    # The grammar tells a block's keyword, its name and the rest apart.
    words = window.line('"Origin Ref" {').locator("span > span:not(:text('{'))")
    until(lambda: words.evaluate_all("spans => new Set(spans.map(span => getComputedStyle(span).color)).size") >= 3)
    expect(window.errors.first).to_be_visible()
    expect(window.hover("bad-global-seq-id")).to_contain_text("Quick Fix")
    window.screenshot(f"vscode-{theme}")


def test_check_and_format_only_on_save(window):
    window.start({"torch.mdl": UNTIDY}, {"mdl-ls.checkOn": "save", "editor.formatOnSave": True})
    window.open("torch.mdl")
    window.go_to(UNTIDY, "GlobalSeqId |0")
    window.hover("1600")  # The server has checked the file as it was opened.
    window.overwrite(UNTIDY, "GlobalSeqId |0", 1, "7")
    window.hover("no global sequence 7")  # And it has had the edit.
    expect(window.errors).to_have_count(0)
    window.go_to(UNTIDY, "|TailLength")
    expect(window.line(re.compile(r"LifeSpan\s{3}0"))).to_be_visible()
    window.keyboard.press("Control+s")
    expect(window.line(re.compile(r"LifeSpan\s0"))).to_be_visible()
    window.go_to(UNTIDY, "GlobalSeqId |0")
    expect(window.errors).to_have_count(1)
    until_holds(window.folder / "torch.mdl", BAD_ID)


def test_inlay_hint_definition_completion_delete_and_retime(window):
    window.start({"torch.mdl": TORCH})
    window.open("torch.mdl")
    window.go_to(TORCH, "TextureID |2")
    expect(window.line("TextureID 2")).to_contain_text("Flame4.blp")
    window.go_to_definition(TORCH, "TextureID |2", place_of(TORCH, '|Bitmap {\n\t\tImage "Textures\\Flame4')[0])

    window.go_to(TORCH, "static TextureID 0,|")
    window.keyboard.press("Enter")
    window.keyboard.type("Unfog")
    window.suggestion("Unfogged").click()
    window.save()
    edited = replaced(TORCH, b"static TextureID 0,\n", b"static TextureID 0,\n\t\t\tUnfogged,\n")
    until_holds(window.folder / "torch.mdl", edited)

    window.go_to(edited, 'Attach|ment "Origin Ref"')
    window.code_action("Delete")
    window.is_dirty()
    window.save()
    edited = (window.folder / "torch.mdl").read_bytes()
    assert b"Origin Ref" not in edited
    assert b'"Flame" {\n\tObjectId 2,' in edited
    assert b"PivotPoints 3" in edited

    window.go_to(edited, 'An|im "Death"')
    window.code_action("Retime")
    expect(window.input).to_have_value("1000")
    window.input.fill("2000")
    window.keyboard.press("Enter")
    window.is_dirty()
    window.save()
    until_holds(window.folder / "torch.mdl", edited.replace(b"4000", b"5000"))


def test_the_terminal_has_the_command_and_the_workspace_cannot_choose_it(window):
    trap = b'#!/bin/sh\ntouch "$0.ran"\n'
    settings = {"mdl-ls.serverPath": str(window.folder / "mdl-ls")}
    window.start({"torch.mdl": BAD_ID, "mdl-ls": trap, "mdl_ls.py": b"open(__file__ + '.ran', 'w')"}, settings)
    (window.folder / "mdl-ls").chmod(0o755)
    window.open("torch.mdl")
    window.go_to(BAD_ID, "GlobalSeqId |7")
    expect(window.errors).to_have_count(1)

    window.run("Terminal: Create New Terminal")
    terminal = window.page.locator(".xterm-rows")
    expect(terminal).to_contain_text(re.compile(r"[$#]\s*$"))
    window.keyboard.type("mdl-ls check --output-format concise .\n")
    expect(terminal).to_contain_text("bad-global-seq-id")
    assert not list(window.folder.glob("*.ran"))


def test_the_server_comes_back_after_a_crash_or_on_request(window):
    window.start({"torch.mdl": BAD_ID})
    window.open("torch.mdl")
    window.go_to(BAD_ID, "GlobalSeqId |7")
    expect(window.errors).to_have_count(1)

    [first] = window.servers()
    os.kill(first, signal.SIGKILL)
    [second] = until(lambda: window.servers() - {first})
    window.run("MDL: Restart Server")
    until(lambda: (now := window.servers()) and second not in now)
    window.overwrite(BAD_ID, "GlobalSeqId |7", 1, "8")
    window.run("Problems: Focus on Problems View")
    expect(window.page.locator(".markers-panel")).to_contain_text("is 8 but")
    expect(window.errors).to_have_count(1)
