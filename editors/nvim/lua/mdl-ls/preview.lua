-- Shows a buffer in the browser, and tells the server of its cursor. A click comes back as `window/showDocument`.
local formats = require("mdl-ls.formats")
local placement_checks = require("mdl-ls.placement_checks")
local server = require("mdl-ls.server")
local views = require("mdl-ls.views")

local M = {}

---For each previewed buffer, the latest `follow`.
local followers = {}

local function is_placements(buffer)
  local name = vim.api.nvim_buf_get_name(buffer):lower()
  return views.format_of(buffer) == formats.doo or vim.endswith(name, ".doo.json")
end

---Gives a function that says what the server has not been told yet. It has a model's text already.
local function news_of(buffer, client)
  local sends_text, told_tick = is_placements(buffer), nil
  return function()
    local news, tick = {}, vim.b[buffer].changedtick
    if sends_text and tick ~= told_tick then
      news.text, told_tick = formats.text_of(buffer), tick
    end
    local window = vim.api.nvim_get_current_buf() == buffer and 0 or vim.fn.win_findbuf(buffer)[1]
    news.position = window and vim.lsp.util.make_position_params(window, client.offset_encoding).position
    return news
  end
end

local function follow(buffer, client, uri, news)
  local group = vim.api.nvim_create_augroup("mdl-ls-preview-" .. buffer, {})
  local follower = {}
  followers[buffer] = follower
  local function execute(command, argument, done)
    argument.uri = uri
    server.send(client, command, argument, done, buffer)
  end
  ---All that happens during one request waits for the next. The text of placements is long, so their check goes first.
  local function tell()
    follower.has_more = follower.is_telling
    local must_wait = follower.is_telling or placement_checks.is_under_way(buffer)
    if not must_wait and not client:is_stopped() and vim.api.nvim_buf_is_loaded(buffer) then
      follower.is_telling = true
      execute("mdl.updatePreview", news(), function()
        follower.is_telling = false
        if follower.has_more then
          tell()
        end
      end)
    end
  end
  local function close()
    followers[buffer] = nil
    vim.api.nvim_del_augroup_by_id(group)
    if not client:is_stopped() then
      execute("mdl.closePreview", {})
    end
  end
  vim.api.nvim_create_autocmd({ "CursorMoved", "CursorMovedI" }, { group = group, buffer = buffer, callback = tell })
  vim.api.nvim_create_autocmd("User", { group = group, pattern = "MdlPlacementsChecked", callback = tell })
  local endings = { "BufDelete", "BufWipeout", "BufFilePost" }
  vim.api.nvim_create_autocmd(endings, { group = group, buffer = buffer, callback = close })
  -- Not `TextChanged`, which is only for the current buffer: a view follows its file while it is out of sight too.
  local function changed()
    vim.schedule(tell)
    return followers[buffer] ~= follower
  end
  local function attach()
    if followers[buffer] == follower and vim.api.nvim_buf_is_loaded(buffer) then
      -- `:edit` detaches.
      local callbacks = { on_lines = changed, on_reload = changed, on_detach = vim.schedule_wrap(attach) }
      vim.api.nvim_buf_attach(buffer, false, callbacks)
      tell()
    end
  end
  attach()
end

function M.open(only_address)
  local buffer = vim.api.nvim_get_current_buf()
  if vim.bo.filetype ~= "wc3mdl" and not is_placements(buffer) then
    error("this buffer is neither a model nor a placement file", 0)
  end
  local client, uri = server.running_client(), vim.uri_from_bufnr(buffer)
  local news = news_of(buffer, client)
  local request = vim.tbl_extend("error", news(), { uri = uri, browser = true })
  local address = server.execute("mdl.openPreview", request).address
  follow(buffer, client, uri, news)
  vim.notify("Preview: " .. address)
  if not only_address then
    local _, reason = vim.ui.open(address)
    if reason then
      error(("no browser could be started, so open %s yourself (%s)"):format(address, reason), 0)
    end
  end
end

return M
