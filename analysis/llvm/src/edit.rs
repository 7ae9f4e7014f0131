//! Parses again only the items that an edit can have changed.

use std::ops::Range;
use std::sync::Arc;

use spirv_lens_base::{LINE_BREAKS, Span};

use crate::lexer::{has_block_comment, has_open_line};
use crate::parser::{Earlier, parse_items};
use crate::symbolic::SymbolicSpaces;
use crate::{Item, ItemId, Module, tokenize};

/// To see where it ends, an item looks ahead by at most a line and this many tokens, and so by as
/// many items.
const LOOKAHEAD: usize = 3;

impl Module {
    /// The module after the text of `replaced` has become `replacement`. Untouched items are
    /// shared.
    pub fn edited(&self, replaced: Span, replacement: &str) -> Self {
        let change = Change { replaced, replacement };
        if let Some(module) = self.edited_in_place(change) {
            return module;
        }
        let mut whole = self.text();
        change.apply(&mut whole, 0);
        Self::parse(&whole)
    }

    /// `None` if the change may reach any part of the file.
    fn edited_in_place(&self, change: Change) -> Option<Self> {
        let (items, _) = self.pieces();
        let first = self.first_affected_item(change.replaced.start);
        let mut end = self.item_at(change.replaced.end).0 as usize + 1;
        // The window of items doubles until the effects of the change end inside it.
        loop {
            let growth = (end - first).max(LOOKAHEAD + 2);
            end = (end + growth).min(items.len());
            let mut text: String = items[first..end].iter().map(|item| &*item.text).collect();
            if self.may_reach_out(first, &text) {
                return None;
            }
            change.apply(&mut text, self.start(ItemId(first as u32)));
            if self.may_reach_out(first, &text) {
                return None;
            }
            if let Some(module) = self.reparse_window(first..end, &text, change) {
                let texts = module.items().map(|(_, item)| &*item.text);
                let has_same_spaces = SymbolicSpaces::declared_in(texts) == self.spaces;
                return has_same_spaces.then_some(module);
            }
        }
    }

    /// Whether `window`, the text from the item `first` on, may hold one end of a comment or a
    /// string whose other end is outside it.
    fn may_reach_out(&self, first: usize, window: &str) -> bool {
        if has_block_comment(window) || has_open_line(window) {
            return true;
        }
        // A string that is open before the window looks as far as the line of the next quote.
        let (items, _) = self.pieces();
        let mut earlier = items[..first].iter().rev().map(|item| &*item.text);
        window.contains('"') && earlier.find(|text| text.contains('"')).is_some_and(has_open_line)
    }

    /// The index of the first item that can have seen the text at `offset`.
    fn first_affected_item(&self, offset: u32) -> usize {
        let touched = self.item_at(offset);
        let text_before = &self[touched].text[Span::new(0, offset - self.start(touched))];
        let index = touched.0 as usize;
        if is_past_lookahead(text_before) { index } else { index.saturating_sub(LOOKAHEAD + 1) }
    }

    /// Parses `text`, which is that of the items in `window` after the change, until the parser is
    /// back in step: it ends an item where one ended before. `None` if the window is too small.
    fn reparse_window(&self, window: Range<usize>, text: &str, change: Change) -> Option<Self> {
        let (old, _) = self.pieces();
        let reaches_end = window.end == old.len();
        // The last items of the window could not see all that they look ahead to.
        let trusted_end = if reaches_end { window.end } else { window.end - LOOKAHEAD - 1 };
        let mut new = Vec::new();
        let mut offset = self.start(ItemId(window.start as u32));
        let replaced = Span::new(change.replaced.start - offset, change.replaced.end - offset);
        let earlier = Earlier::new(&old[window.start], replaced, change.replacement.len() as u32);
        for item in parse_items(text, self.spaces, earlier) {
            offset += item.text.len() as u32;
            let is_end = item.is_end();
            new.push(reuse_if_same(old.get(window.start + new.len()), item));
            if !is_end
                && let Some(old_offset) = change.offset_before(offset)
                && let Some(next) = self.item_starting_at(old_offset)
                && next < trusted_end
            {
                return Some(self.spliced(window.start..next, new));
            }
        }
        if reaches_end { Some(self.spliced(window, new)) } else { None }
    }

    fn item_starting_at(&self, offset: u32) -> Option<usize> {
        let id = self.item_at(offset);
        (self.start(id) == offset).then_some(id.0 as usize)
    }
}

#[derive(Clone, Copy)]
struct Change<'a> {
    replaced: Span,
    replacement: &'a str,
}

impl Change<'_> {
    /// `text` is the part of the file that begins at `start`.
    fn apply(self, text: &mut String, start: u32) {
        let within = Span::new(self.replaced.start - start, self.replaced.end - start);
        text.replace_range(within.range(), self.replacement);
    }

    /// Where a place in the new text was in the old one. `None` unless it follows the replacement.
    fn offset_before(self, offset: u32) -> Option<u32> {
        let replacement_end = self.replaced.start + self.replacement.len() as u32;
        let distance = offset.checked_sub(replacement_end)?;
        Some(self.replaced.end + distance)
    }
}

/// Callers know an unchanged item by its allocation.
fn reuse_if_same(old: Option<&Arc<Item>>, new: Arc<Item>) -> Arc<Item> {
    match old {
        // The text is the cheaper test.
        Some(old) if old.text == new.text && *old == new => old.clone(),
        _ => new,
    }
}

/// Whether the item before cannot have looked beyond `text`, the start of an item's text. That
/// takes more than [`LOOKAHEAD`] tokens, the rest of their line, and two tokens after it.
fn is_past_lookahead(text: &str) -> bool {
    let mut starts = tokenize(text).map(|token| token.span.start as usize);
    let Some(start) = starts.nth(LOOKAHEAD) else { return false };
    let Some(rest_of_line) = text[start..].find(LINE_BREAKS) else { return false };
    let mut on_later_lines = starts.filter(|&later| later > start + rest_of_line);
    on_later_lines.nth(1).is_some()
}
