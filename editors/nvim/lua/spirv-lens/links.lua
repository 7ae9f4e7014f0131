--- Which lines of the panes go together: the source, the IR and the SPIR-V.
local M = {}

---@class spirv_lens.Row
---@field readable string
---@field line integer|vim.NIL|nil
---@field origin 'exact'|'inferred'|'module'
---@field checks integer[]? The lines of the checks that match it.
---@field ir_line integer? In a source file, where `line` is one of that, the line of its IR.
---@field source { file: string, line: integer }? In IR, the place that the debug info of `line` names.

---@class spirv_lens.Diff
---@field backend string
---@field extent 'whole'|'slice'|'remainder'
---@field spirv spirv_lens.Row[]
---@field diagnostics { line: integer, severity: string, code: string }[]
---@field clang string? For a source file, the command that has made its IR.
---@field ir { text: string, line: integer|vim.NIL|nil }[]?

--- The buffers of the user's file, and of the views of its IR and its SPIR-V.
---@class spirv_lens.Panes
---@field file integer
---@field ir integer? Only a source file has it.
---@field spirv integer

---@class spirv_lens.Link
---@field lines table<integer, integer[]> By buffer.
---@field is_declaration boolean The line is only the first to need the instruction, as with a type.

---@param line any
---@return integer[]
local function listed(line)
  return type(line) == 'number' and { line } or {}
end

---@param diff spirv_lens.Diff
---@param panes spirv_lens.Panes
---@return spirv_lens.Link[]
function M.of(diff, panes)
  local links = {}
  for index, row in ipairs(diff.spirv) do
    local lines = { [panes.spirv] = { index }, [panes.file] = vim.list_extend(listed(row.line), row.checks or {}) }
    if panes.ir then
      lines[panes.ir] = listed(row.ir_line)
    elseif row.source then
      lines[vim.fn.bufadd(row.source.file)] = { row.source.line }
    end
    table.insert(links, { lines = lines, is_declaration = row.origin == 'module' })
  end
  for index, code in ipairs(panes.ir and diff.ir or {}) do
    table.insert(links, { lines = { [panes.ir] = { index }, [panes.file] = listed(code.line) }, is_declaration = false })
  end
  return links
end

--- What goes with a line in the other panes: its own code, or else what it is the first to need.
---@param links spirv_lens.Link[]
---@param buffer integer
---@param line integer
---@return table<integer, integer[]>
function M.counterparts(links, buffer, line)
  local own, declarations = {}, {}
  for _, link in ipairs(links) do
    if vim.list_contains(link.lines[buffer] or {}, line) then
      table.insert(link.is_declaration and declarations or own, link)
    end
  end
  local found = {}
  for _, link in ipairs(own[1] and own or declarations) do
    for other, lines in pairs(link.lines) do
      for _, its in ipairs(other ~= buffer and lines or {}) do
        found[other] = found[other] or {}
        if not vim.list_contains(found[other], its) then
          table.insert(found[other], its)
        end
      end
    end
  end
  return found
end

return M
