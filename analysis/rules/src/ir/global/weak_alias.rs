use spirv_lens_llvm::view::Linkage;
use spirv_lens_llvm::{ItemKind, Operand};

use crate::ir::{At, Check, Rule};
use crate::{Claim, Finding};

pub static RULE: Rule = Rule { operation: Some(check), ..Rule::new("global/weak-alias") };

fn check(check: &Check, at: &At) -> Option<Finding> {
    at.operands.iter().find_map(|operand| use_of_alias(check, at, operand))
}

fn use_of_alias(check: &Check, at: &At, operand: &Operand) -> Option<Finding> {
    let id = check.module.find_global(operand.global()?)?;
    let ItemKind::Alias(_) = &check.module[id].kind else { return None };
    let linkage = check.module.view(id).global_attributes()?.linkage();
    if !matches!(linkage, Linkage::Weak | Linkage::LinkOnce) {
        return None;
    }
    let name = check.name_of(id);
    let message = format!(
        "SPIR-V has no aliases, and the backend cannot resolve {name}, since a linker may replace it"
    );
    let finding = RULE
        .finding(Claim::Refused, check.head(id), message)
        .related(at.span, "it is used here")
        .note("use what it stands for, or take away its `weak` or `linkonce`");
    Some(finding.once_for(name))
}
