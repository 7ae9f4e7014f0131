//! Runs RUN lines one after the other, as lit's own shell does with `pipefail`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use spirv_lens_lit::{Condition, Expected, Paths, Pipeline, RunLine, Stage, Test};

use super::file_check::Request;
use super::judge::judge;
use super::outcome::{Failure, LineEnd, LineRun, Search};
use super::sandbox::Sandbox;
use super::stage::{Action, Ready, Sink};
use super::toolbox::Toolbox;
use crate::error::Error;
use crate::process::{self, Ending, Finished, Setup};
use crate::runner::{Runner, without_byte_order_mark};

/// The state of one test between its RUN lines.
pub struct Shell<'a> {
    /// A search is to have its matches, and not only its mismatches.
    wants_matches: bool,
    runner: &'a Runner,
    tools: Toolbox<'a>,
    sandbox: Sandbox,
    paths: Paths,
    with_translator: bool,
    /// A line has stopped before it wrote all its files.
    lacks_files: bool,
}

/// What stops a pipeline other than the failure of a program.
enum Stop {
    Line(LineEnd),
    All(Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Line(LineEnd::Refused(error.to_string()))
    }
}

impl<'a> Shell<'a> {
    /// `text` is that of the test, which need not be saved at `path`.
    pub fn new(
        runner: &'a Runner,
        tools: Toolbox<'a>,
        test: &Test,
        path: Option<&Path>,
        text: &str,
        wants_matches: bool,
    ) -> Result<Self, Error> {
        let text = without_byte_order_mark(text.replace("\r\n", "\n").replace('\r', "\n"));
        let sandbox = Sandbox::new(path, &text)
            .map_err(|error| Error::Start { program: "lit".into(), error })?;
        let paths =
            Paths::new(&sandbox.test, &sandbox.current, tools.build().default_triple.as_deref());
        let with_translator = test.run_lines.iter().any(|line| line.text.contains("llvm-spirv"));
        Ok(Self {
            wants_matches,
            runner,
            tools,
            sandbox,
            paths,
            with_translator,
            lacks_files: false,
        })
    }

    /// Unlike lit, it goes on after a line that fails, with the lines that need nothing of that one.
    pub fn run(&mut self, line: &RunLine) -> Result<LineRun, Error> {
        let mut run = LineRun::default();
        let uses_files = ["%t", "%T", "%/t", "%{t"].iter().any(|name| line.text.contains(name));
        let has_moved = self.sandbox.current != self.sandbox.output();
        if self.lacks_files && (uses_files || has_moved || !line.text.contains("%s")) {
            return Ok(LineRun { end: LineEnd::NotReached, ..run });
        }
        let ended = match &line.pipelines {
            Ok(pipelines) => self.run_all(pipelines, &mut run),
            Err(reason) => Err(Stop::Line(LineEnd::Refused(reason.clone()))),
        };
        run.end = match ended {
            Ok(None) => LineEnd::Passed,
            Ok(Some(failure)) => LineEnd::Failed(failure),
            Err(Stop::Line(end)) => end,
            Err(Stop::All(error)) => return Err(error),
        };
        let is_complete = match &run.end {
            LineEnd::Failed(failure) => {
                failure.program == "FileCheck"
                    && line.pipelines.as_ref().is_ok_and(|all| all.len() == 1)
            }
            end => matches!(end, LineEnd::Passed),
        };
        self.lacks_files |= !is_complete;
        run.errors = self.sandbox.shortened(&run.errors);
        Ok(run)
    }

    /// lit's shell gives `;`, `&&` and `||` one precedence.
    fn run_all(
        &mut self,
        pipelines: &[Pipeline],
        run: &mut LineRun,
    ) -> Result<Option<Failure>, Stop> {
        let mut failure = None;
        for pipeline in pipelines {
            let is_due = match pipeline.condition {
                Condition::Always => true,
                Condition::OnSuccess => failure.is_none(),
                Condition::OnFailure => failure.is_some(),
            };
            if is_due {
                failure = self.run_pipeline(pipeline, run)?;
            }
        }
        Ok(failure)
    }

