-- Drives the plugin in a real Neovim: `nvim -l tests/run.lua`, with spirv-lens and spirv-as on PATH.
local plugin = vim.fs.dirname(vim.fs.dirname(vim.fn.fnamemodify(arg[0], ':p')))
local samples = plugin .. '/../../samples/'

--- Only keeps a broken test from hanging the rest. No test that passes depends on it.
local PATIENCE_MS = tonumber(vim.env.PATIENCE_MS) or 240000
local POLL_MS = 50

--- The editors that the running test has started.
local channels = {}

--- A new Neovim, which shares no files with any other.
local function start(...)
  local command = { vim.v.progpath, '--clean', '--embed', '--headless', '-n', '--cmd', 'set rtp^=' .. plugin }
  local spy = 'lua said = {}; vim.notify = function(message) table.insert(said, message) end'
  local home = vim.fn.tempname()
  local env = { XDG_STATE_HOME = home .. '/state', XDG_CACHE_HOME = home .. '/cache' }
  local channel = vim.fn.jobstart(vim.list_extend(command, { '--cmd', spy, ... }), { rpc = true, env = env })
  table.insert(channels, channel)
  local editor = {}
  function editor.get(code)
    return vim.rpcrequest(channel, 'nvim_exec_lua', 'return ' .. code, {})
  end
  --- Returns before the keys have had their effect, so `expect` has to follow.
  function editor.keys(keys)
    vim.rpcrequest(channel, 'nvim_input', keys)
  end
  --- Waits until the value of `code` contains `text`. Until then the code may also fail, as it does
  --- for a window that is not open yet.
  function editor.expect(code, text)
    local value
    local function has_it()
      local has_run, result = pcall(editor.get, code)
      value = vim.inspect(result)
      return has_run and value:find(text, 1, true) ~= nil
    end
    local is_met = vim.wait(PATIENCE_MS, has_it, POLL_MS)
    assert(is_met, ('no `%s` in %s: %s'):format(text, code, value))
  end
  return editor
end

local function stop_editors()
  for _, channel in ipairs(channels) do
    vim.fn.jobstop(channel)
  end
  vim.fn.jobwait(channels, PATIENCE_MS)
  channels = {}
end

--- Starts an editor whose language server has this configuration, given as Lua.
local function start_configured(configuration, ...)
  return start('--cmd', ("lua vim.lsp.config('spirv_lens', %s)"):format(configuration), ...)
end

local STATUS = 'require("spirv-lens").status()'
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
  editor.keys('q/%sum<CR>')
  -- Moving the cursor closes a hover, and drops one that is on its way.
  editor.expect('vim.fn.expand("<cWORD>")', '%sum')
  editor.keys('K')
  editor.expect(SCREEN, 'Points to `float`')
  editor.keys('7G:lua vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.edit end })<CR>')
  editor.expect('vim.fn.getline(1)', '--spirv-ext=+SPV_EXT_shader_atomic_float_add')
  editor.expect(MESSAGES, '{}')
end

tests['the SPIR-V follows the cursor, an edit and the target'] = function()
  local editor = start(samples .. 'saxpy.ll')
  editor.expect(STATUS, 'ready, ran 1 function')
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
  editor.expect(STATUS, 'spirv64v1.2')
end

for file, fault in pairs({
  ['mask.cl'] = { line = 3, spirv = 'OpSLessThan', ir = 'icmp slt', code = 'capability/float-atomic', typed = 'atomic_fetch_add((global atomic_float *)masks, 1.0f);' },
  ['lowest_bit.hlsl'] = { line = 8, spirv = 'FindILsb', ir = 'firstbitlow', code = 'memory/semantics', typed = '__builtin_hlsl_group_memory_barrier_with_group_sync();' },
}) do
  tests[file .. ' has its faults on their lines, and three panes'] = function()
    local editor = start(samples .. 'source/' .. file)
    editor.expect(MESSAGES, fault.line .. ' miscompile/value')
    editor.expect('{ #vim.lsp.get_clients({ bufnr = 0, method = "textDocument/hover" }) }', '{ 0 }')
    editor.keys(':SpirvLens spirv<CR>' .. fault.line .. 'G')
    editor.expect(lit(2), fault.ir)
    editor.expect(lit(3), fault.spirv)
    editor.keys('<C-w>b/OpLoad.*Aligned [48]<CR>')
    editor.expect(lit(2), 'load i')
    editor.keys('<C-w>t7Go' .. fault.typed .. '<Esc>')
    editor.expect(MESSAGES, '8 ' .. fault.code)
  end
