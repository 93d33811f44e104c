if vim.b.did_ftplugin then
  return
end
vim.b.did_ftplugin = 1

vim.bo.commentstring = "// %s"
vim.bo.comments = "s1:/*,mb:*,ex:*/,://"
vim.bo.quoteescape = "" -- A backslash is part of a path.
vim.bo.expandtab = false
vim.bo.shiftwidth = 0
vim.bo.smartindent = true
vim.bo.cinwords = ""
vim.b.undo_ftplugin = "setlocal commentstring< comments< quoteescape< expandtab< shiftwidth< smartindent< cinwords<"

local server = require("mdl-ls.server")
if not server.is_installed() then
  vim.notify_once("mdl-ls: " .. server.not_installed(), vim.log.levels.WARN)
end
-- Neovim falls back to Latin-1, which keeps every byte but shows the wrong letters.
if vim.bo.fileencoding == "latin1" and not vim.v.cmdarg:find("++enc") then
  local advice = "this model has names in a legacy code page. To read them, reopen it in that one: :edit ++enc=cp1251"
  vim.notify("mdl-ls: " .. advice, vim.log.levels.WARN)
end
