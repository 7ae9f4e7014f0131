--- The SPIR-V beside the IR. It follows edits, and the cursor on either side shows its counterpart.
local scratch = require('spirv-lens.scratch')
local server = require('spirv-lens.server')

local M = {}

--- A longer file shows only the function at the cursor, which costs the same at any size.
local LONGEST_WHOLE_FILE = 3000
local PAUSE_MS = 120
local NAMESPACE = vim.api.nvim_create_namespace('spirv-lens')

---@class spirv_lens.Row
---@field readable string
---@field line integer|vim.NIL|nil
---@field origin 'exact'|'inferred'|'module'
---@field checks integer[]? The lines of the checks that match it.

---@class spirv_lens.View
---@field source integer
---@field buffer integer
---@field window integer
---@field rows spirv_lens.Row[]
---@field line integer The line of the IR that is shown.
---@field timer uv.uv_timer_t
local View = {}
View.__index = View

--- Lights the lines, and brings the first into sight unless the cursor is in that buffer.
---@param buffer integer
---@param lines integer[]
local function light(buffer, lines)
  vim.api.nvim_buf_clear_namespace(buffer, NAMESPACE, 0, -1)
  lines = vim.tbl_filter(function(line)
    return line <= vim.api.nvim_buf_line_count(buffer)
  end, lines)
  for _, line in ipairs(lines) do
    vim.api.nvim_buf_set_extmark(buffer, NAMESPACE, line - 1, 0, { line_hl_group = 'SpirvLensCounterpart' })
  end
  if #lines == 0 or buffer == vim.api.nvim_get_current_buf() then
    return
  end
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    -- Going by way of the last line scrolls as many of them into sight as fit.
    vim.api.nvim_win_set_cursor(window, { lines[#lines], 0 })
    vim.api.nvim_win_set_cursor(window, { lines[1], 0 })
  end
end

--- The line that the row comes from, and then those of the checks that match it.
---@param row spirv_lens.Row
---@return integer[]
local function lines_of(row)
  local lines = type(row.line) == 'number' and { row.line } or {}
  return vim.list_extend(lines, row.checks or {})
end

--- The rows for the line: its own, or else the declarations that it is the first to need.
---@return integer[]
function View:counterparts()
  local own, caused = {}, {}
  for index, row in ipairs(self.rows) do
    if vim.list_contains(lines_of(row), self.line) then
      table.insert(row.origin == 'module' and caused or own, index)
    end
  end
  return own[1] and own or caused
end

--- The side that has the cursor leads, also when a result comes late.
function View:follow()
  if vim.api.nvim_get_current_buf() == self.buffer then
    local row = self.rows[vim.fn.line('.')]
    light(self.buffer, {})
    light(self.source, row and lines_of(row) or {})
  else
    light(self.source, {})
    light(self.buffer, self:counterparts())
  end
end

---@param title string
function View:set_title(title)
  if vim.api.nvim_win_is_valid(self.window) then
    vim.wo[self.window][0].winbar = title:gsub('%%', '%%%%')
  end
end

function View:is_whole()
  return vim.api.nvim_buf_line_count(self.source) <= LONGEST_WHOLE_FILE
end

function View:refresh()
  local parameters = server.place(self.source, not self:is_whole() and self.line or nil)
  parameters.partial = true
  server.request(self.source, 'spirvLens/diff', parameters, function(diff)
    if not vim.api.nvim_buf_is_valid(self.buffer) then
      return
    elseif #diff.spirv == 0 then
      self:set_title(diff.backend .. ' writes no SPIR-V for this text')
      return
    end
    self.rows = diff.spirv
    local texts = vim.tbl_map(function(row)
      return row.readable
    end, self.rows)
    scratch.fill(self.buffer, texts)
    self:set_title(diff.backend .. (diff.extent == 'remainder' and ': what compiles without the faults' or ''))
    self:follow()
  end, function(message)
    self:set_title(message)
  end)
end

function View:refresh_soon()
  local refresh = vim.schedule_wrap(function()
    if vim.api.nvim_buf_is_valid(self.buffer) and vim.api.nvim_buf_is_loaded(self.source) then
      self:refresh()
    end
  end)
  self.timer:start(PAUSE_MS, 0, refresh)
end

function View:watch()
  local group = vim.api.nvim_create_augroup('spirv-lens.view', {})
  ---@param events vim.api.keyset.events[]
  ---@param buffer integer
  ---@param callback fun()
  local function on(events, buffer, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  on({ 'TextChanged', 'TextChangedI' }, self.source, function()
    self:refresh_soon()
  end)
  on({ 'CursorMoved', 'CursorMovedI' }, self.source, function()
    self.line = vim.fn.line('.')
    self:follow()
    if not self:is_whole() and not self:counterparts()[1] then
      self:refresh_soon()
    end
  end)
  on({ 'CursorMoved' }, self.buffer, function()
    self:follow()
  end)
  on({ 'BufWipeout' }, self.buffer, function()
    self.timer:close()
    vim.api.nvim_del_augroup_by_id(group)
    if vim.api.nvim_buf_is_loaded(self.source) then
      light(self.source, {})
    end
  end)
  -- Also after a change of the target, or of the compiler.
  vim.api.nvim_create_autocmd('User', {
    group = group,
    pattern = { 'SpirvLensCompiled', 'SpirvLensChecked' },
    callback = function(event)
      if event.data.buffer == self.source then
        self:refresh_soon()
      end
    end,
  })
end

function M.open()
  if vim.bo.filetype ~= 'llvm' then
    server.say('this needs a buffer of LLVM IR')
    return
  end
  vim.api.nvim_set_hl(0, 'SpirvLensCounterpart', { link = 'Visual', default = true })
  local source, line = vim.api.nvim_get_current_buf(), vim.fn.line('.')
  local buffer, window = scratch.open('SPIR-V', 'spvasm', false)
  local timer = assert(vim.uv.new_timer())
  local view = { source = source, buffer = buffer, window = window, rows = {}, line = line, timer = timer }
  setmetatable(view, View)
  vim.wo[window][0].scrolloff = 5
  View.set_title(view, 'Compiling…')
  View.watch(view)
  View.refresh(view)
end

return M
