use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{Opcode, Type};

use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("cast/punned-access") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let (pointer, accessed) = at.access().filter(|_| check.is_shader())?;
    let pointee = check.pointee(pointer)?;
    let leading: Vec<&Type> = check.module.leading_types(&pointee).collect();
    let size = |ty: &Type| check.layout().store_size(ty);
    // The backend reaches a first member, and converts what a vector is loaded from or stored to.
    let converts = matches!(accessed, Type::Vector(_))
        && (size(accessed) <= size(&pointee) || matches!(pointee, Type::Vector(_)));
    if leading.contains(&accessed)
        || converts
        || leading.iter().any(|ty| matches!(ty, Type::Target(_)))
    {
        return None;
    }
    let verb = match at.opcode {
        Opcode::Load => "loads",
        Opcode::Store => "stores",
        _ => "updates",
    };
    let message = format!(
        "this {verb} {} through {}, which points to {}",
        code(accessed),
        check.quote(pointer),
        code(&pointee)
    );
    let finding = RULE.finding(Claim::Refused, at.span, message);
    let finding = finding
        .note("logical addressing has no pointer casts, and nothing at offset 0 has that type");
    let Some(&actual) = leading.last().filter(|actual| {
        actual.is_number() && accessed.is_number() && size(actual) == size(accessed)
    }) else {
        return Some(finding);
    };
    Some(finding.fix(
        format!("Access it as {actual}, and bitcast the value"),
        convert_value(check, at, accessed, actual),
    ))
}

fn convert_value(check: &Check, at: &At, accessed: &Type, actual: &Type) -> Option<Vec<Edit>> {
    let (index, instruction) = at.instruction?;
    let (bits, next_line) =
        (check.fresh_name(&format!("bits.{index}")), check.next_line(instruction));
    let first = &at.operands[0];
    match at.opcode {
        Opcode::Store => Some(vec![
            Edit::insert(
                at.span.start,
                format!(
                    "{bits} = bitcast {} to {actual}{next_line}",
                    check.text(first.full_span())
                ),
            ),
            Edit::replace(check.span(first.full_span()), format!("{actual} {bits}")),
        ]),
        Opcode::Load => {
            let name = check.function?.local(instruction.result?).span;
            let head = Span::new(name.end, first.start);
            let retyped =
                check.text(head).replacen(&format!(" {accessed}"), &format!(" {actual}"), 1);
            let cast =
                format!("{next_line}{} = bitcast {actual} {bits} to {accessed}", check.text(name));
            (!name.is_empty()).then(|| {
                vec![
                    Edit::replace(
                        check.span(Span::new(name.start, head.end)),
                        format!("{bits}{retyped}"),
                    ),
                    Edit::insert(check.span(instruction.full_span()).end, cast),
                ]
            })
        }
        _ => None,
    }
}
