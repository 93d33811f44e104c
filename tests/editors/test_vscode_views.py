"""Views of binary files, in real VS Code."""

import re
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

import mdl_ls
from tests.corpus import ROOT
from tests.editors.files import (
    BAD_ID,
    MARKDOWN,
    TORCH,
    TREES,
    as_json,
    place_of,
    replaced,
    until,
    until_holds,
    with_life,
)

PACKAGE = "linux-x64"

MODEL = mdl_ls.mdl_to_mdx(TORCH)
MODEL_TEXT = mdl_ls.mdx_to_mdl(MODEL)
EDITED = mdl_ls.mdl_to_mdx(replaced(TORCH, b"BlendTime 150", b"BlendTime 250"))
TREES_TEXT = as_json(TREES)
AFTER_DELAY = {"files.autoSave": "afterDelay"}
ON_FOCUS_CHANGE = {"files.autoSave": "onFocusChange"}
POP_UP_INTERVAL_MS = 800
"""VS Code pops up at most three notifications in this time, and a refused save makes two."""
CONFLICT = "so your edits are not saved"


def edit_torch(window, more_files=None, settings=None):
    """Leaves the view with the text of `EDITED`, not saved."""
    window.start({"torch.mdx": MODEL} | (more_files or {}), settings)
    window.open("torch.mdx", "torch.mdx.mdl")
    window.overwrite(MODEL_TEXT, "BlendTime |150", 1, "2")


def edit_trees(window, settings=None):
    """Leaves the view with a life of 55, not saved."""
    window.start({"war3map.doo": TREES}, settings)
    window.open("war3map.doo", "war3map.doo.json")
    window.overwrite(TREES_TEXT, '"life": |100', 3, "55")
    return window.folder / "war3map.doo"


def is_watched(folder):
    """VS Code does not tell when its watcher has started, but Linux does."""
    for descriptor in Path("/proc").glob("[0-9]*/fd/*"):
        with suppress(OSError):
            if "inotify" in descriptor.readlink().name:
                watches = (descriptor.parents[1] / "fdinfo" / descriptor.name).read_text()
                if f" ino:{folder.stat().st_ino:x} " in watches:
                    return True
    return False


def is_saved(window):
    expect(window.page.locator(".tab.dirty")).to_have_count(0)


def problems(window):
    return window.page.locator(".markers-panel .monaco-list-row", has_text="mdl-ls")


def pop_up(window, text):
    """An error with buttons, which stays in sight."""
    found = window.page.locator(".notifications-toasts .notification-list-item", has_text=text)
    expect(found).to_be_visible()
    return found


def refusal(window, text):
    """The list of notifications would close again if it were opened while the save is under way."""
    pop_up(window, "Failed to save")
    return window.notification(text)


def press(window, text, button):
    pop_up(window, text).get_by_role("button", name=button, exact=True).click()


def rename(window, file, name):
    """Only while no file has changed: the explorer refreshes some time after a change, and that closes the box."""
    window.choose_in_menu(window.file(file), "Rename")
    box = window.page.locator(".explorer-item input")
    expect(box).to_be_focused()
    box.fill(name)
    window.keyboard.press("Enter")


def accept_name(window, name):
    expect(window.input).to_have_value(str(window.folder / name))
    expect(window.choices.first).to_be_visible()
    window.page.locator(".quick-input-widget").get_by_role("button", name=re.compile("Export|OK")).click()
    return window.folder / name


def choose_name(window, name):
    expect(window.input).to_have_value(re.compile(re.escape(str(window.folder)) + "/."))
    expect(window.choices.first).to_be_visible()
    window.input.fill(str(window.folder / name))
    accept_name(window, name)


def save_as(window, name):
    window.keyboard.press("Control+Shift+s")
    choose_name(window, name)


def export(window, command, name):
    window.run(command)
    return accept_name(window, name)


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

    until(lambda: is_watched(window.folder))
    path.write_bytes(with_life(66))
    expect(window.line(re.compile(r'"life":\s66'))).to_be_visible()
    window.overwrite(text, '"life": |100', 2, "999")
    window.keyboard.press("Control+s")
    expect(pop_up(window, "Failed to save")).to_contain_text("life")
    assert path.read_bytes() == with_life(66)

    window.hide_notifications()
    window.overwrite(text, '"life": |100', 3, "77")
    window.save()
    until_holds(path, with_life(77))


