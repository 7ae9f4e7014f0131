use std::sync::PoisonError;

use rustc_hash::FxHashMap;
use spirv_lens_base::{Edit, Span, closest};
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
    if check.item.kind == ItemKind::Invalid
        || check.function.is_some_and(|function| function.result == Type::Unknown)
    {
        return Vec::new();
    }
    let mut findings = check.function.map(|function| locals(check, function)).unwrap_or_default();
    let undefined =
        check.item.references.iter().filter(|symbol| check.module.definition_of(symbol).is_none());
    for symbol in undefined.filter(|symbol| needs_definition(check, symbol)) {
        let similar =
            (findings.len() < MOST_SUGGESTIONS).then(|| similar_symbol(check, symbol)).flatten();
        findings.push(
            finding(check, symbol.namespace.sigil(), &symbol.name, &[symbol.span], similar)
                .once_for(symbol),
        );
    }
    findings
}

/// LLVM declares an intrinsic on its first call, and takes a missing attribute group for an empty
/// one.
fn needs_definition(check: &Check, symbol: &Symbol) -> bool {
    let instruction =
        check.function.and_then(|function| function.instruction_at(symbol.span.start));
    let is_intrinsic = symbol.namespace == Namespace::Global
        && symbol.name.as_text().is_some_and(|name| name.starts_with("llvm."));
    symbol.namespace != Namespace::Attributes
        && !is_intrinsic
        && instruction
            .is_none_or(|index| check.instructions()[index].operation.opcode != Opcode::Invalid)
}

fn locals(check: &Check, function: &Function) -> Vec<Finding> {
    if function.locals.iter().all(|local| local.definition != Definition::Missing) {
        return Vec::new();
    }
    let mut uses: FxHashMap<LocalId, (bool, Vec<Span>)> = FxHashMap::default();
    for instruction in
        function.instructions().iter().filter(|each| each.operation.opcode != Opcode::Invalid)
    {
        instruction.operation.walk(&mut |operand| {
            if let Some(local) = operand
                .local()
                .filter(|&local| function.local(local).definition == Definition::Missing)
            {
                uses.entry(local)
                    .or_insert((operand.ty == Type::Label, Vec::new()))
                    .1
                    .push(operand.span);
            }
        });
    }
    let report = |(count, id): (usize, LocalId)| {
        let ((is_label, spans), name) = (&uses[&id], &function.local(id).name);
        let is_like = |definition| {
            definition != Definition::Missing
                && matches!(definition, Definition::Block(_)) == *is_label
        };
        let names = function
            .locals
            .iter()
            .filter(|local| is_like(local.definition))
            .filter_map(|local| local.name.as_text());
        let similar = name
            .as_text()
            .filter(|_| count < MOST_SUGGESTIONS)
            .and_then(|typed| closest(typed, names));
        finding(check, '%', name, spans, similar.map(Name::text))
    };
    function.local_ids().filter(|id| uses.contains_key(id)).enumerate().map(report).collect()
}

fn similar_symbol(check: &Check, symbol: &Symbol) -> Option<Name> {
    let mut known = check.shared.suggestions.lock().unwrap_or_else(PoisonError::into_inner);
    let search = || {
        let defined = check.module.items().filter_map(|(_, item)| item.symbol.as_ref());
        let names = defined
            .filter(|each| each.namespace == symbol.namespace)
            .filter_map(|each| each.name.as_text());
        closest(symbol.name.as_text()?, names).map(Name::text)
    };
    known.entry((symbol.namespace, symbol.name.clone())).or_insert_with(search).clone()
}

fn finding(
    check: &Check,
    sigil: char,
    name: &Name,
    uses: &[Span],
    similar: Option<Name>,
) -> Finding {
    let uses = || uses.iter().map(|&span| check.span(span));
    let similar = similar.map(|similar| format!("{sigil}{similar}"));
    let message = format!(
        "{} is not defined{}",
        code(format!("{sigil}{name}")),
        did_you_mean(similar.as_deref())
    );
    let finding =
        RULE.finding(Claim::Refused, uses().next().unwrap_or_default(), message).covering(uses());
    let Some(similar) = similar else { return finding };
    finding.guess(
        format!("Change to {similar}"),
        uses().map(|span| Edit::replace(span, &similar)).collect::<Vec<_>>(),
    )
}
