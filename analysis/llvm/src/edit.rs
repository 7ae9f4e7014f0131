//! Parses again only the items that an edit can have changed.

use std::sync::Arc;

use spirv_lens_base::Span;

use crate::parser::parse_items;
use crate::{Item, ItemId, Module, tokenize};

/// To see where it ends, an item looks ahead by at most a line and this many tokens, and so by as
/// many items.
const LOOKAHEAD: usize = 3;

impl Module {
    /// The module after the text of `replaced` has become `replacement`. Untouched items are
    /// shared.
    pub fn edited(&self, replaced: Span, replacement: &str) -> Self {
        let (old, _) = self.pieces();
        let [touched, last] = [replaced.start, replaced.end].map(|offset| self.item_at(offset));
        let is_seen_from_before = !is_past_lookahead(
            &self[touched].text[Span::new(0, replaced.start - self.start(touched))],
        );
        let first = (touched.0 as usize).saturating_sub(if is_seen_from_before {
            LOOKAHEAD + 1
        } else {
            0
        });
        let start = self.start(ItemId(first as u32));
        let mut end = last.0 as usize + 1;
        loop {
            end = (end + (end - first).max(LOOKAHEAD + 2)).min(old.len());
            let mut text: String = old[first..end].iter().map(|item| &*item.text).collect();
            let had_block_comment = has_block_comment(&text);
            text.replace_range(
                Span::new(replaced.start - start, replaced.end - start).range(),
                replacement,
            );
            // Its other end may be anywhere.
            if had_block_comment || has_block_comment(&text) {
                let mut whole = self.text();
                whole.replace_range(replaced.range(), replacement);
                return Self::parse(&whole);
            }
            // The parser is back in step once it ends an item where one ended before, and has seen
            // all it needed to.
            let sure_end = if end == old.len() { end } else { end - LOOKAHEAD - 1 };
            let (mut new, mut offset) = (Vec::new(), start);
            for item in parse_items(&text) {
                offset += item.text.len() as u32;
                let same = old
                    .get(first + new.len())
                    .filter(|same| same.text == item.text && **same == item);
                new.push(same.map_or(item, Arc::<Item>::clone));
                let was = (offset + replaced.len())
                    .checked_sub(replacement.len() as u32)
                    .filter(|&was| was >= replaced.end);
                let next =
                    was.map(|was| self.item_at(was)).filter(|&next| Some(self.start(next)) == was);
                if let Some(next) = next
                    .map(|next| next.0 as usize)
                    .filter(|&next| next < sure_end && !new[new.len() - 1].is_end())
                {
                    return self.spliced(first..next, new);
                }
            }
            if end == old.len() {
                return self.spliced(first..end, new);
            }
        }
    }
}

/// Whether the item before cannot have looked beyond this much of an item's text.
fn is_past_lookahead(start: &str) -> bool {
    let mut starts = tokenize(start).map(|token| token.span.start as usize).skip(LOOKAHEAD);
    let line_end = starts.next().and_then(|at| Some(at + start[at..].find('\n')?));
    line_end.is_some_and(|line_end| starts.filter(|&at| at > line_end).nth(1).is_some())
}

fn has_block_comment(text: &str) -> bool {
    ["/*", "*/"].iter().any(|mark| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_some())
}
