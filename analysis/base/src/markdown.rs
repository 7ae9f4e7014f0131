//! Markdown in which the user's text stays text.

/// Keeps what stands between backticks as code, and all else as plain text.
pub fn sentence(text: &str) -> String {
    let escaped = |text: &str| {
        let is_markup = |c: char| r"\*_[]<>&#|~!$@".contains(c);
        text.chars()
            .flat_map(|c| is_markup(c).then_some('\\').into_iter().chain([c]))
            .collect::<String>()
    };
    let text = crate::printable(text);
    // A space keeps two pieces of code from joining their backticks.
    let part = |(index, part): (usize, &str)| match (index % 2 == 1, part.is_empty()) {
        (true, false) => format!("`{part}`"),
        (false, true) if index > 0 => " ".to_owned(),
        _ => escaped(part),
    };
    text.split('`').enumerate().map(part).collect::<String>().trim_end().to_owned()
}

/// Its fence is longer than any run of backticks in `text`.
pub fn block(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}
