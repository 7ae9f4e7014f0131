//! Runs a function of IR beside its SPIR-V, or alone if there is none.

use std::sync::Arc;

use spirv_lens_backend as backend;
use spirv_lens_base::{Cancel, Diagnostic, Severity, abbreviate};
use spirv_lens_execute::{
    self as execute, Dropped, IrModule, Link, Pair, Place, Program, Run, Side, Stop, Verdict,
};
use spirv_lens_llvm::{DataLayout, ItemId, Module, Name};
use spirv_lens_spirv::{Binary, Names};

use super::arguments::Interface;
use super::{Ending, Outcome, Request, RunError, buffer};
use crate::check::execution::{Sides, diagnose, is_copy_of_kernel};
use crate::check::{Ir, Part, built_in_reports};
use crate::error::Error;

/// The release whose data layout is taken if neither a backend nor the file tells.
const USUAL_LLVM: u32 = 22;

pub(super) fn run(
    part: &Part,
    ir: Ir,
    request: &Request,
    cancel: &Cancel,
) -> Result<Outcome, RunError> {
    let (output, complaint) = output_to_run(part, ir, cancel)?;
    let Some(output) = output else {
        return alone(ir, request, &complaint.unwrap_or_default(), cancel);
    };
    let id = choose(ir.module, request)?;
    let sides = Sides::new(ir, &output)?;
    let Some(pair) = sides.pair(id, false) else {
        return alone(ir, request, "the SPIR-V has no function of this name", cancel);
    };
    let warning = complaint.map(|complaint| {
        format!("the SPIR-V is not valid, so a device may do anything with it: {complaint}")
    });
    Ok(Outcome { warning, ..both(&sides, id, &pair, request, cancel)? })
}

/// The SPIR-V with what the tools have against it, or else why there is none.
pub(crate) fn output_to_run(
    part: &Part,
    ir: Ir,
    cancel: &Cancel,
) -> Result<(Option<Arc<Binary>>, Option<String>), RunError> {
    ir.target()?;
    let verdict = match ir.verdict(cancel) {
        Ok(verdict) => verdict,
        Err(error) if error.means_no_backend() => {
            refuse_malformed(ir, built_in_reports(part).iter().map(|report| &report.diagnostic))?;
            let cause = match error {
                Error::BackendOff => "the backend is turned off".to_owned(),
                error => error.to_string(),
            };
            return Ok((None, Some(cause)));
        }
        Err(error) => return Err(error.into()),
    };
    let complaint = complaint(ir, &verdict);
    if let Some(output) = &verdict.output {
        return Ok((Some(output.clone()), complaint));
    }
    let faults = verdict.faults.iter().filter(|fault| !fault.is_too_old());
    refuse_malformed(ir, faults.map(|fault| &fault.diagnostic))?;
    Ok((None, Some(format!("it does not compile: {}", complaint.unwrap_or_default()))))
}

/// The first fault that the tools have found, with its line.
fn complaint(ir: Ir, verdict: &backend::Verdict) -> Option<String> {
    let diagnostic = &verdict.faults.iter().find(|fault| !fault.is_tolerated())?.diagnostic;
    Some(format!(
        "line {}: {}",
        ir.document().shown_line(diagnostic.span.start),
        diagnostic.message
    ))
}

/// Text that is no IR has no meaning, so whatever a run made of it would be a guess.
fn refuse_malformed<'a>(
    ir: Ir,
    diagnostics: impl Iterator<Item = &'a Diagnostic>,
) -> Result<(), RunError> {
    for Diagnostic { severity, code, span, message, .. } in diagnostics {
        let is_no_ir = code.starts_with("syntax/") || *code == "type/operand-mismatch";
        if is_no_ir && *severity == Severity::Error {
            return Err(RunError::Malformed {
                line: ir.document().shown_line(span.start),
                message: message.clone(),
            });
        }
    }
    Ok(())
}

fn choose(module: &Module, request: &Request) -> Result<ItemId, RunError> {
    let name_of = |id: ItemId| module[id].name().map(Name::bare);
    let Some(name) = &request.function else {
        let roots = IrModule::roots(module).into_iter();
        let choices =
            || roots.filter(|&id| !is_copy_of_kernel(module, id)).filter_map(name_of).collect();
        return IrModule::usual_root(module).ok_or_else(|| request.no_function(choices()));
    };
    let defined = || module.definitions().map(|(id, _)| id);
    let wanted = Some(Name::parse(name.strip_prefix('@').unwrap_or(name)).bare());
    let found = defined().find(|&id| name_of(id) == wanted);
    found.ok_or_else(|| request.no_function(defined().filter_map(name_of).collect()))
}

