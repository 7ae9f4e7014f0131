//! Markdown in which the user's text stays text.

use crate::words::printable;

const MARKUP: &str = r"\*_[]<>&#|~!$@";

/// Keeps what stands between backticks as code, and all else as plain text.
pub fn sentence(text: &str) -> String {
    let mut markdown = String::new();
    for (index, part) in printable(text).split('`').enumerate() {
        let is_code = index % 2 == 1;
        if part.is_empty() {
            // A space keeps two pieces of code from joining their backticks.
            if !is_code && index > 0 {
                markdown.push(' ');
            }
        } else if is_code {
            markdown.extend(["`", part, "`"]);
        } else {
            push_escaped(&mut markdown, part);
        }
    }
    markdown.trim_end().to_owned()
}

fn push_escaped(markdown: &mut String, text: &str) {
    for character in text.chars() {
        if MARKUP.contains(character) {
            markdown.push('\\');
        }
        markdown.push(character);
    }
}

/// A block of code. Its fence is longer than any run of backticks in `text`.
pub fn block(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}
