use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{Detail, Opcode, Operand, Type, Value};

use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { is_portable: true, operation: Some(check), ..Rule::new("type/operand-mismatch") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    // A callee is written without a type.
    let operands = &at.operands[usize::from(matches!(at.detail, Detail::Call(_)))..];
    let finding = operands.iter().find_map(|operand| written_as_another_type(check, operand));
    finding.or_else(|| Some(RULE.finding(Claim::Refused, at.span, unfit_for_opcode(check, at)?)))
}

fn written_as_another_type(check: &Check, operand: &Operand) -> Option<Finding> {
    let (actual, definition) = match operand.value {
        Value::Local(local) => {
            let function = check.function?;
            let actual = Some(check.module.local_type(function, local))
                .filter(|&actual| *actual != operand.ty)?;
            (actual.clone(), check.span(function.local(local).span))
        }
        _ => check
            .module
            .variable(operand)
            .map(|(id, global)| (Type::Pointer(global.address_space), check.head(id)))?,
    };
    if !differ(check, &actual, &operand.ty) {
        return None;
    }
    let message = format!(
        "{} is {}, but is used as {}",
        check.quote(operand),
        code(&actual),
        code(&operand.ty)
    );
    let written = Span::new(operand.start, operand.span.start);
    let is_spelled_here = check.text(written).trim_end() == operand.ty.to_string();
    let edits =
        is_spelled_here.then(|| vec![Edit::replace(check.span(written), format!("{actual} "))]);
    let finding = RULE.finding(Claim::Refused, check.span(operand.full_span()), message);
    // llc blames the definition when the use comes first.
    let finding = finding.related(definition, "defined here").covering([definition]);
    Some(finding.guess(format!("Change the type to {actual}"), edits))
}

/// Two named structs differ by their names. Any other named type is another spelling of what it
/// stands for.
fn differ(check: &Check, a: &Type, b: &Type) -> bool {
    let is_alias_or_unknown = |ty: &Type| {
        let mut found = false;
        ty.walk(&mut |inner| {
            found |= match inner {
                Type::Named(_) => !matches!(check.module.resolve(inner), Type::Struct(_)),
                _ => *inner == Type::Unknown,
            }
        });
        found
    };
    a != b && !is_alias_or_unknown(a) && !is_alias_or_unknown(b)
}

fn unfit_for_opcode(check: &Check, at: &At) -> Option<String> {
    let keyword = at.opcode.keyword();
    let first = at.operands.first().map_or(&Type::Void, |operand| &operand.ty);
    let needs = |ty: &Type, what: &str| {
        (!matches!(ty, Type::Unknown | Type::Named(_)))
            .then(|| format!("`{keyword}` needs {what}, and this is {}", code(ty)))
    };
    let is_integer = matches!(first.scalar(), Type::Integer(_) | Type::Byte(_));
    match at.opcode {
        Opcode::Ret => {
            let result = &check.function?.result;
            differ(check, first, result).then(|| {
                format!(
                    "this returns {}, but {} returns {}",
                    code(first),
                    check.name_of(check.id),
                    code(result)
                )
            })
        }
        Opcode::Br if at.operands.len() == 3 && *first != Type::I1 => {
            needs(first, "an `i1` condition")
        }
        Opcode::Select if *first.scalar() != Type::I1 => needs(first, "an `i1` condition"),
        Opcode::Select => {
            let (yes, no) = (&at.operands[1].ty, &at.operands[2].ty);
            differ(check, yes, no)
                .then(|| format!("`select` chooses between {} and {}", code(yes), code(no)))
        }
        Opcode::GetElementPtr if first.scalar().address_space().is_none() => {
            needs(first, "a pointer")
        }
        Opcode::GetElementPtr
            if check.module.indexed_type(at).is_none()
                && at.operands.iter().all(|each| each.ty.scalar() == &each.ty) =>
        {
            let source = at
                .element_type()
                .filter(|source| !matches!(check.module.resolve(source), Type::Named(_)))?;
            Some(format!("these indices select nothing in {}", code(source)))
        }
        Opcode::FAdd
        | Opcode::FSub
        | Opcode::FMul
        | Opcode::FDiv
        | Opcode::FRem
        | Opcode::FNeg
        | Opcode::FCmp => needs(first, "floats").filter(|_| !first.scalar().is_float()),
        Opcode::ICmp if first.scalar().is_float() => needs(first, "integers or pointers"),
        opcode if opcode.is_binary() && !is_integer => needs(first, "integers"),
        opcode if opcode.is_cast() => {
            let right = right_cast(first.scalar(), at.ty.scalar())
                .filter(|right| !right.contains(&opcode))?;
            let instead = format!("use `{}`", right[0].keyword());
            Some(format!(
                "`{keyword}` cannot turn {} into {}: {instead}",
                code(first),
                code(&at.ty)
            ))
            .filter(|_| {
                opcode != Opcode::BitCast || first.scalar() == first && at.ty.scalar() == &at.ty
            })
        }
        _ => at
            .access()
            .filter(|(pointer, _)| pointer.ty.address_space().is_none())
            .and_then(|(pointer, _)| needs(&pointer.ty, "a pointer")),
    }
}

/// The casts that lead from one scalar type to another. `None` for types that this does not judge.
fn right_cast(from: &Type, to: &Type) -> Option<&'static [Opcode]> {
    use Opcode::*;
    use std::cmp::Ordering::{Equal, Greater, Less};
    Some(match (from, to) {
        (Type::Integer(from), Type::Integer(to)) => match from.cmp(to) {
            Less => &[ZExt, SExt],
            Greater => &[Trunc],
            Equal => &[BitCast],
        },
        (Type::Float(from), Type::Float(to)) => match from.bits().cmp(&to.bits()) {
            Less => &[FPExt],
            Greater => &[FPTrunc],
            Equal => &[BitCast],
        },
        (Type::Integer(bits), Type::Float(kind)) if *bits == kind.bits() => {
            &[SIToFP, UIToFP, BitCast]
        }
        (Type::Integer(_), Type::Float(_)) => &[SIToFP, UIToFP],
        (Type::Float(kind), Type::Integer(bits)) if *bits == kind.bits() => {
            &[FPToSI, FPToUI, BitCast]
        }
        (Type::Float(_), Type::Integer(_)) => &[FPToSI, FPToUI],
        (Type::Pointer(_), Type::Integer(_)) => &[PtrToInt, PtrToAddr],
        (Type::Integer(_), Type::Pointer(_)) => &[IntToPtr],
        (Type::Pointer(from), Type::Pointer(to)) if from == to => &[BitCast],
        (Type::Pointer(_), Type::Pointer(_)) => &[AddrSpaceCast],
        _ => return None,
    })
}
