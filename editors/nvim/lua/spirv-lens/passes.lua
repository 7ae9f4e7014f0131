--- The passes that change the function at the cursor, each as a diff.
local scratch = require('spirv-lens.scratch')
local server = require('spirv-lens.server')

local M = {}

local SIGNS = { kept = ' ', added = '+', removed = '-' }
local NAMESPACE = vim.api.nvim_create_namespace('spirv-lens.passes')

---@class spirv_lens.Step
---@field title string
---@field explanation string|vim.NIL|nil
---@field failure string|vim.NIL|nil
---@field intrinsics { name: string, explanation: string }[]
---@field lines { text: string, readable: string?, line: integer|vim.NIL|nil, change: 'kept'|'added'|'removed' }[]

---@param steps spirv_lens.Step[]
---@param followed integer
---@param is_raw boolean
---@return string[] texts
---@return integer[] marked The positions of the texts that are for the followed line.
local function render(steps, followed, is_raw)
  local texts, marked = {}, {}
  for number, step in ipairs(steps) do
    table.insert(texts, ('@@ %d/%d  %s @@'):format(number, #steps, step.title))
    if type(step.explanation) == 'string' then
      table.insert(texts, '# ' .. step.explanation)
    end
    for _, intrinsic in ipairs(step.intrinsics) do
      table.insert(texts, ('# %s: %s'):format(intrinsic.name, intrinsic.explanation))
    end
    if type(step.failure) == 'string' then
      table.insert(texts, '! It fails here: ' .. step.failure)
    else
      for _, line in ipairs(step.lines) do
        table.insert(texts, SIGNS[line.change] .. (not is_raw and line.readable or line.text))
        if line.line == followed then
          table.insert(marked, #texts)
        end
      end
    end
    table.insert(texts, '')
  end
  return texts, marked
end

---@class spirv_lens.Trail
---@field file integer
---@field mark integer An extmark that keeps to the followed line through edits.
---@field buffer integer
---@field is_raw boolean

---@param file integer
---@return boolean
local function has_syntax_error(file)
  return vim.iter(vim.diagnostic.get(file, { severity = vim.diagnostic.severity.ERROR })):any(function(each)
    return vim.startswith(tostring(each.code), 'syntax/')
  end)
end

---@param trail spirv_lens.Trail
local function refresh(trail)
  local line = vim.api.nvim_buf_get_extmark_by_id(trail.file, NAMESPACE, trail.mark, {})[1] + 1
  local function set_title(title)
    scratch.set_title(trail.buffer, ('%s: %s'):format(scratch.name_of(trail.file), title))
  end
  local is_empty = vim.api.nvim_buf_line_count(trail.buffer) == 1
  if not is_empty and has_syntax_error(trail.file) then
    return set_title('STALE, since it has a syntax error')
  end
  server.request(trail.file, 'spirvLens/passes', server.place(trail.file, line), function(passes)
    if not vim.api.nvim_buf_is_valid(trail.buffer) then
      return
    end
    local texts, marked = render(passes.steps, line, trail.is_raw)
    vim.api.nvim_buf_clear_namespace(trail.buffer, NAMESPACE, 0, -1)
    scratch.fill(trail.buffer, texts)
    for _, position in ipairs(marked) do
      vim.api.nvim_buf_set_extmark(trail.buffer, NAMESPACE, position - 1, 0, { sign_text = '▶', line_hl_group = 'CursorLine' })
    end
    set_title(('line %d through the passes of %s; ]] and [[ step, r is raw'):format(line, passes.backend))
  end, function(message)
    set_title(is_empty and message or 'STALE, since ' .. message)
  end)
end

---@param trail spirv_lens.Trail
local function watch(trail)
  local group = vim.api.nvim_create_augroup('spirv-lens.passes.' .. trail.buffer, {})
  scratch.on_compiled(trail.file, group, function()
    refresh(trail)
  end)
  vim.api.nvim_create_autocmd('BufWipeout', {
    group = group,
    buffer = trail.buffer,
    callback = function()
      vim.api.nvim_del_augroup_by_id(group)
    end,
  })
end

---@param form? string `raw` keeps the numbers that llc prints.
function M.open(form)
  local file = vim.api.nvim_get_current_buf()
  server.in_function(file, vim.fn.line('.'), function(line)
    local buffer, window = scratch.open(file, 'passes', 'diff', true)
    local mark = vim.api.nvim_buf_set_extmark(file, NAMESPACE, line - 1, 0, {})
    local trail = { file = file, mark = mark, buffer = buffer, is_raw = form == 'raw' }
    vim.wo[window][0].wrap = true
    vim.wo[window][0].linebreak = true
    vim.keymap.set('n', ']]', '<Cmd>call search("^@@", "W")<CR>zt', { buffer = buffer, desc = 'Next pass' })
    vim.keymap.set('n', '[[', '<Cmd>call search("^@@", "bW")<CR>zt', { buffer = buffer, desc = 'Pass before' })
    vim.keymap.set('n', 'r', function()
      trail.is_raw = not trail.is_raw
      refresh(trail)
    end, { buffer = buffer, desc = 'Names or raw numbers' })
    scratch.set_title(buffer, 'Following the passes…')
    watch(trail)
    refresh(trail)
  end)
end

return M
