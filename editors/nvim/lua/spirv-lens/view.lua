--- The SPIR-V of one file, and the IR between them if the file is a source. They follow edits, and
--- the cursor in any pane shows its counterparts in the others.
local links = require('spirv-lens.links')
local scratch = require('spirv-lens.scratch')
local server = require('spirv-lens.server')

local M = {}

--- A longer file shows only the function at the cursor, which costs the same at any size.
local LONGEST_WHOLE_FILE = 3000
local PAUSE_MS = 120
local NAMESPACE = vim.api.nvim_create_namespace('spirv-lens')

---@class spirv_lens.View
---@field panes spirv_lens.Panes
---@field diff spirv_lens.Diff? The last output that there was.
---@field links spirv_lens.Link[]
---@field lit integer[] The buffers that have lit lines.
---@field leader { buffer: integer, line: integer } Where the cursor was last, in any of the panes.
---@field line integer Where it was last in the file.
---@field timer uv.uv_timer_t
local View = {}
View.__index = View

--- Lights the lines, and brings the first into sight.
---@param buffer integer
---@param lines integer[]
local function light(buffer, lines)
  lines = vim.tbl_filter(function(line)
    return line <= vim.api.nvim_buf_line_count(buffer)
  end, lines)
  for _, line in ipairs(lines) do
    vim.api.nvim_buf_set_extmark(buffer, NAMESPACE, line - 1, 0, { line_hl_group = 'SpirvLensCounterpart' })
  end
  for _, window in ipairs(lines[1] and vim.fn.win_findbuf(buffer) or {}) do
    -- Going by way of the last line scrolls as many of them into sight as fit.
    vim.api.nvim_win_set_cursor(window, { lines[#lines], 0 })
    vim.api.nvim_win_set_cursor(window, { lines[1], 0 })
  end
end

function View:put_out()
  for _, buffer in ipairs(vim.tbl_filter(vim.api.nvim_buf_is_loaded, self.lit)) do
    vim.api.nvim_buf_clear_namespace(buffer, NAMESPACE, 0, -1)
  end
  self.lit = {}
end

--- The pane that has the cursor leads, also when a result comes late.
function View:follow()
  local current = vim.api.nvim_get_current_buf()
  local is_pane = vim.iter(self.links):any(function(link)
    return link.lines[current] ~= nil
  end)
  if is_pane or current == self.panes.file then
    self.leader = { buffer = current, line = vim.fn.line('.') }
  end
  self:put_out()
  for buffer, lines in pairs(links.counterparts(self.links, self.leader.buffer, self.leader.line)) do
    if vim.api.nvim_buf_is_loaded(buffer) then
      light(buffer, lines)
      table.insert(self.lit, buffer)
    end
  end
end

---@param title string
function View:set_title(title)
  scratch.set_title(self.panes.spirv, ('%s: %s'):format(scratch.name_of(self.panes.file), title))
end

---@param cause string
function View:keep_stale(cause)
  self:set_title(self.diff and 'STALE, since ' .. cause or cause)
end

function View:is_whole()
  return self.panes.ir or vim.api.nvim_buf_line_count(self.panes.file) <= LONGEST_WHOLE_FILE
end

---@param buffer integer?
---@param items table[]?
---@param field string
local function fill(buffer, items, field)
  if buffer and items and vim.api.nvim_buf_is_valid(buffer) then
    scratch.fill(buffer, vim.tbl_map(function(item)
      return item.value and ('%s  ; » %s'):format(item[field], item.value) or item[field]
    end, items))
  end
end

--- Opens the file that the debug info of IR names, unless it is in sight.
---@param diff spirv_lens.Diff
local function show_source(diff)
  local row = vim.iter(diff.spirv):find(function(each)
    return each.source ~= nil
  end)
  local buffer = row and vim.fn.bufadd(row.source.file)
  if buffer and #vim.fn.win_findbuf(buffer) == 0 then
    vim.api.nvim_open_win(buffer, false, { split = 'left', win = -1 })
  end
end

--- Takes a new output, unless there is none or a line is half typed.
---@param diff spirv_lens.Diff
function View:take(diff)
  local broken = vim.iter(diff.diagnostics):find(function(each)
    return each.severity == 'error' and vim.startswith(each.code, 'syntax/')
  end)
  local title = diff.backend .. (#diff.spirv == 0 and ' writes no SPIR-V for this text' or '')
  if broken and self.diff then
    return self:keep_stale(('line %d has a syntax error'):format(broken.line))
  elseif #diff.spirv == 0 and not diff.ir then
    return self:keep_stale(title)
  elseif not self.diff then
    show_source(diff)
  end
  self.diff, self.links = diff, links.of(diff, self.panes)
  fill(self.panes.spirv, diff.spirv, 'readable')
  fill(self.panes.ir, diff.ir, 'text')
  if self.panes.ir then
    scratch.set_title(self.panes.ir, diff.clang or '')
  end
  self:set_title(title .. (diff.extent == 'remainder' and ', of what compiles without the faults' or ''))
  self:follow()
end

function View:refresh()
  local parameters = server.place(self.panes.file, not self:is_whole() and self.line or nil)
  parameters.partial = true
  server.request(self.panes.file, 'spirvLens/diff', parameters, function(diff)
    if vim.api.nvim_buf_is_valid(self.panes.spirv) then
      self:take(diff)
    end
  end, function(message)
    self:keep_stale(message)
  end)
end

function View:refresh_soon()
  local refresh = vim.schedule_wrap(function()
    if vim.api.nvim_buf_is_valid(self.panes.spirv) and vim.api.nvim_buf_is_loaded(self.panes.file) then
      self:refresh()
    end
  end)
  self.timer:start(PAUSE_MS, 0, refresh)
end

function View:moved()
  self:follow()
  if vim.api.nvim_get_current_buf() == self.panes.file then
    self.line = vim.fn.line('.')
    if not self:is_whole() and #self.lit == 0 then
      self:refresh_soon()
    end
  end
end

function View:watch()
  local group = vim.api.nvim_create_augroup('spirv-lens.view.' .. self.panes.spirv, {})
  ---@param events vim.api.keyset.events[]
  ---@param buffer integer? Any if nil.
  ---@param callback fun()
  local function on(events, buffer, callback)
    vim.api.nvim_create_autocmd(events, { group = group, buffer = buffer, callback = callback })
  end
  on({ 'TextChanged', 'TextChangedI' }, self.panes.file, function()
    self:refresh_soon()
  end)
  on({ 'CursorMoved', 'CursorMovedI' }, nil, function()
    self:moved()
  end)
  on({ 'BufWipeout' }, self.panes.spirv, function()
    self.timer:close()
    vim.api.nvim_del_augroup_by_id(group)
    self:put_out()
    vim.schedule(function()
      if self.panes.ir and vim.api.nvim_buf_is_valid(self.panes.ir) then
        vim.api.nvim_buf_delete(self.panes.ir, { force = true })
      end
    end)
  end)
  scratch.on_compiled(self.panes.file, group, function()
    self:refresh_soon()
  end)
end

function M.open()
  local file, line = vim.api.nvim_get_current_buf(), vim.fn.line('.')
  if vim.bo.buftype ~= '' or not (vim.bo.filetype == 'llvm' or server.is_source(file)) then
    server.say('this needs a file of LLVM IR, OpenCL C or HLSL')
    return
  end
  vim.api.nvim_set_hl(0, 'SpirvLensCounterpart', { link = 'Visual', default = true })
  local panes = { file = file, spirv = scratch.open(file, 'SPIR-V', 'spvasm', false) }
  -- Each window opens right beside the file's, so this one comes between them.
  panes.ir = server.is_source(file) and scratch.open(file, 'IR', 'llvm', false) or nil
  local leader, timer = { buffer = file, line = line }, assert(vim.uv.new_timer())
  local view = setmetatable({ panes = panes, links = {}, lit = {}, leader = leader, line = line, timer = timer }, View)
  view:set_title('Compiling…')
  view:watch()
  view:refresh()
end

return M
