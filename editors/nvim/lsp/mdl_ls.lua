local PROMPT_EDIT = "mdl.promptEdit"

return {
  cmd = { "mdl-ls", "serve" },
  filetypes = { "wc3mdl" },
  -- No root markers: one server finds the nearest mdl-ls.toml for each file.
  init_options = { clientCommands = { PROMPT_EDIT } },
  commands = {
    [PROMPT_EDIT] = function(command, context)
      require("mdl-ls.server").reporting(require("mdl-ls.edit").continue, command.arguments[1], context.bufnr)
    end,
  },
  on_init = function(client)
    require("mdl-ls.colours").ask_once_per_edit(client)
  end,
  -- Nothing else belongs here: users replace it to do without hints.
  on_attach = function(_, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end,
}
