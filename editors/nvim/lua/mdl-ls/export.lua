-- Writes the current model in either format, with any edits that are not saved yet.
local formats = require("mdl-ls.formats")
local server = require("mdl-ls.server")

local M = {}

local function target(path, suffix, may_overwrite)
  if vim.bo.filetype ~= "wc3mdl" then
    error("this buffer is not a model", 0)
  end
  local encoding = vim.bo.fileencoding
  if encoding ~= "" and not encoding:match("^u[tc]") then
    error("this model is not UTF-8, so its names would change. `mdl-ls convert` keeps them byte for byte", 0)
  end
  path = vim.fn.fnamemodify(path or vim.fn.expand("%:p:r") .. suffix, ":p")
  if path:sub(-#suffix):lower() ~= suffix or vim.fs.basename(path) == suffix then
    error("give a name that ends in " .. suffix, 0)
  end
  if vim.uv.fs_stat(path) and not may_overwrite then
    error(vim.fs.basename(path) .. " exists (add ! to overwrite it)", 0)
  end
  return path
end

function M.as_mdx(path, may_overwrite)
  path = target(path, ".mdx", may_overwrite)
  if path == vim.api.nvim_buf_get_name(0) then
    -- Written behind its back, the view would take its own text for a change on disk.
    return vim.cmd.write({ bang = true })
  end
  local request = { uri = vim.uri_from_fname(path), text = formats.text_of(0), sourceName = vim.fn.expand("%:t") }
  server.execute(formats.mdx.save, request)
  vim.notify("Exported " .. vim.fs.basename(path))
end

function M.as_mdl(path, may_overwrite)
  path = target(path, ".mdl", may_overwrite)
  vim.fn.writefile(vim.api.nvim_buf_get_lines(0, 0, -1, true), path)
  vim.notify("Exported " .. vim.fs.basename(path))
end

return M
