---@type vim.lsp.Config
return {
  cmd = { 'spirv-lens', 'lsp' },
  filetypes = { 'llvm', 'spvasm' },
  root_markers = { 'spirv-lens.toml', '.git' },
  capabilities = { experimental = { spirvLens = true } },
  on_exit = function()
    -- Neovim forgets the client only after this.
    vim.defer_fn(require('spirv-lens.status').stopped, 100)
  end,
  handlers = {
    ['spirvLens/status'] = function(_, status)
      require('spirv-lens.status').update(status)
    end,
  },
  commands = {
    ['spirvLens.showSpirv'] = function(command)
      local place = command.arguments[1] --[[@as lsp.TextDocumentPositionParams]]
      vim.api.nvim_win_set_cursor(0, { place.position.line + 1, 0 })
      require('spirv-lens.view').open()
    end,
  },
}
