//! Finds wrong code by running the IR and its SPIR-V on the same inputs.

mod command;
mod evidence;
mod meaning;
mod sides;
mod tally;
mod verify;
mod wording;

use std::sync::{Arc, mpsc};
use std::thread;

use spirv_lens_backend::Fault;
use spirv_lens_base::{Cancel, Diagnostic, STACK_BYTES, Span};
use spirv_lens_execute::{Finding, Verdict};
use spirv_lens_spirv::Binary;

pub(super) use self::evidence::keep_known;
pub(super) use self::meaning::{change_of_meaning, is_shown_to_keep_meaning};
pub(crate) use self::sides::Sides;
pub use self::tally::Tally;
pub use self::verify::Effort;
pub(crate) use self::verify::{is_copy_of_kernel, verify};
pub(crate) use self::wording::diagnose;
use super::file::File;
use super::ir::{self, Ir};
use super::report::Report;
use crate::error::Error;

/// What running one function on both sides has shown.
#[derive(Clone, Debug)]
pub struct FunctionVerdict {
    /// Without its `@`.
    pub function: String,
    /// Of its name.
    pub span: Span,
    pub verdict: Verdict,
    /// What differs, or why it was not run. If it agrees, why some runs have not counted.
    pub reason: Option<String>,
    /// Those that have counted.
    pub runs: u32,
    /// Of the function and of those that it calls, and how many of them those runs have reached.
    pub instructions: u64,
    pub reached: u64,
    /// Only the first few differences of a module get one.
    pub diagnostic: Option<Diagnostic>,
    /// The input of the diagnostic.
    pub(crate) finding: Option<Arc<Finding>>,
    /// The instructions and the globals that have a part in the difference.
    pub(crate) involved: Vec<Span>,
}

/// The reports of the rules, of the tools and of the runs, which start beside the validator.
/// `progress` sees the backend's faults so far.
pub(super) fn reports_with_runs(
    ir: Ir,
    cancel: &Cancel,
    mut progress: impl FnMut(&[Fault]),
) -> Result<Vec<Report>, Error> {
    let while_valid = cancel.child();
    let (sender, outputs) = mpsc::channel::<Arc<Binary>>();
    thread::scope(|scope| {
        let cancel_runs = while_valid.clone();
        let run = move || {
            let Ok(output) = outputs.recv() else { return Ok(Arc::default()) };
            ir.runs().get_or(|| verify(ir, &output, &Effort::of_checking(), &cancel_runs))
        };
        let running = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, run)
            .expect("the system has room for a thread");
        // Sending fails only if the runs have started already.
        let start = move |output: &Arc<Binary>| drop(sender.send(output.clone()));
        let verdict = ir.verdict_with_progress(cancel, start.clone(), |faults| {
            if !faults.iter().all(Fault::is_tolerated) {
                while_valid.cancel();
            }
            progress(faults);
        });
        let output = verdict.as_ref().ok().and_then(|verdict| verdict.valid_output().cloned());
        match &output {
            Some(output) => start(output),
            None => while_valid.cancel(),
        }
        drop(start);

        let mut reports = ir::merged_reports(ir, &*verdict?, cancel)?;
        if output.is_some() {
            let verdicts =
                running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            evidence::add(&mut reports, &verdicts);
        }
        Ok(reports)
    })
}

pub(crate) fn verify_file(
    file: &File,
    effort: &Effort,
    cancel: &Cancel,
) -> Result<Vec<FunctionVerdict>, Error> {
    let mut verdicts = Vec::new();
    for part in file.parts() {
        let ir = part.ir()?;
        let verdict = ir.verdict(cancel)?;
        match (verdict.valid_output(), verdict.faults.iter().find(|fault| !fault.is_tolerated())) {
            (Some(output), _) => verdicts.extend(verify(ir, output, effort, cancel)?),
            (None, fault) => verdicts.extend(verify::not_compiled(ir, effort, fault)),
        }
    }
    match &effort.function {
        Some(name) if verdicts.is_empty() => Err(Error::NoSuchFunction(name.clone())),
        _ => Ok(verdicts),
    }
}

pub(crate) fn known_verdicts(file: &File) -> Vec<&FunctionVerdict> {
    let mut verdicts = Vec::new();
    for ir in file.parts().into_iter().filter_map(|part| part.ir().ok()) {
        // The runs may have ended before the validator has refused the output.
        if has_valid_output(ir) {
            verdicts.extend(ir.runs().get().into_iter().flatten());
        }
    }
    verdicts
}

/// Whether the tools have given SPIR-V that checking goes on to run. This never waits.
pub(crate) fn has_output_to_run(file: &File) -> bool {
    let mut modules = file.parts().into_iter().filter_map(|part| part.ir().ok());
    !file.subject().engine.extras().no_run && modules.any(has_valid_output)
}

fn has_valid_output(ir: Ir) -> bool {
    ir.known_verdict().is_some_and(|verdict| verdict.valid_output().is_some())
}
