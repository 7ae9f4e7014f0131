//! The answers that mean the same in both languages. In their sentences, backticks mark code.

use spirv_lens_base::{Edit, Source, Span};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ValueType {
    /// `None` for a global variable.
    pub function: Option<String>,
    /// With its sigil.
    pub value: String,
    /// Where it is defined.
    pub span: Span,
    /// Its own type, in full and in the file's language.
    pub ty: String,
    /// As LLVM prints it. `None` for what is no pointer, or an untyped one of which nothing is
    /// known.
    pub pointee: Option<String>,
    pub storage_class: Option<&'static str>,
    pub source: Source,
    /// Why: a clause to follow "because". `None` where llc has deduced another type than we have.
    pub evidence: Option<String>,
    /// The uses that want another pointee, and so cost an `OpBitcast`: their places and the types
    /// that they want.
    pub casts: Vec<(Span, String)>,
    /// The member or the builtin that it selects.
    pub selects: Option<String>,
    pub constant: Option<String>,
    /// The mangled name of the OpenCL function that it is the result of.
    pub builtin: Option<String>,
    pub decorations: Vec<String>,
}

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

impl Completion {
    pub(crate) fn new(text: impl Into<String>, kind: Kind, detail: impl Into<String>) -> Self {
        Self { text: text.into(), kind, detail: detail.into(), sentence: None, declaration: None }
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

    pub(crate) fn new(
        span: Span,
        typed: &str,
        items: impl IntoIterator<Item = Completion>,
    ) -> Self {
        let mut items: Vec<Completion> =
            items.into_iter().filter(|item| Completion::matches(&item.text, typed)).collect();
        items.sort_by_key(|item| !item.text.starts_with(typed));
        items.truncate(Self::MOST);
        Self { span, items }
    }
}
