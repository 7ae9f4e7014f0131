//! Helpers for wording a message.

use std::borrow::Cow;

/// No misspelling is more edits away than this, however long the word.
const MOST_EDITS: usize = 8;
/// Only so many bytes of a word are compared, since the cost grows with the square of its length.
const LONGEST_COMPARED: usize = 200;

/// The candidate that `typed` is most likely a misspelling of. Of equally close ones, the first.
pub fn closest<T: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = T>) -> Option<T> {
    let most_edits = typed.len().div_ceil(3).min(MOST_EDITS);
    let typed = typed.get(..typed.len().min(LONGEST_COMPARED))?.to_lowercase();
    let mut best = None;
    // With as many edits as it has characters, nothing of the word would be left.
    let mut distance_to_beat = typed.len().min(most_edits + 1);
    for candidate in candidates {
        let text = candidate.as_ref();
        if text.len().abs_diff(typed.len()) > most_edits {
            continue;
        }
        let distance = strsim::osa_distance(&typed, &text.to_lowercase());
        if distance < distance_to_beat {
            distance_to_beat = distance;
            best = Some(candidate);
        }
    }
    best
}

/// Cuts text that came from a file or a tool to a length that fits in a message. The blanks that
/// text copied from a web page has, and that no tool takes for white space, are spelled out.
pub fn abbreviate(text: &str, most_chars: usize) -> String {
    let mut quote = String::new();
    for (count, character) in text.chars().enumerate() {
        if count == most_chars {
            quote.push('…');
            break;
        }
        if is_unusual_blank(character) {
            quote += &format!("<U+{:04X}>", u32::from(character));
        } else {
            quote.push(character);
        }
    }
    quote
}

fn is_unusual_blank(character: char) -> bool {
    let has_no_width = matches!(character, '\u{200B}' | '\u{2060}' | '\u{FEFF}');
    has_no_width || (character.is_whitespace() && !character.is_ascii())
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// Keeps text from a file from driving the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(drives_terminal) {
        return text.into();
    }
    text.replace('\t', "  ").replace(drives_terminal, "\u{FFFD}").into()
}

fn drives_terminal(character: char) -> bool {
    let changes_direction = matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    changes_direction || character.is_control()
}
