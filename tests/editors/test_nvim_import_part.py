"""Importing a part in real Neovim: a file, its parts by name, and the bone."""

import mdl_ls
from mdl_ls import ops
from tests.editors.files import TORCH
from tests.editors.test_nvim_edit import answer, nvim  # noqa: F401


def test_an_emitter_of_an_unsaved_model_onto_a_bone(nvim):  # noqa: F811
    nvim.open("spell.mdl", TORCH)
    nvim.wait_for_server()
    nvim.command("%s/Flame/Sparks/")
    path = nvim.open("torch.mdl", TORCH)
    nvim.wait_for_server()
    nvim.api.input(":MdlEdit import-part<CR>")
    done, sparks, pennant = "1", "5", "3"
    answer(nvim, "spell.mdl", sparks, done, done, pennant, "<C-u>0,0,5")
    nvim.message('Imported 1 node onto Bone "Pennant".')
    nvim.command("write")
    source = TORCH.replace(b"Flame", b"Sparks")
    assert path.read_bytes() == mdl_ls.apply(TORCH, ops.ImportPart(source, ["Sparks"], [], "Pennant", (0, 0, 5)))
    nvim.command("undo")
    assert nvim.text.encode() == TORCH
