//! All that the tools make of a module of IR.

use std::sync::Arc;

use spirv_lens_base::{Diagnostic, Span};
use spirv_lens_spirv::Binary;

use crate::fault::Fault;
use crate::message::Kind;
use crate::rewrite::Derived;

/// What the tools make of a module.
#[derive(Debug, Default)]
pub struct Verdict {
    /// What the compiler wrote for the whole module, valid or not.
    pub output: Option<Arc<Binary>>,
    /// In the order in which they were found.
    pub faults: Vec<Fault>,
    /// Says why the search stopped, if more faults may remain.
    pub unfinished: Option<Diagnostic>,
    /// The module without its faults, if it had any and the tools accept the rest.
    pub remainder: Option<Derived>,
    /// What the compiler wrote for the remainder, if it wrote nothing for the whole.
    pub remainder_output: Option<Arc<Binary>>,
}

impl Verdict {
    /// Whether the file has syntax from after the compiler's release.
    pub fn is_too_old(&self) -> bool {
        self.faults.iter().any(Fault::is_too_old)
    }

    /// The output, if the tools have found no fault with it.
    #[doc(hidden)]
    pub fn valid_output(&self) -> Option<&Arc<Binary>> {
        self.output.as_ref().filter(|_| self.faults.iter().all(Fault::is_tolerated))
    }

    /// Whether the compiler could read the text.
    pub fn has_parsed(&self) -> bool {
        let Some(first) = self.faults.first() else { return true };
        !matches!(first.failure.kind, Kind::Syntax { .. })
    }

    /// Whether the tools have accepted this span of the user's file: with the whole module, or as
    /// a part of the remainder.
    pub fn accepts(&self, span: Span) -> bool {
        if self.faults.iter().all(Fault::is_tolerated) {
            return true;
        }
        self.remainder.as_ref().is_some_and(|remainder| remainder.follow(span).is_some())
    }
}
