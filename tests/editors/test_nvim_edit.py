"""`:MdlEdit` in real Neovim, with its own prompts."""

import pytest

import mdl_ls
from mdl_ls import ops
from tests.corpus import needs_corpus
from tests.editors.files import TORCH, until
from tests.editors.jobs import JOBS
from tests.editors.nvim import started
from tests.extra_operations import program_in

_RECORD_PROMPTS = """
for _, name in ipairs({ "select", "input" }) do
  local ask = vim.ui[name]
  vim.ui[name] = function(...) vim.fn.writefile({ "" }, "asked", "a"); return ask(...) end
end
"""


@pytest.fixture(params=["nvim", "nvim-oldest"])
def nvim(request, tmp_path):
    with started(request.param, tmp_path, path=f"{program_in(tmp_path).parent}:/usr/bin:/bin") as nvim:
        nvim.command("set nomore")
        nvim.lua(_RECORD_PROMPTS)
        yield nvim


def answer(nvim, *answers):
    """Types each once its prompt has opened. While one is open, Neovim answers no request, so a file counts them."""
    asked = nvim.folder / "asked"
    for number, keys in enumerate(answers, start=1):
        until(lambda number=number: asked.exists() and len(asked.read_bytes()) >= number)
        nvim.api.input(keys + "<CR>")
    asked.unlink(missing_ok=not answers)


def test_it_edits_a_view_in_one_undo(nvim):
    path = nvim.open("torch.mdx", data := mdl_ls.mdl_to_mdx(TORCH))
    nvim.wait_for_server()
    before = nvim.text
    assert nvim.api.funcs.getcompletion("MdlEdit delete-s", "cmdline") == ["delete-sequence"]
    nvim.api.input(":MdlEdit<CR>")
    answer(nvim, "1", "2", "Grip", "3")
    nvim.message('Added Helper "Grip".')
    nvim.command("write")
    assert path.read_bytes() == mdl_ls.apply(data, ops.AddNode("Helper", "Grip", "Pennant"))
    nvim.command("undo")
    assert nvim.text == before


def test_each_sort_of_question(nvim):
    (nvim.folder / "glow.mdx").write_bytes(mdl_ls.mdl_to_mdx(TORCH.replace(b"Flame", b"Glow")))
    nvim.open("torch.mdl", TORCH)
    nvim.wait_for_server()
    nvim.api.input(":MdlEdit borrow<CR>")
    ticks = ["5", "3", "2", "3", "1"]
    answer(nvim, "glow.mdx", *ticks, "3", "<C-u>1,2", ",3", "<C-u>", "2", "2", "")
    assert nvim.message("Borrowed") == "Borrowed 2.\ntook Post\ntook Glow"
    assert nvim.text.startswith("// ['Post', 'Glow'] Pennant (1.0, 2.0, 3.0) 1.0 x True None\n")


def test_a_refusal_is_shown_and_control_c_cancels(nvim):
    nvim.open("torch.mdl", TORCH)
    nvim.wait_for_server()
    nvim.api.input(":MdlEdit delete-node<CR>")
    answer(nvim, "2", "1", "1")
    nvim.message('Bone "Post" has 4 vertices bound to it')

    nvim.command("autocmd LspProgress * call writefile([], 'progress')")
    nvim.command("autocmd LspProgress end call writefile([], 'ended')")
    nvim.api.input(":MdlEdit dawdle<CR>")
    until((nvim.folder / "progress").exists)
    nvim.api.input("<C-c>")
    nvim.message("cancelled")
    until((nvim.folder / "ended").exists)
    assert nvim.text.encode() == TORCH


@needs_corpus
@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.operation)
def test_each_job_on_real_models_gives_what_the_command_line_gives(nvim, job):
    for name, data in job.files.items():
        (nvim.folder / name).write_bytes(data)
    expected, keys = job.on_command_line(nvim.folder), []
    for question, given in job.questions(nvim.folder):
        if question.kind == "several":
            keys += [*(str(position + 2) for position in given), "1"]
        else:
            keys.append(str(given[0] + 1) if question.kind == "one" else f"<C-u>{given}")
    path = nvim.open(job.model, job.files[job.model])
    nvim.wait_for_server()
    nvim.api.input(f":MdlEdit {job.operation}<CR>")
    answer(nvim, *keys)
    until(lambda: nvim.lua("return vim.bo.modified"))
    nvim.command("write")
    assert path.read_bytes() == expected
