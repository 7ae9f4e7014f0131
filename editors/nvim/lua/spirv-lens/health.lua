local server = require('spirv-lens.server')

local M = {}

function M.check()
  vim.health.start('spirv-lens')
  if vim.fn.executable(server.program()) == 0 then
    vim.health.error(('there is no program `%s`'):format(server.program()), server.REMEDY)
    return
  end
  local report = vim.system({ server.program(), 'doctor' }, { text = true }):wait().stdout or ''
  for _, tool in ipairs(vim.split(report, '\n\n', { trimempty = true })) do
    local verdict = tool:match('^[^\n]*')
    if vim.endswith(verdict, 'missing') then
      vim.health.warn(verdict, vim.trim(tool:sub(#verdict + 1)))
    elseif verdict:find('not found', 1, true) then
      vim.health.info(verdict)
    else
      vim.health.ok(verdict)
    end
  end
end

return M