end

tests['sources can be turned off'] = function()
  local editor = start_configured('{ settings = { spirvLens = { noSources = true } } }', '-O', samples .. 'source/mask.cl', samples .. 'saxpy.ll')
  editor.expect('vim.b[vim.fn.winbufnr(2)].spirv_lens_status', 'ready')
  editor.expect('{ #vim.lsp.get_clients({ bufnr = vim.fn.winbufnr(1) }) }', '{ 0 }')
end

tests['a check is linked to its match, and is marked once it is broken'] = function()
  local editor = start(samples .. 'lit/increment.ll')
  editor.expect(STATUS, 'ready')
  editor.keys(':SpirvLens spirv<CR>8G')
  editor.expect(lit(2), '%next = OpIAdd')
  editor.keys('8G0fAcwSub<Esc>')
  editor.expect(MESSAGES, '8 test/check')
  editor.keys('u')
  editor.expect(MESSAGES, '{}')
end

tests['the passes are diffs'] = function()
  local editor = start(samples .. 'saxpy.ll')
  editor.expect(STATUS, 'ready')
  editor.keys('13G:SpirvLens passes<CR>')
  editor.expect(SCREEN, '-  %px = getelementptr')
  editor.keys(']]')
  editor.expect('vim.fn.getline(".")', 'emit intrinsics')
  editor.expect('vim.fn.getcompletion("SpirvLens p", "cmdline")', '{ "passes" }')
  editor.expect('vim.fn.getcompletion("SpirvLens target spirv3", "cmdline")', '{ "spirv32" }')
end

tests['a binary opens as disassembly, and stays a binary'] = function()
  local path = vim.fn.tempname() .. '.spv'
  assert(vim.system({ 'spirv-as', samples .. 'blur.spvasm', '-o', path }):wait().code == 0, 'spirv-as has failed')
  local bytes = vim.fn.readblob(path)
  local editor = start(path)
  editor.expect(SCREEN, 'OpControlBarrier')
  editor.expect(STATUS, 'SPIRV-Tools')
  editor.keys(':write!<CR>')
  editor.expect('said', 'is not written')
  assert(vim.fn.readblob(path) == bytes, 'the binary has changed')

  local other = table.concat(vim.fn.readfile(samples .. 'blur.spvasm'), '\n'):gsub('LocalSize 64', 'LocalSize 8')
  vim.system({ 'spirv-as', '-', '-o', path .. '.new' }, { stdin = other }):wait()
  assert(vim.uv.fs_rename(path .. '.new', path))
  editor.expect(SCREEN, 'LocalSize 8')
end

tests['a missing server is said once'] = function()
  local editor = start_configured("{ cmd = { 'absent' } }", '-O', samples .. 'saxpy.ll', samples .. 'lights.ll')
  editor.expect('{ vim.v.vim_did_enter }', '{ 1 }')
  editor.expect('said', 'cargo install')
  editor.expect('{ #said }', '{ 1 }')
end

tests['a wrong llc is said once'] = function()
  local configuration = "{ settings = { spirvLens = { llc = 'absent' } } }"
  local editor = start_configured(configuration, '-O', samples .. 'saxpy.ll', samples .. 'lights.ll')
  -- A second message could come until both files have been checked.
  for window = 1, 2 do
    editor.expect(('vim.b[vim.fn.winbufnr(%d)].spirv_lens_status'):format(window), 'no backend')
  end
  editor.expect('said', 'the setting `spirvLens.llc` is wrong')
  editor.expect('{ #said }', '{ 1 }')
