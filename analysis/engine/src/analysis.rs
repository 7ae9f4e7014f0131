use std::sync::{Arc, Mutex, PoisonError};

use spirv_lens_backend::{self as backend, Backend, Deduced, Fault, Verdict};
use spirv_lens_base::{Cancel, Diagnostic, Severity, Source, Target};

use crate::config::Config;
use crate::target::{self, Resolution};
use crate::{Document, Engine, Error};

/// Everything known about one version of a document.
#[derive(Debug)]
pub struct Analysis {
    engine: Arc<Engine>,
    document: Arc<Document>,
    resolution: Resolution,
    verdict: Cached<Verdict>,
    deduced: Cached<Deduced>,
}

/// Computed once. Whoever asks meanwhile waits for it, and takes over if that run is cancelled.
#[derive(Debug)]
struct Cached<T>(Mutex<Option<Arc<T>>>);

impl<T> Cached<T> {
    fn new() -> Self {
        Self(Mutex::new(None))
    }

    fn get_or(&self, compute: impl FnOnce() -> Result<T, Error>) -> Result<Arc<T>, Error> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match &*slot {
            Some(known) => Ok(known.clone()),
            None => Ok(slot.insert(Arc::new(compute()?)).clone()),
        }
    }
}

impl Analysis {
    pub(crate) fn new(engine: Arc<Engine>, document: Arc<Document>, config: &Config) -> Self {
        let resolution = target::resolve(&document, &engine.options.target, config);
        Self { engine, document, resolution, verdict: Cached::new(), deduced: Cached::new() }
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn target(&self) -> Result<&Target, Error> {
        self.resolution.target.as_ref().map_err(|foreign| Error::ForeignTarget(foreign.triple.clone()))
    }

    /// What is found without starting a process.
    pub fn built_in_diagnostics(&self) -> Vec<Diagnostic> {
        self.merge(None)
    }

    /// The diagnostics of both tiers, or the built-in ones where there is no backend to ask. While the backend looks
    /// for further faults, `progress` sees those so far.
    pub fn diagnostics(
        &self,
        cancel: &Cancel,
        mut progress: impl FnMut(Vec<Diagnostic>),
    ) -> Result<Vec<Diagnostic>, Error> {
        match self.verdict(cancel, |faults| progress(self.merge(Some(faults)))) {
            Ok(verdict) => {
                Ok(self.merge(Some(&verdict.faults)).into_iter().chain(verdict.unfinished.clone()).collect())
            }
            Err(Error::Tool(_) | Error::BackendOff | Error::ForeignTarget(_)) => Ok(self.built_in_diagnostics()),
            // A test written for another LLVM is that file's problem, and no reason to stop checking a folder.
            Err(Error::Backend(backend::Error::Options(refusal)))
                if self.engine.options.target.extensions.is_none()
                    && let Some(span) = self.resolution.run_line =>
            {
                let refusal = Diagnostic::error("backend/run-line", span, refusal).found_by(Source::Llc);
                Ok([refusal].into_iter().chain(self.built_in_diagnostics()).collect())
            }
            Err(error) => Err(error),
        }
    }

    /// The backend is the authority: a syntax error of ours stands only where llc has stopped reading.
    fn merge(&self, faults: Option<&[Fault]>) -> Vec<Diagnostic> {
        let document = &self.document;
        let found = faults.unwrap_or_default().iter().map(|fault| &fault.diagnostic);
        let unparsed: Vec<u32> = (found.clone().filter(|each| each.code == "syntax/parse"))
            .map(|each| document.line(each.span.start))
            .collect();
        let stands =
            |line: u32| faults.is_none() || !unparsed.contains(&line) && unparsed.iter().any(|&first| first < line);
        let ours = document.module.errors().filter(|error| stands(document.line(error.span.start)));
        let ours = ours.map(|error| Diagnostic::error("syntax/parse", error.span, error.message));
        let foreign = self.resolution.target.as_ref().err().map(|foreign| {
            let message = format!("this file is for `{}`, so only its syntax is checked", foreign.triple);
            Diagnostic::new(Severity::Note, "backend/other-target", foreign.span, message)
                .note("to compile it to SPIR-V anyway, ask for a triple, as in --triple spirv64")
        });
        let mut all: Vec<Diagnostic> =
            found.cloned().chain(ours).chain(foreign).chain(self.resolution.warnings.clone()).collect();
        all.sort_by_key(|diagnostic| diagnostic.span.start);
        all
    }

    pub(crate) fn backend(&self, cancel: &Cancel) -> Result<Backend, Error> {
        let target = self.target()?.clone();
        let tools = self.engine.tools().ok_or(Error::BackendOff)?;
        let (llc, validator) = (tools.llc.clone()?, tools.validator.clone().ok());
        Ok(Backend { llc, validator, target, limits: self.engine.options.limits, cancel: cancel.clone() })
    }

    pub(crate) fn verdict(&self, cancel: &Cancel, progress: impl FnMut(&[Fault])) -> Result<Arc<Verdict>, Error> {
        self.verdict.get_or(|| Ok(self.backend(cancel)?.check(&self.document.module, progress)?))
    }

    /// Empty if llc cannot get as far as deducing, even with the faults set aside.
    pub(crate) fn deduced(&self, cancel: &Cancel) -> Result<Arc<Deduced>, Error> {
        self.deduced.get_or(|| {
            let (backend, module) = (self.backend(cancel)?, &self.document.module);
            match backend.deduced_types(module)? {
                Some(deduced) => Ok(deduced),
                None => Ok(backend.deduced_types_around(module, &*self.verdict(cancel, |_| {})?)?.unwrap_or_default()),
            }
        })
    }
}
