//! Carries the tags of a trace over to the function's instructions in the output.
//!
//! The two can differ: in a slice a pointer may be deduced otherwise, and so need other casts. So
//! their opcodes are paired as `diff` pairs lines.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};
use spirv_lens_spirv::{Instruction, Op};

use super::link::{Link, Origin, Site};
use super::trace::{Trace, stays_in_body};

/// After this, the rest of a function that differs wildly from its slice is left to inference.
const LONGEST_ALIGNMENT: Duration = Duration::from_secs(5);

/// Links those instructions of a function's `code` that pair up with a tagged one.
pub(super) fn link(trace: &Trace, code: &[Instruction], links: &mut [Option<Link>]) {
    let (positions, opcodes): (Vec<usize>, Vec<Op>) = comparable(code).unzip();
    let deadline = Some(Instant::now() + LONGEST_ALIGNMENT);
    for run in capture_diff_slices_deadline(Algorithm::Myers, &trace.opcodes, &opcodes, deadline) {
        let DiffOp::Equal { old_index, new_index, len } = run else { continue };
        for offset in 0..len {
            let Some(index) = trace.sources[old_index + offset] else { continue };
            let site = Site::Instruction(index);
            links[positions[new_index + offset]] =
                Some(Link { item: trace.function, site, origin: Origin::Exact });
        }
    }
}

pub(super) fn is_same_code(trace: &Trace, code: &[Instruction]) -> bool {
    comparable(code).map(|(_, op)| op).eq(trace.opcodes.iter().copied())
}

/// The opcodes that a trace would have too, each with its position in `code`.
fn comparable(code: &[Instruction]) -> impl Iterator<Item = (usize, Op)> {
    code.iter()
        .enumerate()
        .filter_map(|(position, instruction)| Some((position, instruction.op()?)))
        .filter(|&(_, op)| stays_in_body(op))
}
