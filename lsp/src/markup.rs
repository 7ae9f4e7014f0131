//! The engine's sentences as the protocol's Markdown.

use spirv_lens_base::markdown::{block, sentence};
use spirv_lens_engine::{Hover, Language};
use tower_lsp::lsp_types::{Documentation, MarkupContent, MarkupKind};

pub fn hover(hover: &Hover, language: Language) -> MarkupContent {
    let language_id = match language {
        Language::Ir => "llvm",
        Language::Assembly => "spvasm",
    };
    let mut paragraphs = vec![block(language_id, &hover.signature)];
    paragraphs.extend(hover.facts.iter().map(|fact| sentence(fact)));
    if !hover.spirv.is_empty() {
        paragraphs.push(block("spvasm", &hover.spirv.join("\n")));
    }
    if let Some((title, address)) = &hover.link {
        paragraphs.push(format!("[{title}]({address})"));
    }
    markup(paragraphs.join("\n\n"))
}

pub fn documentation(text: &str) -> Documentation {
    Documentation::MarkupContent(markup(sentence(text)))
}

fn markup(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}
