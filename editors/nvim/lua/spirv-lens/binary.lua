--- Opens a .spv file as its disassembly.
local scratch = require('spirv-lens.scratch')
local server = require('spirv-lens.server')

local M = {}

--- A watcher would miss a file that is replaced by a rename.
local POLL_MS = 1000

---@param buffer integer
local function disassemble(buffer)
  local command = { server.program(), 'format', '--', vim.api.nvim_buf_get_name(buffer) }
  local has_started, process = pcall(vim.system, command, { text = true })
  local result = has_started and process:wait() or { code = 1, stderr = server.REMEDY }
  local text = result.code == 0 and result.stdout or '; ' .. result.stderr
  vim.bo[buffer].swapfile = false
  vim.bo[buffer].readonly = false
  scratch.fill(buffer, vim.split(text, '\n', { trimempty = true }))
  vim.bo[buffer].readonly = true
  if result.code == 0 and vim.bo[buffer].filetype ~= 'spvasm' then
    vim.bo[buffer].filetype = 'spvasm'
  end
end

---@param buffer integer
function M.read(buffer)
  disassemble(buffer)
  local group = vim.api.nvim_create_augroup('spirv-lens.binary.' .. buffer, {})
  local poll = assert(vim.uv.new_fs_poll())
  poll:start(vim.api.nvim_buf_get_name(buffer), POLL_MS, vim.schedule_wrap(function()
    if vim.api.nvim_buf_is_loaded(buffer) then
      disassemble(buffer)
    end
  end))
  vim.api.nvim_create_autocmd('BufUnload', {
    group = group,
    buffer = buffer,
    once = true,
    callback = function()
      poll:close()
    end,
  })
  -- Even `:write!` must not put the text in place of the binary.
  vim.api.nvim_create_autocmd('BufWriteCmd', {
    group = group,
    buffer = buffer,
    callback = function()
      server.say('this is a disassembly, and is not written; `spirv-lens format` prints it')
    end,
  })
end

return M
