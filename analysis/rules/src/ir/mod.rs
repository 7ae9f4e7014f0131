//! The rules for LLVM IR. What they predict is what LLVM 22 does.

mod access_chain;
mod address_spaces;
mod builtin;
mod call;
mod capability;
mod cast;
mod check;
mod context;
mod control_flow;
mod driver;
mod edits;
mod global;
mod memory;
mod output;
mod released;
mod shader;
mod stage_calls;
mod syntax;
mod type_search;
mod types;
mod walk;

use spirv_lens_base::Span;
use spirv_lens_llvm::{Instruction, ItemId, Module, Opcode, Type};

#[doc(hidden)]
pub use self::builtin::read::BuiltinRead;
pub use self::builtin::read::describe_builtin_read;
use self::check::{At, Check};
pub use self::context::{Context, Shared};
pub use self::driver::{check_item, check_module, check_output, functions_to_map, needs_output};
#[doc(hidden)]
pub use self::driver::{deduplicate, holds_in_output};
pub use self::output::Output;
pub use self::released::{judge, settle};
use crate::{Claim, Finding};

type OperationHook = fn(&Check, &At) -> Option<Finding>;
type TypeHook = fn(&Check, &Type, Span) -> Option<Finding>;

const CALLS: &[Opcode] = &[Opcode::Call, Opcode::Invoke, Opcode::CallBr];
/// A call may be one of `memcpy`.
const ACCESSES: &[Opcode] =
    &[Opcode::Load, Opcode::Store, Opcode::AtomicRmw, Opcode::CmpXchg, Opcode::Call];

/// A rule is the hooks that it fills in.
struct Rule {
    code: &'static str,
    /// It is about what LLVM's parser refuses, so it holds for every target.
    is_portable: bool,
    /// Sees each instruction and each constant expression. In dead code, its finding becomes a
    /// warning.
    operation: Option<OperationHook>,
    /// If there are any, `operation` sees only these, which saves time. A debug build checks that
    /// it has no finding for another.
    opcodes: &'static [Opcode],
    /// Sees each unusual type, also inside other types, where an item first uses it. Whether it
    /// has a finding may depend on the type and the target, but not on the item.
    ty: Option<TypeHook>,
    /// Sees each top-level item.
    item: Option<fn(&Check) -> Vec<Finding>>,
    /// Sees the module as a whole, for a fault that spans items.
    module: Option<fn(&Context) -> Vec<Finding>>,
    /// Keeps those of the rule's findings that hold in the module as a whole, as in a function that
    /// an entry point calls, and may add to them. It gets all at once, to read the module once.
    in_module: Option<fn(&Module, &mut Vec<Finding>)>,
    /// Sees what llc wrote.
    output: Option<fn(&Output) -> Vec<Finding>>,
    /// Tells whether one of the rule's findings holds in an output that the tools accept, and may
    /// add to it.
    holds_in: Option<fn(&Output, &mut Finding) -> bool>,
}

impl Rule {
    const fn new(code: &'static str) -> Self {
        Self {
            code,
            is_portable: false,
            operation: None,
            opcodes: &[],
            ty: None,
            item: None,
            module: None,
            in_module: None,
            output: None,
            holds_in: None,
        }
    }

    fn sees(&self, opcode: Opcode) -> bool {
        self.opcodes.is_empty() || self.opcodes.contains(&opcode)
    }

    /// `span` is a span of the file: [`At::span`], or what [`Check::span`] gives.
    fn finding(&self, claim: Claim, span: Span, message: impl Into<String>) -> Finding {
        Finding {
            is_about_syntax: self.is_portable,
            ..Finding::new(claim, self.code, span, message)
        }
    }

    /// "`what` needs the extension `extension`". The engine adds the fix that enables it.
    fn missing_extension(&self, claim: Claim, span: Span, what: &str, extension: &str) -> Finding {
        let message = format!("{what} needs the extension {extension}");
        self.finding(claim, span, message).needs(extension)
    }
}

/// The instruction that a finding is about, with its function.
fn instruction_of<'a>(module: &'a Module, finding: &Finding) -> Option<(ItemId, &'a Instruction)> {
    let start = finding.site?.start;
    let id = module.item_at(start);
    let function = module[id].function()?;
    let index = function.instruction_at(start - module.start(id))?;
    Some((id, &function.instructions()[index]))
}

/// Where two have an error for one instruction, the earlier one is shown.
static RULES: &[&Rule] = &[
    &syntax::undefined_name::RULE,
    &syntax::duplicate_name::RULE,
    &types::operand_mismatch::RULE,
    &types::handle::RULE,
    &builtin::binding::RULE,
    &builtin::stage::RULE,
    &builtin::misaligned_offset::RULE,
    &builtin::load_shape::RULE,
    &builtin::store::RULE,
    &builtin::variable_type::RULE,
    &cast::constant_to_generic::RULE,
    &cast::address_space::RULE,
    &cast::between_named_spaces::RULE,
    &cast::in_shader::RULE,
    &cast::bitcast::RULE,
    &cast::pointer_integer::RULE,
    &cast::punned_access::RULE,
    &cast::initializer_pointee::RULE,
    &call::kernel::RULE,
    &call::spec_constant_composite::RULE,
    &call::signature::RULE,
    &call::variadic::RULE,
    &call::numthreads::RULE,
    &builtin::arguments::RULE,
    &builtin::constant_argument::RULE,
    &builtin::unlowered::RULE,
    &builtin::mangled_name::RULE,
    &access_chain::first_index::RULE,
    &access_chain::source_type::RULE,
    &access_chain::byte_offset::RULE,
    &access_chain::dynamic_offset::RULE,
    &access_chain::partial_copy::RULE,
    &access_chain::fill::RULE,
    &access_chain::first_element::RULE,
    &access_chain::padded_array::RULE,
    &access_chain::wrong_offset::RULE,
    &access_chain::untyped::RULE,
    &capability::float_atomic::RULE,
    &capability::function_pointer::RULE,
    &capability::inline_assembly::RULE,
    &capability::variable_length_array::RULE,
    &capability::variable_pointer::RULE,
    &capability::printf::RULE,
    &capability::extension_builtin::RULE,
    &capability::integer_width::RULE,
    &capability::bfloat::RULE,
    &capability::storage_class::RULE,
    &capability::device::RULE,
    &types::vector_size::RULE,
    &types::runtime_array::RULE,
    &types::float_width::RULE,
    &memory::read_only::RULE,
    &memory::widened_store::RULE,
    &memory::atomic_ordering::RULE,
    &memory::semantics::RULE,
    &memory::block_layout::RULE,
    &global::used_list::RULE,
    &global::default_address_space::RULE,
    &global::generic::RULE,
    &global::circular_initializer::RULE,
    &global::address_in_aggregate::RULE,
    &global::weak_alias::RULE,
    &global::decorations::RULE,
    &global::stage_variable::RULE,
    &global::shared_initializer::RULE,
    &global::linkage::RULE,
    &control_flow::recursion::RULE,
    &control_flow::irreducible::RULE,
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
