--- Read-only buffers beside the user's.
local M = {}

---@param buffer integer
---@param lines string[]
function M.fill(buffer, lines)
  local flat = vim.tbl_map(function(line)
    return (line:gsub('\n', ' '))
  end, lines)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, flat)
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].modified = false
end

--- Opens a window on the right, which `q` closes. One of the same name makes way for it.
---@param name string
---@param filetype string
---@param enter boolean
---@return integer buffer
---@return integer window
function M.open(name, filetype, enter)
  name = 'spirv-lens://' .. name
  for _, old in ipairs(vim.api.nvim_list_bufs()) do
    if vim.api.nvim_buf_get_name(old) == name then
      vim.api.nvim_buf_delete(old, { force = true })
    end
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, name)
  local window = vim.api.nvim_open_win(buffer, enter, { split = 'right' })
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].modeline = false
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].filetype = filetype
  vim.wo[window][0].wrap = filetype == 'markdown'
  vim.keymap.set('n', 'q', '<C-w>c', { buffer = buffer, desc = 'Close' })
  return buffer, window
end

return M
