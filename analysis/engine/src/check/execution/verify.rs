//! Shares a budget among the functions of a module, and gives each its verdict.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use spirv_lens_backend::{self as backend, Fault, map_in_parallel};
use spirv_lens_base::Cancel;
use spirv_lens_execute::{self as execute, Budget, Dropped, Finding, IrModule, Verdict, shrink};
use spirv_lens_llvm::{ItemId, Module, Name};
use spirv_lens_spirv::Binary;

use super::FunctionVerdict;
use super::sides::Sides;
use super::wording::diagnose;
use crate::check::ir::Ir;
use crate::error::Error;

/// With fewer steps than this, a function is not worth lowering.
const LEAST_STEPS: u64 = 20_000;
/// What lowering one operation costs, in steps.
const STEPS_TO_LOWER: u64 = 10;

/// How hard to look. It counts steps and not time, so that a result is the same everywhere.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effort {
    /// For each function.
    pub runs: u32,
    pub seed: u64,
    /// Only this function, which may be any that the module defines.
    pub function: Option<String>,
    steps_per_function: u64,
    steps_per_module: u64,
    /// How many differences are made small and followed to their instruction.
    most_explained: usize,
}

impl Effort {
    /// What `check` and the editors spend.
    pub fn of_checking() -> Self {
        Self {
            runs: 1000,
            seed: 0,
            function: None,
            steps_per_function: 8_000_000,
            steps_per_module: 30_000_000,
            most_explained: 10,
        }
    }

    /// What `verify` spends for so many runs. Its first runs are those of checking, if the seed is 0.
    pub fn of_runs(runs: u32, seed: u64, function: Option<String>) -> Self {
        let steps_per_function = 100_000_000.max(u64::from(runs) * 20_000);
        Self {
            runs,
            seed,
            function,
            steps_per_function,
            steps_per_module: 20 * steps_per_function,
            most_explained: 100,
        }
    }

    fn functions(&self, ir: Ir) -> Vec<ItemId> {
        let Some(name) = &self.function else {
            let mut roots = IrModule::roots(ir.module);
            if ir.document().compilation().is_some() {
                roots.retain(|&id| !is_copy_of_kernel(ir.module, id));
            }
            return roots;
        };
        let found = ir.module.find_global(&Name::parse(name.trim_start_matches('@')));
        Vec::from_iter(found.filter(|&id| ir.module[id].is_definition()))
    }
}

/// Whether it is the function that clang has moved a kernel's body into. Once that is inlined again,
/// running both would run the same code twice.
pub(crate) fn is_copy_of_kernel(module: &Module, id: ItemId) -> bool {
    let name = module[id].name().and_then(Name::as_text);
    let kernel = name.and_then(|name| name.strip_prefix("__clang_ocl_kern_imp_"));
    kernel.is_some_and(|kernel| module.find_global(&Name::text(kernel)).is_some())
}

pub(crate) fn verify(
    ir: Ir,
    output: &Binary,
    effort: &Effort,
    cancel: &Cancel,
) -> Result<Vec<FunctionVerdict>, Error> {
    let sides = Sides::new(ir, output)?;
    let functions = effort.functions(ir);
    let share = effort.steps_per_module / functions.len().max(1) as u64;
    let budget = Budget {
        runs: effort.runs,
        steps: share.clamp(LEAST_STEPS, effort.steps_per_function),
        seed: effort.seed,
    };
    let (tried, left_out) =
        functions.split_at(functions.len().min((effort.steps_per_module / budget.steps) as usize));

    let results = map_in_parallel(tried, |&id| {
        // The panic prints its own cause. It should not cost the diagnostics of the tools.
        let tried = catch_unwind(AssertUnwindSafe(|| try_function(&sides, id, budget, cancel)));
        tried.unwrap_or_else(|_| (not_run(ir, id, "an internal error occurred".to_owned()), None))
    });
    if cancel.is_cancelled() {
        return Err(backend::Error::Cancelled.into());
    }
    let mut verdicts = Vec::new();
    let mut findings = Vec::new();
    for (index, (verdict, finding)) in results.into_iter().enumerate() {
        verdicts.push(verdict);
        findings.extend(finding.map(|finding| (index, tried[index], finding)));
    }
    findings.sort_by_key(|(_, _, finding)| finding.difference.open.is_some());
    findings.truncate(effort.most_explained);
    explain(&sides, findings, &mut verdicts, cancel)?;
    verdicts.extend(
        left_out.iter().map(|&id| {
            not_run(ir, id, "the module has too many functions for the budget".to_owned())
        }),
    );
    Ok(verdicts)
}

