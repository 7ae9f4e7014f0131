//! Turns "the module fails from this step on" into a cause: the instruction, its operand or its
//! type, and the extension that would help.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use spirv_lens_base::{Extensions, Span};
use spirv_lens_llvm::{Instruction, Module, Namespace, Opcode, Operand, Type};
use spirv_lens_spirv::{Binary, Op};

use super::contents::{constant_expressions, suspect_types};
use super::culprit::Culprit;
use super::steps::Steps;
use crate::backend::Backend;
use crate::error::Error;
use crate::message::Kind;
use crate::probe::Probe;
use crate::rewrite::{Derived, Part, Rewritten, Step, Without};

/// The steps of `scope` fail up to and with the one at `last`, and do not fail without it.
pub(super) fn refine(
    probe: &Probe,
    scope: &Derived,
    steps: &Steps,
    last: usize,
) -> Result<Culprit, Error> {
    let module = &scope.module;
    let passing = steps.prefix(last);
    let last_step = steps.in_order[last];

    // The last step may only be what keeps the guilty instruction from being dropped as dead.
    let needed = needed_by(module, last_step);
    let mut inputs = steps.in_order[..last].to_vec();
    inputs.retain(|&step| needed.contains(&step) && can_be_argument(&probe.backend, module, step));
    let guilty_input =
        first_to_fail(probe, &inputs, |inputs| passing.clone().keeping_alive(inputs).write())?;
    let later = &steps.in_order[last + 1..];
    let guilty = match guilty_input {
        Some(&input) => input,
        None => guilty_attachment(probe, module, last_step, later)?.unwrap_or(last_step),
    };
    if is_only_the_end(module, guilty) {
        return Ok(Culprit::at(scope, Step { item: guilty.item, part: Part::Body }));
    }
    let mut culprit = Culprit::at(scope, guilty);
    culprit.related = metadata_of(module, guilty);
    culprit.related.extend(returned_value(module, guilty));

    let types = suspect_types(module, guilty);
    let guilty_type =
        first_to_fail(probe, &types, |types| passing.clone().declaring(types).write())?;
    if let Some(ty) = guilty_type {
        culprit.related.extend(types.iter().filter_map(|named| definition(module, named, ty)));
        culprit.ty = Some(ty.clone());
    } else {
        culprit.span = guilty_constant(probe, module, guilty, later)?;
    }

    if probe.failure.kind == Kind::Fatal && probe.failure.wanted_extension().is_none() {
        culprit.extension = curing_extension(&probe.backend, &steps.prefix(last + 1).write())?;
    }
    Ok(culprit)
}

/// If `step` is a variable that does not fail without its attachments, the first with which it
/// does. The `later` steps are left out.
fn guilty_attachment(
    probe: &Probe,
    module: &Module,
    step: Step,
    later: &[Step],
) -> Result<Option<Step>, Error> {
    let (Part::Item, Some(global)) = (step.part, module[step.item].global()) else {
        return Ok(None);
    };
    let count = global.attachments.len();
    let attachment = |index: usize| Step { item: step.item, part: Part::Attachment(index) };
    let with_first = |kept: usize| {
        let omitted = later.iter().copied().chain((kept..count).map(attachment));
        Without::new(module, omitted).write()
    };
    let needed = probe.least_failing(count, with_first)?;
    Ok(needed.checked_sub(1).map(attachment))
}

/// Whether the step is the only `ret void` of its function. There is nothing in that to be wrong:
/// the failure needs the function to be complete.
fn is_only_the_end(module: &Module, step: Step) -> bool {
    let Some((function, instruction)) = step.instruction(module) else { return false };
    let is_return = |each: &&Instruction| each.operation.opcode == Opcode::Ret;
    is_return(&instruction)
        && function.result == Type::Void
        && instruction.attachments.iter().all(|attachment| attachment.name == "dbg")
        && function.instructions().iter().filter(is_return).count() == 1
}

/// A `ret` fails together with its value, such as the struct that an intrinsic gives.
fn returned_value(module: &Module, step: Step) -> Option<(Span, String)> {
    let (_, instruction) = step.instruction(module)?;
    if instruction.operation.opcode != Opcode::Ret {
        return None;
    }
    let value = inputs(module, step).pop()?;
    Some((value.span(module), "the value that it returns comes from here".to_owned()))
}

/// A step that only names metadata has its fault in that metadata. These are the nodes.
fn metadata_of(module: &Module, step: Step) -> Vec<(Span, String)> {
    if !matches!(step.part, Part::Attachment(_) | Part::Operand(_) | Part::DebugRecord(_)) {
        return Vec::new();
    }
    let mut nodes = Vec::new();
    for reference in step.references(module) {
        if let Some(id) = module.definition_of(reference) {
            let label = format!("`{reference}` is defined here");
            nodes.push((module.absolute(id, module[id].span), label));
        }
    }
    nodes
}

