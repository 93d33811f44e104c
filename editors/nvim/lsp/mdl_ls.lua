local PROMPT_RETIME = "mdl.promptRetimeSequence"

return {
  cmd = { "mdl-ls", "serve" },
  filetypes = { "wc3mdl" },
  -- No root markers: one server finds the nearest mdl-ls.toml for each file.
  init_options = { clientCommands = { PROMPT_RETIME } },
  commands = {
    [PROMPT_RETIME] = function(command, context)
      require("mdl-ls.retime").prompt(command.arguments[1], context)
    end,
  },
  on_init = function(client)
    require("mdl-ls.colours").ask_once_per_edit(client)
  end,
  on_attach = function(_, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end,
}
