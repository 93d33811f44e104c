"""The plugin in real Neovim: the newest, and the oldest that it supports."""

import re
import textwrap

import pytest

import mdl_ls
from editors.generate.colours import keywords
from tests.corpus import ROOT
from tests.editors.files import (
    BAD_ID,
    CYRILLIC,
    MARKDOWN,
    TORCH,
    TREES,
    UNTIDY,
    as_json,
    place_of,
    replaced,
    until,
    with_life,
)
from tests.editors.nvim import started

HELP = ROOT / "editors/nvim/doc/mdl-ls.txt"


def floating_text(nvim):
    floating = [window for window in nvim.api.windows if window.api.get_config()["relative"]]
    return "\n".join(line for window in floating for line in window.buffer[:])


def refused(nvim, command):
    """Why the command failed, as a script sees it."""
    is_done, reason = nvim.lua("return { pcall(vim.cmd, ...) }", command)
    assert not is_done
    assert "traceback" not in reason
    return reason


def test_type_a_mistake_then_hover_outline_format_and_save(nvim):
    path = nvim.open("TORCH.Mdl", UNTIDY.replace(b"\n", b"\r\n"))
    nvim.wait_for_server()
    nvim.go_to("GlobalSeqId |0")
    nvim.keys("s7<Esc>")
    until(lambda: "bad-global-seq-id" in nvim.codes())

    nvim.go_to("Global|SeqId")
    nvim.keys("K")
    until(lambda: "The global sequence that times these keys" in floating_text(nvim))

    nvim.lua("vim.lsp.buf.document_symbol({ on_list = function(list) OUTLINE = list.items end })")
    death = next(item for item in until(lambda: nvim.lua("return OUTLINE")) if "Death" in item["text"])
    assert death["lnum"] == place_of(UNTIDY, '|Anim "Death"')[0]

    nvim.lua("vim.lsp.buf.format({ timeout_ms = 60000 })")
    nvim.command("write")
    assert path.read_bytes() == BAD_ID.replace(b"\n", b"\r\n")


def test_many_edits_at_once_cause_few_requests(nvim):
    nvim.open("torch.mdl", TORCH.replace(b"\n\t", b"\n "))
    nvim.wait_for_server()
    nvim.lua("""
        SENT = {}
        vim.api.nvim_create_autocmd("LspRequest", { callback = function(event)
          SENT[event.data.request_id] = event.data.request.method
        end })
        vim.lsp.buf.format({ timeout_ms = 60000 })
    """)
    assert nvim.text.encode() == TORCH
    if nvim.api.funcs.has("nvim-0.12"):
        until(lambda: "textDocument/documentColor" in nvim.lua("return vim.tbl_values(SENT)"))
    assert nvim.lua("return vim.tbl_count(SENT)") < 20


def test_inlay_hint_definition_completion_delete_and_retime(nvim):
    nvim.open("torch.mdl", TORCH)
    nvim.wait_for_server()
    hints = "return vim.tbl_map(function(hint) return hint.inlay_hint.label end, vim.lsp.inlay_hint.get({ bufnr = 0 }))"
    until(lambda: any("Flame4.blp" in label for label in nvim.lua(hints)))

    nvim.go_to("TextureID |2")
    nvim.lua("vim.lsp.buf.definition()")
    until(lambda: nvim.api.current.window.cursor[0] == place_of(TORCH, '|Bitmap {\n\t\tImage "Textures\\Flame4')[0])

    nvim.go_to("|static TextureID 0,")
    nvim.api.input("oUnfog<C-x><C-o>")
    until(lambda: "Unfogged" in nvim.text)
    nvim.api.input("<Esc>")
    until(lambda: nvim.api.api.get_mode()["mode"] == "n")
    assert nvim.text.encode() == replaced(TORCH, b"static TextureID 0,\n", b"static TextureID 0,\n\t\t\tUnfogged,\n")

    nvim.go_to('Attach|ment "Origin Ref"')
    nvim.code_action("Delete")
    until(lambda: "Origin Ref" not in nvim.text)
    before = nvim.text
    assert '"Flame" {\n\tObjectId 2,' in before

    nvim.go_to('An|im "Death"')
    nvim.code_action("Retime")
    nvim.answer("<C-u>2000<CR>")
    until(lambda: nvim.text != before)
    assert nvim.text == before.replace("4000", "5000")


def test_placements_are_edited_as_json(nvim):
    path = nvim.open("war3map.doo", TREES)
    assert (nvim.text, nvim.api.eval("&filetype")) == (as_json(TREES), "json")
    nvim.keys("u")
    assert nvim.text == as_json(TREES)

    nvim.go_to('"life": |100')
    nvim.keys("cw55<Esc>:write<CR>")
    assert path.read_bytes() == with_life(55)
    assert not nvim.api.eval("&modified")

    path.write_bytes(with_life(66))
    until(lambda: nvim.text == as_json(with_life(66)))

    nvim.go_to('"life": |66')
    nvim.keys("cw999<Esc>")
    assert nvim.lua("return (pcall(vim.cmd.write))") is False
    assert "life" in refused(nvim, "wq")
    assert path.read_bytes() == with_life(66)
    assert nvim.api.eval("&modified")

    nvim.command("edit!")
    assert nvim.text == as_json(with_life(66))


