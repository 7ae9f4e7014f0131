//! Asks the backend about the place where the user works, before it has seen the whole module.

use std::sync::Arc;

use spirv_lens_backend::{INSTRUCTIONS_PER_SLICE, instruction_count};
use spirv_lens_base::Cancel;

use super::diff::{self, Diff};
use super::place::{Place, function_at};
use crate::check::{Became, File, Ir, Prefetched, Report, preview_reports};
use crate::error::Error;

/// Has the backend deduce and map a small module, or the function at `offset` of a large one, so
/// that hover and hints never have to wait for it. Tells whether there is anything new.
pub(crate) fn prefetch(file: &File, offset: u32, cancel: &Cancel) -> Result<bool, Error> {
    let Ok(ir) = file.ir_at(offset) else { return Ok(false) };
    if ir.prefetched().covering(ir.module.item_at(offset)).is_some() {
        return Ok(false);
    }
    let prefetched = if is_large(ir) {
        let Some(id) = function_at(ir, Place::Offset(offset))? else { return Ok(false) };
        let spirv = what_lines_became(diff::preview(ir, id, cancel)?);
        let deduced = ir.backend(cancel)?.preview_types(ir.module, id)?.unwrap_or_default();
        Prefetched { function: Some(id), spirv, deduced: Arc::new(deduced) }
    } else {
        let spirv = what_lines_became(diff::of_module(ir, None, true, cancel)?);
        Prefetched { function: None, spirv, deduced: ir.deduced(cancel)? }
    };
    ir.prefetched().add(prefetched);
    Ok(true)
}

/// In a large module, the known reports with those that a slice shows in the function at `offset`,
/// if it shows any.
pub(crate) fn preview(
    file: &File,
    offset: u32,
    cancel: &Cancel,
) -> Result<Option<Vec<Report>>, Error> {
    let Ok(ir) = file.ir_at(offset) else { return Ok(None) };
    if !is_large(ir) {
        return Ok(None);
    }
    let Some(function) = function_at(ir, Place::Offset(offset))? else { return Ok(None) };
    let faults = ir.backend(cancel)?.preview_faults(ir.module, function)?;
    if faults.is_empty() {
        return Ok(None);
    }
    Ok(Some(file.with_known(preview_reports(ir, &faults))))
}

fn is_large(ir: Ir) -> bool {
    instruction_count(ir.module, ir.module.definitions().map(|(id, _)| id)) > INSTRUCTIONS_PER_SLICE
}

fn what_lines_became(diff: Diff) -> Vec<Became> {
    let mut all = Vec::new();
    for row in diff.rows {
        if let Some(line) = row.line {
            all.push(Became { line, origin: row.origin, instruction: row.readable });
        }
    }
    all
}
