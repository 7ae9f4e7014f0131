use spirv_lens_llvm::{CType, Type};

use crate::ir::{At, CALLS, Check, Rule, edits};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { opcodes: CALLS, operation: Some(check), ..Rule::new("call/spec-constant-composite") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    if at.builtin?.stem() != "__spirv_SpecConstantComposite" {
        return None;
    }
    let (id, callee) = check.callee(at)?;
    if callee.result == at.ty {
        return None;
    }
    let message = format!(
        "this call gives {}, but {} is declared to return {}",
        code(&at.ty),
        check.name_of(id),
        code(&callee.result)
    );
    let note = "a mangled name leaves out the result, so two composites of the same members share \
                one name, and the backend builds the declared type for both";
    let finding = RULE
        .finding(Claim::Invalid, at.span, message)
        .related(check.head(id), "declared here")
        .note(note);

    let old = at.callee()?.as_text()?;
    let (without_suffix, _) = old.split_once("_R").unwrap_or((old, ""));
    let symbol = format!("{without_suffix}_R{}", suffix(&at.ty));
    Some(finding.fix(format!("Declare and call @{symbol}"), edits::redirect(check, at, &symbol)))
}

/// Tells the type from any other. The backend reads no more of the name than its stem.
fn suffix(ty: &Type) -> String {
    if let Some(c_type) = CType::of(ty) {
        return c_type.encode();
    }
    match ty {
        Type::Array(array) => format!("A{}_{}", array.length, suffix(&array.element)),
        Type::Struct(structure) => {
            let members: String = structure.members.iter().map(suffix).collect();
            format!("St{members}E")
        }
        _ => {
            let is_special = |character: char| !character.is_ascii_alphanumeric();
            let name = ty.to_string().trim_start_matches('%').replace(is_special, "_");
            format!("{}{name}", name.len())
        }
    }
}