def test_a_file_that_changed_on_disk_is_overwritten_only_with_a_bang(nvim):
    path = nvim.open("war3map.doo", TREES)
    nvim.go_to('"life": |100')
    nvim.keys("cw55<Esc>")
    path.write_bytes(with_life(66))

    nvim.lua("vim.fn.confirm = function() return 1 end")  # As if a key typed for the text had answered.
    assert "add ! to overwrite" in refused(nvim, "update")
    assert path.read_bytes() == with_life(66)
    nvim.command("write!")
    assert path.read_bytes() == with_life(55)


def test_a_deleted_file_is_made_again(nvim):
    path = nvim.open("war3map.doo", TREES)
    nvim.go_to('"life": |100')
    nvim.keys("cw55<Esc>")
    path.unlink()
    nvim.command("write")
    assert path.read_bytes() == with_life(55)


def test_comments_go_only_when_the_user_says_so(nvim):
    model = mdl_ls.mdl_to_mdx(TORCH)
    path = nvim.open("torch.mdx", model)
    nvim.go_to("|NonLooping")
    nvim.keys("I// <Esc>")
    for command in ("write!", "write", "write copy.mdx"):
        assert f"comment on line {place_of(nvim.text, '|// NonLooping')[0]} would be lost" in refused(nvim, command)
    assert (path.read_bytes(), (nvim.folder / "copy.mdx").exists()) == (model, False)
    nvim.command("write! | write")
    assert path.read_bytes() == mdl_ls.mdl_to_mdx(replaced(TORCH, b"NonLooping,", b""))


def test_problems_of_placements_show_on_their_line(nvim):
    def places():
        return nvim.lua("return vim.tbl_map(function(d) return { d.lnum + 1, d.col + 1 } end, vim.diagnostic.get())")

    nvim.open("war3map.doo", TREES)
    nvim.go_to('|{"type"')
    line = nvim.api.current.window.cursor[0]
    nvim.api.input("yyp")
    until(lambda: nvim.codes() == ["doo-odd-value"])
    assert places() == [[line + 1, nvim.api.current.line.index('"id"') + 1]]
    nvim.api.input('^a"roll": 1, <Esc>')
    until(lambda: places() == [[line + 1, 6]])
    nvim.command("bdelete!")
    assert places() == []


def test_a_refused_export_names_its_source_and_one_onto_the_view_is_no_conflict(nvim):
    nvim.open("text.mdl", replaced(TORCH, b"BlendTime", b"Blend"))
    assert "text.mdl: line " in refused(nvim, "MdlExportMdx")

    path = nvim.open("torch.mdx", mdl_ls.mdl_to_mdx(TORCH))
    nvim.command("%s/GlobalSeqId 0/GlobalSeqId 7/")
    nvim.command("MdlExportMdx!")
    assert path.read_bytes() == mdl_ls.mdl_to_mdx(BAD_ID)
    nvim.command("%s/GlobalSeqId 7/GlobalSeqId 0/ | write")
    assert path.read_bytes() == mdl_ls.mdl_to_mdx(TORCH)


def test_writing_a_view_under_other_names(nvim):
    path = nvim.open("war3map.doo", TREES)
    nvim.command("write copy.doo | write copy.json")
    assert (nvim.folder / "copy.doo").read_bytes() == TREES
    assert (nvim.folder / "copy.json").read_text() == as_json(TREES)

    (nvim.folder / "other.doo").write_bytes(with_life(66))
    with pytest.raises(Exception, match="E13"):
        nvim.command("write other.doo")
    assert "can only be written whole" in refused(nvim, "1,2write!")
    assert (path.read_bytes(), (nvim.folder / "other.doo").read_bytes()) == (TREES, with_life(66))

    nvim.command("saveas new.doo")
    nvim.go_to('"life": |100')
    nvim.keys("cw55<Esc>:write<CR>")
    assert (path.read_bytes(), (nvim.folder / "new.doo").read_bytes()) == (TREES, with_life(55))

    nvim.command("saveas new.json | edit")
    assert nvim.text == (nvim.folder / "new.json").read_text() == as_json(with_life(55))
    nvim.command("edit war3map.doo")
    assert nvim.text == as_json(TREES)


def test_views_of_files_on_the_command_line_and_on_request(tool, tmp_path):
    folder = tmp_path / "карта 1"
    folder.mkdir()
    (folder / "WAR3MAP.DOO").write_bytes(TREES)
    (folder / "backup.bin").write_bytes(with_life(66))
    with started(tool, tmp_path, "WAR3MAP.DOO") as nvim:
        until(lambda: nvim.text == as_json(TREES))
        nvim.command("MdlViewJson backup.bin")
        assert nvim.text == as_json(with_life(66))
        assert "can only be saved as a `.doo` file" in refused(nvim, "write")
        assert (folder / "backup.bin").read_bytes() == with_life(66)


