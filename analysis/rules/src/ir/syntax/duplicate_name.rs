use spirv_lens_llvm::{Clash, Definition, Function, ItemKind, LocalId, Namespace};

use crate::ir::{Check, Rule};
use crate::wording::code;
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { is_portable: true, item: Some(check), ..Rule::new("syntax/duplicate-name") };

fn check(check: &Check) -> Vec<Finding> {
    let locals = check.function.into_iter().flat_map(|function| {
        function.clashes.iter().map(|&(local, clash)| local_clash(check, function, local, clash))
    });
    symbol_clash(check).into_iter().chain(locals).collect()
}

/// LLVM joins attribute groups and named metadata that are given twice.
fn symbol_clash(check: &Check) -> Option<Finding> {
    let symbol = check.item.symbol.as_ref()?;
    let first = check.module.definition_of(symbol).filter(|&first| first != check.id)?;
    (symbol.namespace != Namespace::Attributes && check.item.kind != ItemKind::NamedMetadata).then(
        || {
            let finding = RULE.finding(
                Claim::Refused,
                check.head(check.id),
                format!("{} is defined twice", code(symbol)),
            );
            finding.related(check.head(first), "the first definition")
        },
    )
}

fn local_clash(check: &Check, function: &Function, id: LocalId, clash: Clash) -> Finding {
    let local = function.local(id);
    let (name, span) = (code(format!("%{}", local.name)), check.span(local.span));
    let whole = match local.definition {
        Definition::Instruction(index) => check.span(function.instructions()[index as usize].span),
        _ => span,
    };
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
        Clash::OutOfOrder { expected } => RULE.finding(
            Claim::Refused,
            span,
            format!("{name} is out of order: the next number is `%{expected}` or higher"),
        ),
    };
    finding.covering([whole])
}
