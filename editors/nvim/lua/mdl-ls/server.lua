-- Runs the server's commands, for any buffer and not only those that it is attached to.
local M = {}

local TIMEOUT_MS = 5 * 60 * 1000

---The program that the configuration names, unless it starts the server by a function.
function M.program()
  local cmd = vim.lsp.config.mdl_ls.cmd
  return type(cmd) == "table" and cmd[1] or nil
end

function M.is_installed()
  return not M.program() or vim.fn.executable(M.program()) == 1
end

function M.not_installed()
  return ("cannot find the program `%s`. See :help mdl-ls-install"):format(M.program())
end

---The one that is running, if any. With a buffer, only if it is attached to that.
function M.client(buffer)
  return vim.lsp.get_clients({ name = "mdl_ls", bufnr = buffer })[1]
end

---Does not wait, and gives the request's id. With a buffer, its edits that are still waiting go first.
function M.send(client, command, argument, done, buffer)
  local params = { command = command, arguments = { argument } }
  local _, id = client:request("workspace/executeCommand", params, done or function() end, buffer)
  return id
end

function M.running_client()
  if not M.is_installed() then
    error(M.not_installed(), 0)
  end
  local id = vim.lsp.start(vim.lsp.config.mdl_ls, { attach = false })
  local client = id and vim.lsp.get_client_by_id(id)
  vim.wait(TIMEOUT_MS, function()
    return not client or client.initialized or client:is_stopped()
  end, 10)
  if not client or not client.initialized then
    error("the server could not start. See :checkhealth mdl-ls", 0)
  end
  return client
end

---Waits for the command. Gives its result, or else nil, the server's message and the code of its refusal.
function M.try(command, argument)
  local client, reply = M.running_client(), nil
  M.send(client, command, argument, function(err, result)
    reply = { err = err, result = result }
  end)
  vim.wait(TIMEOUT_MS, function()
    return reply ~= nil or client:is_stopped()
  end, 10)
  if not reply then
    return nil, "the server did not answer"
  elseif reply.err then
    return nil, reply.err.message, vim.tbl_get(reply.err, "data", "code")
  end
  return reply.result
end

---As `try`, but a refusal is raised.
function M.execute(command, argument)
  local result, reason = M.try(command, argument)
  if reason then
    error(reason, 0)
  end
  return result
end

---Runs a job for a command. If it fails, so does that command, with the reason and no stack trace.
function M.failing(job, ...)
  local is_done, reason = pcall(job, ...)
  if not is_done then
    vim.api.nvim_echo({ { "mdl-ls: " .. tostring(reason) } }, true, { err = true })
  end
end

---As `failing`, where whatever is under way must go on, such as opening several files.
function M.reporting(job, ...)
  local is_done, reason = pcall(job, ...)
  if not is_done then
    -- Later, since an error message within an autocommand is itself raised as an error.
    vim.schedule(function()
      vim.notify("mdl-ls: " .. tostring(reason), vim.log.levels.ERROR)
    end)
  end
end

return M
