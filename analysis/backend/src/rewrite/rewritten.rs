//! Writes some items of a module with edits, and remembers where the text came from.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{ItemId, ItemKind, Module, Namespace};

/// A new module's text, and where it came from.
#[derive(Debug, Default)]
pub(crate) struct Rewritten {
    pub text: String,
    pub(super) copies: Copies,
}

/// The stretches of text that a rewrite has copied unchanged, in order.
#[derive(Debug, Default)]
pub(super) struct Copies(Vec<Copied>);

#[derive(Debug)]
struct Copied {
    /// Where it starts in the new text.
    start: u32,
    /// Where it is in the old text.
    source: Span,
}

/// Writes the `roots`, and all that they still refer to once they are edited, in the order of the
/// file. `edits_of` is called once for each item that is written.
pub(crate) fn rewrite(
    module: &Module,
    roots: impl IntoIterator<Item = ItemId>,
    mut edits_of: impl FnMut(ItemId) -> Vec<Edit>,
) -> Rewritten {
    let mut pending = Vec::from_iter(roots);
    for (id, item) in module.items() {
        if matches!(item.kind, ItemKind::Triple(_) | ItemKind::DataLayout(_)) {
            pending.push(id);
        }
    }
    let mut included: FxHashMap<ItemId, Vec<Edit>> = FxHashMap::default();
    while let Some(id) = pending.pop() {
        if included.contains_key(&id) {
            continue;
        }
        let edits = without_overlaps(edits_of(id));
        for reference in &module[id].references {
            // New text may spell a type that only the replaced text named, and an unused type does
            // no harm.
            if reference.namespace == Namespace::Type || !is_replaced(reference.span, &edits) {
                pending.extend(module.definition_of(reference));
            }
        }
        included.insert(id, edits);
    }

    let mut items = Vec::from_iter(included);
    items.sort_unstable_by_key(|&(id, _)| id);
    let mut rewritten = Rewritten::default();
    for (id, edits) in items {
        rewritten.write_item(module, id, &edits);
    }
    rewritten
}

/// Sorts the edits, insertions first, and drops each that starts inside another.
fn without_overlaps(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by_key(|edit| (edit.span.start, !edit.span.is_empty(), Reverse(edit.span.end)));
    let mut edited_to = 0;
    edits.retain(|edit| {
        if edit.span.start < edited_to {
            return false;
        }
        edited_to = edit.span.end;
        true
    });
    edits
}

/// Whether one of the sorted `edits` replaces all of `span`.
fn is_replaced(span: Span, edits: &[Edit]) -> bool {
    let before = edits.partition_point(|edit| edit.span.start <= span.start);
    let Some(nearest) = edits[..before].last() else { return false };
    !nearest.span.is_empty() && nearest.span.covers(span)
}

impl Rewritten {
    fn write_item(&mut self, module: &Module, id: ItemId, edits: &[Edit]) {
        let mut copied_to = module[id].span.start;
        for edit in edits {
            self.copy(module, id, Span::new(copied_to, edit.span.start));
            self.text += &edit.text;
            copied_to = edit.span.end;
        }
        self.copy(module, id, Span::new(copied_to, module[id].span.end));
        self.text.push('\n');
    }

    fn copy(&mut self, module: &Module, id: ItemId, span: Span) {
        if span.is_empty() {
            return;
        }
        let start = self.text.len() as u32;
        self.copies.0.push(Copied { start, source: module.absolute(id, span) });
        self.text += &module[id].text[span];
    }
}

impl Copies {
    /// Where a span of the new text is in the old. Text that an edit has written counts as standing
    /// where the copied text before it ends.
    pub fn to_old(&self, span: Span) -> Span {
        // Where two copies meet, a start belongs to the later one and an end to the earlier one.
        let before_start = self.0.partition_point(|copied| copied.start <= span.start);
        let before_end = self.0.partition_point(|copied| copied.start < span.end);
        let start = old_offset(&self.0[..before_start], span.start);
        let end = old_offset(&self.0[..before_end], span.end);
        Span::new(start, end.max(start))
    }

    /// Where a span of the old text is in the new, if it has been copied in one piece.
    pub fn to_new(&self, span: Span) -> Option<Span> {
        let before = self.0.partition_point(|copied| copied.source.start <= span.start);
        let copied = self.0[..before].last()?;
        if !copied.source.covers(span) {
            return None;
        }
        let start = copied.start + span.start - copied.source.start;
        Some(Span::new(start, start + span.len()))
    }
}

/// Translates an offset of the new text by the last of the copies `before` it.
fn old_offset(before: &[Copied], offset: u32) -> u32 {
    let Some(copied) = before.last() else { return 0 };
    (copied.source.start + offset - copied.start).min(copied.source.end)
}
