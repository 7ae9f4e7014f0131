local M = {}

--- The backend's version and state for a status line. Empty in a buffer that spirv-lens does not check.
---@return string
function M.status()
  return vim.b.spirv_lens_status or ''
end

return M
