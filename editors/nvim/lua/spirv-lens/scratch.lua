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

---@param buffer integer
---@return string
function M.name_of(buffer)
  return vim.fs.basename(vim.api.nvim_buf_get_name(buffer))
end

---@param buffer integer
---@param title string
function M.set_title(buffer, title)
  for _, window in ipairs(vim.fn.win_findbuf(buffer)) do
    vim.wo[window][0].winbar = title:gsub('%%', '%%%%'):gsub('\n', ' ') .. '%<'
  end
end

--- Calls back when the tools are done with a file: after an edit, or a change of the target or the
--- compiler.
---@param file integer
---@param group integer
---@param callback fun()
function M.on_compiled(file, group, callback)
  vim.api.nvim_create_autocmd('User', {
    group = group,
    pattern = { 'SpirvLensCompiled', 'SpirvLensChecked' },
    callback = function(event)
      if event.data.buffer == file then
        callback()
      end
    end,
  })
end

--- Opens a window on the right, which `q` closes. The same view of the same file makes way for it.
---@param file integer
---@param name string
---@param filetype string
---@param enter boolean
---@return integer buffer
---@return integer window
function M.open(file, name, filetype, enter)
  name = ('spirv-lens://%d/%s of %s'):format(file, name, M.name_of(file))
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
  vim.wo[window][0].scrolloff = 5
  vim.keymap.set('n', 'q', '<C-w>c', { buffer = buffer, desc = 'Close' })
  return buffer, window
end

return M
