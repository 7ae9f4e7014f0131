//! Tells whether a failure of a cut-down copy is a fault of the user's, or the work of the cutting.
//!
//! No experiment can tell: putting back what was cut brings back the failure that hid this one. So
//! a culprit counts only if nothing that it depends on has been cut. A constant buffer, say, is
//! refused once the store of its handle is gone, and an input once its `Location` is.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_base::Span;
use spirv_lens_llvm::{
    Function, Instruction, ItemId, ItemKind, Metadata, Module, Namespace, Symbol,
};

use super::culprit::Culprit;
use crate::message::{Kind, ToolMessage};
use crate::rewrite::{Derived, Part, Step};

/// `copy` is what has been made of the `original`, and has the `failure`.
pub(super) fn is_genuine(
    original: &Module,
    copy: &Derived,
    failure: &ToolMessage,
    culprit: &Culprit,
) -> bool {
    if copy.is_original() {
        return true;
    }
    let Some(step) = culprit.certain_step() else { return false };
    let cuts = Cuts::new(original, copy);
    let module = &culprit.within.module;
    let item = &module[step.item];
    let own = item.symbol.as_ref().map(|symbol| cuts.losses(symbol)).unwrap_or_default();
    let named: Vec<Losses> = named_by(module, step).iter().map(|each| cuts.losses(each)).collect();
    let names_a_cut_body = named.iter().any(|losses| losses.body);

    if let Kind::Syntax { .. } = failure.kind {
        // Only a `blockaddress` stops parsing when something else is cut.
        return !names_a_cut_body;
    }
    if cuts.has_touched(culprit.within.to_source(step.span(module)))
        || named.iter().any(|losses| losses.declaration)
    {
        return false;
    }
    if failure.is_about_linkage() && has_entry_point(original) && !has_entry_point(&copy.module) {
        return false;
    }

    // Such a failure is about what is there, and not about something that is missing.
    let is_self_evident =
        failure.refusal.is_some() || failure.wanted_extension().is_some() || culprit.ty.is_some();
    if let Some((function, instruction)) = step.instruction(module) {
        // Pointee types are deduced across calls, in both directions.
        let may_have_other_types =
            (own.uses || names_a_cut_body) && has_local_pointer(module, function, instruction);
        return is_self_evident || !may_have_other_types;
    }
    if step.part == Part::Body {
        return is_self_evident || !own.body;
    }
    // A declaration is only blamed when nothing uses it. If something did, we took that away.
    let is_declaration = item.function().is_some() && !item.is_definition();
    if own.declaration || (is_declaration && own.uses) {
        return false;
    }
    let has_lost_uses = own.uses || named.iter().any(|losses| losses.uses);
    is_self_evident || !has_lost_uses
}

/// What a function or a variable of the original has lost in the copy.
#[derive(Clone, Copy, Default)]
struct Losses {
    /// A part of its signature, its initializer or its attachments, or its mention in metadata.
    declaration: bool,
    body: bool,
    /// A mention in an instruction or an initializer.
    uses: bool,
}

/// How the copy differs from the original.
struct Cuts<'a> {
    original: &'a Module,
    copy: &'a Derived,
    /// For each item of the original that has lost a mention.
    lost_mentions: FxHashMap<ItemId, Losses>,
}

impl<'a> Cuts<'a> {
    fn new(original: &'a Module, copy: &'a Derived) -> Self {
        let mut lost_mentions: FxHashMap<ItemId, Losses> = FxHashMap::default();
        for (id, user) in original.items() {
            for mention in &user.references {
                if mention.namespace != Namespace::Global
                    || copy.follow(original.absolute(id, mention.span)).is_some()
                {
                    continue;
                }
                let Some(used) = original.definition_of(mention) else { continue };
                let losses = lost_mentions.entry(used).or_default();
                match user.kind {
                    ItemKind::Metadata(Metadata::DebugInfo) => {}
                    ItemKind::Metadata(_) => losses.declaration = true,
                    _ => losses.uses = true,
                }
            }
        }
        Self { original, copy, lost_mentions }
    }

    /// Whether the copy lacks this span of the original, or has it changed. Text that a rewrite has
    /// added has an empty span there.
    fn has_touched(&self, span: Span) -> bool {
        span.is_empty() || self.copy.follow(span).is_none()
    }

    fn losses(&self, symbol: &Symbol) -> Losses {
        let original = self.original;
        let Some(id) = original.definition_of(symbol) else { return Losses::default() };
        let mut losses = self.lost_mentions.get(&id).copied().unwrap_or_default();
        let item = &original[id];
        let is_cut = |span: Span| self.has_touched(original.absolute(id, span));
        if let Some(function) = item.function()
            && let Some(body) = &function.body
        {
            losses.declaration |= is_cut(Span::new(item.span.start, body.span.start));
            losses.body = is_cut(body.span);
        } else if item.kind != ItemKind::NamedMetadata {
            losses.declaration |= is_cut(item.span);
        }
        losses
    }
}

/// The functions and variables that a step names, also through metadata.
fn named_by(module: &Module, step: Step) -> Vec<&Symbol> {
    let item = &module[step.item];
    let mut pending: Vec<&Symbol> = match (step.part, item.function()) {
        (Part::Item, None) => item.references.iter().collect(),
        _ => step.references(module).collect(),
    };
    let mut seen = FxHashSet::default();
    let mut named = Vec::new();
    while let Some(reference) = pending.pop() {
        let Some(id) = module.definition_of(reference) else { continue };
        if !seen.insert(id) {
            continue;
        }
        match module[id].kind {
            ItemKind::Function(_) | ItemKind::Global(_) | ItemKind::Alias(_) => {
                named.push(reference);
            }
            ItemKind::Metadata(Metadata::Tuple(_)) => pending.extend(&module[id].references),
            _ => {}
        }
    }
    named
}

/// Whether the instruction takes or gives a pointer whose pointee is deduced. That of a global
/// is written.
fn has_local_pointer(module: &Module, function: &Function, instruction: &Instruction) -> bool {
    let operands = instruction.operation.operands.iter().filter_map(|operand| operand.local());
    let mut locals = operands.chain(instruction.result);
    locals.any(|local| module.local_type(function, local).address_space().is_some())
}

fn has_entry_point(module: &Module) -> bool {
    module.definitions().any(|(_, function)| module.is_entry_point(function))
}
