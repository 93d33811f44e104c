"""MDL: Edit Model… in real VS Code, mostly with the mouse."""

import re

import pytest
from playwright.sync_api import expect

import mdl_ls
from mdl_ls import ops
from tests import generated
from tests.editors.files import TORCH, replaced, until_holds
from tests.extra_operations import program_in

PACKAGE = "universal"


@pytest.fixture(autouse=True)
def with_extra_operations(code_server, tmp_path):
    code_server.set_machine_settings({"mdl-ls.serverPath": str(program_in(tmp_path))})


def asked(window, title):
    expect(window.page.locator(".quick-input-title")).to_have_text(title)
    expect(window.input).to_be_focused()


def row(window, label):
    return window.choices.filter(has=window.page.locator(".label-name", has_text=re.compile(f"^{re.escape(label)}$")))


def pick(window, title, label):
    asked(window, title)
    window.input.fill(label)
    row(window, label).click()


def tick(window, title, *labels):
    asked(window, title)
    for label in labels:
        row(window, label).locator(".label-name").click()
    window.page.locator(".quick-input-action .monaco-button:visible", has_text="OK").click()


def type_in(window, title, text):
    asked(window, title)
    window.input.fill(text)
    window.keyboard.press("Enter")


def test_from_the_menu_of_a_view_in_one_undo(window):
    window.start({"torch.mdx": (data := mdl_ls.mdl_to_mdx(TORCH))})
    window.open("torch.mdx", "torch.mdx.mdl")
    window.is_served()
    window.choose_in_menu(window.line("FormatVersion"), "Edit Model…")
    pick(window, "Edit model", "hide")
    pick(window, "Hide", "Geoset")
    pick(window, "Hide: geoset", "BarrensNatural.blp")
    tick(window, "Hide: sequence", "Death")
    window.notification('Hid geoset 0 in sequence "Death".')
    window.line("FormatVersion").click()
    window.save()
    until_holds(window.folder / "torch.mdx", mdl_ls.apply(data, ops.Hide(geoset=0, sequence="Death")))
    window.keyboard.press("Control+z")
    window.is_dirty()
    window.save()
    until_holds(window.folder / "torch.mdx", data)


def test_the_joined_edits_of_a_large_model_keep_the_cursor(window):
    model = generated.model(geosets=8, vertices=2500)
    window.start({"large.mdl": model})
    window.open("large.mdl")
    window.is_served()
    window.go_to(model, "|Faces")
    window.run("MDL: Edit Model…")
    pick(window, "Edit model", "rotate")
    pick(window, "Rotate: axis", "z")
    type_in(window, "Rotate: degrees", "30")
    window.is_dirty()
    window.keyboard.type("@")
    window.save()
    until_holds(window.folder / "large.mdl", replaced(mdl_ls.apply(model, ops.Rotate("z", 30)), b"Faces", b"@Faces"))


def test_so_do_those_of_a_code_action_and_they_are_one_undo(window):
    model = generated.model(bones=40, keys=200)
    window.start({"large.mdl": model})
    window.open("large.mdl")
    window.go_to(model, '|Anim "Stand"')
    window.code_action("twice as long")
    window.is_dirty()
    window.keyboard.type("@")
    window.save()
    slower = mdl_ls.apply(model, ops.Retime("Stand", 18_000))
    until_holds(window.folder / "large.mdl", replaced(slower, b'Anim "Stand"', b'@Anim "Stand"'))
    window.keyboard.press("Control+z")
    window.keyboard.press("Control+z")
    window.is_dirty()
    window.save()
    until_holds(window.folder / "large.mdl", model)


def test_a_code_action_asks_for_a_file_and_its_parts(window):
    window.start({"torch.mdl": TORCH, "glow.mdx": mdl_ls.mdl_to_mdx(TORCH.replace(b"Flame", b"$(zap)"))})
    window.open("torch.mdl")
    window.is_served()
    window.go_to(TORCH, 'Bo|ne "Pennant"')
    window.code_action("Borrow for this bone")
    asked(window, "Borrow: source")
    row(window, "glow.mdx").click()
    asked(window, "Borrow: node")
    window.screenshot("edit-parts")
    tick(window, "Borrow: node", "Post", "$(zap)")
    window.notification("Borrowed 2. took Post; took $(zap)")
    window.line("Pennant").click()
    window.save()
    until_holds(
        window.folder / "torch.mdl", b"// ['Post', '$(zap)'] Pennant (0.0, 0.0, 0.0) 1.0 z False None\n" + TORCH
    )


def test_a_wrong_answer_a_refusal_and_cancelling(window):
    window.start({"torch.mdl": TORCH})
    window.open("torch.mdl")
    window.is_served()
    window.run("MDL: Edit Model…")
    pick(window, "Edit model", "retime")
    pick(window, "Retime: sequence", "Death")
    type_in(window, "Retime: length", "long")
    expect(window.page.locator(".quick-input-message")).to_contain_text("takes a whole number")
    type_in(window, "Retime: length", "500")
    type_in(window, "Retime: start", "100")
    window.notification("would overlap the earlier")

    window.run("MDL: Edit Model…")
    pick(window, "Edit model", "dawdle")
    progress = window.notification("Go on until cancelled")
    progress.get_by_role("button", name="Cancel").click()
    expect(progress).to_be_hidden()
    expect(window.page.locator(".notification-list-item", has_text="nothing was changed")).to_have_count(0)
    expect(window.tab).not_to_have_class(re.compile(r"\bdirty\b"))
