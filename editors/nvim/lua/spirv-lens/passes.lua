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
---@field lines { text: string, line: integer|vim.NIL|nil, change: 'kept'|'added'|'removed' }[]

---@param steps spirv_lens.Step[]
---@param followed integer
---@return string[] texts
---@return integer[] marked The positions of the texts that are for the followed line.
local function render(steps, followed)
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
        table.insert(texts, SIGNS[line.change] .. line.text)
        if line.line == followed then
          table.insert(marked, #texts)
        end
      end
    end
    table.insert(texts, '')
  end
  return texts, marked
end

function M.open()
  local source, line = vim.api.nvim_get_current_buf(), vim.fn.line('.')
  server.request(source, 'spirvLens/passes', server.place(source, line), function(passes)
    local texts, marked = render(passes.steps, line)
    local buffer, window = scratch.open(source, 'passes', 'diff', true)
    scratch.fill(buffer, texts)
    for _, position in ipairs(marked) do
      vim.api.nvim_buf_set_extmark(buffer, NAMESPACE, position - 1, 0, { sign_text = '▶', line_hl_group = 'CursorLine' })
    end
    vim.wo[window][0].wrap = true
    vim.wo[window][0].linebreak = true
    vim.wo[window][0].winbar = ('%s: line %d through the passes; ]] and [[ step'):format(passes.backend, line)
    vim.keymap.set('n', ']]', '<Cmd>call search("^@@", "W")<CR>zt', { buffer = buffer, desc = 'Next pass' })
    vim.keymap.set('n', '[[', '<Cmd>call search("^@@", "bW")<CR>zt', { buffer = buffer, desc = 'Pass before' })
  end)
end

return M
