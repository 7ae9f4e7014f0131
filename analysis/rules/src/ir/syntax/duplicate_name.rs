use spirv_lens_llvm::{Clash, Definition, Function, ItemKind, LocalId, Namespace};

use crate::ir::{Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { is_portable: true, item: Some(check), ..Rule::new("syntax/duplicate-name") };

fn check(check: &Check) -> Vec<Finding> {
    let mut findings = Vec::from_iter(symbol_clash(check));
    if let Some(function) = check.function {
        for &(local, clash) in &function.clashes {
            findings.push(local_clash(check, function, local, clash));
        }
    }
    findings
}

fn symbol_clash(check: &Check) -> Option<Finding> {
    let symbol = check.item.symbol.as_ref()?;
    let first = check.module.definition_of(symbol)?;
    if first == check.id {
        return None;
    }
    // LLVM joins attribute groups and named metadata that are given twice.
    if symbol.namespace == Namespace::Attributes || check.item.kind == ItemKind::NamedMetadata {
        return None;
    }
    let message = format!("{} is defined twice", code(symbol));
    let finding = RULE.finding(Claim::Refused, check.head(check.id), message);
    Some(finding.related(check.head(first), "the first definition"))
}

fn local_clash(check: &Check, function: &Function, id: LocalId, clash: Clash) -> Finding {
    let local = function.local(id);
    let name = code(format!("%{}", local.name));
    let span = check.span(local.span);
    let finding = match clash {
        Clash::Redefines(first) => {
            let first = function.local(first).span;
            let label = if first.is_empty() {
                "an unnamed value or block gets that number here"
            } else {
                "the first definition"
            };
            RULE.finding(Claim::Refused, span, format!("{name} is defined twice"))
                .related(check.span(first), label)
        }
        Clash::OutOfOrder { expected } => {
            let message =
                format!("{name} is out of order: the next number is `%{expected}` or higher");
            RULE.finding(Claim::Refused, span, message)
        }
    };
    let definition = match local.definition {
        Definition::Instruction(index) => check.span(function.instructions()[index as usize].span),
        _ => span,
    };
    finding.covering([definition])
}
