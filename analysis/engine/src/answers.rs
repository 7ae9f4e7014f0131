//! The answers that mean the same in both languages. In their sentences, backticks mark code.

use spirv_lens_base::{Source, Span};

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
    /// As LLVM prints it. `None` for what is no pointer, or an untyped one of which nothing is known.
    pub pointee: Option<String>,
    pub storage_class: Option<&'static str>,
    pub source: Source,
    /// Why: a clause to follow "because". `None` where llc has deduced another type than we have.
    pub evidence: Option<String>,
    /// The uses that want another pointee, and so cost an `OpBitcast`: their places and the types that they want.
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
