"""Turning a binary model in real Neovim."""

import mdl_ls
from mdl_ls import ops
from tests.editors.files import TORCH
from tests.editors.test_nvim_edit import answer, nvim  # noqa: F401


def test_turning_a_view_is_one_undo(nvim):  # noqa: F811
    path = nvim.open("torch.mdx", data := mdl_ls.mdl_to_mdx(TORCH))
    nvim.wait_for_server()
    before = nvim.text
    nvim.api.input(":MdlEdit rotate<CR>")
    answer(nvim, "3", "-90")
    nvim.message("Turned the model by -90 degrees about z")
    nvim.command("write")
    assert path.read_bytes() == mdl_ls.apply(data, ops.Rotate("z", -90))
    nvim.command("undo")
    assert nvim.text == before
