//! What one function tells the others about pointees.

use super::{Pointees, Scope, calls};
use crate::{Definition, Function, Name, Opcode, Operand, Operation, Type};

/// How many instructions at the start of a function are searched for the store of a parameter.
const PROLOGUE: usize = 200;

/// All that other functions can learn from one. While it stays the same, an edit changes no pointee
/// elsewhere.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// What its own body says of each parameter.
    pub(super) parameters: Vec<Option<Type>>,
    /// What the backend takes each parameter for before it has come to this function.
    pub(super) guesses: Vec<Option<Type>>,
    pub(super) result: Option<Passed>,
    /// Its calls of functions that have a body, with their pointer arguments.
    pub(super) calls: Vec<(Name, Vec<Argument>)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Argument {
    pub index: usize,
    pub passed: Passed,
    /// What the callee's mangled name says.
    pub named: Option<Type>,
}

/// A pointer that leaves the function, as an argument or as the result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Passed {
    Pointee(Type),
    /// The function's own parameter, which may get its type from elsewhere.
    Parameter(usize),
    /// The same after a cast or a stay in a local variable, with the type that it has if the
    /// parameter gets none.
    Copy(usize, Type),
}

impl Summary {
    pub fn new(scope: Scope, function: &Function, pointees: &Pointees) -> Self {
        let module = scope.layout.module;
        let parameters = function.parameters.iter();
        let mut summary = Self {
            parameters: parameters.map(|each| pointees.unless_default(each.local)).collect(),
            guesses: vec![None; function.parameters.len()],
            result: None,
            calls: Vec::new(),
        };
        let passed = |pointer: &Operand| Passed::new(scope, function, pointees, pointer);
        for instruction in function.instructions() {
            let operation = &instruction.operation;
            if operation.opcode == Opcode::Ret {
                if let Some(returned) = operation.operands.first().and_then(passed) {
                    summary.result = Some(returned);
                }
            } else if operation.opcode == Opcode::GetElementPtr {
                if let Some(index) = parameter_index(function, &operation.operands[0]) {
                    summary.guesses[index] = module.indexed_type(operation).cloned();
                }
            } else if let Some(callee) = operation.callee()
                && let Some(id) = module.find_global(callee)
                && module[id].is_definition()
            {
                summary.calls.push((callee.clone(), pointer_arguments(callee, operation, passed)));
            }
        }
        summary
    }

    /// The functions with a body that it calls.
    pub fn callees(&self) -> impl Iterator<Item = &Name> {
        self.calls.iter().map(|(callee, _)| callee)
    }
}

fn pointer_arguments(
    callee: &Name,
    call: &Operation,
    passed: impl Fn(&Operand) -> Option<Passed>,
) -> Vec<Argument> {
    let mut arguments = Vec::new();
    for (index, argument) in call.arguments().iter().enumerate() {
        if let Some(passed) = passed(argument) {
            let named = calls::in_mangled_name(callee, index);
            arguments.push(Argument { index, passed, named });
        }
    }
    arguments
}

impl Passed {
    /// `None` for what is no pointer, and for a constant whose pointee is not known.
    fn new(
        scope: Scope,
        function: &Function,
        pointees: &Pointees,
        pointer: &Operand,
    ) -> Option<Self> {
        if !pointer.ty.is_pointer() {
            return None;
        }
        if let Some(index) = parameter_index(function, pointer) {
            return Some(Self::Parameter(index));
        }
        let known = pointees.of(scope, Some(function), pointer);
        if let Some(index) = copied_parameter(function, pointer) {
            return Some(Self::Copy(index, known.unwrap_or(Type::I8)));
        }
        match known {
            Some(ty) => Some(Self::Pointee(ty)),
            None if pointer.local().is_some() => Some(Self::Pointee(Type::I8)),
            None => None,
        }
    }
}

fn parameter_index(function: &Function, pointer: &Operand) -> Option<usize> {
    match function.local(pointer.local()?).definition {
        Definition::Parameter(index) => Some(index as usize),
        _ => None,
    }
}

/// Without optimisation, clang stores each parameter in a variable at the start, and loads it for
/// each use.
fn copied_parameter(function: &Function, pointer: &Operand) -> Option<usize> {
    let mut source = before_casts(function, pointer)?;
    if let Some(load) = source.operation(Some(function))
        && load.opcode == Opcode::Load
    {
        let stored = first_stored_value(function, &load.operands[0])?;
        source = before_casts(function, stored)?;
    }
    parameter_index(function, source)
}

/// The pointer that `pointer` is a cast of, or itself. `None` if it has been moved on the way.
fn before_casts<'a>(function: &'a Function, pointer: &'a Operand) -> Option<&'a Operand> {
    let mut steps = pointer.derivation(Some(function));
    if steps.any(|step| step.opcode == Opcode::GetElementPtr) {
        return None;
    }
    Some(pointer.root(Some(function)))
}

fn first_stored_value<'a>(function: &'a Function, variable: &Operand) -> Option<&'a Operand> {
    let variable = variable.local()?;
    for instruction in function.instructions().iter().take(PROLOGUE) {
        let operation = &instruction.operation;
        if operation.opcode == Opcode::Store && operation.operands[1].local() == Some(variable) {
            return Some(&operation.operands[0]);
        }
    }
    None
}
