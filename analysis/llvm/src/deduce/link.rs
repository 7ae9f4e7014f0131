//! Carries pointees across calls, from the summaries of the functions alone.
//!
//! The backend deduces one function after the other, in the order of the text. So an earlier caller
//! types a parameter before the body can, and a later one only fills what the body has left open.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Pointee, Pointees, Reason, Scope, calls};
use crate::{Definition, Function, Name, Opcode, Operand, Operation, Type};

/// All that other functions can learn from one. While it stays the same, an edit changes no pointee
/// elsewhere.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// What its own body says of each parameter.
    parameters: Vec<Option<Type>>,
    /// What the backend takes each parameter for before it has come to this function.
    guesses: Vec<Option<Type>>,
    result: Option<Passed>,
    /// Its calls of functions that have a body, with their pointer arguments.
    calls: Vec<(Name, Vec<Argument>)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Argument {
    index: usize,
    passed: Passed,
    /// What the callee's mangled name says.
    named: Option<Type>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Passed {
    Pointee(Type),
    /// The function's own parameter, which may get its type from elsewhere.
    Parameter(usize),
    /// The same after a cast or a stay in a local variable, with the type that it has if the
    /// parameter gets none.
    Copy(usize, Type),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    pub(super) parameters: Vec<Parameter>,
    pub(super) result: Option<Type>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Parameter {
    /// From an earlier caller, and from a later one.
    pub early: Option<Pointee>,
    pub late: Option<Pointee>,
    /// What an earlier caller casts its argument to, and a later one.
    pub guessed: Option<Type>,
    pub deduced: Option<Type>,
}

/// Of the functions that have a body and are called with a pointer, or return one.
pub type Signatures = FxHashMap<Name, Signature>;

impl Summary {
    pub fn new(scope: Scope, function: &Function, pointees: &Pointees) -> Self {
        let module = scope.layout.module;
        let passed = |pointer: &Operand| {
            pointer.ty.address_space()?;
            let known = pointees.of(scope, Some(function), pointer);
            match (parameter(function, pointer), copied_parameter(function, pointer)) {
                (Some(own), _) => Some(Passed::Parameter(own)),
                (_, Some(own)) => Some(Passed::Copy(own, known.unwrap_or(Type::I8))),
                _ => known.or(pointer.local().map(|_| Type::I8)).map(Passed::Pointee),
            }
        };
        let own = |local| {
            Some(pointees.get(local).filter(|each| each.reason != Reason::Nothing)?.ty.clone())
        };
        let parameters: Vec<_> =
            function.parameters.iter().map(|parameter| own(parameter.local)).collect();
        let mut summary =
            Self { guesses: vec![None; parameters.len()], parameters, ..Self::default() };
        for operation in function.instructions().iter().map(|instruction| &instruction.operation) {
            match (operation.opcode, operation.callee()) {
                (Opcode::Ret, _) => {
                    summary.result = operation.operands.first().and_then(passed).or(summary.result)
                }
                (Opcode::GetElementPtr, _)
                    if let Some(own) = parameter(function, &operation.operands[0]) =>
                {
                    summary.guesses[own] = module.indexed_type(operation).cloned();
                }
                (_, Some(callee))
                    if module.find_global(callee).is_some_and(|id| module[id].is_definition()) =>
                {
                    let argument = |(index, argument): (usize, &Operand)| {
                        Some(Argument {
                            index,
                            passed: passed(argument)?,
                            named: calls::in_mangled_name(callee, index),
                        })
                    };
                    summary.calls.push((
                        callee.clone(),
                        operation.arguments().iter().enumerate().filter_map(argument).collect(),
                    ));
                }
                _ => {}
            }
        }
        summary
    }

    /// The functions with a body that it calls.
    pub fn callees(&self) -> impl Iterator<Item = &Name> {
        self.calls.iter().map(|(callee, _)| callee)
    }
}

fn parameter(function: &Function, pointer: &Operand) -> Option<usize> {
    match function.local(pointer.local()?).definition {
        Definition::Parameter(index) => Some(index as usize),
        _ => None,
    }
}

/// Without optimisation, clang stores each parameter in a variable at the start, and loads it for
/// each use.
fn copied_parameter(function: &Function, pointer: &Operand) -> Option<usize> {
    const PROLOGUE: usize = 200;
    let uncast = |pointer| {
        Operand::derivation(pointer, Some(function))
            .all(|step| step.opcode != Opcode::GetElementPtr)
            .then(|| pointer.root(Some(function)))
    };
    let source = uncast(pointer)?;
    let Some(load) = source.operation(Some(function)).filter(|load| load.opcode == Opcode::Load)
    else {
        return parameter(function, source);
    };
    let variable = load.operands[0].local()?;
    let is_its_store = |store: &&Operation| {
        store.opcode == Opcode::Store && store.operands[1].local() == Some(variable)
    };
    let store = function
        .instructions()
        .iter()
        .take(PROLOGUE)
        .map(|each| &each.operation)
        .find(is_its_store)?;
    parameter(function, uncast(&store.operands[0])?)
}

impl Passed {
    fn pointee(&self, own: &[Parameter]) -> Option<Type> {
        match self {
            Self::Pointee(ty) => Some(ty.clone()),
            Self::Parameter(index) => own[*index].deduced.clone(),
            Self::Copy(index, otherwise) => own[*index].deduced.clone().or(Some(otherwise.clone())),
        }
    }
}

/// `functions` are in the order of the text.
pub fn link(functions: &[(&Name, &Summary)]) -> Signatures {
    let positions: FxHashMap<&Name, usize> =
        functions.iter().enumerate().map(|(at, (name, _))| (*name, at)).collect();
    let alone = |(own, guess): (&Option<Type>, &Option<Type>)| Parameter {
        guessed: guess.clone(),
        deduced: own.clone(),
        ..Parameter::default()
    };
    let mut all: Vec<Vec<Parameter>> = functions
        .iter()
        .map(|(_, each)| each.parameters.iter().zip(&each.guesses).map(alone).collect())
        .collect();
    let mut is_linked = vec![false; functions.len()];
    let mut passes = Vec::new();
    for (caller, (_, summary)) in functions.iter().enumerate() {
        let calls = summary
            .calls
            .iter()
            .filter_map(|(callee, arguments)| Some((*positions.get(callee)?, arguments)));
        for (callee, argument) in
            calls.flat_map(|(callee, arguments)| arguments.iter().map(move |each| (callee, each)))
        {
            let Some(there) = all[callee].get(argument.index) else { continue };
            let expected =
                if callee > caller { there.guessed.clone() } else { there.deduced.clone() }
                    .or(argument.named.clone());
            if let Passed::Parameter(own) = argument.passed {
                all[caller][own].deduced = all[caller][own].deduced.take().or(expected.clone());
            }
            let given = expected.clone().or_else(|| argument.passed.pointee(&all[caller]));
            let there = &mut all[callee][argument.index];
            if let Some(ty) = given.filter(|_| callee > caller && there.early.is_none()) {
                (there.deduced, there.early) =
                    (Some(ty.clone()), Some(from(functions[caller].0, ty)));
            }
            is_linked[callee] = true;
            passes.push((caller, callee, argument, expected));
        }
    }
    // Callers usually come after their callees, so going backwards takes a type down a whole chain
    // of calls.
    for (caller, callee, argument, expected) in passes.into_iter().rev() {
        let late = || match argument.passed {
            Passed::Parameter(own) => Some(all[caller][own].late.as_ref()?.ty.clone()),
            _ => None,
        };
        let given = expected.or_else(|| argument.passed.pointee(&all[caller])).or_else(late);
        let there = &mut all[callee][argument.index];
        if there.deduced.is_none() && there.late.is_none() {
            there.late = given.map(|ty| from(functions[caller].0, ty));
        }
    }
    let signature = |(((name, summary), parameters), is_linked): (
        (&(&Name, &Summary), Vec<Parameter>),
        bool,
    )| {
        let result = summary.result.as_ref().and_then(|result| result.pointee(&parameters));
        (is_linked || result.is_some()).then(|| ((*name).clone(), Signature { parameters, result }))
    };
    functions.iter().zip(all).zip(is_linked).filter_map(signature).collect()
}

fn from(caller: &Name, ty: Type) -> Pointee {
    Pointee { ty, reason: Reason::Caller(Arc::new(caller.clone())) }
}
