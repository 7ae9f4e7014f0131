use std::ops::Deref;
use std::sync::Arc;

use spirv_lens_backend::{Backend, Deduced, Fault, Program, Verdict};
use spirv_lens_base::{Cancel, Span};
use spirv_lens_llvm::deduce::Pointees;
use spirv_lens_llvm::{ItemId, Module};
use spirv_lens_rules::ir::Context;
use spirv_lens_spirv::Binary;

use super::facts::IrFacts;
use super::prefetched::PrefetchStore;
use crate::check::cached::{Cached, Carried};
use crate::check::execution::FunctionVerdict;
use crate::check::incremental::Checked;
use crate::check::subject::Subject;
use crate::error::Error;

/// A module of IR, with what the rules and the tools make of it. Each answer is computed once.
#[derive(Clone, Copy)]
pub(crate) struct Ir<'a> {
    pub module: &'a Module,
    subject: &'a Subject,
    state: &'a State,
}

/// What has been worked out for one version.
#[derive(Debug, Default)]
pub(crate) struct State {
    checked: Carried<Checked<IrFacts>>,
    verdict: Cached<Verdict>,
    deduced: Cached<Deduced>,
    runs: Cached<Vec<FunctionVerdict>>,
    prefetched: PrefetchStore,
}

impl State {
    pub fn after(previous: &Self) -> Self {
        Self { checked: Carried::after(&previous.checked), ..Self::default() }
    }
}

impl Deref for Ir<'_> {
    type Target = Subject;

    fn deref(&self) -> &Subject {
        self.subject
    }
}

impl<'a> Ir<'a> {
    pub fn new(subject: &'a Subject, module: &'a Module, state: &'a State) -> Self {
        Self { module, subject, state }
    }

    pub fn subject(&self) -> &'a Subject {
        self.subject
    }

    pub fn checked(&self) -> &'a Checked<IrFacts> {
        let check =
            |earlier: Option<&_>| Checked::new(self.module, self.target().ok().cloned(), earlier);
        self.state.checked.get_or(check)
    }

    /// The module as the rules see it.
    pub fn context(&self) -> Context<'a> {
        self.checked().facts.context()
    }

    /// What our own deduction says of the pointers in an item.
    pub fn pointees(&self, id: ItemId) -> &'a Pointees {
        self.checked().facts.pointees(id)
    }

    /// The line that a span of an item starts on.
    pub fn line(&self, id: ItemId, span: Span) -> u32 {
        self.line_of(self.module.absolute(id, span))
    }

    /// The item whose own text touches `offset`, as opposed to the comments before it.
    pub fn item_around(&self, offset: u32) -> Option<ItemId> {
        for candidate in [offset, offset.saturating_sub(1)] {
            let id = self.module.item_at(candidate);
            let span = self.module.absolute(id, self.module[id].span);
            if !span.is_empty() && span.touches(offset) {
                return Some(id);
            }
        }
        None
    }

    pub fn backend(&self, cancel: &Cancel) -> Result<Backend, Error> {
        let target = self.target()?.clone();
        let compiler = self.engine.compiler()?.clone();
        // llc has no limit on nesting but its stack, and that crash would be taken for a bug in the
        // backend.
        if let Some(error) = self.module.errors().find(|error| error.is_limit) {
            return Err(Error::PastLimit { line: self.line_of(error.span), cause: error.message });
        }
        let validator = self.engine.tool(Program::SpirvVal).ok().cloned();
        let mut backend =
            Backend { compiler, validator, target, runner: self.engine.runner(cancel) };
        if self.resolution.is_for_another_tool && self.engine.options().target.extensions.is_none()
        {
            backend.target.extensions = backend.known_extensions()?;
        }
        Ok(backend)
    }

    pub fn verdict(&self, cancel: &Cancel) -> Result<Arc<Verdict>, Error> {
        self.verdict_with_progress(cancel, |_| {}, |_| {})
    }

    /// If the verdict is not known yet, `show` gets the output before it is validated, and
    /// `progress` sees the faults so far after each one.
    pub fn verdict_with_progress(
        &self,
        cancel: &Cancel,
        show: impl FnOnce(&Arc<Binary>) + Send,
        progress: impl FnMut(&[Fault]),
    ) -> Result<Arc<Verdict>, Error> {
        self.state
            .verdict
            .get_or(|| Ok(self.backend(cancel)?.check_showing(self.module, show, progress)?))
    }

    /// This never waits.
    pub fn known_verdict(&self) -> Option<&'a Verdict> {
        self.state.verdict.get()
    }

    pub fn has_verdict(&self) -> bool {
        self.state.verdict.is_computed()
    }

    /// The backend's pointees. Empty if it cannot get as far as deducing, even with the faults set
    /// aside.
    pub fn deduced(&self, cancel: &Cancel) -> Result<Arc<Deduced>, Error> {
        self.state.deduced.get_or(|| {
            let backend = self.backend(cancel)?;
            if let Some(deduced) = backend.deduced_types(self.module)? {
                return Ok(deduced);
            }
            let verdict = self.verdict(cancel)?;
            Ok(backend.deduced_types_around(self.module, &verdict)?.unwrap_or_default())
        })
    }

    /// What running both sides has shown while checking.
    pub fn runs(&self) -> &'a Cached<Vec<FunctionVerdict>> {
        &self.state.runs
    }

    pub fn prefetched(&self) -> &'a PrefetchStore {
        &self.state.prefetched
    }
}
