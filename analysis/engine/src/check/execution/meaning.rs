//! Runs the IR before an edit beside the IR after it.
//!
//! The edited IR takes the place of the SPIR-V: it has to do what the other does wherever that is
//! defined. The machine still runs it as IR, so new poison or undefined behaviour is a difference.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv_lens_backend::{self as backend, map_in_parallel};
use spirv_lens_base::{Cancel, abbreviate};
use spirv_lens_execute::{Budget, Finding, IrModule, Pair, Symptom, Verification, shrink, verify};
use spirv_lens_llvm::{DataLayout, Item, ItemId, Module};

use super::wording::conditions;
use crate::check::ir::Ir;
use crate::check::report::Report;
use crate::error::Error;

/// For each function.
const RUNS: u32 = 300;
/// The functions share these steps, but each gets the least.
const STEPS: u64 = 8_000_000;
const LEAST_STEPS: u64 = 20_000;
/// Whose data layout holds if neither the file nor a backend has one.
const USUAL_LLVM: u32 = 22;

/// What an input shows that `after` does otherwise than `before`, to follow "it would". `None` proves
/// nothing, as a function may not run at all. `reports` are those of `before`.
pub(in crate::check) fn change_of_meaning(
    before: Ir,
    reports: &[Report],
    after: Ir,
    cancel: &Cancel,
) -> Result<Option<String>, Error> {
    if before.engine.extras().no_run {
        return Ok(None);
    }
    let Some(versions) = Versions::new(before, after) else { return Ok(None) };
    let functions = functions_to_run(before, reports, after.module);
    for (&id, verification) in functions.iter().zip(versions.compare(&functions, cancel)?) {
        if let Some(finding) = verification.and_then(|verification| verification.finding)
            && let Some(pair) = versions.pair(id)
            && let Some(function) = &before.module[id].symbol
        {
            let evidence = describe(&pair, &shrink(&pair, finding, cancel));
            return Ok(Some(format!("change what `{function}` does: {evidence}")));
        }
    }
    Ok(None)
}

/// Whether runs have counted in each function that has changed, and none has differed.
pub(in crate::check) fn is_shown_to_keep_meaning(
    before: Ir,
    after: Ir,
    cancel: &Cancel,
) -> Result<bool, Error> {
    let Some(versions) = Versions::new(before, after) else { return Ok(false) };
    let mut functions = functions_to_run(before, &[], after.module);
    functions.retain(|&id| is_changed(&before.module[id], after.module));
    let agrees = |each: &Verification| each.runs > 0 && each.finding.is_none();
    let verifications = versions.compare(&functions, cancel)?;
    Ok(!functions.is_empty() && verifications.iter().all(|each| each.as_ref().is_some_and(agrees)))
}

struct Versions<'a> {
    before: Ir<'a>,
    after: Ir<'a>,
    old: IrModule<'a>,
    new: IrModule<'a>,
}

impl<'a> Versions<'a> {
    fn new(before: Ir<'a>, after: Ir<'a>) -> Option<Self> {
        Some(Self { before, after, old: runnable(before)?, new: runnable(after)? })
    }

    /// `None` for a function that the edit has removed.
    fn pair(&self, id: ItemId) -> Option<Pair> {
        let edited = self.after.module.definition_of(self.before.module[id].symbol.as_ref()?)?;
        Some(Pair {
            ir: self.old.lower(id, self.before.pointees(id), false),
            spirv: self.new.lower(edited, self.after.pointees(edited), false),
        })
    }

    fn compare(
        &self,
        functions: &[ItemId],
        cancel: &Cancel,
    ) -> Result<Vec<Option<Verification>>, Error> {
        let steps = (STEPS / functions.len().max(1) as u64).max(LEAST_STEPS);
        let budget = Budget { runs: RUNS, steps, seed: 0 };
        let all = map_in_parallel(functions, |&id| Some(verify(&self.pair(id)?, budget, cancel)));
        if cancel.is_cancelled() {
            return Err(backend::Error::Cancelled.into());
        }
        Ok(all)
    }
}

