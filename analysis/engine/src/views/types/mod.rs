//! The type of each value: for IR what each pointer points to, and why.

pub(crate) mod access_chain;
pub(crate) mod asm;
mod evidence;
pub(crate) mod ir;
pub(crate) mod selection;

use spirv_lens_base::{Cancel, Source, Span};

use crate::check::{File, View};
use crate::error::Error;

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
    /// that they want. A shader has no pointer casts, so there the `evidence` tells of such a use.
    pub casts: Vec<(Span, String)>,
    /// The member or the builtin that it selects.
    pub selects: Option<String>,
    pub constant: Option<String>,
    /// The mangled name of the OpenCL function that it is the result of.
    pub builtin: Option<String>,
    pub decorations: Vec<String>,
}

pub(crate) fn value_types(file: &File, cancel: &Cancel) -> Result<Vec<ValueType>, Error> {
    let mut types = Vec::new();
    for part in file.parts() {
        match part.view() {
            View::Ir(view) => types.extend(ir::pointer_types(view, cancel)?),
            View::Asm(view) => types.extend(asm::value_types(view)),
        }
    }
    Ok(types)
}
