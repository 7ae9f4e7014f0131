use spirv_lens_base::{AddressSpace, Edit};
use spirv_lens_llvm::{Name, Opcode, Operand, Value};

use super::{is_skipped_list, list};
use crate::ir::{Check, Output, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { item: Some(check), holds_in: Some(holds_in), ..Rule::new("global/used-list") };

fn check(check: &Check) -> Vec<Finding> {
    Vec::from_iter(finding(check))
}

fn finding(check: &Check) -> Option<Finding> {
    let name = list(check)?;
    let initializer = check.item.global()?.initializer.as_ref()?;
    let Value::Aggregate(_) = initializer.value else { return None };
    let message = match name {
        "llvm.global.annotations" => return None,
        "llvm.used" | "llvm.compiler.used" => {
            format!("SPIR-V has no way to keep the symbols in `@{name}` alive")
        }
        _ => format!("nothing in SPIR-V calls the functions in `@{name}`"),
    };
    let head = check.head(check.id);
    if is_skipped_list(check) {
        let note = "a linker or a driver may drop them, unless they are exported";
        return Some(RULE.finding(Claim::Advice, head, message).note(note));
    }

    // An illegal cast in the list is the better place for the error.
    let finding = if has_illegal_cast(initializer) {
        RULE.finding(Claim::Advice, head, message)
    } else {
        RULE.finding(Claim::Invalid, head, message).covering([check.whole(check.id)])
    };
    let finding = finding
        .note("LLVM 20 to 22 compile the list as an ordinary variable, which fails or is invalid")
        .outliving_acceptance();

    let is_taken = check.module.find_global(&Name::text("llvm.compiler.used")).is_some();
    if name != "llvm.used" || is_taken {
        return Some(finding);
    }
    let rename = Edit::replace(head, "@llvm.compiler.used");
    // It promises less: only `@llvm.used` binds the linker too.
    Some(finding.guess("Use @llvm.compiler.used, which LLVM 22 skips", vec![rename]))
}

fn has_illegal_cast(initializer: &Operand) -> bool {
    let mut found = false;
    initializer.walk(&mut |operand| {
        if let Value::Expression(cast) = &operand.value
            && cast.opcode == Opcode::AddrSpaceCast
        {
            let from = cast.operands[0].ty.address_space();
            found |= matches!(from, Some(AddressSpace::CONSTANT | AddressSpace::INPUT));
        }
    });
    found
}

/// It is never confirmed as a miscompile, but the output tells what became of the list.
fn holds_in(output: &Output, finding: &mut Finding) -> bool {
    let id = output.context.module.item_at(finding.diagnostic.span.start);
    let is_emitted = output.variables(id).next().is_some();
    let what =
        if is_emitted { "emitted the list as an ordinary variable" } else { "skipped the list" };
    *finding = finding.clone().softened().note(format!("{} {what}", output.backend));
    true
}
