//! What is to blame for a failure.

use spirv_lens_base::Span;
use spirv_lens_llvm::Type;

use crate::rewrite::{Derived, Step};

/// The cause of a failure, before it is put into words.
pub(super) struct Culprit {
    /// The module that was searched. The step and the spans are of this one.
    pub within: Derived,
    /// `None` when the module fails as a whole.
    pub step: Option<Step>,
    /// A place that is more exact than the step's.
    pub span: Option<Span>,
    /// Wording that is better than the tool's.
    pub message: Option<String>,
    /// The type that is enough to cause the failure.
    pub ty: Option<Type>,
    /// The extension that cures it.
    pub extension: Option<String>,
    /// Other places that take part, each with a label.
    pub related: Vec<(Span, String)>,
    /// Why the place is only a guess.
    pub doubt: Option<&'static str>,
    /// The same module has failed in this way in one run, and not in another.
    pub is_intermittent: bool,
}

impl Culprit {
    pub fn whole_module(within: &Derived) -> Self {
        Self {
            within: within.clone(),
            step: None,
            span: None,
            message: None,
            ty: None,
            extension: None,
            related: Vec::new(),
            doubt: None,
            is_intermittent: false,
        }
    }

    pub fn at(within: &Derived, step: Step) -> Self {
        Self { step: Some(step), ..Self::whole_module(within) }
    }

    /// The step, unless it is only a guess.
    pub fn certain_step(&self) -> Option<Step> {
        if self.doubt.is_some() { None } else { self.step }
    }

    /// The place in the user's file. The module as a whole is blamed at its triple.
    pub fn source_span(&self) -> Span {
        let module = &self.within.module;
        let span = if let Some(span) = self.span {
            span
        } else if let Some(step) = self.step {
            step.span(module)
        } else if let Some((triple, _)) = module.triple() {
            module.absolute(triple, module[triple].span)
        } else {
            return Span::default();
        };
        self.within.to_source(span)
    }
}
