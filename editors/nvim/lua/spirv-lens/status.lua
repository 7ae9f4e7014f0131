--- Keeps what the server says of its backend, for the status line.
local M = {}

---@class spirv_lens.Status
---@field uri string
---@field state 'busy'|'ready'|'missing'|'off'
---@field backend string|vim.NIL|nil
---@field target string|vim.NIL|nil

local ITEM = "%{get(b:,'spirv_lens_status','')}  "
--- What Neovim 0.11 shows while 'statusline' is empty.
local BUILT_IN = '%<%f %h%w%m%r%=%-14.(%l,%c%V%) %P'

---@param status spirv_lens.Status
function M.update(status)
  local buffer = vim.uri_to_bufnr(status.uri)
  local texts = { missing = 'no backend', off = 'backend off' }
  vim.b[buffer].spirv_lens_status = texts[status.state]
    or ('%s %s: %s'):format(status.backend, (tostring(status.target):gsub('%-unknown', '')), status.state)
  -- A status line that the user has set is left alone.
  local default = vim.api.nvim_get_option_info2('statusline', {}).default
  local left, right = (default == '' and BUILT_IN or tostring(default)):match('^(.-%%=)(.*)$')
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    if vim.wo[window].statusline == default then
      vim.wo[window][0].statusline = left .. ITEM .. right
    end
  end
  vim.cmd.redrawstatus({ bang = true })
  if status.state == 'ready' then
    vim.api.nvim_exec_autocmds('User', { pattern = 'SpirvLensChecked', data = { buffer = buffer } })
  end
end

return M
