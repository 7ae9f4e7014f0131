//! Prints a reduced module without comments, and without the gaps that the cuts have left.

use spirv_lens_base::{LINE_BREAKS, Span};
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
        write_item(&mut tidied, &item.text[item.span]);
    }
    tidied
}

/// Goes by tokens and not by lines, since a string may span several.
fn write_item(tidied: &mut String, text: &str) {
    let mut tokens = tokenize(text).map(|token| token.span);
    let Some(mut previous) = tokens.next() else { return };
    tidied.push_str(&text[previous]);
    for token in tokens {
        let word = &text[token];
        if text[Span::new(previous.end, token.start)].contains(LINE_BREAKS) {
            let is_indented = !word.ends_with(':') && !word.starts_with(['}', '@', '!']);
            tidied.push_str(if is_indented { "\n  " } else { "\n" });
        } else if needs_space(text, previous, token) {
            tidied.push(' ');
        }
        tidied.push_str(word);
        previous = token;
    }
    tidied.push('\n');
}

fn needs_space(text: &str, left: Span, right: Span) -> bool {
    let are_apart = left.end != right.start;
    are_apart && &text[left] != "(" && !matches!(&text[right], "," | ")")
}
