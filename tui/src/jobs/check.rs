//! The job that finds a file's faults and compiles it.

use std::sync::Arc;

use spirv_lens_base::{Cancel, Diagnostic};
use spirv_lens_engine::{Analysis, Diff, DiffRequest, Error, Language, LineOrigins, Program};

use super::compiled::Compiled;
use super::message::{Checked, News};

/// Sends the built-in diagnostics at once, and those of the tools when they are done. It returns the
/// last result, which is that of the runs if there is SPIR-V to run.
pub fn check(
    analysis: Arc<Analysis>,
    earlier: Option<&Compiled>,
    cancel: &Cancel,
    send: &mut dyn FnMut(News),
) -> Result<News, Error> {
    let diagnostics = analysis.with_test_diagnostics(analysis.built_in_diagnostics());
    send(News::BuiltIn { analysis: analysis.clone(), diagnostics });

    let result = run_tools(&analysis, cancel);
    let mut shortcoming = analysis.engine().shortcoming(analysis.document().language());
    let (diagnostics, diff) = match result {
        Ok(answer) => answer,
        Err(error) => {
            shortcoming.get_or_insert(error.to_string());
            (analysis.built_in_diagnostics(), None)
        }
    };
    let compiled = match diff {
        Some(diff) if !diff.rows.is_empty() => Some(Arc::new(Compiled::new(diff, earlier))),
        _ => None,
    };
    let document = analysis.document();
    let backend = backend_name(&analysis);
    let is_running = analysis.has_output_to_run() || analysis.has_faults_to_try();
    let checked = News::Checked(Box::new(Checked {
        analysis: analysis.clone(),
        diagnostics: analysis.with_test_diagnostics(diagnostics),
        compiled,
        origins: Arc::new(LineOrigins::new(document, 1..=document.text().line_count())),
        backend,
        shortcoming,
        is_running,
    }));
    if !is_running {
        return Ok(checked);
    }
    send(checked);
    Ok(News::Ran(analysis.with_test_diagnostics(analysis.diagnostics(cancel, |_| {})?)))
}

/// The diagnostics of both tiers, and for IR also its SPIR-V. A test is run first, so that its checks
/// are linked to that.
fn run_tools(
    analysis: &Analysis,
    cancel: &Cancel,
) -> Result<(Vec<Diagnostic>, Option<Diff>), Error> {
    if analysis.checks().next().is_some() {
        analysis.test_outcome(cancel)?;
    }
    match analysis.document().language() {
        Language::Ir => {
            let request = DiffRequest { may_be_partial: true, ..DiffRequest::default() };
            let diff = analysis.diff(request, cancel)?;
            Ok((diff.diagnostics.clone(), Some(diff)))
        }
        Language::Assembly => Ok((analysis.diagnostics(cancel, |_| {})?, None)),
    }
}

fn backend_name(analysis: &Analysis) -> Option<String> {
    let tool = match analysis.document().language() {
        Language::Ir => analysis.engine().compiler(),
        Language::Assembly => analysis.engine().tool(Program::SpirvVal),
    };
    tool.ok().map(ToString::to_string)
}