def test_mdx_is_edited_as_mdl_and_formatted_on_save_as_the_help_says(nvim):
    nvim.lua(textwrap.dedent(re.search(r"Format on save: >lua\n(.*?)\n<", HELP.read_text(), re.DOTALL)[1]))
    path = nvim.open("torch.mdx", mdl_ls.mdl_to_mdx(BAD_ID))
    until(lambda: "bad-global-seq-id" in nvim.codes())
    nvim.go_to("GlobalSeqId |7")
    nvim.code_action("Use global sequence 0")
    until(lambda: "bad-global-seq-id" not in nvim.codes())
    nvim.keys(">>:write<CR>")
    assert path.read_bytes() == mdl_ls.mdl_to_mdx(TORCH)
    assert nvim.text.encode() == mdl_ls.mdx_to_mdl(path.read_bytes())

    nvim.command("edit")
    nvim.go_to("GlobalSeqId |0")
    nvim.keys("s7<Esc>")
    until(lambda: "bad-global-seq-id" in nvim.codes())


def test_markdown_is_left_alone_and_an_unreadable_model_is_never_written(nvim):
    nvim.open("notes.mdx", MARKDOWN)
    assert nvim.text.encode() == MARKDOWN
    assert nvim.api.eval("&filetype") != "wc3mdl"

    cut = mdl_ls.mdl_to_mdx(TORCH)[:10]
    path = nvim.open("cut.mdx", cut)
    assert "byte" in nvim.message("cut.mdx")
    assert "nothing to write" in refused(nvim, "write!")
    assert path.read_bytes() == cut


def test_export_in_both_directions(nvim):
    path = nvim.open("torch.mdl", TORCH)
    nvim.command("MdlExportMdx")
    model = path.with_suffix(".mdx").read_bytes()
    assert model == mdl_ls.mdl_to_mdx(TORCH)
    nvim.command("edit torch.mdx")
    assert "add ! to overwrite" in refused(nvim, "MdlExportMdl")
    assert path.read_bytes() == TORCH
    nvim.command("MdlExportMdl!")
    assert path.read_bytes() == mdl_ls.mdx_to_mdl(model)


def test_a_legacy_code_page_is_reported_and_kept(nvim):
    path = nvim.open("old.mdl", CYRILLIC)
    nvim.message("++enc")
    nvim.command("write")
    assert path.read_bytes() == CYRILLIC
    assert "names would change" in refused(nvim, "MdlExportMdx")
    nvim.command("edit ++enc=cp1251")
    assert "Факел" in nvim.text


def test_colours_comments_and_indents(nvim):
    words = [(name, colour.vim_group) for colour, names in keywords().items() for name in names]
    lines = [name for name, _ in words] + ['Path "a\\", 1e-005, // 2 "b"']
    nvim.open("words.mdl", "\n".join(lines).encode())

    def group(line, column=1):
        return nvim.api.eval(f"synIDattr(synID({line}, {column}, 0), 'name')")

    assert [(name, group(line)) for line, (name, _) in enumerate(words, 1)] == words
    assert [group(len(lines), lines[-1].index(text) + 1) for text in ('"', ",", "005", "2")] == [
        "wc3mdlString",
        "",
        "wc3mdlNumber",
        "wc3mdlComment",
    ]
    nvim.keys('ggdGiBone "a" {<CR>ObjectId 0,<CR>}<Esc>kgcc')
    assert nvim.text == 'Bone "a" {\n\t// ObjectId 0,\n}\n'


def test_health_and_help(nvim, tmp_path):
    nvim.command("checkhealth mdl-ls")
    until(lambda: re.search(r"OK mdl-ls \d", nvim.text))
    assert "ERROR" not in nvim.text

    (tmp_path / "copy/doc").mkdir(parents=True)
    (tmp_path / "copy/doc" / HELP.name).write_bytes(HELP.read_bytes())
    nvim.command(f"set runtimepath+={tmp_path}/copy | helptags {tmp_path}/copy/doc")
    nvim.command("help :MdlViewJson")
    assert ":MdlViewJson" in nvim.api.current.line


def test_without_the_program_it_says_what_to_do(tool, tmp_path):
    with started(tool, tmp_path, path="/usr/bin:/bin") as nvim:
        nvim.open("torch.mdl", TORCH)
        nvim.message(":help mdl-ls-install")
        nvim.command("checkhealth mdl-ls")
        until(lambda: "ERROR cannot find the program" in nvim.text)


def test_a_sequence_that_leaves_its_box_is_found_in_the_background_and_mended(nvim):
    nvim.open("flying.mdl", (ROOT / "tests/cases/sequence-leaves-its-box.mdl").read_bytes())
    until(lambda: nvim.codes() == ["extent-too-small"])
    nvim.go_to('|Anim "Stand"')
    nvim.code_action('Compute the extent of sequence "Stand"')
    until(lambda: nvim.codes() == [])
    assert nvim.api.current.buffer[16] == "\t\tMaximumExtent { 920, 0, 760 },"