end

tests['another program as the server is said once, and mending it recovers'] = function()
  local editor = start_configured("{ cmd = { 'spirv-as', 'lsp' } }", '-O', samples .. 'saxpy.ll', samples .. 'lights.ll')
  editor.expect('said', 'which is not spirv-lens')
  editor.expect('{ #said }', '{ 1 }')
  editor.keys(":lua vim.lsp.config('spirv_lens', { cmd = { 'spirv-lens', 'lsp' } })<CR>:edit<CR>")
  editor.expect(STATUS, 'ready')
  editor.get('vim.lsp.get_clients()[1]:stop(true)')
  editor.expect(STATUS, 'is not running')
end

tests['a misspelt triple is not taken'] = function()
  local editor = start(samples .. 'saxpy.ll')
  editor.expect(STATUS, 'ready')
  editor.keys(':SpirvLens target spirv-unknown-vulcan-compute<CR>')
  editor.expect('said', 'did you mean `vulkan`')
  editor.expect(STATUS, 'spirv64')
end

tests['the views name their file, follow it, and are stale while a line is half typed'] = function()
  local editor = start(samples .. 'saxpy.ll')
  local titles = 'vim.tbl_map(function(window) return vim.wo[window].winbar end, vim.api.nvim_list_wins())'
  editor.expect(STATUS, 'ready')
  editor.keys(':SpirvLens spirv<CR>:SpirvLens passes<CR>')
  editor.expect(titles, 'saxpy.ll: line 6 through the passes')
  editor.expect(SCREEN, 'OpTypePointer CrossWorkgroup, ')
  editor.keys('r')
  editor.expect(SCREEN, 'OpTypePointer 5, ')
  editor.keys('<C-w>t17Go%twice = fmul flo<Esc>')
  editor.expect(titles, 'saxpy.ll: STALE, since line 18 has a syntax error')
  editor.expect(titles, 'saxpy.ll: STALE, since it has a syntax error')
  editor.expect(SCREEN, '%scaled = OpFMul %f32')
  editor.keys('Aat %a, %a<Esc>')
  editor.expect(SCREEN, '   %twice = fmul float %a, %a')
  editor.expect(titles, 'saxpy.ll: LLVM')
end

tests['the values of a run are hints'] = function()
  local editor = start(samples .. 'tour/7-wrong-code.ll')
  editor.expect(STATUS, 'ready')
  editor.keys(':SpirvLens spirv<CR>:SpirvLens values<CR>')
  editor.expect('vim.lsp.inlay_hint.get({ bufnr = 0 })', '-1.0; the other side has 1.0')
  editor.expect(SCREEN, '1.0; the other side has -1.0')
end

tests['the log reaches the log of Neovim'] = function()
  local editor = start_configured("{ settings = { spirvLens = { log = 'info' } } }", samples .. 'saxpy.ll')
  editor.expect('vim.fn.readfile(vim.lsp.log.get_filename())', 'INFO ran')
end

tests['health and help'] = function()
  local editor = start('-c', 'checkhealth spirv-lens')
  editor.expect(SCREEN, 'OK llc: LLVM')
  local folder = vim.fn.tempname()
  vim.fn.mkdir(folder)
  vim.uv.fs_copyfile(plugin .. '/doc/spirv-lens.txt', folder .. '/spirv-lens.txt')
  vim.cmd.helptags(folder)
  assert(table.concat(vim.fn.readfile(folder .. '/tags')):find(':SpirvLens'), 'the help has no tag')
end

local failures = 0
for name, test in vim.spairs(tests) do
  local has_passed, reason = pcall(test)
  stop_editors()
  if has_passed then
    io.write(('ok   %s\n'):format(name))
  else
    io.write(('FAIL %s: %s\n'):format(name, reason))
    failures = failures + 1
  end
end
os.exit(failures == 0 and 0 or 1)
