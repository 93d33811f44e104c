"""A damaged MDX in real Neovim."""

import mdl_ls
from tests.editors.files import TORCH, until
from tests.editors.test_nvim import refused
from tests.mdx.builder import CUT_SHAPE

MODEL = mdl_ls.mdl_to_mdx(TORCH)
DAMAGED = MODEL + CUT_SHAPE


def test_it_opens_and_is_saved_only_under_a_new_name(nvim):
    path = nvim.open("cut.mdx", DAMAGED)
    # Neovim 0.11 echoes a server's warning, and later versions notify.
    shown = 'return table.concat(MESSAGES) .. vim.fn.execute("messages")'
    until(lambda: "can only be saved under a new name: `CollisionShape" in nvim.lua(shown))
    assert nvim.text.encode() == mdl_ls.salvage_mdx(DAMAGED).text
    until(lambda: "damaged-mdx" in nvim.codes())
    for command in ("write", "write!", "MdlExportMdx!"):
        assert "save under a new name" in refused(nvim, command)

    nvim.command("MdlExportMdx exported.mdx")
    assert path.with_name("exported.mdx").read_bytes() == MODEL

    nvim.command("1delete")
    until(lambda: "damaged-mdx" not in nvim.codes())
    assert "save under a new name" in refused(nvim, "write!")
    nvim.command("saveas saved.mdx")
    assert path.with_name("saved.mdx").read_bytes() == MODEL
    assert path.read_bytes() == DAMAGED
