use spirv_lens_llvm::{Opcode, Operand, Type};

use super::Chain;
use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule {
    opcodes: &[Opcode::GetElementPtr],
    operation: Some(check),
    ..Rule::new("access-chain/dynamic-offset")
};

fn check(check: &Check, at: &At) -> Option<Finding> {
    let chain = Chain::of(check, at)?;
    let offset = chain.byte_offset?;
    if offset.integer().is_some() {
        return None;
    }
    let name = check.quote(offset);

    let Some(element) = leading_array_element(check, &chain.pointee) else {
        let base = chain.describe_base(check);
        let message =
            format!("the byte offset {name} is not a constant, and no array starts at {base}");
        let note = "under logical addressing only an array can be indexed at run time: select the \
                    array first";
        return Some(RULE.finding(Claim::Refused, at.span, message).note(note));
    };

    let stride = check.layout().size(element)?;
    let is_multiple = constant_factor(check, offset)
        .is_some_and(|factor| factor.unsigned_abs().is_multiple_of(stride));
    if element.is_number() || is_multiple {
        return None;
    }
    let message = format!(
        "the backend divides the byte offset {name} by {stride}, the size of {}, and drops the \
         rest",
        code(element)
    );
    let note = "it is right only while the offset is the start of an element: use a typed \
                `getelementptr`";
    Some(RULE.finding(Claim::Advice, at.span, message).note(note))
}

/// The element type of the array that `ty` is, or that its first members lead to.
fn leading_array_element<'a>(check: &Check<'a>, ty: &'a Type) -> Option<&'a Type> {
    for leading in check.module.leading_types(ty) {
        match check.module.resolve(leading) {
            Type::Struct(_) => {}
            Type::Array(array) => return Some(&array.element),
            _ => return None,
        }
    }
    None
}

/// 8 for the result of `mul i32 %i, 8` or `shl i32 %i, 3`.
fn constant_factor(check: &Check, value: &Operand) -> Option<i64> {
    let source = value.operation(check.function)?;
    match source.opcode {
        Opcode::Mul => source.operands.iter().find_map(Operand::integer),
        Opcode::Shl => {
            let amount = u32::try_from(source.operands[1].unsigned_integer()?).ok()?;
            1i64.checked_shl(amount)
        }
        _ => None,
    }
}
