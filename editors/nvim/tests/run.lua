-- Drives the plugin in a real Neovim: `nvim -l tests/run.lua`, with spirv-lens and spirv-as on PATH.
local plugin = vim.fs.dirname(vim.fs.dirname(vim.fn.fnamemodify(arg[0], ':p')))
local samples = plugin .. '/../../samples/'

local function start(...)
  local command = { vim.v.progpath, '--clean', '--embed', '--headless', '-n', '--cmd', 'set rtp^=' .. plugin }
  local spy = 'lua said = {}; vim.notify = function(message) table.insert(said, message) end'
  local channel = vim.fn.jobstart(vim.list_extend(command, { '--cmd', spy, ... }), { rpc = true })
  local editor = {}
  function editor.get(code)
    return vim.rpcrequest(channel, 'nvim_exec_lua', 'return ' .. code, {})
  end
  function editor.keys(keys)
    vim.rpcrequest(channel, 'nvim_input', keys)
  end
  --- Waits until the value of `code` contains `text`.
  function editor.expect(code, text)
    local value
    local function has_it()
      value = vim.inspect(editor.get(code))
      return value:find(text, 1, true) ~= nil
    end
    assert(vim.wait(60000, has_it, 50), ('no `%s` in %s: %s'):format(text, code, value))
  end
  function editor.quit()
    vim.fn.jobstop(channel)
  end
  return editor
end

local MESSAGES = 'vim.tbl_map(function(each) return each.lnum + 1 .. " " .. each.code end, vim.diagnostic.get(0))'
local SCREEN = 'vim.tbl_map(function(window) return vim.fn.getbufline(vim.fn.winbufnr(window), 1, "$") end, vim.api.nvim_list_wins())'

--- The texts of the lines that are lit in a window.
local function lit(window)
  return ([[vim.tbl_map(function(mark) return vim.fn.getbufline(vim.fn.winbufnr(%d), mark[2] + 1)[1] end,
    vim.api.nvim_buf_get_extmarks(vim.fn.winbufnr(%d), vim.api.nvim_create_namespace('spirv-lens'), 0, -1, {}))]]):format(window, window)
end

local tests = {}

tests['a fault is shown, explained and fixed'] = function()
  local editor = start(samples .. 'tour/6-capabilities.ll')
  editor.expect(MESSAGES, '7 capability/float-atomic')
  editor.expect('vim.api.nvim_eval_statusline(vim.wo.statusline, { maxwidth = 300 }).str', '-O0: ready')
  editor.keys('7G:SpirvLens explain<CR>')
  editor.expect(SCREEN, '# capability/float-atomic')
  editor.keys('q/%sum<CR>K')
  editor.expect(SCREEN, 'Points to `float`')
  editor.keys('7G:lua vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.edit end })<CR>')
  editor.expect('vim.fn.getline(1)', '--spirv-ext=+SPV_EXT_shader_atomic_float_add')
  editor.expect(MESSAGES, '{}')
  return editor
end

tests['the SPIR-V follows the cursor, an edit and the target'] = function()
  local editor = start(samples .. 'saxpy.ll')
  editor.expect('require("spirv-lens").status()', 'ready')
  editor.keys(':SpirvLens spirv<CR>17G')
  editor.expect(lit(2), '%scaled = OpFMul')
  editor.keys('15G')
  editor.expect(lit(2), '%vx = OpLoad')
  editor.keys('17G0fmcwdiv<Esc>')
  editor.expect(lit(2), '%scaled = OpFDiv')
  editor.keys('<C-w>l/OpStore<CR>')
  editor.expect(lit(1), 'store float %sum')
  editor.expect('{ vim.bo.modifiable, vim.fn.line(".", vim.fn.win_getid(1)) }', 'false, 19')
  editor.get('vim.api.nvim_buf_set_text(vim.fn.winbufnr(1), 17, 10, 17, 13, { "sub" })')
  editor.get('vim.api.nvim_exec_autocmds("TextChanged", { buffer = vim.fn.winbufnr(1) })')
  editor.expect(SCREEN, 'OpFSub')
  editor.expect(lit(1), 'store float %sum')
  editor.keys('<C-w>h:SpirvLens target spirv64v1.2<CR>:SpirvLens backend llc-21<CR>')
  editor.expect('vim.wo[vim.fn.win_getid(2)].winbar', 'LLVM 21')
  editor.expect('require("spirv-lens").status()', 'spirv64v1.2')
  return editor
end

tests['the passes are diffs'] = function()
  local editor = start(samples .. 'saxpy.ll')
  editor.expect('require("spirv-lens").status()', 'ready')
  editor.keys('13G:SpirvLens passes<CR>')
  editor.expect(SCREEN, '-  %px = getelementptr')
  editor.keys(']]')
  editor.expect('vim.fn.getline(".")', 'emit intrinsics')
  editor.expect('vim.fn.getcompletion("SpirvLens p", "cmdline")', '{ "passes" }')
  editor.expect('vim.fn.getcompletion("SpirvLens target spirv3", "cmdline")', '{ "spirv32" }')
  return editor
end

tests['a binary opens as disassembly, and stays a binary'] = function()
  local path = vim.fn.tempname() .. '.spv'
  assert(vim.system({ 'spirv-as', samples .. 'blur.spvasm', '-o', path }):wait().code == 0, 'spirv-as has failed')
  local bytes, editor = vim.fn.readblob(path), start(path)
  editor.expect(SCREEN, 'OpControlBarrier')
  editor.expect('require("spirv-lens").status()', 'SPIRV-Tools')
  editor.keys(':write!<CR>')
  editor.expect('said', 'is not written')
  assert(vim.fn.readblob(path) == bytes, 'the binary has changed')
  return editor
end

tests['a missing server or llc is said once'] = function()
  for setting, remedy in pairs({ ["cmd = { 'absent' }"] = 'cargo install', ["settings = { spirvLens = { llc = 'absent' } }"] = 'Install LLVM' }) do
    local editor = start('--cmd', ("lua vim.lsp.config('spirv_lens', { %s })"):format(setting), '-O', samples .. 'saxpy.ll', samples .. 'lights.ll')
    editor.expect('said', remedy)
    editor.expect('{ #said }', '{ 1 }')
    editor.quit()
  end
end

tests['health and help'] = function()
  local editor = start('-c', 'checkhealth spirv-lens')
  editor.expect(SCREEN, 'OK llc: LLVM')
  local folder = vim.fn.tempname()
  vim.fn.mkdir(folder)
  vim.uv.fs_copyfile(plugin .. '/doc/spirv-lens.txt', folder .. '/spirv-lens.txt')
  vim.cmd.helptags(folder)
  assert(table.concat(vim.fn.readfile(folder .. '/tags')):find(':SpirvLens'), 'the help has no tag')
  return editor
end

local failures = 0
for name, test in vim.spairs(tests) do
  local has_passed, outcome = pcall(test)
  io.write(('%s %s%s\n'):format(has_passed and 'ok  ' or 'FAIL', name, has_passed and '' or ': ' .. outcome))
  failures = failures + (has_passed and 0 or 1)
  if has_passed and outcome then
    outcome.quit()
  end
end
os.exit(failures == 0 and 0 or 1)
