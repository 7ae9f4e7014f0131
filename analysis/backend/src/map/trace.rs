//! Compiles a tagged slice, and reads which IR instruction each selected one is for.

use spirv_lens_llvm::{ItemId, Module, Name};
use spirv_lens_spirv::{Binary, Instruction, Op};

use crate::backend::Backend;
use crate::compiler::BINARY;
use crate::error::Error;
use crate::mir::{self, PRINT_CHANGED};
use crate::rewrite::Tagged;

/// A function's body as the tagged run has selected it.
pub(crate) struct Trace {
    pub function: ItemId,
    /// Only those for which [`stays_in_body`] holds.
    pub opcodes: Vec<Op>,
    /// For each opcode, the index of the IR instruction that it is for.
    pub sources: Vec<Option<usize>>,
}

impl Backend {
    /// If llc fails on the slice, the functions that were selected before that are still traced.
    pub(crate) fn trace(&self, module: &Module, functions: &[ItemId]) -> Result<Vec<Trace>, Error> {
        if !self.has_passes() {
            return self.trace_by_output(module, functions);
        }
        let tagged = Tagged::for_dumps(module, functions);
        let run = self.run_compiler(
            &tagged.text,
            &[BINARY, PRINT_CHANGED, "-filter-passes=instruction-select"],
        )?;
        let mut traces = Vec::new();
        for dumped in mir::functions(&run.stderr) {
            if let Some(id) = identify(module, &dumped, &tagged)
                && functions.contains(&id)
            {
                traces.push(read_machine_ir(id, &dumped, &tagged));
            }
        }
        Ok(traces)
    }

    /// The translator has no machine IR to print, and writes each tag as an `OpLine`.
    fn trace_by_output(&self, module: &Module, functions: &[ItemId]) -> Result<Vec<Trace>, Error> {
        let tagged = Tagged::for_output(module, functions);
        let Some(bytes) = self.build(&tagged.text)? else { return Ok(Vec::new()) };
        let Ok(output) = Binary::decode(&bytes) else { return Ok(Vec::new()) };
        let mut traces = Vec::new();
        for range in output.functions() {
            traces.extend(read_lines(&output, &output.instructions[range], &tagged));
        }
        Ok(traces)
    }
}

/// The function of the IR that has been dumped. An unnamed one is known by its first tag.
fn identify(module: &Module, dumped: &mir::Function, tagged: &Tagged) -> Option<ItemId> {
    if !dumped.name.is_empty() {
        return module.find_global(&Name::text(dumped.name));
    }
    let (function, _) =
        dumped.instructions.iter().find_map(|each| tagged.instruction(each.tag?))?;
    Some(function)
}

fn read_machine_ir(function: ItemId, dumped: &mir::Function, tagged: &Tagged) -> Trace {
    let mut opcodes = Vec::new();
    let mut sources = Vec::new();
    for instruction in &dumped.instructions {
        if let Some(op) = instruction.op()
            && stays_in_body(op)
        {
            opcodes.push(op);
            sources.push(instruction.tag.and_then(|tag| tagged.instruction_in(function, tag)));
        }
    }
    Trace { function, opcodes, sources }
}

/// Reads the `code` of one function of the `output`. `None` if it has no tags.
fn read_lines(output: &Binary, code: &[Instruction], tagged: &Tagged) -> Option<Trace> {
    let mut function = None;
    let mut opcodes = Vec::new();
    let mut sources = Vec::new();
    // An `OpLine` holds for all that follows it in its block.
    let mut source = None;
    for instruction in code {
        let Some(op) = instruction.op() else { continue };
        if op == Op::Line {
            source = None;
            if let Some(tag) = instruction.integer(1)
                && let Some((item, index)) = tagged.instruction(tag as u32)
            {
                function.get_or_insert(item);
                source = Some(index);
            }
        } else if matches!(op, Op::NoLine | Op::Label) {
            source = None;
        }
        if stays_in_body(op) && !is_debug_info(output, instruction) {
            opcodes.push(op);
            sources.push(source);
        }
    }
    Some(Trace { function: function?, opcodes, sources })
}

/// Whether it is from an extended set such as `OpenCL.DebugInfo.100`, which only the tagged output
/// has.
fn is_debug_info(output: &Binary, instruction: &Instruction) -> bool {
    if instruction.is(Op::ExtInst)
        && let Some(set) = instruction.id(0)
        && let Some(import) = output.definition(set)
        && let Some(name) = import.string(0)
    {
        return name.to_lowercase().contains("debug");
    }
    false
}

/// Whether machine IR has the instruction where the output has it. The rest is hoisted, reordered
/// or added later.
pub(super) fn stays_in_body(op: Op) -> bool {
    let is_moved = matches!(
        op,
        Op::Variable
            | Op::Undef
            | Op::Function
            | Op::FunctionParameter
            | Op::FunctionEnd
            | Op::EntryPoint
            | Op::ExecutionMode
            | Op::ExecutionModeId
            | Op::Extension
            | Op::Capability
    );
    !(is_moved || op.is_type() || op.is_constant() || op.is_annotation() || op.is_debug())
}
