"""Faded keys, and "Fix all of this kind", in real Neovim."""

import mdl_ls
from tests.editors.files import until
from tests.wasteful import WASTEFUL, in_stretches

_IS_FADED = """
local line = vim.fn.line(".") - 1
local marks = vim.api.nvim_buf_get_extmarks(0, -1, { line, 4 }, { line, 5 }, { details = true, overlap = true })
return vim.inspect(marks):find("DiagnosticUnnecessary") ~= nil
"""


def test_all_of_a_kind_go_in_one_undo(nvim):
    nvim.open("banner.mdl", WASTEFUL.encode())
    nvim.go_to("|1700:")
    until(lambda: nvim.lua(_IS_FADED))
    nvim.code_action("Fix all of this kind")
    until(lambda: nvim.text != WASTEFUL)
    assert [finding.code for finding in mdl_ls.check(nvim.text.encode())] == ["redundant-key"]
    nvim.command("undo")
    assert nvim.text == WASTEFUL


def test_fading_follows_the_screen_even_without_inlay_hints(nvim):
    nvim.lua('vim.lsp.config("mdl_ls", { on_attach = function() end })')
    nvim.open("banner.mdx", mdl_ls.mdl_to_mdx(in_stretches(5000).encode()))
    nvim.wait_for_server()
    nvim.go_to("|40002:")
    nvim.api.input("zz")
    until(lambda: nvim.lua(_IS_FADED))
    assert len(nvim.codes()) < 100
    nvim.go_to("|40003:")
    assert not nvim.lua(_IS_FADED)
