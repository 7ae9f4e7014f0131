//! Makes other modules out of the user's: parts of it, and copies with tags.

mod names;
mod parts;
mod tag;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirv_lens_base::{Edit, Span};
use spirv_lens_llvm::{Body, ItemId, ItemKind, Module, Namespace};

pub(crate) use self::names::rename_locals;
pub(crate) use self::parts::{Part, Step, Without, list_elements};
pub(crate) use self::tag::{Tagged, slice};

/// A new module's text, and where its pieces came from.
#[derive(Debug, Default)]
pub(crate) struct Rewritten {
    pub text: String,
    pieces: Vec<Piece>,
}

/// Text that was copied unchanged.
#[derive(Debug)]
struct Piece {
    start: u32,
    source: Span,
}

/// Writes the `roots` and all that they still refer to after `edit` has changed them, in the order
/// of the file.
pub(crate) fn rewrite(
    module: &Module,
    roots: impl IntoIterator<Item = ItemId>,
    mut edit: impl FnMut(ItemId) -> Vec<Edit>,
) -> Rewritten {
    let always = module
        .items()
        .filter(|(_, item)| matches!(item.kind, ItemKind::Triple(_) | ItemKind::DataLayout(_)));
    let mut pending: Vec<ItemId> = roots.into_iter().chain(always.map(|(id, _)| id)).collect();
    let mut included: FxHashMap<ItemId, Vec<Edit>> = FxHashMap::default();
    while let Some(id) = pending.pop() {
        if included.contains_key(&id) {
            continue;
        }
        let edits = without_overlaps(edit(id));
        for reference in &module[id].references {
            let before =
                &edits[..edits.partition_point(|edit| edit.span.start <= reference.span.start)];
            let replaced = before
                .last()
                .is_some_and(|edit| !edit.span.is_empty() && edit.span.covers(reference.span));
            // New text may spell a type that only the replaced text named, and an unused type does
            // no harm.
            if !replaced || reference.namespace == Namespace::Type {
                pending.extend(module.definition_of(reference));
            }
        }
        included.insert(id, edits);
    }
    let mut items: Vec<(ItemId, Vec<Edit>)> = included.into_iter().collect();
    items.sort_unstable_by_key(|&(id, _)| id);
    let mut rewritten = Rewritten::default();
    for (id, edits) in items {
        let mut at = module[id].span.start;
        for edit in edits {
            rewritten.copy(module, id, Span::new(at, edit.span.start));
            rewritten.text += &edit.text;
            at = edit.span.end;
        }
        rewritten.copy(module, id, Span::new(at, module[id].span.end));
        rewritten.text.push('\n');
    }
    rewritten
}

/// Sorts the edits, insertions first, and drops each that lies inside another.
fn without_overlaps(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by_key(|edit| {
        (edit.span.start, !edit.span.is_empty(), std::cmp::Reverse(edit.span.end))
    });
    let mut end = 0;
    edits.retain(|edit| {
        let is_free = edit.span.start >= end;
        end = if is_free { edit.span.end } else { end };
        is_free
    });
    edits
}

/// Deletes the elements of a comma-separated list that are not kept, with their commas.
pub(crate) fn delete_from_list(elements: &[Span], keep: impl Fn(usize) -> bool) -> Vec<Edit> {
    let first_kept = (0..elements.len()).find(|&index| keep(index)).unwrap_or(elements.len());
    let delete = |index: usize| match elements.get(index + 1) {
        _ if index > first_kept => Span::new(elements[index - 1].end, elements[index].end),
        Some(next) => Span::new(elements[index].start, next.start),
        None => elements[index],
    };
    (0..elements.len())
        .filter(|&index| !keep(index))
        .map(|index| Edit::delete(delete(index)))
        .collect()
}

/// Empties a function. It stays a definition, since Vulkan has no declarations and an alias needs
/// one.
pub(crate) fn stub(body: &Body) -> Edit {
    Edit::replace(body.span, "{\n  unreachable\n}")
}

/// Deletes what names a function's values without being an instruction, so that the values can
/// change.
pub(crate) fn delete_bystanders(body: &Body) -> impl Iterator<Item = Edit> {
    body.debug_records
        .iter()
        .map(|record| record.span)
        .chain(body.directives.iter().copied())
        .map(Edit::delete)
}

impl Rewritten {
    fn copy(&mut self, module: &Module, id: ItemId, span: Span) {
        if !span.is_empty() {
            self.pieces
                .push(Piece { start: self.text.len() as u32, source: module.absolute(id, span) });
            self.text += &module[id].text[span];
        }
    }

    /// Where a span of the new text is in the old. New text is put where the copied text before it
    /// ends.
    fn to_source(&self, span: Span) -> Span {
        let map = |offset: u32, pieces_before: usize| {
            let piece = self.pieces[..pieces_before].last()?;
            Some((piece.source.start + offset - piece.start).min(piece.source.end))
        };
        let start = map(span.start, self.pieces.partition_point(|piece| piece.start <= span.start))
            .unwrap_or(0);
        let end =
            map(span.end, self.pieces.partition_point(|piece| piece.start < span.end)).unwrap_or(0);
        Span::new(start, end.max(start))
    }
}

/// A module that was made from the user's by any number of rewrites.
#[derive(Clone, Debug)]
pub struct Derived {
    pub module: Module,
    rewrites: Vec<Arc<Rewritten>>,
}

impl Derived {
    pub fn original(module: &Module) -> Self {
        Self { module: module.clone(), rewrites: Vec::new() }
    }

    /// The module that a rewrite of this one gave.
    pub(crate) fn then(&self, rewritten: Rewritten) -> Self {
        let module = Module::parse(&rewritten.text);
        let pieces = Arc::new(Rewritten { text: String::new(), ..rewritten });
        Self { module, rewrites: self.rewrites.iter().cloned().chain([pieces]).collect() }
    }

    /// Where a span of the user's file is now, if it is still there in one piece.
    pub(crate) fn follow(&self, span: Span) -> Option<Span> {
        let follow = |span: Span, rewritten: &Arc<Rewritten>| {
            let before = &rewritten.pieces
                [..rewritten.pieces.partition_point(|piece| piece.source.start <= span.start)];
            let piece = before.last().filter(|piece| piece.source.covers(span))?;
            Some(Span::new(0, span.len()).shifted(piece.start + span.start - piece.source.start))
        };
        self.rewrites.iter().try_fold(span, follow)
    }

    /// Where a span of this module's text is in the user's file.
    pub fn to_source(&self, span: Span) -> Span {
        self.rewrites.iter().rev().fold(span, |span, rewritten| rewritten.to_source(span))
    }
}
