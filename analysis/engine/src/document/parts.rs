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
pub(crate) fn split(document: &Document) -> Vec<SplitModule> {
    if document.run_lines().invocations("split-file").next().is_none() {
        return Vec::new();
    }
    let text = document.text().to_string();
    let mut starts: Vec<usize> = text.match_indices(MARKER).map(|(at, _)| at).collect();
    starts.retain(|&at| at == 0 || text[..at].ends_with('\n'));

    let mut modules = Vec::new();
    for (index, &start) in starts.iter().enumerate().take(MOST_BYTES / text.len()) {
        let end = starts.get(index + 1).copied().unwrap_or(text.len());
        modules.extend(module(document, &text, (start..end).into()));
    }
    modules
}

/// `None` for a part in neither language, such as a file of expected output.
fn module(whole: &Document, text: &str, span: Span) -> Option<SplitModule> {
    let name = text[span][MARKER.len()..].lines().next()?.trim();
    let has_extension = name.contains('.');
    let language = if has_extension { Language::of_path(name.as_ref())? } else { whole.language() };

    let mut blanked = blank(&text[..span.start as usize]);
    blanked += &text[span];
    blanked += &blank(&text[span.end as usize..]);
    let document = Document::new(whole.path.clone(), language, &blanked);
    Some(SplitModule { name: name.to_owned(), span, document })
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