def test_a_file_that_changed_on_disk_is_not_overwritten_without_asking(window):
    window.start({"war3map.doo": TREES}, {"mdl-ls.openBinaryAsText": False})
    path = window.folder / "war3map.doo"
    window.choose_in_menu(window.file("war3map.doo"), "View as JSON")
    window.shows("war3map.doo.json")
    window.overwrite(TREES_TEXT, '"life": |100', 3, "55")
    path.write_bytes(with_life(66))

    # Comparing reads the new file, which must not count as having loaded it.
    window.keyboard.press("Control+s")
    press(window, CONFLICT, "Compare")
    expect(window.page.locator(".monaco-diff-editor .original .view-line", has_text='"life": 66')).to_be_visible()
    window.run("View: Close Editor")
    window.shows("war3map.doo.json")

    window.page.wait_for_timeout(POP_UP_INTERVAL_MS)
    window.keyboard.press("Control+s")
    pop_up(window, CONFLICT)
    assert path.read_bytes() == with_life(66)
    press(window, CONFLICT, "Overwrite")
    until_holds(path, with_life(55))
    is_saved(window)


def test_revert_takes_the_file_as_it_is_now(window):
    path = edit_trees(window)
    path.write_bytes(with_life(66))
    window.run("File: Revert File")
    expect(window.line('"life": 66')).to_be_visible()
    window.overwrite(TREES_TEXT, '"life": |100', 2, "77")
    window.save()
    until_holds(path, with_life(77))


def test_typing_never_answers_a_conflict_that_auto_save_meets(window):
    path = edit_trees(window, ON_FOCUS_CHANGE)
    path.write_bytes(with_life(66))
    window.page.locator(".explorer-folders-view").click()
    window.page.get_by_text(re.compile("has changed on disk")).first.wait_for(state="attached")
    expect(window.page.locator(".monaco-dialog-box")).to_have_count(0)
    window.go_to(TREES_TEXT, '"life":| 100')
    window.keyboard.type("  ")
    expect(window.line(re.compile(r'"life":\s{3}55'))).to_be_visible()
    assert path.read_bytes() == with_life(66)
    press(window, CONFLICT, "Overwrite")
    until_holds(path, with_life(55))


@pytest.mark.parametrize("settings", [AFTER_DELAY, ON_FOCUS_CHANGE], ids=["delay", "focus"])
def test_auto_save_goes_on_after_an_unfinished_value(window, settings):
    window.start({"war3map.doo": TREES, "notes.txt": b"notes"}, settings)

    def pause():
        if settings is ON_FOCUS_CHANGE:
            window.open("notes.txt")

    window.open("war3map.doo", "war3map.doo.json")
    window.overwrite(TREES_TEXT, '"life": |100', 3, "-")
    pause()
    failure = pop_up(window, "Failed to save")
    window.tabs.filter(has_text="war3map.doo.json").click()
    window.shows("war3map.doo.json")
    window.go_to(TREES_TEXT, '"life": |100')
    window.keyboard.press("Shift+ArrowRight")
    window.keyboard.type("5")
    pause()
    until_holds(window.folder / "war3map.doo", with_life(5))
    expect(failure).to_have_count(0)
    expect(window.page.locator(".tab.dirty")).to_have_count(0)


@pytest.mark.parametrize("name", ["other.mdx.mdl", "other.mdx"])
def test_save_as_asks_before_it_replaces_a_model(window, name):
    other = mdl_ls.mdl_to_mdx(BAD_ID)
    edit_torch(window, {"other.mdx": other})
    save_as(window, name)
    expect(window.page.locator(".quick-input-widget")).to_contain_text(f"{name} already exists")
    assert (window.folder / "other.mdx").read_bytes() == other
    window.page.locator(".quick-input-widget").get_by_role("button", name="OK").click()
    until_holds(window.folder / "other.mdx", EDITED)
    expect(window.tabs.locator(".label-name")).to_have_text(["other.mdx.mdl"])
    assert (window.folder / "torch.mdx").read_bytes() == MODEL


