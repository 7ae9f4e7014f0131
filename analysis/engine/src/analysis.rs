use std::sync::Arc;

use spirv_lens_backend as backend;
use spirv_lens_base::{Cancel, Diagnostic, Severity, Source, Target};
use spirv_lens_rules::Finding;

use crate::asm::{self, Asm};
use crate::config::Config;
use crate::document::Syntax;
use crate::ir::{self, Ir};
use crate::target::Resolution;
use crate::{Diff, Document, Engine, Error, Hover, ValueType};

/// Everything known about one version of a document.
#[derive(Debug)]
pub struct Analysis {
    pub(crate) engine: Arc<Engine>,
    document: Arc<Document>,
    pub(crate) config: Arc<Config>,
    pub(crate) resolution: Resolution,
    ir: ir::State,
    asm: asm::State,
}

/// Calls the method of this name that each language has.
macro_rules! in_either {
    ($analysis:ident.$method:ident($($argument:expr),*)) => {
        match $analysis.view() {
            View::Ir(ir) => ir.$method($($argument),*),
            View::Asm(asm) => asm.$method($($argument),*),
        }
    };
}

/// The analysis as what it is of.
pub(crate) enum View<'a> {
    Ir(Ir<'a>),
    Asm(Asm<'a>),
}

impl Analysis {
    pub(crate) fn new(
        engine: Arc<Engine>,
        document: Arc<Document>,
        config: Arc<Config>,
        previous: Option<&Self>,
    ) -> Self {
        let resolution = match &document.syntax {
            Syntax::Ir(module) => ir::resolve(module, &engine.options.target, &config),
            Syntax::Assembly(module) => asm::resolve(module, &engine.options.target, &config),
        };
        let (ir, asm) = previous
            .map(|previous| (ir::State::after(&previous.ir), asm::State::after(&previous.asm)))
            .unwrap_or_default();
        Self { engine, document, config, resolution, ir, asm }
    }

    /// The analysis of a later version of the document, which reuses what its edits have not touched.
    pub fn followed_by(&self, document: Arc<Document>) -> Self {
        Self::new(self.engine.clone(), document, self.config.clone(), Some(self))
    }

    pub fn document(&self) -> &Arc<Document> {
        &self.document
    }

    pub fn target(&self) -> Result<&Target, Error> {
        self.resolution.target.as_ref().map_err(|foreign| Error::ForeignTarget(foreign.triple.clone()))
    }

    pub(crate) fn view(&self) -> View<'_> {
        match &self.document.syntax {
            Syntax::Ir(module) => View::Ir(Ir { analysis: self, module, state: &self.ir }),
            Syntax::Assembly(module) => View::Asm(Asm { analysis: self, module, state: &self.asm }),
        }
    }

    fn ir(&self) -> Result<Ir<'_>, Error> {
        match self.view() {
            View::Ir(ir) => Ok(ir),
            View::Asm(_) => Err(Error::NotIr),
        }
    }

    /// How many functions and other pieces the built-in tier had to check for this version.
    pub fn items_checked(&self) -> usize {
        in_either!(self.items_checked())
    }

    /// What is found without starting a process.
    pub fn built_in_diagnostics(&self) -> Vec<Diagnostic> {
        self.finish(match self.view() {
            View::Ir(ir) => ir.provisional(None),
            View::Asm(asm) => asm.provisional(),
        })
    }

    /// The diagnostics of both tiers, or the built-in ones where there is no backend to ask. While the backend looks
    /// for further faults, `progress` sees those so far.
    pub fn diagnostics(
        &self,
        cancel: &Cancel,
        mut progress: impl FnMut(Vec<Diagnostic>),
    ) -> Result<Vec<Diagnostic>, Error> {
        let findings = match self.view() {
            View::Ir(ir) => ir.findings(cancel, |findings| progress(self.finish(findings))),
            View::Asm(asm) => asm.findings(cancel),
        };
        match findings {
            Ok(findings) => Ok(self.finish(findings)),
            Err(error) if error.means_no_backend() => Ok(self.built_in_diagnostics()),
            // A test written for another LLVM is that file's problem, and no reason to stop checking a folder.
            Err(Error::Backend(backend::Error::Options(refusal)))
                if self.engine.options.target.extensions.is_none()
                    && let Some(span) = self.resolution.run_line =>
            {
                let refusal = Diagnostic::error("backend/run-line", span, refusal).found_by(Source::Llc);
                Ok(self.at_its_level(refusal).into_iter().chain(self.built_in_diagnostics()).collect())
            }
            Err(error) => Err(error),
        }
    }

    fn finish(&self, findings: Vec<Finding>) -> Vec<Diagnostic> {
        let line_break = self.document.text().line_break();
        let complete = |Finding { mut diagnostic, extension, .. }| {
            // A disassembly is not the file, so there is nothing to edit.
            diagnostic.fixes.retain(|_| self.document.binary().is_none());
            extension.inspect(|extension| self.offer_extension(&mut diagnostic, extension));
            for edit in diagnostic.fixes.iter_mut().flat_map(|fix| &mut fix.edits).filter(|_| line_break != "\n") {
                edit.text = edit.text.replace(line_break, "\n").replace('\n', line_break);
            }
            diagnostic
        };
        let foreign = self.resolution.target.as_ref().err().map(|foreign| {
            let message = format!("this file is for `{}`, so only its syntax is checked", foreign.triple);
            Diagnostic::new(Severity::Note, "backend/other-target", foreign.span, message)
                .note("to compile it to SPIR-V anyway, ask for a triple, as in --triple spirv64")
        });
        let all = findings.into_iter().map(complete).chain(foreign).chain(self.resolution.warnings.clone());
        let mut all: Vec<Diagnostic> = all.filter_map(|diagnostic| self.at_its_level(diagnostic)).collect();
        all.sort_by_key(|diagnostic| diagnostic.span.start);
        all
    }

    /// With a `function`, only that one and the module-level instructions that it uses.
    pub fn diff(&self, function: Option<&str>, cancel: &Cancel) -> Result<Diff, Error> {
        self.ir()?.diff(function, cancel)
    }

    /// In the order of the text: for IR each pointer, by our own deduction where the backend says nothing; for assembly each value.
    pub fn value_types(&self, cancel: &Cancel) -> Result<Vec<ValueType>, Error> {
        match self.view() {
            View::Ir(ir) => ir.pointer_types(cancel),
            View::Asm(asm) => Ok(asm.value_types()),
        }
    }

    /// Starts no process, and tells what the backend has said so far.
    pub fn hover(&self, offset: u32) -> Option<Hover> {
        in_either!(self.hover(offset))
    }
}
