-- The binary formats, and the text that each is shown as.
local M = {}

M.doo = { magic = "W3do", filetype = "json", view = "mdl.viewDooAsJson", save = "mdl.saveJsonAsDoo" }
M.mdx = { magic = "MDLX", filetype = "wc3mdl", view = "mdl.viewMdxAsMdl", save = "mdl.saveMdlAsMdx" }

function M.named_by(path)
  return ({ doo = M.doo, mdx = M.mdx })[vim.fn.fnamemodify(path, ":e"):lower()]
end

function M.holds(path, format)
  local file = io.open(path, "rb")
  if not file then
    return false
  end
  local head = file:read(#format.magic)
  file:close()
  return head == format.magic
end

function M.text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n") .. "\n"
end

return M
