//! The rules for SPIR-V assembly. Each error is one that spirv-as or spirv-val gives too.

mod access_chain;
mod builtin;
mod call;
mod capability;
mod cast;
mod context;
mod control_flow;
mod global;
mod released;
mod syntax;
mod types;

use std::sync::LazyLock;

use spirv_lens_base::Span;
use spirv_lens_spirv::asm::{ChunkId, Inst};

pub use self::builtin::opencl::{Unmangled, opencl_builtin};
pub use self::capability::needs::needs_of;
pub use self::context::{Context, Declared, Summary};
pub use self::released::settle;
use crate::wording::code;
use crate::{Claim, Finding};

type InstructionHook = for<'a> fn(&Context<'a>, Inst<'a>) -> Option<Finding>;
type ModuleHook = fn(&Context, &[&Summary]) -> Vec<Finding>;

/// A rule is the hooks that it fills in.
struct Rule {
    code: &'static str,
    /// Sees each instruction whose operands fit the grammar.
    instruction: Option<InstructionHook>,
    /// Sees each function, and each run of instructions outside functions.
    chunk: Option<fn(&Context, ChunkId) -> Vec<Finding>>,
    /// Sees the summary of each chunk.
    module: Option<ModuleHook>,
}

impl Rule {
    const fn new(code: &'static str) -> Self {
        Self { code, instruction: None, chunk: None, module: None }
    }

    /// What spirv-val will reject, at `span` inside `instruction`.
    fn error(&self, instruction: Inst, span: Span, message: impl Into<String>) -> Finding {
        self.finding(Claim::Invalid, instruction, span, message)
    }

    fn finding(
        &self,
        claim: Claim,
        instruction: Inst,
        span: Span,
        message: impl Into<String>,
    ) -> Finding {
        Finding { site: Some(instruction.span()), ..Finding::new(claim, self.code, span, message) }
    }
}

/// Of those that look at one instruction, only the first to find a fault in it is heard.
static RULES: &[&Rule] = &[
    &syntax::parse::RULE,
    &syntax::unknown_word::RULE,
    &syntax::undefined_name::RULE,
    &syntax::duplicate_name::RULE,
    &syntax::forward_reference::RULE,
    &syntax::section_order::RULE,
    &cast::conversion::RULE,
    &cast::address_space::RULE,
    &cast::bitcast::RULE,
    &cast::pointer_integer::RULE,
    &access_chain::index::RULE,
    &access_chain::result_type::RULE,
    &call::kernel::RULE,
    &call::signature::RULE,
    &types::composite::RULE,
    &types::operand_mismatch::RULE,
    &access_chain::alignment::RULE,
    &builtin::untyped_pointee::RULE,
    &builtin::variable_type::RULE,
    &control_flow::block::RULE,
    &control_flow::dominance::RULE,
    &control_flow::recursion::RULE,
    &global::interface::RULE,
    &capability::missing::RULE,
    &capability::missing_extension::RULE,
    &capability::version::RULE,
    &capability::unused::RULE,
    &capability::device::RULE,
];

/// The findings that depend only on this chunk, on the definitions that it names, and on what the
/// module declares.
pub fn check_chunk(context: &Context, chunk: ChunkId) -> Vec<Finding> {
    static HOOKS: LazyLock<Vec<InstructionHook>> =
        LazyLock::new(|| RULES.iter().filter_map(|rule| rule.instruction).collect());
    let sound = context.module.instructions_of(chunk).filter(|instruction| instruction.is_sound());
    let of_instructions =
        sound.filter_map(|instruction| HOOKS.iter().find_map(|hook| hook(context, instruction)));
    of_instructions
        .chain(RULES.iter().filter_map(|rule| rule.chunk).flat_map(|hook| hook(context, chunk)))
        .collect()
}

/// The findings that depend on the module as a whole. `summaries` has one for each chunk.
pub fn check_module(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    RULES.iter().filter_map(|rule| rule.module).flat_map(|hook| hook(context, summaries)).collect()
}

/// Keeps the first finding for each subject, in the order of the text.
#[doc(hidden)]
pub fn deduplicate(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.diagnostic.span.start);
    Finding::merge_by(findings, |finding| Some((finding.diagnostic.code, finding.subject.clone()?)))
}

/// A type by its id and in full, as in `` `%v4` (`<4 x f32>`) ``.
fn describe(ty: Inst) -> String {
    let (name, spelled) = (ty.name(), ty.spelled());
    if name[1..] == spelled { code(name) } else { format!("{} ({})", code(name), code(spelled)) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_rule_has_a_page() {
        for rule in super::RULES {
            assert!(crate::Page::find(rule.code).is_some(), "{}", rule.code);
        }
    }
}