/// `None` for a file of another target.
fn runnable(ir: Ir<'_>) -> Option<IrModule<'_>> {
    let triple = &ir.target().ok()?.triple;
    let layout = DataLayout::meant_by(ir.module, triple).unwrap_or_else(|| {
        let major = ir.engine.compiler().map_or(USUAL_LLVM, |tool| tool.version.major());
        DataLayout::of_backend(triple, major)
    });
    let is_shader = ir.module.is_shader(triple);
    Some(IrModule::new(ir.module, layout, triple.pointer_bits() as u16, is_shader, None))
}

/// The functions that the edit has changed, and the entry points that use anything that it has.
/// What is malformed has no meaning to keep, and neither have its users.
fn functions_to_run(before: Ir, reports: &[Report], after: &Module) -> Vec<ItemId> {
    let module = before.module;
    let mut changed = Vec::new();
    let mut malformed = Vec::new();
    for (id, item) in module.items() {
        if is_changed(item, after) {
            changed.push(id);
        }
        if !item.errors.is_empty() {
            malformed.push(id);
        }
    }
    if changed.is_empty() {
        return Vec::new();
    }
    for report in reports.iter().filter(|report| report.is_about_syntax) {
        malformed.extend(before.item_around(report.diagnostic.span.start));
    }

    let users = users_of_each_item(module);
    let affected = with_all_users(changed.clone(), &users);
    let malformed = with_all_users(malformed, &users);
    let mut functions = changed;
    functions.extend(IrModule::roots(module).into_iter().filter(|id| affected.contains(id)));
    functions.retain(|id| module[*id].is_definition() && !malformed.contains(id));
    functions.sort_unstable();
    functions.dedup();
    functions
}

fn is_changed(item: &Item, after: &Module) -> bool {
    let Some(symbol) = &item.symbol else { return false };
    let Some(id) = after.definition_of(symbol) else { return true };
    item.text[item.span] != after[id].text[after[id].span]
}

type Users = FxHashMap<ItemId, Vec<ItemId>>;

fn users_of_each_item(module: &Module) -> Users {
    let mut users = Users::default();
    for (id, item) in module.items() {
        for used in item.references.iter().filter_map(|symbol| module.definition_of(symbol)) {
            users.entry(used).or_default().push(id);
        }
    }
    users
}

/// These items, those that use them, and so on.
fn with_all_users(mut pending: Vec<ItemId>, users: &Users) -> FxHashSet<ItemId> {
    let mut found = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if found.insert(id) {
            pending.extend(users.get(&id).into_iter().flatten());
        }
    }
    found
}

/// The input, and what the two versions make of it.
fn describe(pair: &Pair, finding: &Finding) -> String {
    let outcome = match (&finding.difference.symptom, finding.difference.open) {
        (None, _) => "it would become undefined".to_owned(),
        (_, Some(open)) => format!("its result would depend on {}", open.what),
        (Some(Symptom::Value { location, ir: old, spirv: new, is_garbage }), None) => {
            let place =
                pair.ir.spell_place(&finding.input, location.buffer, location.offset as i64);
            let spell = |bits: &u64| pair.ir.spell_value(&finding.input, location.scalar, *bits);
            let new = if *is_garbage { "undefined".to_owned() } else { spell(new) };
            format!("{place} would be {new} and not {}", spell(old))
        }
        (Some(Symptom::Stops(stop)), None) => format!("the changed function {}", stop.cause),
        (Some(Symptom::MissesBarrier(_)), None) => "it would miss a barrier".to_owned(),
        (Some(Symptom::Prints { ir: old, spirv: new, .. }), None) => {
            format!("it would print {:?} and not {:?}", abbreviate(new, 60), abbreviate(old, 60))
        }
    };
    match conditions(pair, finding) {
        conditions if conditions.is_empty() => outcome,
        conditions => format!("{conditions}, {outcome}"),
    }
}
