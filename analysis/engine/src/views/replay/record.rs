//! Chooses a function and its input, and runs it with tracing.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use spirv_lens_base::Cancel;
use spirv_lens_execute::{
    self as execute, Finding, IrModule, Limits, Place, Side, SpirvModule, Verdict,
};
use spirv_lens_llvm::{ItemId, MemberNames, Module, Name, Namespace};
use spirv_lens_spirv::{Binary, Op};

use super::Replay;
use super::input::{ReplayRequest, parameters};
use super::names::{describe_item, describe_output, describe_pointers, spelling_of, spirv_indices};
use super::operands::Operands;
use super::spelling::{Named, Types};
use super::spots::{Spot, Spots};
use crate::check::execution::{self, Effort, Sides, is_copy_of_kernel};
use crate::check::{Asm, File, Ir, Part, View};
use crate::error::Error;
use crate::views::place::{self, function_at};
use crate::views::run::{self, Interface, RunError};

/// Each step is kept, so there can be fewer than in a plain run.
const LIMITS: Limits = Limits { steps: 10_000_000, memory: 16 << 20 };

pub(crate) fn record(
    file: &File,
    request: &ReplayRequest,
    cancel: &Cancel,
) -> Result<Replay, RunError> {
    let part = file.part_at(request.offset);
    let replay = match part.view() {
        View::Ir(ir) => of_ir(part, ir, request, cancel),
        View::Asm(asm) => of_assembly(asm, request, cancel),
    };
    if cancel.is_cancelled() {
        return Err(Error::from(spirv_lens_backend::Error::Cancelled).into());
    }
    replay
}

pub(crate) fn nearest_miscompile(file: &File, offset: u32) -> Option<ReplayRequest> {
    let mut verdicts = execution::known_verdicts(file);
    verdicts.retain(|each| matches!(each.verdict, Verdict::Differs | Verdict::Undefined));
    let nearest = verdicts.into_iter().min_by_key(|each| each.span.start.abs_diff(offset))?;
    let (function, offset) = (Some(nearest.function.clone()), nearest.span.start);
    Some(ReplayRequest { function, offset, ..ReplayRequest::default() })
}

/// The entry points of IR, and its functions that none of them calls: each with where its name is.
pub(super) fn functions_to_run(file: &File) -> Vec<(u32, String)> {
    let mut functions = Vec::new();
    for part in file.parts() {
        match part.view() {
            View::Ir(Ir { module, .. }) => {
                functions.extend(roots(module).into_iter().filter_map(|id| {
                    Some((module.absolute(id, module[id].head()).start, module[id].name()?.bare()))
                }))
            }
            View::Asm(asm) => {
                let entry_points = asm.module.header().filter(|each| each.is(Op::EntryPoint));
                functions.extend(entry_points.filter_map(|entry| {
                    Some((entry.input(1)?.span().start, entry.string(2)?.to_owned()))
                }));
            }
        }
    }
    functions
}

fn roots(module: &Module) -> Vec<ItemId> {
    let mut roots = IrModule::roots(module);
    roots.retain(|&id| !is_copy_of_kernel(module, id));
    roots
}

fn of_ir(
    part: &Part,
    ir: Ir,
    request: &ReplayRequest,
    cancel: &Cancel,
) -> Result<Replay, RunError> {
    let (output, obstacle) = run::output_to_run(part, ir, cancel)?;
    let id = choose(ir, request)?;
    let sides = output.as_deref().map(|output| Sides::new(ir, output)).transpose()?;
    let alone = run::module_alone(ir)?;
    let module = sides.as_ref().map_or(&alone, |sides| &sides.original);
    let plain = module.lower(id, ir.pointees(id), false);
    let interface = run::interface(ir, id, &plain);

    let finding = output.as_deref().map(|output| finding(ir, id, output, cancel)).transpose()?;
    let (input, source) = request.input.input(&interface, finding.flatten().as_deref(), cancel)?;
    let (mut links, mut names) = (Vec::new(), None);
    let run = match sides.as_ref().and_then(|sides| Some((sides, sides.pair(id, true)?))) {
        Some((sides, pair)) => {
            let map = sides.source_map(plain.items(), cancel)?;
            (links, names) = (Sides::links_in(&map), Some(map.names(ir.module, sides.output)));
            execute::Replay::of_both(pair, input, &links, LIMITS, cancel)
        }
        None => {
            execute::Replay::alone(module.lower(id, ir.pointees(id), true), input, LIMITS, cancel)
        }
    };

    let mut spelling = spelling_of(&interface, &run);
    let (members, layout) = (MemberNames::new(ir.module), module.layout().clone());
    spelling.types = Some(Types {
        module: ir.module.clone(),
        layout,
        members,
        function: id,
        value_names: Default::default(),
    });
    let mut spots = Spots::default();
    let mut operands = Operands::default();
    for item in plain.items() {
        if let Some(function) = ir.module[item].function() {
            operands.add_function(item, function);
        }
        describe_item(ir, item, &mut spots, &mut spelling);
    }
    if let (Some(output), Some(film), Some(names)) = (&output, &run.spirv, names) {
        describe_output(output, &names, &film.program, &links, &mut spelling);
        operands.add_binary(output, &film.program, |id| format!("%{}", names.get(id)));
        for index in spirv_indices(&film.program) {
            spots.add(Place::Spirv(index), Spot::Row(index));
        }
    }
    let function = ir.module[id].name().map(Name::bare).unwrap_or_default();
    let (outcome, parameters) = (outcome(&run, obstacle), parameters(&interface, &run));
    Ok(Replay { function, source, parameters, outcome, run, spots, spelling, operands })
}

