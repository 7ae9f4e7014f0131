//! The front of the engine. Each method only forwards to the module that does the work.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use spirv_lens_backend::Tool;
use spirv_lens_base::{Cancel, Diagnostic, Edit, Rewrite, STACK_BYTES, Span, Target};

use crate::check::execution::{self, Effort, FunctionVerdict};
use crate::check::{self, File, diagnostics_of};
use crate::document::{Document, Language, glimpse};
use crate::error::Error;
use crate::ide::{
    self, Completions, Entry, Fold, Graph, Highlight, Hover, Inlay, Occurrence, RenameError,
    Signature,
};
use crate::origin::SourcePlace;
use crate::project::{self, Config, Engine};
use crate::testing::{self, TestFile, TestOutcome, TestState, UpdateError};
use crate::triage::{self, Comparison, Reduction};
use crate::views::function_name::AmbiguousName;
use crate::views::replay::{self, Hints, Replay, ReplayRequest};
use crate::views::{self, Diff, DiffRequest, Passes, Place, ValueType, run};

/// Everything known about one version of a document.
#[derive(Debug)]
pub struct Analysis {
    file: File,
    test: TestState,
    values: OnceLock<Hints>,
}

/// The outcome of fixing. Nothing has been written.
pub struct Fixed {
    /// Of the fixed text.
    pub analysis: Analysis,
    /// The titles of the fixes.
    pub applied: Vec<String>,
    pub configuration: Option<Rewrite>,
}

impl Engine {
    pub fn analyze(self: &Arc<Self>, document: Arc<Document>) -> Result<Analysis, Error> {
        let config = Config::nearest(document.path.as_deref())?;
        if let Some(number) = self.options().run_line {
            let script = document.script();
            let producers = project::producers(&script, document.language(), self.options());
            let usual = if document.language() == Language::Ir { "llc" } else { "spirv-as" };
            let tool = producers.first().map_or(usual, |first| first.reader.name());
            let count = producers.len();
            if number > count {
                return Err(Error::NoSuchRunLine { number, tool, count });
            }
        }
        Ok(Analysis::of(File::new(self.clone(), document, Arc::new(config))))
    }

    /// For when `spirv-lens.toml` cannot be read, and navigation should work all the same.
    pub fn analyze_unconfigured(self: &Arc<Self>, document: Arc<Document>) -> Analysis {
        Analysis::of(File::new(self.clone(), document, Arc::default()))
    }

    /// The function on one line of a module of IR, with its callees but no other function. This is
    /// for while the whole is being parsed, and so it does not use the threads that do that.
    #[doc(hidden)]
    pub fn glimpse(
        self: &Arc<Self>,
        path: Option<PathBuf>,
        text: &str,
        line: u32,
    ) -> Result<Analysis, Error> {
        let analyze = || {
            let document = Document::new(path, Language::Ir, &glimpse::around_line(text, line));
            let analysis = self.analyze(Arc::new(document))?;
            analysis.file.ir_at(0)?.checked();
            Ok(analysis)
        };
        match rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_BYTES).build() {
            Ok(own_thread) => own_thread.install(analyze),
            Err(_) => analyze(),
        }
    }

    /// The diagnostics of linking for each of the `modules`, which come with the names of their
    /// files. `None` if one has no SPIR-V.
    pub fn link(
        &self,
        modules: &[(&str, &Analysis)],
        cancel: &Cancel,
    ) -> Result<Option<Vec<Vec<Diagnostic>>>, Error> {
        let files: Vec<_> = modules.iter().map(|&(name, each)| (name, &each.file)).collect();
        triage::link::link(self, &files, cancel)
    }
}

impl Analysis {
    fn of(file: File) -> Self {
        Self { file, test: TestState::default(), values: OnceLock::new() }
    }

