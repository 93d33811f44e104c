"""Formatting in real VS Code, while the user goes on working."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import mdl_ls
from tests import generated
from tests.editors.files import BAD_ID, TORCH, UNTIDY, place_of, replaced, until, until_holds

PACKAGE = "linux-x64"
FORMAT = "Control+Shift+i"
ON_SAVE = {"[wc3mdl]": {"editor.formatOnSave": True}}
TIDY_LINE = re.compile(r"LifeSpan\s0")


def opened(window, model, settings=None):
    window.start({"model.mdl": model}, settings)
    window.open("model.mdl")
    window.is_served()
    return window.folder / "model.mdl"


def move_down(window, text, marked):
    window.keyboard.press("ArrowDown")
    window.cursor_is_on(place_of(text, marked)[0] + 1)


def test_moving_the_cursor_does_not_drop_the_formatting(window):
    path = opened(window, UNTIDY)
    window.go_to(UNTIDY, "|TailLength")
    with window.server_paused():
        window.keyboard.press(FORMAT)
        move_down(window, UNTIDY, "|TailLength")
    expect(window.line(TIDY_LINE)).to_be_visible()
    window.is_dirty()
    assert path.read_bytes() == UNTIDY


def test_a_save_does_not_wait_for_the_server_and_is_formatted_after(window):
    path = opened(window, UNTIDY, ON_SAVE)
    window.overwrite(UNTIDY, "GlobalSeqId |0", 1, "7")
    with window.server_paused():
        window.keyboard.press("Control+s")
        until_holds(path, replaced(UNTIDY, b"GlobalSeqId 0", b"GlobalSeqId 7"))
        move_down(window, UNTIDY, "GlobalSeqId |0")
    until_holds(path, BAD_ID)


def test_a_save_that_the_cursor_interrupts_is_not_dropped_in_silence(window):
    path = opened(window, UNTIDY, ON_SAVE)
    window.overwrite(UNTIDY, "GlobalSeqId |0", 1, "7")
    with window.extensions_paused():
        window.keyboard.press("Control+s")
        move_down(window, UNTIDY, "GlobalSeqId |0")
    # Which of the two depends on whether the request and its cancellation are read together.
    offer = window.page.locator(".notification-list-item", has_text="model.mdl is not saved")
    until(lambda: offer.count() or path.read_bytes() == BAD_ID)
    if offer.count():
        window.notification("model.mdl is not saved").get_by_role("button", name="Save").click()
    until_holds(path, BAD_ID)


def test_typing_meanwhile_is_kept_and_the_user_is_told(window):
    path = opened(window, UNTIDY)
    window.go_to(UNTIDY, "BlendTime |150")
    with window.server_paused():
        window.keyboard.press(FORMAT)
        window.keyboard.type("9")
        window.is_dirty()
    window.notification("Not formatted: model.mdl was edited")
    window.save()
    until_holds(path, replaced(UNTIDY, b"BlendTime 150", b"BlendTime 9150"))


@pytest.fixture
def gate(code_server, tmp_path):
    """The server starts only once this file exists."""
    gate, program = tmp_path / "gate", tmp_path / "slow-mdl-ls"
    opener, real = shlex.quote(str(gate)), shlex.quote(str(Path(sys.executable).with_name("mdl-ls")))
    program.write_text(f'#!/bin/sh\nuntil [ -e {opener} ]; do sleep 0.1; done\nexec {real} "$@"\n')
    program.chmod(0o755)
    code_server.set_machine_settings({"mdl-ls.serverPath": str(program)})
    yield gate
    gate.touch()
    code_server.set_machine_settings({})


def test_formatting_before_the_server_has_started(window, gate):
    window.start({"model.mdl": UNTIDY})
    window.open("model.mdl")
    window.has_extension()
    window.go_to(UNTIDY, "|TailLength")
    window.keyboard.press(FORMAT)
    move_down(window, UNTIDY, "|TailLength")
    gate.touch()
    expect(window.line(TIDY_LINE)).to_be_visible()


def test_saving_before_the_server_has_started(window, gate):
    window.start({"model.mdl": UNTIDY}, ON_SAVE)
    window.open("model.mdl")
    window.has_extension()
    window.overwrite(UNTIDY, "GlobalSeqId |0", 1, "7")
    window.save()
    gate.touch()
    until_holds(window.folder / "model.mdl", BAD_ID)


def test_a_selection_is_formatted_from_the_menu(window):
    model = replaced(UNTIDY, b"\tBlendTime", b"BlendTime")
    path = opened(window, model)
    window.go_to(model, "|LifeSpan")
    window.keyboard.press("Shift+End")
    window.choose_in_menu(window.line("LifeSpan").get_by_text("0.6"), "Format Selection")
    expect(window.line(TIDY_LINE)).to_be_visible()
    window.save()
    until_holds(path, replaced(TORCH, b"\tBlendTime", b"BlendTime"))


def test_save_all_formats_a_model_that_is_out_of_sight(window):
    window.start({"model.mdl": UNTIDY, "notes.txt": b"notes"}, ON_SAVE)
    window.open("model.mdl")
    window.is_served()
    window.overwrite(UNTIDY, "GlobalSeqId |0", 1, "7")
    window.open("notes.txt")
    window.run("File: Save All Files")
    until_holds(window.folder / "model.mdl", BAD_ID)


@pytest.mark.parametrize(
    ("bones", "indent", "line_end", "marked"),
    [
        (100, b"", b"\n", "|ObjectId 70,"),
        (1000, b"", b"\n", "ObjectId |700,"),
        (1000, b"   ", b"\r\n\r\n\r\n", "ObjectId 700,|"),
        (1000, b"   ", b"\r\n", "|ObjectId 700,"),
    ],
)
def test_the_cursor_keeps_its_place_when_every_line_changes(window, bones, indent, line_end, marked):
    model = generated.model(vertices=bones, bones=bones).replace(b"\t", indent).replace(b"\n", line_end)
    path = opened(window, model)
    window.go_to(model, marked)
    window.keyboard.press(FORMAT)
    window.is_dirty()
    window.keyboard.type("@")
    expect(window.line("@")).to_be_in_viewport()
    window.save()
    statement = marked.replace("|", "").encode()
    until_holds(path, replaced(mdl_ls.format_mdl(model), statement, marked.replace("|", "@").encode()))
