"""Optimizing a model in real Neovim."""

import mdl_ls
from mdl_ls import ops
from tests.editors.nvim import started
from tests.editors.test_nvim_edit import _RECORD_PROMPTS, answer
from tests.rigs import baked_rig


def test_it_asks_for_a_tolerance_and_says_what_it_saved(tmp_path):
    with started("nvim", tmp_path) as nvim:
        nvim.command("set nomore")
        nvim.lua(_RECORD_PROMPTS)
        path = nvim.open("rig.mdx", data := mdl_ls.mdl_to_mdx(baked_rig(0)))
        nvim.wait_for_server()
        nvim.api.input(":MdlEdit optimize<CR>")
        answer(nvim, "0.1")
        assert "from rounding" in nvim.message("after deflate")
        nvim.command("write")
        assert path.read_bytes() == mdl_ls.apply(data, ops.Optimize(0.1)) != data
