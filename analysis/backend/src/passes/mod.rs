//! A function after each pass that changes it, read from the dumps of a tagged slice.

mod dump;
mod long;
mod read;
mod stop;

use spirv_lens_llvm::{ItemId, Module};

pub use self::dump::{Dump, Dumps, Stop};
use self::read::Reader;
use self::stop::Failure;
use crate::backend::Backend;
use crate::compiler::BINARY;
use crate::error::Error;
use crate::rewrite::Tagged;
use crate::surroundings::{instruction_count, surroundings};

const BEFORE_FIRST_PASS: &str = "-print-before=pre-isel-intrinsic-lowering";
/// A function with more instructions is printed only after the passes that change it.
const LONGEST_PRINTED_IN_FULL: usize = 500;

impl Backend {
    /// What each pass makes of `function`, up to the pass that fails.
    pub fn dumps(&self, module: &Module, function: ItemId) -> Result<Dumps, Error> {
        if !self.has_passes() {
            return Err(Error::Options(format!(
                "{} has no passes to show; choose an llc or a clang",
                self.compiler
            )));
        }
        let slice = surroundings(module, function);
        let failure = self.failure_of(module, &slice)?;
        let is_own = failure.as_ref().is_none_or(|failure| failure.is_in(module, function));
        if is_own || slice.len() == 1 {
            return self.dumps_in(module, function, &slice, failure);
        }

        // It may be another function of the slice that fails.
        let failure_alone = self.failure_of(module, &[function])?;
        self.dumps_in(module, function, &[function], failure_alone)
    }

    /// `failure` is how the slice fails when it is compiled as it is.
    fn dumps_in(
        &self,
        module: &Module,
        function: ItemId,
        slice: &[ItemId],
        failure: Option<Failure>,
    ) -> Result<Dumps, Error> {
        if let Some(failure) = &failure
            && failure.limit().is_some()
        {
            // A tool that we have stopped leaves no dumps.
            return Ok(Dumps { dumps: Vec::new(), stop: Some(failure.stop(&self.compiler, "")) });
        }
        let tagged = Tagged::for_dumps(module, slice);
        let filter = filter_flag(module, function);
        let reader = Reader { tagged: &tagged, function, is_filtered: filter.is_some() };
        let run_printing = |when: &[&str]| {
            let mut flags = vec![BINARY];
            flags.extend(when);
            // Only a dump of the whole module says which line each `!dbg` stands for.
            flags.push("-print-module-scope");
            flags.extend(filter.as_deref());
            self.run_compiler(&tagged.text, &flags)
        };

        if failure.is_none()
            && instruction_count(module, [function]) > LONGEST_PRINTED_IN_FULL
            && let Some(printed) = self.print_only_changes(run_printing)?
        {
            return Ok(Dumps { dumps: without_repeats(reader.dumps(&printed)), stop: None });
        }

        let run = run_printing(&[BEFORE_FIRST_PASS, "-print-after-all"])?;
        let printed = match &failure {
            Some(failure) => failure.cut_off(&run.stderr),
            None => &run.stderr,
        };
        let mut dumps = without_repeats(reader.dumps(printed));
        let Some(failure) = failure else {
            if run.has_succeeded() {
                return Ok(Dumps { dumps, stop: None });
            }
            return Err(Error::Options(format!(
                "{} compiles the function, but not while it prints the passes ({})",
                self.compiler, run.ending
            )));
        };

        let before_each = run_printing(&["-print-before-all"])?;
        if let Some(last) = dumps.last_mut() {
            for dump in reader.dumps(&before_each.stderr) {
                if has_same_text(last, &dump) {
                    add_sources(last, &dump);
                }
            }
        }
        Ok(Dumps { dumps, stop: Some(failure.stop(&self.compiler, &before_each.stderr)) })
    }
}

/// The flag that limits the dumps to one function. It takes a list with commas, so not every name
/// can be given to it.
fn filter_flag(module: &Module, function: ItemId) -> Option<String> {
    let name = module[function].name()?.as_text()?;
    if name.contains([',', '\0']) {
        return None;
    }
    Some(format!("-filter-print-funcs={name}"))
}

fn without_repeats(all: impl Iterator<Item = Dump>) -> Vec<Dump> {
    let mut dumps: Vec<Dump> = Vec::new();
    for dump in all {
        match dumps.last_mut() {
            Some(last) if has_same_text(last, &dump) => add_sources(last, &dump),
            _ => dumps.push(dump),
        }
    }
    dumps
}

fn has_same_text(first: &Dump, second: &Dump) -> bool {
    let first = first.lines.iter().map(|(text, _)| text);
    let second = second.lines.iter().map(|(text, _)| text);
    first.eq(second)
}

/// A module pass prints no tags. A later dump of the same text does, and fills them in.
fn add_sources(dump: &mut Dump, later: &Dump) {
    for ((_, source), (_, later_source)) in dump.lines.iter_mut().zip(&later.lines) {
        if source.is_none() {
            *source = *later_source;
        }
    }
}
