//! Turns "the module fails from this step on" into a cause: the instruction, its operand or its
//! type, and the remedy.

use rustc_hash::FxHashSet;
use spirv_lens_base::{Extensions, Span};
use spirv_lens_llvm::{FloatKind, ItemKind, Module, Namespace, Type, Value};
use spirv_lens_spirv::Op;

use super::bisect::Probe;
use super::{Culprit, wording};
use crate::message::Kind;
use crate::rewrite::{Derived, Part, Rewritten, Step, Without};
use crate::{Backend, Error};

impl Probe {
    /// `steps[..=last]` fail, and `steps[..last]` do not.
    pub(super) fn refine(
        &self,
        scope: &Derived,
        steps: &[Step],
        last: usize,
    ) -> Result<Culprit, Error> {
        let module = &scope.module;
        let prefix = |count: usize| Without::new(module, steps[count..].iter().copied());
        let before = prefix(last);
        // The last step may only be what keeps the guilty instruction from being dropped as dead.
        let mut inputs = inputs(module, &steps[..=last]);
        // In a shader, passing a handle to a function is a fault of its own.
        let is_handle = |step: &Step| {
            step.instruction(module)
                .is_some_and(|(_, each)| matches!(each.operation.ty, Type::Target(_)))
        };
        inputs.retain(|step| !(self.backend.target.triple.is_vulkan() && is_handle(step)));
        let mut guilty = steps[last];
        if let Some(index) =
            self.first_to_fail(&inputs, |inputs| before.clone().keeping_alive(inputs).write())?
        {
            guilty = inputs[index];
        }
        let mut culprit = Culprit::new(scope, Some(guilty));
        let types = unusual_types(module, guilty);
        if let Some(index) =
            self.first_to_fail(&types, |types| before.clone().declaring(types).write())?
        {
            culprit.related = definitions_of(module, &types[index], &types);
            culprit.ty = Some(types[index].clone());
        } else {
            for span in constant_expressions(module, guilty) {
                let omitted = steps[last + 1..]
                    .iter()
                    .copied()
                    .chain([Step { part: Part::Constant(span), ..guilty }]);
                if !self.fails(&Without::new(module, omitted).write())? {
                    culprit.span = Some(module.absolute(guilty.item, span));
                    break;
                }
            }
        }
        if self.failure.kind == Kind::Fatal
            && wording::named_extension(&self.failure.message).is_none()
        {
            culprit.extension = self.curing_extension(&prefix(last + 1).write())?;
        }
        Ok(culprit)
    }

    /// The index of the first candidate that makes the module fail, when it is added with those
    /// before it.
    fn first_to_fail<T>(
        &self,
        candidates: &[T],
        with: impl Fn(&[T]) -> Rewritten,
    ) -> Result<Option<usize>, Error> {
        if candidates.is_empty() || !self.fails(&with(candidates))? {
            return Ok(None);
        }
        self.least_failing(candidates.len() - 1, |index| with(&candidates[..=index])).map(Some)
    }

    /// "Unable to meet SPIR-V requirements" names nothing, but the output with every extension
    /// enabled does.
    fn curing_extension(&self, failing: &Rewritten) -> Result<Option<String>, Error> {
        let compile = |extensions: Extensions| {
            let mut backend: Backend = self.backend.clone();
            backend.target.extensions = extensions;
            match backend.compile(&failing.text) {
                Err(Error::Options(_)) => Ok(None),
                outcome => outcome.map(|outcome| outcome.output),
            }
        };
        let Some(output) = compile(Extensions::all())? else { return Ok(None) };
        let declared =
            output.instructions.iter().filter(|instruction| instruction.is(Op::Extension));
        for name in declared.filter_map(|instruction| instruction.string(0)) {
            if let Ok(extensions) = format!("{},+{name}", self.backend.target.extensions).parse()
                && compile(extensions)?.is_some()
            {
                return Ok(Some(name.to_owned()));
            }
        }
        Ok(None)
    }
}