fn try_function(
    sides: &Sides,
    id: ItemId,
    mut budget: Budget,
    cancel: &Cancel,
) -> (FunctionVerdict, Option<Finding>) {
    let pair = if cancel.is_cancelled() { None } else { sides.pair(id, false) };
    let Some(pair) = pair else {
        return (not_run(sides.ir, id, "the SPIR-V has no function of this name".to_owned()), None);
    };
    let lowering = (pair.ir.size() + pair.spirv.size()) * STEPS_TO_LOWER;
    budget.steps = budget.steps.saturating_sub(lowering).max(LEAST_STEPS);
    let found = execute::verify(&pair, budget, cancel);
    tracing::debug!(
        "{} runs of {:?} have counted, in {} steps",
        found.runs,
        sides.ir.module[id].name(),
        found.steps
    );
    let has_missed_some = found.reached < found.instructions;
    let reason = match (found.verdict(), &found.dropped) {
        (Verdict::NotRun, Some(dropped)) => Some(describe(sides, dropped)),
        (Verdict::Agrees, Some(dropped)) if has_missed_some => {
            Some(format!("on some inputs {}", describe(sides, dropped)))
        }
        (Verdict::Differs | Verdict::Undefined, _) => {
            Some("it is one of too many to explain; choose it with --function".to_owned())
        }
        _ => None,
    };
    let verdict = FunctionVerdict {
        verdict: found.verdict(),
        reason,
        runs: found.runs,
        instructions: found.instructions,
        reached: found.reached,
        ..not_run(sides.ir, id, String::new())
    };
    (verdict, found.finding)
}

/// Why a run proves nothing, with the line.
pub(crate) fn describe(sides: &Sides, dropped: &Dropped) -> String {
    let Dropped::Stops(_, stop) = dropped else { return dropped.to_string() };
    match stop.place.and_then(|place| sides.span(place)) {
        Some(span) => format!("{dropped} (line {})", sides.ir.document().shown_line(span.start)),
        None => dropped.to_string(),
    }
}

/// Each finding comes with the index of its verdict, and its function.
fn explain(
    sides: &Sides,
    findings: Vec<(usize, ItemId, Finding)>,
    verdicts: &mut [FunctionVerdict],
    cancel: &Cancel,
) -> Result<(), Error> {
    if findings.is_empty() {
        return Ok(());
    }
    let shrunk = map_in_parallel(&findings, |(index, id, finding)| {
        let pair = sides.pair(*id, false)?;
        Some((*index, *id, pair.ir.items(), shrink(&pair, finding.clone(), cancel)))
    });
    let items = shrunk.iter().flatten().flat_map(|(_, _, items, _)| items.iter().copied());
    let links = sides.links(items.collect(), cancel)?;
    for (index, id, _, finding) in shrunk.into_iter().flatten() {
        let Some((diagnostic, involved)) = diagnose(sides, id, &finding, &links, cancel) else {
            continue;
        };
        let verdict = &mut verdicts[index];
        verdict.reason = Some(format!(
            "line {}: {}",
            sides.ir.document().shown_line(diagnostic.span.start),
            diagnostic.message
        ));
        (verdict.diagnostic, verdict.involved) = (Some(diagnostic), involved);
        verdict.finding = Some(Arc::new(finding));
    }
    if cancel.is_cancelled() { Err(backend::Error::Cancelled.into()) } else { Ok(()) }
}

/// The verdicts for a module on which the tools have failed.
pub(super) fn not_compiled(ir: Ir, effort: &Effort, fault: Option<&Fault>) -> Vec<FunctionVerdict> {
    let mut reason = "the module has no valid SPIR-V".to_owned();
    if let Some(Fault { diagnostic, .. }) = fault {
        reason += &format!(
            " (line {}: {})",
            ir.document().shown_line(diagnostic.span.start),
            diagnostic.message
        );
    }
    effort.functions(ir).into_iter().map(|id| not_run(ir, id, reason.clone())).collect()
}

fn not_run(ir: Ir, id: ItemId, reason: String) -> FunctionVerdict {
    let item = &ir.module[id];
    FunctionVerdict {
        function: item.name().map(Name::bare).unwrap_or_default(),
        span: ir.module.absolute(id, item.head()),
        verdict: Verdict::NotRun,
        reason: Some(reason),
        runs: 0,
        instructions: item.function().map_or(0, |function| function.instructions().len() as u64),
        reached: 0,
        diagnostic: None,
        finding: None,
        involved: Vec::new(),
    }
}
