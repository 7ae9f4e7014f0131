use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{Detail, Opcode, Operand, Type};

use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { is_portable: true, operation: Some(check), ..Rule::new("type/operand-mismatch") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    // A callee is written without a type.
    let is_call = matches!(at.detail, Detail::Call(_));
    let typed_operands = if is_call { &at.operands[1..] } else { &at.operands[..] };
    for operand in typed_operands {
        if let Some(finding) = used_as_another_type(check, operand) {
            return Some(finding);
        }
    }
    Some(RULE.finding(Claim::Refused, at.span, unfit_for_opcode(check, at)?))
}

fn used_as_another_type(check: &Check, operand: &Operand) -> Option<Finding> {
    let pointer_to_global;
    let (actual, definition) = if let Some(local) = operand.local() {
        let function = check.function?;
        (check.module.local_type(function, local), check.span(function.local(local).span))
    } else {
        let (id, global) = check.module.variable(operand)?;
        pointer_to_global = Type::Pointer(global.address_space);
        (&pointer_to_global, check.head(id))
    };
    if !differ(check, actual, &operand.ty) {
        return None;
    }
    let message = format!(
        "{} is {}, but is used as {}",
        check.quote(operand),
        code(actual),
        code(&operand.ty)
    );
    let finding = RULE.finding(Claim::Refused, check.span(operand.full_span()), message);
    // llc blames the definition when the use comes first.
    let finding = finding.related(definition, "defined here").covering([definition]);
    Some(finding.guess(format!("Change the type to {actual}"), retype(check, operand, actual)))
}

/// `None` if the operand's type is implied, or has attributes that may not fit the new one.
fn retype(check: &Check, operand: &Operand, ty: &Type) -> Option<Vec<Edit>> {
    let written = check.view().type_span(operand)?;
    let attributes = check.text(Span::new(written.end, operand.span.start));
    if !attributes.trim().is_empty() {
        return None;
    }
    let old = Span::new(written.start, operand.span.start);
    Some(vec![Edit::replace(check.span(old), format!("{ty} "))])
}

/// Two named structs differ by their names. Any other named type is another spelling of what it
/// stands for.
fn differ(check: &Check, one: &Type, other: &Type) -> bool {
    one != other && !has_alias_or_unknown(check, one) && !has_alias_or_unknown(check, other)
}

fn has_alias_or_unknown(check: &Check, ty: &Type) -> bool {
    let mut found = false;
    ty.walk(&mut |inner| {
        found |= match inner {
            Type::Named(_) => !matches!(check.module.resolve(inner), Type::Struct(_)),
            _ => *inner == Type::Unknown,
        }
    });
    found
}

/// The message, if the opcode does not take operands of these types.
fn unfit_for_opcode(check: &Check, at: &At) -> Option<String> {
    let first = at.operands.first().map_or(&Type::Void, |operand| &operand.ty);
    let scalar = first.scalar();
    let is_integer = matches!(scalar, Type::Integer(_) | Type::Byte(_));
    let is_conditional_branch = at.opcode == Opcode::Br && at.operands.len() == 3;
    match at.opcode {
        Opcode::Ret => wrong_result(check, first),
        Opcode::Br if is_conditional_branch && *first != Type::I1 => {
            needs(at, first, "an `i1` condition")
        }
        Opcode::Select if *scalar != Type::I1 => needs(at, first, "an `i1` condition"),
        Opcode::Select => unequal_choices(check, at),
        Opcode::GetElementPtr if scalar.address_space().is_none() => needs(at, first, "a pointer"),
        Opcode::GetElementPtr => wrong_indices(check, at),
        Opcode::ICmp if scalar.is_float() => needs(at, first, "integers or pointers"),
        opcode if takes_floats(opcode) && scalar.is_float() => None,
        opcode if takes_floats(opcode) => needs(at, first, "floats"),
        opcode if opcode.is_binary() && !is_integer => needs(at, first, "integers"),
        opcode if opcode.is_cast() => wrong_cast(opcode, first, &at.ty),
        _ => wrong_address(at),
    }
}

fn takes_floats(opcode: Opcode) -> bool {
    use Opcode::{FAdd, FCmp, FDiv, FMul, FNeg, FRem, FSub};
    matches!(opcode, FAdd | FSub | FMul | FDiv | FRem | FNeg | FCmp)
}

/// `None` for a type that did not parse, and for a named one, which may stand for what is wanted.
fn needs(at: &At, actual: &Type, wanted: &str) -> Option<String> {
    if matches!(actual, Type::Unknown | Type::Named(_)) {
        return None;
    }
    Some(format!("`{}` needs {wanted}, and this is {}", at.opcode.keyword(), code(actual)))
}

fn wrong_result(check: &Check, returned: &Type) -> Option<String> {
    let declared = &check.function?.result;
    if !differ(check, returned, declared) {
        return None;
    }
    let name = check.name_of(check.id);
    Some(format!("this returns {}, but {name} returns {}", code(returned), code(declared)))
}

fn unequal_choices(check: &Check, select: &At) -> Option<String> {
    let [_, yes, no] = &*select.operands else { return None };
    if !differ(check, &yes.ty, &no.ty) {
        return None;
    }
    Some(format!("`select` chooses between {} and {}", code(&yes.ty), code(&no.ty)))
}

fn wrong_indices(check: &Check, gep: &At) -> Option<String> {
    if check.module.indexed_type(gep).is_some() {
        return None;
    }
    let source = gep.element_type()?;
    let has_no_body = matches!(check.module.resolve(source), Type::Named(_));
    if has_no_body || gep.operands.iter().any(|operand| is_vector(&operand.ty)) {
        return None;
    }
    Some(format!("these indices select nothing in {}", code(source)))
}

fn wrong_address(at: &At) -> Option<String> {
    let (pointer, _) = at.access()?;
    if pointer.ty.address_space().is_some() {
        return None;
    }
    needs(at, &pointer.ty, "a pointer")
}

fn wrong_cast(opcode: Opcode, from: &Type, to: &Type) -> Option<String> {
    // A bitcast may regroup the bits of a vector into other elements.
    if opcode == Opcode::BitCast && (is_vector(from) || is_vector(to)) {
        return None;
    }
    let right = right_casts(from.scalar(), to.scalar())?;
    if right.contains(&opcode) {
        return None;
    }
    Some(format!(
        "`{}` cannot turn {} into {}: use `{}`",
        opcode.keyword(),
        code(from),
        code(to),
        right[0].keyword()
    ))
}

fn is_vector(ty: &Type) -> bool {
    matches!(ty, Type::Vector(_) | Type::ScalableVector(_))
}

/// The casts that lead from one scalar type to another, the likeliest first. `None` for types that
/// are left to LLVM.
fn right_casts(from: &Type, to: &Type) -> Option<&'static [Opcode]> {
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
