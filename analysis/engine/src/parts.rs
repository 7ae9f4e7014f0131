//! A lit test that `split-file` cuts into several modules.

use spirv_lens_base::Span;

use crate::{Document, Language};
use spirv_lens_lit::RunLines;

/// One of the modules. Its document is the whole file with the code of the others blanked, so that
/// places agree.
pub(crate) struct Part {
    pub name: String,
    pub span: Span,
    pub document: Document,
}

const MARKER: &str = ";--- ";
/// Each part costs as much as the whole file.
const MOST_BYTES: usize = 64 << 20;

/// Empty for a file that is one module.
pub(crate) fn split(document: &Document, run_lines: &RunLines) -> Vec<Part> {
    if run_lines.invocations("split-file").next().is_none() {
        return Vec::new();
    }
    let text = document.text().to_string();
    let markers: Vec<usize> = text
        .match_indices(MARKER)
        .map(|(at, _)| at)
        .filter(|&at| at == 0 || text[..at].ends_with('\n'))
        .collect();
    let part = |(index, &start): (usize, &usize)| {
        let end = markers.get(index + 1).copied().unwrap_or(text.len());
        let name = text[start + MARKER.len()..].lines().next()?.trim();
        let language = if name.contains('.') {
            Language::of_path(name.as_ref())?
        } else {
            document.language()
        };
        let blanked =
            [blank(&text[..start]), text[start..end].to_owned(), blank(&text[end..])].concat();
        Some(Part {
            name: name.to_owned(),
            span: (start..end).into(),
            document: Document::new(document.path.clone(), language, &blanked),
        })
    };
    markers.iter().enumerate().take(MOST_BYTES / text.len()).filter_map(part).collect()
}

/// Keeps the comments, and so the RUN lines.
fn blank(text: &str) -> String {
    let line = |line: &str| match line.trim_end_matches(['\r', '\n']) {
        code if !code.trim_start().starts_with(';') => " ".repeat(code.len()) + &line[code.len()..],
        _ => line.to_owned(),
    };
    text.split_inclusive('\n').map(line).collect()
}
