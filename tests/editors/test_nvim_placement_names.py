"""The names of custom types in a placement view, in real Neovim."""

from tests.editors.files import as_json, until
from tests.editors.test_nvim import floating_text
from tests.mapdata.builder import GATE, NAMED_PLACEMENTS, placements, write_map

HINTS = """
return vim.tbl_map(function(found)
  local at = found.inlay_hint.position
  return vim.api.nvim_buf_get_text(0, at.line, at.character - 6, at.line, at.character, {})[1] .. found.inlay_hint.label
end, vim.lsp.inlay_hint.get({ bufnr = 0 }))
"""


def test_names_show_as_hints_and_on_hover_and_follow_edits(nvim):
    write_map(nvim.folder, NAMED_PLACEMENTS)
    data = placements("D000", *["LTlt"] * 500, "B000")
    nvim.open("war3map.doo", data)
    until(lambda: nvim.lua(HINTS) == [f'"D000"{GATE}'])
    assert nvim.text == as_json(data)

    nvim.go_to('"D0|00"')
    nvim.keys("K")
    until(lambda: GATE in floating_text(nvim) and "custom doodad" in floating_text(nvim))

    nvim.go_to('"B00|0"')
    nvim.command("redraw")
    until(lambda: nvim.lua(HINTS) == ['"B000"Old oak'])
    nvim.keys("r1")
    until(lambda: nvim.lua(HINTS) == [] and nvim.codes() == ["doo-unknown-type"])

    nvim.command("edit!")
    until(lambda: nvim.lua(HINTS) == ['"B000"Old oak'])
    assert nvim.lua("return { MESSAGES, vim.v.errmsg }") == [[], ""]
