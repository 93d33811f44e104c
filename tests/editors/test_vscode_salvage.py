"""A damaged MDX in real VS Code."""

from playwright.sync_api import expect

import mdl_ls
from tests.editors.files import until_holds
from tests.editors.test_vscode_views import AFTER_DELAY, EDITED, MODEL, choose_name, pop_up, press
from tests.mdx.builder import CUT_SHAPE

PACKAGE = "linux-x64"

DAMAGED = MODEL + CUT_SHAPE
TEXT = mdl_ls.salvage_mdx(DAMAGED).text


def test_auto_save_keeps_the_file_and_save_as_makes_a_new_one(window):
    window.start({"cut.mdx": DAMAGED}, AFTER_DELAY)
    window.open("cut.mdx", "cut.mdx.mdl")
    pop_up(window, "can only be saved under a new name")
    expect(window.line("// DAMAGED:")).to_be_visible()
    window.screenshot("damaged-mdx")

    window.overwrite(TEXT, "BlendTime |150", 1, "2")
    expect(pop_up(window, "Failed to save")).to_contain_text("save under a new name")
    window.screenshot("damaged-mdx-refused")
    press(window, "Failed to save", "Save As...")
    choose_name(window, "saved.mdx")
    until_holds(window.folder / "saved.mdx", EDITED)
    expect(window.tabs.locator(".label-name")).to_have_text(["saved.mdx.mdl"])
    window.screenshot("damaged-mdx-saved")
    assert (window.folder / "cut.mdx").read_bytes() == DAMAGED


def test_it_is_exported_from_the_explorer(window):
    window.start({"cut.mdx": DAMAGED})
    window.choose_in_menu(window.file("cut.mdx"), "Export as MDL")
    choose_name(window, "rest.mdl")
    until_holds(window.folder / "rest.mdl", TEXT)
    pop_up(window, "cut.mdx is damaged")