    /// It ends at the first program that fails, since the next would only complain of its input.
    fn run_pipeline(
        &mut self,
        pipeline: &Pipeline,
        run: &mut LineRun,
    ) -> Result<Option<Failure>, Stop> {
        let mut prepared = Vec::new();
        for stage in &pipeline.stages {
            prepared.push(self.prepare(stage).map_err(Stop::Line)?);
        }
        let mut piped = Vec::new();
        for (stage, (ready, program)) in pipeline.stages.iter().zip(prepared) {
            let searches_before = run.searches.len();
            let finished = self.start(stage, &ready, &program, piped, run)?;
            let search = run.searches.get(searches_before);
            let is_a_mismatch = search.is_some_and(|search| !search.found.mismatches.is_empty());
            if finished.ending == Ending::Cancelled {
                return Err(Stop::All(Error::Cancelled));
            }
            let failure = judge(stage, &ready, &finished, &self.sandbox).map_err(Stop::Line)?;
            let failure =
                failure.map(|it| Failure { is_a_mismatch: is_a_mismatch && it.is_its_own, ..it });
            let shown = search.map(|search| search.input.clone());

            if shown.is_none() || (failure.is_some() && !is_a_mismatch) {
                self.deliver(finished.stderr.as_bytes(), &ready.error, &mut Vec::new(), run)?;
            }
            piped = Vec::new();
            self.deliver(&finished.stdout, &ready.output, &mut piped, run)?;
            if ready.error == Sink::Pipe {
                piped.extend(finished.stderr.bytes());
            }
            run.output = shown.unwrap_or_else(|| String::from_utf8_lossy(&piped).into_owned());
            if failure.is_some() {
                return Ok(failure);
            }
        }
        Ok(None)
    }

    /// With the path of its program, which is empty for a builtin.
    fn prepare(&self, stage: &Stage) -> Result<(Ready, PathBuf), LineEnd> {
        let mut ready = Ready::new(stage, &self.paths, &self.sandbox).map_err(LineEnd::Refused)?;
        ready.feed_llc(&self.sandbox.test);
        if let Action::Builtin(_) = ready.action {
            return Ok((ready, PathBuf::new()));
        }
        let program = self.tools.path(stage.program.text(), self.with_translator);
        let program = std::path::absolute(program.map_err(LineEnd::LacksTool)?);
        Ok((ready, program.map_err(|error| LineEnd::Refused(error.to_string()))?))
    }

    fn start(
        &mut self,
        stage: &Stage,
        ready: &Ready,
        program: &Path,
        piped: Vec<u8>,
        run: &mut LineRun,
    ) -> Result<Finished, Stop> {
        let open_files = || {
            ready.emptied.iter().try_for_each(|path| fs::write(path, ""))?;
            ready.input.as_ref().map_or(Ok(piped), fs::read)
        };
        let input = match open_files() {
            Ok(input) => input,
            Err(error) => return Ok(ended_with(Err(error))),
        };
        match &ready.action {
            Action::Builtin(builtin) => Ok(ended_with(builtin.run(&input, &mut self.sandbox))),
            Action::Process(arguments) if ready.name == "FileCheck" && ready.error == Sink::Log => {
                let (finished, search) = self.search(program, arguments, &input)?;
                run.searches
                    .push(Search { is_negated: stage.expected != Expected::Success, ..search });
                Ok(finished)
            }
            Action::Process(arguments) => {
                let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
                self.spawn(program, &arguments, &input, ready.output == ready.error)
            }
        }
    }

    fn spawn(
        &self,
        program: &Path,
        arguments: &[&str],
        input: &[u8],
        joins_streams: bool,
    ) -> Result<Finished, Stop> {
        let setup =
            Setup { folder: Some(&self.sandbox.current), joins_streams, ..Setup::default() };
        Ok(process::run(program, arguments, input, self.runner.limits, setup, &self.runner.cancel)?)
    }

    fn search(
        &self,
        program: &Path,
        arguments: &[String],
        piped: &[u8],
    ) -> Result<(Finished, Search), Stop> {
        let request = Request::new(arguments, self.wants_matches);
        let finished = self.spawn(program, &request.arguments, piped, false)?;
        let search = request.search(&finished.stderr, piped, &self.sandbox);
        Ok((finished, search))
    }

    fn deliver(
        &mut self,
        bytes: &[u8],
        sink: &Sink,
        piped: &mut Vec<u8>,
        run: &mut LineRun,
    ) -> io::Result<()> {
        match sink {
            Sink::Pipe => piped.extend(bytes),
            Sink::Log => run.errors += &String::from_utf8_lossy(bytes),
            // Its folder does not exist, and the program has been reported as failed.
            Sink::File(path) if !path.parent().is_some_and(Path::is_dir) => {}
            Sink::File(path) => self.sandbox.append(path, bytes)?,
        }
        Ok(())
    }
}

/// What we have done ourselves, as if a process had.
fn ended_with(output: io::Result<Vec<u8>>) -> Finished {
    match output {
        Ok(stdout) => Finished { ending: Ending::Exited(0), stdout, stderr: String::new() },
        Err(error) => {
            Finished { ending: Ending::Exited(1), stdout: Vec::new(), stderr: error.to_string() }
        }
    }
}
