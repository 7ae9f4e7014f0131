//! The engine's sentences in the format that the editor takes.

use spirv_lens_base::{markdown, printable};
use spirv_lens_engine::{Hover, Language};
use tower_lsp::lsp_types::{Documentation, MarkupContent, MarkupKind};

#[derive(Clone, Copy, Debug)]
pub enum Markup {
    Plain,
    Markdown,
}

impl Markup {
    pub fn hover(self, hover: &Hover, language: Language) -> MarkupContent {
        let language_id = match language {
            Language::Ir => "llvm",
            Language::Assembly => "spvasm",
        };
        let mut paragraphs = vec![self.code(language_id, &hover.signature)];
        paragraphs.extend(hover.facts.iter().map(|fact| self.sentence(fact)));
        if !hover.spirv.is_empty() {
            paragraphs.push(self.code("spvasm", &hover.spirv.join("\n")));
        }
        if let Some((title, address)) = &hover.link {
            paragraphs.push(self.link(title, address));
        }
        self.content(paragraphs.join("\n\n"))
    }

    pub fn documentation(self, text: &str) -> Documentation {
        match self {
            Self::Plain => Documentation::String(self.sentence(text)),
            Self::Markdown => Documentation::MarkupContent(self.content(self.sentence(text))),
        }
    }

    fn code(self, language_id: &str, text: &str) -> String {
        match self {
            Self::Plain => text.to_owned(),
            Self::Markdown => markdown::block(language_id, text),
        }
    }

    /// Plain text keeps the backticks around names, as diagnostics do.
    fn sentence(self, text: &str) -> String {
        match self {
            Self::Plain => printable(text).to_string(),
            Self::Markdown => markdown::sentence(text),
        }
    }

    fn link(self, title: &str, address: &str) -> String {
        match self {
            Self::Plain => format!("{title}: {address}"),
            Self::Markdown => format!("[{title}]({address})"),
        }
    }

    fn content(self, value: String) -> MarkupContent {
        let kind = match self {
            Self::Plain => MarkupKind::PlainText,
            Self::Markdown => MarkupKind::Markdown,
        };
        MarkupContent { kind, value }
    }
}