    fn as_test(&self) -> TestFile<'_> {
        TestFile { file: &self.file, state: &self.test }
    }

    // Versions, and what they are checked with.

    /// The analysis after the text of `span` is replaced. It reuses what the edit has not touched.
    pub fn edited(&self, span: Span, replacement: &str) -> Self {
        let test = self.test.edited(span, replacement.len() as u32);
        Self { file: self.file.edited(span, replacement), test, values: OnceLock::new() }
    }

    /// Takes over what is known of the `earlier` text of a file that has been read anew.
    #[doc(hidden)]
    pub fn remember(&mut self, earlier: &Self) {
        self.file.remember(&earlier.file);
    }

    /// The same text, for other options or another backend.
    pub fn under(&self, engine: Arc<Engine>) -> Self {
        Self::of(self.file.under(engine))
    }

    /// Whether `spirv-lens.toml` is no longer what this was made with.
    pub fn configuration_change(&self) -> Result<bool, Error> {
        Ok(Config::nearest(self.document().path.as_deref())? != *self.file.subject().config)
    }

    pub fn engine(&self) -> &Arc<Engine> {
        &self.file.subject().engine
    }

    pub fn document(&self) -> &Arc<Document> {
        self.file.document()
    }

    pub fn target(&self) -> Result<&Target, Error> {
        self.file.first_part().subject.target()
    }

    /// The shell command that compiles the file as we do.
    pub fn command(&self) -> Result<String, Error> {
        let quoted = |path: &Path| {
            shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned()
        };
        let file = self.document().path.as_deref().map_or("-".to_owned(), quoted);
        let backend = self.file.ir_at(0)?.backend(&Cancel::default())?;
        let name = |tool: &Tool| quoted(&tool.path);
        Ok(match self.document().compilation() {
            Some(source) => format!("{} | {}", source.command, backend.command("-", name)),
            None => backend.command(&file, name),
        })
    }

    // Checking.

    /// How many functions and other pieces the built-in tier had to check for this version.
    pub fn items_checked(&self) -> usize {
        self.file.pieces_checked()
    }

    /// What is found without starting a process.
    pub fn built_in_diagnostics(&self) -> Vec<Diagnostic> {
        diagnostics_of(self.file.built_in_reports())
    }

    /// The built-in diagnostics, with what the tools have last said where no edit has touched it
    /// since.
    pub fn known_diagnostics(&self) -> Vec<Diagnostic> {
        diagnostics_of(self.file.known_reports())
    }

    /// The diagnostics of both tiers, or the built-in ones where there is no backend to ask. While
    /// the backend looks for further faults, `progress` sees those so far.
    pub fn diagnostics(
        &self,
        cancel: &Cancel,
        mut progress: impl FnMut(Vec<Diagnostic>),
    ) -> Result<Vec<Diagnostic>, Error> {
        let reports = self.file.reports(cancel, |so_far| progress(diagnostics_of(so_far)))?;
        Ok(diagnostics_of(reports))
    }

    /// The same, but it does not wait for the IR and its SPIR-V to be run. It has what the last
    /// runs have found, where no edit has touched that since.
    #[doc(hidden)]
    pub fn diagnostics_before_runs(
        &self,
        cancel: &Cancel,
        mut progress: impl FnMut(Vec<Diagnostic>),
    ) -> Result<Vec<Diagnostic>, Error> {
        let show = |so_far| progress(diagnostics_of(so_far));
        Ok(diagnostics_of(self.file.reports_before_runs(cancel, show)?))
    }

    /// Whether the tools have given SPIR-V that [`Self::diagnostics`] runs. This never waits.
    #[doc(hidden)]
    pub fn has_output_to_run(&self) -> bool {
        execution::has_output_to_run(&self.file)
    }

    /// Whether they have failed in a way for which [`Self::diagnostics`] tries remedies. This never
    /// waits.
    #[doc(hidden)]
    pub fn has_faults_to_try(&self) -> bool {
        crate::check::has_faults_to_try(&self.file)
    }

    /// In a large module, the diagnostics with those that a slice shows in the function at
    /// `offset`, if it shows any.
    pub fn preview_diagnostics(
        &self,
        offset: u32,
        cancel: &Cancel,
    ) -> Result<Option<Vec<Diagnostic>>, Error> {
        Ok(views::prefetch::preview(&self.file, offset, cancel)?.map(diagnostics_of))
    }

    /// Whether the tools have had their say on this version.
    #[doc(hidden)]
    pub fn has_verdict(&self) -> bool {
        self.file.has_verdict()
    }

    /// The extension that cures this one of the known diagnostics.
    #[doc(hidden)]
    pub fn curing_extension(&self, diagnostic: &Diagnostic) -> Option<String> {
        self.file.curing_extension(diagnostic)
    }

    /// Runs each entry point, and each function that none of them calls, on both sides.
    #[doc(hidden)]
    pub fn verify(&self, effort: &Effort, cancel: &Cancel) -> Result<Vec<FunctionVerdict>, Error> {
        execution::verify_file(&self.file, effort, cancel)
    }

    /// What running both sides has shown while the diagnostics were found. This never waits.
    #[doc(hidden)]
    pub fn known_verdicts(&self) -> Vec<&FunctionVerdict> {
        execution::known_verdicts(&self.file)
    }

    /// Applies the fixes that keep the meaning, except those that would bring a new error, or after
    /// which the IR runs differently.
    pub fn fixed(self, cancel: &Cancel) -> Result<Fixed, Error> {
        Ok(self.fixed_with_refusals(cancel)?.0)
    }

    /// The same, with a sentence for each fix that is left out.
    #[doc(hidden)]
    pub fn fixed_with_refusals(self, cancel: &Cancel) -> Result<(Fixed, Vec<String>), Error> {
        let (fixed, refusals) = check::apply_fixes(self.file, cancel)?;
        let analysis = Self::of(fixed.file);
        let fixed = Fixed { analysis, applied: fixed.applied, configuration: fixed.configuration };
        Ok((fixed, refusals))
    }

    // What the backend makes of it.

    /// The symbol of the function that the user calls `name`, which may be its name in C++.
    #[doc(hidden)]
    pub fn function_symbol(&self, name: &str) -> Result<String, AmbiguousName> {
        views::function_name::symbol_of(&self.file, name)
    }

    pub fn diff(&self, request: DiffRequest, cancel: &Cancel) -> Result<Diff, Error> {
        let diff = views::diff::diff(&self.file, request, cancel)?;
        Ok(testing::link_checks(diff, self.known_test_outcome()))
    }

    pub fn passes(&self, place: Place, cancel: &Cancel) -> Result<Passes, Error> {
        views::passes::passes(&self.file, place, cancel)
    }

    /// In the order of the text: for IR each pointer, by our own deduction where the backend says
    /// nothing; for assembly each value.
    pub fn value_types(&self, cancel: &Cancel) -> Result<Vec<ValueType>, Error> {
        views::types::value_types(&self.file, cancel)
    }

    /// Has the backend deduce and map a small module, or the function at `offset` of a large one,
    /// for hover and hints. Tells whether there is anything new.
    #[doc(hidden)]
    pub fn prefetch(&self, offset: u32, cancel: &Cancel) -> Result<bool, Error> {
        views::prefetch::prefetch(&self.file, offset, cancel)
    }

    /// Runs one function on the user's own input.
    #[doc(hidden)]
    pub fn run(
        &self,
        request: &run::Request,
        cancel: &Cancel,
    ) -> Result<run::Outcome, run::RunError> {
        run::run(&self.file, request, cancel)
    }

    /// Runs one function, and keeps the value of each step.
    #[doc(hidden)]
    pub fn replay(
        &self,
        request: &ReplayRequest,
        cancel: &Cancel,
    ) -> Result<Replay, run::RunError> {
        replay::record(&self.file, request, cancel)
    }

    /// The run that shows the known miscompile nearest to `offset`. This never waits.
    #[doc(hidden)]
    pub fn nearest_miscompile(&self, offset: u32) -> Option<ReplayRequest> {
        replay::nearest_miscompile(&self.file, offset)
    }

    /// The values to show beside the lines. A large module has them only around `offset`. They are
    /// worked out once for this version.
    #[doc(hidden)]
    pub fn values(&self, offset: u32, cancel: &Cancel) -> Result<&Hints, Error> {
        if let Some(known) = self.values.get() {
            return Ok(known);
        }
        let hints = replay::hints(&self.file, offset, cancel)?;
        Ok(self.values.get_or_init(|| hints))
    }

    /// This never waits.
    #[doc(hidden)]
    pub fn known_values(&self) -> Option<&Hints> {
        self.values.get()
    }

    // The file as a lit test.

    /// Runs its RUN lines, once for this version.
    #[doc(hidden)]
    pub fn test_outcome(&self, cancel: &Cancel) -> Result<&TestOutcome, Error> {
        self.as_test().outcome(cancel)
    }

    /// This never waits.
    #[doc(hidden)]
    pub fn known_test_outcome(&self) -> Option<&TestOutcome> {
        self.as_test().known_outcome()
    }

    /// Those of the outcome, and then the dead directives.
    #[doc(hidden)]
    pub fn test_diagnostics(&self, outcome: &TestOutcome) -> Vec<Diagnostic> {
        self.as_test().and_dead_directives(outcome.diagnostics.clone())
    }

    /// The module's diagnostics, with those that are known of the test. This never waits.
    #[doc(hidden)]
    pub fn with_test_diagnostics(&self, of_module: Vec<Diagnostic>) -> Vec<Diagnostic> {
        self.as_test().beside(of_module)
    }

    #[doc(hidden)]
    pub fn run_lines(&self) -> Vec<Span> {
        self.as_test().run_lines()
    }

    /// The directives that FileCheck reads.
    #[doc(hidden)]
    pub fn checks(&self) -> impl Iterator<Item = Span> {
        self.as_test().checks().directives.iter().map(spirv_lens_lit::Check::span)
    }

    /// The text with checks for the output as it is now. Nothing is written.
    #[doc(hidden)]
    pub fn with_updated_checks(&self, cancel: &Cancel) -> Result<String, UpdateError> {
        testing::updated(self.as_test(), cancel)
    }

    // Triage.

    pub fn compare(&self, backends: &[Tool], cancel: &Cancel) -> Result<Comparison, Error> {
        triage::compare::compare(&self.file, backends, cancel)
    }

    /// Reduces the first error, or the one on `line`. `progress` sees the number of lines that are
    /// left.
    pub fn reduce(
        &self,
        line: Option<u32>,
        cancel: &Cancel,
        progress: impl FnMut(usize),
    ) -> Result<Reduction, Error> {
        triage::reduce::reduce(self.as_test(), line, cancel, progress)
    }

    /// Whether [`Self::reduce`] would take this one of the known diagnostics.
    #[doc(hidden)]
    pub fn can_reduce(&self, diagnostic: &Diagnostic) -> bool {
        triage::reduce::can_reduce(&self.file, diagnostic)
    }

    /// The builtins that the Khronos translator reads back as others. Empty for assembly, and for a
    /// module that does not compile.
    pub fn round_trip(&self, cancel: &Cancel) -> Result<Vec<Diagnostic>, Error> {
        triage::round_trip::round_trip(&self.file, cancel)
    }

    // An editor's questions. None of them starts a process.

    /// With what the backend has said so far.
    pub fn hover(&self, offset: u32) -> Option<Hover> {
        testing::hover(self.as_test(), offset).or_else(|| ide::hover(&self.file, offset))
    }

    pub fn definition(&self, offset: u32) -> Option<Span> {
        testing::definition(self.as_test(), offset).or_else(|| ide::definition(&self.file, offset))
    }

    /// The line of the source program to go to from `offset`.
    #[doc(hidden)]
    pub fn source_definition(&self, offset: u32) -> Option<SourcePlace> {
        ide::source_definition(&self.file, offset)
    }

    /// Of the first named type in the value's type or its pointee.
    pub fn type_definition(&self, offset: u32) -> Option<Span> {
        ide::type_definition(&self.file, offset)
    }

    /// Of the name at `offset`, in the order of the text.
    pub fn occurrences(&self, offset: u32) -> Vec<Occurrence> {
        let in_a_check = testing::occurrences(self.as_test(), offset);
        in_a_check.unwrap_or_else(|| ide::occurrences(&self.file, offset))
    }

    /// `name` may have its sigil.
    pub fn rename(&self, offset: u32, name: &str) -> Result<Vec<Edit>, RenameError> {
        let in_a_check = testing::rename(self.as_test(), offset, name);
        in_a_check.unwrap_or_else(|| ide::rename(&self.file, offset, name))
    }

    /// Whether the name at `span` is written with its sigil.
    #[doc(hidden)]
    pub fn has_sigil(&self, span: Span) -> bool {
        ide::has_sigil(&self.file, span)
    }

    /// The function that `offset` is in.
    pub fn function_at(&self, offset: u32) -> Option<Entry> {
        ide::function_at(&self.file, offset)
    }

    /// The function that the name at `offset` stands for, or else the one that it is in.
    pub fn function_named_at(&self, offset: u32) -> Option<Entry> {
        ide::function_named_at(&self.file, offset)
    }

    /// Where the function that `offset` is in names what it calls.
    pub fn calls_in(&self, offset: u32) -> Vec<Span> {
        ide::calls_in(&self.file, offset)
    }

    /// The functions that call the one named at `offset`, each with its calls.
    pub fn callers(&self, offset: u32) -> Vec<(Entry, Vec<Span>)> {
        ide::callers(&self.file, offset)
    }

    /// The functions that the one at `offset` calls, each with its calls.
    pub fn callees(&self, offset: u32) -> Vec<(Entry, Vec<Span>)> {
        ide::callees(&self.file, offset)
    }

    pub fn completions(&self, offset: u32) -> Completions {
        let in_a_check = testing::completions(self.as_test(), offset);
        in_a_check.unwrap_or_else(|| ide::completions(&self.file, offset))
    }

    pub fn signature(&self, offset: u32) -> Option<Signature> {
        ide::signature(&self.file, offset)
    }

    pub fn graph(&self, offset: u32) -> Option<Graph> {
        ide::graph(&self.file, offset)
    }

    /// The same, with the merge and continue blocks of assembly.
    #[doc(hidden)]
    pub fn flow(&self, offset: u32) -> Option<views::flow::Flow> {
        views::flow::of_file(&self.file, offset)
    }

    /// The instruction, and the parts of it that `offset` is in.
    pub fn enclosing(&self, offset: u32) -> Vec<Span> {
        ide::enclosing(&self.file, offset)
    }

    /// From the word at `offset` out to the whole text, each inside the next.
    pub fn selections(&self, offset: u32) -> Vec<Span> {
        ide::selections(&self.file, offset)
    }

    pub fn outline(&self) -> Vec<Entry> {
        ide::outline(&self.file)
    }

    /// The entries of the outline whose names have the characters of `query` in them.
    pub fn search(&self, query: &str) -> Vec<Entry> {
        ide::search(&self.file, query)
    }

    /// Those on the lines that `span` meets, in order.
    pub fn highlights(&self, span: Span) -> Vec<(Span, Highlight)> {
        testing::highlights(self.as_test(), ide::highlights(&self.file, span))
    }

    pub fn inlays(&self, span: Span) -> Vec<Inlay> {
        ide::inlays(&self.file, span)
    }

    /// Functions, blocks, runs of declarations of one kind, and runs of comments.
    pub fn folds(&self) -> Vec<Fold> {
        ide::folds(&self.file)
    }
}
