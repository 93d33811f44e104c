-- Buffers that show a binary file as text, and write it back. Each has the name of its file.
local formats = require("mdl-ls.formats")
local members = require("mdl-ls.members")
local placement_checks = require("mdl-ls.placement_checks")
local placement_names = require("mdl-ls.placement_names")
local server = require("mdl-ls.server")

local M = {}

local POLL_MS = 1000

---@class mdl_ls.View
---@field format table
---@field path? string The file that `hash` is of.
---@field hash? string Nil while the file could not be read.
---@field knows_of_comments? boolean The user has been told that they are not stored.
---@field may_drop_comments? boolean
---@field poll? uv.uv_fs_poll_t
---@type table<integer, mdl_ls.View>
local views = {}

local function fetch(buffer)
  return server.execute(views[buffer].format.view, { uri = vim.uri_from_bufnr(buffer) })
end

local function check(buffer)
  if views[buffer].format == formats.doo then
    placement_checks.check(buffer)
  end
end

---A first reading cannot be undone, as undoing it would leave an empty buffer.
local function fill(buffer, fetched, can_undo)
  local options, undolevels = vim.bo[buffer], vim.bo[buffer].undolevels
  local readonly = options.readonly
  options.modifiable, options.readonly, options.undolevels = true, false, can_undo and undolevels or -1
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, vim.split(fetched.text:gsub("\n$", ""), "\n", { plain = true }))
  options.modified, options.readonly, options.undolevels = false, readonly, undolevels
  views[buffer].path, views[buffer].hash = vim.api.nvim_buf_get_name(buffer), fetched.hash
  if members.map_holding(views[buffer].path) then
    members.lock(buffer)
  end
  check(buffer)
end

local function stop_following(view)
  if view.poll then
    view.poll:close()
    view.poll = nil
  end
end

local function group_of(buffer)
  return "mdl-ls-view-" .. buffer
end

local function unload(buffer)
  stop_following(views[buffer])
  placement_checks.forget(buffer)
  placement_names.forget(buffer)
end

local function release(buffer)
  if views[buffer] then
    unload(buffer)
    views[buffer] = nil
    vim.api.nvim_del_augroup_by_name(group_of(buffer))
  end
end

local function follow_disk(buffer)
  local view = views[buffer]
  local function can_reload()
    return views[buffer] == view and vim.api.nvim_buf_is_loaded(buffer) and not vim.bo[buffer].modified
  end
  local function reload()
    if can_reload() then
      -- Quietly: a file that another program is still writing will change again.
      local is_read, fetched = pcall(fetch, buffer)
      if is_read and fetched.hash ~= view.hash and can_reload() then
        fill(buffer, fetched, true)
      end
    end
  end
  stop_following(view)
  view.poll = vim.uv.new_fs_poll()
  view.poll:start(members.map_holding(view.path) or view.path, POLL_MS, vim.schedule_wrap(reload))
end

local function read(buffer)
  local view, options = views[buffer], vim.bo[buffer]
  view.hash, view.knows_of_comments, view.may_drop_comments = nil, false, false
  options.modifiable, options.fileformat, options.fileencoding, options.swapfile = true, "unix", "utf-8", false
  options.modifiable = false
  fill(buffer, fetch(buffer), false)
  follow_disk(buffer)
  options.filetype = view.format.filetype
  if view.format == formats.doo then
    placement_names.show(buffer)
  end
end

---It never prompts: under a plugin that saves by itself, the user's typing would answer.
local function save(buffer, path)
  local view, is_forced = views[buffer], vim.v.cmdbang == 1
  -- A `!` that was meant for a conflict says nothing about comments.
  view.may_drop_comments = view.may_drop_comments or (is_forced and view.knows_of_comments)
  local result, reason, code = server.try(view.format.save, {
    uri = vim.uri_from_fname(path),
    text = formats.text_of(buffer),
    baseHash = path == view.path and not is_forced and view.hash or nil,
    create = true,
    refuseComments = not view.may_drop_comments,
  })
  if code == "changed-on-disk" then
    reason = reason .. " (add ! to overwrite it)"
  elseif code == "has-comments" then
    view.knows_of_comments = true
    reason = reason .. " (write again with ! to drop them, or keep them with :MdlExportMdl)"
  end
  if reason then
    error(reason, 0)
  end
  return result.hash
