//! A lit test that `split-file` cuts into several modules.

use spirv_lens_base::Span;

use super::parsed::{Document, Language};

/// One of the modules.
pub(crate) struct SplitModule {
    pub name: String,
    pub span: Span,
    /// The whole file with the code of the other modules blanked, so that places agree.
    pub document: Document,
}

const MARKER: &str = ";--- ";
/// Each part costs as much as the whole file.
const MOST_BYTES: usize = 64 << 20;

/// Empty for a file that is one module.
#[derive(Default)]
pub(crate) struct Split {
    pub modules: Vec<SplitModule>,
    /// The markers of the parts that are past the limit.
    pub left_out: Vec<Span>,
}

/// Only the parts whose names are `wanted`.
pub(crate) fn split(document: &Document, wanted: impl Fn(&str) -> bool) -> Split {
    if document.script().running("split-file").next().is_none() {
        return Split::default();
    }
    let text = document.text().to_string();
    let mut starts: Vec<usize> = text.match_indices(MARKER).map(|(at, _)| at).collect();
    starts.retain(|&at| at == 0 || text[..at].ends_with('\n'));

    let mut split = Split::default();
    for (index, &start) in starts.iter().enumerate() {
        let span = Span::from(start..starts.get(index + 1).copied().unwrap_or(text.len()));
        let marker = text[span.range()].lines().next().unwrap_or_default();
        let name = marker[MARKER.len()..].trim();
        let Some(language) = language_of(name, document) else { continue };
        if !wanted(name) {
            continue;
        }
        if split.modules.len() * text.len() < MOST_BYTES {
            split.modules.push(module(document, &text, span, name, language));
        } else {
            split.left_out.push((start..start + marker.len()).into());
        }
    }
    split
}

/// `None` for a part in neither language, such as a file of expected output.
fn language_of(name: &str, whole: &Document) -> Option<Language> {
    if name.contains('.') { Language::of_path(name.as_ref()) } else { Some(whole.language()) }
}

fn module(whole: &Document, text: &str, span: Span, name: &str, language: Language) -> SplitModule {
    let mut blanked = blank(&text[..span.start as usize]);
    blanked += &text[span];
    blanked += &blank(&text[span.end as usize..]);
    let document = Document::new(whole.path.clone(), language, &blanked);
    SplitModule { name: name.to_owned(), span, document }
}

/// Turns code into spaces. It keeps the comments, and so the RUN lines.
fn blank(text: &str) -> String {
    let mut blanked = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let content = line.trim_end_matches(['\r', '\n']);
        if content.trim_start().starts_with(';') {
            blanked += line;
        } else {
            blanked += &" ".repeat(content.len());
            blanked += &line[content.len()..];
        }
    }
    blanked
}
