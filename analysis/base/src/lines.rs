//! Lines as editors count them. `str::lines` does not end one at a carriage return alone.

/// Each of these ends a line, and so does the pair of them.
pub const LINE_BREAKS: [char; 2] = ['\r', '\n'];

/// The text between the line breaks. After a break at the very end comes an empty line.
pub fn split_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|lines| lines.split(LINE_BREAKS))
}

/// The text before the first line break.
pub fn first_line(text: &str) -> &str {
    text.split(LINE_BREAKS).next().unwrap_or(text)
}

/// The text after the last line break.
pub fn last_line(text: &str) -> &str {
    text.rsplit(LINE_BREAKS).next().unwrap_or(text)
}
