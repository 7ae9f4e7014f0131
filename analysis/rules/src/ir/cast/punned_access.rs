use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{Opcode, Type};

use crate::ir::{ACCESSES, At, Check, Rule, edits};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: ACCESSES, operation: Some(check), ..Rule::new("cast/punned-access") };

/// Promises about a loaded value that fit only integers or only floats. A load means the same
/// without them.
const ABOUT_THE_TYPE: [&str; 2] = ["range", "nofpclass"];

fn check(check: &Check, at: &At) -> Option<Finding> {
    if !check.is_shader() {
        return None;
    }
    let (pointer, accessed) = at.access()?;
    let pointee = check.pointee(pointer)?;
    let spans_rows = at.opcode == Opcode::Load && spans_rows(check, &pointee, accessed);
    if backend_adapts(check, &pointee, accessed) && !spans_rows {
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
    if spans_rows {
        let note = "the backend cannot read an array of vectors as one vector: load each row";
        return Some(RULE.finding(Claim::Invalid, at.span, message).note(note));
    }
    let note = "logical addressing has no pointer casts, and nothing at offset 0 has that type";
    let finding = RULE.finding(Claim::Refused, at.span, message).note(note);

    let actual = check.module.leading_types(&pointee).last()?;
    if !can_bitcast(actual, accessed) {
        return Some(finding);
    }
    let edits = match at.opcode {
        Opcode::Load => bitcast_after_load(check, at, actual),
        Opcode::Store => bitcast_before_store(check, at, actual),
        _ => None,
    };
    Some(finding.fix(format!("Access it as {actual}, and bitcast the value"), edits))
}

/// The backend reaches a first member, and makes a vector of another vector, or of members of
/// its element type. What it makes of a `target(...)` type is not known here.
fn backend_adapts(check: &Check, pointee: &Type, accessed: &Type) -> bool {
    let mut leading = check.module.leading_types(pointee);
    if leading.any(|ty| ty == accessed || matches!(ty, Type::Target(_))) {
        return true;
    }
    let Type::Vector(vector) = accessed else { return false };
    let layout = check.layout();
    let fits = layout.store_size(accessed) <= layout.store_size(pointee);
    match check.module.resolve(pointee) {
        Type::Vector(_) => true,
        Type::Array(array) => fits && array.element.scalar() == &vector.element,
        // It splits a long vector, and may then find each part.
        _ if vector.length > 4 => fits,
        structure @ Type::Struct(_) => {
            (0..vector.length).all(|lane| structure.member(lane) == Some(&vector.element))
        }
        _ => false,
    }
}

/// Whether a vector is read from an array whose elements are vectors of another type.
fn spans_rows(check: &Check, pointee: &Type, accessed: &Type) -> bool {
    let (Type::Array(array), Type::Vector(_)) = (check.module.resolve(pointee), accessed) else {
        return false;
    };
    matches!(array.element, Type::Vector(_)) && array.element != *accessed
}

/// An `i1` takes a byte as an `i8` does, but a `bitcast` needs the same number of bits.
fn can_bitcast(one: &Type, other: &Type) -> bool {
    match (one, other) {
        (Type::Integer(bits), Type::Float(kind)) | (Type::Float(kind), Type::Integer(bits)) => {
            *bits == kind.bits()
        }
        (Type::Float(one), Type::Float(other)) => one.bits() == other.bits(),
        _ => false,
    }
}

/// `%v = load float` becomes `%bits = load i32` and `%v = bitcast i32 %bits to float`.
fn bitcast_after_load(check: &Check, at: &At, actual: &Type) -> Option<Vec<Edit>> {
    let (index, instruction) = at.instruction?;
    let name = check.function?.local(instruction.result?).span;
    if name.is_empty() {
        return None;
    }
    let bits = edits::fresh_name(check, &format!("bits.{index}"));

    let ty = at.view.element_type_span()?;
    let pointer_start = at.operands[0].start;
    let before_type = check.text(Span::new(name.end, ty.start));
    let after_type = check.text(Span::new(ty.end, pointer_start));
    let load = format!("{bits}{before_type}{actual}{after_type}");

    let next_line = edits::next_line(check, instruction);
    let bitcast = format!("{next_line}{} = bitcast {actual} {bits} to {}", check.text(name), at.ty);

    let mut all = vec![Edit::replace(check.span(Span::new(name.start, pointer_start)), load)];
    all.extend(edits::detach(check, instruction, &ABOUT_THE_TYPE));
    all.push(Edit::insert(check.span(instruction.full_span()).end, bitcast));
    Some(all)
}

/// `store float %v` becomes `%bits = bitcast float %v to i32` and `store i32 %bits`.
fn bitcast_before_store(check: &Check, at: &At, actual: &Type) -> Option<Vec<Edit>> {
    let (index, instruction) = at.instruction?;
    let bits = edits::fresh_name(check, &format!("bits.{index}"));
    let value = at.operands[0].full_span();
    let next_line = edits::next_line(check, instruction);
    let bitcast = format!("{bits} = bitcast {} to {actual}{next_line}", check.text(value));
    Some(vec![
        Edit::insert(at.span.start, bitcast),
        Edit::replace(check.span(value), format!("{actual} {bits}")),
    ])
}
