"""Importing a part in real VS Code, from the code action on a bone."""

import mdl_ls
from mdl_ls import ops
from tests.editors.files import TORCH, until_holds
from tests.editors.test_vscode_edit import asked, row, tick, with_extra_operations  # noqa: F401

PACKAGE = "universal"


def test_a_part_of_an_mdx_onto_a_bone_in_one_undo(window):
    source = mdl_ls.mdl_to_mdx(TORCH.replace(b"Post", b"Spear"))
    window.start({"torch.mdl": TORCH, "spear.mdx": source})
    window.open("torch.mdl")
    window.is_served()
    window.go_to(TORCH, 'Bo|ne "Pennant"')
    window.code_action("Import a part onto")
    asked(window, "Import part: source")
    row(window, "spear.mdx").click()
    tick(window, "Import part: node", "Spear")
    tick(window, "Import part: geoset")
    window.notification('onto Bone "Pennant"')
    window.run("View: Focus Active Editor Group")
    window.save()
    until_holds(window.folder / "torch.mdl", mdl_ls.apply(TORCH, ops.ImportPart(source, ["Spear"], parent="Pennant")))
    window.keyboard.press("Control+z")
    window.is_dirty()
    window.save()
    until_holds(window.folder / "torch.mdl", TORCH)