/// Those of the `earlier` steps whose results `user` has as operands, and that can be kept alive.
pub(super) fn live_inputs(
    backend: &Backend,
    module: &Module,
    user: Step,
    earlier: &[Step],
) -> Vec<Step> {
    let mut inputs = inputs(module, user);
    inputs.retain(|&input| earlier.contains(&input) && can_be_argument(backend, module, input));
    inputs
}

/// The instructions that `user` is computed from, directly or not.
fn needed_by(module: &Module, user: Step) -> FxHashSet<Step> {
    let mut needed = FxHashSet::default();
    let mut pending = vec![user];
    while let Some(step) = pending.pop() {
        for input in inputs(module, step) {
            if needed.insert(input) {
                pending.push(input);
            }
        }
    }
    needed
}

fn inputs(module: &Module, user: Step) -> Vec<Step> {
    let Some((function, instruction)) = user.instruction(module) else { return Vec::new() };
    let locals = instruction.operation.operands.iter().filter_map(Operand::local);
    locals
        .filter_map(|local| function.defining_instruction(local))
        .map(|index| Step::of_instruction(user.item, index))
        .collect()
}

/// Whether the instruction's result can be kept alive by passing it to a function.
fn can_be_argument(backend: &Backend, module: &Module, step: Step) -> bool {
    let Some((function, instruction)) = step.instruction(module) else { return false };
    let Some(result) = instruction.result else { return false };
    if instruction.operation.opcode.is_terminator() {
        return false;
    }
    // In a shader, passing a handle to a function is a fault of its own.
    if backend.target.triple.is_vulkan() && matches!(instruction.operation.ty, Type::Target(_)) {
        return false;
    }
    !matches!(module.local_type(function, result), Type::Token | Type::Unknown)
}

/// The first candidate that makes the module fail, when it is added together with those before it.
fn first_to_fail<'a, T>(
    probe: &Probe,
    candidates: &'a [T],
    module_with: impl Fn(&[T]) -> Rewritten,
) -> Result<Option<&'a T>, Error> {
    if candidates.is_empty() || !probe.fails(&module_with(candidates))? {
        return Ok(None);
    }
    let index =
        probe.least_failing(candidates.len() - 1, |index| module_with(&candidates[..=index]))?;
    Ok(Some(&candidates[index]))
}

/// Where the `named` type is defined, with a label, if it is the `guilty` one or has that in it.
fn definition(module: &Module, named: &Type, guilty: &Type) -> Option<(Span, String)> {
    let Type::Named(name) = named else { return None };
    let id = module.find(Namespace::Type, name)?;
    let mut contains_guilty = false;
    module.resolve(named).walk(&mut |inner| contains_guilty |= inner == guilty);
    let label = if contains_guilty {
        format!("`{named}` contains `{guilty}`")
    } else if named == guilty {
        format!("`{named}` is defined here")
    } else {
        return None;
    };
    Some((module.absolute(id, module[id].span), label))
}

/// The constant expression in `guilty` without which the failure is gone. The `later` steps are
/// left out.
fn guilty_constant(
    probe: &Probe,
    module: &Module,
    guilty: Step,
    later: &[Step],
) -> Result<Option<Span>, Error> {
    for span in constant_expressions(module, guilty) {
        let constant = Step { item: guilty.item, part: Part::Constant(span) };
        let omitted = later.iter().copied().chain([constant]);
        if !probe.fails(&Without::new(module, omitted).write())? {
            return Ok(Some(module.absolute(guilty.item, span)));
        }
    }
    Ok(None)
}

/// "Unable to meet SPIR-V requirements" names no extension. But with all of them enabled, the
/// output declares those that it uses, and each of these can be tried alone.
fn curing_extension(backend: &Backend, failing: &Rewritten) -> Result<Option<String>, Error> {
    let Some(output) = output_with(backend, Extensions::all(), failing)? else { return Ok(None) };
    let declarations = output.instructions.iter().filter(|each| each.is(Op::Extension));
    for name in declarations.filter_map(|declaration| declaration.string(0)) {
        if let Ok(extensions) = format!("{},+{name}", backend.target.extensions).parse()
            && output_with(backend, extensions, failing)?.is_some()
        {
            return Ok(Some(name.to_owned()));
        }
    }
    Ok(None)
}

/// `None` if the module does not compile with these extensions, or the compiler refuses them.
fn output_with(
    backend: &Backend,
    extensions: Extensions,
    module: &Rewritten,
) -> Result<Option<Arc<Binary>>, Error> {
    let mut backend = backend.clone();
    backend.target.extensions = extensions;
    match backend.compile(&module.text) {
        Ok(outcome) => Ok(outcome.output),
        Err(Error::Options(_)) => Ok(None),
        Err(error) => Err(error),
    }
}
