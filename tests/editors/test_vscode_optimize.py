"""Optimizing a model in real VS Code."""

import mdl_ls
from mdl_ls import ops
from tests.editors.files import until_holds
from tests.editors.test_vscode_edit import pick, type_in
from tests.rigs import baked_rig

PACKAGE = "linux-x64"


def test_it_asks_for_a_tolerance_and_says_what_it_saved(window):
    window.start({"rig.mdx": (data := mdl_ls.mdl_to_mdx(baked_rig(0)))})
    window.open("rig.mdx", "rig.mdx.mdl")
    window.is_served()
    window.choose_in_menu(window.line("FormatVersion"), "Edit Model…")
    pick(window, "Edit model", "optimize")
    type_in(window, "Optimize: tolerance", "0.1")
    window.notification("after deflate")
    window.line("FormatVersion").click()
    window.save()
    until_holds(window.folder / "rig.mdx", mdl_ls.apply(data, ops.Optimize(0.1)))
