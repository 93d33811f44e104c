-- The files in a packed map, which are named as if it were a folder: `Arena.w3x/war3map.doo`.
local server = require("mdl-ls.server")

local M = {}

---The packed map on disk that holds this path, if any.
function M.map_holding(path)
  for parent in vim.fs.parents(path) do
    if parent:lower():match("%.w3[xmn]$") and (vim.uv.fs_stat(parent) or {}).type == "file" then
      return parent
    end
  end
end

function M.lock(buffer)
  vim.bo[buffer].readonly, vim.bo[buffer].modifiable = true, false
end

---Through a copy on disk, so that Neovim detects the encoding and the line endings as for any file.
local function read_text(buffer)
  local options, copy = vim.bo[buffer], vim.fn.tempname()
  options.swapfile = false
  M.lock(buffer)
  local file = assert(io.open(copy, "wb"))
  file:write(vim.base64.decode(server.execute("mdl.readMember", { uri = vim.uri_from_bufnr(buffer) })))
  file:close()
  options.readonly, options.modifiable, options.undolevels = false, true, -1
  vim.cmd(("silent noautocmd keepalt read ++edit %s %s"):format(vim.v.cmdarg, vim.fn.fnameescape(copy)))
  vim.api.nvim_buf_set_lines(buffer, 0, 1, true, {})
  os.remove(copy)
  options.modified = false
  M.lock(buffer)
  options.filetype = "wc3mdl"
end

---For a model that is text. The binary ones are views.
function M.claim_text(buffer)
  if not M.map_holding(vim.api.nvim_buf_get_name(buffer)) then
    return
  end
  local group = vim.api.nvim_create_augroup("mdl-ls-member-" .. buffer, {})
  vim.api.nvim_create_autocmd("BufReadCmd", {
    group = group,
    buffer = buffer,
    nested = true,
    callback = function()
      server.reporting(read_text, buffer)
    end,
  })
  vim.api.nvim_create_autocmd("BufWritePre", {
    group = group,
    buffer = buffer,
    callback = function(event)
      if M.map_holding(vim.fn.fnamemodify(event.file, ":p")) then
        server.failing(error, "a packed map is only read; save it as a folder in the World Editor", 0)
      end
    end,
  })
  -- After `:saveas` it is an ordinary file.
  vim.api.nvim_create_autocmd({ "BufFilePost", "BufWipeout" }, {
    group = group,
    buffer = buffer,
    callback = function()
      vim.bo[buffer].modifiable = true
      vim.api.nvim_del_augroup_by_id(group)
    end,
  })
end

return M
