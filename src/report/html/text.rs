//! Text as HTML.

use spirv_lens_base::{Span, printable};
use spirv_lens_engine::Highlight;

/// `page.css` has a class for each kind of highlight, under the name of its variant.
pub fn coloured(line: &str, highlight: fn(&str) -> Vec<(Span, Highlight)>) -> String {
    let mut html = String::new();
    let mut done = 0;
    for (span, class) in highlight(line) {
        html += &escaped(&line[Span::new(done, span.start)]);
        html += &format!(r#"<span class="{class:?}">{}</span>"#, escaped(&line[span]));
        done = span.end;
    }
    html + &escaped(&line[done as usize..])
}

/// A sentence in which backticks mark code. One that has no partner stays as it is.
pub fn prose(text: &str) -> String {
    let mut html = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('`')
        && let Some((code, after)) = after.split_once('`')
    {
        html += &format!("{}<code>{}</code>", escaped(before), escaped(code));
        rest = after;
    }
    html + &escaped(rest)
}

/// Safe between tags and in a quoted attribute.
pub fn escaped(text: &str) -> String {
    html_escape::encode_quoted_attribute(&printable(text)).into_owned()
}
