//! Markdown in which the user's text stays text.

use spirv_lens_engine::Hover;

pub fn hover(hover: &Hover) -> String {
    let facts = hover.facts.iter().map(|fact| sentence(fact));
    [block("llvm", &hover.signature)].into_iter().chain(facts).collect::<Vec<_>>().join("\n\n")
}

/// Keeps what stands between backticks as code, and all else as plain text.
fn sentence(text: &str) -> String {
    let escaped = |text: &str| {
        let is_markup = |c: char| r"\*_[]<>&#|~!$".contains(c);
        text.chars().flat_map(|c| is_markup(c).then_some('\\').into_iter().chain([c])).collect::<String>()
    };
    let text = text.replace(['\n', '\r'], " ");
    let parts = text.split('`').enumerate().filter(|(_, part)| !part.is_empty());
    parts.map(|(index, part)| if index % 2 == 1 { format!("`{part}`") } else { escaped(part) }).collect()
}

/// A run of backticks longer than any in `text`.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{text}\n{fence}")
}
