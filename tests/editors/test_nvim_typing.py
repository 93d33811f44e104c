"""Completing, formatting and legacy code pages in real Neovim."""

import pytest

import mdl_ls
from tests import generated
from tests.editors.files import CYRILLIC, TORCH, place_of, replaced, until
from tests.edits.test_add import assert_only_added

LARGE = generated.model(vertices=1000, bones=1000)


def format_(nvim):
    nvim.wait_for_server()
    nvim.lua("vim.lsp.buf.format({ timeout_ms = 90000 })")


def test_a_node_is_whole_when_typing_goes_straight_on(nvim):
    nvim.open("torch.mdl", TORCH)
    nvim.wait_for_server()
    nvim.lua("vim.lsp.completion.enable(true, vim.lsp.get_clients({ bufnr = 0 })[1].id, 0)")
    nvim.go_to('|Attachment "Origin Ref"')
    nvim.api.input("OAttach<C-x><C-o>")
    until(nvim.api.funcs.pumvisible)
    nvim.api.input("<C-n><C-y>Head Ref")
    until(lambda: "AttachmentID 1" in nvim.text)
    assert "PivotPoints 5" in nvim.text
    assert_only_added(TORCH, nvim.text.encode())


@pytest.mark.parametrize(("line_end", "drift"), [(b"\n", 0), (b"\n\n\n", 0.005)])
def test_the_cursor_keeps_its_place_when_every_line_changes(nvim, line_end, drift):
    """Inside an edit Neovim keeps the cursor's row, so lines that go from that one edit still shift it."""
    model = LARGE.replace(b"\t", b"").replace(b"\n", line_end)
    nvim.open("large.mdl", model)
    nvim.go_to("|ObjectId 700,")
    format_(nvim)
    assert nvim.text.encode() == mdl_ls.format_mdl(model)
    line, _ = place_of(nvim.text, "|ObjectId 700,")
    assert abs(nvim.api.current.window.cursor[0] - line) <= drift * len(nvim.api.current.buffer)


def test_replacing_in_closed_files_keeps_a_legacy_code_page(nvim):
    (nvim.folder / "old.mdl").write_bytes(CYRILLIC)
    nvim.command("vimgrep /BlendTime/j *.mdl")
    nvim.command("cfdo %s/BlendTime 150/BlendTime 250/ | update")
    assert (nvim.folder / "old.mdl").read_bytes() == replaced(CYRILLIC, b"BlendTime 150", b"BlendTime 250")


def test_formatting_keeps_a_legacy_code_page(nvim):
    model = LARGE.replace(b"\t", b"").replace(b'Bone "', 'Bone "Кость'.encode("cp1251"))
    path = nvim.open("old.mdl", model)
    format_(nvim)
    nvim.command("write")
    assert path.read_bytes() == mdl_ls.format_mdl(model)
