//! Turns "the module fails from this step on" into a cause: the instruction, its operand or its
//! type, and the extension that would help.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use spirv_lens_base::{Extensions, Span};
use spirv_lens_llvm::{Module, Namespace, Type};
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
    let guilty = guilty_input.copied().unwrap_or(last_step);
    let mut culprit = Culprit::at(scope, guilty);

    let types = suspect_types(module, guilty);
    let guilty_type =
        first_to_fail(probe, &types, |types| passing.clone().declaring(types).write())?;
    if let Some(ty) = guilty_type {
        culprit.related = types.iter().filter_map(|named| definition(module, named, ty)).collect();
        culprit.ty = Some(ty.clone());
    } else {
        culprit.span = guilty_constant(probe, module, guilty, &steps.in_order[last + 1..])?;
    }

    if probe.failure.kind == Kind::Fatal && probe.failure.wanted_extension().is_none() {
        culprit.extension = curing_extension(&probe.backend, &steps.prefix(last + 1).write())?;
    }
    Ok(culprit)
}

/// The instructions that `user` is computed from, directly or not.
fn needed_by(module: &Module, user: Step) -> FxHashSet<Step> {
    let mut needed = FxHashSet::default();
    let mut pending = vec![user];
    while let Some(step) = pending.pop() {
        let Some((function, instruction)) = step.instruction(module) else { continue };
        for operand in &instruction.operation.operands {
            let Some(local) = operand.local() else { continue };
            let Some(index) = function.defining_instruction(local) else { continue };
            let input = Step::of_instruction(user.item, index);
            if needed.insert(input) {
                pending.push(input);
            }
        }
    }
    needed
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
