--- Starts the language server, and talks to it.
local M = {}

M.NAME = 'spirv_lens'
--- The same server again for source files, with nothing but diagnostics and our views.
local FOR_SOURCES = 'spirv_lens_sources'
M.REMEDY = 'Build it with `cargo install --locked --path .` in its checkout, or give its path: see :help spirv-lens-settings'

local is_enabled = false

--- The program that the configuration runs.
---@return string
function M.program()
  local command = vim.lsp.config[M.NAME].cmd
  return type(command) == 'table' and command[1] or 'spirv-lens'
end

---@param message string
---@param level? integer
function M.say(message, level)
  vim.notify('spirv-lens: ' .. message, level or vim.log.levels.WARN)
end

--- What is known of each program that has been named: whether it is spirv-lens.
---@type table<string, boolean>
local is_ours = {}

--- Tells the user once if it is not there, or is another program.
---@return boolean
local function program_exists()
  local program = M.program()
  if vim.fn.executable(program) == 0 then
    vim.notify_once(('spirv-lens: there is no program `%s`. %s'):format(program, M.REMEDY), vim.log.levels.WARN)
    return false
  end
  -- A longer command may be a wrapper, which need not know `--version`.
  local command = vim.lsp.config[M.NAME].cmd
  if type(command) ~= 'table' or command[2] ~= 'lsp' then
    return true
  end
  if is_ours[program] == nil then
    is_ours[program] = vim.startswith(vim.system({ program, '--version' }):wait().stdout or '', 'spirv-lens ')
  end
  if not is_ours[program] then
    local message = 'spirv-lens: `cmd` names `%s`, which is not spirv-lens; see :help spirv-lens-settings'
    vim.notify_once(message:format(program), vim.log.levels.WARN)
  end
  return is_ours[program]
end

--- By its name, since Neovim may take a `.cl` file for Lisp.
---@param buffer integer
---@return boolean
function M.is_source(buffer)
  local extension = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(buffer), ':e'):lower()
  return vim.list_contains({ 'cl', 'clcpp', 'hlsl' }, extension)
end

---@param buffer integer
function M.start_for_source(buffer)
  local configuration = vim.deepcopy(vim.lsp.config[M.NAME])
  local is_off = vim.tbl_get(configuration, 'settings', 'spirvLens', 'noSources')
  if is_off or vim.bo[buffer].buftype ~= '' or not program_exists() then
    return
  end
  configuration.name = FOR_SOURCES
  -- Hover, completion, formatting and the rest are left to the language's own server.
  configuration.on_init = function(client)
    client.server_capabilities = { textDocumentSync = client.server_capabilities.textDocumentSync }
  end
  vim.lsp.start(configuration, { bufnr = buffer })
end

---@param buffer integer
function M.start(buffer)
  if is_enabled or vim.bo[buffer].buftype ~= '' or not program_exists() then
    return
  end
  is_enabled = true
  vim.lsp.enable(M.NAME)
  -- What that sets up comes too late for the file that is being opened.
  vim.schedule(function()
    if vim.api.nvim_buf_is_loaded(buffer) then
      vim.api.nvim_exec_autocmds('FileType', { buffer = buffer, group = 'nvim.lsp.enable' })
    end
  end)
end

---@param buffer? integer Any buffer if nil.
---@return vim.lsp.Client[]
local function clients(buffer)
  local of_modules = vim.lsp.get_clients({ name = M.NAME, bufnr = buffer })
  return vim.list_extend(of_modules, vim.lsp.get_clients({ name = FOR_SOURCES, bufnr = buffer }))
end

---@param buffer? integer Any buffer if nil.
---@return vim.lsp.Client?
function M.client(buffer)
  return clients(buffer)[1]
end

--- The document of a buffer, and the place where the text of a line starts.
---@param buffer integer
---@param line? integer From 1.
---@return table
function M.place(buffer, line)
  local text = line and vim.api.nvim_buf_get_lines(buffer, line - 1, line, false)[1] or ''
  return {
    textDocument = { uri = vim.uri_from_bufnr(buffer) },
    position = line and { line = line - 1, character = #text:match('^%s*') },
  }
end

--- Calls `on_result` or `on_error`, unless the text has changed meanwhile.
---@param buffer integer
---@param method string
---@param parameters table
---@param on_result fun(result: any)
---@param on_error? fun(message: string) Tells the user by default.
function M.request(buffer, method, parameters, on_result, on_error)
  local client, errors = M.client(buffer), vim.lsp.protocol.ErrorCodes
  on_error = on_error or M.say
  if not client then
    on_error('the server is not running for this buffer; see :checkhealth spirv-lens')
    return
  end
  ---@diagnostic disable-next-line: param-type-mismatch Its type lists only the protocol's own methods.
  client:request(method, parameters, function(failure, result)
    if result then
      on_result(result)
    elseif failure and failure.code ~= errors.ContentModified and failure.code ~= errors.RequestCancelled then
      on_error(failure.message)
    end
  end, buffer)
end

--- Calls back with a line in a function: this one, or the first of the only function, or of the one
--- that the user chooses.
---@param buffer integer
---@param line integer
---@param callback fun(line: integer)
function M.in_function(buffer, line, callback)
  M.request(buffer, 'spirvLens/functions', M.place(buffer, line), function(all)
    local is_inside = vim.iter(all):any(function(each)
      return each.has_position
    end)
    if is_inside or #all == 1 then
      return callback(is_inside and line or all[1].line)
    elseif #all == 0 then
      return M.say('this file defines no function')
    end
    local function describe(each)
      return each.name
    end
    vim.ui.select(all, { prompt = 'Function', format_item = describe }, function(chosen)
      if chosen then
        callback(chosen.line)
      end
    end)
  end)
end

---@param name string
---@return any
function M.get(name)
  return vim.tbl_get(vim.lsp.config[M.NAME], 'settings', 'spirvLens', name)
end

--- Changes a setting, unless the server finds the value wrong.
---@param name string
---@param value string
function M.set_checked(name, value)
  local buffer = vim.api.nvim_get_current_buf()
  if value == '' or not M.client(buffer) then
    return M.set(name, value)
  end
  M.request(buffer, 'spirvLens/checkSetting', { name = name, value = value }, function(answer)
    if type(answer.complaint) == 'string' then
      M.say(('the %s stays as it is: %s'):format(name, answer.complaint))
    else
      M.set(name, value)
    end
  end)
end

--- Changes a setting for as long as Neovim runs.
---@param name string
---@param value any
function M.set(name, value)
  local change = { spirvLens = { [name] = value } }
  vim.lsp.config(M.NAME, { settings = change })
  for _, client in ipairs(clients()) do
    client.settings = vim.tbl_deep_extend('force', client.settings, change)
    client:notify('workspace/didChangeConfiguration', { settings = client.settings })
  end
end

return M
