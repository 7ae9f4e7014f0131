use std::sync::{Arc, OnceLock};

use spirv_lens_backend as backend;
use spirv_lens_base::{Cancel, Diagnostic, Severity, Source, Span, Target};
use spirv_lens_rules::Finding;

use crate::asm::{self, Asm};
use crate::config::Config;
use crate::document::Syntax;
use crate::ir::{self, Ir};
use crate::revision::Revision;
use crate::target::Resolution;
use crate::{Document, Engine, Error, ValueType, parts};
use spirv_lens_lit::{Pick, RunLines};

/// Everything known about one version of a document.
#[derive(Debug)]
pub struct Analysis {
    pub(crate) engine: Arc<Engine>,
    document: Arc<Document>,
    pub(crate) config: Arc<Config>,
    pub(crate) resolution: Resolution,
    ir: ir::State,
    asm: asm::State,
    /// The modules of a `split-file` test, each with its place.
    parts: Vec<(Span, Analysis)>,
    /// What the tools have said of this version, and of the last one that they saw.
    revision: OnceLock<Revision>,
    earlier_revision: Revision,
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
        let (run_lines, number) = (document.run_lines(), engine.options.run_line);
        let mut parts = parts::split(&document, &run_lines);
        if let Some(chosen) =
            number.and_then(|_| run_lines.picked("llc", Pick { number, part: None }))
        {
            parts.retain(|part| chosen.mentions(&part.name));
        }
        let analyze = |part: parts::Part| {
            (
                part.span,
                Self::of_module(
                    engine.clone(),
                    Arc::new(part.document),
                    config.clone(),
                    Some(&part.name),
                    None,
                ),
            )
        };
        Self {
            parts: parts.into_iter().map(analyze).collect(),
            ..Self::of_module(engine.clone(), document.clone(), config.clone(), None, previous)
        }
    }

    fn of_module(
        engine: Arc<Engine>,
        document: Arc<Document>,
        config: Arc<Config>,
        part: Option<&str>,
        previous: Option<&Self>,
    ) -> Self {
        let (run_lines, pick): (RunLines, _) =
            (document.run_lines(), Pick { number: engine.options.run_line, part });
        let resolution = match &document.syntax {
            Syntax::Ir(module) => {
                ir::resolve(module, &run_lines, pick, &engine.options.target, &config)
            }
            Syntax::Assembly(module) => {
                asm::resolve(module, &run_lines, pick, &engine.options.target, &config)
            }
        };
        let (ir, asm) = previous
            .map(|previous| (ir::State::after(&previous.ir), asm::State::after(&previous.asm)))
            .unwrap_or_default();
        let (parts, revision, earlier_revision) = Default::default();
        Self { engine, document, config, resolution, ir, asm, parts, revision, earlier_revision }
    }

    /// The analysis after the text of `span` is replaced. It reuses what the edit has not touched.
    pub fn edited(&self, span: Span, replacement: &str) -> Self {
        let (span, replacement) = self.document.text().narrowed(span, replacement);
        let document = Arc::new(self.document.edited(span, replacement));
        let earlier_revision = self
            .revision
            .get()
            .unwrap_or(&self.earlier_revision)
            .edited(span, replacement.len() as u32);
        Self {
            earlier_revision,
            ..Self::new(self.engine.clone(), document, self.config.clone(), Some(self))
        }
    }

    /// The same text, for other options or another backend.
    pub fn under(&self, engine: Arc<Engine>) -> Self {
        Self::new(engine, self.document.clone(), self.config.clone(), Some(self))
    }

    /// Whether `spirv-lens.toml` is no longer what this was made with.
    pub fn configuration_change(&self) -> Result<bool, Error> {
        Ok(Config::nearest(self.document.path.as_deref())? != *self.config)
    }

    pub fn engine(&self) -> &Arc<Engine> {
        &self.engine
    }

    pub fn document(&self) -> &Arc<Document> {
        &self.document
    }

    pub fn target(&self) -> Result<&Target, Error> {
        self.part_at(0)
            .resolution
            .target
            .as_ref()
            .map_err(|foreign| Error::ForeignTarget(foreign.triple.clone()))
    }

    /// Itself, or its parts if it has any.
    pub(crate) fn modules(&self) -> impl Iterator<Item = &Self> {
        self.parts.iter().map(|(_, part)| part).chain(self.parts.is_empty().then_some(self))
    }

    /// The module that `offset` is in, or else the first.
    pub(crate) fn part_at(&self, offset: u32) -> &Self {
        self.parts
            .iter()
            .rfind(|(span, _)| span.touches(offset))
            .or(self.parts.first())
            .map_or(self, |(_, part)| part)
    }

    pub(crate) fn view(&self) -> View<'_> {
        match &self.document.syntax {
            Syntax::Ir(module) => View::Ir(Ir { analysis: self, module, state: &self.ir }),
            Syntax::Assembly(module) => View::Asm(Asm { analysis: self, module, state: &self.asm }),
        }
    }

    pub(crate) fn ir_at(&self, offset: u32) -> Result<Ir<'_>, Error> {
        match self.part_at(offset).view() {
            View::Ir(ir) => Ok(ir),
            View::Asm(_) => Err(Error::NotIr),
        }
    }

    /// How many functions and other pieces the built-in tier had to check for this version.
    pub fn items_checked(&self) -> usize {
        match self.view() {
            View::Ir(ir) => ir.items_checked(),
            View::Asm(asm) => asm.items_checked(),
        }
    }

    /// What is found without starting a process.
    pub fn built_in_diagnostics(&self) -> Vec<Diagnostic> {
        let of_module = |module: &Self| {
            module.finish(match module.view() {
                View::Ir(ir) => ir.provisional(None),
                View::Asm(asm) => asm.provisional(),
            })
        };
        self.modules().flat_map(of_module).collect()
    }

    /// The built-in diagnostics, with what the tools have last said where no edit has touched it
    /// since.
    pub fn known_diagnostics(&self) -> Vec<Diagnostic> {
        self.revision.get().unwrap_or(&self.earlier_revision).apply(self.built_in_diagnostics())
    }

    /// Whether the tools have had their say on this version.
    pub fn is_settled(&self) -> bool {
        self.revision.get().is_some()
    }

    /// The diagnostics of both tiers, or the built-in ones where there is no backend to ask. While
    /// the backend looks for further faults, `progress` sees those so far.
    pub fn diagnostics(
        &self,
        cancel: &Cancel,
        mut progress: impl FnMut(Vec<Diagnostic>),
    ) -> Result<Vec<Diagnostic>, Error> {
        let mut all = Vec::new();
        for module in self.modules() {
            all.extend(
                module
                    .diagnostics_of_module(cancel, &mut |found| progress(self.with_known(found)))?,
            );
        }
        self.revision.get_or_init(|| Revision::between(&self.built_in_diagnostics(), &all));
        Ok(all)
    }

    /// Adds what is known of other places to the diagnostics of a search that has not ended.
    pub(crate) fn with_known(&self, mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
        found.retain(|each| !self.earlier_revision.has_withdrawn(each));
        let others = self.known_diagnostics().into_iter().filter(|known| {
            found.binary_search_by_key(&known.span.start, |each| each.span.start).is_err()
        });
        found.extend(others.collect::<Vec<_>>());
        found
    }

    fn diagnostics_of_module(
        &self,
        cancel: &Cancel,
        progress: &mut dyn FnMut(Vec<Diagnostic>),
    ) -> Result<Vec<Diagnostic>, Error> {
        let findings = match self.view() {
            View::Ir(ir) => ir.findings(cancel, |findings| progress(self.finish(findings))),
            View::Asm(asm) => asm.findings(cancel),
        };
        match findings {
            Ok(findings) => Ok(self.finish(findings)),
            Err(error) if error.means_no_backend() => Ok(self.built_in_diagnostics()),
            // A test written for another LLVM is that file's problem, and no reason to stop
            // checking a folder.
            Err(Error::Backend(backend::Error::Options(refusal)))
                if self.engine.options.target.extensions.is_none()
                    && let Some(span) = self.resolution.run_line =>
            {
                let refusal =
                    Diagnostic::error("backend/run-line", span, refusal).found_by(Source::Llc);
                Ok(self
                    .at_its_level(refusal)
                    .into_iter()
                    .chain(self.built_in_diagnostics())
                    .collect())
            }
            // It has answered `--version`, so it is being rebuilt or has been removed since.
            Err(Error::Backend(error @ backend::Error::Start { .. })) => {
                Ok([Diagnostic::error("backend/setup", Span::default(), error.to_string())]
                    .into_iter()
                    .chain(self.built_in_diagnostics())
                    .collect())
            }
            Err(error) => Err(error),
        }
    }

    pub(crate) fn finish(&self, findings: Vec<Finding>) -> Vec<Diagnostic> {
        let line_break = self.document.text().line_break();
        let complete = |Finding { mut diagnostic, extension, .. }| {
            extension.inspect(|extension| self.offer_extension(&mut diagnostic, extension));
            diagnostic.fixes.retain(|_| !self.document.is_disassembly());
            for edit in diagnostic
                .fixes
                .iter_mut()
                .flat_map(|fix| &mut fix.edits)
                .filter(|_| line_break != "\n")
            {
                edit.text = edit.text.replace(line_break, "\n").replace('\n', line_break);
            }
            diagnostic
        };
        let foreign = self.resolution.target.as_ref().err().map(|foreign| {
            let message =
                format!("this file is for `{}`, so only its syntax is checked", foreign.triple);
            Diagnostic::new(Severity::Note, "backend/other-target", foreign.span, message)
                .note("to compile it to SPIR-V anyway, ask for a triple, as in --triple spirv64")
        });
        let all = findings
            .into_iter()
            .map(complete)
            .chain(foreign)
            .chain(self.resolution.warnings.clone());
        let mut all: Vec<Diagnostic> =
            all.filter_map(|diagnostic| self.at_its_level(diagnostic)).collect();
        all.sort_by_key(|diagnostic| diagnostic.span.start);
        all
    }

    /// In the order of the text: for IR each pointer, by our own deduction where the backend says
    /// nothing; for assembly each value.
    pub fn value_types(&self, cancel: &Cancel) -> Result<Vec<ValueType>, Error> {
        let of_module = |module: &Self| match module.view() {
            View::Ir(ir) => ir.pointer_types(cancel),
            View::Asm(asm) => Ok(asm.value_types()),
        };
        Ok(self
            .modules()
            .map(of_module)
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .flatten()
            .collect())
    }
}