/// The earlier instructions that the last step needs, directly or not, in order.
fn inputs(module: &Module, steps: &[Step]) -> Vec<Step> {
    let Some((&last, earlier)) = steps.split_last() else { return Vec::new() };
    let Some((function, _)) = last.instruction(module) else { return Vec::new() };
    let (mut needed, mut pending) = (FxHashSet::default(), vec![last]);
    while let Some((_, instruction)) = pending.pop().and_then(|step| step.instruction(module)) {
        let operands = instruction.operation.operands.iter();
        let definitions =
            operands.filter_map(|operand| function.defining_instruction(operand.local()?));
        pending.extend(
            definitions
                .map(|index| Step { part: Part::Instruction(index), ..last })
                .filter(|&step| needed.insert(step)),
        );
    }
    let can_be_passed = |step: &Step| {
        step.instruction(module).is_some_and(|(_, instruction)| {
            let ty = instruction.result.map(|result| module.local_type(function, result));
            !instruction.operation.opcode.is_terminator()
                && !matches!(ty, None | Some(Type::Token | Type::Unknown))
        })
    };
    earlier.iter().copied().filter(|step| needed.contains(step) && can_be_passed(step)).collect()
}

/// The types that a step mentions, also through named types.
pub(super) fn types_in(module: &Module, step: Step) -> Vec<&Type> {
    let mut pending: Vec<&Type> = Vec::new();
    match (step.instruction(module), &module[step.item].kind, step.part) {
        (Some((_, instruction)), ..) => instruction.operation.types(&mut |ty| pending.push(ty)),
        (_, ItemKind::Function(function), Part::Parameter(index)) => {
            let parameter = &function.parameters[index];
            pending.extend(
                [&parameter.ty]
                    .into_iter()
                    .chain(parameter.pointee.as_ref().map(|pointee| &pointee.ty)),
            );
        }
        (_, ItemKind::Function(function), Part::Item) => pending.push(&function.result),
        (_, ItemKind::Global(global), Part::Item) => pending.push(&global.ty),
        _ => {}
    }
    module.types_within(pending)
}

/// The types of a step that could fail by themselves, inner ones first.
fn unusual_types(module: &Module, step: Step) -> Vec<Type> {
    let is_unusual = |ty: &&Type| match ty {
        Type::Integer(bits) => !matches!(bits, 1 | 8 | 16 | 32 | 64),
        Type::Float(kind) => {
            !matches!(kind, FloatKind::Half | FloatKind::Float | FloatKind::Double)
        }
        Type::Vector(vector) => {
            !matches!(vector.length, 2..=4) || vector.element.address_space().is_some()
        }
        Type::Array(array) => array.length == 0,
        Type::ScalableVector(_) | Type::Target(_) | Type::Byte(_) => true,
        _ => false,
    };
    let inner_first = types_in(module, step).into_iter().rev();
    let named = inner_first.clone().filter(|ty| matches!(ty, Type::Named(_)));
    inner_first.filter(is_unusual).chain(named).cloned().collect()
}

/// The definitions of those named `types` that are `guilty` or have it as a member.
fn definitions_of(module: &Module, guilty: &Type, types: &[Type]) -> Vec<(Span, String)> {
    let definition = |ty: &Type| {
        let Type::Named(name) = ty else { return None };
        let mut holds = false;
        module.resolve(ty).walk(&mut |inner| holds |= inner == guilty);
        let id = module.find(Namespace::Type, name).filter(|_| holds || ty == guilty)?;
        let message = if holds {
            format!("`{ty}` contains `{guilty}`")
        } else {
            format!("`{ty}` is defined here")
        };
        Some((module.absolute(id, module[id].span), message))
    };
    types.iter().filter_map(definition).collect()
}

pub(super) fn constant_expressions(module: &Module, step: Step) -> Vec<Span> {
    let operands = step
        .instruction(module)
        .into_iter()
        .flat_map(|(_, instruction)| &instruction.operation.operands);
    operands
        .filter(|operand| matches!(operand.value, Value::Expression(_)))
        .map(|operand| operand.span)
        .collect()
}
