use spirv_lens_llvm::{Opcode, Value};

use crate::ir::{At, CALLS, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: CALLS, operation: Some(check), ..Rule::new("capability/inline-assembly") };

const EXTENSION: &str = "SPV_INTEL_inline_assembly";

fn check(check: &Check, at: &At) -> Option<Finding> {
    if at.opcode != Opcode::Call {
        return None;
    }
    let callee = at.operands.first()?;
    if callee.value != Value::InlineAssembly || check.has_extension(EXTENSION) {
        return None;
    }
    let finding = RULE.missing_extension(Claim::Refused, at.span, "inline assembly", EXTENSION);
    if let Some(assembly) = check.view().inline_assembly(callee)
        && assembly.is_compiler_barrier()
    {
        return Some(finding.note("for a compiler barrier, use a `fence`"));
    }
    Some(finding)
}
