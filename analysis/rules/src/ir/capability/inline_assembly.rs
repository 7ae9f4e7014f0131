use spirv_lens_llvm::{Opcode, Value};

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("capability/inline-assembly") };

const EXTENSION: &str = "SPV_INTEL_inline_assembly";

fn check(check: &Check, at: &At) -> Option<Finding> {
    let assembly = at
        .operands
        .first()
        .filter(|callee| at.opcode == Opcode::Call && callee.value == Value::InlineAssembly)?;
    let finding = RULE
        .finding(
            Claim::Refused,
            at.span,
            format!("inline assembly needs the extension {EXTENSION}"),
        )
        .needs(EXTENSION);
    let is_barrier = check.text(assembly.span).contains("\"\", \"~{memory}\"");
    check.lacks(EXTENSION).then(|| {
        if is_barrier { finding.note("for a compiler barrier, use a `fence`") } else { finding }
    })
}
