use spirv_lens_base::Edit;
use spirv_lens_llvm::{Opcode, Type};

use crate::ir::{At, Check, Rule, edits};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: &[Opcode::Store],
    operation: Some(check),
    ..Rule::new("access-chain/first-element")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    if at.opcode != Opcode::Store || !check.is_shader() {
        return None;
    }
    let (pointer, stored) = at.access()?;
    let pointee = check.pointee(pointer)?;
    // The backend finds the first member of a struct or a vector by itself.
    if !matches!(pointee, Type::Array(_)) || check.contains_target_type(&pointee) {
        return None;
    }
    let depth = check
        .module
        .leading_types(&pointee)
        .position(|ty| ty == stored)
        .filter(|&depth| depth > 0)?;
    let message = format!(
        "this stores {} through {}, which points to the whole {}",
        code(stored),
        check.quote(pointer),
        code(&pointee)
    );
    let finding = RULE.finding(Claim::Refused, at.span, message).note(
        "the backend goes down to the first element of an array for a load, but not for a store",
    );

    let (index, instruction) = at.instruction?;
    let first = edits::fresh_name(check, &format!("first.{index}"));
    let (base, zeros) = (check.text(pointer.full_span()), ", i32 0".repeat(depth + 1));
    let next_line = edits::next_line(check, instruction);
    let all = vec![
        Edit::insert(
            at.span.start,
            format!("{first} = getelementptr {pointee}, {base}{zeros}{next_line}"),
        ),
        Edit::replace(check.span(pointer.span), first),
    ];
    Some(finding.fix("Index the first element", all))
}
