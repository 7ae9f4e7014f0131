//! Divides a file into its items.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Earlier, Parser};
use crate::Item;
use crate::lexer::has_block_comment;
use crate::symbolic::SymbolicSpaces;

/// The least text that is worth a task of its own.
const PIECE_BYTES: usize = 64 << 10;

/// The items of `text`, up to and with the one that ends it.
/// `earlier` is a version of the first.
pub(crate) fn parse_items<'a>(
    text: &'a str,
    spaces: SymbolicSpaces,
    earlier: Option<Earlier<'a>>,
) -> impl Iterator<Item = Arc<Item>> + use<'a> {
    let mut parser = Some(Parser { spaces, earlier: earlier.map(Box::new), ..Parser::new(text) });
    std::iter::from_fn(move || {
        let item = parser.as_mut()?.next_item();
        if item.is_end() {
            parser = None;
        }
        Some(Arc::new(item))
    })
}

/// The same items. A large text is cut where functions seem to end, and the pieces are parsed at
/// once. If a cut turns out to be wrong, all from that piece on is parsed again as one.
pub(crate) fn parse_in_parallel(text: &str, spaces: SymbolicSpaces) -> Vec<Arc<Item>> {
    let cuts = cuts(text);
    let parse_piece = |cut: &[usize]| {
        let piece: Vec<Arc<Item>> = parse_items(&text[cut[0]..cut[1]], spaces, None).collect();
        (is_cut_cleanly(&piece), piece)
    };
    let pieces: Vec<_> = cuts.par_windows(2).with_max_len(1).map(parse_piece).collect();
    let mut items = Vec::new();
    for ((is_clean, mut piece), cut) in pieces.into_iter().zip(cuts.windows(2)) {
        let is_last = cut[1] == text.len();
        if !is_last {
            if !is_clean {
                items.extend(parse_items(&text[cut[0]..], spaces, None));
                break;
            }
            // Only the last piece keeps its `ItemKind::End`.
            piece.pop();
        }
        items.append(&mut piece);
    }
    items
}

/// Where each piece starts, and then the end of the text.
fn cuts(text: &str) -> Vec<usize> {
    let mut cuts = vec![0];
    let mut start = 0;
    while let Some(end) = next_function_end(text, start + PIECE_BYTES) {
        cuts.push(end);
        start = end;
    }
    cuts.push(text.len());
    cuts
}

/// The end of the first `}` after `from` that is alone on its line.
fn next_function_end(text: &str, from: usize) -> Option<usize> {
    const BRACE: &str = "\n}";
    let rest = text.as_bytes().get(from..)?;
    let mut ends = memchr::memmem::find_iter(rest, BRACE).map(|at| from + at + BRACE.len());
    ends.find(|&end| text[end..].starts_with(['\n', '\r']))
}

/// Whether these items would be the same had the parser seen the text after them. An error or a
/// block comment may reach past the cut.
fn is_cut_cleanly(piece: &[Arc<Item>]) -> bool {
    let [.., last, end] = piece else { return false };
    let ends_with_function = last.is_definition() && end.text.is_empty();
    let may_reach_on = |item: &Arc<Item>| !item.errors.is_empty() || has_block_comment(&item.text);
    ends_with_function && !piece.iter().any(may_reach_on)
}
