//! Markdown in which the user's text stays text.

use spirv_lens_engine::Hover;

pub fn hover(hover: &Hover) -> String {
    let place = hover.storage_class.map(|class| format!("storage class **{class}**"));
    let facts = match (&hover.pointee, place) {
        (Some(pointee), Some(place)) => format!("Points to {} in {place}, as llc deduces it.", code(pointee)),
        (Some(pointee), None) => format!("Points to {}, as llc deduces it.", code(pointee)),
        (None, Some(place)) => format!("Points into {place}."),
        (None, None) => String::new(),
    };
    format!("{}\n\n{facts}", block("llvm", &hover.signature)).trim_end().to_owned()
}

/// A run of backticks longer than any in `text`.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn code(text: &str) -> String {
    let (fence, pad) = (fence(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{pad}{text}{pad}{fence}")
}

fn block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{text}\n{fence}")
}