@pytest.mark.parametrize(
    ("name", "made", "shown"),
    [
        ("copy.mdx", "copy.mdx", "copy.mdx.mdl"),
        ("copy.mdx.mdl", "copy.mdx", "copy.mdx.mdl"),
        ("copy.mdl", "copy.mdl", "copy.mdl"),
    ],
)
def test_save_as_makes_a_copy_in_the_format_of_its_name(window, name, made, shown):
    def stored(model):
        return model if made.endswith(".mdx") else mdl_ls.mdx_to_mdl(model)

    edit_torch(window)
    save_as(window, name)
    until_holds(window.folder / made, stored(EDITED))
    scheme = "mdl-view" if made.endswith(".mdx") else "vscode-remote"
    expect(window.editor).to_have_attribute("data-uri", re.compile(f"^{scheme}:.*/{shown}$"))
    expect(window.tabs.locator(".label-name")).to_have_text([shown])

    window.overwrite(MODEL_TEXT, "GlobalSeqId |0", 1, "7")
    expect(window.errors).to_have_count(1)
    window.save()
    until_holds(window.folder / made, stored(mdl_ls.mdl_to_mdx(replaced(BAD_ID, b"BlendTime 150", b"BlendTime 250"))))
    assert {path.name for path in window.folder.iterdir()} == {".vscode", "torch.mdx", made}
    assert (window.folder / "torch.mdx").read_bytes() == MODEL


def test_save_as_rescues_placements_from_a_conflict(window):
    path = edit_trees(window, {"files.encoding": "utf16le"})
    path.write_bytes(with_life(66))
    window.keyboard.press("Control+s")
    press(window, "Failed to save", "Save As...")
    choose_name(window, "copy.doo")
    until_holds(window.folder / "copy.doo", with_life(55))
    window.shows("copy.doo.json")
    assert path.read_bytes() == with_life(66)


def test_a_refused_save_as_leaves_no_file(window):
    edit_torch(window)
    save_as(window, "copy.doo")
    refusal(window, re.compile(r"^copy\.doo: Not valid JSON"))
    assert not (window.folder / "copy.doo").exists()


@pytest.mark.parametrize(
    ("renamed", "name", "result"),
    [("torch.mdx", "old/lamp.mdx", "units/old/lamp.mdx"), ("units", "doodads", "doodads/torch.mdx")],
    ids=["file", "folder"],
)
def test_a_view_follows_its_file_and_its_folder_with_its_edits(window, renamed, name, result):
    window.start({"units/torch.mdx": MODEL})
    window.file("units").click()
    window.open("torch.mdx", "torch.mdx.mdl")
    window.overwrite(MODEL_TEXT, "BlendTime |150", 1, "2")
    rename(window, renamed, name)
    expect(window.editor).to_have_attribute("data-uri", re.compile(f"/{result}.mdl$"))
    expect(window.tabs).to_have_count(1)
    window.tab.click()
    window.is_dirty()
    window.save()
    until_holds(window.folder / result, EDITED)
    assert list(window.folder.rglob("*.mdx*")) == [window.folder / result]


def test_a_view_closes_with_its_file_unless_it_has_edits_to_make_it_again(window):
    edit_torch(window, {"other.mdx": MODEL}, {"explorer.confirmDelete": False, "files.enableTrash": False})
    window.open("other.mdx", "other.mdx.mdl")
    expect(window.tabs).to_have_count(2)
    window.choose_in_menu(window.file("other.mdx"), "Delete Permanently")
    expect(window.tabs.locator(".label-name")).to_have_text(["torch.mdx.mdl"])
    window.choose_in_menu(window.file("torch.mdx"), "Delete Permanently")
    expect(window.file("torch.mdx")).to_have_count(0)
    window.tab.click()
    window.save()
    until_holds(window.folder / "torch.mdx", EDITED)


