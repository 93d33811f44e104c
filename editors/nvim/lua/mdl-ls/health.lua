local server = require("mdl-ls.server")

local M = {}

local function check_program()
  if not server.program() then
    vim.health.info("The server is started by a function of yours.")
  elseif not server.is_installed() then
    vim.health.error(server.not_installed())
  else
    -- The configured command, which may be `python -m mdl_ls serve`, up to its subcommand.
    local cmd = vim.lsp.config.mdl_ls.cmd
    local serve = vim.fn.index(cmd, "serve")
    local asked = vim.list_extend(vim.list_slice(cmd, 1, serve > 0 and serve or #cmd), { "--version" })
    local result = vim.system(asked, { text = true }):wait(60 * 1000)
    if result.code == 0 then
      vim.health.ok(("%s (%s)"):format(vim.trim(result.stdout), vim.fn.exepath(cmd[1])))
    else
      vim.health.error(("`%s` failed: %s"):format(table.concat(asked, " "), result.stderr), "Install mdl-ls again.")
    end
  end
end

function M.check()
  vim.health.start("mdl-ls")
  check_program()
  local filetype = vim.filetype.match({ filename = "model.mdl" })
  if filetype == "wc3mdl" then
    vim.health.ok("`.mdl` files get the filetype wc3mdl")
  else
    vim.health.warn(("`.mdl` files get the filetype %s"):format(filetype), "Another plugin has claimed them.")
  end
  vim.health.info("The server's messages go to " .. vim.lsp.log.get_filename())
end

return M
