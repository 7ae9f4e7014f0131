use spirv_lens_llvm::{Opcode, Operand, Type};

use super::Chain;

use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("access-chain/dynamic-offset") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let chain = Chain::of(check, at)?;
    let offset = chain.byte_offset.filter(|offset| offset.integer().is_none())?;
    let (name, base) = (check.quote(offset), chain.describe_base(check));
    let mut leading = check.module.leading_types(&chain.pointee).map(|ty| check.module.resolve(ty));
    let Some(Type::Array(array)) = leading.find(|ty| !matches!(ty, Type::Struct(_))) else {
        let finding = RULE.finding(
            Claim::Refused,
            at.span,
            format!("the byte offset {name} is not a constant, and no array starts at {base}"),
        );
        return Some(
            finding.note("under logical addressing only an array can be indexed at run time: select the array first"),
        );
    };
    let stride = check.layout().size(&array.element)?;
    (!array.element.is_number() && !is_multiple(check, offset, stride)).then(|| {
        let message = format!(
            "the backend divides the byte offset {name} by {stride}, the size of {}, and drops the rest",
            code(&array.element)
        );
        RULE.finding(Claim::Advice, at.span, message)
            .note("it is right only while the offset is the start of an element: use a typed `getelementptr`")
    })
}

fn is_multiple(check: &Check, value: &Operand, stride: u64) -> bool {
    let factor = value.operation(check.function).and_then(|source| match source.opcode {
        Opcode::Mul => source.operands.iter().find_map(Operand::integer),
        Opcode::Shl => 1i64.checked_shl(source.operands[1].integer()?.try_into().ok()?),
        _ => None,
    });
    factor.is_some_and(|factor| factor.unsigned_abs().is_multiple_of(stride))
}
