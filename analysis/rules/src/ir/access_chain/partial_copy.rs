use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("access-chain/partial-copy") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let [to, from, length, ..] = at.arguments() else { return None };
    if !check.is_shader() || !at.calls("llvm.memcpy") && !at.calls("llvm.memmove") {
        return None;
    }
    let (target, source) = check.pointee(to).zip(check.pointee(from))?;
    let size = check.layout().size(&source)?;
    let message = match length.integer() {
        _ if target != source => format!("this copies {} into {}", code(&source), code(&target)),
        Some(length) if length.cast_unsigned() == size => return None,
        _ => format!(
            "this copies {} bytes of {}, which has {size}",
            check.quote(length),
            code(&source)
        ),
    };
    let note = "logical addressing copies whole objects of one type only: copy all of it, or load and store the parts";
    Some(RULE.finding(Claim::Refused, at.span, message).note(note))
}
