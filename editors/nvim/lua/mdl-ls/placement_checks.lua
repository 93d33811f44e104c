-- Shows the problems of a placement file's view. Its filetype is JSON, so the server is not attached to it.
local formats = require("mdl-ls.formats")
local server = require("mdl-ls.server")

local M = {}

local namespace = vim.api.nvim_create_namespace("mdl-ls.placements")
---The buffers whose problems are wanted, each with any client whose answer it is waiting for.
---@type table<integer, { client: vim.lsp.Client? }>
local checked = {}

local function as_diagnostic(buffer, encoding, found)
  local function column(position)
    local line = vim.api.nvim_buf_get_lines(buffer, position.line, position.line + 1, false)[1] or ""
    return vim.str_byteindex(line, encoding, position.character, false)
  end
  return {
    lnum = found.range.start.line,
    col = column(found.range.start),
    end_lnum = found.range["end"].line,
    end_col = column(found.range["end"]),
    severity = found.severity,
    source = found.source,
    code = found.code,
    message = found.message,
  }
end

---Each request holds the whole text, so all that is typed during one waits for the next.
function M.check(buffer)
  local client = server.client()
  local state = checked[buffer] or {}
  if not client or state.client == client then
    return
  end
  checked[buffer], state.client = state, client
  local tick = vim.b[buffer].changedtick
  local argument = { uri = vim.uri_from_bufnr(buffer), text = formats.text_of(buffer):sub(1, -2) }
  server.send(client, "mdl.checkDooJson", argument, function(_, all)
    state.client = nil
    if checked[buffer] ~= state then
      return
    elseif vim.b[buffer].changedtick ~= tick then
      return M.check(buffer)
    end
    local diagnostics = vim.tbl_map(function(found)
      return as_diagnostic(buffer, client.offset_encoding, found)
    end, all or {})
    vim.diagnostic.set(namespace, buffer, diagnostics)
    vim.api.nvim_exec_autocmds("User", { pattern = "MdlPlacementsChecked" })
  end)
end

---If so, the event `User MdlPlacementsChecked` follows.
function M.is_under_way(buffer)
  return checked[buffer] ~= nil and checked[buffer].client ~= nil
end

function M.forget(buffer)
  checked[buffer] = nil
  vim.diagnostic.reset(namespace, buffer)
end

return M
