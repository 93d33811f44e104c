"""Scaling a model from its heading, in real VS Code."""

import mdl_ls
from mdl_ls import ops
from tests.editors.files import TORCH, until_holds
from tests.editors.test_vscode_edit import type_in
from tests.extra_operations import program_in

PACKAGE = "universal"


def test_scaling_is_one_undo(code_server, window, tmp_path):
    code_server.set_machine_settings({"mdl-ls.serverPath": str(program_in(tmp_path))})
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
