if vim.g.loaded_spirv_lens then
  return
end
vim.g.loaded_spirv_lens = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('spirv-lens needs Neovim 0.11 or later', vim.log.levels.WARN)
  return
end

-- Neovim takes a .ll file for LifeLines unless its first lines look like LLVM's own output.
vim.filetype.add({ extension = { ll = 'llvm', LL = 'llvm', spvasm = 'spvasm', SPVASM = 'spvasm' } })

local group = vim.api.nvim_create_augroup('spirv-lens', {})

-- Not before the first such file: by then the user's configuration has had its say on the command.
vim.api.nvim_create_autocmd('FileType', {
  group = group,
  pattern = { 'llvm', 'spvasm' },
  callback = function(event)
    require('spirv-lens.server').start(event.buf)
  end,
})

vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile' }, {
  group = group,
  pattern = { '*.cl', '*.clcpp', '*.hlsl', '*.CL', '*.CLCPP', '*.HLSL' },
  callback = function(event)
    require('spirv-lens.server').start_for_source(event.buf)
  end,
})

vim.api.nvim_create_autocmd('BufReadCmd', {
  group = group,
  pattern = '*.spv',
  callback = function(event)
    require('spirv-lens.binary').read(event.buf)
  end,
})

vim.api.nvim_create_user_command('SpirvLens', function(command)
  require('spirv-lens.commands').run(command.fargs)
end, {
  nargs = '*',
  desc = 'Show the SPIR-V or the passes, explain a fault, or choose the target',
  complete = function(typed, line)
    return require('spirv-lens.commands').complete(typed, line)
  end,
})
