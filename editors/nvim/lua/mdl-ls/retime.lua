local M = {}

---Asks for a sequence's new length, and has the server move its keys.
function M.prompt(sequence, context)
  local prompt = ('New length of "%s" in milliseconds: '):format(vim.fn.strtrans(sequence.name))
  vim.ui.input({ prompt = prompt, default = tostring(sequence["end"] - sequence.start) }, function(answer)
    if not answer then
      return
    end
    local length = tonumber(answer:match("^%s*(%d+)%s*$") or "")
    if not length or length == 0 or length >= 1e10 then
      vim.notify("mdl-ls: give a whole number above 0", vim.log.levels.ERROR)
      return
    end
    local argument = { uri = sequence.uri, index = sequence.index, start = sequence.start }
    argument["end"] = sequence.start + length
    local params = { command = "mdl.retimeSequence", arguments = { argument } }
    vim.lsp.get_client_by_id(context.client_id):request("workspace/executeCommand", params, function(err)
      if err then
        vim.notify("mdl-ls: " .. err.message, vim.log.levels.ERROR)
      end
    end, context.bufnr)
  end)
end

return M
