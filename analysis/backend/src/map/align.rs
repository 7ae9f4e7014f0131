//! Carries the tags of a function's machine IR over to its instructions in the output.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};
use spirv_lens_llvm::{ItemId, Module, Name};
use spirv_lens_spirv::{Binary, Instruction, Op};

use super::{Link, Origin, Site};
use crate::compiler::BINARY;
use crate::rewrite::Tagged;
use crate::{Backend, Error, mir};

/// After this, the rest of a function that differs wildly from its slice is left to inference.
const LONGEST_ALIGNMENT: Duration = Duration::from_secs(5);

/// The opcodes of a function's body as the tagged run selected them, each with the IR instruction
/// that it is for.
pub(crate) struct Trace {
    pub function: ItemId,
    opcodes: Vec<Op>,
    sources: Vec<Option<usize>>,
}

impl Backend {
    /// Compiles a tagged slice. If it fails, the functions that were selected before that are still
    /// traced.
    pub(crate) fn trace(&self, module: &Module, functions: &[ItemId]) -> Result<Vec<Trace>, Error> {
        if !self.has_passes() {
            let tagged = Tagged::for_output(module, functions);
            let output =
                self.build(&tagged.text)?.and_then(|bytes| Binary::decode(&bytes).ok());
            return Ok(output
                .iter()
                .flat_map(|output| {
                    output
                        .functions()
                        .into_iter()
                        .filter_map(|range| Trace::by_lines(output, range, &tagged))
                })
                .collect());
        }
        let tagged = Tagged::for_dumps(module, functions);
        let run = self.run_compiler(&tagged.text, &[BINARY, "-print-after=finalize-isel"])?;
        let trace = |function: mir::Function| {
            let source = |instruction: &mir::Instruction| tagged.instruction(instruction.tag?);
            let id = match function.name {
                "" => function.instructions.iter().find_map(source)?.0,
                name => {
                    module.find_global(&Name::text(name)).filter(|id| functions.contains(id))?
                }
            };
            let step = |instruction: &mir::Instruction| {
                let op = instruction.op().filter(|&op| stays_in_body(op))?;
                Some((
                    op,
                    source(instruction).filter(|&(item, _)| item == id).map(|(_, index)| index),
                ))
            };
            let (opcodes, sources) = function.instructions.iter().filter_map(step).unzip();
            Some(Trace { function: id, opcodes, sources })
        };
        Ok(mir::functions(&run.stderr).into_iter().filter_map(trace).collect())
    }
}

impl Trace {
    /// The translator has no machine IR to print, and writes each tag as an `OpLine`.
    fn by_lines(output: &Binary, range: Range<usize>, tagged: &Tagged) -> Option<Self> {
        let is_debug_info = |each: &Instruction| {
            each.is(Op::ExtInst)
                && each
                    .id(0)
                    .and_then(|set| output.definition(set)?.string(0))
                    .is_some_and(|set| set.to_lowercase().contains("debug"))
        };
        let (mut function, mut source, mut steps) = (None, None, Vec::new());
        for instruction in output.instructions[range].iter().filter(|each| !is_debug_info(each)) {
            match instruction.op() {
                Some(Op::Line) => {
                    source = instruction.integer(1).and_then(|tag| tagged.instruction(tag as u32))
                }
                Some(Op::NoLine | Op::Label) => source = None,
                _ => {}
            }
            function = function.or(source.map(|(item, _)| item));
            steps.extend(
                instruction
                    .op()
                    .filter(|&op| stays_in_body(op))
                    .map(|op| (op, source.map(|(_, index)| index))),
            );
        }
        let (opcodes, sources) = steps.into_iter().unzip();
        Some(Self { function: function?, opcodes, sources })
    }

    /// Links those of a function's `instructions` that pair up with a tagged one.
    ///
    /// The two can differ: in a slice a pointer may be deduced otherwise, and so need other casts.
    pub fn align(&self, instructions: &[Instruction], links: &mut [Option<Link>]) {
        let (positions, opcodes) = body(instructions);
        let deadline = Some(Instant::now() + LONGEST_ALIGNMENT);
        for step in
            capture_diff_slices_deadline(Algorithm::Myers, &self.opcodes, &opcodes, deadline)
        {
            let DiffOp::Equal { old_index, new_index, len } = step else { continue };
            for (source, &position) in
                self.sources[old_index..][..len].iter().zip(&positions[new_index..])
            {
                links[position] = source.map(|index| Link {
                    item: self.function,
                    site: Site::Instruction(index),
                    origin: Origin::Exact,
                });
            }
        }
    }

    pub fn matches(&self, instructions: &[Instruction]) -> bool {
        body(instructions).1 == self.opcodes
    }
}

fn body(instructions: &[Instruction]) -> (Vec<usize>, Vec<Op>) {
    let ops = instructions
        .iter()
        .enumerate()
        .filter_map(|(position, instruction)| Some((position, instruction.op()?)));
    ops.filter(|&(_, op)| stays_in_body(op)).unzip()
}

/// Whether machine IR has the instruction where the output has it. The rest is hoisted, reordered
/// or added later.
fn stays_in_body(op: Op) -> bool {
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
