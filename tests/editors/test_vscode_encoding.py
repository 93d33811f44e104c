"""Names in a legacy code page keep their bytes in real VS Code, by every route to a save."""

import re

import pytest
from playwright.sync_api import expect

from tests.editors.files import CYRILLIC, TORCH, replaced, until, until_holds

PACKAGE = "linux-x64"


def with_bones(first, second, encoding):
    model = replaced(TORCH, b'"Post"', f'"{first}"'.encode(encoding))
    return replaced(model, b'"Pennant"', f'"{second}"'.encode(encoding))


ALIKE = with_bones("Столб", "Факел", "cp1251")
"""Read as UTF-8, the two names look the same."""
CHINESE = with_bones("火把柱子", "旗幟 Pole", "gbk")
SLOWER = replaced(CYRILLIC, b"BlendTime 150", b"BlendTime 250")


def status_says(window, encoding):
    expect(window.page.locator('[id="status.editor.encoding"]')).to_have_text(encoding)


def opened(window, settings=None):
    window.start({"old.mdl": CYRILLIC}, settings)
    window.open("old.mdl")
    status_says(window, "ISO 8859-1")
    expect(window.line("Ôàêåë")).to_be_visible()
    return window.folder / "old.mdl"


def reopen_as_cyrillic(window):
    window.notification("another encoding").get_by_role("button", name="Reopen with Encoding").click()
    window.choices.filter(has_text="Reopen with Encoding").click()
    expect(window.input).to_have_attribute("placeholder", re.compile("Reopen"))
    window.input.fill("1251")
    window.choices.filter(has_text="Windows 1251").first.click()
    expect(window.line("Факел")).to_be_visible()


def is_refused(window):
    # First, because a new editor closes the list of notifications.
    expect(window.editor).to_have_attribute("data-uri", re.compile("^untitled:"))
    window.notification("Not saved: names in old.mdl")


def replace_in_files(window, files, old, new):
    window.start(files)
    window.has_extension()
    window.run("Search: Replace in Files")
    search = window.page.locator(".search-view")
    search.locator(".replace-container textarea").fill(new)
    search.locator(".search-container textarea").fill(old)
    expect(search.locator(".messages")).to_contain_text(f"in {len(files)} file")
    search.locator(".replace-container .codicon-search-replace-all:not(.disabled)").click()
    window.page.locator(".monaco-dialog-box").get_by_role("button", name="Replace").click()


def test_it_can_be_edited_at_once_and_read_in_its_own_encoding(window):
    path = opened(window)
    window.overwrite(TORCH, "BlendTime |150", 1, "2")
    window.save()
    until_holds(path, SLOWER)

    reopen_as_cyrillic(window)
    window.overwrite(TORCH, 'Model "|Torch', 1, "Ш")
    window.save()
    until_holds(path, replaced(SLOWER, "Ф".encode("cp1251"), "Ш".encode("cp1251")))


def test_replace_in_files_while_they_are_closed(window):
    files = {"alike.mdl": ALIKE, "chinese.mdl": CHINESE, "utf8.mdl": with_bones("Столб", "旗", "utf-8")}
    files["marked.mdl"] = b"\xef\xbb\xbf" + ALIKE
    replace_in_files(window, files, "BlendTime 150", "BlendTime 250")
    for name, model in files.items():
        until_holds(window.folder / name, replaced(model, b"BlendTime 150", b"BlendTime 250"))


def test_a_replacement_that_leaves_names_in_doubt_is_refused(window):
    replace_in_files(window, {"old.mdl": CHINESE}, "Pole", "Staff")
    is_refused(window)
    assert (window.folder / "old.mdl").read_bytes() == CHINESE


def test_letters_that_the_encoding_lacks_are_not_saved_as_question_marks(window):
    path = opened(window)
    window.overwrite(TORCH, 'Model "|Torch', 1, "Ш")
    expect(window.errors).to_have_count(1)
    window.keyboard.press("Control+s")
    is_refused(window)
    assert path.read_bytes() == CYRILLIC


def test_undoing_back_to_the_misread_text(window):
    path = opened(window)
    window.go_to(TORCH, "BlendTime |150")
    window.keyboard.press("Control+z")
    expect(window.line("\ufffd")).to_be_visible()
    window.overwrite(TORCH, "BlendTime |150", 1, "2")
    window.save()
    until_holds(path, SLOWER)


@pytest.mark.parametrize("when", ["before", "after"])
def test_typing_around_a_reload(window, when):
    path = opened(window, {"files.hotExit": "onExitAndWindowClose"})
    if when == "before":
        window.overwrite(TORCH, "BlendTime |150", 1, "2")
        until(window.has_backup)
    window.reload()
    window.shows("old.mdl")
    if when == "after":
        window.overwrite(TORCH, "BlendTime |150", 1, "2")
    window.is_dirty()
    window.save()
    until_holds(path, SLOWER)
