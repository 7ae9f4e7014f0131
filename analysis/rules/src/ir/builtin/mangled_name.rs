use spirv_lens_llvm::deduce::Reason;
use spirv_lens_llvm::{Builtin, CType, Operand, Qualifiers, Type};

use crate::ir::{At, CALLS, Check, Rule, edits};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: CALLS, operation: Some(check), ..Rule::new("builtin/mangled-name") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let builtin = at.builtin?;
    if check.is_shader() || builtin.is_variadic() || !is_builtin(builtin) {
        return None;
    }
    let named = builtin.parameters.as_ref()?;
    if named.len() != at.arguments().len() {
        return None;
    }
    wrong_vector(check, at, builtin, named)
        .or_else(|| wrong_argument(check, at, builtin, named))
        .or_else(|| wrong_result(at, builtin))
}

/// Any function of C++ has a mangled name. A builtin's has no capital, or starts with `__spirv_`.
fn is_builtin(builtin: &Builtin) -> bool {
    let has_capital = builtin.name.bytes().any(|byte| byte.is_ascii_uppercase());
    !has_capital || builtin.name.starts_with("__spirv_")
}

/// `vloadn` and `vstoren` take their element type from the name, and fail when the vector has
/// another.
fn wrong_vector(check: &Check, at: &At, builtin: &Builtin, named: &[CType]) -> Option<Finding> {
    let stem = builtin.stem();
    let is_load = stem.starts_with("vload");
    let verb = if is_load { "vload" } else { "vstore" };
    let named_length: u64 = stem.strip_prefix(verb)?.parse().ok()?;
    let CType::Pointer(qualifiers, named_element) = named.last()? else { return None };

    let vector = if is_load { &at.ty } else { &at.arguments().first()?.ty };
    let Type::Vector(actual) = vector else { return None };
    let has_named_element = named_element.lowered()? == actual.element;
    if has_named_element && named_length == actual.length {
        return None;
    }
    let role = if is_load { "the result" } else { "the data" };
    let message = format!("the name says {}, but {role} is {}", code(builtin), code(vector));
    let finding = RULE.finding(Claim::Invalid, at.span, message);

    // Only the name knows whether an integer is signed, so its element is kept where it fits.
    let element = if has_named_element {
        named_element.clone()
    } else {
        Box::new(CType::of(&actual.element)?)
    };
    let mut parameters = named[..named.len() - 1].to_vec();
    if !is_load {
        *parameters.first_mut()? = CType::Vector(actual.length, element.clone());
    }
    parameters.push(CType::Pointer(*qualifiers, element));
    let right = Builtin {
        name: builtin.name.replace(stem, &format!("{verb}{}", actual.length)),
        parameters: Some(parameters),
        ..builtin.clone()
    };
    let Some(symbol) = symbol_of(&right) else { return Some(finding) };
    let edits = edits::redirect(check, at, &symbol);
    // Either side may be the wrong one, and the other name accesses other bytes.
    Some(finding.note(right_name(&symbol)).guess(format!("Call @{symbol}"), edits))
}

fn wrong_argument(check: &Check, at: &At, builtin: &Builtin, named: &[CType]) -> Option<Finding> {
    let mut actual = Vec::new();
    for (named, argument) in named.iter().zip(at.arguments()) {
        actual.push(actual_type(check, builtin, named, argument).unwrap_or_else(|| named.clone()));
    }
    let index = named.iter().zip(&actual).position(|(named, actual)| named != actual)?;
    let argument = &at.arguments()[index];
    let message = format!(
        "the name says that {} takes {}, but {} is {}",
        code(builtin.stem()),
        code(&named[index]),
        check.quote(argument),
        code(&actual[index])
    );
    let note = "the backend casts a pointer to what the name says, and a library that is linked by \
                name has another function under it";
    let finding = RULE.finding(Claim::Advice, check.span(argument.full_span()), message).note(note);

    let right = Builtin { parameters: Some(actual), ..builtin.clone() };
    let Some(symbol) = symbol_of(&right) else { return Some(finding) };
    let edits = edits::redirect(check, at, &symbol);
    Some(finding.note(right_name(&symbol)).guess(format!("Call @{symbol}"), edits))
}

fn wrong_result(at: &At, builtin: &Builtin) -> Option<Finding> {
    let named = builtin.result.as_ref()?;
    if !differ(&named.lowered()?, &at.ty) {
        return None;
    }
    let message = format!(
        "the name says that {} gives {}, but the call gives {}",
        code(builtin.stem()),
        code(named),
        code(&at.ty)
    );
    Some(RULE.finding(Claim::Advice, at.span, message))
}

/// What the name should say for this argument. `None` if nothing speaks against what it says.
fn actual_type(
    check: &Check,
    builtin: &Builtin,
    named: &CType,
    argument: &Operand,
) -> Option<CType> {
    if let CType::Pointer(qualifiers, named_pointee) = named
        && let Some(space) = argument.ty.address_space()
    {
        let pointee = match other_pointee(check, builtin, named_pointee, argument) {
            Some(other) => Box::new(other),
            None => named_pointee.clone(),
        };
        return Some(CType::Pointer(Qualifiers { space, ..*qualifiers }, pointee));
    }
    if !differ(&named.lowered()?, &argument.ty) {
        return None;
    }
    CType::of(&argument.ty)
}

/// The number or the vector that the deduced pointee starts with, unless that pointee is or starts
/// with the one that is named.
fn other_pointee(
    check: &Check,
    builtin: &Builtin,
    named: &CType,
    pointer: &Operand,
) -> Option<CType> {
    if matches!(named, CType::Atomic(_) | CType::Pointer(..)) {
        return None;
    }
    let deduced = check.pointee(pointer)?;
    // `i8` is what an untyped pointer points to, and another caller may pass another type.
    if deduced == Type::I8 || is_deduced_from_caller(check, pointer) {
        return None;
    }
    let named = named.lowered()?;
    if check.module.leading_types(&deduced).any(|ty| *ty == named || ty == named.scalar()) {
        return None;
    }
    // `vload` and `vstore` take a pointer to an element, and the others one to the whole vector.
    let takes_element = builtin.stem().starts_with('v');
    let fits = |ty: &&Type| if takes_element { ty.is_number() } else { ty.scalar().is_number() };
    CType::of(check.module.leading_types(&deduced).find(fits)?)
}

fn is_deduced_from_caller(check: &Check, pointer: &Operand) -> bool {
    let pointee = pointer.local().and_then(|local| check.pointees.get(local));
    pointee.is_some_and(|pointee| matches!(pointee.reason, Reason::Caller(_)))
}

/// Whether two scalar or vector types differ, other than by how `bool` and enumerations are passed.
fn differ(named: &Type, actual: &Type) -> bool {
    let is_comparable = |ty: &Type| ty.scalar().is_number() && *ty.scalar() != Type::I1;
    named != actual && is_comparable(named) && is_comparable(actual)
}

/// The mangled name. `None` for a template, whose arguments would be lost.
fn symbol_of(builtin: &Builtin) -> Option<String> {
    // Only a template has its result in its name, apart from a suffix such as `_Ruchar`.
    let is_template = builtin.result.is_some() && !builtin.name.contains("_R");
    if is_template {
        return None;
    }
    builtin.encode()
}

fn right_name(symbol: &str) -> String {
    format!("the name for these types is {}", code(symbol))
}
