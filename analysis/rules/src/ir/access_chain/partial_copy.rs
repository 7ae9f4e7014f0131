use crate::ir::{At, CALLS, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: CALLS, operation: Some(check), ..Rule::new("access-chain/partial-copy") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let [to, from, length, ..] = at.arguments() else { return None };
    let is_copy = at.calls("llvm.memcpy") || at.calls("llvm.memmove");
    if !is_copy || !check.is_shader() {
        return None;
    }
    let target = check.pointee(to)?;
    let source = check.pointee(from)?;
    let size = check.layout().size(&source)?;
    let message = if target != source {
        format!("this copies {} into {}", code(&source), code(&target))
    } else if length.unsigned_integer() != Some(size) {
        format!("this copies {} bytes of {}, which has {size}", check.quote(length), code(&source))
    } else {
        return None;
    };
    let note = "logical addressing copies whole objects of one type only: copy all of it, or load \
                and store the parts";
    Some(RULE.finding(Claim::Refused, at.span, message).note(note))
}
