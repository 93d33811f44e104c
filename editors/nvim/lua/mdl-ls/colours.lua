-- Neovim 0.12 asks for a buffer's colours after each single change, which also sends that change and asks for all inlay
-- hints again. Formatting or retiming a large model is hundreds of changes, and the server would be busy for long.
local M = {}

local METHOD = "textDocument/documentColor"

---Sends only the last of the requests that one command causes.
function M.ask_once_per_edit(client)
  local request, latest = client.request, {}
  function client:request(method, params, handler, buffer)
    if method ~= METHOD or not buffer then
      return request(self, method, params, handler, buffer)
    end
    local send = function()
      request(self, method, params, handler, buffer)
    end
    latest[buffer] = send
    vim.schedule(function()
      if latest[buffer] == send then
        latest[buffer] = nil
        if vim.api.nvim_buf_is_loaded(buffer) then
          send()
        end
      end
    end)
    return true
  end
end

return M
