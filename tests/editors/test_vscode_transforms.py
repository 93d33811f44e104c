"""Scaling a model from its heading, in real VS Code."""

import mdl_ls
from mdl_ls import ops
from tests.editors.files import TORCH, until_holds
from tests.editors.test_vscode_edit import type_in


def test_scaling_is_one_undo(window):
    window.start({"torch.mdl": TORCH})
    window.open("torch.mdl")
    window.is_served()
    window.go_to(TORCH, 'Mo|del "Torch"')
    window.code_action("Scale the model")
    type_in(window, "Scale: factor", "1.5")
    window.notification("Scaled the model by 1.5.")
    window.line("FormatVersion").click()
    window.save()
    until_holds(window.folder / "torch.mdl", mdl_ls.apply(TORCH, ops.Scale(1.5)))
    window.keyboard.press("Control+z")
    window.is_dirty()
    window.save()
    until_holds(window.folder / "torch.mdl", TORCH)