/// With the names of the parameters that have no port, or only a number.
pub(crate) fn interface<'a>(ir: Ir, id: ItemId, program: &'a Program) -> Interface<'a> {
    let mut names = Vec::new();
    if let Some(function) = ir.module[id].function() {
        names.extend(function.parameters.iter().map(|each| function.local(each.local).name.bare()));
    }
    Interface::new(program, &names)
}

fn function_name(ir: Ir, id: ItemId) -> String {
    ir.module[id].name().map(Name::bare).unwrap_or_default()
}

fn line(ir: Ir, place: Place) -> Option<String> {
    Some(format!("line {}", ir.document().shown_line(Sides::span_in(ir.module, place)?.start)))
}

/// The IR, ready to be run with no SPIR-V beside it.
pub(crate) fn module_alone(ir: Ir<'_>) -> Result<IrModule<'_>, Error> {
    let triple = &ir.target()?.triple;
    let layout = match ir.engine.compiler() {
        Ok(compiler) => DataLayout::of_backend(triple, compiler.version.major()),
        Err(_) => DataLayout::meant_by(ir.module, triple)
            .unwrap_or_else(|| DataLayout::of_backend(triple, USUAL_LLVM)),
    };
    let is_shader = triple.is_logical() || triple.is_vulkan();
    Ok(IrModule::new(ir.module, layout, triple.pointer_bits() as u16, is_shader, None))
}

/// `cause` says why there is no SPIR-V to run.
fn alone(ir: Ir, request: &Request, cause: &str, cancel: &Cancel) -> Result<Outcome, RunError> {
    let id = choose(ir.module, request)?;
    let program = module_alone(ir)?.lower(id, ir.pointees(id), false);

    let (interface, launch) = (interface(ir, id, &program), request.launch(&program)?);
    let (input, given) = interface.input(launch, &request.arguments)?;
    let run = Run::alone(&program, input, request.limits(), cancel);
    let locate = |stop: &Stop| line(ir, stop.place?);
    let ending = run.ir.as_ref().map(|contents| Ending::new(Side::Ir, contents, locate));
    Ok(Outcome {
        function: function_name(ir, id),
        launch,
        verdict: Verdict::NotRun,
        obstacle: Some(format!("only the IR has run, since {cause}")),
        ir: ending,
        spirv: None,
        buffers: buffer::collect(&interface, &given, run),
        diagnostic: None,
        warning: None,
    })
}

fn both(
    sides: &Sides,
    id: ItemId,
    pair: &Pair,
    request: &Request,
    cancel: &Cancel,
) -> Result<Outcome, RunError> {
    let (interface, launch) = (interface(sides.ir, id, &pair.ir), request.launch(&pair.ir)?);
    let (input, given) = interface.input(launch, &request.arguments)?;
    let run = execute::run(pair, input, request.limits(), cancel);

    let finding = run.finding();
    let has_stopped = run.spirv.as_ref().is_some_and(|contents| contents.stop.is_some());
    let needs_map = finding.is_some() || has_stopped;
    let links = if needs_map { sides.links(pair.ir.items(), cancel)? } else { Vec::new() };
    let locate = |stop: &Stop| locate(sides, &links, stop.place?);
    let ir = run.ir.as_ref().map(|contents| Ending::new(Side::Ir, contents, locate));
    let spirv = run.spirv.as_ref().map(|contents| Ending::new(Side::Spirv, contents, locate));

    let diagnosed = finding.and_then(|finding| diagnose(sides, id, finding, &links, cancel));
    let diagnostic = diagnosed.map(|(diagnostic, _)| diagnostic);
    let obstacle = match &run.comparison {
        Some(Err(Dropped::Stops(..)) | Ok(_)) | None => None,
        Some(Err(dropped)) => Some(dropped.to_string()),
    };
    Ok(Outcome {
        function: function_name(sides.ir, id),
        launch,
        ir,
        spirv,
        verdict: run.verdict(),
        obstacle,
        buffers: buffer::collect(&interface, &given, run),
        diagnostic,
        warning: None,
    })
}

/// An instruction of the SPIR-V is quoted, with the line that it came from.
fn locate(sides: &Sides, links: &[Option<Link>], place: Place) -> Option<String> {
    let Place::Spirv(index) = place else { return line(sides.ir, place) };
    let names = Names::new(sides.output, |_| None);
    let text = abbreviate(&sides.output.instructions.get(index)?.text(|id| names.get(id)), 60);
    let Some(Some(link)) = links.get(index) else { return Some(format!("at `{text}`")) };
    let doubt = if link.is_exact { "" } else { "probably " };
    Some(format!("{doubt}{}, at `{text}`", line(sides.ir, link.place)?))
}
