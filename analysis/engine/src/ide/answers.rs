//! The answers that mean the same in both languages. In their sentences, backticks mark code.

use spirv_lens_base::{Edit, Span};

/// What is known of the thing under the cursor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hover {
    pub span: Span,
    /// The thing with its type, in the document's language.
    pub signature: String,
    pub facts: Vec<String>,
    /// The instructions that it became.
    pub spirv: Vec<String>,
    /// A title and an address.
    pub link: Option<(&'static str, String)>,
}

/// A name where it is written, with its sigil.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Occurrence {
    pub span: Span,
    pub is_definition: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RenameError {
    #[error("there is no name here")]
    NoName,
    #[error("`{0}` is taken")]
    Taken(String),
    #[error("{0}")]
    Unfit(&'static str),
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Block,
    Variable,
    Constant,
    Value,
    Type,
    Attributes,
    Metadata,
    Opcode,
    Enumerant,
    Keyword,
}

/// An entry of a document's outline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub kind: Kind,
    pub detail: String,
    pub span: Span,
    pub name_span: Span,
    /// A function's blocks.
    pub children: Vec<Entry>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// What each replaces: the part of a word that is typed.
    pub span: Span,
    /// The best first.
    pub items: Vec<Completion>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completion {
    pub text: String,
    pub kind: Kind,
    pub detail: String,
    pub sentence: Option<&'static str>,
    /// Declares what the text names.
    pub declaration: Option<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub text: String,
    /// Spans of `text`.
    pub parameters: Vec<Span>,
    pub active: Option<usize>,
    pub sentence: Option<String>,
}

/// Text to show inside a line.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Inlay {
    pub offset: u32,
    /// With the spaces that set it off.
    pub text: String,
    pub is_type: bool,
}

/// A function's blocks, the entry first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    pub function: String,
    pub blocks: Vec<Entry>,
    /// By block.
    pub successors: Vec<Vec<usize>>,
}

/// Whole lines that can be hidden behind the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fold {
    pub first: u32,
    pub last: u32,
    pub is_comment: bool,
}

impl Completion {
    pub(crate) fn new(text: impl Into<String>, kind: Kind, detail: impl Into<String>) -> Self {
        Self { text: text.into(), kind, detail: detail.into(), sentence: None, declaration: None }
    }

    pub(crate) fn with_sentence(self, sentence: Option<&'static str>) -> Self {
        Self { sentence, ..self }
    }

    /// Whether the characters of `typed` are in it, in their order and in any case.
    pub(crate) fn matches(text: &str, typed: &str) -> bool {
        let mut rest = text.chars();
        typed.chars().all(|wanted| rest.any(|each| each.eq_ignore_ascii_case(&wanted)))
    }
}

impl Completions {
    /// More than any editor shows. Typing on asks again.
    pub const MOST: usize = 1000;

    /// Keeps the items that match what is typed, with those that start with it first.
    pub(crate) fn new(span: Span, typed: &str, mut items: Vec<Completion>) -> Self {
        items.retain(|item| Completion::matches(&item.text, typed));
        items.sort_by_key(|item| !item.text.starts_with(typed));
        items.truncate(Self::MOST);
        Self { span, items }
    }
}
