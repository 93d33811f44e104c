"""Changing a model's looks and version in real VS Code."""

from playwright.sync_api import expect

import mdl_ls
from mdl_ls import ops
from tests.editors.files import TORCH, until_holds
from tests.editors.test_vscode_edit import pick, type_in, with_extra_operations
from tests.edits.test_set_version import HD

__all__ = ["with_extra_operations"]

PACKAGE = "universal"


def test_an_hd_model_becomes_classic(window):
    window.start({"knight.mdl": HD})
    window.open("knight.mdl")
    expect(window.editor.locator(".squiggly-warning").first).to_be_visible()
    window.go_to(HD, "Ver|sion {")
    window.code_action("Convert to another version")
    type_in(window, "Set version: version", "800")
    pick(window, "Set version: allow loss", "Yes")
    window.notification("from 1000 to 800")
    window.line("FormatVersion").click()
    window.save()
    until_holds(window.folder / "knight.mdl", mdl_ls.apply(HD, ops.SetVersion(800, allow_loss=True)))


def test_a_flame_turns_blue(window):
    window.start({"torch.mdl": TORCH})
    window.open("torch.mdl")
    window.is_served()
    window.go_to(TORCH, 'Particle|Emitter2 "Flame"')
    window.code_action("Recolour ParticleEmitter2")
    pick(window, "Recolour", "To")
    type_in(window, "Recolour: to", "0080FF")
    window.notification("the hue of 0080FF")
    window.line('"Flame"').click()
    window.save()
    until_holds(window.folder / "torch.mdl", mdl_ls.apply(TORCH, ops.Recolour(to="0080FF", node=["Flame"])))