def test_comments_go_only_when_the_user_says_so(window):
    window.start({"torch.mdx": MODEL}, AFTER_DELAY)
    path = window.folder / "torch.mdx"
    window.open("torch.mdx", "torch.mdx.mdl")
    window.go_to(MODEL_TEXT, "|NonLooping")
    window.keyboard.press("Control+/")
    question = f"the comment on line {place_of(MODEL_TEXT, '|NonLooping')[0]} would be lost"
    expect(pop_up(window, "To keep comments")).to_contain_text(question)
    expect(window.page.locator(".monaco-dialog-box")).to_have_count(0)
    assert path.read_bytes() == MODEL
    press(window, "To keep comments", "Save Without Comments")
    until_holds(path, mdl_ls.mdl_to_mdx(replaced(MODEL_TEXT, b"NonLooping,", b"")))
    is_saved(window)


def test_problems_of_placements_show_on_their_line(window):
    old = (ROOT / "tests/cases/v8-no-skin.doo").read_bytes()
    text = as_json(old)
    line = place_of(text, '|{"type"')[0]
    window.start({"war3map.doo": old})
    window.open("war3map.doo", "war3map.doo.json")
    window.run("View: Focus Problems (Errors, Warnings, Infos)")
    window.go_to(text, '{|"type"')
    window.run("Copy Line Down")
    expect(problems(window).filter(has_text="repeats the id")).to_contain_text(f"Ln {line + 1},")
    window.go_to(text, '{|"type"')
    window.keyboard.insert_text('"skin": "ATtr", ')
    expect(problems(window).filter(has_text="skin cannot be stored")).to_contain_text(f"Ln {line}, Col 6")
    window.run("View: Revert and Close Editor")
    expect(problems(window)).to_have_count(0)


def test_the_problems_of_a_view_go_with_its_tab(window):
    window.start({"torch.mdx": mdl_ls.mdl_to_mdx(BAD_ID)})
    window.open("torch.mdx", "torch.mdx.mdl")
    window.run("View: Focus Problems (Errors, Warnings, Infos)")
    expect(problems(window).filter(has_text="bad-global-seq-id")).to_have_count(1)
    expect(window.tabs).to_have_count(1)
    window.tab.click(button="middle")
    expect(problems(window)).to_have_count(0)


def test_a_refusal_starts_with_its_source_and_reason(window):
    edit_torch(window, {"text.mdl": replaced(TORCH, b"BlendTime", b"Blend")})
    window.overwrite(MODEL_TEXT, "Blend|Time", 4, "X")
    window.keyboard.press("Escape")
    window.keyboard.press("Control+s")
    refusal(window, re.compile(r"^torch\.mdx: line \d+, column 2: `BlendX`"))
    window.open("text.mdl")
    export(window, "MDL: Export as MDX", "text.mdx")
    window.notification(re.compile(r"^text\.mdl: line \d+, column 2: `Blend`"))


def test_exporting_a_view_onto_its_own_file_is_no_conflict(window):
    edit_torch(window)
    path = export(window, "MDL: Export as MDX", "torch.mdx")
    expect(window.page.locator(".quick-input-widget")).to_contain_text("already exists")
    window.keyboard.press("Enter")
    until_holds(path, EDITED)
    window.overwrite(MODEL_TEXT, "BlendTime |150", 1, "1")
    window.save()
    until_holds(path, MODEL)


def test_mdx_is_edited_as_mdl(window):
    model = mdl_ls.mdl_to_mdx(BAD_ID)
    settings = b'[severity]\nbad-global-seq-id = "warning"\n'
    window.start({"torch.mdx": model, "notes.mdx": MARKDOWN, "cut.mdx": model[:10], "mdl-ls.toml": settings})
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
    pop_up(window, re.compile(r"cut\.mdx: .*byte"))
    expect(window.tabs.locator(".label-name")).to_have_text(["torch.mdx.mdl", "notes.mdx", "cut.mdx"])


def test_export_in_both_directions(window):
    model = mdl_ls.mdl_to_mdx(TORCH)
    window.start({"text.mdl": TORCH, "binary.mdx": model})

    window.open("text.mdl")
    window.overwrite(TORCH, "GlobalSeqId |0", 1, "7")
    until_holds(export(window, "MDL: Export as MDX", "text.mdx"), mdl_ls.mdl_to_mdx(BAD_ID))
    window.open("binary.mdx", "binary.mdx.mdl")
    until_holds(export(window, "MDL: Export as MDL", "binary.mdl"), mdl_ls.mdx_to_mdl(model))
