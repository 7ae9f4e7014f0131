--- Keeps what the server says of its backend, for the status line.
local M = {}

---@class spirv_lens.Status
---@field uri string
---@field state 'busy'|'ready'|'missing'|'off'
---@field backend string|vim.NIL|nil
---@field target string|vim.NIL|nil
---@field running boolean|nil
---@field compared { summary: string, detail: string }|vim.NIL|nil

local ITEM = "%{get(b:,'spirv_lens_status','')}  "
--- What Neovim 0.11 shows while 'statusline' is empty.
local BUILT_IN = '%<%f %h%w%m%r%=%-14.(%l,%c%V%) %P'

---@param status spirv_lens.Status
---@return string
local function describe(status)
  if status.state == 'missing' then
    return 'no backend'
  elseif status.state == 'off' then
    return 'backend off'
  elseif type(status.backend) ~= 'string' then
    return 'not compiled'
  end
  local target = tostring(status.target):gsub('%-unknown', '')
  local state = status.running and 'running' or status.state
  if type(status.compared) == 'table' then
    state = state .. ', ' .. status.compared.summary
  end
  return ('%s %s: %s'):format(status.backend, target, state)
end

--- A status line that the user has set is left alone.
---@param buffer integer
local function add_to_status_lines(buffer)
  local default = vim.api.nvim_get_option_info2('statusline', {}).default
  local left, right = (default == '' and BUILT_IN or tostring(default)):match('^(.-%%=)(.*)$')
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    if vim.wo[window].statusline == default then
      vim.wo[window][0].statusline = left .. ITEM .. right
    end
  end
end

---@param status spirv_lens.Status
function M.update(status)
  local buffer = vim.uri_to_bufnr(status.uri)
  vim.b[buffer].spirv_lens_status = describe(status)
  add_to_status_lines(buffer)
  vim.cmd.redrawstatus({ bang = true })
  if status.running then
    vim.api.nvim_exec_autocmds('User', { pattern = 'SpirvLensCompiled', data = { buffer = buffer } })
  elseif status.state == 'ready' then
    vim.api.nvim_exec_autocmds('User', { pattern = 'SpirvLensChecked', data = { buffer = buffer } })
  end
end

--- A server has ended, so what it has said of its buffers no longer holds.
function M.stopped()
  for _, buffer in ipairs(vim.api.nvim_list_bufs()) do
    if vim.b[buffer].spirv_lens_status and not require('spirv-lens.server').client(buffer) then
      vim.b[buffer].spirv_lens_status = 'spirv-lens is not running'
    end
  end
  vim.cmd.redrawstatus({ bang = true })
end

return M
