use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{Name, Opcode, Value};

use super::{is_skipped_list, list};
use crate::ir::{Check, Output, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { item: Some(check), holds_in: Some(holds_in), ..Rule::new("global/used-list") };

fn check(check: &Check) -> Vec<Finding> {
    Vec::from_iter(list(check).and_then(|name| finding(check, name)))
}

fn finding(check: &Check, name: &str) -> Option<Finding> {
    let initializer = check
        .item
        .global()?
        .initializer
        .as_ref()
        .filter(|value| matches!(value.value, Value::Aggregate(_)))?;
    let message = match name {
        "llvm.global.annotations" => return None,
        "llvm.used" | "llvm.compiler.used" => {
            format!("SPIR-V has no way to keep the symbols in `@{name}` alive")
        }
        _ => format!("nothing in SPIR-V calls the functions in `@{name}`"),
    };
    let head = check.head(check.id);
    if is_skipped_list(check) {
        return Some(
            RULE.finding(Claim::Advice, head, message)
                .note("a linker or a driver may drop them, unless they are exported"),
        );
    }
    // An illegal cast in the list is the better place for the error.
    let mut has_bad_cast = false;
    initializer.walk(&mut |operand| {
        let source = operand
            .operation(None)
            .filter(|cast| cast.opcode == Opcode::AddrSpaceCast)
            .map(|cast| &cast.operands[0].ty);
        has_bad_cast |=
            source.and_then(|ty| ty.address_space()).is_some_and(|space| matches!(space.0, 2 | 7));
    });
    let finding = RULE
        .finding(if has_bad_cast { Claim::Advice } else { Claim::Invalid }, head, message)
        .outliving_acceptance();
    let finding = finding
        .note("LLVM 20 to 22 compile the list as an ordinary variable, which fails or is invalid");
    let finding = finding.covering((!has_bad_cast).then(|| check.whole(check.id)));
    let is_free = name == "llvm.used"
        && check.module.find_global(&Name::text("llvm.compiler.used")).is_none();
    let rename = |span: Span| vec![Edit::replace(span, "@llvm.compiler.used")];
    Some(finding.fix("Use @llvm.compiler.used, which LLVM 22 skips", is_free.then(|| rename(head))))
}

/// It is never confirmed as a miscompile, but the output tells what became of the list.
fn holds_in(output: &Output, finding: &mut Finding) -> bool {
    let is_emitted = output
        .variables(output.context.module.item_at(finding.diagnostic.span.start))
        .next()
        .is_some();
    let what =
        if is_emitted { "emitted the list as an ordinary variable" } else { "skipped the list" };
    *finding = finding.clone().softened().note(format!("{} {what}", output.backend));
    true
}
