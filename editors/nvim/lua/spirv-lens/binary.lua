--- Opens a .spv file as its disassembly.
local scratch = require('spirv-lens.scratch')
local server = require('spirv-lens.server')

local M = {}

---@param buffer integer
function M.read(buffer)
  local command = { server.program(), 'format', '--', vim.api.nvim_buf_get_name(buffer) }
  local has_started, process = pcall(vim.system, command, { text = true })
  local result = has_started and process:wait() or { code = 1, stderr = server.REMEDY }
  local text = result.code == 0 and result.stdout or '; ' .. result.stderr
  vim.bo[buffer].swapfile = false
  vim.bo[buffer].readonly = false
  scratch.fill(buffer, vim.split(text, '\n', { trimempty = true }))
  vim.bo[buffer].readonly = true
  vim.bo[buffer].filetype = result.code == 0 and 'spvasm' or ''
  -- Even `:write!` must not put the text in place of the binary.
  vim.api.nvim_create_autocmd('BufWriteCmd', {
    group = vim.api.nvim_create_augroup('spirv-lens.binary.' .. buffer, {}),
    buffer = buffer,
    callback = function()
      server.say('this is a disassembly, and is not written; `spirv-lens format` prints it')
    end,
  })
end

return M
