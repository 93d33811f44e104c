-- Tells the server which lines are on screen, so that it fades the dead keys there and need not send them all.
local server = require("mdl-ls.server")

local M = {}

local function tell(buffer)
  local client = server.client(buffer)
  if not client then
    return
  end
  local lines = vim.tbl_map(function(window)
    return { vim.fn.line("w0", window) - 1, vim.fn.line("w$", window) - 1 }
  end, vim.fn.win_findbuf(buffer))
  server.send(client, "mdl.setVisibleLines", { uri = vim.uri_from_bufnr(buffer), lines = lines }, nil, buffer)
end

local function tell_all()
  for _, window in ipairs(vim.api.nvim_tabpage_list_wins(0)) do
    tell(vim.api.nvim_win_get_buf(window))
  end
end

function M.follow()
  -- Not for one buffer: one event stands for all the windows that have scrolled.
  vim.api.nvim_create_autocmd({ "WinScrolled", "BufWinEnter" }, {
    group = vim.api.nvim_create_augroup("mdl-ls.scrolling", {}),
    callback = tell_all,
  })
  vim.schedule(tell_all)
end

return M
