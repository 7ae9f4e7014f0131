use std::sync::{Arc, PoisonError};

use rustc_hash::FxHashMap;
use spirv_lens_base::{Dictionary, Edit, Span, closest};
use spirv_lens_llvm::{
    Definition, Function, ItemKind, LocalId, Name, Namespace, Opcode, Symbol, Type,
};

use crate::ir::{Check, Rule};
use crate::wording::{code, did_you_mean};
use crate::{Claim, Finding};

pub static RULE: Rule =
    Rule { is_portable: true, item: Some(check), ..Rule::new("syntax/undefined-name") };

/// Looking for a similar name costs a pass over all names.
const MOST_SUGGESTIONS: usize = 20;

fn check(check: &Check) -> Vec<Finding> {
    // Under a header that did not parse, the parameters are missing too.
    let header_is_broken = check.function.is_some_and(|function| function.result == Type::Unknown);
    if header_is_broken || check.item.kind == ItemKind::Invalid {
        return Vec::new();
    }
    let mut findings = match check.function {
        Some(function) => undefined_locals(check, function),
        None => Vec::new(),
    };
    for symbol in &check.item.references {
        if check.module.definition_of(symbol).is_some() || !needs_definition(check, symbol) {
            continue;
        }
        let may_suggest = findings.len() < MOST_SUGGESTIONS;
        let similar = if may_suggest { similar_symbol(check, symbol) } else { None };
        let sigil = symbol.namespace.sigil();
        findings
            .push(finding(check, sigil, &symbol.name, &[symbol.span], similar).once_for(symbol));
    }
    findings
}

fn needs_definition(check: &Check, symbol: &Symbol) -> bool {
    // LLVM declares an intrinsic on its first call, and takes a missing attribute group for an
    // empty one.
    let is_intrinsic = symbol.namespace == Namespace::Global
        && symbol.name.as_text().is_some_and(|name| name.starts_with("llvm."));
    if is_intrinsic || symbol.namespace == Namespace::Attributes {
        return false;
    }
    // An instruction that did not parse has its error already.
    if let Some(function) = check.function
        && let Some(index) = function.instruction_at(symbol.span.start)
    {
        return function.instructions()[index].operation.opcode != Opcode::Invalid;
    }
    true
}

/// How a local that has no definition is used.
struct Usage {
    /// Its first use takes it for a block.
    is_label: bool,
    spans: Vec<Span>,
}

fn undefined_locals(check: &Check, function: &Function) -> Vec<Finding> {
    if function.locals.iter().all(|local| local.definition != Definition::Missing) {
        return Vec::new();
    }
    let usages = usages_of_undefined(function);
    let mut findings = Vec::new();
    for id in function.local_ids() {
        let Some(usage) = usages.get(&id) else { continue };
        let name = &function.local(id).name;
        let may_suggest = findings.len() < MOST_SUGGESTIONS;
        let similar = if may_suggest { similar_local(function, name, usage) } else { None };
        findings.push(finding(check, '%', name, &usage.spans, similar));
    }
    findings
}

fn usages_of_undefined(function: &Function) -> FxHashMap<LocalId, Usage> {
    let mut usages = FxHashMap::default();
    for instruction in function.instructions() {
        if instruction.operation.opcode == Opcode::Invalid {
            continue;
        }
        instruction.operation.walk(&mut |operand| {
            if let Some(local) = operand.local()
                && function.local(local).definition == Definition::Missing
            {
                let is_label = operand.ty == Type::Label;
                let usage = usages.entry(local).or_insert(Usage { is_label, spans: Vec::new() });
                usage.spans.push(operand.span);
            }
        });
    }
    usages
}

/// A block for a label, and a value for a value.
fn similar_local(function: &Function, name: &Name, usage: &Usage) -> Option<Name> {
    let candidates = function.locals.iter().filter(|local| match local.definition {
        Definition::Missing => false,
        Definition::Block(_) => usage.is_label,
        _ => !usage.is_label,
    });
    let names = candidates.filter_map(|local| local.name.as_text());
    closest(name.as_text()?, names).map(Name::text)
}

fn similar_symbol(check: &Check, symbol: &Symbol) -> Option<Name> {
    let typed = symbol.name.as_text()?;
    dictionary(check, symbol.namespace).closest(typed).map(Name::text)
}

fn dictionary(check: &Check, namespace: Namespace) -> Arc<Dictionary> {
    let mut known = check.shared.dictionaries.lock().unwrap_or_else(PoisonError::into_inner);
    let gather = || {
        let defined = check.module.items().filter_map(|(_, item)| item.symbol.as_ref());
        let symbols = defined.filter(|each| each.namespace == namespace);
        Arc::new(Dictionary::new(symbols.filter_map(|each| each.name.as_text())))
    };
    known.entry(namespace).or_insert_with(gather).clone()
}

fn finding(
    check: &Check,
    sigil: char,
    name: &Name,
    uses: &[Span],
    similar: Option<Name>,
) -> Finding {
    let uses: Vec<Span> = uses.iter().map(|&span| check.span(span)).collect();
    let name = code(format!("{sigil}{name}"));
    let similar = similar.map(|similar| format!("{sigil}{similar}"));
    let message = format!("{name} is not defined{}", did_you_mean(similar.as_deref()));
    let finding = RULE.finding(Claim::Refused, uses[0], message).covering(uses.iter().copied());

    let Some(similar) = similar else { return finding };
    let edits: Vec<Edit> = uses.iter().map(|&span| Edit::replace(span, &similar)).collect();
    finding.guess(format!("Change to {similar}"), edits)
}
