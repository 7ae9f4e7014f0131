//! What several backends make of one file.

mod differences;
mod model;
mod output;
mod renaming;

use spirv_lens_backend::{self as backend, Tool, Verdict};
use spirv_lens_base::{Cancel, Diagnostic, Severity};

pub use self::model::{Comparison, LineDifference, Outcome, Side};
use crate::check::{self, Depth, File, diagnostics_of};
use crate::error::Error;
use crate::views::{Diff, diff};

pub(crate) fn compare(
    file: &File,
    backends: &[Tool],
    cancel: &Cancel,
) -> Result<Comparison, Error> {
    let mut sides = Vec::new();
    let mut diffs = Vec::new();
    for (tool, name) in backends.iter().zip(Comparison::names_of(backends)) {
        let under_it = file.under(file.subject().engine.with_backend(tool.clone()));
        let (side, diff) = side(&under_it, name, cancel)?;
        sides.push(side);
        diffs.push(diff.filter(|diff| !diff.rows.is_empty()));
    }
    Ok(Comparison {
        sides,
        features: differences::differing_features(&diffs),
        lines: differences::differing_lines(&diffs),
    })
}

fn side(file: &File, name: String, cancel: &Cancel) -> Result<(Side, Option<Diff>), Error> {
    let part = file.first_part();
    let ir = part.ir()?;
    let verdict = match ir.verdict(cancel) {
        Ok(verdict) => verdict,
        Err(
            Error::Backend(backend::Error::Options(refusal))
            | Error::PastLimit { cause: refusal, .. },
        ) => return Ok((unsupported(name, refusal), None)),
        Err(error) => return Err(error),
    };
    let mut errors = diagnostics_of(check::reports(part, Depth::Runs, cancel, &mut |_| {})?);
    errors.retain(|each| each.severity == Severity::Error);
    if verdict.is_too_old() {
        errors.retain(|each| each.source.is_compiler());
    }
    let is_validated = ir.backend(cancel)?.validator.is_some();
    let side = Side {
        backend: name,
        outcome: outcome(&verdict, &errors, is_validated),
        errors,
        refusal: None,
        has_output: verdict.output.is_some(),
    };
    Ok((side, Some(diff::of_module(ir, None, false, cancel)?)))
}

fn unsupported(name: String, refusal: String) -> Side {
    Side {
        backend: name,
        outcome: Outcome::Unsupported,
        errors: Vec::new(),
        refusal: Some(refusal),
        has_output: false,
    }
}

fn outcome(verdict: &Verdict, errors: &[Diagnostic], is_validated: bool) -> Outcome {
    if verdict.is_too_old() {
        Outcome::TooOld
    } else if verdict.output.is_none() {
        Outcome::Fails
    } else if verdict.faults.iter().any(|fault| !fault.is_tolerated()) {
        Outcome::Invalid
    } else if errors.iter().any(|each| each.silent) {
        Outcome::Miscompiles
    } else if !verdict.faults.is_empty() || !is_validated {
        Outcome::Compiles
    } else {
        Outcome::Valid
    }
}
