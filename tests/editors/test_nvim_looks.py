"""Changing a model's looks and version in real Neovim."""

import pytest

import mdl_ls
from mdl_ls import ops
from tests.editors.test_nvim_edit import answer, nvim
from tests.edits.test_set_version import HD

__all__ = ["nvim"]


@pytest.mark.parametrize(
    ("operation", "answers", "message"),
    [
        (ops.SetVersion(800, allow_loss=True), ["800", "2"], "from 1000 to 800"),
        (ops.Repath("orm", "Mine\\orm"), ["<C-u>orm", "Mine\\orm"], "Changed 1 path"),
        (ops.AddPortrait(), [], "Added a camera"),
    ],
    ids=["set-version", "repath", "add-portrait"],
)
def test_on_a_binary_model(nvim, operation, answers, message):
    path = nvim.open("knight.mdx", data := mdl_ls.mdl_to_mdx(HD))
    nvim.wait_for_server()
    nvim.api.input(f":MdlEdit {operation.command()}<CR>")
    if answers:
        answer(nvim, *answers)
    nvim.message(message)
    nvim.command("write")
    assert path.read_bytes() == mdl_ls.apply(data, operation)
