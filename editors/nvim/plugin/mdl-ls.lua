if vim.g.loaded_mdl_ls then
  return
end
vim.g.loaded_mdl_ls = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("mdl-ls needs Neovim 0.11 or later", vim.log.levels.WARN)
  return
end

vim.filetype.add({ extension = { mdl = "wc3mdl" }, pattern = { [".*%.[mM][dD][lL]"] = "wc3mdl" } })
vim.lsp.enable("mdl_ls")

local group = vim.api.nvim_create_augroup("mdl-ls", {})
local function claim_if_binary(buffer)
  local name = vim.api.nvim_buf_get_name(buffer):lower()
  if vim.endswith(name, ".doo") or vim.endswith(name, ".mdx") then
    require("mdl-ls.views").claim_if_binary(buffer)
  elseif name:match("%.w3[xmn][/\\].*%.mdl$") then
    require("mdl-ls.members").claim_text(buffer)
  end
end

-- Not a BufReadCmd on the name alone, which would take over Markdown's `.mdx` too.
vim.api.nvim_create_autocmd({ "BufNew", "BufAdd" }, {
  group = group,
  callback = function(event)
    claim_if_binary(event.buf)
  end,
})
-- Files on the command line have buffers before plugins load.
for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
  claim_if_binary(buffer)
end

vim.api.nvim_create_autocmd("LspAttach", {
  group = group,
  callback = function(event)
    if vim.lsp.get_client_by_id(event.data.client_id).name == "mdl_ls" then
      require("mdl-ls.scrolling").follow()
    end
  end,
})

local function command(name, module, job, options)
  vim.api.nvim_create_user_command(name, function(call)
    require("mdl-ls.server").failing(require(module)[job], call.args ~= "" and call.args or nil, call.bang)
  end, vim.tbl_extend("keep", options, { nargs = "?", complete = "file" }))
end

local function operations(typed)
  return require("mdl-ls.edit").complete(typed)
end

command("MdlEdit", "mdl-ls.edit", "start", { desc = "Run an operation on this model", complete = operations })
vim.api.nvim_create_user_command("MdlPreview", function(call)
  require("mdl-ls.server").failing(require("mdl-ls.preview").open, call.bang)
end, { desc = "Show this model or placement file in the browser", bang = true })
command("MdlViewJson", "mdl-ls.views", "view_json", { desc = "Show a .doo file as JSON" })
command("MdlExportMdx", "mdl-ls.export", "as_mdx", { desc = "Write this model as MDX", bang = true })
command("MdlExportMdl", "mdl-ls.export", "as_mdl", { desc = "Write this model as MDL", bang = true })
