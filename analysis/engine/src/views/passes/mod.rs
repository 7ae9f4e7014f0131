//! A function's way through the backend, as the change that each pass makes.

mod readable;
mod step;

use rustc_hash::FxHashMap;
use spirv_lens_backend::Dump;
use spirv_lens_base::Cancel;
use spirv_lens_llvm::ItemId;

use self::step::Line;
pub use self::step::{Form, LineChange, Step, StepLine};
use super::diff::{self, SectionKind};
use super::place::{Place, function_at, module_with};
use crate::check::{File, Ir};
use crate::error::Error;
use crate::origin::Origins;
use crate::reference::pass_sentence;

#[derive(Debug)]
pub struct Passes {
    pub backend: String,
    /// With its sigil.
    pub function: String,
    /// The input, each pass that changes the function, and the output.
    pub steps: Vec<Step>,
}

pub(crate) fn passes(file: &File, place: Place, cancel: &Cancel) -> Result<Passes, Error> {
    let ir = module_with(file, Some(place))?;
    let Some(id) = function_at(ir, place)? else {
        let line = match place {
            Place::Offset(offset) => file.document().shown_line(offset),
            Place::Name(_) => 0,
        };
        return Err(Error::OutsideFunctions(line));
    };
    let backend = ir.backend(cancel)?;
    let dumps = backend.dumps(ir.module, id)?;

    let mut steps: Vec<Step> = Vec::new();
    for dump in dumps.dumps {
        let step = step_of_dump(ir, id, steps.last(), dump);
        let has_new_form = steps.last().is_none_or(|last| last.form != step.form);
        if has_new_form || step.is_diff() {
            steps.push(step);
        }
    }
    let last = match dumps.stop {
        Some(stop) => Step::failed(steps.last(), stop),
        None => output_step(ir, id, steps.last(), cancel)?,
    };
    steps.push(last);
    if ir.document().compilation().is_some() {
        put_on_source_lines(ir, &mut steps);
    }
    Ok(Passes {
        backend: backend.compiler.to_string(),
        function: ir.module[id].symbol.as_ref().map(ToString::to_string).unwrap_or_default(),
        steps,
    })
}

fn put_on_source_lines(ir: Ir, steps: &mut [Step]) {
    let mut origins = Origins::new(ir.document());
    let mut known = FxHashMap::default();
    for code in steps.iter_mut().flat_map(|step| &mut step.lines) {
        let Some(line) = code.line else { continue };
        let place = known.entry(line).or_insert_with(|| origins.beside(line));
        code.line = place.as_ref().filter(|place| place.file.is_opened).map(|place| place.line);
    }
}

fn step_of_dump(ir: Ir, id: ItemId, previous: Option<&Step>, dump: Dump) -> Step {
    let line_of = |index: usize| {
        let instruction = &ir.module[id].function()?.instructions()[index];
        Some(ir.line(id, instruction.span))
    };
    let mut lines = Vec::new();
    for (text, instruction) in dump.lines {
        lines.push(Line { text, line: instruction.and_then(line_of) });
    }
    let form = if dump.is_machine_ir { Form::MachineIr } else { Form::Ir };
    match previous {
        Some(_) => Step::after(previous, &dump.pass, &dump.title, form, lines),
        None => Step::after(None, "input", "As the backend reads it", form, lines),
    }
}

fn output_step(
    ir: Ir,
    id: ItemId,
    previous: Option<&Step>,
    cancel: &Cancel,
) -> Result<Step, Error> {
    let diff = diff::preview(ir, id, cancel)?;
    let mut rows: Vec<usize> = Vec::new();
    for section in &diff.sections {
        if matches!(section.kind, SectionKind::Function(_)) {
            rows.extend(section.pairs.iter().flat_map(|pair| &pair.rows));
        }
    }
    rows.sort_unstable();
    let mut lines = Vec::new();
    for row in rows {
        lines.push(Line { text: diff.rows[row].readable.clone(), line: diff.rows[row].line });
    }
    let mut step = Step::after(previous, "output", "SPIR-V", Form::Spirv, lines);
    step.explanation = if diff.rows.is_empty() {
        Some("There is none. The function compiles alone, but not with its callers and callees.")
    } else {
        pass_sentence("spirv-module-analysis")
    };
    Ok(step)
}