fn of_assembly(asm: Asm, request: &ReplayRequest, cancel: &Cancel) -> Result<Replay, RunError> {
    let (binary, _) = run::assemble(asm, cancel)?;
    let written = run::instructions_as_written(asm, &binary);
    let ids = written.iter().map(|inst| inst.name().trim_start_matches('%')).collect();
    let module = SpirvModule::with_ids(&binary, ids);
    let roots = module.roots();
    let name =
        request.function.as_deref().or(roots.first().copied()).ok_or(RunError::NoFunctions)?;
    let lower = |is_traced| {
        let choices = roots.iter().map(|&root| root.to_owned()).collect();
        module
            .lower(name, None, is_traced)
            .ok_or(RunError::NoSuchFunction { name: name.to_owned(), choices })
    };
    let plain = lower(false)?;
    let interface = Interface::new(&plain, &[]);
    let (input, source) = request.input.input(&interface, None, cancel)?;
    let run = execute::Replay::alone(lower(true)?, input, LIMITS, cancel);

    let mut spelling = spelling_of(&interface, &run);
    let mut spots = Spots::default();
    for (index, instruction) in written.iter().enumerate() {
        spots.add(Place::Spirv(index), Spot::Line(asm.line_of(instruction.span())));
    }
    for (index, outline) in module.outlines_of_variables() {
        let name = written.get(index).map_or("a variable", |variable| variable.name());
        let named = Named { outline: Some(outline), ..Named::new(name.to_owned(), None) };
        spelling.variables.insert(Place::Spirv(index), named);
    }
    describe_pointers(&binary, &plain, &mut spelling);
    let mut operands = Operands::default();
    let name_of =
        |id| binary.position(id).and_then(|at| written.get(at)).map_or("", |it| it.name());
    operands.add_binary(&binary, &plain, |id| name_of(id).to_owned());
    let (outcome, parameters) = (outcome(&run, None), parameters(&interface, &run));
    Ok(Replay {
        function: name.to_owned(),
        source,
        parameters,
        outcome,
        run,
        spots,
        spelling,
        operands,
    })
}

/// The function that is named, else the first root that leads to the one at the offset, else the
/// first root.
fn choose(ir: Ir, request: &ReplayRequest) -> Result<ItemId, RunError> {
    if let Some(name) = &request.function {
        return function_at(ir, place::Place::Name(name))?.ok_or(RunError::NoFunctions);
    }
    let roots = roots(ir.module);
    let wanted = function_at(ir, place::Place::Offset(request.offset))?;
    let leading = wanted.map(|wanted| {
        let own = roots.iter().find(|&&root| root == wanted);
        let caller = own.or_else(|| roots.iter().find(|&&root| leads_to(ir.module, root, wanted)));
        caller.copied().unwrap_or(wanted)
    });
    leading.or(roots.first().copied()).ok_or(RunError::NoFunctions)
}

fn leads_to(module: &Module, root: ItemId, wanted: ItemId) -> bool {
    let mut seen = FxHashSet::from_iter([root]);
    let mut pending = vec![root];
    while let Some(id) = pending.pop() {
        let globals = module[id].references.iter().filter(|it| it.namespace == Namespace::Global);
        pending.extend(
            globals.filter_map(|it| module.definition_of(it)).filter(|&it| seen.insert(it)),
        );
    }
    seen.contains(&wanted)
}

/// The input on which the function is miscompiled. It is that of the diagnostic, if there is one.
fn finding(
    ir: Ir,
    id: ItemId,
    output: &Binary,
    cancel: &Cancel,
) -> Result<Option<Arc<Finding>>, Error> {
    let name = ir.module[id].name().map(Name::bare);
    let mut known = ir.runs().get().into_iter().flatten();
    if let Some(verdict) = known.find(|each| Some(&each.function) == name.as_ref())
        && (verdict.finding.is_some() || verdict.verdict == Verdict::Agrees)
    {
        return Ok(verdict.finding.clone());
    }
    let mut effort = Effort::of_checking();
    effort.function = name;
    Ok(execution::verify(ir, output, &effort, cancel)?.pop().and_then(|verdict| verdict.finding))
}

fn outcome(run: &execute::Replay, obstacle: Option<String>) -> String {
    let films = [&run.ir, &run.spirv].into_iter().flatten();
    let stop = films.clone().find_map(|film| Some((film.program.side, film.stop.as_ref()?)));
    let mut outcome = match (&run.verdict, stop) {
        (Some(Ok(Verdict::Agrees)), _) => "the two sides agree".to_owned(),
        (Some(Ok(Verdict::Undefined)), _) => "the SPIR-V leaves a result undefined".to_owned(),
        (_, Some((side, stop))) => format!("{side} {}", stop.cause),
        (Some(Ok(_)), None) => "the two sides differ".to_owned(),
        (Some(Err(dropped)), None) => dropped.to_string(),
        (None, None) if run.ir.is_some() => {
            format!(
                "only the IR has run, since {}",
                obstacle.as_deref().unwrap_or("the SPIR-V lacks it")
            )
        }
        (None, None) => format!("{} runs to its end", Side::Spirv),
    };
    if films.clone().any(execute::Film::is_cut_short) {
        outcome += "; only the start of the run is kept";
    }
    outcome
}
