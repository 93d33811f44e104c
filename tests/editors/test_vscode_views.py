"""Views of binary files, in real VS Code."""

import re

from playwright.sync_api import expect

import mdl_ls
from tests.editors.files import (
    BAD_ID,
    MARKDOWN,
    TORCH,
    TREES,
    as_json,
    place_of,
    until,
    until_holds,
    with_life,
)

PACKAGE = "linux-x64"


def test_placements_are_edited_as_json(window):
    window.start({"war3map.doo": TREES}, {"editor.wordWrap": "on", "files.encoding": "utf16le"})
    path, text = window.folder / "war3map.doo", as_json(TREES)
    window.open("war3map.doo", "war3map.doo.json")
    expect(window.tabs).to_have_count(1)
    window.go_to(text, '"has|Skins"')
    window.hover("Whether each record stores a skin id")

    window.overwrite(text, '"life": |100', 3, "55")
    window.save()
    until_holds(path, with_life(55))

    def rewritten_by_another_program():
        path.write_bytes(with_life(66))  # Again and again, as nothing tells when the folder is being watched.
        window.page.wait_for_timeout(500)
        return window.line("66").count()

    until(rewritten_by_another_program)
    window.overwrite(text, '"life": |100', 2, "999")
    window.keyboard.press("Control+s")
    expect(window.notification("Failed to save")).to_contain_text("life")
    assert path.read_bytes() == with_life(66)

    window.hide_notifications()
    window.overwrite(text, '"life": |100', 3, "77")
    window.save()
    until_holds(path, with_life(77))


def test_a_file_that_changed_on_disk_is_not_overwritten_without_asking(window):
    window.start({"war3map.doo": TREES}, {"mdl-ls.openBinaryAsText": False})
    path = window.folder / "war3map.doo"
    menu_item = window.page.get_by_role("menuitem", name="View as JSON")
    window.again_until(lambda: window.file("war3map.doo").click(button="right"), menu_item).hover()
    window.keyboard.press("Enter")
    window.shows("war3map.doo.json")
    window.overwrite(as_json(TREES), '"life": |100', 3, "55")
    path.write_bytes(with_life(66))

    # This reads the new file, which must not count as having loaded it.
    window.run("File: Compare Active File with Saved")
    expect(window.page.locator(".monaco-diff-editor .original .view-line", has_text='"life": 66')).to_be_visible()
    window.run("View: Close Editor")
    window.shows("war3map.doo.json")

    dialog = window.page.locator(".monaco-dialog-box", has_text="has changed on disk")
    window.keyboard.press("Control+s")
    dialog.get_by_role("button", name="Cancel").click()
    window.notification("was not overwritten")
    assert path.read_bytes() == with_life(66)

    window.hide_notifications()
    window.keyboard.press("Control+s")
    dialog.get_by_role("button", name="Overwrite").click()
    until_holds(path, with_life(55))


def test_mdx_is_edited_as_mdl(window):
    model = mdl_ls.mdl_to_mdx(BAD_ID)
    settings = b'[severity]\nbad-global-seq-id = "warning"\n'
    window.start({"torch.mdx": model, "notes.mdx": MARKDOWN, "cut.mdx": model[:200], "mdl-ls.toml": settings})
    warnings = window.editor.locator(".squiggly-warning")
    text = mdl_ls.mdx_to_mdl(model)
    window.open("torch.mdx", "torch.mdx.mdl")
    window.go_to(text, "GlobalSeqId |7")
    expect(warnings).to_have_count(1)
    window.code_action("Use global sequence 0")
    expect(warnings).to_have_count(0)
    window.save()
    until_holds(window.folder / "torch.mdx", mdl_ls.mdl_to_mdx(TORCH))

    window.go_to_definition(text, "GlobalSeqId |7", place_of(text, "|Duration")[0])
    expect(window.tabs).to_have_count(1)

    window.open("notes.mdx")
    window.file("cut.mdx").dblclick()
    window.notification(re.compile(r"cut\.mdx: .*byte"))
    expect(window.tabs.locator(".label-name")).to_have_text(["torch.mdx.mdl", "notes.mdx", "cut.mdx"])


def test_export_in_both_directions(window):
    model = mdl_ls.mdl_to_mdx(TORCH)
    window.start({"text.mdl": TORCH, "binary.mdx": model})

    def export(command, name):
        window.run(command)
        expect(window.input).to_have_value(str(window.folder / name))
        expect(window.choices.first).to_be_visible()
        window.page.locator(".quick-input-widget").get_by_role("button", name=re.compile("Export|OK")).click()
        return window.folder / name

    window.open("text.mdl")
    window.overwrite(TORCH, "GlobalSeqId |0", 1, "7")
    until_holds(export("MDL: Export as MDX", "text.mdx"), mdl_ls.mdl_to_mdx(BAD_ID))
    window.open("binary.mdx", "binary.mdx.mdl")
    until_holds(export("MDL: Export as MDL", "binary.mdl"), mdl_ls.mdx_to_mdl(model))
