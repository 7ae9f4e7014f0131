//! The engine's sentences as the protocol's Markdown.

use spirv_lens_base::markdown::{block, sentence};
use spirv_lens_engine::{Hover, Language};
use tower_lsp::lsp_types::{Documentation, MarkupContent, MarkupKind};

pub fn hover(hover: &Hover, language: Language) -> MarkupContent {
    let signature =
        block(if language == Language::Ir { "llvm" } else { "spvasm" }, &hover.signature);
    let spirv = (!hover.spirv.is_empty()).then(|| block("spvasm", &hover.spirv.join("\n")));
    let link = hover.link.as_ref().map(|(title, address)| format!("[{title}]({address})"));
    let parts: Vec<String> = [signature]
        .into_iter()
        .chain(hover.facts.iter().map(|fact| sentence(fact)))
        .chain(spirv)
        .chain(link)
        .collect();
    MarkupContent { kind: MarkupKind::Markdown, value: parts.join("\n\n") }
}

pub fn documentation(text: &str) -> Documentation {
    Documentation::MarkupContent(MarkupContent {
        kind: MarkupKind::Markdown,
        value: sentence(text),
    })
}
