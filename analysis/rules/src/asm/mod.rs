//! The rules for SPIR-V assembly. Each error is one that spirv-as or spirv-val gives too.
//!
//! There is a folder for each family of rules, and in it a file for each rule. The files beside
//! this one are what the rules share.

mod access_chain;
mod builtin;
mod call;
mod capability;
mod cast;
mod context;
mod control_flow;
mod declared;
mod decorations;
mod edits;
mod global;
mod memory;
mod needs;
mod released;
mod rule;
mod summary;
mod syntax;
mod types;

use std::sync::LazyLock;

use spirv_lens_spirv::asm::ChunkId;

pub use self::builtin::opencl::{Unmangled, opencl_builtin};
pub(crate) use self::capability::device::first_use_of_capability;
pub use self::context::Context;
pub use self::declared::Declared;
pub use self::needs::needs_of;
pub use self::released::settle;
use self::rule::{InstructionHook, Rule, describe};
pub use self::summary::Summary;
use crate::Finding;

/// The findings that depend only on this chunk, on the definitions that it names, and on what the
/// module declares.
pub fn check_chunk(context: &Context, chunk: ChunkId) -> Vec<Finding> {
    static INSTRUCTION_HOOKS: LazyLock<Vec<InstructionHook>> =
        LazyLock::new(|| RULES.iter().filter_map(|rule| rule.instruction).collect());

    let mut findings = Vec::new();
    for instruction in context.module.instructions_of(chunk) {
        if instruction.is_sound() {
            findings.extend(INSTRUCTION_HOOKS.iter().find_map(|hook| hook(context, instruction)));
        }
    }
    for hook in RULES.iter().filter_map(|rule| rule.chunk) {
        findings.extend(hook(context, chunk));
    }
    findings
}

/// The findings that depend on the module as a whole. `summaries` has one for each chunk.
pub fn check_module(context: &Context, summaries: &[&Summary]) -> Vec<Finding> {
    let hooks = RULES.iter().filter_map(|rule| rule.module);
    hooks.flat_map(|hook| hook(context, summaries)).collect()
}

/// Keeps the first finding for each subject, in the order of the text.
#[doc(hidden)]
pub fn deduplicate(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| finding.diagnostic.span.start);
    Finding::merge_by(findings, |finding| Some((finding.diagnostic.code, finding.subject.clone()?)))
}

/// The order matters: an instruction gets only the finding of the first `instruction` hook that has
/// one for it.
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
    &cast::shape::RULE,
    &cast::copy_logical::RULE,
    &cast::rounding_mode::RULE,
    &access_chain::index::RULE,
    &access_chain::result_type::RULE,
    &access_chain::base::RULE,
    &access_chain::array_length::RULE,
    &access_chain::raw::RULE,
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
    &control_flow::merge::RULE,
    &memory::semantics::RULE,
    &memory::block_layout::RULE,
    &global::interface::RULE,
    &global::stage_variable::RULE,
    &capability::environment::RULE,
    &capability::conflict::RULE,
    &capability::missing::RULE,
    &capability::missing_extension::RULE,
    &capability::version::RULE,
    &capability::unused::RULE,
    &capability::device::RULE,
];

#[cfg(test)]
mod tests {
    #[test]
    fn every_rule_has_a_page() {
        for rule in super::RULES {
            assert!(crate::Page::find(rule.code).is_some(), "{}", rule.code);
        }
    }
}
