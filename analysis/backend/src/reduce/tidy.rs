//! Prints a reduced module without comments, and without the gaps that the cuts have left.

use spirv_lens_base::Span;
use spirv_lens_llvm::{Module, tokenize};

pub(super) fn tidy(module: &Module) -> String {
    let mut tidied = String::new();
    let mut follows_function = false;
    for (_, item) in module.items() {
        if item.span.is_empty() {
            continue;
        }
        // A function with a body stands between empty lines.
        if follows_function || (item.is_definition() && !tidied.is_empty()) {
            tidied.push('\n');
        }
        follows_function = item.is_definition();
        let text = &item.text[item.span];
        for line in text.lines() {
            let is_first = text.starts_with(line);
            write_line(&mut tidied, line, is_first);
        }
    }
    tidied
}

/// Writes nothing for a line with no tokens. `is_first` is for the first line of an item.
fn write_line(tidied: &mut String, line: &str, is_first: bool) {
    let mut tokens = tokenize(line).map(|token| token.span);
    let Some(mut previous) = tokens.next() else { return };
    let first = &line[previous];
    let is_label = first.ends_with(':');
    if !is_first && !is_label && !first.starts_with(['}', '@', '!']) {
        tidied.push_str("  ");
    }
    tidied.push_str(first);
    for token in tokens {
        if needs_space(line, previous, token) {
            tidied.push(' ');
        }
        tidied.push_str(&line[token]);
        previous = token;
    }
    tidied.push('\n');
}

fn needs_space(line: &str, left: Span, right: Span) -> bool {
    let are_apart = left.end != right.start;
    are_apart && &line[left] != "(" && !matches!(&line[right], "," | ")")
}
