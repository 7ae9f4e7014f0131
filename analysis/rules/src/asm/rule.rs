//! What a rule is, and how it words a finding.

use spirv_lens_base::Span;
use spirv_lens_spirv::asm::{ChunkId, Inst, Operand};

use super::context::Context;
use super::summary::Summary;
use crate::wording::code;
use crate::{Claim, Finding};

pub(super) type InstructionHook = for<'a> fn(&Context<'a>, Inst<'a>) -> Option<Finding>;
type ChunkHook = fn(&Context, ChunkId) -> Vec<Finding>;
type ModuleHook = fn(&Context, &[&Summary]) -> Vec<Finding>;

/// A rule is the hooks that it fills in.
pub(super) struct Rule {
    pub code: &'static str,
    /// Sees each instruction whose operands fit the grammar.
    pub instruction: Option<InstructionHook>,
    /// Sees each function, and each run of instructions outside functions.
    pub chunk: Option<ChunkHook>,
    /// Sees the summary of each chunk.
    pub module: Option<ModuleHook>,
}

impl Rule {
    pub const fn new(code: &'static str) -> Self {
        Self { code, instruction: None, chunk: None, module: None }
    }

    /// What spirv-val will reject, at `span` inside `instruction`.
    pub fn error(&self, instruction: Inst, span: Span, message: impl Into<String>) -> Finding {
        self.finding(Claim::Invalid, instruction, span, message)
    }

    /// What spirv-val will reject, at an operand or the result type of `instruction`.
    pub fn error_on(
        &self,
        instruction: Inst,
        operand: &Operand,
        message: impl Into<String>,
    ) -> Finding {
        self.error(instruction, instruction.span_of(operand), message)
    }

    /// A finding with any claim, at `span` inside `instruction`.
    pub fn finding(
        &self,
        claim: Claim,
        instruction: Inst,
        span: Span,
        message: impl Into<String>,
    ) -> Finding {
        Finding { site: Some(instruction.span()), ..Finding::new(claim, self.code, span, message) }
    }
}

/// A type by its id and in full, as in `` `%v4` (`<4 x f32>`) ``. An id that already spells the
/// type, such as `%f32`, stands alone.
pub(super) fn describe(ty: Inst) -> String {
    let name = ty.name();
    let spelled = ty.spelled();
    if name[1..] == spelled { code(name) } else { format!("{} ({})", code(name), code(spelled)) }
}
