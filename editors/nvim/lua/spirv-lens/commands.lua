--- The subcommands of :SpirvLens.
local server = require('spirv-lens.server')

local M = {}

local TRIPLES = { 'spirv64', 'spirv32', 'spirv1.6-unknown-vulkan1.3-compute', 'spirv1.6-unknown-vulkan1.3-pixel', 'auto' }

---@param code? string By default that of the diagnostic on the cursor's line.
local function explain(code)
  local buffer = vim.api.nvim_get_current_buf()
  local diagnostic = vim.diagnostic.get(buffer, { lnum = vim.fn.line('.') - 1 })[1]
  if not code and not diagnostic then
    server.say('this line has no diagnostic to explain')
    return
  end
  server.request(buffer, 'spirvLens/explain', { code = code or diagnostic.code }, function(page)
    local scratch = require('spirv-lens.scratch')
    scratch.fill(scratch.open(buffer, 'rule', 'markdown', true), vim.split(page.markdown, '\n'))
  end)
end

---@param triple? string
local function target(triple)
  if triple then
    server.set_checked('triple', triple == 'auto' and '' or triple)
  else
    vim.ui.select(TRIPLES, { prompt = 'Triple' }, function(chosen)
      if chosen then
        target(chosen)
      end
    end)
  end
end

---@param name? string
local function backend(name)
  if name then
    server.set_checked('backend', name == 'auto' and '' or vim.fs.normalize(name))
    return
  end
  server.request(vim.api.nvim_get_current_buf(), 'spirvLens/backends', vim.empty_dict(), function(tools)
    local function describe(tool)
      return ('%-18s %s'):format(tool.name, tool.path)
    end
    vim.ui.select(tools, { prompt = 'Backend', format_item = describe }, function(tool)
      if tool then
        backend(tool.path)
      end
    end)
  end)
end

local function values()
  local is_on = not server.get('values')
  server.set('values', is_on)
  if is_on then
    vim.lsp.inlay_hint.enable(true, { bufnr = 0 })
  end
end

---@type table<string, { run: fun(argument?: string), values?: string[] }>
local SUBCOMMANDS = {
  spirv = { run = require('spirv-lens.view').open },
  passes = { run = require('spirv-lens.passes').open, values = { 'raw' } },
  values = { run = values },
  explain = { run = explain },
  target = { run = target, values = TRIPLES },
  backend = { run = backend, values = { 'llc', 'clang', 'llvm-spirv', 'auto' } },
}

---@param words string[]
function M.run(words)
  local subcommand = SUBCOMMANDS[words[1] or 'spirv']
  if subcommand then
    subcommand.run(words[2])
  else
    server.say(('there is no `%s`; try %s'):format(words[1], table.concat(M.complete('', ''), ', ')))
  end
end

---@param typed string
---@param line string
---@return string[]
function M.complete(typed, line)
  local subcommand = SUBCOMMANDS[line:match('^%s*%S+%s+(%S+)%s')]
  local words = vim.tbl_keys(SUBCOMMANDS)
  if subcommand then
    words = subcommand.values or {}
  end
  local matching = vim.tbl_filter(function(word)
    return vim.startswith(word, typed)
  end, words)
  table.sort(matching)
  return matching
end

return M
