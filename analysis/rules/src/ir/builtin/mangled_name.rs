use spirv_lens_llvm::deduce::Reason;
use spirv_lens_llvm::{Builtin, CType, Operand, Qualifiers, Type};

use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("builtin/mangled-name") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    let builtin = at
        .builtin
        .as_ref()
        .filter(|builtin| !builtin.is_variadic() && !check.is_shader() && is_builtin(builtin))?;
    let named = builtin.parameters.as_ref().filter(|named| named.len() == at.arguments().len())?;
    if let Some(finding) = vector_access(check, at, builtin, named) {
        return Some(finding);
    }
    let right: Vec<CType> = named
        .iter()
        .zip(at.arguments())
        .map(|(named, argument)| corrected(check, builtin, named, argument))
        .collect();
    let Some(index) = named.iter().zip(&right).position(|(named, right)| named != right) else {
        let result = builtin
            .result
            .as_ref()
            .filter(|result| result.lowered().is_some_and(|ty| differ(&ty, &at.ty)))?;
        let message = format!(
            "the name says that {} gives {}, but the call gives {}",
            code(builtin.stem()),
            code(result),
            code(&at.ty)
        );
        return Some(RULE.finding(Claim::Advice, at.span, message));
    };
    let (name, argument) = (code(builtin.stem()), &at.arguments()[index]);
    let message = format!(
        "the name says that {name} takes {}, but {} is {}",
        code(&named[index]),
        check.quote(argument),
        code(&right[index])
    );
    let finding = RULE.finding(Claim::Advice, check.span(argument.full_span()), message);
    let finding = finding.note("the backend casts a pointer to what the name says, and a library that is linked by name has another function under it");
    Some(offer(check, at, builtin, right, finding, false))
}

/// Any function of C++ has a mangled name. A builtin's has no capital, or starts with `__spirv_`.
fn is_builtin(builtin: &Builtin) -> bool {
    builtin.name.starts_with("__spirv_") || !builtin.name.contains(|c: char| c.is_ascii_uppercase())
}

/// `vloadn` and `vstoren` take their element type from the name, and fail when the vector has
/// another.
fn vector_access(check: &Check, at: &At, builtin: &Builtin, named: &[CType]) -> Option<Finding> {
    let stem = builtin.stem();
    let (verb, vector) = if stem.starts_with("vload") {
        ("vload", &at.ty)
    } else {
        ("vstore", &at.arguments().first()?.ty)
    };
    let width: u64 = stem.strip_prefix(verb)?.parse().ok()?;
    let (Type::Vector(actual), (CType::Pointer(qualifiers, element), rest)) =
        (vector, named.split_last()?)
    else {
        return None;
    };
    let has_element = element.lowered()? == actual.element;
    if has_element && width == actual.length {
        return None;
    }
    let element = if has_element { (**element).clone() } else { CType::of(&actual.element)? };
    let mut right = rest.to_vec();
    if verb == "vstore" {
        *right.first_mut()? = CType::Vector(actual.length, Box::new(element.clone()));
    }
    right.push(CType::Pointer(*qualifiers, Box::new(element)));
    let role = if verb == "vload" { "the result" } else { "the data" };
    let message = format!("the name says {}, but {role} is {}", code(builtin), code(vector));
    let renamed = Builtin {
        name: builtin.name.replace(stem, &format!("{verb}{}", actual.length)),
        ..builtin.clone()
    };
    Some(offer(check, at, &renamed, right, RULE.finding(Claim::Invalid, at.span, message), true))
}

/// What the name should say for this argument.
fn corrected(check: &Check, builtin: &Builtin, named: &CType, argument: &Operand) -> CType {
    let right = match (named, argument.ty.address_space()) {
        (CType::Pointer(qualifiers, pointee), Some(space)) => {
            let pointee =
                other_pointee(check, builtin, pointee, argument).map_or(pointee.clone(), Box::new);
            Some(CType::Pointer(Qualifiers { space, ..*qualifiers }, pointee))
        }
        _ => named
            .lowered()
            .filter(|ty| differ(ty, &argument.ty))
            .and_then(|_| CType::of(&argument.ty)),
    };
    right.unwrap_or_else(|| named.clone())
}

/// The deduced pointee, if it is a number or a vector that neither is nor starts with the one that
/// is named.
fn other_pointee(
    check: &Check,
    builtin: &Builtin,
    named: &CType,
    pointer: &Operand,
) -> Option<CType> {
    let reason =
        pointer.local().and_then(|local| check.pointees.get(local)).map(|pointee| &pointee.reason);
    let deduced = check
        .pointee(pointer)
        .filter(|ty| *ty != Type::I8 && !matches!(reason, Some(Reason::Caller(_))))?;
    let named =
        named.lowered().filter(|_| !matches!(named, CType::Atomic(_) | CType::Pointer(..)))?;
    let mut leading = check.module.leading_types(&deduced);
    let is_elementwise = builtin.stem().starts_with('v');
    let first = check
        .module
        .leading_types(&deduced)
        .find(|ty| if is_elementwise { ty.is_number() } else { ty.scalar().is_number() })?;
    (!leading.any(|ty| *ty == named || *ty == *named.scalar())).then(|| CType::of(first))?
}

/// Whether two scalar or vector types differ, other than by how `bool` and enumerations are passed.
fn differ(named: &Type, actual: &Type) -> bool {
    named != actual
        && [named, actual].iter().all(|ty| ty.scalar().is_number() && *ty.scalar() != Type::I1)
}

fn offer(
    check: &Check,
    at: &At,
    builtin: &Builtin,
    parameters: Vec<CType>,
    finding: Finding,
    is_sure: bool,
) -> Finding {
    // A template or a suffix would be lost.
    let is_plain = builtin.result.is_none() || builtin.name.contains("_R");
    let Some(symbol) =
        Builtin { parameters: Some(parameters), ..builtin.clone() }.encode().filter(|_| is_plain)
    else {
        return finding;
    };
    let (title, edits) = (format!("Call @{symbol}"), check.redirect(at, &symbol));
    let finding = finding.note(format!("the name for these types is {}", code(&symbol)));
    if is_sure { finding.fix(title, edits) } else { finding.guess(title, edits) }
}
