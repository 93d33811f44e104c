-- Puts the server's questions to the user, until it has the arguments of an operation and runs it.
local server = require("mdl-ls.server")

local M = {}

local FOR_EVER_MS = 2 ^ 31 - 1

local function shown(choice)
  return choice.detail == "" and choice.label or ("%s  (%s)"):format(choice.label, choice.detail)
end

local function prompt_of(question)
  local fault = question.error and question.error .. ". " or ""
  return ("%s%s. %s "):format(fault, question.title, question.prompt)
end

---For each sort of question, a function that calls `answer` unless the user gives up.
local ASK = {}

function ASK.one(question, answer)
  vim.ui.select(question.choices, { prompt = prompt_of(question), format_item = shown }, function(choice)
    if choice then
      answer(choice.value)
    end
  end)
end

---`vim.ui.select` takes one item, so each turn ticks or unticks one.
function ASK.several(question, answer, ticked)
  ticked = ticked or {}
  local done = {}
  local function format_item(choice)
    if choice == done then
      return ("Done, with %d chosen"):format(vim.tbl_count(ticked))
    end
    return (ticked[choice] and "[x] " or "[ ] ") .. shown(choice)
  end
  local items = vim.list_extend({ done }, question.choices)
  vim.ui.select(items, { prompt = prompt_of(question), format_item = format_item }, function(choice)
    if choice == done then
      local values = {}
      for _, each in ipairs(question.choices) do
        if ticked[each] then
          table.insert(values, each.value)
        end
      end
      answer(values)
    elseif choice then
      ticked[choice] = not ticked[choice] or nil
      vim.cmd.redraw()
      ASK.several(question, answer, ticked)
    end
  end)
end

function ASK.text(question, answer)
  vim.ui.input({ prompt = prompt_of(question), default = question.value }, function(text)
    if text then
      answer(text)
    end
  end)
end

function ASK.file(question, answer)
  local folder = question.value and vim.fn.fnamemodify(question.value .. "/", ":~:.")
  vim.ui.input({ prompt = prompt_of(question), default = folder, completion = "file" }, function(path)
    if path then
      answer(vim.fn.fnamemodify(path, ":p"))
    end
  end)
end

local function show_progress(event)
  local progress = event.data.params.value
  if progress.percentage then
    vim.api.nvim_echo({ { ("mdl-ls: %d%% (CTRL-C cancels)"):format(progress.percentage) } }, false, {})
    vim.cmd.redraw()
  end
end

---Waits, since typing would make the edit stale. Gives nil if the user has cancelled.
local function send(client, buffer, request)
  local reply
  local id = server.send(client, "mdl.edit", request, function(err, result)
    reply = { err = err, result = result }
  end, buffer)
  local watcher = vim.api.nvim_create_autocmd("LspProgress", { callback = show_progress })
  vim.wait(FOR_EVER_MS, function()
    return reply ~= nil or client:is_stopped()
  end, 10)
  vim.api.nvim_del_autocmd(watcher)
  if client:is_stopped() then
    error("the server has stopped. See :checkhealth mdl-ls", 0)
  elseif not reply then
    client:cancel_request(id)
    vim.notify("mdl-ls: cancelled")
  elseif reply.err then
    error(reply.err.message, 0)
  end
  return reply and reply.result
end

---Goes on from a request that may already have some arguments, as that of a code action does.
function M.continue(request, buffer)
  local client = server.client(buffer) or error("this buffer is not a model, or its server has not started", 0)
  request.ask = true
  local result = send(client, buffer, request)
  if not result then
    return
  end
  vim.cmd.redraw()
  local question = result.question
  if not question then
    return vim.notify(table.concat(vim.list_extend({ result.summary }, result.notes), "\n"))
  end
  request.version = result.version
  ASK[question.kind](question, function(value)
    request.arguments[question.name] = value
    server.reporting(M.continue, request, buffer)
  end)
end

local function first_request(operation)
  return { uri = vim.uri_from_bufnr(0), arguments = operation and { operation = operation } or vim.empty_dict() }
end

function M.start(operation)
  M.continue(first_request(operation), vim.api.nvim_get_current_buf())
end

---The names of the operations that start with this text.
function M.complete(typed)
  local request = vim.tbl_extend("error", first_request(), { ask = true })
  local result = server.client(0) and server.try("mdl.edit", request)
  local names = vim.tbl_map(function(choice)
    return choice.value
  end, result and result.question.choices or {})
  return vim.tbl_filter(function(name)
    return vim.startswith(name, typed)
  end, names)
end

return M
