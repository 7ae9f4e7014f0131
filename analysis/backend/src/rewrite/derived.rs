//! A rewritten module that still knows its way back to the user's file.

use std::sync::Arc;

use spirv_lens_base::Span;
use spirv_lens_llvm::Module;

use super::rewritten::{Copies, Rewritten};

/// A module that was made from the user's by any number of rewrites.
#[derive(Clone, Debug)]
pub struct Derived {
    pub module: Module,
    /// What each rewrite has copied, the earliest first.
    rewrites: Vec<Arc<Copies>>,
}

impl Derived {
    /// The user's module itself.
    pub fn original(module: &Module) -> Self {
        Self { module: module.clone(), rewrites: Vec::new() }
    }

    pub(crate) fn is_original(&self) -> bool {
        self.rewrites.is_empty()
    }

    /// The module that a rewrite of this one gave.
    pub(crate) fn then(&self, rewritten: Rewritten) -> Self {
        let mut rewrites = self.rewrites.clone();
        rewrites.push(Arc::new(rewritten.copies));
        Self { module: Module::parse(&rewritten.text), rewrites }
    }

    /// Where a span of the user's file is now, if it is still there in one piece.
    pub(crate) fn follow(&self, mut span: Span) -> Option<Span> {
        for copies in &self.rewrites {
            span = copies.to_new(span)?;
        }
        Some(span)
    }

    /// Where a span of this module's text is in the user's file.
    pub fn to_source(&self, mut span: Span) -> Span {
        for copies in self.rewrites.iter().rev() {
            span = copies.to_old(span);
        }
        span
    }
}
