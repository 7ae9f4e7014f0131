//! A function after each pass that changes it, read from the dumps of a tagged slice.

mod dump;
mod read;

use spirv_lens_llvm::{ItemId, Module};

pub use self::dump::{Dump, Dumps, Stop};
use self::read::{Reader, Section, sections};
use crate::backend::Backend;
use crate::compiler::BINARY;
use crate::error::Error;
use crate::message::{self, ToolMessage};
use crate::rewrite::Tagged;
use crate::surroundings::surroundings;

const BEFORE_FIRST_PASS: &str = "-print-before=pre-isel-intrinsic-lowering";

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
        let in_slice = self.dumps_in(module, function, &slice)?;
        if in_slice.stop.is_none() || slice.len() == 1 {
            return Ok(in_slice);
        }
        // It may be another function of the slice that fails.
        let alone = self.dumps_in(module, function, &[function])?;
        let gets_further = alone.stop.is_none() || alone.dumps.len() > in_slice.dumps.len();
        Ok(if gets_further { alone } else { in_slice })
    }

    fn dumps_in(
        &self,
        module: &Module,
        function: ItemId,
        slice: &[ItemId],
    ) -> Result<Dumps, Error> {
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

        let run = run_printing(&[BEFORE_FIRST_PASS, "-print-after-all"])?;
        let mut dumps: Vec<Dump> = Vec::new();
        for dump in reader.dumps(&run.stderr) {
            match dumps.last_mut() {
                Some(last) if has_same_text(last, &dump) => add_sources(last, &dump),
                _ => dumps.push(dump),
            }
        }
        if run.has_succeeded() {
            return Ok(Dumps { dumps, stop: None });
        }

        // Only a crash names its pass. For other failures it is the last one that was about to run.
        let failure = message::read_compiler(self.compiler.program, &run);
        let before_each = run_printing(&["-print-before-all"])?;
        if let Some(last) = dumps.last_mut() {
            for dump in reader.dumps(&before_each.stderr) {
                if has_same_text(last, &dump) {
                    add_sources(last, &dump);
                }
            }
        }
        let stop = self.stop(failure, sections(&before_each.stderr).last());
        Ok(Dumps { dumps, stop: Some(stop) })
    }

    fn stop(&self, failure: ToolMessage, last_begun: Option<Section>) -> Stop {
        let message = self.compiler.quote(&failure.text);
        if let Some(last) = last_begun
            && (failure.pass.is_none() || failure.pass.as_deref() == Some(last.title))
        {
            return Stop {
                pass: last.pass.to_owned(),
                title: Some(last.title.to_owned()),
                message,
            };
        }
        Stop { pass: String::new(), title: failure.pass, message }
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