end

local function write(buffer, path)
  local view, is_own = views[buffer], path == vim.api.nvim_buf_get_name(buffer)
  if not view.hash then
    error("this file could not be read, so there is nothing to write", 0)
  end
  -- BufWriteCmd takes the place of these events, on which formatting and checking on save depend.
  vim.api.nvim_exec_autocmds("BufWritePre", { buffer = buffer, modeline = false })
  check(buffer)
  local hash = (path == view.path or formats.named_by(path)) and save(buffer, path)
  if not hash then
    vim.fn.writefile(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), path)
  end
  if is_own then
    vim.bo[buffer].modified = false
    if members.map_holding(view.path) then -- `:saveas` has taken it out of its packed map.
      vim.bo[buffer].readonly, vim.bo[buffer].modifiable = false, true
    end
    if hash then
      view.path, view.hash = path, hash
      follow_disk(buffer)
    else
      release(buffer) -- After `:saveas` with a text file's name, it is that file's ordinary buffer.
    end
    vim.api.nvim_exec_autocmds("BufWritePost", { buffer = buffer, modeline = false })
  end
  vim.api.nvim_echo({ { ('"%s" written'):format(vim.fn.fnamemodify(path, ":~:.")) } }, false, {})
end

local function claim(buffer, format)
  release(buffer)
  views[buffer] = { format = format }
  local group = vim.api.nvim_create_augroup(group_of(buffer), {})
  local function on(events, job, run)
    vim.api.nvim_create_autocmd(events, {
      group = group,
      buffer = buffer,
      nested = true,
      callback = function(event)
        run(job, buffer, vim.fn.fnamemodify(event.file, ":p"))
      end,
    })
  end
  on("BufReadCmd", read, server.reporting)
  on("BufWriteCmd", write, server.failing)
  on({ "FileWriteCmd", "FileAppendCmd" }, function()
    error("a view of a binary file can only be written whole", 0)
  end, server.failing)
  on({ "TextChanged", "TextChangedI" }, function()
    if views[buffer].hash and vim.tbl_get(vim.lsp.config.mdl_ls, "init_options", "checkOn") ~= "save" then
      check(buffer)
    end
  end, server.reporting)
  on("BufUnload", unload, server.reporting)
  on("BufWipeout", release, server.reporting)
end

function M.format_of(buffer)
  return views[buffer] and views[buffer].format
end

function M.claim_if_binary(buffer)
  local path = vim.api.nvim_buf_get_name(buffer)
  local format = formats.named_by(path)
  if format and not views[buffer] and (formats.holds(path, format) or members.map_holding(path)) then
    claim(buffer, format)
  end
end

---Shows any file as placements, whatever its name and first bytes.
function M.view_json(path)
  path = vim.fn.fnamemodify(path or vim.api.nvim_buf_get_name(0), ":p")
  if vim.fn.filereadable(path) == 0 and not members.map_holding(path) then
    error("give the name of a .doo file: :MdlViewJson war3map.doo", 0)
  end
  local buffer = vim.fn.bufadd(path)
  if not (views[buffer] and views[buffer].hash and views[buffer].format == formats.doo) then
    if vim.bo[buffer].modified then
      error("this file has changes that are not saved", 0)
    end
    server.execute(formats.doo.view, { uri = vim.uri_from_fname(path) }) -- Any other file's buffer stays as it is.
    claim(buffer, formats.doo)
    if vim.api.nvim_buf_is_loaded(buffer) then
      read(buffer)
    end
  end
  vim.bo[buffer].buflisted = true
  vim.cmd.buffer(buffer)
end

return M
