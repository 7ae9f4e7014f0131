use spirv_lens_llvm::{CType, Type};

use crate::ir::{At, Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { operation: Some(check), ..Rule::new("call/spec-constant-composite") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    at.builtin.as_ref().filter(|builtin| builtin.stem() == "__spirv_SpecConstantComposite")?;
    let (id, callee) = check.callee(at).filter(|(_, callee)| callee.result != at.ty)?;
    let message = format!(
        "this call gives {}, but {} is declared to return {}",
        code(&at.ty),
        check.name_of(id),
        code(&callee.result)
    );
    let symbol = at.callee()?.as_text()?;
    let symbol =
        format!("{}_R{}", symbol.split_once("_R").map_or(symbol, |(stem, _)| stem), suffix(&at.ty));
    let finding =
        RULE.finding(Claim::Invalid, at.span, message).related(check.head(id), "declared here");
    let finding = finding.note("a mangled name leaves out the result, so two composites of the same members share one name, and the backend builds the declared type for both");
    Some(finding.fix(format!("Declare and call @{symbol}"), check.redirect(at, &symbol)))
}

/// Tells the type from any other. The backend reads no more of the name than its stem.
fn suffix(ty: &Type) -> String {
    match (CType::of(ty), ty) {
        (Some(ty), _) => ty.encode(),
        (_, Type::Array(array)) => format!("A{}_{}", array.length, suffix(&array.element)),
        (_, Type::Struct(structure)) => {
            format!("St{}E", structure.members.iter().map(suffix).collect::<String>())
        }
        _ => {
            let name = ty
                .to_string()
                .trim_start_matches('%')
                .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            format!("{}{name}", name.len())
        }
    }
}
