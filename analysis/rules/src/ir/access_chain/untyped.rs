use spirv_lens_llvm::Opcode;

use super::{Chain, constant_index};
use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: &[Opcode::GetElementPtr],
    operation: Some(check),
    ..Rule::new("access-chain/untyped")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let chain = Chain::of(check, at)?;
    let offset = chain.byte_offset?.integer()?;
    let path = check.layout().path_to(&chain.pointee, offset).ok()?;
    let selected = code(&path.last()?.selected);
    let member = code(check.spell_path(&path));
    let base = chain.describe_base(check);
    let message = format!("byte offset {offset} is {member} ({selected}) of {base}");
    let finding = RULE.finding(Claim::Advice, at.span, message).into_note();

    let indices = path.iter().filter_map(|step| step.index).map(constant_index);
    Some(finding.fix("Rewrite as a typed getelementptr", chain.retyped(check, at, indices)))
}
