-- Shows the names of a map's own types in a placement file's view. The real server is only for models, so a small one
-- in this process answers, and hover and inlay hints work with their usual keys and switches.
local server = require("mdl-ls.server")

local M = {}

local NAME = "mdl_ls_placements"
local COMMAND = "mdl.nameDooTypes"
---Lines above and below each window that get hints too.
local MARGIN = 100
---For each buffer: by the key in the JSON, and then by id.
---@type table<integer, table<string, table<string, { label: string, markdown: string }>>>
local names = {}
local refresh_hints = function() end

---The ids on these lines that have a name, each with its quotes.
local function named_in(buffer, first, last)
  local found = {}
  for index, text in ipairs(vim.api.nvim_buf_get_lines(buffer, first, last + 1, false)) do
    for key, start, id, after in text:gmatch('"(%a+)"%s*:%s*()"([^"]*)"()') do
      local named, line = vim.tbl_get(names, buffer, key, id), first + index - 1
      if named then
        local range = { start = { line = line, character = start - 1 }, ["end"] = { line = line, character = after - 1 } }
        table.insert(found, { named = named, range = range })
      end
    end
  end
  return found
end

local answers = {}

function answers.initialize()
  local sync = { openClose = true, change = vim.lsp.protocol.TextDocumentSyncKind.Incremental }
  return {
    capabilities = { positionEncoding = "utf-8", textDocumentSync = sync, hoverProvider = true, inlayHintProvider = true },
  }
end

answers["textDocument/hover"] = function(params)
  local buffer, at = vim.uri_to_bufnr(params.textDocument.uri), params.position
  names[buffer] = server.try(COMMAND, { uri = params.textDocument.uri }) or {}
  for _, found in ipairs(named_in(buffer, at.line, at.line)) do
    if found.range.start.character <= at.character and at.character < found.range["end"].character then
      return { contents = { kind = "markdown", value = found.named.markdown }, range = found.range }
    end
  end
end

---Neovim asks for the whole file after each edit, and a map may place 50,000 doodads.
answers["textDocument/inlayHint"] = function(params)
  local buffer, hints = vim.uri_to_bufnr(params.textDocument.uri), {}
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    local first, last = math.max(vim.fn.line("w0", window) - MARGIN, 0), vim.fn.line("w$", window) + MARGIN
    for _, found in ipairs(named_in(buffer, first, last)) do
      local position = found.range["end"]
      hints[position.line .. ":" .. position.character] = { position = position, label = found.named.label, paddingLeft = true }
    end
  end
  return vim.tbl_values(hints)
end

local function start_in_process(dispatchers)
  local is_closing = false
  local function close()
    is_closing = true
    dispatchers.on_exit(0, 0)
  end
  refresh_hints = function()
    if not is_closing then
      dispatchers.server_request("workspace/inlayHint/refresh")
    end
  end
  return {
    -- At once: a line that is drawn before its hints have come gets none until the next edit.
    request = function(method, params, callback)
      callback(nil, answers[method] and answers[method](params))
      return true
    end,
    notify = function(method)
      if method == "exit" then
        close()
      end
      return true
    end,
    is_closing = function()
      return is_closing
    end,
    terminate = close,
  }
end

local function fetch(buffer)
  local client = server.client()
  if not client then
    return
  end
  server.send(client, COMMAND, { uri = vim.uri_from_bufnr(buffer) }, function(_, result)
    if names[buffer] then
      names[buffer] = result or {}
      refresh_hints()
    end
  end)
end

function M.show(buffer)
  names[buffer] = {}
  local config = { name = NAME, cmd = start_in_process, on_attach = vim.lsp.config.mdl_ls.on_attach }
  vim.lsp.start(config, { bufnr = buffer })
  fetch(buffer)
  local group = vim.api.nvim_create_augroup("mdl-ls.placement-names", {})
  vim.api.nvim_create_autocmd({ "WinScrolled", "BufWinEnter" }, {
    group = group,
    callback = function()
      refresh_hints()
    end,
  })
  -- Names are changed in the World Editor, which is another window.
  vim.api.nvim_create_autocmd("FocusGained", {
    group = group,
    callback = function()
      vim.iter(pairs(names)):each(fetch)
    end,
  })
end

function M.forget(buffer)
  names[buffer] = nil
end

return M
